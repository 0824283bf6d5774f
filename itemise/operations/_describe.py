"""`describe`: writing and confirming descriptions. Only the sidecar is written."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from functools import partial

from itemise import _files
from itemise._errors import (
    AddressError,
    ChangedMeanwhileError,
    ItemiseError,
    RefusedError,
    UsageError,
)
from itemise._files import Change
from itemise._guards import Guards
from itemise._model import format_number
from itemise._results import FileIndex, Listing, Message
from itemise._walk import Paths, Target, walk
from itemise._workers import Progress, run_each
from itemise.operations._addresses import ambiguous, require_one_name, select, split_address
from itemise.operations._list import index_file
from itemise.operations._places import Place
from itemise.operations._show import Reader
from itemise.operations._source import Source, read_source
from itemise.operations._survey import survey
from itemise.planning._plan import Plan
from itemise.sidecars._cells import escape, is_blank
from itemise.sidecars._dates import today
from itemise.sidecars._reconcile import Entry, with_description
from itemise.sidecars._render import render_sidecar

# Each lost race means that another writer got through, so this many may write at once.
_ATTEMPTS = 50


@dataclass(frozen=True, slots=True)
class Edit:
    address: str
    text: str | None  # None confirms the description that is there
    code: str | None = None  # the digest of the code that the text was written for


def describe(address: str, text: str) -> None:
    """Write the description of a section. Raises ItemiseError if it cannot be stored."""
    _apply_one(Edit(address, text))


def confirm(address: str) -> None:
    """Say that a section's written description is still true of its code."""
    _apply_one(Edit(address, None))


def pending(paths: Paths = ".", *, jobs: int = 1, progress: Progress | None = None) -> Listing:
    """The sections of itemised files whose descriptions are blank or to be reviewed."""
    found = walk(paths)
    targets = [target for target in found.targets if target.sidecar.exists()]
    found.refused += [_not_itemised(t) for t in found.targets if t.named and not t.sidecar.exists()]
    files = []
    for _, result in run_each(partial(_pending_in, day=today()), targets, jobs, progress):
        if isinstance(result, Message):
            found.refused.append(result)
        elif result.sections:
            files.append(result)
    return Listing(files=tuple(files), refused=tuple(found.refused), skipped=tuple(found.skipped))


def _pending_in(target: Target, *, day: date) -> FileIndex:
    index = index_file(target, depth=None, day=day)
    assert index is not None
    return replace(
        index, sections=tuple(s for s in index.sections if s.state in ("blank", "review"))
    )


def _not_itemised(target: Target) -> Message:
    return target.say(f"has no sidecar; run `itemise {target.shown}` first")


def _apply_one(edit: Edit) -> None:
    for error in apply_edits([edit])[1]:
        raise error


def apply_edits(edits: Iterable[Edit]) -> tuple[list[str], list[ItemiseError]]:
    """The addresses that were described, and an error for each edit that was not stored."""
    stored: list[str] = []
    errors: list[ItemiseError] = []
    by_file: dict[Target, list[tuple[str, Edit]]] = defaultdict(list)
    for edit in edits:
        try:
            targets, selector = split_address(edit.address)
            if len(targets) != 1:
                targets = [Reader().find(edit.address)[0][0]]
            by_file[targets[0]].append((selector, edit))
        except AddressError as error:
            errors.append(error)
    guards = Guards()
    for target, selected in by_file.items():
        for attempt in range(_ATTEMPTS):
            try:
                done, failed = _edit_file(target, selected, guards)
            except RefusedError as error:
                if isinstance(error, ChangedMeanwhileError) and attempt + 1 < _ATTEMPTS:
                    continue
                done, failed = [], [ItemiseError(str(target.say(error.cause, error.line)))]
            stored += done
            errors += failed
            break
    return stored, errors


def _edit_file(
    target: Target, edits: list[tuple[str, Edit]], guards: Guards
) -> tuple[list[str], list[ItemiseError]]:
    if reason := guards.disabled(target):
        raise RefusedError(reason)
    source = read_source(target)
    if source.sidecar is None:
        raise RefusedError(_not_itemised(target).text)
    plan = source.plan_as_it_stands(today())
    _require_known_markers(source, plan)
    places = survey(source, plan).places
    stored: list[str] = []
    errors: list[ItemiseError] = []
    for selector, edit in edits:
        try:
            entry = numbered_entry(edit.address, selector, target, plan, places)
            _require_row(entry, edit, source)
            entry.row = with_description(entry.row, _cell(edit, entry))
            stored.append(f"{target.shown}#{format_number(entry.row.number)}")
        except (AddressError, UsageError) as error:
            errors.append(error)
    if stored:
        sidecar = replace(plan.sidecar, rows=[entry.row for entry in plan.entries])
        if source.sidecar.is_legacy:  # sums would claim a takeover that the source has not had
            cells = {entry.old: entry.row.cell for entry in plan.entries}
            rows = [replace(row, cell=cells.get(row, row.cell)) for row in source.sidecar.rows]
            sidecar = replace(source.sidecar, rows=rows)
        data = render_sidecar(sidecar, target.path.name, target.settings.date_format)
        unchanged = Change(target.path, source.data, source.data)
        _files.commit([unchanged, Change(target.sidecar, source.sidecar_data, data)])
    return stored, errors


def _require_known_markers(source: Source, plan: Plan) -> None:
    """Only a row vouches for half a marker, so that row may not go while the marker stays."""
    if any(trace.marker and not trace.marker.closed for trace in plan.lost):
        raise RefusedError(f"has broken markers; run `itemise {source.target.shown}` first")


def numbered_entry(
    address: str, selector: str, target: Target, plan: Plan, places: list[Place]
) -> Entry:
    found = [(target, place) for place in select(selector, places)]
    require_one_name(address, found)
    if len(found) > 1:
        raise ambiguous(address, found)
    if found[0][1].number is None:
        raise AddressError(f"{address}: has no section of its own, so it has no row")
    return plan.entries[places.index(found[0][1])]


def _require_row(entry: Entry, edit: Edit, source: Source) -> None:
    if edit.code and entry.row.sum and entry.row.sum.code != edit.code:
        raise AddressError(f"{edit.address}: changed while it was being described")
    if entry.old is None and source.sidecar and source.sidecar.is_legacy:
        raise AddressError(f"{edit.address}: has no row; run `itemise {source.target.shown}` first")


def _cell(edit: Edit, entry: Entry) -> str:
    if edit.text is None:
        if not (entry.row.sum and entry.row.sum.written):
            raise AddressError(f"{edit.address}: has no written description to confirm")
        return entry.row.cell
    # Not the parsers' one_line: joiners and direction marks are part of what a person wrote.
    text = "".join(c for c in " ".join(edit.text.split()) if c >= " " and not "\x7f" <= c <= "\x9f")
    if is_blank(text):
        raise UsageError(f"{edit.address}: the description is empty")
    return escape(text.encode("utf-8", "replace").decode())
