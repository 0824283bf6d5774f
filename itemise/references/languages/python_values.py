"""Reading Python's expressions and annotations."""

import ast
import re
import warnings
from contextlib import suppress

from tree_sitter import Node

from itemise.references import facts as f
from itemise.references.builder import FactsBuilder, code_children
from itemise.references.facts import Expression
from itemise.references.model import CALL, MENTION

_TRANSPARENT = {"Annotated", "ClassVar", "Final", "Required", "NotRequired", "InitVar", "Awaitable"}
_TRANSPARENT |= {"Mapped", "ReadOnly"}
_UNTOLD = {"Any", "object", "type", "Type", "Callable", "Final", "ClassVar", "ModuleType"}
_LONGEST_ANNOTATION = 1000
_TYPED_PARAMETER = re.compile(r":param ([\w.]+) (\w+):")
_TYPE_FIELD = re.compile(r":(?:type (\w+)|rtype): *(?::class:)?[`~.]*([\w.\[\]]+)")
_MAY_BE_TYPE = re.compile(r"""[\w\s.,|\[\]()'"*]+""").fullmatch


def element_of(iterable: Expression, prefix: str = "") -> Expression:
    iterator = f.method_result(iterable, f"__{prefix}iter__")
    return f.method_result(iterator, f"__{prefix}next__")


def tuple_of(items: list[Expression]) -> Expression:
    return f.TUPLE, f.builtin("list", f.union(*items)), tuple(items[:8])


