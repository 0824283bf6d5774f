"""The quick check: showing that a file is as its sidecar remembers it, with no parser.

It only ever says "unchanged" or "ask the parser", so any doubt may end it.
"""

import re
from dataclasses import dataclass, field
from functools import cache

from itemise.audit.short_sections import locate
from itemise.core.model import Number, Role, Row, is_within
from itemise.core.text import indent_width
from itemise.markers.grammar import marker_like
from itemise.parsers.language import ANGLES, Language
from itemise.sidecars.checksums import code_digest, own_lines
from itemise.sidecars.model import Sidecar

_NOT_CONTINUED = r"(?<!\\)"
_OPENS_BLOCK = re.compile(r":\s*(#.*)?$").search


@dataclass(slots=True, eq=False)
class RowRange:
    """A row, and the 0-based lines on disk that it stands for, markers included."""

    row: Row
    role: Role
    start: int
    end: int = -1
    first: int = -1  # without markers and blank edges
    last: int = -1
    children: list["RowRange"] = field(default_factory=list)


def verify(
    lines: list[str], language: Language, sidecar: Sidecar, least_marked: int = 0
) -> list[RowRange] | None:
    """Each section, if all of them have their sums and there is no other code.

    A section of fewer lines than `least_marked` need have no markers.
    """
    rows = {row.number: row for row in sidecar.rows if row.sum and row.sum.code}
    if sidecar.faults or not rows or len(rows) < len(sidecar.rows):
        return None
    if (contested := set(sidecar.contested)) and any(is_within(n, contested) for n in rows):
        return None
    bare = list(lines)  # with its markers blanked, as sums pass over blank lines
    if sidecar.markerless:
        has_markers = any(hit.is_end for hit in marker_like(lines, language.comments))
        ranges = None if has_markers else _listed(rows, bare)
    elif any(row.lines for row in sidecar.rows):
        ranges = None
    else:
        ranges = _marked(rows, set(sidecar.lookalikes), language, bare, least_marked)
    if not ranges or (tops := _nest(ranges)) is None:
        return None
    for section in ranges:
        holes = [(child.start, child.end) for child in section.children]
        own = own_lines(bare, section.start, section.end, holes)
        if not section.row.sum or code_digest(own) != section.row.sum.code:
            return None
    if not _rest_is_no_code(tops, bare, language):
        return None
    if least_marked and _has_loose_comment(tops, bare, language):
        return None
    if not _Borders(bare, language, ranges).hold(tops):
        return None
    for section in ranges:
        section.first, section.last = section.start, section.end
        while not bare[section.first].strip():
            section.first += 1
        while not bare[section.last].strip():
            section.last -= 1
    return ranges


def _row_range(row: Row, start: int, end: int = -1) -> RowRange:
    assert row.sum is not None
    return RowRange(row, row.sum.role, start, end)


def _marked(
    rows: dict[Number, Row],
    lookalikes: set[Number],
    language: Language,
    bare: list[str],
    least_marked: int,
) -> list[RowRange] | None:
    found: dict[Number, RowRange] = {}
    for hit in marker_like(bare, language.comments):
        if hit.number not in rows or hit.number in lookalikes:
            if hit.is_end and hit.number not in lookalikes:
                return None
            continue
        section = found.get(hit.number)
        if len(hit.number) == 1 and not (hit.is_end or hit.is_section):
            continue
        if section is None and hit.text and not hit.is_end:
            found[hit.number] = _row_range(rows[hit.number], hit.row)
        elif section and section.end < 0 and hit.is_end and (hit.is_section or not hit.text):
            section.end = hit.row
        else:
            return None
        bare[hit.row] = ""
    if least_marked and len(found) < len(rows):
        marked = {number: (section.start, section.end) for number, section in found.items()}
        is_sound = all(start < end for start, end in marked.values())
        extents = locate(list(rows.values()), marked, bare, least_marked) if is_sound else None
        return (
            [_row_range(row, *extents[number]) for number, row in rows.items()] if extents else None
        )
    return list(found.values()) if list(found) == list(rows) else None


def _listed(rows: dict[Number, Row], bare: list[str]) -> list[RowRange] | None:
    ranges = []
    for row in rows.values():
        if not row.lines:
            return None
        start, end = (int(line) - 1 for line in row.lines.split("-"))
        if not (0 <= start <= end < len(bare) and bare[start].strip() and bare[end].strip()):
            return None
        ranges.append(_row_range(row, start, end))
    return ranges


def _nest(ranges: list[RowRange]) -> list[RowRange] | None:
    """The top-level sections, if each of the others lies in the one that its number names."""
    tops: list[RowRange] = []
    stack: list[RowRange] = []
    for section in ranges:
        while stack and stack[-1].end < section.start:
            stack.pop()
        number, value = section.row.number, section.row.sum
        siblings = stack[-1].children if stack else tops
        in_place = number[:-1] == (stack[-1].row.number if stack else ())
        if (
            not (in_place or (value and value.adopted and stack and len(number) > 1))
            or section.end < section.start
            or (stack and not stack[-1].start <= section.start <= section.end <= stack[-1].end)
            or (siblings and section.start <= siblings[-1].end)
        ):
            return None
        siblings.append(section)
        stack.append(section)
    return tops


