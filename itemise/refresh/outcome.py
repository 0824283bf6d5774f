"""What a refresh has to tell: its report and notices, and the sections that came and went."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from itemise.analysis.source import Source
from itemise.core.errors import unread_lines
from itemise.core.message_codes import Code
from itemise.core.model import Marker, Row, format_number
from itemise.core.results import FileReport
from itemise.core.show_results import Message
from itemise.core.strings import count
from itemise.planning.plan import Plan, Request, renumbered
from itemise.planning.rows import PlannedRow, holds_text, worth_keeping
from itemise.refresh.up_to_date import up_to_date_entry
from itemise.workspace.cache import CacheEntry
from itemise.workspace.files import FileWrite
from itemise.workspace.ignore import says_generated


@dataclass(frozen=True, slots=True)
class Outcome:
    report: FileReport
    # For finding the code that moved between files.
    added: Sequence[
        str
    ] = ()  # "label code text role" of each new section, as that takes least memory
    aside: Sequence[Row] = ()
    just_lost: Sequence[Row] = ()
    arrived: Sequence[Row] = ()
    lookalikes: Sequence[Marker] = ()
    up_to_date: CacheEntry | None = None  # if another run would do and say nothing


def outcome_of(
    source: Source,
    plan: Plan,
    request: Request,
    writes: tuple[FileWrite, FileWrite],
    notices: Sequence[Message],
) -> Outcome:
    is_told = any(notice._code is Code.UNREAD for notice in notices)
    tells_unread = any(write.needed for write in writes) and not is_told
    report = FileReport(
        path=source.target.shown,
        status="unchanged",
        sections=len(plan.entries),
        _growth=None
        if source.is_itemised
        else (len(source.text.lines), len(plan.source.added_rows)),
        renumbered=tuple((format_number(a), format_number(b)) for a, b in renumbered(plan)),
        messages=(
            *notices,
            *_notices(source, plan, request.prune),
            *(_unread(source, plan) if tells_unread else ()),
            *_stray_bytes(source, plan, writes),
        ),
    )
    markers, aside, entry = request.write_markers, plan.sidecar.aside, None
    sums = (planned.row.sum for planned in plan.entries if _is_new(planned))
    added = [f"{s.label} {s.code} {s.text} {s.role.value}" for s in sums if s]
    just_lost = [previous.row for previous in plan.lost if previous.row and not previous.aside]
    lookalikes = [*source.document.scan.lookalikes, *source.document.scan.pasted]
    # The proof includes a second pass. Text that is set aside may yet be wanted by another file.
    if (writes[0].needed or not writes[1].needed) and not (aside or lookalikes or report.messages):
        entry = up_to_date_entry(source.target, writes, markers, report.sections)
    return Outcome(report, added, aside, just_lost, plan.arrived, lookalikes, entry)


def _is_new(entry: PlannedRow) -> bool:
    """A hook may have given it a row already, and left its marker for now."""
    marker = entry.section.marker
    is_marked = marker and marker.number == entry.row.number
    return entry.old is None or (entry.section.is_marked and not is_marked)


def hazard_notices(source: Source, plan: Plan) -> list[Message]:
    """Why a file gets no markers. This is said once, unless it still holds some."""
    had_markers = bool(source.document.markers)
    if (source.sidecar and source.sidecar.markerless and not had_markers) or not source.hazard:
        return []
    (hazard, line), target = source.hazard, source.target
    if not had_markers:
        result = "only its sidecar is written"
    elif plan.sidecar.markerless:
        result = "its markers are taken out, and its sidecar keeps the numbers"
    elif hazard.code is Code.UNREAD:
        result = "its markers are left as they are, and only its sidecar is written"
    else:
        command = f"itemise --remove-markers {shlex.quote(target.shown)}"
        result = f"those that it has are left as they are, and `{command}` takes them out"
    return [target.say(f"{hazard.cause}; {result}", line, hazard.code)]


def _unread(source: Source, plan: Plan) -> tuple[Message, ...]:
    on_disk, runs = plan.source.disk_rows, source.document.plain_tree.doubtful_rows
    rows = [range(on_disk[run[0]], on_disk[run[-1]] + 1) for run in runs]
    return source.target.say_unread(unread_lines(rows))


def _stray_bytes(
    source: Source, plan: Plan, writes: tuple[FileWrite, FileWrite]
) -> Iterator[Message]:
    """Said only with a write, so that a project in an old encoding is not told on every run."""
    if any(write.needed for write in writes):
        yield from source.target.say_stray_byte(plan.source.text)
    saved = source.sidecar.saved if source.sidecar and writes[1].needed else None
    if saved and (stray := saved.stray_byte()):
        cause = f"in line {stray[0]} of its sidecar {stray[1]}"
        yield source.target.say(f"{cause}; the sidecar is UTF-8 now, so check that line")


def _doubt(entry: PlannedRow) -> str:
    number, label = format_number(entry.row.number), entry.section.span.label
    text = f"{label} is taken for the former {number}, edited, though it may be other code"
    return text + "; review what was written for it" * worth_keeping(entry.row)


def _notices(source: Source, plan: Plan, prune: bool) -> Iterator[Message]:
    say = source.target.say
    if not (source.is_itemised or source.language.is_document) and says_generated(
        source.text.lines
    ):
        yield say("says that it is generated, so its generator may drop the markers")
    if (rows := source.document.scan.adoptable) and source.sidecar is None:
        comments = f"{count(len(rows), 'numbered comment')} {'was' if len(rows) == 1 else 'were'}"
        advice = "if they are Context Guard's markers, take them over with --adopt"
        yield say(f"{comments} left alone; {advice}", rows[0] + 1, Code.ADOPTABLE)
    for line, cause in source.sidecar.faults if source.sidecar else ():
        if cause.code is Code.BAD_DATE:
            yield say(f"line {line} of its sidecar had {cause.text}; it now has today's date")
    for entry in plan.entries:
        if entry.section.previous and entry.section.previous.doubtful:
            yield say(_doubt(entry))
    known = source.sidecar.contested if source.sidecar else []
    for contested in (number for number in plan.sidecar.contested if number not in known):
        clash = f"two branches gave {format_number(contested)} to different sections"
        yield say(f"{clash}, so neither keeps it; mend any address that cites it")
    before = source.sidecar.aside if source.sidecar else []
    ambiguous = {previous.number for previous in plan.ambiguous}
    for row in plan.sidecar.aside:
        if row not in before and worth_keeping(row) and not prune:
            why = "its code is gone"
            if row.sum and row.sum.adopted:
                why = "its code or its markers are gone"
            if row.number in ambiguous:
                why = "it is ambiguous, as more than one section could be its code"
            elif row.edited is None and plan.sidecar.markerless and source.document.markers:
                why = "it was the label of a marker that has been taken out"
            elif any(entry.row.number == row.number for entry in plan.entries):
                why = "a merge left two descriptions, so review the one in the table"
            number = format_number(row.number)
            text = f"set aside the text written for {number} under the table: {why}"
            yield replace(say(text, code=Code.SET_ASIDE), _number=number)
    if prune and (dropped := sum(map(holds_text, before))):
        yield say(f"pruned {count(dropped, 'set-aside description')}")
