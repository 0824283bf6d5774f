"""The part of `QueryReader` that declares names, and reads fields and locals."""

from tree_sitter import Node

from itemise.references import facts as f
from itemise.references.declared import sorts as s
from itemise.references.declared.expression_reader import ExpressionReader, Parts, member
from itemise.references.facts import Expression
from itemise.references.model import MENTION

OWNERS = (f.CLASS, f.EXTENSION)
_LOCAL = (f.FUNCTION, f.BLOCK)


class VariableReader(ExpressionReader):
    def declare(
        self, name: Node, node: Node, kind: str, value: Expression, flags: int, signature: str = ""
    ) -> int:
        """Defines and binds a name. A use at the same place leads to its other declarations."""
        word = self.text(name)
        definition = self.define(name, node, kind, signature=signature)
        self.bind(word, value, flags=flags, definition=definition)
        given = None
        if value[0] == f.SCOPE:
            scope = self.scopes[value[1]]
            scope.definition = definition
            given = (
                None
                if flags & (s.FUNCTION | s.CONSTRUCTOR)
                else (f.UNKNOWN,) * len(scope.variables)
            )
        if not flags & (s.FUNCTION | s.CONSTRUCTOR):
            self._redeclare(name, flags, given)
        return definition

    def _redeclare(self, name: Node, flags: int, given: tuple[Expression, ...] | None) -> None:
        is_prototype = flags & s.BODILESS
        sorts = flags & (s.ANY | s.CONSTRUCTOR) | (0 if is_prototype else s.VARIANTS)
        self.use(name, self.own_name(name, sorts, given), MENTION if is_prototype else f.LOCAL)

    def own_name(self, name: Node, sorts: int, given: tuple[Expression, ...] | None) -> Expression:
        """The lookup of a name in the very type or namespace that is being read."""
        scope, word = self.scopes[self.scope], self.text(name)
        if scope.kind in OWNERS:
            return f.MEMBER, (f.SCOPE, self.scope), word, sorts, given
        return *self.name(word, name), sorts, given

    def local(self, name: Node, value: Expression, start: int) -> None:
        self.bind_local(name, value, start=start, flags=s.VARIABLE)

    def read_definition_variable(self, node: Node, parts: Parts) -> None:
        kind = self.scopes[self.scope].kind
        if kind in _LOCAL:
            self.read_local(node, parts)
            return
        self.take(parts, "name")
        what = "attribute" if kind in OWNERS else "variable"
        flags = s.VARIABLE | (f.STATIC if parts["static"] else 0)
        flags |= s.BODILESS if parts["prototype"] else 0
        what = s.PROTOTYPE if parts["prototype"] else "property" if parts["property"] else what
        rows = []
        for name in parts["name"]:
            definition = self.declare(name, node, what, f.UNKNOWN, flags)
            bound = self.scopes[self.scope].names[self.text(name)]
            rows.append((bound, len(bound) - 1, definition))
        with self.inside(self.new_scope(f.BLOCK), rows[0][2]):
            values = self.values_for(parts)
            self.visit_all(parts["accessors"])
        for (bound, place, definition), value in zip(rows, values, strict=True):
            bound[place] = value, definition, flags | f.DECLARED

    def values_for(self, parts: Parts) -> list[Expression]:
        """The value of each name that a declaration has."""
        count, declared = len(parts["name"]), self.declared(parts)
        if parts["type"]:
            self.expected.update((node.id, declared) for node in parts["value"])
        values = list(map(self.visit, sorted(parts["value"], key=lambda n: n.start_byte)))
        if declared is not f.UNKNOWN:
            return [declared] * count
        if parts["iterable"]:
            values = [member(self.value_of(parts, "iterable"), s.EACH)]
        if len(values) == count and not parts["unpacked"]:
            return values
        if not values:
            return [f.UNKNOWN] * count
        whole = values[0]
        return [
            (f.ITEM, whole, place, f.UNKNOWN if place or parts["unpacked"] else whole)
            for place in range(count)
        ]

    def read_local(self, node: Node, parts: Parts) -> None:
        self.take(parts, "name")
        names = sorted(parts["name"], key=lambda name: name.start_byte)
        start = max(part.end_byte for part in (*names, *parts["value"], *parts["iterable"]))
        for name, value in zip(names, self.values_for(parts), strict=True):
            self.local(name, value, start)

    def read_assignment(self, node: Node, parts: Parts) -> Expression:
        name, value = self.take(parts, "name"), self.values_for(parts)[0]
        assert name is not None
        self.assign(name, value)
        return value

    def assign(self, name: Node, value: Expression) -> None:
        """To the variable of a scope round this one, if there is one within the same function."""
        word, index = self.text(name), self.scope
        while word not in self.scopes[index].names and self.scopes[index].kind in _LOCAL:
            if self.scopes[index].definition >= 0:
                break
            index = self.scopes[index].parent
        is_known = word in self.scopes[index].names and self.scopes[index].kind in _LOCAL
        self.use(name, f.UNKNOWN, f.LOCAL)
        scope = index if is_known else self.scope
        self.bind(word, value, start=name.start_byte, flags=s.VARIABLE | s.ASSIGNED, scope=scope)
