"""JSON, by key. Comments and trailing commas are allowed, as they are in many settings files."""

import json
import re
from dataclasses import dataclass, field, replace

from itemise.parsers.language import Block, Scanned, broken
from itemise.parsers.languages.documents import document
from itemise.parsers.limits import JSON_LIMIT

_TOKEN = re.compile(
    r'(?P<comment>//.*|/\*(?s:.*?)\*/)|"(?:[^"\\\n]++|\\.)*+"|[{}\[\]:,]|[^\s{}\[\]:,"/]+|(?P<stray>\S)'
)
_CLOSERS = {"{": "}", "[": "]"}
_NAMING_KEYS = ("name", "id", "title", "label", "key")
# A level is left out whole if it would pass this, so that a large table stays a short list.
_MOST_BLOCKS = 5000
_DEEPEST = 4


@dataclass(slots=True)
class Value:
    start: int  # of its key, if it has one
    stop: int
    key: str | None
    token: str  # all of it, or its opening bracket
    at: int  # where `token` is
    children: list["Value"] = field(default_factory=list)

    @property
    def text(self) -> str:
        return _unquoted(self.token) if self.token[:1] == '"' else ""

    def get(self, key: str) -> "Value":
        return next((c for c in self.children if c.key == key), Value(0, 0, None, "", 0))


def _unquoted(token: str) -> str:
    if token[0] != '"' or "\\" not in token:
        return token.strip('"')
    try:
        text: str = json.loads(token, strict=False)
    except ValueError:
        return token[1:-1]
    return text.encode(errors="replace").decode()  # half a surrogate pair cannot be printed


def read_values(source: str) -> tuple[list[Value], list[tuple[int, int]]]:
    """The values at the top level, of which there is one as a rule, and the comments."""
    stack = [Value(0, 0, None, "", 0)]
    comments, key = [], None
    for found in _TOKEN.finditer(source):
        token, siblings = found[0], stack[-1].children
        if found.lastgroup == "comment":
            comments.append(found.span())
        elif found.lastgroup:
            raise broken(source, found.start(), "a string or comment is never closed")
        elif token == ":":
            key = siblings.pop() if siblings and stack[-1].token == "{" else None
        elif token in "}]":
            if _CLOSERS.get(stack[-1].token) != token:
                raise broken(source, found.start(), f"this {token} closes nothing")
            stack.pop().stop, key = found.end(), None
        elif token != ",":
            start, name = (key.start, _unquoted(key.token)) if key else (found.start(), None)
            siblings.append(Value(start, found.end(), name, token, found.start()))
            stack += siblings[-1:] * (token in _CLOSERS)
            key = None
    if len(stack) > 1:
        raise broken(source, stack[-1].at, f"this {stack[-1].token} is never closed")
    return stack[0].children, comments


def _block(value: Value, index: int) -> Block:
    if value.key is not None:
        block = Block(value.start, value.stop, "key", value.key.strip() or '""', least_lines=2)
    else:
        name = next(filter(None, (value.get(key).text.strip() for key in _NAMING_KEYS)), "")
        block = Block(value.start, value.stop, "item", name or f"[{index}]", least_lines=2)
    block.summary = value.get("description").text or value.get("summary").text
    return block


def _members(parent: Value) -> list[tuple[Value, Block]]:
    """The plain values of a list have nothing to be called by."""
    return [
        (value, _block(value, index))
        for index, value in enumerate(parent.children)
        if value.key is not None or value.children
    ]


def _scan(source: str) -> Scanned:
    roots, comments = read_values(source)
    if not roots:
        return Scanned([], comments)
    root = roots[0] if len(roots) == 1 else Value(0, 0, None, "", 0, roots)
    level = _members(root) if len(root.children) <= _MOST_BLOCKS else []
    tops = [block for _, block in level]
    if not tops or source.count("\n", roots[0].start, roots[-1].stop) == 0:
        return Scanned([Block(roots[0].start, roots[-1].stop, children=tops)], comments)
    for block in tops:
        block.top, block.least_lines = True, 1
    room = _MOST_BLOCKS - len(level)
    for _ in range(_DEEPEST - 1):
        inner = [(block, _members(value)) for value, block in level if len(value.children) <= room]
        level = [member for _, members in inner for member in members]
        if (room := room - len(level)) < 0:
            break
        for block, members in inner:
            block.children = [child for _, child in members]
    # The outermost brackets are no part of any key, so they count as white space does.
    if root.token:
        comments += [(root.at, root.at + 1), (root.stop - 1, root.stop)]
        if "\n" in source[root.at : tops[0].start]:
            comments.remove((root.at, root.at + 1))
            tops.insert(0, Block(root.at, root.at + 1, "head"))
    return Scanned(tops, comments)


JSON = replace(document("json", _scan, plain="Values"), size_limit=JSON_LIMIT)
