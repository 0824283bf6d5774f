"""What Java's query cannot say: its one package, and classes that have no name."""

import re

from tree_sitter import Node

from itemise.references import facts as f
from itemise.references.builder import code_children
from itemise.references.declared import sorts as s
from itemise.references.declared.expression_reader import Parts, first
from itemise.references.declared.namespaces import OWN
from itemise.references.declared.query_reader import QueryReader
from itemise.references.facts import Expression
from itemise.references.model import CALL, MENTION


class JavaReader(QueryReader):
    query = "java"
    roles = ("constant", "component", "handle", "label", *QueryReader.roles)
    called = s.FUNCTION
    valued = s.VARIABLE
    receiving = s.VARIABLE | s.PATH

    def read_namespace(self, node: Node, parts: Parts) -> None:
        words = re.findall(r"\w+", self.text(self.take(parts, "name")))
        self.scopes[0].value = f.MODULE, OWN + ".".join(words)

    def read_definition_interface(self, node: Node, parts: Parts) -> Expression:
        """A lambda stands for its one abstract method."""
        made = self.read_definition_class(node, parts)
        if len(parts["abstract"]) == 1:
            names = self.scopes[made[1][1]].names
            names[f.CALLED] = names.get(self.text(parts["abstract"][0]), [])[:1]
        return made

    def read_new(self, node: Node, parts: Parts) -> Expression:
        body = self.take(parts, "body")
        made = super().read_new(node, parts)
        return self._subclass(body, made, parts) if body else made

    def _subclass(self, body: Node, base: Expression, parts: Parts, holder: int = -1) -> Expression:
        index = self.new_scope(f.CLASS)
        self.scopes[index].bases = (base,)
        self.read_members(body, parts, index, holder)
        return f.INSTANCE, (f.SCOPE, index), ()

    def read_constant(self, node: Node, parts: Parts) -> None:
        name, body = self.take(parts, "name"), self.take(parts, "body")
        assert name is not None
        made = f.INSTANCE, (f.SCOPE, self.scope), ()
        definition = self.declare(name, node, "attribute", made, s.VARIABLE | f.STATIC)
        if body:
            self._subclass(body, made, parts, definition)

    def read_component(self, node: Node, parts: Parts) -> None:
        """A record's component is a field, and the method that gives it."""
        name, declared = self.take(parts, "name"), self.declared(parts)
        assert name is not None
        definition = self.declare(name, node, "attribute", declared, s.VARIABLE)
        getter = self.new_scope(f.FUNCTION)
        self.scopes[getter].value, self.scopes[getter].arity = declared, (0, 0)
        self.bind(self.text(name), (f.SCOPE, getter), flags=s.FUNCTION, definition=definition)

    def read_handle(self, node: Node, parts: Parts) -> None:
        """`Type::method`."""
        receiver = self.ask(parts["receiver"][0], self.receiving)
        if name := self.take(parts, "name"):
            self.reference(name, receiver, MENTION, s.FUNCTION, None)

    def read_label(self, node: Node, parts: Parts) -> None:
        """A case may name a constant of the enum that is switched on, with no prefix."""
        name = self.take(parts, "name")
        assert name is not None
        found = f.MEMBER, self.value_of(parts), self.text(name), s.VARIABLE, None
        self.use(name, (s.EITHER, found, (*self.name(self.text(name), name), s.VARIABLE, None)))

    def read_self(self, node: Node, parts: Parts) -> Expression:
        return self.type_of(parts["type"][0]) if parts["type"] else self.this

    def read_call(self, node: Node, parts: Parts) -> Expression:
        if not parts["inherited"]:
            return super().read_call(node, parts)
        # `Shape.super.draw()` names an interface, or a class round this one.
        arguments = tuple(map(self.visit, code_children(first(parts, "arguments"))))
        owner, name = self.type_of(parts["receiver"][0]), self.take(parts, "name")
        assert name is not None
        return f.RESULT, self.reference(name, owner, CALL, s.FUNCTION, arguments), arguments
