"""Reading TypeScript's types, and the parameters that functions and their types share."""

from tree_sitter import Node

from itemise.references import facts as f
from itemise.references.builder import FactsBuilder, code_children, own_instance
from itemise.references.facts import Expression
from itemise.references.model import INHERIT, MENTION

ELEMENT, INDEX, AWAITED = "__element", "__index", "__awaited"  # members that the prelude declares
_KEYWORDS = dict.fromkeys(("any", "unknown", "object"), f.UNKNOWN)
_KEYWORDS |= dict.fromkeys(("void", "never", "null", "undefined"), f.NOTHING)


class TypeScriptTypeReader(FactsBuilder):
    this: Expression = f.UNKNOWN

    def string_in(self, node: Node | None) -> Node | None:
        """The text of a string that has no escape or substitution."""
        is_string = node is not None and node.type in ("string", "template_string")
        parts = node.named_children if node and is_string else []
        return parts[0] if len(parts) == 1 and parts[0].type == "string_fragment" else None

    def type_named(self, node: Node, kind: str = MENTION) -> Expression:
        if node.type == "generic_type":
            named = self.type_named(node.children[0], kind)
            given = tuple(
                map(self.visit, code_children(node.child_by_field_name("type_arguments")))
            )
            word = self.text(node.children[0])
            if given and word == "ReturnType":
                return f.RESULT, given[0], ()
            if given and word == "InstanceType":
                return f.INSTANCE, given[0], ()
            if given and word == "Awaited":
                return f.UNWRAP, given[0], AWAITED
            return f.INSTANCE, named[1], given
        name = node.child_by_field_name("name") or node
        module = node.child_by_field_name("module")
        word = self.text(name)
        value = (f.MEMBER, self.visit(module), word) if module else self.name(word, node)
        return f.INSTANCE, self.use(name, value, kind), ()

    on_type_identifier = on_nested_type_identifier = on_generic_type = type_named

    def on_nested_identifier(self, node: Node) -> Expression:
        name = node.children[-1]
        return self.use(name, (f.MEMBER, self.visit(node.children[0]), self.text(name)))

    def on_type_annotation(self, node: Node) -> Expression:
        inner = code_children(node)
        if len(inner) == 1 and inner[0].type == "member_expression":  # import("a").B
            return f.INSTANCE, self.visit(inner[0]), ()
        return f.union(*map(self.visit, inner))

    on_parenthesized_type = on_readonly_type = on_optional_type = on_type_annotation
    on_constraint = on_default_type = on_opting_type_annotation = on_type_annotation

    def on_type_query(self, node: Node) -> Expression:
        return f.union(*map(self.visit, code_children(node)))

    def on_union_type(self, node: Node) -> Expression:
        options, pending = [], [node]
        while pending:
            part = pending.pop()
            if part.type in ("union_type", "intersection_type"):
                pending += code_children(part)[::-1]
            else:
                options.append(self.visit(part))
        return f.union(*options)

    on_intersection_type = on_union_type

    def on_predefined_type(self, node: Node) -> Expression:
        return _KEYWORDS.get(self.text(node), f.LITERAL)

    on_literal_type = on_predefined_type

    def on_type_predicate(self, node: Node) -> Expression:
        self.field(node, "name")
        self.scopes[self.scope].proves = self.field(node, "type")
        return f.LITERAL

    def on_this_type(self, node: Node) -> Expression:
        return self.this

    def on_array_type(self, node: Node) -> Expression:
        return f.builtin("Array", self.visit(node.children[0]))

    def on_tuple_type(self, node: Node) -> Expression:
        parts = (part.child_by_field_name("type") or part for part in code_children(node))
        items = tuple(map(self.visit, parts))
        return f.TUPLE, f.builtin("Array", f.union(*items)), items

    def on_lookup_type(self, node: Node) -> Expression:
        whole, key = self.visit(node.named_children[0]), node.named_children[-1]
        name = self.string_in(key.named_children[0]) if key.type == "literal_type" else None
        if name:
            return self.use(name, (f.MEMBER, whole, self.text(name)))
        self.visit(key)
        return f.MEMBER, whole, INDEX

    def on_conditional_type(self, node: Node) -> Expression:
        return f.union(*[self.visit(part) for part in code_children(node)][2:])

    def on_function_type(self, node: Node) -> Expression:
        return self.read_function(node)

    on_constructor_type = on_function_type

    def read_function(self, node: Node, definition: int = -1) -> Expression:
        raise NotImplementedError

    def read_members(self, body: Node | None, index: int) -> None:
        raise NotImplementedError

    def on_object_type(self, node: Node) -> Expression:
        index = self.new_scope(f.OBJECT)
        self.scopes[index].structural = True
        self.read_members(node, index)
        return f.SCOPE, index

    def type_parameters(self, node: Node) -> tuple[str, ...]:
        """Binds them in the current scope."""
        words = []
        for parameter in code_children(node.child_by_field_name("type_parameters")):
            if name := parameter.child_by_field_name("name"):
                limits = [self.visit(part) for part in code_children(parameter)[1:]]
                words.append(self.text(name))
                self.bind_local(name, (f.VARIABLE, words[-1], f.union(*limits[:1])))
        return tuple(words)

    def declare_type(self, node: Node, what: str, kind: str) -> tuple[int, int, int]:
        """Gives the definition, the scope of the type's parameters, and the type's own."""
        name = node.child_by_field_name("name") or node
        definition = self.define(name, node, what)
        with self.inside(round_it := self.new_scope(f.BLOCK), definition):
            index = self.new_scope(kind, definition)
            self.scopes[index].variables = self.type_parameters(node)
        self.bind(self.text(name), (f.SCOPE, index), flags=f.TYPE, definition=definition)
        return definition, round_it, index

    def on_type_alias_declaration(self, node: Node) -> None:
        definition, round_it, index = self.declare_type(node, "type", f.ALIAS)
        with self.inside(round_it, definition):
            self.scopes[index].value = self.field(node, "value")

    def on_interface_declaration(self, node: Node) -> None:
        definition, round_it, index = self.declare_type(node, "interface", f.CLASS)
        outer, self.this = self.this, own_instance(index)
        self.scopes[index].structural = True
        with self.inside(round_it, definition):
            for clause in (c for c in node.children if c.type == "extends_type_clause"):
                bases = (self.type_named(base, INHERIT) for base in code_children(clause))
                self.scopes[index].bases += tuple(bases)
            self.read_members(node.child_by_field_name("body"), index)
        self.this = outer

    def on_enum_declaration(self, node: Node) -> None:
        definition, round_it, index = self.declare_type(node, "enum", f.CLASS)
        with self.inside(round_it, definition):
            for member in code_children(node.child_by_field_name("body")):
                name = member.child_by_field_name("name") or member
                own = self.define(name, member, "attribute", scope=index)
                for scope in (index, round_it):
                    self.bind(self.text(name), f.LITERAL, definition=own, scope=scope)
                self.field(member, "value")
