"""What the query for C and C++ cannot say: declarators, macros, and names with `::`."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import partial

from tree_sitter import Node

from itemise.parsers.language import Grammar, Language
from itemise.parsers.languages.c import C
from itemise.references import facts as f
from itemise.references.builder import code_children
from itemise.references.declared import sorts as s
from itemise.references.declared.expression_reader import Parts, first, member, outside
from itemise.references.declared.namespaces import OWN
from itemise.references.declared.query_reader import QueryReader
from itemise.references.facts import Expression
from itemise.references.languages.c_macros import undecorated
from itemise.references.model import CALL, MENTION

_POINTEE = "pointee"  # the member that has the type which `->` leads to
_OPERATORS = {"operator->": _POINTEE, "operator[]": s.ELEMENT}
_GIVE_THEIR_TYPE = re.compile(r"(?:std::)?(?:\w+_cast|make_unique|make_shared)\s*<")
_TEMPLATES = ("template_type", "template_function", "template_method")
_KEYWORD_TYPES = ("primitive_type", "sized_type_specifier", "struct_specifier")


class CReader(QueryReader):
    query = "c"
    roles = (
        *("declaration", "macro", "qualified"),
        *("pointed", "initializer", "list"),
        *QueryReader.roles,
    )
    valued = called = receiving = s.FUNCTION | s.VARIABLE | s.TYPE | s.MACRO

    _is_private = False  # in a namespace with no name

    def __init__(self, lines: list[str], language: Language) -> None:
        assert isinstance(language.structure, Grammar)
        grammar = replace(
            language.structure, preprocess=partial(undecorated, plain_c=language is C)
        )
        super().__init__(lines, replace(language, structure=grammar))

    def read_namespace(self, node: Node, parts: Parts) -> None:
        outer = self._is_private
        self._is_private = outer or not parts["name"]
        if parts["inline"]:
            self.take(parts, "name")
            parts["name"] = []
        super().read_namespace(node, parts)
        self._is_private = outer

    def declare(
        self, name: Node, node: Node, kind: str, value: Expression, flags: int, signature: str = ""
    ) -> int:
        flags |= f.STATIC if self._is_private and not flags & s.CONSTRUCTOR else 0
        if word := _OPERATORS.get(self.text(name).replace(" ", "")):
            self.bind(word, (f.RESULT, value, ()), flags=s.VARIABLE)
        definition = super().declare(name, node, kind, value, flags, signature)
        made, scope = self.facts.declarations[definition], self.scopes[self.scope]
        if scope.kind == f.NAMESPACE and made.name == made.word:  # it has no section to name it
            qualified = f"{scope.value[1].removeprefix(OWN)}.{made.word}"
            self.facts.declarations[definition] = made._replace(name=qualified)
        return definition

    def declared(self, parts: Parts) -> Expression:
        """A pointer has the members of what it points to, but `char *` is no `char`."""
        found = super().declared(parts)
        is_plain = found[0] == f.LITERAL[0]
        return outside(f"{found[1]}*") if is_plain and parts["pointer"] else found

    def read_primitive(self, node: Node, parts: Parts) -> Expression:
        """`long int` is `long`, for the matching of prototypes and overrides."""
        words = self.text(node).split()
        idle = ("int",) if "char" in words else ("int", "signed")
        return outside(" ".join(sorted(word for word in words if word not in idle)) or "int")

    def read_macro(self, node: Node, parts: Parts) -> None:
        kind = "function" if parts["parameters"] else "variable"
        with self.inside(0):
            signature = self.signature(first(parts, "parameters"), None)
            self.declare(parts["name"][0], node, kind, f.UNKNOWN, s.MACRO, signature)
        self.pass_over(*node.named_children)

    def read_definition_class(self, node: Node, parts: Parts) -> Expression:
        parts["name"] = self._last_name(node.child_by_field_name("name"), parts)
        with self.inside(self.owner_scope(parts) if parts["owner"] else self.scope):
            made = super().read_definition_class(node, parts)
        if parts["unscoped"]:  # a plain enum's constants belong to the scope round it too
            for word, rows in self.scopes[made[1][1]].names.items():
                shared = [(*row[:2], row[2] | f.STATIC) for row in rows]
                self.scopes[self.scope].names.setdefault(word, []).extend(shared)
        return made

    read_definition_enum = read_definition_class

    def read_declaration(self, node: Node, parts: Parts) -> None:
        """Each declarator declares a function, a variable, a parameter or a type's alias."""
        declarators = node.children_by_field_name("declarator")
        written = node.child_by_field_name("type")
        if not declarators and node.type == "field_declaration" and written:
            is_open = written.child_by_field_name("body") and not written.child_by_field_name(
                "name"
            )
            self.scopes[self.scope].bases += (self.type_of(written),) if is_open else ()
        if (
            not declarators
            and node.type.endswith("parameter_declaration")
            and self.text(node) != "void"
        ):
            self._declare_one(node, parts, None)
        for declarator in declarators:
            self._declare_one(node, parts, declarator)

    def _declare_one(self, node: Node, shared: Parts, declarator: Node | None) -> None:
        parts: Parts = defaultdict(list, {key: list(nodes) for key, nodes in shared.items()})
        parts["type"] = node.children_by_field_name("type")
        name, function = _unwrapped(declarator, parts)
        if name and name.type == "structured_binding_declarator":
            parts["name"] = parts["unpacked"] = code_children(name)
            self.read_local(node, parts)
            return
        parts["name"] = self._last_name(name, parts)
        is_local = self.scopes[self.scope].kind in (f.FUNCTION, f.BLOCK)
        if parts["owner"]:
            self._read_leading_type(parts)
        if node.type.endswith("parameter_declaration"):
            self.read_parameter(node, parts)
        elif name and node.type == "type_definition":
            self.read_definition_alias(node, parts)
        elif name and function and not (is_local and node.type == "declaration"):
            self._function(node, parts, function)
        elif name and function and _is_prototype(parts["type"], function):
            self.ask(name, s.FUNCTION)  # inside a body, and so for the function of that name
            self.pass_over(*function.children_by_field_name("parameters"))
        elif name and node.type != "function_definition":
            self._variable(node, parts)

    def _read_leading_type(self, parts: Parts) -> None:
        """In `iterator Card::begin()`, the type is not looked for among the members of Card."""
        index = self.new_scope(f.BLOCK)
        self.with_variables(index, parts)
        with self.inside(index):
            self.declared(parts)

    def _last_name(self, name: Node | None, parts: Parts) -> list[Node]:
        """Of `Bank::Card<T>::pay`. Those before it become the owner's parts."""
        while name and name.type in ("qualified_identifier", *_TEMPLATES):
            parts["owner"] += name.children_by_field_name("scope")
            self.pass_over(name)
            name = name.child_by_field_name("name")
        return [name] if name else []

    def _function(self, node: Node, parts: Parts, declarator: Node) -> None:
        name = parts["name"][0]
        parts["parameters"] = declarator.children_by_field_name("parameters")
        is_pure = node.child_by_field_name("default_value") is not None
        parts["prototype"] = [] if node.type == "function_definition" or is_pure else [node]
        parts["value"] = []
        if name.type == "destructor_name":
            parts["name"] = []
        elif not parts["type"] and name.type != "operator_cast":
            # With no type it is a constructor, or else a macro such as `TEST(Suite, Name)`.
            if parts["owner"] or self.text(name) == self._class_word():
                parts["constructor"] = [name]
            else:
                self.ask(name, s.MACRO, CALL)
                self.pass_over(*parts["parameters"])
                parts["name"] = parts["parameters"] = []
        if node.parent and node.parent.type == "friend_declaration":
            with self.inside(self._namespace()):
                self.read_definition_function(node, parts)
        else:
            self.read_definition_function(node, parts)

    def _class_word(self) -> str:
        definition = self.scopes[self.scope].definition
        return self.facts.declarations[definition].word if definition >= 0 else ""

    def _namespace(self) -> int:
        index = self.scope
        while self.scopes[index].kind not in (f.FILE, f.NAMESPACE):
            index = self.scopes[index].parent
        return index

    def _variable(self, node: Node, parts: Parts) -> None:
        is_bare = not parts["value"] and not node.child_by_field_name("default_value")
        in_class = self.scopes[self.scope].kind == f.CLASS
        if is_bare and (parts["extern"] or (in_class and parts["static"])):
            parts["prototype"] = [node]
        if parts["extern"] and self.scopes[self.scope].kind in (f.FUNCTION, f.BLOCK):
            return  # it is the global of that name
        if parts["value"] and parts["value"][0].type == "argument_list" and parts["type"]:
            arguments = tuple(map(self.visit, code_children(parts["value"][0])))
            self.type_of(parts["type"][0], CALL, arguments)
        with self.inside(self.owner_scope(parts) if parts["owner"] else self.scope):
            self.read_definition_variable(node, parts)

    def owner_scope(self, parts: Parts) -> int:
        owner: Expression | None = None
        for each in parts["owner"]:
            owner = self._step(each, owner, MENTION, s.PATH, None)
        return self.extension((self.scope, *map(self.text, parts["owner"])), owner or f.UNKNOWN)

    def _step(
        self,
        node: Node,
        owner: Expression | None,
        kind: str,
        sorts: int,
        given: tuple[Expression, ...] | None,
    ) -> Expression:
        if node.type not in _TEMPLATES:
            if node.type in (
                "decltype",
                "dependent_name",
                "destructor_name",
                "pointer_type_declarator",
            ):
                return f.UNKNOWN
            self.pass_over(node)
            return self.reference(node, owner, kind, sorts, given)
        named = self._step(node.named_children[0], owner, kind, sorts, given)
        self.pass_over(node)
        arguments = tuple(map(self.type_of, code_children(node.child_by_field_name("arguments"))))
        return (f.INSTANCE, named, arguments) if sorts == s.TYPE else named

    def read_qualified(self, node: Node, parts: Parts) -> Expression:
        kind, sorts, given = self.asked(
            node, s.TYPE if node.type == "template_type" else self.valued
        )
        owner: Expression | None = None
        while node.type == "qualified_identifier":
            scope = node.child_by_field_name("scope")
            owner = self._step(scope, owner, MENTION, s.PATH, None) if scope else (f.MODULE, OWN)
            self.pass_over(node := node.child_by_field_name("name") or node.children[-1])
        return self._step(node, owner, kind, sorts, given)

    def read_member(self, node: Node, parts: Parts) -> Expression:
        receiver, name = self.value_of(parts, "receiver"), parts["name"][0]
        kind, _, given = self.asked(node, s.ANY)
        if name.type == "qualified_identifier":
            return self.ask(name, self.valued, kind, given)
        if parts["arrow"] and receiver is not self.this:
            receiver = f.UNWRAP, receiver, _POINTEE
        return self._step(name, receiver, kind, s.FUNCTION | s.VARIABLE, given)

    def read_pointed(self, node: Node, parts: Parts) -> Expression:
        """A plain pointer or array has the type of what it holds already."""
        value, word = self.value_of(parts), s.ELEMENT if parts["index"] else _POINTEE
        return value if value is self.this else (f.UNWRAP, value, word)

    def read_initializer(self, node: Node, parts: Parts) -> None:
        """After a constructor's colon, a field or a base."""
        name = parts["name"][0]
        self.pass_over(name)
        arguments = tuple(map(self.visit, code_children(first(parts, "arguments"))))
        field = member(self.this, self.text(name))
        base = *self.name(self.text(name), name), s.TYPE, None
        self.use(name, (s.EITHER, field, base), MENTION, arguments=arguments)

    def read_list(self, node: Node, parts: Parts) -> None:
        """`{ .field = value }`."""
        made = self.expected.get(node.id, f.UNKNOWN)
        for item in code_children(node):
            owner = made
            for designator in item.children_by_field_name("designator"):
                if designator.type == "field_designator":
                    name = designator.named_children[0]
                    owner = self.use(name, member(owner, self.text(name)))
            is_placed = item.type == "initializer_pair" or parts["array"]
            inner = item.child_by_field_name("value") if item.type == "initializer_pair" else item
            if inner and inner.type == "initializer_list":
                self.expected[inner.id] = owner if is_placed else f.UNKNOWN

    def read_new(self, node: Node, parts: Parts) -> Expression:
        made = super().read_new(node, parts) if parts["arguments"] else self.declared(parts)
        self.expected.update((value.id, made) for value in parts["value"])
        return made

    def read_call(self, node: Node, parts: Parts) -> Expression:
        result, callee = super().read_call(node, parts), parts["callee"][0]
        written = self.text(callee) if callee.type != "field_expression" else ""
        if not _GIVE_THEIR_TYPE.match(written):
            return result
        template = callee.child_by_field_name("name") if written.startswith("std::") else callee
        given = code_children(template.child_by_field_name("arguments")) if template else []
        made = self.type_of(given[0]) if given else f.UNKNOWN
        return (
            f.builtin("Handle", made) if "make_" in written or "pointer_cast" in written else made
        )


