"""`describe`: writing and confirming descriptions. Only the sidecar is written."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial

from itemise.analysis.records import records_of
from itemise.analysis.sections import index_sections
from itemise.analysis.source import Source
from itemise.core.dates import today
from itemise.core.errors import AddressError, ItemiseError, UsageError
from itemise.core.model import format_number
from itemise.core.results import Listing
from itemise.core.show_results import Message
from itemise.operations.list import file_index
from itemise.planning.rows import PlannedRow, with_description
from itemise.refresh import edit_sidecar
from itemise.sidecars.blanks import is_blank
from itemise.sidecars.descriptions import escape
from itemise.workspace.cache import Cache
from itemise.workspace.snapshot import INDEX
from itemise.workspace.walk import Paths, Target, walk
from itemise.workspace.workers import Progress
from itemise.workspace.write_guards import WriteGuards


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
    bare = (target for target in found.targets if target.named and not target.has_sidecar)
    found.refused += [target.say(edit_sidecar.not_itemised(target)) for target in bare]
    found.targets = [target for target in found.targets if target.has_sidecar]
    today()  # a wrong SOURCE_DATE_EPOCH is the fault of no one file
    files = []
    unkept = dict.fromkeys(found.targets, b"")
    for target, record, _ in records_of(unkept, Cache(None, INDEX), jobs, progress):
        if isinstance(record, Message):
            found.refuse(target, record)
        elif record.refusal:
            found.refuse(target, target.say(*record.refusal))
        elif waiting := [place for place in record.places if place.state in ("blank", "review")]:
            files.append(file_index(target, record._replace(places=waiting)))
    return Listing(files=tuple(files), refused=tuple(found.refused), skipped=tuple(found.skipped))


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
            target, selector = edit_sidecar.file_of(edit.address)
            by_file[target].append((selector, edit))
        except AddressError as error:
            errors.append(error)
    guards = WriteGuards()
    for target, selected in by_file.items():
        try:
            job = partial(_edit_file, target, selected)
            done, failed = edit_sidecar.until_stored(target, guards, job)
        except ItemiseError as error:
            done, failed = [], [error]
        stored += done
        errors += failed
    return stored, errors


def _edit_file(
    target: Target, edits: list[tuple[str, Edit]]
) -> tuple[list[str], list[ItemiseError]]:
    source, plan = edit_sidecar.read_planned(target)
    places = index_sections(source, plan)
    stored: list[str] = []
    errors: list[ItemiseError] = []
    for selector, edit in edits:
        try:
            entry = edit_sidecar.numbered_entry(edit.address, selector, target, plan, places)
            _require_row(entry, edit, source)
            entry.row = with_description(entry.row, _cell(edit, entry))
            stored.append(f"{target.shown}#{format_number(entry.row.number)}")
        except (AddressError, UsageError) as error:
            errors.append(error)
    if stored:
        sidecar = replace(plan.sidecar, rows=[entry.row for entry in plan.entries])
        if source.sidecar and source.sidecar.is_legacy:
            # Sums would claim a takeover that the source has not had.
            cells = {entry.old: entry.row.cell for entry in plan.entries}
            rows = [replace(row, cell=cells.get(row, row.cell)) for row in source.sidecar.rows]
            sidecar = replace(source.sidecar, rows=rows)
        edit_sidecar.store(source, sidecar)
    return stored, errors


def _require_row(entry: PlannedRow, edit: Edit, source: Source) -> None:
    if edit.code and entry.row.sum and entry.row.sum.code != edit.code:
        raise AddressError(f"{edit.address}: changed while it was being described")
    if entry.old is None and source.sidecar and source.sidecar.is_legacy:
        raise AddressError(f"{edit.address}: has no row; run `itemise {source.target.shown}` first")


def _cell(edit: Edit, entry: PlannedRow) -> str:
    if edit.text is None:
        if not (entry.row.sum and (entry.row.sum.written or entry.row.sum.review)):
            raise AddressError(f"{edit.address}: has no written description to confirm")
        return entry.row.cell
    if is_blank(text := edit_sidecar.typed_line(edit.text)):
        raise UsageError(f"{edit.address}: the description is empty")
    return escape(text)
