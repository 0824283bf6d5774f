"""Fingerprints of a section's own lines, and the Sum cell that stores them."""

import re
from collections.abc import Iterable
from sys import intern

from itemise.core.model import Role, Sum, digest

_REVIEW = "-review"
SUM = rf"([0-9a-f]{{5}})([0-9a-f]{{3}})([0-9a-f]{{3}})([0-9a-f]{{5}})([0-9ab])({_REVIEW})?"
_CELL = re.compile(SUM)
_WITHOUT_CODE = re.compile(rf"()()([0-9a-f]{{3}})([0-9a-f]{{5}})([0-9ab])({_REVIEW})?")
_FLAGS = {f"{flags:x}": (Role(flags >> 2), bool(flags & 1), bool(flags & 2)) for flags in range(12)}
_FORMATTING = b" \t\n'\",;()"


def own_lines(
    lines: list[str], start: int, end: int, holes: Iterable[tuple[int, int]]
) -> list[str]:
    """The lines of a range, less the holes that its children fill, given in order."""
    own: list[str] = []
    for first, last in holes:
        own += lines[start:first]
        start = max(start, last + 1)
    return own + lines[start : end + 1]


class Checksums:
    """Sums ranges of one text, each only once."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        self._codes: dict[tuple[object, ...], str] = {}
        self._shapes: dict[tuple[object, ...], str] = {}

    def code(self, start: int, end: int, holes: list[tuple[int, int]]) -> str:
        if (key := (start, end, *holes)) not in self._codes:
            self._codes[key] = code_digest(own_lines(self.lines, start, end, holes))
        return self._codes[key]

    def shape(self, start: int, end: int, holes: list[tuple[int, int]], name: str) -> str:
        if (key := (name, start, end, *holes)) not in self._shapes:
            self._shapes[key] = shape_digest(own_lines(self.lines, start, end, holes), name)
        return self._shapes[key]


def code_digest(lines: list[str]) -> str:
    kept = list(filter(None, map(str.rstrip, lines)))
    text = "\n".join(kept)
    if text[:1].isspace():
        margin = len(kept[0]) - len(kept[0].lstrip())
        indent = f"\n{text[:margin]}"
        if text.count(indent) == len(kept) - 1:  # as a rule the first line stands out furthest
            text = text[margin:].replace(indent, "\n")
        else:
            margin = min(len(line) - len(line.lstrip()) for line in kept)
            text = "\n".join([line[margin:] for line in kept])
    return digest(text, 5)


def shape_digest(lines: list[str], name: str) -> str:
    """Survives a rename and a reformat, so such a section is known again without its markers."""
    text = "\n".join(lines)
    if name:
        text = _without_word(text, name)
    return intern(digest(text, 3, _FORMATTING))


def _without_word(text: str, word: str) -> str:
    # Not a regular expression: compiling one for each section costs more than all the hashing.
    pieces = text.split(word)
    kept = [before := pieces[0]]
    for after in pieces[1:]:
        edges = before[-1:] + after[:1]
        within = "_" in edges or edges[:1].isalnum() or edges[1:].isalnum()
        kept += (word if within else "", before := after)
    return "".join(kept)


def format_sum(value: Sum) -> str:
    flags = value.role << 2 | value.adopted << 1 | value.written
    return f"{value.code}{value.shape}{value.label}{value.text}{flags:x}{_REVIEW * value.review}"


def parse_sum(cell: str) -> Sum | None:
    found = _CELL.fullmatch(cell.lower()) or _WITHOUT_CODE.fullmatch(cell.lower())
    return make_sum(*found.groups()) if found else None


def make_sum(code: str, shape: str, label: str, text: str, flags: str, review: str | None) -> Sum:
    role, written, adopted = _FLAGS[flags]
    return Sum(code, intern(shape), intern(label), text, role, written, adopted, bool(review))