def _is_prototype(result: list[Node], declarator: Node) -> bool:
    """In a body, `Card card(limit);` makes a variable, though the grammar reads a function."""
    parameters = code_children(declarator.child_by_field_name("parameters"))
    types = (each.child_by_field_name("type") for each in parameters)
    is_typed = any(each and each.type in _KEYWORD_TYPES for each in types)
    is_void = any(each.text == b"void" for each in result)
    return is_typed or is_void or not parameters


def _unwrapped(declarator: Node | None, parts: Parts) -> tuple[Node | None, Node | None]:
    """A declarator's name, and the part that gives it parameters if it declares a function."""
    function = None
    while declarator and declarator.type.endswith("declarator"):
        if declarator.type == "structured_binding_declarator":
            break
        if declarator.type == "init_declarator":
            parts["value"] = declarator.children_by_field_name("value")
        elif declarator.type == "variadic_declarator":
            parts["rest"] = [declarator]
        elif declarator.type != "parenthesized_declarator":
            # What stands nearest the name decides: `(*f)(int)` is a pointer, and `*f(int)` is not.
            function = declarator if declarator.type == "function_declarator" else None
            if declarator.type.endswith(("pointer_declarator", "array_declarator")):
                parts["pointer"] = [declarator]
        inner = [
            x
            for x in code_children(declarator)
            if x.type.endswith(("declarator", "identifier", "_name", "_function"))
        ]
        declarator = declarator.child_by_field_name("declarator") or next(iter(inner), None)
    return declarator, function
