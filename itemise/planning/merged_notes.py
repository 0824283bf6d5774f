"""Bringing a section's notes together on the row that stands, after a merge."""

from collections import Counter
from dataclasses import replace

from itemise.core.message_codes import Code
from itemise.core.model import Number, PlannedSection, PreviousSection, Row
from itemise.sidecars.model import Sidecar
from itemise.sidecars.note_lines import new_id, with_notes


def gather_notes(sections: list[PlannedSection], left: list[PreviousSection], old: Sidecar) -> None:
    """A merge leaves two rows for a section, and its notes may be on either, or on both."""
    live = [(s.previous, s.previous.row) for s in sections if s.previous and s.previous.row]
    seen: set[str] = set()
    for previous, row in (pair for pair in live if pair[1].notes):
        # On two sections it is two notes: someone has copied its line, or one side has moved it.
        notes = (n._replace(id=new_id(n.id, row.number)) if n.id in seen else n for n in row.notes)
        previous.row = replace(row, notes=tuple(notes))
        seen.update(note.id for note in row.notes)
    givers = [(previous, previous.row) for previous in left if previous.row and previous.row.notes]
    numbers = Counter(row.number for row in old.rows) if givers else Counter()
    repeated = {number for number, times in numbers.items() if times > 1}
    in_conflict = any(cause.code is Code.CONFLICT for _, cause in old.faults)
    for giver, row in givers:
        own = tuple(note for note in row.notes if note.id not in seen)
        seen.update(note.id for note in own)
        successor = None if giver.aside else _other_version(row, live, repeated, in_conflict)
        if successor and successor.row:
            successor.row, own = with_notes(successor.row, own), ()
        giver.row = replace(row, notes=own)


def _other_version(
    row: Row, live: list[tuple[PreviousSection, Row]], repeated: set[Number], in_conflict: bool
) -> PreviousSection | None:
    """A name alone counts only where a merge has been at work on one of the two rows."""
    is_repeated, value = row.number in repeated, row.sum
    numbered = [previous for previous, other in live if other.number == row.number and is_repeated]
    named = [
        (previous, other.sum)
        for previous, other in live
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
        [previous for previous, _ in named if previous in numbered],
        [previous for previous, other in named if value and other.code == value.code],
        [previous for previous, _ in named] or numbered,
    )
    return next((choice[0] for choice in choices if len(choice) == 1), None)
