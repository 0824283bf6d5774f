"""Sums from release 0.1, which read a whole file as Latin-1 if one byte of it was not UTF-8.

The file is planned once more as that release read it. Whatever in a row is true of that reading is
replaced by what is true of today's, so the row is as fresh or as stale as it was.
"""

from dataclasses import replace
from datetime import date

from itemise.core.model import PlannedSection, Row, Span, label_digest
from itemise.core.settings import Settings
from itemise.core.text import decode
from itemise.markers.document import Document, take_apart
from itemise.markers.grammar import marker_like, split_label
from itemise.parsers.language import Language
from itemise.parsers.outline import Detail, Outline
from itemise.planning.plan import Request, make_plan
from itemise.planning.previous import marker_digests
from itemise.planning.rows import PlannedRow
from itemise.sidecars.checksums import Checksums
from itemise.sidecars.descriptions import is_written, text_digest
from itemise.sidecars.model import Sidecar
from itemise.sidecars.note_lines import labelled_notes


def with_current_sums(
    sidecar: Sidecar, data: bytes, language: Language, settings: Settings
) -> Sidecar:
    detail = Detail(settings.line_length, calls=False)
    request = Request(settings, date.min, write_markers=False)
    old = take_apart(decode(data, lambda _: "latin-1"), language, sidecar)
    plan = make_plan(old, old.plain_tree.outline(detail), sidecar, request)
    new = take_apart(decode(data), language, sidecar)
    outline = new.plain_tree.outline(detail)
    readings = _Readings(old, new, outline)
    revised = {e.old.line: row for e in plan.entries if e.old and (row := readings.revised(e))}
    # A row with an empty cell is given a generated one.
    emptied = {n: row if is_written(row) else replace(row, cell="") for n, row in revised.items()}
    unedited = {entry.old.line for entry in plan.entries if entry.old and not entry.changed}
    for entry in make_plan(new, outline, _with_rows(sidecar, emptied), request).entries:
        if (row := entry.old) and row.sum and entry.row.sum:
            cell, value = row.cell or entry.row.cell, row.sum
            if not row.cell:
                value = replace(value, text=text_digest(cell))
            if entry.changed and row.line in unedited:  # only its borders have moved
                value = replace(value, code=entry.row.sum.code)
            revised[row.line] = replace(row, cell=cell, sum=value)
    return _with_rows(sidecar, revised)


def _with_rows(sidecar: Sidecar, by_line: dict[int, Row]) -> Sidecar:
    rows = [by_line.get(row.line, row) for row in sidecar.rows]
    return replace(sidecar, rows=rows, aside=[by_line.get(row.line, row) for row in sidecar.aside])


class _Readings:
    """One file as it was read then and as it is read now. Both have the same lines."""

    def __init__(self, old: Document, new: Document, outline: Outline) -> None:
        self._then = Checksums(old.plain.lines)
        self._now = Checksums([new.text.lines[row] for row in old.disk_rows])
        self._marked = [marker_digests(old.markers, sums) for sums in (self._then, self._now)]
        hits = marker_like(new.text.lines, new.language.comments)
        self._labels: dict[int | None, str] = {hit.row: split_label(hit.text)[0] for hit in hits}
        self._spans = {_place(span): span for span in outline.spans}

    def revised(self, entry: PlannedRow) -> Row | None:
        """The old row in today's terms, if it is not in them."""
        row, section = entry.old, entry.section
        assert row is not None
        if (value := row.sum) is None:
            return None
        span = self._spans.get(_place(section.span), section.span)
        code, shape = self._sums(section, span, value.code, value.shape)
        label = self._label(section, span, value.label)
        new = replace(value, code=code, shape=shape)
        new.label = label_digest(label) if label else value.label
        if (new.code, new.label) == (value.code, value.label):
            return None
        notes = labelled_notes(row, label) if label else row.notes
        return replace(row, sum=new, notes=notes)

    def _sums(self, section: PlannedSection, span: Span, code: str, shape: str) -> tuple[str, str]:
        # A child that has no row yet was among its parent's own lines.
        for children in (section.children, [c for c in section.children if c.previous]):
            lines = section.start, section.end, [(child.start, child.end) for child in children]
            if shape == self._then.shape(*lines, section.span.word):
                shape = self._now.shape(*lines, span.word)
            if code == self._then.code(*lines):
                return self._now.code(*lines), shape
        marker, (then, now) = section.previous and section.previous.marker, self._marked
        return now[marker] if marker and then.get(marker) == code else code, shape

    def _label(self, section: PlannedSection, span: Span, stored: str) -> str | None:
        """Today's reading of the label that has this digest, whether a marker's or the code's."""
        marker = section.previous.marker if section.previous else None
        if marker and label_digest(marker.label) == stored:
            return self._labels.get(marker.opens_at)
        return span.label if label_digest(section.span.label) == stored else None


def _place(span: Span) -> tuple[object, ...]:
    return span.role, span.kind, span.code_start, span.code_end
