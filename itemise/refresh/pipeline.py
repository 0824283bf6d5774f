"""Updating one file: plan, prove, write."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date

from itemise.analysis.source import Source, read_source
from itemise.core.errors import ChangedMeanwhileError, RefusedError
from itemise.core.model import Marker, Number, Role, Row, Sum, format_number
from itemise.core.results import FileReport
from itemise.core.show_results import Message
from itemise.planning.plan import Plan, Request, make_plan, renumbered
from itemise.planning.proof import failure, prove_marked
from itemise.planning.rows import PlannedRow as RowEntry
from itemise.planning.rows import holds_text, worth_keeping
from itemise.refresh.up_to_date import settled_entry
from itemise.refresh.write import apply, skipped
from itemise.sidecars.read import read_sidecar
from itemise.sidecars.render import render_sidecar
from itemise.workspace.cache import CacheEntry
from itemise.workspace.files import FileWrite
from itemise.workspace.ignore import says_generated
from itemise.workspace.walk import Target

_ATTEMPTS = 3


@dataclass(frozen=True, slots=True)
class Options:
    today: date
    dry_run: bool = False
    markers: bool | None = None
    renumber: bool = False
    prune: bool = False
    adopt: bool = False
    upkeep: bool = False  # nobody asked for this file, so it stays as itemised as it is
    incoming: tuple[Row, ...] = ()
    departed: tuple[Row, ...] = ()  # set-aside rows that another file has taken
    vouched: frozenset[Number] = frozenset()  # markers that came with code from another file
    draft: FileWrite | None = None  # a write of the sidecar to plan afresh from, if it still stands
    before_write: Callable[[list[FileWrite]], None] | None = None  # may raise to prevent it

    def writes_markers(self, target: Target) -> bool:
        return target.settings.markers if self.markers is None else self.markers


@dataclass(slots=True)
class Outcome:
    report: FileReport
    # For finding the code that moved between files.
    added: list[str] = field(default_factory=list)  # the `identity` of each new section
    aside: list[Row] = field(default_factory=list)
    just_lost: list[Row] = field(default_factory=list)
    arrived: list[Row] = field(default_factory=list)
    lookalikes: list[Marker] = field(default_factory=list)
    settled: CacheEntry | None = None  # if another run would do and say nothing


def identity(value: Sum) -> str:
    """As a string, since a large tree's first run holds one for every section."""
    return f"{value.label} {value.code} {value.role.value}"


def refresh(target: Target, options: Options) -> Outcome:
    """Bring one file up to date. A write that lost a race is dropped, and the file read again."""
    for _ in range(_ATTEMPTS - 1):
        try:
            return _refresh_once(target, options)
        except ChangedMeanwhileError:
            continue
    return _refresh_once(target, options)


def _refresh_once(target: Target, options: Options) -> Outcome:
    source = read_source(target, adopt=options.adopt)
    saved_sidecar = source.sidecar_data
    if options.draft and options.draft.after == saved_sidecar:
        source.sidecar_data = options.draft.before
    if reason := source.reason_to_leave():
        if target.named:
            raise RefusedError(reason)
        return Outcome(skipped(target.say(reason)))
    settings = target.settings
    markers = options.writes_markers(target)
    if options.upkeep:
        if not source.is_itemised or (source.sidecar and source.sidecar.is_legacy):
            return Outcome(skipped(target.say("has not been itemised by itemise")))
        if source.sidecar and source.sidecar.stripped and not source.document.markers:
            return Outcome(skipped(target.say("has been stripped")))
        markers &= not (source.sidecar and source.sidecar.markerless)
    if source.sidecar and options.vouched:
        source.sidecar.lookalikes = sorted(set(source.sidecar.lookalikes) - options.vouched)
    if options.renumber and not markers and source.document.markers:
        raise RefusedError("has markers, so it cannot be renumbered without writing them")
    if source.sidecar and options.departed:
        source.sidecar.aside = [row for row in source.sidecar.aside if row not in options.departed]
    is_interim = options.upkeep and options.markers is False
    request = Request(
        settings,
        options.today,
        write_markers=markers,
        markers_due=is_interim and source.expects_markers,
        provisional=is_interim,
        renumber=options.renumber,
        prune=options.prune,
        incoming=options.incoming,
    )
    plan = make_plan(source.document, source.outline, source.sidecar, request)
    _refuse_loss_to_doubt(source, plan)
    if not plan.entries and not source.is_itemised:
        source.document.tree.validate()
        notice = target.say("has no code that can take a number")
        return Outcome(FileReport(path=target.shown, status="unchanged", messages=(notice,)))
    sidecar_data = render_sidecar(plan.sidecar, target.path.name, settings.date_format)
    if plan.source.text != source.text:
        _prove(source, plan, sidecar_data, request)
    elif sidecar_data != source.sidecar_data:
        source.document.tree.validate()
    data = plan.source.text.encode() if plan.source.text != source.text else source.data
    changes = [
        FileWrite(target.path, source.data, data),
        FileWrite(target.sidecar, saved_sidecar, sidecar_data),
    ]
    if options.before_write:
        options.before_write(changes)
    report = replace(
        apply(target, changes, dry_run=options.dry_run),
        sections=len(plan.entries),
        renumbered=tuple((format_number(a), format_number(b)) for a, b in renumbered(plan)),
        messages=tuple(_notices(source, plan, options)),
    )
    added = [identity(e.row.sum) for e in plan.entries if e.row.sum and _is_new(e, markers)]
    just_lost = [previous.row for previous in plan.lost if previous.row and not previous.aside]
    lookalikes = source.document.scan.lookalikes
    outcome = Outcome(report, added, plan.sidecar.aside, just_lost, plan.arrived, lookalikes)
    # The proof includes a second pass. Text that is set aside may yet be wanted by another file.
    is_final = data != source.data or sidecar_data == source.sidecar_data == saved_sidecar
    if is_final and not (outcome.aside or lookalikes or report.messages or options.dry_run):
        outcome.settled = settled_entry(target, data, sidecar_data, markers, report.sections)
    return outcome