class PythonValueReader(FactsBuilder):
    this: Expression = f.UNKNOWN  # an instance of the class whose method is being read

    def reference(
        self, node: Node, kind: str = MENTION, arguments: tuple[Expression, ...] | None = None
    ) -> Expression:
        if node.type == "identifier":
            return self.use(node, self.name(self.text(node), node), kind, arguments=arguments)
        if node.type != "attribute" or not (name := node.child_by_field_name("attribute")):
            return self.visit(node)
        receiver, word = self.field(node, "object"), self.text(name)
        self.use(name, member := (f.MEMBER, receiver, word), kind, arguments=arguments)
        return (f.CLASS_OF, receiver) if word == "__class__" else member

    def on_identifier(self, node: Node) -> Expression:
        return self.reference(node)

    on_attribute = on_identifier

    def on_call(self, node: Node) -> Expression:
        function, listed = node.children[0], node.child_by_field_name("arguments")
        word = self.text(function.child_by_field_name("attribute") or function)
        nodes = code_children(listed) if listed and listed.type == "argument_list" else [listed]
        if word == "cast" and len(nodes) == 2 and nodes[0]:
            self.visit(function)
            self.visit(nodes[1])
            return self.annotation(nodes[0])
        late = [n for n in nodes if n and "lambda" in (n.type, n.children and n.children[-1].type)]
        values = [f.UNKNOWN if n in late else self._argument(n) for n in nodes]
        callee = self.reference(function, CALL, tuple(values))
        for place, argument in enumerate(nodes):
            keyword = (
                argument.children[0] if argument and argument.type == "keyword_argument" else None
            )
            if keyword:
                self.use(keyword, (f.LABEL, callee, self.text(keyword)))
            if argument in late and argument:
                expected = (f.PARAMETER, callee, self.text(keyword) or place)
                value = self.read_lambda(argument.children[-1] if keyword else argument, expected)
                values[place] = (f.KEYWORD, self.text(keyword), value) if keyword else value
        if word == "super":
            return f.SUPER, (f.INSTANCE, values[0], ()) if values else self.this
        if word == "type" and len(values) == 1:
            return f.CLASS_OF, values[0]
        if word == "TypeVar" and nodes and nodes[0]:
            bounds = [n.children[-1] for n in nodes if n and self.text(n).startswith("bound")]
            bound = self.annotation(bounds[0], record=False) if bounds else f.NOTHING
            return f.VARIABLE, self.text(nodes[0]).strip("'\""), bound
        return f.RESULT, callee, tuple(values)

    def _argument(self, node: Node | None) -> Expression:
        if node and node.type == "keyword_argument":
            return f.KEYWORD, self.text(node.children[0]), self.field(node, "value")
        return self.visit(node)

    def read_lambda(self, node: Node, expected: Expression) -> Expression:
        raise NotImplementedError

    def on_keyword_argument(self, node: Node) -> None:
        self.field(node, "value")

    def on_subscript(self, node: Node) -> Expression:
        whole, keys = self.field(node, "value"), node.children_by_field_name("subscript")
        self.visit_all(keys)
        if keys and keys[0].type == "slice":
            return whole
        item = f.method_result(whole, "__getitem__")
        key = self.text(keys[0]) if keys else ""
        return (f.ITEM, whole, int(key), item) if len(key) == 1 and key.isdecimal() else item

    def on_string(self, node: Node) -> Expression:
        if node.named_child_count > 2 and b"{" in (node.text or b""):
            self.visit_children(node)
        return f.LITERAL

    def on_integer(self, node: Node) -> Expression:
        return f.LITERAL

    on_float = on_true = on_false = on_integer

    def on_concatenated_string(self, node: Node) -> Expression:
        self.visit_children(node)
        return f.LITERAL

    def on_none(self, node: Node) -> Expression:
        return f.NOTHING

    def on_parenthesized_expression(self, node: Node) -> Expression:
        return f.union(*map(self.visit, code_children(node)))

    on_await = on_parenthesized_expression

    def on_list(self, node: Node) -> Expression:
        items = [self.visit(child) for child in code_children(node)]
        return f.builtin("list", f.union(*items) if items else f.UNKNOWN)

    on_set = on_list

    def on_tuple(self, node: Node) -> Expression:
        return tuple_of([self.visit(child) for child in code_children(node)] or [f.UNKNOWN])

    on_expression_list = on_tuple

    def on_dictionary(self, node: Node) -> Expression:
        pairs = [self.pair(child) for child in code_children(node)] or [(f.UNKNOWN, f.UNKNOWN)]
        return f.builtin("dict", *(f.union(*column) for column in zip(*pairs, strict=True)))

    def pair(self, node: Node) -> tuple[Expression, Expression]:
        if node.type == "pair":
            return self.field(node, "key"), self.field(node, "value")
        self.visit(node)
        return f.UNKNOWN, f.UNKNOWN

    def annotation(self, node: Node | None, *, record: bool = True) -> Expression:
        """Read with `ast`, since the grammar has no tree for a type in quotes."""
        if node is None:
            return f.UNKNOWN
        if node.type == "type" and node.named_child_count == 1:
            node = node.named_children[0]
        return self._type_in(self.text(node), node, 0 if record else None)

    def documented_types(self, function: Node) -> dict[str, Expression]:
        """What a docstring in Sphinx's style gives for each parameter, and for `return`."""
        first = code_children(function.child_by_field_name("body"))[:1]
        text = self.text(first[0]) if first and first[0].type == "expression_statement" else ""
        found = {word: kind for kind, word in _TYPED_PARAMETER.findall(text)}
        found |= {word or "return": kind for word, kind in _TYPE_FIELD.findall(text)}
        kinds = {word: self._type_in(kind, function, None) for word, kind in found.items()}
        return {word: kind for word, kind in kinds.items() if kind is not f.UNKNOWN}

    def _type_in(self, text: str, node: Node, skip: int | None) -> Expression:
        if text.isidentifier():
            return self._type(ast.Name(text, end_col_offset=len(text.encode()) + 1), node, skip)
        # On one line, so that a column is an offset.
        flat = re.sub(r"#.*|\n", lambda found: " " * len(found[0].encode()), text)
        if len(flat) < _LONGEST_ANNOTATION and _MAY_BE_TYPE(flat):
            with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
                parsed = ast.parse(f"({flat})", mode="eval").body
                if not any(isinstance(part, ast.Call) for part in ast.walk(parsed)):
                    return self._type(parsed, node, skip)
        if skip == 0:
            self.visit(node)
        return f.UNKNOWN

    def _type(self, part: ast.expr, node: Node, skip: int | None) -> Expression:
        if isinstance(part, ast.BinOp):
            return f.union(self._type(part.left, node, skip), self._type(part.right, node, skip))
        if isinstance(part, ast.Constant):
            if not isinstance(part.value, str):
                return f.NOTHING
            width = (part.end_col_offset or 0) - part.col_offset - len(part.value.encode())
            inner = None if skip is None else skip + part.col_offset - 1 + width // 2
            return self._type_in(part.value, node, inner)
        generic = part.value if isinstance(part, ast.Subscript) else part
        named = self._dotted(generic, node, skip)
        word = getattr(generic, "id", None) or getattr(generic, "attr", "")
        if not isinstance(part, ast.Subscript):
            special = {"Self": self.this, "None": f.NOTHING}.get(word)
            return special or (f.UNKNOWN if word in _UNTOLD else (f.INSTANCE, named, ()))
        if word == "Literal":
            return f.LITERAL
        parts = part.slice.elts if isinstance(part.slice, ast.Tuple) else [part.slice]
        parts = parts[:1] if word == "Annotated" else parts
        if word == "Callable" and parts:
            scope = self.scopes[index := self.new_scope(f.FUNCTION)]
            taken = getattr(parts[0], "elts", [])
            scope.parameters = tuple(("", self._type(each, node, skip)) for each in taken)
            scope.value = self._type(parts[-1], node, skip)
            return f.SCOPE, index
        return _generic(word, named, [self._type(each, node, skip) for each in parts])

    def _dotted(self, part: ast.expr, node: Node, skip: int | None) -> Expression:
        value: Expression
        if isinstance(part, ast.Name):
            word, value = part.id, self.name(part.id, node)
        elif isinstance(part, ast.Attribute):
            word, value = part.attr, (f.MEMBER, self._dotted(part.value, node, skip), part.attr)
        else:
            return f.UNKNOWN
        if skip is not None:
            start = skip + (part.end_col_offset or 0) - 1 - len(word.encode())
            self.use(node, value, word=word, skip=start)
        return value


def _generic(word: str, named: Expression, arguments: list[Expression]) -> Expression:
    if not arguments:
        return f.UNKNOWN
    if word in ("Optional", "Union"):
        return f.union(*arguments)
    if word in _TRANSPARENT:
        return arguments[0]
    if word == "Coroutine":
        return arguments[-1]
    if word in ("type", "Type"):
        return f.CLASS_OF, arguments[0]
    if word in ("tuple", "Tuple"):
        return tuple_of(arguments)
    return f.INSTANCE, named, tuple(arguments)
