"""Writing notes. Only sidecars are written."""

import os
from collections.abc import Callable

from itemise.analysis.sections import index_sections
from itemise.analysis.source import read_sidecar_bytes
from itemise.core.dates import today
from itemise.core.errors import AddressError, RefusedError, UsageError
from itemise.core.model import Row, StoredNote, format_number, label_digest
from itemise.memory.notes.read import LocatedNote, notes_in
from itemise.planning.numbering import retired_numbers
from itemise.planning.rows import PlannedRow, holds_text
from itemise.refresh import edit_sidecar
from itemise.sidecars.descriptions import escape
from itemise.sidecars.model import Sidecar
from itemise.sidecars.note_lines import new_id
from itemise.sidecars.read import read_sidecar
from itemise.workspace import files
from itemise.workspace.cache import path_in_project
from itemise.workspace.walk import Target
from itemise.workspace.write_guards import WriteGuards

_MAX_CHARACTERS = 1000


def draft(kind: str, text: str, why: str) -> StoredNote:
    """A note that has no place or id yet."""
    for words in (text, why):
        if len(words) > _MAX_CHARACTERS:
            raise UsageError(
                f"the note is too long: {len(words):,} characters, and the limit is "
                f"{_MAX_CHARACTERS:,} each for its text and its reason"
            )
    text, why = edit_sidecar.typed_line(text), edit_sidecar.typed_line(why)
    if not text:
        raise UsageError("the note is empty")
    return StoredNote("", kind, escape(text), escape(why), today())


def add(address: str, note: StoredNote, *, dry_run: bool = False) -> LocatedNote:
    """A note that the section has already is not added again. One with an id is moved there."""
    target, selector = edit_sidecar.file_of(address)

    def edit() -> LocatedNote:
        source, plan = edit_sidecar.read_planned(target)
        if source.sidecar and source.sidecar.is_legacy:
            raise RefusedError(f"is in Context Guard's format; run `itemise {target.shown}` first")
        places = index_sections(source, plan)
        entry = edit_sidecar.numbered_entry(address, selector, target, plan, places)
        sidecar, row = plan.sidecar, entry.row
        _take_out(sidecar, note.id)
        stored = next((other for other in row.notes if _wording(other) == _wording(note)), None)
        if stored is None:
            name = note.id or _free_id(target, sidecar, row, note)
            stored = note._replace(id=name, label=escape(_label(entry)))
            row.notes += (stored,)
        if not dry_run:
            edit_sidecar.store(source, sidecar)
        return next(
            located for located in notes_in(target, sidecar) if located.note.id == stored.id
        )

    return edit_sidecar.until_stored(target, WriteGuards(), edit)


def accept(located: LocatedNote) -> LocatedNote:
    def edit(_: Sidecar, row: Row, note: StoredNote) -> str:
        _swap(row, note, note._replace(kind="decision", day=today()))
        return note.id

    return _revised(located, edit)


def supersede(located: LocatedNote, successor: StoredNote | None) -> LocatedNote:
    """Gives the new decision, or the old one if nothing takes its place."""

    def edit(sidecar: Sidecar, row: Row, note: StoredNote) -> str:
        name = _free_id(located.target, sidecar, row, successor) if successor else ""
        _swap(row, note, note._replace(kind="superseded", by=name))
        row.notes += (successor._replace(id=name, label=note.label),) if successor else ()
        return name or note.id

    return _revised(located, edit)


def remove(located: LocatedNote) -> None:
    _revise(located, lambda sidecar, _, note: _take_out(sidecar, note.id))


def move(located: LocatedNote, address: str, *, dry_run: bool = False) -> LocatedNote:
    """It is stored in its new place first, so a kill may leave two, and never none."""
    note = located.note
    words = escape(note.text), escape(note.why)
    stored = StoredNote(note.id, note.kind, *words, note.added, by=note.superseded_by or "")
    moved = add(address, stored, dry_run=dry_run)
    if not dry_run and moved.target.sidecar != located.target.sidecar:
        remove(located)
    return moved


def _revised(located: LocatedNote, edit: Callable[[Sidecar, Row, StoredNote], str]) -> LocatedNote:
    names: list[str] = []
    sidecar = _revise(located, lambda *found: names.append(edit(*found)))
    return next(p for p in notes_in(located.target, sidecar) if p.note.id == names[-1])


def _revise(located: LocatedNote, edit: Callable[[Sidecar, Row, StoredNote], None]) -> Sidecar:
    """The source is not read, so this works on the notes of a file that is broken or gone."""
    target = located.target

    def attempt() -> Sidecar:
        before = read_sidecar_bytes(target)
        sidecar = read_sidecar(before or b"")
        if sidecar.faults and os.path.exists(target.path):
            cause = sidecar.faults[0][1]
            raise RefusedError(f"its sidecar has {cause}; run `itemise {target.shown}` first")
        held = ((row, note) for row in (*sidecar.rows, *sidecar.aside) for note in row.notes)
        same = ((r, n) for r, n in held if (n.id, n.kind) == (located.note.id, located.note.kind))
        if not (found := next(same, None)):
            raise AddressError(f"{located.note.id}: has just been changed by someone else")
        edit(sidecar, *found)
        files.commit([edit_sidecar.sidecar_write(target, before, sidecar)])
        return sidecar

    return edit_sidecar.until_stored(target, WriteGuards(), attempt)


def _label(entry: PlannedRow) -> str:
    """Until a renamed section's marker is rewritten, its row goes by the old label."""
    label, previous, value = entry.section.span.label, entry.section.previous, entry.row.sum
    is_outdated = value and value.label != label_digest(label)
    return previous.marker.label if is_outdated and previous and previous.marker else label


def _swap(row: Row, old: StoredNote, new: StoredNote) -> None:
    row.notes = tuple(new if note is old else note for note in row.notes)


def _take_out(sidecar: Sidecar, name: str) -> None:
    """A row that was set aside only for this note goes too, and its number stays spent."""
    for row in (*sidecar.rows, *sidecar.aside):
        if any(note.id == name for note in row.notes):
            row.notes = tuple(note for note in row.notes if note.id != name)
            if not (row.notes or holds_text(row)):
                sidecar.aside = [other for other in sidecar.aside if other is not row]
                known = {other.number for other in (*sidecar.rows, *sidecar.aside)}
                sidecar.retired = retired_numbers([*sidecar.retired, row.number], known)


def _wording(note: StoredNote) -> tuple[str, str, str]:
    return note.kind, note.text, note.why


def _free_id(target: Target, sidecar: Sidecar, row: Row, note: StoredNote) -> str:
    """From the content and not a counter, so that two branches do not take the same one."""
    taken = {other.id for each in (*sidecar.rows, *sidecar.aside) for other in each.notes}
    place = path_in_project(target), format_number(row.number), row.sum and row.sum.label
    name = new_id(place, _wording(note))
    # One of digits alone would read as a section's number.
    while name in taken or name.isdigit():
        name = new_id(name)
    return name
