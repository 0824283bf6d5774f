"""A source file taken apart into its markers and its plain text."""

from array import array
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse, takewhile

from itemise.core.model import Marker, PlannedSection, Span
from itemise.core.text import Text, indent_of
from itemise.markers import grammar
from itemise.markers.ownership import Scan, Scanner
from itemise.parsers.language import Language
from itemise.parsers.parse import parse
from itemise.parsers.syntax import Syntax
from itemise.sidecars.model import Sidecar


@dataclass
class Document:
    text: Text  # as on disk
    language: Language
    tree: Syntax  # of `text`
    scan: Scan
    plain: Text
    disk_rows: Sequence[int]  # for each plain row

    @property
    def markers(self) -> list[Marker]:
        return self.scan.markers

    @cached_property
    def plain_tree(self) -> Syntax:
        if not self.markers:
            return self.tree
        self.tree.release()
        return _parse(self.plain, self.language, any_size=True)

    def range_of(
        self, section: PlannedSection | Span | Marker, rows: Sequence[int] = ()
    ) -> tuple[int, int]:
        """The 1-based lines on disk of a section's code, without its own markers or blank edges.

        `rows` stands in for `disk_rows` where the markers are about to be rewritten.
        """
        lines, rows = self.plain.lines, rows or self.disk_rows
        start, end = section.start, section.end
        while start < end and not lines[start].strip():
            start += 1
        while start < end and not lines[end].strip():
            end -= 1
        return rows[start] + 1, rows[end] + 1


def take_apart(
    text: Text,
    language: Language,
    sidecar: Sidecar | None,
    *,
    adopt: bool = False,
    marking: bool = True,
    sparse: bool = False,
    any_size: bool = False,
) -> Document:
    tree = _parse(text, language, any_size=any_size)
    scanner = Scanner(
        text.lines, language, tree, sidecar, adopt=adopt, marking=marking, sparse=sparse
    )
    scan = scanner.scan()
    del scanner  # which holds every line that looks like a marker
    if not scan.markers:
        return Document(text, language, tree, scan, text, range(len(text.lines)))
    added = {row for marker in scan.markers for row in (marker.opens_at, marker.closes_at)}
    rows = reversed(range(len(text.lines)))
    last = takewhile(lambda row: row in added or not text.lines[row].strip(), rows)
    last_ends = {row for row in last if language.pads_last_end and not indent_of(text.lines[row])}
    for marker in scan.markers:
        if marker.closes_at is not None and (language.pads_ends or marker.closes_at in last_ends):
            blanks = _blank_rows(text.lines, range(marker.closes_at - 1, -1, -1))
            marker.padding_before = len(blanks)
            added.update(blanks)
        if marker.opens_at is not None and language.pads_starts:
            blanks = _blank_rows(text.lines, range(marker.opens_at + 1, len(text.lines)))
            marker.padding_after = len(blanks)
            added.update(blanks)
    kept = array("i", filterfalse(added.__contains__, range(len(text.lines))))
    form = text
    if kept and not text.endings[-1] and not text.lines[kept[-1]]:
        # An empty last line with no ending is no line, but the final newline of the one above.
        form, kept = text.appended([]), kept[:-1]
    for marker in scan.markers:
        marker.start = bisect_left(kept, grammar.position(marker))
        closes_at = marker.closes_at
        marker.end = marker.start if closes_at is None else bisect_left(kept, closes_at) - 1
        marker.start -= marker.opens_at is None
    plain = form.with_lines([text.lines[r] for r in kept], [text.endings[r] for r in kept])
    return Document(text, language, tree, scan, plain, kept)


def _parse(text: Text, language: Language, *, any_size: bool) -> Syntax:
    return parse(text.lines, language, final_newline=all(text.endings[-1:]), any_size=any_size)


def _blank_rows(lines: list[str], rows: range) -> list[int]:
    blank = []
    for row in rows:
        if lines[row].strip(" \t"):
            break
        blank.append(row)
    return blank
