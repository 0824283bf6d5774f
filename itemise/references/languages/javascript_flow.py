"""Reading JavaScript's declarations, patterns and blocks: what each name is bound to, and where."""

from typing import Any

from tree_sitter import Node

from itemise.parsers.language import Language
from itemise.references import facts as f
from itemise.references.builder import code_children
from itemise.references.facts import Expression, FileFacts
from itemise.references.languages.javascript_types import ELEMENT
from itemise.references.languages.javascript_values import FUNCTIONS, JavaScriptValueReader, bare
from itemise.references.model import IMPORT, MENTION

_LEXICAL = {"lexical_declaration", "class_declaration", "function_declaration"}
_EXITS = {"return_statement", "throw_statement", "continue_statement", "break_statement"}


class JavaScriptFlowReader(JavaScriptValueReader):
    def __init__(self, lines: list[str], language: Language) -> None:
        super().__init__(lines, language)
        self.is_top = True  # outside every function
        self.named: dict[int, int] = {}  # the definition of a function or class that is a value
        self._assigned: list[tuple[str, int, tuple[Any, ...]]] = []

    def read(self) -> FileFacts:
        """An assignment is placed last, since its variable may be declared further down."""
        facts = super().read()
        for word, index, row in self._assigned:
            while index > 0 and not any(
                not other[2] & f.NARROWED for other in self.scopes[index].names.get(word, ())
            ):
                row = row[:3] if self.scopes[index].kind == f.FUNCTION else row
                index = self.scopes[index].parent
            row = (row[0], self.defined(word, index), *row[2:])
            self.scopes[index].names.setdefault(word, []).append(row)
        return facts

    def final_value(self, node: Node) -> Node:
        """That of `a = b = value`."""
        while (node := bare(node)).type == "assignment_expression":
            node = node.children[-1]
        return node

    def define_value(
        self, name: Node, node: Node, value: Node | None, scope: int, otherwise: str | None
    ) -> int:
        """Defines a name by what it is given: a function, a class, or else a kind or nothing."""
        final = self.final_value(value) if value else node
        is_member = self.scopes[scope].kind in (f.CLASS, f.OBJECT, f.EXTENSION)
        kind, signature = otherwise, ""
        if final.type == "class":
            kind = "class"
        elif final.type in FUNCTIONS or self.outlined_kinds.get(name.id) in ("function", "method"):
            kind, signature = "method" if is_member else "function", self.signature_of(final)
        if kind is None:
            return -1
        definition = self.define(name, node, kind, signature=signature, scope=scope, value=final)
        self.named.setdefault(final.id, definition)
        return definition

    def signature_of(self, function: Node) -> str:
        listed = function.child_by_field_name("parameters")
        first = listed or function.child_by_field_name("parameter")
        return self.signature(first, function.child_by_field_name("return_type"))

    def is_import(self, node: Node) -> bool:
        node = bare(node)
        while node.type == "member_expression":
            node = bare(node.children[0])
        is_dynamic = node.type == "call_expression" and node.children[0].type == "import"
        return is_dynamic or self.required(node) is not None

    def on_variable_declarator(self, node: Node) -> None:
        name, given = node.children[0], node.child_by_field_name("value")
        home = self.scope
        while node.parent and node.parent.type[0] == "v" and self.scopes[home].kind == f.BLOCK:
            home = self.scopes[home].parent
        is_import = given is not None and self.is_import(given)
        if name.type != "identifier":
            declared, value = self.field(node, "type"), self.visit(given)
            value = value if declared is f.UNKNOWN else declared
            self.bind_pattern(name, value, home, node.end_byte, f.IMPORTED * is_import)
        elif given and is_import:
            self.add_alias(bare(given), word := self.text(name))
            self.field(node, "type")
            value = self.read_as(given, IMPORT)
            self.bind(word, value, flags=f.IMPORTED, scope=home)
            is_same = value[0] == f.MODULE or (value[0] == f.MEMBER and value[2] == word)
            self.use(name, value if is_same else f.UNKNOWN, f.KEY if is_same else f.LOCAL)
        else:
            self._declare(node, name, given, home)

    def _declare(self, node: Node, name: Node, given: Node | None, home: int) -> None:
        is_listed = self.scopes[home].kind in (f.FILE, f.NAMESPACE)
        definition = self.define_value(name, node, given, home, "variable" if is_listed else None)
        if definition < 0:
            self.use(name, f.UNKNOWN, f.LOCAL)
        with self.inside(self.scope, definition):
            value, flags = self.typed_value(node, given)
        start = node.end_byte if given else 0
        self.bind(
            self.text(name), value, start=start, flags=flags, definition=definition, scope=home
        )

    def typed_value(self, node: Node, given: Node | None) -> tuple[Expression, int]:
        """What a variable or field holds, and its binding's flags."""
        declared = self.field(node, "type") if self.is_typed else self.documented_type(node)
        if given and declared is not f.UNKNOWN:
            self.expected[bare(given).id] = declared
        value = self.visit(given) if given else f.NOTHING
        return (value, 0) if declared is f.UNKNOWN else (declared, f.DECLARED)

    def bind_pattern(
        self, node: Node, value: Expression, home: int | None, start: int, flags: int = 0
    ) -> None:
        """With no `home`, the names are assigned to and not declared."""
        if node.type == "object_pattern":
            for part in code_children(node):
                self._bind_property(part, value, home, start, flags)
        elif node.type == "array_pattern":
            place, element = 0, (f.MEMBER, value, ELEMENT)
            for part in node.children:
                place += part.type == ","
                if part.is_named and not part.is_extra:
                    item = value if part.type == "rest_pattern" else (f.ITEM, value, place, element)
                    self.bind_pattern(part, item, home, start)
        elif node.type == "assignment_pattern":
            value = f.union(value, self.visit(node.children[-1]))
            self.bind_pattern(node.children[0], value, home, start, flags & ~f.IMPORTED)
        elif node.type == "rest_pattern":
            self.bind_pattern(node.children[-1], value, home, start, flags & ~f.IMPORTED)
        elif node.type not in ("identifier", "shorthand_property_identifier_pattern"):
            self.visit(node)
        elif home is None:
            word = self.text(node)
            self.use(node, self.name(word, node))
            self._assigned.append(
                (word, self.scope, (value, -1, 0, start, *self.branch, self.loop))
            )
        else:
            self.use(node, f.UNKNOWN, f.LOCAL)
            self.bind(self.text(node), value, start=start, flags=flags, scope=home)

    def _bind_property(
        self, part: Node, whole: Expression, home: int | None, start: int, flags: int
    ) -> None:
        key = part.children[0] if part.child_count else part
        if part.type == "rest_pattern" or key.type == "computed_property_name":
            self.visit(key)
            self.bind_pattern(part.children[-1], f.UNKNOWN if key.is_named else whole, home, start)
            return
        key, target = self.string_in(key) or key, part.child_by_field_name("value") or key
        value: Expression = (f.MEMBER, whole, self.text(key))
        is_import = flags & f.IMPORTED
        alias = self.text(target) if is_import and target.type == "identifier" else ""
        self.use(key, value, IMPORT if is_import else MENTION, alias=alias)
        if part.type == "object_assignment_pattern":
            value, flags = f.union(value, self.visit(part.children[-1])), 0
        self.bind_pattern(target, value, home, start, flags)

    def on_statement_block(self, node: Node) -> None:
        children = node.named_children
        has_names = any(child.type in _LEXICAL for child in children)
        with self.inside(self.new_scope(f.BLOCK) if has_names else self.scope):
            self.visit_all(children)

    def on_if_statement(self, node: Node) -> None:
        """A chain of `else if` is walked in a loop, since it can be long."""
        end = node.end_byte
        while node.type == "if_statement":
            test, body, *others = code_children(node)
            self.visit(test)
            self.narrow_by(test, body.end_byte)
            last = (code_children(body) or [body])[-1] if body.type == "statement_block" else body
            if last.type in _EXITS and self.text(bare(test).child_by_field_name("operator")) == "!":
                self.narrow_by(bare(test).children[-1], self.branch[0], body.end_byte)
            with self.branching(body.end_byte, end):
                self.visit(body)
            if not others:
                return
            node = others[-1].children[-1]
        with self.branching(end):
            self.visit(node)

    def on_for_statement(self, node: Node) -> None:
        with self.inside(self.new_scope(f.BLOCK)), self.branching(0, loop=node.start_byte):
            self.visit_children(node)

    on_while_statement = on_do_statement = on_for_statement

    def on_for_in_statement(self, node: Node) -> None:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        items, kind = self.visit(right), self.text(node.child_by_field_name("kind"))
        is_of = self.text(node.child_by_field_name("operator")) == "of"
        with (
            self.inside(self.new_scope(f.BLOCK)),
            self.branching(node.end_byte, 0, node.start_byte),
        ):
            home = self.scope
            while kind == "var" and self.scopes[home].kind == f.BLOCK:
                home = self.scopes[home].parent
            if left and right:
                value = (f.MEMBER, items, ELEMENT) if is_of else f.LITERAL
                self.bind_pattern(left, value, home if kind else None, right.end_byte)
            self.field(node, "body")

    def on_switch_body(self, node: Node) -> None:
        with self.inside(self.new_scope(f.BLOCK)):
            self.on_try_statement(node)

    def on_try_statement(self, node: Node) -> None:
        for part in node.named_children:
            with self.branching(part.end_byte):
                self.visit(part)

    def on_catch_clause(self, node: Node) -> None:
        with self.inside(self.new_scope(f.BLOCK)):
            if caught := node.child_by_field_name("parameter"):
                self.bind_pattern(caught, self.field(node, "type"), self.scope, 0)
            self.field(node, "body")
