"""Choosing the lines of a long section that matter most to a request."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from itemise.analysis.file_index import IndexedSection
from itemise.core.show_results import Excerpt, Section
from itemise.core.text import indent_width
from itemise.reports.context import GAP, numbered, printed_size
from itemise.search.frames import lines_meant
from itemise.search.relevance import Relevance

_LONGEST_RUN = 8  # lines, where there are no steps to go by
_LONGEST_HEAD = 6
_OPENS = re.compile(r"[:{]\s*((#|//).*)?$")
_PROSE = re.compile(r"\s*(?![#*]\w.*\{$)(#|//|/?\*|>>>|$)")  # but not `#private() {`
_PROSE_WORTH = 0.3


def fold(
    shown: Excerpt,
    places: Sequence[IndexedSection],
    taken: set[int],
    room: int,
    relevance: Relevance,
    asked_line: int,
) -> list[tuple[Section, str]]:
    """Its signature and its best steps, in order, each with its text. `taken` is left out."""
    whole = shown.section
    lines = dict(enumerate(shown.text.split("\n")[:-1], whole.start))
    sizes = {n: printed_size(numbered([line], n)) for n, line in lines.items()}
    inner = {
        range(place.start, place.end + 1): place.section
        for place in places
        if place.number and whole.start < place.start and place.end <= whole.end
    }
    prose = set(_prose(lines))
    head = _signature(whole, lines, prose)
    pointed_at = {asked_line, *lines_meant(relevance.frames, shown.path, lines)}

    def size(rows: range) -> int:
        return len(GAP) + 1 + sum(sizes[n] for n in rows if n not in taken)

    def pieces(rows: range) -> Iterator[range]:
        """Steps that are short enough, and runs of the lines between them."""
        start = rows.start
        for step in inner:
            if step != rows and start <= step.start and step.stop <= rows.stop:
                yield from _runs(range(start, step.start), lines)
                yield from [step] if size(step) <= room // 2 else pieces(step)
                start = step.stop
        yield from _runs(range(start, rows.stop), lines)

    def value(rows: range) -> tuple[bool, float]:
        code, said = ("\n".join(lines[n] for n in rows if (n in prose) == p) for p in (False, True))
        worth = bool(code) + relevance.worth(code) + _PROSE_WORTH * relevance.worth(said)
        return not pointed_at.isdisjoint(rows), worth / (size(rows) + 100) ** 0.5

    chosen = []
    rest = [*pieces(range(whole.start, head.start)), *pieces(range(head.stop, whole.end + 1))]
    for rows in [head, *sorted(rest, key=value, reverse=True)]:
        if size(rows) <= room and any(lines[n].strip() for n in rows):
            room -= size(rows)
            chosen.append(rows)
    steps = [rows for rows in chosen if rows in inner and taken.isdisjoint(rows)]
    loose = sorted(n for rows in chosen if rows not in steps for n in rows if n not in taken)
    joined = (list(run) for _, run in groupby(enumerate(loose), lambda pair: pair[1] - pair[0]))
    parts = [*steps, *(range(run[0][1], run[-1][1] + 1) for run in joined)]
    return [
        (inner.get(rows) or _lines_of(whole, rows), "".join(f"{lines[n]}\n" for n in rows))
        for rows in sorted(parts, key=lambda rows: rows.start)
    ]


def _signature(whole: Section, lines: dict[int, str], prose: set[int]) -> range:
    """In most languages a section starts with its comment, which may be long."""
    is_definition = whole.kind not in ("heading", "group", "step")
    first = next((n for n in lines if is_definition and n not in prose), whole.start)
    rows = range(first, min(first + _LONGEST_HEAD, whole.end + 1))
    return range(first, next((n for n in rows if _OPENS.search(lines[n])), first) + 1)


def _runs(rows: range, lines: dict[int, str]) -> Iterator[range]:
    """Cut after an empty line, or else before the least indented of the last few."""
    start = rows.start
    while rows.stop - start > _LONGEST_RUN:
        cuts = range(start + _LONGEST_RUN, start + 2, -1)
        cut = min(cuts, key=lambda n: (bool(lines[n - 1].strip()), indent_width(lines[n])))
        yield range(start, cut)
        start = cut
    if start < rows.stop:
        yield range(start, rows.stop)


def _prose(lines: dict[int, str]) -> Iterator[int]:
    """Roughly, the lines of comments and docstrings."""
    is_open = False
    for number, line in lines.items():
        quotes = line.count('"""') + line.count("'''")
        if is_open or quotes or _PROSE.match(line):
            yield number
        is_open ^= quotes % 2 == 1


def _lines_of(whole: Section, rows: range) -> Section:
    return replace(whole, number=None, kind="lines", start=rows.start, end=rows.stop - 1, calls=())