def _is_new(entry: RowEntry, writes_markers: bool) -> bool:
    """A hook may have given it a row already, and left its marker for now."""
    previous = entry.section.previous
    is_marked = previous and previous.marker and previous.marker.number == entry.row.number
    return entry.old is None or (writes_markers and not is_marked)


def _refuse_loss_to_doubt(source: Source, plan: Plan) -> None:
    """A section that no longer parses is more likely half typed than gone."""
    document = source.document
    for rows in document.plain_tree.doubtful_rows if plan.lost else ():
        for previous in plan.lost:
            marker, value = previous.marker, previous.row and previous.row.sum
            if not (marker and value and value.role is Role.DEFINITION):
                continue
            code = source.outline.code_range(marker.start, marker.end)
            if code and code[0] <= rows[-1] and rows[0] <= code[1]:
                cause = (
                    f"syntax error: section {format_number(previous.number)} no longer parses; "
                    "if its code is right, delete its two markers"
                )
                raise RefusedError(cause, document.disk_rows[max(code[0], rows[0])] + 1)


def _prove(source: Source, plan: Plan, sidecar_data: bytes, request: Request) -> None:
    if source.text.encode() != source.data:
        raise failure(f"its bytes do not survive being read and written as {source.text.encoding}")
    sidecar = read_sidecar(sidecar_data)
    again = prove_marked(source.document, plan.source, sidecar)
    # The plain text has just been shown to be the same, so its outline is too.
    second = make_plan(
        again, source.outline, sidecar, Request(request.settings, request.today), plan.checksums
    )
    name, date_format = source.target.path.name, request.settings.date_format
    if second.source.text != plan.source.text:
        raise failure("a second pass would move its markers")
    if render_sidecar(second.sidecar, name, date_format) != sidecar_data:
        raise failure("a second pass would change its sidecar")


def _notices(source: Source, plan: Plan, options: Options) -> list[Message]:
    say = source.target.say
    notices = []
    if not source.is_itemised and says_generated(source.text.lines):
        notices.append(say("says that it is generated, so its generator may drop the markers"))
    if (rows := source.document.scan.adoptable) and source.sidecar is None:
        notices.append(
            say(
                f"{len(rows)} numbered {'comment was' if len(rows) == 1 else 'comments were'} left "
                "alone; if they are Context Guard's markers, take them over with --adopt",
                rows[0] + 1,
            )
        )
    for line, cause in source.sidecar.faults if source.sidecar else ():
        if "date" in cause:
            notices.append(say(f"line {line} of its sidecar had {cause}; it has today's now"))
    before = source.sidecar.aside if source.sidecar else []
    ambiguous = {previous.number for previous in plan.ambiguous}
    for row in plan.sidecar.aside:
        if row not in before and worth_keeping(row) and not options.prune:
            why = "its code is gone"
            if row.sum and row.sum.adopted:
                why = "its code or its markers are gone"
            if row.number in ambiguous:
                why = "it is ambiguous, as more than one section could be its code"
            elif any(entry.row.number == row.number for entry in plan.entries):
                why = "a merge left two, so review the one in the table"
            number = format_number(row.number)
            notices.append(say(f"set aside the text written for {number} under the table: {why}"))
    if options.prune and (dropped := sum(map(holds_text, before))):
        notices.append(say(f"pruned {dropped} set-aside description{'s' * (dropped > 1)}"))
    return notices
