"""What is wrong between one file's code, markers and rows."""

import shlex
from collections import Counter
from collections.abc import Iterator

from itemise._markers import position
from itemise._model import Marker, Number, Role, Row, Trace, format_number
from itemise._results import Finding
from itemise._walk import Target, display
from itemise.operations._source import Source
from itemise.planning._plan import Plan, disk_range
from itemise.planning._traces import enclosing_markers
from itemise.sidecars._cells import MAX_DESCRIPTION, unescape
from itemise.sidecars._dates import format_date
from itemise.sidecars._reconcile import Entry

_WARNINGS = frozenset({"review", "not-itemised", "long-description", "stale-lines"})


def _finding(code: str, path: str, line: int, number: Number | None, message: str) -> Finding:
    return Finding(
        code=code,
        severity="warning" if code in _WARNINGS else "error",
        path=path,
        line=line,
        number=format_number(number) if number else None,
        message=message,
    )


def _mend(target: Target) -> str:
    return f"run `itemise {shlex.quote(target.shown)}`"


def not_itemised(target: Target) -> Finding:
    return _finding("not-itemised", target.shown, 1, None, f"has no sidecar; {_mend(target)}")


def orphan_sidecar(orphan: Target) -> Finding:
    sidecar = display(orphan.sidecar)
    message = (
        f"{orphan.path.name} is gone; run `itemise` on its new name, "
        f"or `itemise strip {shlex.quote(sidecar)}`"
    )
    return _finding("orphan-sidecar", sidecar, 1, None, message)


