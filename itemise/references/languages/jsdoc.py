"""The types that JSDoc comments give."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from itemise.references import facts as f
from itemise.references.builder import FactsBuilder
from itemise.references.facts import Expression

_TAG = re.compile(
    rb"@(\w+)[ \t]*(?:\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*+)\})?[ \t]*\[?([\w$.]*)([^\n@]*)"
)
_TOKEN = re.compile(rb"""import\(['"][^'"]*['"]\)|[\w$]+|'[^']*'|"[^"]*"|=>|\[\]|\.<|[^\s?!=*]""")
_COMMENT = re.compile(rb"(/\*\*\s(?:[^*/]++|\*(?!/)|/(?!\*\*\s))*+\*/)(?:\s|//.*)*+")
_FROM = re.compile(rb"""from\s*['"]([^'"]+)""")
_PRIMITIVES = {b"string", b"number", b"boolean", b"bigint", b"symbol", b"Number", b"Boolean"}
_EMPTY = {b"null", b"undefined", b"void", b"never"}
_UNTOLD = {b"any", b"unknown", b"object", b"Object", b"Function", b"function", b"Any", b"Mixed"}
_CLOSERS = {b"(": b")", b"{": b"}", b"[": b"]", b"<": b">", b".<": b">"}
_MOST_TOKENS = 120


class DocTag(NamedTuple):
    tag: str
    name: str
    comment: Node
    found: re.Match[bytes]


def doc_comments(data: bytes) -> dict[int, list[tuple[int, int, int]]]:
    """Where each starts and stops, and where the next code starts, by the row of that code."""
    found: dict[int, list[tuple[int, int, int]]] = {}
    row = offset = 0
    for comment in _COMMENT.finditer(data):
        row, offset = row + data.count(b"\n", offset, comment.end()), comment.end()
        found.setdefault(row, []).append((*comment.span(1), offset))
    return found


def doc_tags(comment: Node | None) -> Iterator[DocTag]:
    text = (comment.text or b"") if comment and comment.type == "comment" else b""
    for found in _TAG.finditer(text) if comment and text.startswith(b"/**") else ():
        assert comment
        yield DocTag(found[1].decode(), found[3].decode(), comment, found)


def imported_by(tag: DocTag) -> Iterator[tuple[str, Expression]]:
    """The names that `@import Default, { a as b } from "c"` binds."""
    if source := _FROM.search(tag.found[0]):
        module = (f.MODULE, source[1].decode(errors="replace"))
        named = re.search(rb"\{(.*)\}", tag.found[0], re.DOTALL)
        for name, alias in re.findall(rb"([\w$]+)(?: as ([\w$]+))?", named[1] if named else b""):
            yield (alias or name).decode(), (f.MEMBER, module, name.decode())
        if tag.name and not tag.found[2]:
            yield tag.name, (f.MEMBER, module, f.DEFAULT)


class DocType:
    """Reads the type in one tag's braces."""

    def __init__(self, builder: FactsBuilder, tag: DocTag, this: Expression) -> None:
        self._builder, self._comment, self._this = builder, tag.comment, this
        found = _TOKEN.finditer(tag.found.string, *tag.found.span(2)) if tag.found[2] else ()
        self._tokens = list(found)[:_MOST_TOKENS][::-1]

    def _peek(self) -> bytes:
        return self._tokens[-1][0] if self._tokens else b""

    def _takes(self, *tokens: bytes) -> bool:
        is_next = self._peek() in tokens
        if is_next:
            self._tokens.pop()
        return is_next

    def read(self) -> Expression:
        options = [self._suffixed()]
        while self._takes(b"|", b"&"):
            options.append(self._suffixed())
        return f.union(*options)

    def _suffixed(self) -> Expression:
        value = self._primary()
        while self._takes(b"[]"):
            value = f.builtin("Array", value)
        return value

    def _listed(self, opener: bytes) -> list[Expression]:
        """The types up to the closing bracket, without the names before their colons."""
        found = []
        while self._tokens and not self._takes(_CLOSERS[opener]):
            if len(self._tokens) > 1 and self._tokens[-2][0] == b":":
                del self._tokens[-2:]
            elif not self._takes(b",", b"."):
                found.append(self.read())
        return found

    def _function(self, parameters: list[Expression], result: Expression) -> Expression:
        scope = self._builder.scopes[index := self._builder.new_scope(f.FUNCTION)]
        scope.parameters, scope.value = tuple(("", each) for each in parameters), result
        return f.SCOPE, index

    def _primary(self) -> Expression:
        if not self._tokens:
            return f.UNKNOWN
        token = self._tokens.pop()
        word = token[0]
        if word == b"function" and self._takes(b"("):
            parameters = self._listed(b"(")
            return self._function(parameters, self.read() if self._takes(b":") else f.UNKNOWN)
        if word in _CLOSERS:
            inner = self._listed(word)
            if word == b"(" and self._takes(b"=>"):
                return self._function(inner, self.read())
            return f.union(*inner) if word == b"(" else f.UNKNOWN
        if word == b"typeof":
            return f.CLASS_OF, self._primary()
        if word == b"this":
            return self._this
        if word in _EMPTY:
            return f.NOTHING
        if word in _PRIMITIVES or word[:1] in b"'\"0123456789":
            return f.LITERAL
        if not word[:1].isalpha() and word[:1] not in b"_$":
            return f.UNKNOWN
        named = f.UNKNOWN if word in _UNTOLD else self._dotted(token)
        arguments = self._listed(b"<") if self._takes(b"<", b".<") else []
        if word == b"Object" and len(arguments) == 2:
            return f.builtin("Record", *arguments)
        return named if named is f.UNKNOWN else (f.INSTANCE, named, tuple(arguments))

    def _dotted(self, token: re.Match[bytes]) -> Expression:
        builder, word = self._builder, token[0].decode(errors="replace")
        value: Expression
        if word.startswith("import("):
            value = (f.MODULE, word[8:-2])
        else:
            value = builder.name(word, self._comment)
            builder.use(self._comment, value, word=word, skip=token.start())
        while self._takes(b".") and self._tokens:
            word = (token := self._tokens.pop())[0].decode(errors="replace")
            value = builder.use(
                self._comment, (f.MEMBER, value, word), word=word, skip=token.start()
            )
        return value
