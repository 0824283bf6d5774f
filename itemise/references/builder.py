"""What every language's reader shares: the walk, and the recording of facts."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from typing import Any

from tree_sitter import Node

from itemise.core.errors import RefusedError, unread_lines
from itemise.core.text import decode
from itemise.parsers.language import Grammar, Language
from itemise.parsers.registry import language_for
from itemise.parsers.treesitter.tree import parse_tree
from itemise.references import facts as f
from itemise.references.facts import Declaration, Expression, FileFacts, ScopeFacts
from itemise.references.model import MENTION
from itemise.references.rules import rules_for
from itemise.workspace.ignore import is_minified

_DEEPEST = 120  # handlers within handlers; each takes a few of Python's frames
_LONGEST_SIGNATURE = 1000


def read_facts(data: bytes, extension: str) -> FileFacts:
    rules, language = rules_for(extension), language_for(extension)
    assert rules is not None
    module, name = rules.reader.split(":")
    reader = getattr(import_module(f"itemise.references.languages.{module}"), name)
    try:
        lines = decode(data, language.declared_encoding).lines
        if is_minified(lines):
            raise RefusedError("is minified")
        found: FileFacts = reader(lines, language).read()
    except RefusedError as error:
        return FileFacts(fault=(error.cause, error.line))
    return found


@cache
def _handlers(reader: type) -> dict[str, Callable[[Any, Node], Expression | None]]:
    return {name[3:]: getattr(reader, name) for name in dir(reader) if name.startswith("on_")}


class FactsBuilder:
    """A method `on_<node type>` records a node's facts, and may give the node's value."""

    def __init__(self, lines: list[str], language: Language) -> None:
        assert isinstance(language.structure, Grammar)
        self.tree = parse_tree(lines, language, language.structure)
        self.facts = FileFacts()
        self.scopes = self.facts.scopes
        self.scope = 0
        self.holder = -1
        self.branch = (f.END, f.END)  # where this block ends, and where its whole statement does
        self.loop = 0  # where the outermost loop round here starts
        self._data = self.tree.data
        self._is_ascii = self._data.isascii()
        reader: type = type(self)
        self._handlers = _handlers(reader)
        self._depth = 0
        self._extensions: dict[object, int] = {}
        self._overloads: dict[tuple[int, str], int] = {}
        # Qualified names are taken from the outline, so that they agree with the sections'.
        self._outlined = outlined = self.tree.definitions()
        self._names = {d.value.id: d.span.name for d in outlined}
        self._names |= {d.name.id: d.span.name for d in outlined}
        self.outlined_kinds = {d.name.id: d.span.kind for d in outlined}
        self.outlined_words = {d.word for d in outlined}

    def read(self) -> FileFacts:
        self.visit(self.tree.root)
        if unread := unread_lines(self.tree.doubtful_rows):
            self.facts.fault = unread[1], unread[0]
        return self.facts

    def handler_for(self, node: Node) -> Callable[[Any, Node], Expression | None] | None:
        return self._handlers.get(node.type)

    def visit(self, node: Node | None) -> Expression:
        if node is None:
            return f.UNKNOWN
        if self._depth > _DEEPEST:
            self.facts.fault = "has code that is nested too deep to follow", node.start_point[0] + 1
            return f.UNKNOWN
        handler = self.handler_for(node) or FactsBuilder.visit_children
        self._depth += 1
        value = handler(self, node)
        self._depth -= 1
        return value or f.UNKNOWN

    def visit_children(self, node: Node) -> None:
        self.visit_all(node.named_children)

    def visit_all(self, nodes: Iterable[Node]) -> None:
        """With no recursion where there is no handler, since `a + b + ...` can be very deep."""
        pending = list(nodes)[::-1]
        while pending:
            node = pending.pop()
            if self.handler_for(node):
                self.visit(node)
            else:
                pending += node.named_children[::-1]

    def field(self, node: Node, name: str) -> Expression:
        return self.visit(node.child_by_field_name(name))

    def text(self, node: Node | None) -> str:
        return self._data[node.start_byte : node.end_byte].decode(errors="replace") if node else ""

    def place(self, node: Node, skip: int = 0) -> tuple[int, int]:
        """The line and column of a node, or of the byte that is `skip` bytes into it."""
        row, column = node.start_point
        if skip or not self._is_ascii:
            start = node.start_byte
            before = self._data[start - column : start + skip].decode(errors="replace")
            return row + 1 + before.count("\n"), len(before.rpartition("\n")[2])
        return row + 1, column

    def name(self, word: str, node: Node) -> Expression:
        return f.NAME, word, self.scope, node.start_byte

    def use(
        self,
        node: Node,
        value: Expression,
        kind: str = MENTION,
        *,
        alias: str = "",
        arguments: tuple[Expression, ...] | None = None,
        word: str | None = None,
        skip: int = 0,
    ) -> Expression:
        word = self.text(node) if word is None else word
        row = (word, *self.place(node, skip), kind, value, self.holder, alias, arguments)
        self.facts.uses.setdefault(word, []).append(row)
        return value

    def bind(
        self,
        word: str,
        value: Expression,
        *,
        start: int = 0,
        flags: int = 0,
        definition: int = -1,
        scope: int | None = None,
    ) -> None:
        """With no `start`, the binding may hold anywhere in its scope."""
        reach = (start, *self.branch, self.loop) if start else ()
        names = self.scopes[self.scope if scope is None else scope].names
        names.setdefault(word, []).append((value, definition, flags, *reach))

    def bind_local(self, name: Node, value: Expression, *, start: int = 0, flags: int = 0) -> None:
        self.use(name, f.UNKNOWN, f.LOCAL)
        self.bind(self.text(name), value, start=start, flags=flags)

    def narrow(self, word: str, value: Expression, start: int, until: int, scope: int) -> None:
        row = (value, -1, f.NARROWED, start, until, f.END, 0)
        self.scopes[scope].names.setdefault(word, []).append(row)

    def define(
        self,
        name: Node,
        node: Node,
        kind: str,
        *,
        signature: str = "",
        scope: int | None = None,
        value: Node | None = None,
        is_overload: bool = False,
    ) -> int:
        """Records a definition, which the caller then binds. Overloads share one with the next."""
        declarations, word = self.facts.declarations, self.text(name)
        home = self.scope if scope is None else scope
        qualified = self._names.get(name.id) or self._names.get((value or node).id)
        if qualified and value and word.isidentifier() and not qualified.endswith(word):
            # The outline goes by another name of the value, as in `module.exports = class Router`.
            owner_name = (
                qualified.rpartition(".")[0] if self.scopes[home].kind == f.EXTENSION else ""
            )
            qualified = self._rename(value, qualified, f"{owner_name}.{word}".lstrip("."))
        if not qualified:
            owner = self.scopes[home].definition
            owner = self.holder if owner < 0 else owner
            qualified = f"{declarations[owner].name}.{word}" if owner >= 0 else word
        first, last = node.start_point[0] + 1, self._last_line(node)
        made = Declaration(qualified, word, kind, *self.place(name), first, last, signature, home)
        index = self._overloads.pop((home, word), len(declarations))
        if index == len(declarations):
            declarations.append(made)
        else:
            earlier = declarations[index]
            declarations[index] = made._replace(first=earlier.first)
            row = (word, earlier.line, earlier.column, f.LOCAL, f.UNKNOWN, index, "", None)
            self.facts.uses.setdefault(word, []).append(row)
        if is_overload:
            self._overloads[home, word] = index
        return index

    def _rename(self, value: Node, old: str, new: str) -> str:
        """Gives the new name to what is defined inside the value too."""
        for inner in self._outlined:
            is_inside = value.start_byte < inner.name.start_byte < value.end_byte
            if is_inside and inner.span.name.startswith(f"{old}."):
                name = new + inner.span.name.removeprefix(old)
                self._names |= {inner.name.id: name, inner.value.id: name}
        return new

    def _last_line(self, node: Node) -> int:
        """Python's grammar counts the comments under a block as part of it."""
        while node.child_count:
            code = (child for child in reversed(node.children) if not child.is_extra)
            if (last := next(code, None)) is None:
                break
            node = last
        return node.end_point[0] + 1

    def defined(self, word: str, scope: int) -> int:
        """The definition that a scope already has for a word, or -1."""
        rows = self.scopes[scope].names.get(word, ())
        return next((int(row[1]) for row in reversed(rows) if row[1] >= 0), -1)

    def signature(self, first: Node | None, last: Node | None) -> str:
        """The text from one node to another, on one line and without comments."""
        if first is None:
            return ""
        start, pieces = first.start_byte, []
        for comment in (child for child in first.children if child.is_extra):
            pieces.append(self._data[start : comment.start_byte])
            start = comment.end_byte
        pieces.append(self._data[start : (last or first).end_byte])
        text = " ".join(b"".join(pieces).decode(errors="replace").split())
        return text.replace("( ", "(").replace(", )", ")").replace(" )", ")")[:_LONGEST_SIGNATURE]

    def new_scope(self, kind: str, definition: int = -1) -> int:
        self.scopes.append(ScopeFacts(kind, self.scope, definition))
        return len(self.scopes) - 1

    def extension(self, key: object, owner: Expression) -> int:
        """The scope for what is added to `owner` from outside it. One key has one scope."""
        if key not in self._extensions:
            self._extensions[key] = index = self.new_scope(f.EXTENSION)
            self.scopes[index].value = owner
        return self._extensions[key]

    @contextmanager
    def inside(self, scope: int, holder: int = -1) -> Iterator[ScopeFacts]:
        outer = self.scope, self.holder, self.branch, self.loop
        if scope != self.scope and self.scopes[scope].kind != f.BLOCK:
            self.branch, self.loop = (f.END, f.END), 0
        self.scope, self.holder = scope, self.holder if holder < 0 else holder
        yield self.scopes[scope]
        self.scope, self.holder, self.branch, self.loop = outer

    @contextmanager
    def branching(self, until: int, resumes: int = 0, loop: int = 0) -> Iterator[None]:
        """For code that may not run, or may run again."""
        outer = self.branch, self.loop
        self.branch, self.loop = (until, resumes), self.loop or loop
        yield
        self.branch, self.loop = outer


def own_instance(scope: int) -> Expression:
    """What `self` or `this` is in the methods of a class."""
    return f.VARIABLE, f.SELF, (f.INSTANCE, (f.SCOPE, scope), ())


def code_children(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra] if node else []
