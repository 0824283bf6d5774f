"""What the commands that write text into a sidecar share. None of them writes the source."""

from collections.abc import Callable
from typing import TypeVar

from itemise.analysis.addresses import ambiguous, require_one_name, select, split_address
from itemise.analysis.file_index import IndexedSection
from itemise.analysis.reader import Reader
from itemise.analysis.source import Source, read_source
from itemise.core.dates import today
from itemise.core.errors import AddressError, ChangedMeanwhileError, ItemiseError, RefusedError
from itemise.planning.plan import Plan
from itemise.planning.rows import PlannedRow
from itemise.sidecars.model import Sidecar
from itemise.sidecars.render import render_sidecar
from itemise.workspace import files
from itemise.workspace.files import FileWrite
from itemise.workspace.walk import Target
from itemise.workspace.write_guards import WriteGuards

# Each lost race means that another writer got through, so this many may write at once.
_ATTEMPTS = 50
_Result = TypeVar("_Result")


def file_of(address: str) -> tuple[Target, str]:
    """The one file that the address leads into, and the part that picks the section."""
    targets, selector = split_address(address)
    return targets[0] if len(targets) == 1 else Reader().find(address)[0][0], selector


def until_stored(target: Target, guards: WriteGuards, edit: Callable[[], _Result]) -> _Result:
    """Run an edit that reads and then writes, again if another writer came between."""
    attempts = _ATTEMPTS
    while True:
        try:
            if reason := guards.disabled(target):
                raise RefusedError(reason)
            return edit()
        except RefusedError as error:
            attempts -= 1
            if not (attempts and isinstance(error, ChangedMeanwhileError)):
                raise ItemiseError(str(target.say(error.cause, error.line))) from None


def not_itemised(target: Target) -> str:
    return f"has no sidecar; run `itemise {target.shown}` first"


def read_planned(target: Target) -> tuple[Source, Plan]:
    source = read_source(target)
    if source.sidecar is None and not source.language.is_document:
        raise RefusedError(not_itemised(target))
    plan = source.require_sound().plan_as_it_stands(today())
    # Only a row vouches for half a marker, so that row may not go while the marker stays.
    if any(previous.marker and not previous.marker.closed for previous in plan.lost):
        raise RefusedError(f"has broken markers; run `itemise {target.shown}` first")
    return source, plan


def numbered_entry(
    address: str, selector: str, target: Target, plan: Plan, places: list[IndexedSection]
) -> PlannedRow:
    found = [(target, place) for place in select(selector, places)]
    require_one_name(address, found)
    if len(found) > 1:
        raise ambiguous(address, found)
    if found[0][1].number is None:
        raise AddressError(f"{address}: has no section of its own, so it has no row")
    return plan.entries[places.index(found[0][1])]


def sidecar_write(target: Target, before: bytes | None, sidecar: Sidecar) -> FileWrite:
    after = render_sidecar(sidecar, target.path.name, target.settings.date_format)
    return FileWrite(target.sidecar, before, after)


def store(source: Source, sidecar: Sidecar) -> None:
    unchanged = FileWrite(source.target.path, source.data, source.data)
    files.commit([unchanged, sidecar_write(source.target, source.sidecar_data, sidecar)])


def typed_line(text: str) -> str:
    """Not the parsers' one_line: joiners and direction marks are part of what a person wrote."""
    kept = (c for c in " ".join(text.split()) if c >= " " and not "\x7f" <= c <= "\x9f")
    return "".join(kept).strip().encode("utf-8", "replace").decode()
