"""reStructuredText, by title. A style of underline takes its level from where it is first used."""

import re
from collections.abc import Iterator
from itertools import takewhile

from itemise.parsers.labels import doc_summary, without_roles
from itemise.parsers.language import Block, Scanned
from itemise.parsers.languages.documents import document, heading, line_starts, nested

_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1*").fullmatch
_NO_TITLE = re.compile(r"\s|$|(\.\.|[-*+|]|>>>|:[^:`]+:)( |$)").match
_TARGET = re.compile(r"\.\. _[^:]+:$").match
_EMPHASIS = re.compile(r"(?<!\w)(\*\*?|`)([^*`<]+?)(?: ?<[^`]*>)?\1_{0,2}")
_SHORT_UNDERLINE = 4  # one of this length makes a title even if the text is longer


def _titles(lines: list[str]) -> Iterator[tuple[int, int, str, str]]:
    """The first and last rows of each title, its style and its text."""
    row, floor = 0, 0
    while row < len(lines) - 2:
        line, second, third = lines[row : row + 3]
        # A block also ends where an indented one does, or a title.
        is_apart = row == floor or not lines[row - 1][:1].strip()
        last = None
        if is_apart and _ADORNMENT(line):
            if third == line and _is_underlined(second.strip(), line) and not _ADORNMENT(second):
                last, style, text = row + 2, line[0] * 2, second.strip()
        elif (
            is_apart and _ADORNMENT(second) and not _NO_TITLE(line) and _is_underlined(line, second)
        ):
            last, style, text = row + 1, second[0], line
        if last is not None:
            yield row, last, style, text
            row, floor = last, last + 1
        row += 1


def _is_underlined(text: str, underline: str) -> bool:
    return bool(text) and len(underline) >= min(len(text), _SHORT_UNDERLINE)


def _plain(text: str) -> str:
    return _EMPHASIS.sub(r"\2", without_roles(text[:600]))


def _scan(source: str) -> Scanned:
    starts = line_starts(source.split("\n"))
    lines = [*(line.rstrip() for line in source.split("\n")), "", ""]
    styles: dict[str, int] = {}
    levels: list[tuple[int, Block]] = []
    for first, last, style, text in _titles(lines):
        # A target above a title is the name by which others link to it.
        above = takewhile(lambda r: not lines[r] or _TARGET(lines[r]), range(first - 1, -1, -1))
        first = min((row for row in above if lines[row]), default=first)
        below = "\n".join(lines[last + 1 : last + 8]).strip().partition("\n\n")[0]
        is_prose = not (_NO_TITLE(below) or any(map(_ADORNMENT, below.split("\n"))))
        block = heading(starts[first], _plain(text), doc_summary(_plain(below)) * is_prose)
        levels.append((styles.setdefault(style, len(styles) + 1), block))
    return nested(source, levels)


RST = document("rst", _scan)
