"""Putting marker lines into the plain text."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from itemise.core.model import Comment, Marker, Number, PlannedSection
from itemise.core.settings import Settings
from itemise.core.text import Text, indent_of
from itemise.markers import grammar
from itemise.markers.document import Document
from itemise.parsers.outline import Outline

_Line = tuple[str, str]  # the text and its line ending


@dataclass(frozen=True, slots=True)
class Spliced:
    text: Text
    disk_rows: Sequence[int]  # for each plain row
    added_rows: Sequence[int]


def splice(
    document: Document,
    outline: Outline,
    sections: list[PlannedSection],
    changed: set[PlannedSection],
    settings: Settings,
) -> Spliced:
    """`changed` holds the sections whose own code has changed since their rows were written."""
    writer = _Writer(document, outline, sections, changed, settings)
    opening: dict[int, list[PlannedSection]] = defaultdict(list)
    closing: dict[int, list[PlannedSection]] = defaultdict(list)
    for section in (section for section in sections if section.is_marked):
        opening[section.start].append(section)
        closing[section.end + 1].append(section)
    plain = document.plain
    lines: list[str] = []
    endings: list[str] = []
    disk_rows, added_rows = array("i"), array("i")
    done = 0
    for gap in sorted({*opening, *closing, len(plain.lines)}):
        disk_rows.extend(range(len(lines), len(lines) + gap - done))
        lines += plain.lines[done:gap]
        endings += plain.endings[done:gap]
        done = gap
        added = writer.ends(closing[gap][::-1]) if gap in closing else []
        added += writer.starts(opening[gap]) if gap in opening else []
        for line, ending in added:
            added_rows.append(len(lines))
            lines.append(line)
            endings.append(ending)
    return Spliced(plain.with_lines(lines, endings), disk_rows, added_rows)


class _Writer:
    def __init__(
        self,
        document: Document,
        outline: Outline,
        sections: list[PlannedSection],
        changed: set[PlannedSection],
        settings: Settings,
    ) -> None:
        self._disk = document.text
        self._plain = document.plain
        self._default_comment = document.language.comments[0]
        self._outline = outline
        self._lone_docs = outline.layout.lone_docs
        self._changed = changed
        self._width, self._with_calls = settings.line_length, settings.calls
        self._renumbered: dict[Number, Number] = {}
        for section in reversed(sections):
            if (old := section.previous) and self._renumbered.get(old.number) != old.number:
                self._renumbered[old.number] = section.number

    def starts(self, sections: list[PlannedSection]) -> list[_Line]:
        """The start markers that share one gap, outermost first."""
        opened = [(s, s.marker) for s in sections if s.marker and s.marker.opens_at is not None]
        markers = [marker for section, marker in opened if marker.start == section.start]
        all_in_place = len(markers) == len(sections)
        lines: list[_Line] = []
        for section in sections:
            lines.append(self._start(section))
            marker = section.marker
            # Documentation that was typed under a marker must be parted from it after all.
            touches = marker and not marker.padding_after and section.start in self._lone_docs
            if marker in markers and (section.adopted or (all_in_place and not touches)):
                assert marker is not None and marker.opens_at is not None
                lines += self._saved(marker.opens_at + 1, marker.padding_after)
            elif section is sections[-1]:
                wanted = self._outline.padding_after(section.start, self._indent(section))
                lines += [("", lines[-1][1])] * wanted
        return lines

    def _saved(self, first: int, count: int) -> list[_Line]:
        rows = range(first, first + count)
        return [(self._disk.lines[row], self._disk.endings[row]) for row in rows]

    def _comment(self, section: PlannedSection) -> Comment:
        previous, marker = section.previous, section.marker
        is_theirs = previous and (previous.adopted or previous.own_label)
        theirs = marker.comment if marker and is_theirs else None
        return theirs or section.span.comment or self._default_comment

    def _start(self, section: PlannedSection) -> _Line:
        marker, previous = section.marker, section.previous
        ending = self._plain.endings[section.start]
        label, indent = section.span.label, self._indent(section)
        if marker and previous and marker.opens_at is not None:
            ending = self._disk.endings[marker.opens_at]
            label = marker.label if previous.own_label else label
            if previous.own_label or previous.adopted:
                calls = grammar.renumber_calls(marker.calls, self._renumbered) * self._with_calls
                # A person's line is left alone, but a list of calls must follow the code.
                if not (section in self._changed and (calls or not previous.own_label)):
                    return self._kept_start(section, marker, label, calls), ending
        comment = self._comment(section)
        line = grammar.start_line(comment, indent, section.number, label)
        if section.calls and self._with_calls:
            room = self._width - len(line.expandtabs(4))
            label += grammar.calls_suffix([call.number for call in section.calls], room)
            line = grammar.start_line(comment, indent, section.number, label)
        return line, ending

    def _kept_start(self, section: PlannedSection, marker: Marker, label: str, calls: str) -> str:
        saved = self._disk.lines[marker.opens_at or 0]
        indent = self._indent(section)
        before = marker.number, marker.label, marker.calls, indent_of(saved)
        if (section.number, label, calls, indent) == before:
            return saved
        return grammar.start_line(self._comment(section), indent, section.number, label + calls)

    def ends(self, sections: list[PlannedSection]) -> list[_Line]:
        """The end markers that share one gap, innermost first."""
        # Padding that is there already may be a formatter's, and is not fought over.
        in_place = list(map(self._ends_in_place, sections))
        all_in_place = all(in_place)
        lines: list[_Line] = []
        above = None
        for section, is_in_place in zip(sections, in_place, strict=True):
            marker, indent = section.marker, self._indent(section)
            line = grammar.end_line(self._comment(section), indent, section.number)
            ending = self._plain.endings[section.end]
            blanks = self._outline.padding_before(section.end, indent) if indent != above else 0
            padding = [("", ending)] * blanks
            if marker and (row := marker.closes_at) is not None and is_in_place:
                ending = self._disk.endings[row] or ending
                if section.adopted and marker.number == section.number:
                    line = self._disk.lines[row]
                if all_in_place or section.adopted:
                    padding = self._saved(row - marker.padding_before, marker.padding_before)
            lines += [*padding, (line, ending)]
            above = indent
        return lines

    def _ends_in_place(self, section: PlannedSection) -> bool:
        marker = section.marker
        if marker is None or marker.closes_at is None or marker.end != section.end:
            return False
        indent = indent_of(self._disk.lines[marker.closes_at])
        return section.adopted or indent == section.span.indent

    def _indent(self, section: PlannedSection) -> str:
        marker = section.marker
        if section.adopted and marker and marker.opens_at is not None:
            return indent_of(self._disk.lines[marker.opens_at])
        return section.span.indent
