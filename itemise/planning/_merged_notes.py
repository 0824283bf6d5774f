"""Bringing a section's notes together on the row that stands, after a merge."""

from collections import Counter
from dataclasses import replace

from itemise._model import Number, Placed, Row, Trace
from itemise.sidecars._notes import new_id, with_notes
from itemise.sidecars._table import CONFLICT, Sidecar


def gather_notes(sections: list[Placed], left: list[Trace], old: Sidecar) -> None:
    """A merge leaves two rows for a section, and its notes may be on either, or on both."""
    live = [(s.trace, s.trace.row) for s in sections if s.trace and s.trace.row]
    seen: set[str] = set()
    for trace, row in (pair for pair in live if pair[1].notes):
        # On two sections it is two notes: someone has copied its line, or one side has moved it.
        notes = (n._replace(id=new_id(n.id, row.number)) if n.id in seen else n for n in row.notes)
        trace.row = replace(row, notes=tuple(notes))
        seen.update(note.id for note in row.notes)
    givers = [(trace, trace.row) for trace in left if trace.row and trace.row.notes]
    numbers = Counter(row.number for row in old.rows) if givers else Counter()
    repeated = {number for number, times in numbers.items() if times > 1}
    in_conflict = any(cause == CONFLICT for _, cause in old.faults)
    for giver, row in givers:
        own = tuple(note for note in row.notes if note.id not in seen)
        seen.update(note.id for note in own)
        heir = None if giver.aside else _other_version(row, live, repeated, in_conflict)
        if heir and heir.row:
            heir.row, own = with_notes(heir.row, own), ()
        giver.row = replace(row, notes=own)


def _other_version(
    row: Row, live: list[tuple[Trace, Row]], repeated: set[Number], in_conflict: bool
) -> Trace | None:
    """A name alone counts only where a merge has been at work on one of the two rows."""
    is_repeated, value = row.number in repeated, row.sum
    numbered = [trace for trace, other in live if other.number == row.number and is_repeated]
    named = [
        (trace, other.sum)
        for trace, other in live
        if value
        and other.sum
        and other.sum.label == value.label
        and (
            is_repeated
            or other.number in repeated
            or (in_conflict and other.number[:-1] == row.number[:-1])
        )
    ]
    choices = (
        [trace for trace, _ in named if trace in numbered],
        [trace for trace, other in named if value and other.code == value.code],
        [trace for trace, _ in named] or numbered,
    )
    return next((traces[0] for traces in choices if len(traces) == 1), None)
