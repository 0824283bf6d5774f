"""Writing notes. Only sidecars are written."""

from collections.abc import Callable

from itemise import _files
from itemise._cache import path_in_project
from itemise._errors import AddressError, RefusedError, UsageError
from itemise._files import Change
from itemise._guards import Guards
from itemise._model import Row, StoredNote, format_number, label_digest
from itemise._walk import Target
from itemise.memory._notebook import Pinned, notes_in
from itemise.operations import _rows
from itemise.operations._source import read_sidecar_bytes
from itemise.operations._survey import survey
from itemise.planning._numbering import retired_numbers
from itemise.sidecars._cells import escape
from itemise.sidecars._dates import today
from itemise.sidecars._notes import new_id
from itemise.sidecars._read import read_sidecar
from itemise.sidecars._reconcile import Entry, holds_text
from itemise.sidecars._render import render_sidecar
from itemise.sidecars._table import Sidecar

_MAX_CHARACTERS = 1000


def draft(kind: str, text: str, why: str) -> StoredNote:
    """A note that has no place or id yet."""
    for words in (text, why):
        if len(words) > _MAX_CHARACTERS:
            raise UsageError(
                f"the note is too long: {len(words):,} characters, and the limit is "
                f"{_MAX_CHARACTERS:,} each for its text and its reason"
            )
    text, why = _rows.typed_line(text), _rows.typed_line(why)
    if not text:
        raise UsageError("the note is empty")
    return StoredNote("", kind, escape(text), escape(why), today())


def add(address: str, note: StoredNote, *, dry_run: bool = False) -> Pinned:
    """A note that the section has already is not added again. One with an id is moved there."""
    target, selector = _rows.file_of(address)

    def edit() -> Pinned:
        source, plan = _rows.read_planned(target)
        if source.sidecar and source.sidecar.is_legacy:
            raise RefusedError(f"is still Context Guard's; run `itemise {target.shown}` first")
        entry = _rows.numbered_entry(address, selector, target, plan, survey(source, plan).places)
        sidecar, row = plan.sidecar, entry.row
        _take_out(sidecar, note.id)
        stored = next((other for other in row.notes if _wording(other) == _wording(note)), None)
        if stored is None:
            name = note.id or _free_id(target, sidecar, row, note)
            stored = note._replace(id=name, label=escape(_label(entry)))
            row.notes += (stored,)
        if not dry_run:
            _rows.store(source, sidecar)
        return next(pinned for pinned in notes_in(target, sidecar) if pinned.note.id == stored.id)

    return _rows.until_stored(target, Guards(), edit)


def accept(pinned: Pinned) -> Pinned:
    def edit(_: Sidecar, row: Row, note: StoredNote) -> str:
        _swap(row, note, note._replace(kind="decision", day=today()))
        return note.id

    return _revised(pinned, edit)


def supersede(pinned: Pinned, successor: StoredNote | None) -> Pinned:
    """Gives the new decision, or the old one if nothing takes its place."""

    def edit(sidecar: Sidecar, row: Row, note: StoredNote) -> str:
        name = _free_id(pinned.target, sidecar, row, successor) if successor else ""
        _swap(row, note, note._replace(kind="superseded", by=name))
        row.notes += (successor._replace(id=name, label=note.label),) if successor else ()
        return name or note.id

    return _revised(pinned, edit)


def remove(pinned: Pinned) -> None:
    _revise(pinned, lambda sidecar, _, note: _take_out(sidecar, note.id))


def move(pinned: Pinned, address: str, *, dry_run: bool = False) -> Pinned:
    """It is stored in its new place first, so a kill may leave two, and never none."""
    note = pinned.note
    words = escape(note.text), escape(note.why)
    stored = StoredNote(note.id, note.kind, *words, note.added, by=note.superseded_by or "")
    moved = add(address, stored, dry_run=dry_run)
    if not dry_run and moved.target.sidecar != pinned.target.sidecar:
        remove(pinned)
    return moved


def _revised(pinned: Pinned, edit: Callable[[Sidecar, Row, StoredNote], str]) -> Pinned:
    names: list[str] = []
    sidecar = _revise(pinned, lambda *found: names.append(edit(*found)))
    return next(p for p in notes_in(pinned.target, sidecar) if p.note.id == names[-1])


def _revise(pinned: Pinned, edit: Callable[[Sidecar, Row, StoredNote], None]) -> Sidecar:
    """The source is not read, so this works on the notes of a file that is broken or gone."""
    target = pinned.target

    def attempt() -> Sidecar:
        before = read_sidecar_bytes(target)
        sidecar = read_sidecar(before or b"")
        if sidecar.faults and target.path.exists():
            cause = sidecar.faults[0][1]
            raise RefusedError(f"its sidecar has {cause}; run `itemise {target.shown}` first")
        held = ((row, note) for row in (*sidecar.rows, *sidecar.aside) for note in row.notes)
        same = ((r, n) for r, n in held if (n.id, n.kind) == (pinned.note.id, pinned.note.kind))
        if not (found := next(same, None)):
            raise AddressError(f"{pinned.note.id}: has just been changed by someone else")
        edit(sidecar, *found)
        after = render_sidecar(sidecar, target.path.name, target.settings.date_format)
        _files.commit([Change(target.sidecar, before, after)])
        return sidecar

    return _rows.until_stored(target, Guards(), attempt)


def _label(entry: Entry) -> str:
    """Until a renamed section's marker is rewritten, its row goes by the old label."""
    label, trace, value = entry.section.span.label, entry.section.trace, entry.row.sum
    is_outdated = value and value.label != label_digest(label)
    return trace.marker.label if is_outdated and trace and trace.marker else label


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
