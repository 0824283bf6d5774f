"""What Ruby's query cannot say: reopened classes, mixins, attributes and calls with no brackets."""

from tree_sitter import Node

from itemise.references import facts as f
from itemise.references.builder import code_children, own_instance
from itemise.references.declared import sorts as s
from itemise.references.declared.expression_reader import Parts, first, member
from itemise.references.declared.query_reader import QueryReader
from itemise.references.facts import Expression
from itemise.references.model import CALL, INHERIT, MENTION

_CONSTANT = s.TYPE | s.VARIABLE


class RubyReader(QueryReader):
    query = "ruby"
    roles = (
        *("singleton", "mixin", "attributes", "alias"),
        *("exposed", "stored", "field", "constant"),
        *QueryReader.roles,
        "bare",
    )
    called = s.FUNCTION
    valued = receiving = _CONSTANT

    _is_static = False  # inside `class << self`
    _is_exposed = False  # after `module_function`
    _is_moved = False  # in a block that runs with another `self`

    def read_definition_class(self, node: Node, parts: Parts) -> Expression:
        """Each opening adds to the one class that its name leads to."""
        name, home = self.take(parts, "name"), self.scope
        assert name is not None
        self.pass_over(node.child_by_field_name("name"))
        if parts["within"]:
            home = self.extension(("within", node.id), self.ask(parts["within"][0], s.TYPE))
        index = self.new_scope(f.CLASS)
        with self.inside(0 if self.text(name.parent).startswith("::") else home):
            definition = self.declare(name, node, "class", (f.SCOPE, index), s.TYPE | s.REOPENED)
            whole = self.own_name(name, s.TYPE, None)
        part = self.extension(node.id, (s.EITHER, whole, (f.SCOPE, index)))
        self.scopes[part].bases = tuple(self.type_of(base, INHERIT) for base in parts["base"])
        outer = self.this, self._is_static, self._is_exposed
        self.this, self._is_static, self._is_exposed = (f.SCOPE, part), False, False
        with self.inside(part, definition):
            self.visit_children(node)
        self.this, self._is_static, self._is_exposed = outer
        return f.UNKNOWN

    def own_name(self, name: Node, sorts: int, given: tuple[Expression, ...] | None) -> Expression:
        if sorts & s.FUNCTION and self.scopes[self.scope].kind == f.EXTENSION:
            return member(self.this, self._key(name), sorts)
        return super().own_name(name, sorts, None)

    def _key(self, name: Node) -> str:
        """A setter is bound with its `=`, though its uses spell it without."""
        is_setter = name.parent is not None and name.parent.type == "setter"
        return self.text(name) + "=" * is_setter

    def _class(self) -> int:
        index = self.scope
        while index and self.scopes[index].kind != f.EXTENSION:
            index = self.scopes[index].parent
        return index

    def read_singleton(self, node: Node, parts: Parts) -> None:
        if self.text(parts["value"][0]) != "self":
            self.read_scope(node, parts)
            return
        outer, self._is_static = self._is_static, True
        self.visit_children(node)
        self._is_static = outer

    def read_definition_function(self, node: Node, parts: Parts) -> Expression:
        name, outer, home = parts["name"][0], self.this, self._class()
        if parts["object"] and self.text(parts["object"][0]) != "self":
            parts["owner"] = parts["object"]
        parts["static"] = [node] if self._is_static or parts["object"] else []
        if home and self.this is not f.UNKNOWN:
            self.this = (f.SCOPE, home) if parts["static"] else own_instance(home)
        made = super().read_definition_function(node, parts)
        self.this, names = outer, self.scopes[self.scope].names
        if (word := self.text(name)) in names and not parts["owner"]:
            row = names[word].pop()
            names.setdefault(self._key(name), []).append(row)
            if self._is_exposed:
                names[self._key(name)].append((*row[:2], row[2] | f.STATIC))
        return made

    def read_function(self, node: Node, parts: Parts) -> Expression:
        outer = self.this, self._is_moved
        if parts["moved"]:
            self.this, self._is_moved = f.UNKNOWN, True
        made = super().read_definition_function(node, parts)
        self.this, self._is_moved = outer
        return made

    def read_exposed(self, node: Node, parts: Parts) -> None:
        """`module_function` makes methods the module's own too."""
        names = self.scopes[self.scope].names
        self._is_exposed = self._is_exposed or not parts["name"]
        for word in (self.text(symbol)[1:] for symbol in parts["name"]):
            names[word] = [
                x for row in names.get(word, ()) for x in (row, (*row[:2], row[2] | f.STATIC))
            ]

    def read_mixin(self, node: Node, parts: Parts) -> None:
        """A module that is extended stands among the bases as a class, and not as an instance."""
        scope, verb = self.scopes[self.scope], self.text(self.take(parts, "verb"))
        for each in parts["base"] if scope.kind == f.EXTENSION else ():
            self._is_exposed = self._is_exposed or each.type == "self"
            named = self.ask(each, s.TYPE, INHERIT)
            is_extended = verb == "extend" or self._is_static
            scope.bases = (named if is_extended else (f.INSTANCE, named, ()), *scope.bases)

    def read_attributes(self, node: Node, parts: Parts) -> None:
        verb = self.text(self.take(parts, "verb"))
        for symbol in parts["name"]:
            value = member(own_instance(self._class()), "@" + self.text(symbol)[1:])
            self._symbol_method(symbol, node, value, verb != "attr_writer", verb != "attr_reader")

    def read_alias(self, node: Node, parts: Parts) -> None:
        self.take(parts, "verb")
        name, old = self.take(parts, "name"), self.take(parts, "value")
        assert name is not None
        assert old is not None
        word, owner = self.text(old).lstrip(":"), own_instance(self._class())
        meant = member(self.this if self._is_static else owner, word, s.FUNCTION)
        self.use(old, meant, word=word, skip=int(old.type == "simple_symbol"))
        self._symbol_method(name, node, (f.RESULT, meant, ()), reads=True, writes=False)

    def _symbol_method(
        self, symbol: Node, node: Node, value: Expression, reads: bool, writes: bool
    ) -> None:
        """Defines a method whose name may be written as a symbol."""
        word, definition = self.text(symbol).lstrip(":"), self.define(symbol, node, "method")
        made = self.facts.declarations[definition]
        self.facts.declarations[definition] = made._replace(
            name=made.name.removesuffix(made.word) + word,
            word=word,
            column=made.column + len(made.word) - len(word),
        )
        index = self.new_scope(f.FUNCTION, definition)
        self.scopes[index].value = value
        flags = s.FUNCTION | (f.STATIC if self._is_static else 0)
        for key in [word] * reads + [f"{word}="] * writes:
            self.bind(key, (f.SCOPE, index), flags=flags, definition=definition)

    def read_constant(self, node: Node, parts: Parts) -> None:
        with self.inside(self._class()):
            self.read_definition_variable(node, parts)

    def read_stored(self, node: Node, parts: Parts) -> Expression:
        value, word = self.value_of(parts), self.text(self.take(parts, "name"))
        if home := self._class():
            self.bind(word, value, flags=s.VARIABLE, scope=home)
        return value

    def read_field(self, node: Node, parts: Parts) -> Expression:
        return member(self.this, self.text(node))

    def read_bare(self, node: Node, parts: Parts) -> Expression:
        """A local, if one of that name has been assigned. Otherwise a call."""
        word, index = self.text(node), self.scope
        while index >= 0:
            scope = self.scopes[index]
            if any(row[2] & s.VARIABLE for row in scope.names.get(word, ())):
                self.use(node, f.UNKNOWN, f.LOCAL)
                return *self.name(word, node), s.VARIABLE, None
            index = -1 if scope.definition >= 0 or scope.kind == f.EXTENSION else scope.parent
        return f.RESULT, self._sent(node, None, word), ()

    def _sent(self, name: Node, receiver: Expression | None, key: str) -> Expression:
        callee = member(receiver or self.this, key, s.FUNCTION)
        if receiver is None:
            top = member((f.MODULE, "."), key, s.FUNCTION)
            callee = (s.EITHER, callee, top) if self._class() or self._is_moved else top
        return self.use(name, callee, CALL, arguments=())

    def read_call(self, node: Node, parts: Parts) -> Expression:
        name, written = self.take(parts, "name"), first(parts, "receiver")
        assert name is not None
        if (
            self.text(name) == "new"
            and written
            and written.type in ("constant", "scope_resolution")
        ):
            made = self.type_of(written, CALL, ())
            self.use(name, member(made[1], "new", s.FUNCTION), MENTION)
            return made
        receiver = self.visit(written) if written else None
        if self.text(name) == "new" and not written and self.this[0] == f.SCOPE:
            return f.INSTANCE, self.this, ()
        callee = self._sent(name, receiver, self.text(name) + "=" * bool(parts["assigned"]))
        if receiver and self.text(name) in ("freeze", "dup", "clone", "tap"):
            return receiver
        if receiver and self.text(name) == "class":
            return f.CLASS_OF, receiver
        return f.RESULT, callee, tuple(map(self.visit, code_children(first(parts, "arguments"))))

    def local(self, name: Node, value: Expression, start: int) -> None:
        self.bind_local(name, value, flags=s.VARIABLE | s.ASSIGNED)
