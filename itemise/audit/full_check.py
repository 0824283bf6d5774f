"""What is wrong between one file's code, markers and rows, by the plan that `update` would make."""

from collections import Counter
from collections.abc import Iterator

from itemise.analysis.source import Source
from itemise.audit.merge_leftovers import MergeLeftovers
from itemise.audit.messages import FindingMessages
from itemise.audit.root_causes import row_faults, without_cascades
from itemise.core.model import Marker, PreviousSection, Role, Row, is_within
from itemise.core.results import Finding
from itemise.markers.grammar import position
from itemise.planning.comparison import ancestors
from itemise.planning.evidence import old_role
from itemise.planning.plan import Plan
from itemise.planning.previous import enclosing_markers
from itemise.planning.rows import PlannedRow
from itemise.sidecars.checksums import own_lines
from itemise.sidecars.descriptions import needs_review, unescape
from itemise.sidecars.model import Sidecar


class Findings:
    def __init__(self, source: Source, sidecar: Sidecar, plan: Plan) -> None:
        self._document = source.document
        self._sidecar = sidecar
        self._plan = plan
        self._dissolved = set(plan.dissolved)
        self._entries = {entry.section: entry for entry in plan.entries}
        markers, settings = source.document.markers, source.target.settings
        self._rows = Counter(row.number for row in sidecar.rows)
        self._markers = Counter(marker.number for marker in markers)
        self._enclosing = enclosing_markers(markers)
        self._steps = {r.number for r in sidecar.rows if r.sum and r.sum.role is Role.PART}
        takes_markers = settings.markers and not source.hazard
        self._markerless = not takes_markers or (sidecar.markerless and not markers)
        flags = ("--no-markers",) if self._markerless and takes_markers else ()
        self._say = FindingMessages(source.target, flags)
        self._least_marked, self._last_edit = settings.min_section_lines, settings.last_edit
        self._leftovers = MergeLeftovers(source, sidecar, plan)
        self._left_by_merge: list[Row] = []

    def collect(self) -> list[Finding]:
        say, rows = self._say, self._sidecar.rows
        findings = row_faults(self._sidecar, say)
        if findings and not rows:
            return findings
        wants_markers = not self._least_marked or any(map(self._needs_markers, self._plan.entries))
        if rows and wants_markers and not (self._markerless or self._markers):
            cause = "the source has lost all of its markers"
            return [*findings, say.in_sidecar("orphan-row", rows[0].line, rows[0], cause)]
        if not rows and self._markers:
            first, cause = self._document.markers[0], "the sidecar has lost all of its rows"
            return [say.in_source("missing-row", position(first) + 1, first.number, cause)]
        if not findings and self._is_only_read_anew():
            return [*self._of_stored_rows(), *self._of_merge()]
        for entry in self._plan.entries:
            findings += self._unless_merged(entry)
        for previous in self._plan.lost:
            findings += self._of_lost(previous)
        findings += self._of_merge()
        # Any edit shifts the rows below it, so this is said once, and only if nothing else is.
        row = next((entry.old for entry in self._plan.entries if self._is_shifted(entry)), None)
        if row and not any(finding.severity == "error" for finding in findings):
            cause = "the Lines column is out of date"
            findings.append(say.in_sidecar("stale-lines", row.line, row, cause))
        return without_cascades(findings, self._sidecar)

    def _is_only_read_anew(self) -> bool:
        """Whether an earlier release indexed this very text, and only found other sections in it.

        Sums do not show where a marked section stands in its parent, nor how far it is indented.
        So they are trusted alone only if Lines says the rest, or there is a sign of a new reading.
        """
        document, entries = self._document, self._plan.entries
        if self._markers and any(map(self._is_shifted, entries)):
            return False
        if any(map(self._is_crossed, document.markers)):
            return False
        finds_more = any(not e.old and e.section.span.role is Role.DEFINITION for e in entries)
        if document.language.indented:
            # An edit of indentation alone moves a section and keeps its sum. So only lines that
            # the parser could not read are a sign that another release read the file otherwise.
            is_trusted = bool(document.tree.doubtful_rows)
        else:
            is_trusted = finds_more or not self._markers or document.tree.is_suspect
        return is_trusted and self._plan.is_unedited()

    def _of_stored_rows(self) -> Iterator[Finding]:
        lines = {
            e.old.number: self._document.range_of(e.section)[0] for e in self._plan.entries if e.old
        }
        for row in self._sidecar.rows:
            yield from self._say.of_description(
                row, lines.get(row.number, 1), review=needs_review(row)
            )

    def _is_shifted(self, entry: PlannedRow) -> bool:
        if not (entry.old and entry.old.lines) or entry.old.lines == entry.row.lines:
            return False
        marker = entry.section.marker
        if not (marker and marker.closed and entry.row.lines and marker.start <= marker.end):
            return True
        first, last = self._document.range_of(marker)
        return entry.old.lines != f"{first}-{last}"

    def _unless_merged(self, entry: PlannedRow) -> list[Finding]:
        if self._leftovers.is_contested(entry):
            return []
        findings = list(self._of_entry(entry))
        is_misfit = any(finding.code in ("stale", "unmarked") for finding in findings)
        return [] if is_misfit and self._leftovers.explain_section(entry) else findings

    def _of_merge(self) -> Iterator[Finding]:
        contested = self._leftovers.contested
        holders = {e.section.previous.number: e for e in self._plan.entries if e.section.previous}
        for number in sorted(contested & holders.keys()):
            line = self._document.range_of(holders[number].section)[0]
            cause = "two branches gave this number to different sections, and neither will keep it"
            yield self._say.in_source("merged", line, number, cause)
        left = [*self._leftovers.repeated_rows, *self._left_by_merge]
        if rows := [row for row in left if not is_within(row.number, contested)]:
            row = min(rows, key=lambda row: row.line)
            yield self._say.in_sidecar("merged", row.line, None, "a merge has left old rows here")

    def _needs_markers(self, entry: PlannedRow) -> bool:
        """A merge or an edit that no sum notices may have taken a section over the limit."""
        if not self._least_marked:
            return True
        section, value = entry.section, entry.old.sum if entry.old else None
        holes = ((child.start, child.end) for child in section.children)
        own = own_lines(self._document.plain.lines, section.start, section.end, holes)
        is_unedited = self._last_edit and bool(value and value.code) and not entry.changed
        return is_unedited and sum(bool(line.strip()) for line in own) >= self._least_marked

    def _is_stale(self, entry: PlannedRow, row: Row) -> bool:
        has_moved = entry.section.marker is None and row.number != entry.row.number
        if self._last_edit and (row.sum is None or row.sum.code):
            return entry.changed or has_moved
        return entry.section.span.role is Role.DEFINITION and (entry.outdated or has_moved)

    def _follows_body(self, role: Role | None) -> bool:
        """With `last-edit = false`, what comes and goes with an edit of a body is no fault."""
        return not self._last_edit and role in (Role.PART, Role.GROUP)

    def _of_entry(self, entry: PlannedRow) -> Iterator[Finding]:
        section, say = entry.section, self._say
        previous, marker, label = section.previous, section.marker, section.span.label
        line = self._document.range_of(section)[0]
        row = entry.old if previous and not previous.aside else None
        if marker and not self._markerless and (fault := self._marker_fault(marker, entry)):
            yield say.in_source("bad-marker", position(marker) + 1, marker.number, fault)
        elif marker and row is None:
            cause = f"{label} has a marker but no row"
            yield say.in_source("missing-row", position(marker) + 1, marker.number, cause)
        elif row is None:
            if self._is_news(entry):
                if section.span.role is Role.GROUP and section.children:
                    label = section.children[0].span.label
                yield say.in_source("unmarked", line, None, f"{label} has no number yet")
        elif marker is None and not self._markerless and self._needs_markers(entry):
            yield say.in_sidecar("orphan-row", row.line, row, f"{label} has a row but no marker")
        elif self._is_stale(entry, row):
            cause = f"the code has changed since {say.written_on(row)}"
            yield say.in_source("stale", line, row.number, cause)
        elif marker and row.number != marker.number and not self._markerless:
            cause = f"the row of {label} and its marker have different numbers"
            yield say.in_sidecar("bad-row", row.line, row, cause)
        else:
            review = bool(entry.row.sum and entry.row.sum.review)
            yield from say.of_description(row, line, review=review)

    def _is_crossed(self, marker: Marker) -> bool:
        outer = self._enclosing.get(marker)
        return outer is not None and (outer.closes_at or 0) < (marker.closes_at or 0)

    def _marker_fault(self, marker: Marker, entry: PlannedRow) -> str | None:
        if marker.opens_at is None:
            return "an end marker has no start"
        if self._markers[marker.number] > 1 and marker.number != entry.row.number:
            return "a second marker has this number"
        if marker.closes_at is None:
            return "the marker is never closed"
        outer = self._enclosing.get(marker)
        if self._is_crossed(marker):
            return "the section ends after the section that contains it"
        if outer and outer.number == marker.number[:-1] and outer.number in self._steps:
            return None  # a blank line can end a step early, and its markers still hold this one
        if self._follows_body(entry.section.span.role):
            return None
        parent = self._entries.get(entry.section.parent) if entry.section.parent else None
        parent_moved = parent and parent.old and parent.old.number != parent.row.number
        if marker.number != entry.row.number and entry.old and not parent_moved:
            return f"{entry.section.span.label} has moved under another section"
        return None

    def _is_news(self, entry: PlannedRow) -> bool:
        """Only the outermost new section counts, and only where there are new lines."""
        parent = self._entries.get(entry.section.parent) if entry.section.parent else None
        if not self._last_edit:
            defined = (s for s in ancestors(entry.section) if s.span.role is Role.DEFINITION)
            is_outermost = all(section.previous for section in defined)
            return entry.section.span.role is Role.DEFINITION and is_outermost
        if entry.untouched or (parent and parent.section.previous is None):
            return False
        return not parent or entry.section.span.role is not Role.PART or parent.grown

    def _of_lost(self, previous: PreviousSection) -> Iterator[Finding]:
        row, marker, say = (None if previous.aside else previous.row), previous.marker, self._say
        is_whole = marker is None or marker.closed
        if previous in self._dissolved or (is_whole and self._follows_body(old_role(previous))):
            return
        if row is not None and marker is None and self._leftovers.explain_row(previous):
            self._left_by_merge.append(row)
        elif marker is not None and not self._markerless:
            cause = "the marker's code is gone" if marker.closed else "a marker has lost its pair"
            yield say.in_source("bad-marker", position(marker) + 1, marker.number, cause)
        elif row is not None and self._rows[row.number] > 1:
            yield say.in_sidecar("bad-row", row.line, row, "a second row has this number")
        elif row is not None:
            cause = f'the row "{unescape(row.cell)}" has no section'
            yield say.in_sidecar("orphan-row", row.line, row, cause)
