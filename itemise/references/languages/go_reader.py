"""What Go's query cannot say: imports, receivers, literals and the built-in functions."""

import re

from tree_sitter import Node

from itemise.references import facts as f
from itemise.references.builder import code_children
from itemise.references.declared import sorts as s
from itemise.references.declared.expression_reader import Parts, first, member
from itemise.references.declared.query_reader import QueryReader
from itemise.references.facts import Expression
from itemise.references.languages.go import UNNAMED
from itemise.references.model import INHERIT

_CONTAINERS = ("map_type", "slice_type", "array_type", "implicit_length_array_type")


class GoReader(QueryReader):
    query = "go"
    roles = ("embedded", "results", "range", "switch", "filled", *QueryReader.roles)

    def read_import(self, node: Node, parts: Parts) -> None:
        path = self.text(self.take(parts, "value")).strip('"`')
        alias, package = self.text(self.take(parts, "alias")), (f.MODULE, path)
        if alias == ".":
            self.scopes[0].opens += (package,)
            return
        word = alias or re.sub(r"[/.]v\d+$", "", path).rpartition("/")[2].removeprefix("go-")
        self.bind(word, package, flags=f.IMPORTED | s.NAMESPACE)
        if not alias:
            self.bind(UNNAMED, package)

    def read_embedded(self, node: Node, parts: Parts) -> None:
        """It is a base, and a field that is named after its type."""
        base = self.type_of(parts["type"][0], INHERIT)
        if self.scopes[self.scope].kind == f.CLASS and base[0] == f.INSTANCE:
            self.scopes[self.scope].bases += (base,)
            word = re.findall(r"\w+", self.text(parts["type"][0]).partition("[")[0])[-1]
            self.bind(word, base[1], flags=f.IMPORTED | s.VARIABLE)

    def read_definition_class(self, node: Node, parts: Parts) -> Expression:
        if parts["name"] or not node.parent or node.parent.type != "type_spec":
            return super().read_definition_class(node, parts)
        return f.UNKNOWN  # the body of a named type, which is being read

    read_definition_interface = read_definition_class

    def read_members(self, node: Node, parts: Parts, index: int, definition: int) -> None:
        if underlying := first(parts, "underlying"):
            with self.inside(self.scopes[index].parent, definition):
                base = self.type_of(underlying)
            self.scopes[index].bases = (base,)
            if base[0] == f.SCOPE:
                self.bind(f.CALLED, base, flags=s.FUNCTION, scope=index)
        super().read_members(node, parts, index, definition)

    def read_results(self, node: Node, parts: Parts) -> Expression:
        types = []
        for result in code_children(node):
            declared = self.type_of(result.child_by_field_name("type"))
            names = result.children_by_field_name("name")
            for name in names:
                self.local(name, declared, 0)
            self.pass_over(result)
            types += [declared] * (len(names) or 1)
        return types[0] if len(types) == 1 else (f.TUPLE, f.builtin("Pair"), tuple(types))

    def read_parameter(self, node: Node, parts: Parts) -> None:
        if parts["receiver"]:
            for name in parts["name"]:
                self.local(name, self.this, 0)
            self.pass_over(*node.named_children)
        else:
            super().read_parameter(node, parts)

    def local(self, name: Node, value: Expression, start: int) -> None:
        """`:=` only assigns to a name that its block, or its function's head, has declared."""
        scope, word = self.scopes[self.scope], self.text(name)
        head = self.scopes[scope.parent]
        if start and (word in scope.names or (head.kind == f.FUNCTION and word in head.names)):
            self.use(name, f.UNKNOWN, f.LOCAL)
        else:
            super().local(name, value, start)

    def read_range(self, node: Node, parts: Parts) -> None:
        whole, names = self.value_of(parts), code_children(self.take(parts, "names"))
        for name, word in zip(names, (s.KEY, s.ELEMENT), strict=False):
            self.local(name, member(whole, word), node.end_byte)

    def read_switch(self, node: Node, parts: Parts) -> None:
        """In each case of a type switch, the variable has that case's type."""
        with self.inside(self.new_scope(f.BLOCK)):
            self.field(node, "initializer")
            name, whole = self.take(parts, "name"), self.value_of(parts)
            for case in (child for child in node.named_children if child.type.endswith("_case")):
                types = [self.type_of(each) for each in case.children_by_field_name("type")]
                with self.inside(self.new_scope(f.BLOCK)):
                    if name:
                        self.local(name, types[0] if len(types) == 1 else whole, 0)
                    self.visit(case)

    def read_filled(self, node: Node, parts: Parts) -> Expression:
        """A composite literal. One inside another may leave out its type."""
        written = first(parts, "type")
        made = self.type_of(written) if written else self.expected.get(node.id, f.UNKNOWN)
        outer, self.record = self.record, made
        for item in code_children(parts["body"][0]):
            *key, value = code_children(item) if item.type == "keyed_element" else [item]
            for word in code_children(key[0]) if key else ():
                if word.type == "identifier" and not (written and written.type in _CONTAINERS):
                    self.read_key(word, parts)
                    self.pass_over(word)
            self.expected.update((x.id, member(made, s.ELEMENT)) for x in code_children(value))
            self.visit(item)
        self.record = outer
        return made

    def read_call(self, node: Node, parts: Parts) -> Expression:
        word, arguments = self.text(parts["callee"][0]), code_children(first(parts, "arguments"))
        if word in ("new", "make") and arguments:
            return self.type_of(arguments[0])
        result = super().read_call(node, parts)
        return result[2][0] if word == "append" and arguments else result
