"""The audit of one source file: choosing the quick check or the full one."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date

from itemise.analysis.source import Source, read_source
from itemise.audit.messages import FindingMessages
from itemise.audit.quick_check import RowRange, has_no_code, verify
from itemise.core.errors import RefusedError
from itemise.core.model import Row, format_number, parse_number
from itemise.core.results import Finding, _Tile
from itemise.markers.grammar import position
from itemise.sidecars.descriptions import MAX_DESCRIPTION, needs_review, unescape
from itemise.sidecars.model import Sidecar
from itemise.workspace.git import GitError
from itemise.workspace.ignore import DOCUMENT
from itemise.workspace.walk import Target

_OUR_REMAINS = re.compile(rb"\A.{0,3}# Index of \S+\.\w+\s*\n|\| [0-9a-f]{17} \|")


@dataclass(slots=True)
class FileAudit:
    findings: list[Finding]
    lines: int = 0
    tiles: list[_Tile] = field(default_factory=list)  # filled only for a map
    note: str | None = None  # on what could not be judged
    key: bytes | None = None  # for the cache, where the rows have no sums to spare a parse


def audit_key(target: Target, source: bytes, sidecar: bytes | None) -> bytes:
    from itemise.workspace.cache import key_of

    settings = target.settings
    marking = settings.markers, settings.min_section_lines, settings.line_numbers
    return key_of(target, source, sidecar, marking)


def has_finding(row: Row) -> bool:
    """Whether its description may get one, though its code is unchanged."""
    return needs_review(row) or len(row.cell) > MAX_DESCRIPTION


def audit_file(target: Target, *, day: date, parse: bool, with_map: bool) -> FileAudit | str:
    """The file's findings, or the reason that the file is out of scope."""
    source = read_source(target)
    audit = _audit(source, day, parse, with_map)
    if isinstance(audit, FileAudit) and audit.findings and source.was_once_misread:
        # The misreading may have given it other sections too, and an upgrade is no finding.
        with suppress(RefusedError):
            earlier = _audit(replace(source, as_latin1=True), day, parse, with_map)
            audit = earlier if isinstance(earlier, FileAudit) and not earlier.findings else audit
    if isinstance(audit, FileAudit):
        audit.lines = len(source.text.lines)
        is_cacheable = not (target.settings.last_edit or audit.findings)
        # The dates of Context Guard's rows are judged by git's history, which no key holds.
        if is_cacheable and source.sidecar and all(row.sum for row in source.sidecar.rows):
            audit.key = audit_key(target, source.data, source.sidecar_data)
    return audit


def _audit(source: Source, day: date, parse: bool, with_map: bool) -> FileAudit | str:
    say = FindingMessages(source.target)
    try:
        sidecar = source.sidecar
    except RefusedError:
        was_ours = _OUR_REMAINS.search(source.sidecar_data or b"")
        source = replace(source, sidecar_data=None)
        wants_one = not source.target.settings.markers and not source.reason_to_leave()
        if was_ours or wants_one or source.is_itemised:
            return FileAudit([say.corrupt_sidecar("is not text that holds an index table")])
        return "another tool's file has the name of its sidecar"
    if reason := source.reason_to_leave():
        return reason
    if sidecar is None:
        return _without_sidecar(source)
    least = source.target.settings.min_section_lines
    ranges = None if parse else verify(source.text.lines, source.language, sidecar, least)
    if ranges is not None:
        audit = _unchanged(source, ranges, with_map)
        audit.findings += say.orphan_notes(sidecar.aside)
        return audit
    return _parsed(source, sidecar, day, with_map)


def _without_sidecar(source: Source) -> FileAudit | str:
    if source.is_itemised and (markers := source.document.markers):
        say = FindingMessages(source.target, ("--adopt",) if source.document.scan.adoptable else ())
        line = position(markers[0]) + 1
        finding = say.in_source("missing-sidecar", line, None, "has markers but no sidecar")
        return FileAudit([finding])
    if source.language.is_document:
        return DOCUMENT
    if has_no_code(source.text.lines, source.language):
        return "has no code"
    source.language.size_limit.enforce(source.text.lines)  # as `update` could not mend the finding
    say = FindingMessages(source.target)
    return FileAudit([say.in_source("not-itemised", 1, None, "has no sidecar")])


def _unchanged(source: Source, ranges: list[RowRange], with_map: bool) -> FileAudit:
    say, audit = FindingMessages(source.target), FileAudit([])
    for each in ranges:
        row = each.row
        if with_map or has_finding(row):
            start, end = each.first + 1, each.last + 1
            audit.findings += say.of_description(row, start, review=needs_review(row))
            if with_map:
                number = format_number(row.number)
                audit.tiles.append(_Tile(number, unescape(row.cell), start, end))
    return audit


def _parsed(source: Source, sidecar: Sidecar, day: date, with_map: bool) -> FileAudit:
    from itemise.audit.context_guard import parity_findings
    from itemise.audit.full_check import Findings

    plan = None
    if sidecar.is_legacy:
        audit = FileAudit(parity_findings(source, sidecar))
        with suppress(RefusedError):  # only the map needs it to parse
            plan = source.require_sound().plan_as_it_stands(day) if with_map else None
    else:
        plan = source.require_sound().plan_as_it_stands(day)
        audit = FileAudit(Findings(source, sidecar, plan).collect())
    _add_stale_dates(source, sidecar, audit)
    if plan:
        aside = plan.sidecar.aside
        aside = sidecar.aside if aside != sidecar.aside and plan.is_unedited() else aside
        audit.findings += FindingMessages(source.target).orphan_notes(aside)
    for entry in plan.entries if plan and with_map else ():
        previous = entry.section.previous
        if previous or not sidecar.is_legacy:
            start, end = source.document.range_of(entry.section)
            number = format_number(previous.number) if previous else ""
            audit.tiles.append(_Tile(number, unescape(entry.row.cell), start, end))
    return audit


def _add_stale_dates(source: Source, sidecar: Sidecar, audit: FileAudit) -> None:
    blamed = {finding.number for finding in audit.findings if finding.severity == "error"}
    if all(row.sum or format_number(row.number) in blamed for row in sidecar.rows):
        return
    from itemise.audit.stale_dates import SHALLOW, stale_dates

    try:
        findings = stale_dates(source, sidecar.rows, {parse_number(n) for n in blamed if n})
    except GitError as error:
        audit.note = f"the dates of rows with no checksum were not checked, as {error}"
        return
    audit.findings += findings or []
    audit.note = SHALLOW if findings is None else None
