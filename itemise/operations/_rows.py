"""What the commands that write text into a sidecar share. None of them writes the source."""

from collections.abc import Callable
from typing import TypeVar

from itemise import _files
from itemise._errors import AddressError, ChangedMeanwhileError, ItemiseError, RefusedError
from itemise._files import Change
from itemise._guards import Guards
from itemise._walk import Target
from itemise.operations._addresses import ambiguous, require_one_name, select, split_address
from itemise.operations._places import Place
from itemise.operations._show import Reader
from itemise.operations._source import Source, read_source
from itemise.planning._plan import Plan
from itemise.sidecars._dates import today
from itemise.sidecars._reconcile import Entry
from itemise.sidecars._render import render_sidecar
from itemise.sidecars._table import Sidecar

# Each lost race means that another writer got through, so this many may write at once.
_ATTEMPTS = 50
_Result = TypeVar("_Result")


def file_of(address: str) -> tuple[Target, str]:
    """The one file that the address leads into, and the part that picks the section."""
    targets, selector = split_address(address)
    return targets[0] if len(targets) == 1 else Reader().find(address)[0][0], selector


def until_stored(target: Target, guards: Guards, edit: Callable[[], _Result]) -> _Result:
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
    if source.sidecar is None:
        raise RefusedError(not_itemised(target))
    plan = source.plan_as_it_stands(today())
    # Only a row vouches for half a marker, so that row may not go while the marker stays.
    if any(trace.marker and not trace.marker.closed for trace in plan.lost):
        raise RefusedError(f"has broken markers; run `itemise {target.shown}` first")
    return source, plan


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


def store(source: Source, sidecar: Sidecar) -> None:
    target = source.target
    data = render_sidecar(sidecar, target.path.name, target.settings.date_format)
    unchanged = Change(target.path, source.data, source.data)
    _files.commit([unchanged, Change(target.sidecar, source.sidecar_data, data)])


def typed_line(text: str) -> str:
    """Not the parsers' one_line: joiners and direction marks are part of what a person wrote."""
    kept = (c for c in " ".join(text.split()) if c >= " " and not "\x7f" <= c <= "\x9f")
    return "".join(kept).strip().encode("utf-8", "replace").decode()
