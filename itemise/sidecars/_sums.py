"""Fingerprints of a section's own lines, and the Sum cell that stores them."""

import re
from collections.abc import Iterable

from itemise._model import Role, Sum, digest

_REVIEW = "-review"
_CELL = re.compile(
    rf"([0-9a-f]{{5}})([0-9a-f]{{3}})([0-9a-f]{{3}})([0-9a-f]{{5}})([0-9ab])({_REVIEW})?"
)
_FORMATTING = str.maketrans("", "", " \t\n'\",;()")


def own_lines(
    lines: list[str], start: int, end: int, holes: Iterable[tuple[int, int]]
) -> list[str]:
    """The lines of a range, less the holes that its children fill, given in order."""
    own: list[str] = []
    for first, last in holes:
        own += lines[start:first]
        start = max(start, last + 1)
    return own + lines[start : end + 1]


def code_digest(lines: list[str]) -> str:
    kept = [line for line in map(str.rstrip, lines) if line]
    margin = min((len(line) - len(line.lstrip()) for line in kept), default=0)
    return digest("\n".join([line[margin:] for line in kept]), 5)


def shape_digest(lines: list[str], name: str) -> str:
    """Survives a rename and a reformat, so such a section is known again without its markers."""
    text = "\n".join(lines)
    if name:
        text = _without_word(text, name)
    return digest(text.translate(_FORMATTING), 3)


def _without_word(text: str, word: str) -> str:
    # Not a regular expression: compiling one for each section costs more than all the hashing.
    pieces = text.split(word)
    kept = [pieces[0]]
    for before, after in zip(pieces, pieces[1:], strict=False):  # noqa: RUF007
        within = any(edge.isalnum() or edge == "_" for edge in before[-1:] + after[:1])
        kept += (word if within else "", after)
    return "".join(kept)


def format_sum(value: Sum) -> str:
    flags = value.role << 2 | value.adopted << 1 | value.written
    return f"{value.code}{value.shape}{value.label}{value.text}{flags:x}{_REVIEW * value.review}"


def parse_sum(cell: str) -> Sum | None:
    found = _CELL.fullmatch(cell.lower())
    if found is None:
        return None
    flags = int(found[5], 16)
    code, shape, label, text = found.group(1, 2, 3, 4)
    written, adopted = bool(flags & 1), bool(flags & 2)
    return Sum(code, shape, label, text, Role(flags >> 2), written, adopted, bool(found[6]))
