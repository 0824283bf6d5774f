"""Following code that moved to another file in the same run."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from itemise.analysis.source import read_sidecar_bytes
from itemise.core.message_codes import Code
from itemise.core.model import Number, Role, Row, format_number, label_digest
from itemise.core.results import FileReport
from itemise.core.show_results import Message
from itemise.planning.rows import holds_text, worth_keeping
from itemise.refresh.edit_sidecar import sidecar_write
from itemise.refresh.new_homes import definitions_in
from itemise.refresh.options import Transfer
from itemise.refresh.outcome import Outcome
from itemise.refresh.renames import read_orphan
from itemise.sidecars.read import read_sidecar
from itemise.workspace import files
from itemise.workspace.walk import Target
from itemise.workspace.workers import attempt

_RowInFile = tuple[Target, Row]  # a row, and the file that it is in


def follow_moves(
    outcomes: dict[Target, Outcome],
    orphans: list[Target],
    passed_over: Iterable[Target],
    refresh: Callable[..., Outcome],
) -> dict[Target, FileReport]:
    """Move written text to the file that its code went to, where it is stored first.

    `refresh` takes a target and a `transfer`. Gives each file's report as it now stands.
    A file that was `passed_over` is itemised if code with written text turns out to be in it.
    """
    reports = {target: outcome.report for target, outcome in outcomes.items()}
    left = [(o, row) for o in orphans if (sidecar := read_orphan(o)) for row in sidecar.rows]
    lost = [(target, row) for target, outcome in outcomes.items() for row in outcome.just_lost]
    movable = [(target, row) for target, outcome in outcomes.items() for row in outcome.aside]
    movable = [(origin, row) for origin, row in (*movable, *left) if worth_keeping(row)]
    pasted = _carried_markers([row for _, row in (*lost, *left, *movable)], outcomes)
    carried = [pair for pair in movable if any(pair[1].number in v for v in pasted.values())]
    incoming = _destinations(movable, [*lost, *left, *carried], outcomes)
    incoming |= _new_homes(movable, incoming, passed_over)

    departed: dict[Target, list[Row]] = defaultdict(list)
    for home in (t for t in {**outcomes, **incoming} if t in incoming or t in pasted):
        bound_here, numbers = incoming.get(home, []), pasted.get(home, frozenset())
        arrivals = Transfer(tuple(row for _, row in bound_here), pasted_markers=numbers)
        result = attempt(partial(refresh, transfer=arrivals), home)
        if isinstance(result, Message):
            continue
        if home not in reports or reports[home].status == "skipped":
            reports[home] = result.report
        elif numbers and not result.lookalikes:
            reports[home] = _amended(reports[home], Code.ADOPTABLE)
        for origin, row in bound_here:
            if row in result.arrived and row.notes and origin not in outcomes:
                attempt(partial(_drop_notes, moved=row), origin)
            if row in result.arrived and origin in outcomes:
                departed[origin].append(row)
                number = format_number(row.number)
                what = "the description of" if holds_text(row) else "the notes on"
                moved = origin.say(f"{what} {number} went with its code to {home.shown}")
                reports[origin] = _amended(reports[origin], Code.SET_ASIDE, number, moved)
    for origin, gone in departed.items():
        attempt(partial(refresh, transfer=Transfer(departed=tuple(gone))), origin)
    return reports


def _drop_notes(orphan: Target, moved: Row) -> None:
    """A deleted file's sidecar stays, but a note must not be in two places."""
    before = read_sidecar_bytes(orphan)
    sidecar = read_sidecar(before or b"")
    sidecar.rows = [replace(row, notes=()) if row == moved else row for row in sidecar.rows]
    files.commit([sidecar_write(orphan, before, sidecar)])


def _destinations(
    movable: list[_RowInFile], recent: list[_RowInFile], outcomes: dict[Target, Outcome]
) -> dict[Target, list[_RowInFile]]:
    """The one file in which each row's code is new. A name alone counts only for a recent loss."""
    homes: dict[tuple[str, ...], set[Target]] = defaultdict(set)
    for target, outcome in outcomes.items() if movable else ():
        for label, code, text, role in map(str.split, outcome.added):
            homes[label, code].add(target)
            homes[label, text].add(target)
            if int(role) == Role.DEFINITION:
                homes[label,].add(target)
    recent_sums = {(origin, row.sum) for origin, row in recent}
    incoming: dict[Target, list[_RowInFile]] = defaultdict(list)
    for origin, row in movable:
        if row.sum is None:
            continue
        found = homes.get((row.sum.label, row.sum.content))
        if not found and (origin, row.sum) in recent_sums:
            found = homes.get((row.sum.label,))
        if found and len(found) == 1 and origin not in found:
            incoming[next(iter(found))].append((origin, row))
    return incoming


def _new_homes(
    movable: list[_RowInFile], placed: dict[Target, list[_RowInFile]], passed_over: Iterable[Target]
) -> dict[Target, list[_RowInFile]]:
    """Nothing says what is new in a file with no sidecar, so here a name alone never counts."""
    left = [pair for pair in movable if not any(pair in some for some in placed.values())]
    homes = definitions_in(passed_over) if left else {}
    incoming: dict[Target, list[_RowInFile]] = defaultdict(list)
    for origin, row in left:
        if row.sum and len(found := homes.get((row.sum.label, row.sum.content), ())) == 1:
            incoming[next(iter(found))].append((origin, row))
    return incoming


def _carried_markers(
    lost: list[Row], outcomes: dict[Target, Outcome]
) -> dict[Target, frozenset[Number]]:
    """Markers that were pasted into a new file, which their old rows still vouch for."""
    known = {(row.number, row.sum.label) for row in lost if row.sum}
    carried = {
        target: frozenset(
            marker.number
            for marker in outcome.lookalikes
            if (marker.number, label_digest(marker.label)) in known
        )
        for target, outcome in outcomes.items()
    }
    return {target: numbers for target, numbers in carried.items() if numbers}


def _amended(report: FileReport, outdated: Code, number: str = "", *news: Message) -> FileReport:
    kept = (m for m in report.messages if (m._code, m._number) != (outdated, number))
    return replace(report, messages=(*kept, *news))
