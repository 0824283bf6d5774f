"""What C#'s query cannot say: `?.`, accessors, indexers and attributes."""

from tree_sitter import Node

from itemise.references import facts as f
from itemise.references.declared import sorts as s
from itemise.references.declared.expression_reader import Parts
from itemise.references.declared.query_reader import QueryReader
from itemise.references.facts import Expression


class CSharpReader(QueryReader):
    query = "csharp"
    roles = ("conditional", "binding", "accessor", "indexer", "attribute", *QueryReader.roles)
    called = s.FUNCTION | s.VARIABLE
    valued = s.FUNCTION | s.VARIABLE | s.TYPE

    _tested: Expression = f.UNKNOWN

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