def _rest_is_no_code(tops: list[RowRange], bare: list[str], language: Language) -> bool:
    head = "\n".join([*bare[: tops[0].start], ""])
    rest = own_lines(bare, tops[0].start, len(bare) - 1, [(top.start, top.end) for top in tops])
    in_head, elsewhere = _no_code(language)
    return bool(in_head.fullmatch(head) and elsewhere.fullmatch("\n".join([*rest, ""])))


def _has_loose_comment(tops: list[RowRange], bare: list[str], language: Language) -> bool:
    """One that touches a section with no markers from above may have become part of it."""
    openers, end = tuple(comment.opener for comment in language.comments), -1
    for top in tops:
        above = bare[top.start - 1].lstrip() if top.start - 1 > end else ""
        is_head = above.startswith("#!") or re.search(language.head_pragma, above)
        if bare[top.start].strip() and above.startswith(openers) and not is_head:
            return True
        end = top.end
    return False


def has_no_code(lines: list[str], language: Language) -> bool:
    return bool(_no_code(language)[0].fullmatch("\n".join([*lines, ""])))


@cache
def _no_code(language: Language) -> tuple[re.Pattern[str], re.Pattern[str]]:
    # In markup, any further styles are those of the scripts inside it.
    styles = (ANGLES,) if ANGLES in language.comments else language.comments
    comments = "|".join(
        rf"{re.escape(opener)}(?s:.*?){re.escape(closer)}"
        if closer
        else rf"{re.escape(opener)}(?!\[)(?!.*\?>).*+{'' if opener == '#' else _NOT_CONTINUED}"
        for opener, closer in styles
    )
    trivia = rf"(?:\s+|{comments})*+"
    head = rf"(?:#!.*)?{trivia}(?:(?:{language.head}){trivia})?"
    return re.compile(head), re.compile(trivia)


class _Borders:
    """A sum ignores where a section's children stand, and a shift of all its lines at once."""

    def __init__(self, bare: list[str], language: Language, ranges: list[RowRange]) -> None:
        self._lines = bare
        self._indented = language.indented
        self._has_headers = not language.opens_with_children
        self._openers = tuple(comment.opener for comment in language.comments)
        self._first = {s: self._code_in(range(s.start, s.end + 1)) for s in ranges}
        self._last = {s: self._code_in(range(s.end, s.start - 1, -1)) for s in ranges}
        self._first_by_last = {self._last[s]: self._first[s] for s in reversed(ranges)}

    def _code_in(self, rows: range) -> int:
        for row in rows:
            if (text := self._lines[row].lstrip()) and not text.startswith(self._openers):
                return row
        return -1

    def _indent(self, row: int) -> int:
        return indent_width(self._lines[row]) if row >= 0 else 0

    def hold(self, siblings: list[RowRange], parent: RowRange | None = None) -> bool:
        if parent and parent.role is Role.DEFINITION and siblings:
            ends_with_child = self._last[siblings[-1]] == self._last[parent]
            starts_with_child = self._first[siblings[0]] == self._first[parent]
            if starts_with_child and self._has_headers:
                return False
            if ends_with_child and not self._indented:
                return False
        return all(
            self._first[section] >= 0
            and (not self._indented or self._is_level(section, parent))
            and self.hold(section.children, section)
            for section in siblings
        )

    def _is_level(self, section: RowRange, parent: RowRange | None) -> bool:
        """Whether its indent fits the code round it, where indents make the blocks."""
        indent = self._indent(self._first[section])
        below = self._indent(self._code_in(range(section.end + 1, len(self._lines))))
        if below > indent:
            return False
        if parent is None:
            return indent == 0
        above = self._code_in(range(section.start - 1, -1, -1))
        if parent.role is Role.DEFINITION and indent <= self._indent(self._first[parent]):
            return False
        if above >= 0 and above not in self._first_by_last and _OPENS_BLOCK(self._lines[above]):
            opener = self._indent(above)
            return not opener < below < indent and (opener < indent or opener > indent > 0)
        while indent and above >= 0:
            above = self._first_by_last.get(above, above)
            if self._indent(above) < indent:
                above = self._start_of_string(above)
            if self._indent(above) <= indent:
                return self._indent(above) == indent
            above = self._code_in(range(above - 1, -1, -1))
        return indent == 0

    def _start_of_string(self, row: int) -> int:
        """The lines of a long string may stand anywhere. `row` itself, unless it closes one."""
        for quotes in ('"""', "'''"):
            if self._lines[row].count(quotes) % 2:
                return next((r for r in range(row - 1, -1, -1) if quotes in self._lines[r]), row)
        return row
