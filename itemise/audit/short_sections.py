"""Finding the sections that have no markers by their sums, with no parser."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice

from itemise.core.model import Number, Role, Row
from itemise.core.text import indent_width
from itemise.sidecars.checksums import code_digest, own_lines

Extent = tuple[int, int]
_MOST_TWINS = 3
_MOST_TRIES = 5000  # for one section; beyond that the parser is faster
_FURTHEST_NAME = 200  # lines; a written description may be found nowhere
_OPENING = re.compile(r"`?([\w ]{1,20})").match
_DECORATOR_OR_COMMENT = ("@", "#", "/", " *")


def locate(
    rows: list[Row], marked: dict[Number, Extent], bare: list[str], least_lines: int
) -> dict[Number, Extent] | None:
    """The lines of every row, if each that is not `marked` is shorter than `least_lines`.

    `bare` is the file with its markers blanked.
    """
    return _Search(rows, marked, bare, least_lines).all()


class _Search:
    def __init__(
        self, rows: list[Row], marked: dict[Number, Extent], bare: list[str], least_lines: int
    ) -> None:
        self._lines, self._longest = bare, least_lines - 1
        self._filled = [*map(bool, map(str.strip, bare)), False]  # the last stands for both edges
        self._marked, self._found = marked, dict(marked)
        self._rows = rows
        self._children: dict[Number, list[Row]] = defaultdict(list)
        for row in rows:
            self._children[row.number[:-1]].append(row)

    def all(self) -> dict[Number, Extent] | None:
        for number, (start, end) in [((), (0, len(self._lines) - 1)), *self._marked.items()]:
            if not self._place(self._children.get(number, []), start, end):
                return None
        return self._found if len(self._found) == len(self._rows) else None

    def _place(self, siblings: list[Row], start: int, end: int) -> bool:
        """Find each in turn, before the next one that has markers."""
        limits = [end]
        for row in reversed(siblings):
            limits.append(
                self._marked[row.number][0] - 1 if row.number in self._marked else limits[-1]
            )
        for row, limit in zip(siblings, limits[:0:-1], strict=True):
            extent = self._marked.get(row.number) or self._find(row, start, limit)
            if extent is None:
                return False
            self._found[row.number] = extent
            start = extent[1] + 1
        return True

    def _find(self, row: Row, start: int, end: int) -> Extent | None:
        """A sum leaves out the section's children, so they are found first."""
        children = self._children.get(row.number, [])
        for _ in range(_MOST_TWINS):
            if row.sum is None or not self._place(children, start, end):
                return None
            holes = [self._found[child.number] for child in children]
            tries = self._extents(start, end, holes)
            if not holes:
                tries = chain(self._named(row, start, end), tries)
            for first, last in islice(tries, _MOST_TRIES):
                if code_digest(own_lines(self._lines, first, last, holes)) == row.sum.code:
                    return (first, last) if holes else self._earliest_twin(start, first, last)
            if not holes:
                return None
            start = holes[0][0] + 1  # that child may have been the twin of one further down
        return None

    def _named(self, row: Row, start: int, end: int) -> Iterator[Extent]:
        """A generated description opens with words from the code, whose block is worth a try."""
        lines, filled = self._lines, self._filled
        opening = _OPENING(row.cell) if row.sum and row.sum.role is not Role.GROUP else None
        words = opening[1] if opening else ""
        for named in range(start, end + 1)[:_FURTHEST_NAME] if words else ():
            if words not in lines[named]:
                continue
            first, margin = named, indent_width(lines[named])
            while first > start and lines[first - 1].startswith(_DECORATOR_OR_COMMENT, margin):
                first -= 1
            for last in range(named, min(end + 1, first + self._longest)):
                below = last + 1 if filled[last + 1] else last + 2
                if filled[last] and (below > end or indent_width(lines[below]) <= margin):
                    yield first, last

    def _earliest_twin(self, start: int, first: int, last: int) -> Extent:
        """The same lines may stand further up, where no blank line sets them off."""
        lines, found = self._lines, self._lines[first : last + 1]
        row = lines.index(found[0], start)
        while lines[row : row + len(found)] != found:
            row = lines.index(found[0], row + 1)
        return row, row + last - first

    def _extents(self, start: int, end: int, holes: list[Extent]) -> Iterator[Extent]:
        """The likeliest first, which are those with a blank line at each edge."""
        filled = self._filled
        firsts = range(start, end + 1)
        if holes:
            firsts = range(max(start, holes[-1][1] + 1 - self._longest), holes[0][0] + 1)
        for edges in (2, 1, 0):
            for first in filter(filled.__getitem__, firsts):
                is_clear = first == start or not filled[first - 1]
                if is_clear < edges - 1:
                    continue
                lasts = range(holes[-1][1] if holes else first, min(end + 1, first + self._longest))
                for last in lasts:
                    if filled[last] and is_clear + (not filled[last + 1]) == edges:
                        yield first, last
