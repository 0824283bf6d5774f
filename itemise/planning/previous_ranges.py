"""Where sections stood when their rows were written, in a file that has no markers to say so.

A blank line decides which section a comment belongs to and where a paragraph ends, so those are
the borders that are tried against each row's sum.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile

from itemise.core.model import Marker, Number, PlannedSection, PreviousSection, Role
from itemise.parsers.lines import Lines
from itemise.sidecars.checksums import code_digest, own_lines, shape_digest

# Every try is a chance of a false match, and a real edit makes them all.
_MOST_TRIES = 600
_MOST_LINES_SUMMED = 200_000


def former_extents(
    earlier: list[PreviousSection], sections: list[PlannedSection], layout: Lines
) -> tuple[dict[PreviousSection, Marker], set[Marker]]:
    """A stand-in marker for each row that can be placed, and those whose lines have their sums."""
    if listed := as_listed(earlier, layout):
        return listed, set(listed.values())
    placed = {section.previous: section for section in sections if section.previous}
    by_number = {previous.number: section for previous, section in placed.items()}
    extents: dict[PreviousSection, Marker] = {}
    intact: set[Marker] = set()
    holes: dict[Number, list[tuple[int, int]]] = defaultdict(list)
    for previous in sorted(earlier, key=lambda previous: -len(previous.number)):
        value = None if previous.aside else previous.sum
        section = placed.get(previous)
        holder = by_number.get(previous.number[:-1]) or by_number.get(previous.number[:-2])
        if not (value and value.code) or not (section or (holder and value.role is Role.PART)):
            continue
        inner = sorted(holes[previous.number])
        tries = _near(section, layout) if section else _paragraphs(holder, layout)
        if (marker := previous.marker) and marker.closed:
            tries = chain([(marker.start, marker.end)], tries)
        found, summed = None, 0
        for start, end in islice(tries, _MOST_TRIES):
            if inner and not (start <= inner[0][0] and inner[-1][1] <= end):
                continue
            own = own_lines(layout.lines, start, end, inner)
            if code_digest(own) == value.code and (
                not summed or shape_digest(own, section.span.word if section else "") == value.shape
            ):
                found = start, end
                break
            if (summed := summed + len(own) + 1) > _MOST_LINES_SUMMED:
                break
        if extent := found or (section and (section.start, section.end)):
            extents[previous] = Marker(previous.number, start=extent[0], end=extent[1])
            holes[previous.number[:-1]].append(extent)
            intact.update([extents[previous]] if found else [])
    return extents, intact


def as_listed(earlier: list[PreviousSection], layout: Lines) -> dict[PreviousSection, Marker]:
    """The ranges in the Lines column, if each still has its sum. Only the reading has changed."""
    extents: dict[PreviousSection, Marker] = {}
    holes: dict[Number, list[tuple[int, int]]] = defaultdict(list)
    for previous in sorted(earlier, key=lambda previous: -len(previous.number)):
        if previous.aside:
            continue
        if not (previous.row and previous.row.lines and previous.sum):
            return {}
        start, end = (int(line) - 1 for line in previous.row.lines.split("-"))
        own = own_lines(layout.lines, start, end, sorted(holes[previous.number]))
        if not 0 <= start <= end < len(layout.lines) or code_digest(own) != previous.sum.code:
            return {}
        extents[previous] = Marker(previous.number, start=start, end=end)
        holes[previous.number[:-1]].append((start, end))
    return extents


def _near(section: PlannedSection, layout: Lines) -> Iterator[tuple[int, int]]:
    yield section.start, section.end
    rows = range(section.start, section.end + 1)
    first = next(filter(layout.has_code, rows), section.start)
    last = next(filter(layout.has_code, reversed(rows)), section.end)
    starts = [first, *_comments(range(first - 1, -1, -1), layout)]
    ends = [last, *_comments(range(last + 1, len(layout.lines)), layout)]
    yield from ((start, end) for end in ends for start in starts)
    if section.span.kind == "step":
        limit = section.parent.end if section.parent else section.end
        while section.parent and section.parent.span.kind == "step":
            section = section.parent
            limit = section.parent.end if section.parent else limit
        ends = list(filter(layout.has_code, range(first, limit + 1)))
        yield from ((start, end) for end in ends for start in starts)


def _paragraphs(holder: PlannedSection | None, layout: Lines) -> Iterator[tuple[int, int]]:
    """For a step that no longer counts as one, as its comment has come loose."""
    rows = range(holder.start + 1, holder.end + 1) if holder else range(0)
    starts = [row for row in rows if layout.is_comment(row) and not layout.is_comment(row - 1)]
    for length in range(2, len(rows)):
        ends = ((start, start + length) for start in starts if start + length < rows.stop)
        yield from ((start, end) for start, end in ends if layout.has_code(end))


def _comments(rows: Iterable[int], layout: Lines) -> list[int]:
    between = takewhile(lambda row: not layout.has_code(row), rows)
    return [row for row in between if layout.lines[row].strip()]