class Findings:
    def __init__(self, source: Source, plan: Plan) -> None:
        self._source = source
        self._plan = plan
        self._target = source.target
        self._entries = {entry.section: entry for entry in plan.entries}
        sidecar, markers = source.sidecar, source.document.markers
        rows = sidecar.rows if sidecar else []
        self._rows = Counter(row.number for row in rows)
        self._markers = Counter(marker.number for marker in markers)
        self._crossed = {
            marker
            for marker, parent in enclosing_markers(markers).items()
            if parent and (parent.closes_at or 0) < (marker.closes_at or 0)
        }
        # Context Guard's own rules hold until a run has taken the file over.
        self._legacy = bool(sidecar and sidecar.is_legacy)
        self._markerless = not source.target.settings.markers or bool(
            sidecar and sidecar.markerless and not markers
        )

    def collect(self) -> list[Finding]:
        sidecar = self._source.sidecar
        if sidecar is None:
            line = position(self._source.document.markers[0]) + 1
            return [self._in_source("missing-sidecar", line, None, "has markers but no sidecar")]
        rows = {row.line: row for row in sidecar.rows}
        faulty = dict(sidecar.faults)
        findings = [
            self._in_sidecar("bad-row", line, rows.get(line), f"has {cause}")
            for line, cause in sidecar.faults
        ]
        if findings and not sidecar.rows:
            return findings
        for entry in self._plan.entries:
            if not (entry.old and entry.old.line in faulty):
                findings += self._of_entry(entry)
        for trace in self._plan.lost:
            if not (trace.row and trace.row.line in faulty):
                findings += self._of_lost(trace)
        # Any edit shifts the rows below it, so this is said once, and only if nothing else is.
        shifted = (e.old for e in self._plan.entries if e.old and e.old.lines != e.row.lines)
        row = next((row for row in shifted if row.lines), None)
        if row and not any(finding.severity == "error" for finding in findings):
            cause = "the Lines column is out of date"
            findings.append(self._in_sidecar("stale-lines", row.line, row, cause))
        return findings

    def _of_entry(self, entry: Entry) -> Iterator[Finding]:
        section, document = entry.section, self._source.document
        trace, label = section.trace, section.span.label
        marker = trace.marker if trace else None
        line = disk_range(section, document.plain.lines, document.disk_rows)[0]
        row = entry.old if trace and not trace.aside else None
        if marker and (fault := self._marker_fault(marker, entry)):
            yield self._in_source("bad-marker", position(marker) + 1, marker.number, fault)
        elif marker and row is None:
            cause = f"{label} has a marker but no row"
            yield self._in_source("missing-row", position(marker) + 1, marker.number, cause)
        elif row is None:
            if self._is_news(entry):
                yield self._in_source("unmarked", line, None, f"{label} has no number yet")
        elif marker is None and not self._markerless:
            yield self._in_sidecar("orphan-row", row.line, row, f"{label} has a row but no marker")
        elif entry.changed or (marker is None and row.number != entry.row.number):
            when = format_date(row.edited, self._target.settings.date_format)
            cause = (
                f'the code has changed since its row was written on {when}: "{unescape(row.cell)}"'
            )
            yield self._in_source("stale", line, row.number, cause)
        else:
            yield from self._of_description(entry, line)

    def _of_description(self, entry: Entry, line: int) -> Iterator[Finding]:
        row, description = entry.row, unescape(entry.row.cell)
        address = shlex.quote(f"{self._target.shown}#{format_number(row.number)}")
        if row.sum and row.sum.review:
            message = (
                f'the code has changed since "{description}" was written; '
                f"rewrite it, or run `itemise describe {address} --confirm`"
            )
            yield _finding("review", self._target.shown, line, row.number, message)
        elif len(description) > MAX_DESCRIPTION:
            message = (
                f"the description has {len(description)} characters, over {MAX_DESCRIPTION}; "
                f"shorten it with `itemise describe {address} TEXT`"
            )
            yield _finding("long-description", self._target.shown, line, row.number, message)

    def _marker_fault(self, marker: Marker, entry: Entry) -> str | None:
        if marker.opens_at is None:
            return "an end marker has no start"
        if self._markers[marker.number] > 1 and marker.number != entry.row.number:
            return "a second marker has this number"
        if marker.closes_at is None and not self._legacy:
            return "the marker is never closed"
        if marker in self._crossed:
            return "the marker is closed after the one round it"
        parent = self._entries.get(entry.section.parent) if entry.section.parent else None
        parent_moved = parent and parent.old and parent.old.number != parent.row.number
        if marker.number != entry.row.number and entry.old and not parent_moved:
            return f"{entry.section.span.label} has moved under another section"
        return None

    def _is_news(self, entry: Entry) -> bool:
        """Only the outermost new section counts, and a step only where there are new lines."""
        parent = self._entries.get(entry.section.parent) if entry.section.parent else None
        if self._legacy or (parent and parent.section.trace is None):
            return False
        return not parent or entry.section.span.role is not Role.PART or parent.grown

    def _of_lost(self, trace: Trace) -> Iterator[Finding]:
        row, marker = (None if trace.aside else trace.row), trace.marker
        if marker is not None:
            cause = "the marker's code is gone" if marker.closed else "half a marker is left over"
            yield self._in_source("bad-marker", position(marker) + 1, marker.number, cause)
        elif row is not None and self._rows[row.number] > 1:
            yield self._in_sidecar("bad-row", row.line, row, "a second row has this number")
        elif row is not None:
            cause = f'the row "{unescape(row.cell)}" has no section'
            yield self._in_sidecar("orphan-row", row.line, row, cause)

    def _in_source(self, code: str, line: int, number: Number | None, cause: str) -> Finding:
        return _finding(code, self._target.shown, line, number, f"{cause}; {self._mend()}")

    def _in_sidecar(self, code: str, line: int, row: Row | None, cause: str) -> Finding:
        path, number = display(self._target.sidecar), row.number if row else None
        return _finding(code, path, line, number, f"{cause}; {self._mend()}")

    def _mend(self) -> str:
        if self._markerless and self._target.settings.markers:
            return f"run `itemise --no-markers {shlex.quote(self._target.shown)}`"
        return _mend(self._target)
