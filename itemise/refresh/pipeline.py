"""Updating one file, in stages that each return a value: load, decide, plan, prove, write."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace

from itemise.analysis.source import Source, read_source
from itemise.core.errors import ChangedMeanwhileError, RefusedError, grammar_fault
from itemise.core.model import PreviousSection, Role, format_number, label_digest
from itemise.core.results import FileReport
from itemise.core.show_results import Message
from itemise.parsers.outline import Outline
from itemise.planning.plan import Plan, Request, label_rows, make_plan
from itemise.planning.proof import UnsettledError, prove_plan, prove_stripped
from itemise.refresh.marker_conflicts import without_marker_conflicts
from itemise.refresh.options import Mode, Options, Transfer
from itemise.refresh.outcome import Outcome, hazard_notices, outcome_of
from itemise.refresh.write import apply, skipped
from itemise.sidecars.render import render_sidecar
from itemise.workspace.files import FileWrite
from itemise.workspace.walk import Target

_RETRIES = 2
_NO_TRANSFER = Transfer()


@dataclass(frozen=True, slots=True)
class Prepared:
    """Writes that have been proved, and what the outcome will be once they are made."""

    outcome: Outcome
    writes: tuple[FileWrite, ...] = ()  # of the source and the sidecar; none if it is skipped


def refresh(
    target: Target, transfer: Transfer = _NO_TRANSFER, *, options: Options, dry_run: bool = False
) -> Outcome:
    """Run every stage. A write that lost a race is dropped, and the file is read again."""

    def run() -> Outcome:
        source = read_source(target, adopt=options.adopt)
        return write(prepare(source, options, transfer), dry_run=dry_run)

    for _ in range(_RETRIES):
        with suppress(ChangedMeanwhileError):
            return run()
    return run()


def prepare(source: Source, options: Options, transfer: Transfer = _NO_TRANSFER) -> Prepared:
    """Decide, plan and prove. Nothing is written."""
    target, on_disk = source.target, source.data
    if options.mode is Mode.REQUESTED:
        marking = options.writes_markers(target)
        source = replace(source, marking=marking, lists_calls=marking and target.settings.calls)
    if not transfer.incoming and (reason := _reason_to_skip(source, options.mode)):
        return Prepared(Outcome(skipped(target.say(reason))))
    notices: list[Message] = []
    if options.mode is Mode.REQUESTED and options.writes_markers(target):
        source, notices = without_marker_conflicts(source)
    source = _after_transfer(source, transfer).require_sound()
    removes_markers = _removes_markers(source, options)
    request = _decide(source, options, transfer, removes_markers=removes_markers)
    planned = _without_markers(source, request) if removes_markers else source
    plan = make_plan(planned.document, source.outline, planned.sidecar, request)
    _refuse_loss_to_doubt(source, plan)
    if not plan.entries and not source.is_itemised:
        _validate(source)
        notice = target.say("has no code that can take a number")
        report = FileReport(path=target.shown, status="unchanged", messages=(notice,))
        return Prepared(Outcome(report))
    plan, (code, sidecar) = _settle(planned, source.outline, plan, request)
    writes = replace(code, before=on_disk), sidecar
    notices += hazard_notices(source, plan) if options.allows_markers(target) else []
    return Prepared(outcome_of(source, plan, request, writes, notices), writes)


def write(prepared: Prepared, *, dry_run: bool = False) -> Outcome:
    if not prepared.writes:
        return prepared.outcome
    report = apply(prepared.outcome.report, prepared.writes, dry_run=dry_run)
    return replace(prepared.outcome, report=report)


def _reason_to_skip(source: Source, mode: Mode) -> str | None:
    reason = source.reason_not_to_write()
    if reason and source.target.named:
        raise RefusedError(reason)
    if reason or mode is Mode.REQUESTED:
        return reason
    is_ours = source.is_itemised or source.has_pasted_markers
    if not is_ours or (source.sidecar and source.sidecar.is_legacy):
        return "is not itemised yet, or is still in Context Guard's format"
    is_stripped = source.sidecar and source.sidecar.stripped and not source.document.markers
    return "has been stripped" if is_stripped else None


def _after_transfer(source: Source, transfer: Transfer) -> Source:
    if not ((transfer.departed or transfer.pasted_markers) and (old := source.sidecar)):
        return source
    aside = [row for row in old.aside if row not in transfer.departed]
    lookalikes = sorted(set(old.lookalikes) - transfer.pasted_markers)
    return replace(source, revised_sidecar=replace(old, aside=aside, lookalikes=lookalikes))


def _decide(
    source: Source, options: Options, transfer: Transfer, *, removes_markers: bool
) -> Request:
    stays_bare = options.mode is not Mode.REQUESTED and source.sidecar and source.sidecar.markerless
    markers = options.writes_markers(source.target) and not stays_bare and not source.hazard
    if options.renumber and source.document.markers and not (markers or removes_markers):
        raise RefusedError("has markers, so it cannot be renumbered without writing them")
    return Request(
        source.target.settings,
        options.today,
        write_markers=markers,
        markers_due=options.mode is Mode.INTERIM and source.expects_markers,
        provisional=options.mode is Mode.INTERIM,
        renumber=options.renumber,
        prune=options.prune,
        incoming=transfer.incoming,
    )


def _removes_markers(source: Source, options: Options) -> bool:
    if not source.document.markers:
        return False
    if options.remove_markers:
        return True
    if not options.writes_markers(source.target) or (source.sidecar and source.sidecar.markerless):
        return False
    if source.hazard is None or source.hazard.hazard.keeps_markers:
        return False
    # A marker that a person wrote is their comment, which goes only when they ask.
    plan = source.plan_as_it_stands(options.today)
    return not any(previous.own_label or previous.adopted for previous in _previous_sections(plan))


def _previous_sections(plan: Plan) -> list[PreviousSection]:
    return [*filter(None, (entry.section.previous for entry in plan.entries)), *plan.lost]


def _without_markers(source: Source, request: Request) -> Source:
    """The plain text, with a sidecar that has taken over all that the markers knew."""
    document = source.document
    document.tree.validate()
    prove_stripped(document)
    plan = make_plan(document, source.outline, source.sidecar, request)
    _refuse_loss_to_doubt(source, plan)
    aside = plan.sidecar.aside
    labels = label_rows(_previous_sections(plan))
    sidecar = replace(plan.sidecar, aside=[*aside, *(row for row in labels if row not in aside)])
    return replace(source, data=document.plain.encode(), revised_sidecar=sidecar)


def _settle(
    source: Source, outline: Outline, plan: Plan, request: Request
) -> tuple[Plan, tuple[FileWrite, FileWrite]]:
    """Prove the plan. A short section that its row alone would not find again gets markers."""
    while True:
        try:
            return plan, _prove(source, plan, request)
        except UnsettledError as error:
            unmarked = {entry.row.number for entry in plan.entries if not entry.section.is_marked}
            if not (needy := error.numbers & unmarked):
                raise
        request = replace(request, pinned=request.pinned | needy)
        plan = make_plan(source.document, outline, source.sidecar, request, plan.checksums)


def _prove(source: Source, plan: Plan, request: Request) -> tuple[FileWrite, FileWrite]:
    target, name, data = source.target, source.target.path.name, source.data
    sidecar_data = render_sidecar(plan.sidecar, name, target.settings.date_format)
    if plan.source.text != source.text:
        prove_plan(plan, request, source.document, source.outline, data, sidecar_data, name)
        data = plan.source.text.encode()
    elif sidecar_data != source.sidecar_data:
        _validate(source)
    sidecar_write = FileWrite(target.sidecar, source.sidecar_data, sidecar_data)
    return FileWrite(target.path, source.data, data), sidecar_write


def _validate(source: Source) -> None:
    """For a write of the sidecar alone, which needs only sound sections."""
    if not source.document.tree.is_sound:
        source.document.tree.validate()


def _refuse_loss_to_doubt(source: Source, plan: Plan) -> None:
    """A section that no longer parses is more likely half typed than gone."""
    document = source.document
    for rows in document.plain_tree.doubtful_rows if plan.lost else ():
        words = re.findall(r"[\w$]+", " ".join(document.plain.lines[rows.start : rows.stop]))
        labels = {label_digest(f"{word}()") for word in words} if source.fault else set()
        for previous in plan.lost:
            marker, value = previous.marker, previous.sum
            if not (value and value.role is Role.DEFINITION):
                continue
            if marker and previous in plan.dissolved and not source.fault:  # nobody typed in it
                continue
            if marker is None:
                is_named = value.label in labels and not previous.aside
                code = (rows[0], rows[-1]) if is_named else None
            else:
                code = source.outline.code_range(marker.start, marker.end)
            if code and code[0] <= rows[-1] and rows[0] <= code[1]:
                cause = (
                    f"section {format_number(previous.number)} no longer parses; "
                    f"if its code is right, delete its {'two markers' if marker else 'row'}"
                )
                raise grammar_fault(document.disk_rows[max(code[0], rows[0])] + 1, cause)
