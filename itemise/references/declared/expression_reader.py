"""The part of `QueryReader` that reads expressions and types."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from tree_sitter import Node, Query, QueryCursor

from itemise.parsers.language import Language
from itemise.parsers.treesitter.reading import load_grammar
from itemise.references import facts as f
from itemise.references.builder import FactsBuilder, code_children
from itemise.references.declared import sorts as s
from itemise.references.facts import Expression
from itemise.references.model import CALL, MENTION

Parts = dict[str, list[Node]]
Arguments = tuple[Expression, ...] | None

_ADDITION, _PARTS = "addition", "parts"


@cache
def _compiled(wheel: str, name: str) -> Query:
    source = (Path(__file__).parents[1] / "languages" / f"{name}.scm").read_text("utf-8")
    return Query(load_grammar(wheel), source)


def first(parts: Parts, part: str) -> Node | None:
    return parts[part][0] if parts[part] else None


def member(receiver: Expression, word: str, sorts: int = s.VARIABLE) -> Expression:
    return f.MEMBER, receiver, word, sorts, None


def outside(word: str) -> Expression:
    """A value of one of the language's own types."""
    return *f.LITERAL, word


class ExpressionReader(FactsBuilder):
    query: str
    roles: tuple[str, ...]
    # The sorts that a name may have where it is called, is a value, or has a member taken.
    called = s.ANY
    valued = s.ANY
    receiving = s.ANY

    def __init__(self, lines: list[str], language: Language) -> None:
        super().__init__(lines, language)
        self.this: Expression = f.UNKNOWN
        self.record: Expression = f.UNKNOWN  # the type whose fields a literal is filling in
        self.expected: dict[int, Expression] = {}  # the type that a node's place gives it
        self.asks_for = 0  # what the lookup of any bare name here asks for besides its sorts
        self._asked: dict[int, tuple[str, int, Arguments]] = {}  # of the use that a node will make
        self._values: dict[int, Expression | None] = {}
        self._roles: dict[int, dict[str, Parts]] = defaultdict(dict)
        cursor = QueryCursor(_compiled(self.tree.grammar.wheel, self.query))
        roles = {*self.roles, _ADDITION, _PARTS}
        for _, match in cursor.matches(self.tree.root):
            for role in match.keys() & roles:
                node = match[role][0]
                owner, name = (node.parent or node, _ADDITION) if role == _PARTS else (node, role)
                parts = self._roles[owner.id].setdefault(name, defaultdict(list))
                for part in match.keys() - roles:
                    parts[part] += [each for each in match[part] if each not in parts[part]]

    def handler_for(self, node: Node) -> Callable[[Any, Node], Expression | None] | None:
        if node.id in self._values:
            return ExpressionReader._read_before
        if node.id in self._roles and self.role_of(node):
            return ExpressionReader._read_role
        return super().handler_for(node)

    def _read_before(self, node: Node) -> Expression | None:
        return self._values[node.id]

    def role_of(self, node: Node) -> str:
        roles = self._roles.get(node.id, {}).keys() - {_ADDITION}
        return min(roles, key=self.roles.index, default="")

    def _read_role(self, node: Node) -> Expression | None:
        role = self.role_of(node)
        read = getattr(self, f"read_{role.replace('.', '_')}")
        self._values[node.id] = None
        parts = self._roles[node.id][role]
        parts.update(self._roles[node.id].get(_ADDITION, ()))
        value: Expression | None = read(node, parts)
        if role != "skip" and node.child_count:
            self.visit_children(node)  # those that are left
        self._values[node.id] = value
        return value

    def pass_over(self, *nodes: Node | None) -> None:
        self._values.update((node.id, None) for node in nodes if node)

    def take(self, parts: Parts, part: str) -> Node | None:
        """A part that is not to be read as code."""
        self.pass_over(*parts[part])
        return first(parts, part)

    def value_of(self, parts: Parts, part: str = "value") -> Expression:
        return self.visit(first(parts, part))

    def ask(
        self, node: Node | None, sorts: int, kind: str = MENTION, arguments: Arguments = None
    ) -> Expression:
        """Reads a node, whose name if it has one is a use of that kind and of those sorts."""
        if node is not None:
            self._asked[node.id] = kind, sorts, arguments
        return self.visit(node)

    def asked(self, node: Node, sorts: int) -> tuple[str, int, Arguments]:
        return self._asked.get(node.id, (MENTION, sorts, None))

    def type_of(
        self, node: Node | None, kind: str = MENTION, arguments: Arguments = None
    ) -> Expression:
        value = self.ask(node, s.TYPE, kind, arguments)
        return (f.INSTANCE, value, ()) if value[0] in (f.NAME, f.MEMBER) else value

    def declared(self, parts: Parts) -> Expression:
        found = self.type_of(first(parts, "type"))
        return f.builtin("Array", found) if parts["array"] else found

    def reference(
        self, name: Node, receiver: Expression | None, kind: str, sorts: int, arguments: Arguments
    ) -> Expression:
        """Records the use of a bare name, or of a member."""
        word, choosing = self.text(name), arguments if sorts & s.FUNCTION or kind != CALL else None
        start = self.name(word, name) if receiver is None else (f.MEMBER, receiver, word)
        sorts |= self.asks_for if receiver is None else 0
        given = arguments if kind == CALL else None
        return self.use(name, (*start, sorts, choosing), kind, arguments=given)

    def read_skip(self, node: Node, parts: Parts) -> None:
        return

    def read_reference(self, node: Node, parts: Parts) -> Expression:
        return self.reference(node, None, *self.asked(node, self.valued))

    def read_typename(self, node: Node, parts: Parts) -> Expression:
        kind, sorts, arguments = self.asked(node, s.TYPE)
        return self.reference(node, None, kind, sorts & s.PATH or s.TYPE, arguments)

    def read_member(self, node: Node, parts: Parts) -> Expression:
        return self._member(node, parts, self.valued, self.receiving)

    def read_path(self, node: Node, parts: Parts) -> Expression:
        return self._member(node, parts, s.ANY, s.PATH)

    def _member(self, node: Node, parts: Parts, sorts: int, receiving: int) -> Expression:
        kind, sorts, arguments = self.asked(node, sorts)
        if not sorts & (s.FUNCTION | s.VARIABLE):
            receiving = s.PATH
        receiver = self.ask(parts["receiver"][0], receiving) if parts["receiver"] else None
        if not (name := self.take(parts, "name")):
            return f.UNKNOWN
        if parts["root"]:
            receiver = f.MODULE, "."
        found = self.reference(name, receiver, kind, sorts, arguments)
        return self.applied(found, parts) if parts["argument"] and not sorts & s.FUNCTION else found

    def read_call(self, node: Node, parts: Parts) -> Expression:
        """The arguments come after the callee, which tells a lambda its parameters' types."""
        nodes = code_children(first(parts, "arguments"))
        lambdas = [x for x in nodes if self.role_of(self._unwrapped(x)) == "function"]
        arguments = tuple(f.UNKNOWN if x in lambdas else self.visit(x) for x in nodes)
        if parts["callee"]:
            sorts = s.FUNCTION if parts["method"] else self.called
            callee = self.ask(parts["callee"][0], sorts, CALL, arguments)
        else:
            self._asked[node.id] = CALL, self.called, arguments
            callee = self.read_member(node, parts)
        for each in lambdas:
            self.expected[self._unwrapped(each).id] = f.PARAMETER, callee, nodes.index(each)
        return f.RESULT, callee, tuple(map(self.visit, nodes)) if lambdas else arguments

    def _unwrapped(self, node: Node) -> Node:
        parts = self._roles.get(node.id, {}).get("transparent")
        return parts["value"][0] if parts and parts["value"] else node

    def read_new(self, node: Node, parts: Parts) -> Expression:
        arguments = tuple(map(self.visit, code_children(first(parts, "arguments"))))
        if parts["type"]:
            made = self.type_of(
                parts["type"][0],
                CALL if parts["arguments"] else MENTION,
                arguments if parts["arguments"] else None,
            )
        else:
            made = self.expected.get(node.id, f.UNKNOWN)
        outer, self.record = self.record, made
        self.visit_children(node)
        self.record = outer
        return made

    def read_key(self, node: Node, parts: Parts) -> None:
        self.use(node, member(self.record, self.text(node)))

    def read_keyword(self, node: Node, parts: Parts) -> Expression:
        return f.KEYWORD, self.text(self.take(parts, "name")), self.value_of(parts)

    def read_generic(self, node: Node, parts: Parts) -> Expression:
        kind, sorts, arguments = self.asked(node, s.TYPE)
        if kind != CALL:
            arguments = (f.UNKNOWN,) * len(parts["argument"])
        named = self.ask(parts["type"][0], sorts, kind, arguments)
        if kind == CALL and not sorts & s.FUNCTION and named[0] in (f.NAME, f.MEMBER):
            named = *named[:-1], (f.UNKNOWN,) * len(parts["argument"])
        return named if sorts & s.FUNCTION and kind == CALL else self.applied(named, parts)

    def applied(self, named: Expression, parts: Parts) -> Expression:
        given = tuple(map(self.type_of, sorted(parts["argument"], key=lambda n: n.start_byte)))
        return (f.INSTANCE, named, given) if named[0] in (f.NAME, f.MEMBER) else named

    def read_sequence(self, node: Node, parts: Parts) -> Expression:
        if parts["index"]:
            return f.builtin("Map", self.type_of(parts["index"][0]), self.declared(parts))
        return f.builtin("Array", self.declared(parts))

    def read_tuple(self, node: Node, parts: Parts) -> Expression:
        items = sorted(parts["type"] + parts["value"], key=lambda n: n.start_byte)
        read = self.type_of if parts["type"] else self.visit
        return f.TUPLE, f.builtin("Pair"), tuple(map(read, items))

    def read_element(self, node: Node, parts: Parts) -> Expression:
        return member(self.value_of(parts), s.ELEMENT)

    def read_cast(self, node: Node, parts: Parts) -> Expression:
        return self.declared(parts)

    def read_union(self, node: Node, parts: Parts) -> Expression:
        return f.union(*map(self.visit, parts["value"]), *map(self.type_of, parts["type"]))

    def read_transparent(self, node: Node, parts: Parts) -> Expression:
        for inner in parts["value"]:
            if node.id in self._asked:
                self._asked[inner.id] = self._asked[node.id]
            if node.id in self.expected:
                self.expected[inner.id] = self.expected[node.id]
        return self.value_of(parts)

    def read_scope(self, node: Node, parts: Parts) -> None:
        with self.inside(self.new_scope(f.BLOCK)):
            self.visit_children(node)

    def read_self(self, node: Node, parts: Parts) -> Expression:
        return self.this

    def read_super(self, node: Node, parts: Parts) -> Expression:
        return f.SUPER, self.this

    def read_primitive(self, node: Node, parts: Parts) -> Expression:
        return outside(self.text(node))

    def read_literal(self, node: Node, parts: Parts) -> Expression:
        """A capture such as `@is.int` names its type."""
        return outside(next((part[3:] for part in parts if part.startswith("is.")), ""))

    def read_null(self, node: Node, parts: Parts) -> Expression:
        return f.NOTHING
