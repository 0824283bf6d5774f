"""What C#'s query cannot say: `?.`, accessors, indexers and attributes."""

from tree_sitter import Node

from itemise.references import facts as f
from itemise.references.declared import sorts as s
from itemise.references.declared.expression_reader import Arguments, Parts, outside
from itemise.references.declared.query_reader import QueryReader
from itemise.references.facts import Expression
from itemise.references.model import MENTION

_KEYWORDS = {
    **{word: word.lower() for word in ("Byte", "SByte", "Char", "Double", "Decimal", "Object")},
    **{"Int16": "short", "Int32": "int", "Int64": "long", "Single": "float", "String": "string"},
    **{"UInt16": "ushort", "UInt32": "uint", "UInt64": "ulong", "Boolean": "bool"},
}


class CSharpReader(QueryReader):
    query = "csharp"
    roles = (
        *("conditional", "binding", "accessor", "indexer", "attribute", "constant", "copied"),
        *QueryReader.roles,
    )
    called = s.FUNCTION | s.VARIABLE
    valued = s.FUNCTION | s.VARIABLE | s.TYPE

    _tested: Expression = f.UNKNOWN

    def type_of(
        self, node: Node | None, kind: str = MENTION, arguments: Arguments = None
    ) -> Expression:
        """`Int32` is `int`, for the matching of overloads and overrides."""
        found = super().type_of(node, kind, arguments)
        keyword = _KEYWORDS.get(self.text(node).removeprefix("System."))
        if not keyword or found[0] != f.INSTANCE:
            return found
        # The project may have a type of that name.
        return f.INSTANCE, (s.EITHER, found[1], outside(keyword)), ()

    def read_constant(self, node: Node, parts: Parts) -> None:
        name, made = self.take(parts, "name"), (f.INSTANCE, (f.SCOPE, self.scope), ())
        assert name is not None
        self.declare(name, node, "attribute", made, s.VARIABLE | f.DECLARED)

    def read_copied(self, node: Node, parts: Parts) -> Expression:
        """`card with { Limit = 1 }`."""
        outer, made = self.record, self.value_of(parts)
        self.record = made
        self.visit_children(node)
        self.record = outer
        return made

    def read_conditional(self, node: Node, parts: Parts) -> Expression:
        outer, self._tested = self._tested, self.value_of(parts, "receiver")
        kind, sorts, arguments = self.asked(node, self.valued)
        value = self.ask(node.named_children[-1], sorts, kind, arguments)
        self._tested = outer
        return value

    def read_binding(self, node: Node, parts: Parts) -> Expression:
        name = self.take(parts, "name")
        assert name is not None
        return self.reference(name, self._tested, *self.asked(node, self.valued))

    def read_accessor(self, node: Node, parts: Parts) -> None:
        with self.inside(self.new_scope(f.BLOCK)):
            self.bind("value", self.declared(parts), flags=s.VARIABLE)
            self.visit_children(node)

    def read_indexer(self, node: Node, parts: Parts) -> None:
        self.bind(s.ELEMENT, self.declared(parts), flags=s.VARIABLE)
        self.read_function(node, parts)

    def read_attribute(self, node: Node, parts: Parts) -> None:
        """`[Audited]` means the class AuditedAttribute, and is then an alias of it."""
        word = self.text(node)
        short, full = ((*self.name(w, node), s.TYPE, None) for w in (word, f"{word}Attribute"))
        self.use(node, (s.EITHER, full, short))

    def declare(
        self, name: Node, node: Node, kind: str, value: Expression, flags: int, signature: str = ""
    ) -> int:
        definition = super().declare(name, node, kind, value, flags, signature)
        word = self.text(name)
        if kind == "class" and word.endswith("Attribute"):
            row = self.facts.uses[word][-1]
            self.facts.uses[word][-1] = (*row[:6], word.removesuffix("Attribute"), None)
        return definition
