"""What an address that names nothing may have meant."""

import difflib
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from itemise.analysis.addresses import address_choice, path_and_selector, unknown_file
from itemise.analysis.file_index import IndexedSection
from itemise.analysis.reader import Reader
from itemise.core.errors import AddressError, RefusedError, UnknownAddressError
from itemise.parsers.registry import EXTENSIONS
from itemise.workspace import files
from itemise.workspace.project_files import sources_here
from itemise.workspace.walk import Target, target_for

_CHOICES = 5
_MOST_FILES = 60  # that are parsed for a suggestion
_WORD = re.compile(rb"[A-Za-z_$][\w$]+")


def no_such_section(address: str) -> AddressError:
    path, selector = path_and_selector(address)
    # `Router.go` may be a method, but with none of that name it is more likely a file.
    if not path and Path(address).suffix in EXTENSIONS:
        return no_such_file(unknown_file(address), address)
    name = selector.removesuffix("()")
    targets = [target_for(path)] if path else _files_with_words_like(name.rpartition(".")[2])
    reader = Reader(cache=True)
    reader.load(targets)
    choices = {
        address_choice(target, place): score
        for target in targets
        for place in reader.places(target)
        if (score := _likeness(name, place)) >= 0.6
    }
    nearest = sorted(choices, key=choices.__getitem__, reverse=True)[:_CHOICES]
    advice = f"`itemise list {path}` shows them" if path else "`itemise find` searches by meaning"
    unread = "".join(
        f"; {notice}" for target in targets[:_CHOICES] for notice in reader.unread(target)
    )
    return UnknownAddressError(f"{address}: no such section; {_offer(nearest) or advice}{unread}")


def no_such_file(error: AddressError, address: str) -> AddressError:
    """People leave out folders, or mistype a name."""
    path, selector = [*re.split("#|::", address, maxsplit=1), ""][:2]
    names = sources_here()
    stems = difflib.get_close_matches(Path(path).name, {Path(name).name for name in names}, 2, 0.8)
    alike = [name for name in names if Path(name).name in stems]
    nearest = [name for name in alike if name.endswith(f"/{path}")]
    nearest = nearest or difflib.get_close_matches(path, alike, _CHOICES, cutoff=0)
    offer = _offer(name + f"#{selector}" * bool(selector) for name in nearest[:_CHOICES])
    return AddressError(f"{address}: no such file; {offer}") if offer else error


def _offer(choices: Iterable[str]) -> str:
    listed = ", ".join(choices)
    return listed and f"nearest: {listed}"


def _likeness(name: str, place: IndexedSection) -> float:
    if re.fullmatch(r"[0-9.]+", name):
        *parent, last = [int(part[:9]) for part in name.split(".") if part] or [0]
        *above, own = map(int, (place.number or "0").split("."))
        is_sibling = place.number and above == parent
        return 0.7 + 0.2 / (1 + abs(own - last)) if is_sibling else [*above, own] == parent
    if place.kind in ("group", "step"):
        return 0
    word, theirs = (each.lower().rpartition(".")[2] for each in (name, place.name))
    whole = difflib.SequenceMatcher(None, name.lower(), place.name.lower()).ratio()
    part = difflib.SequenceMatcher(None, word, theirs).ratio()
    return max(part, 0.7 * (len(word) > 3 and word in theirs)) + whole / 100


def _files_with_words_like(word: str) -> list[Target]:
    holders: dict[str, list[str]] = {}
    for name in sources_here():
        with suppress(RefusedError):
            for found in set(_WORD.findall(files.read(Path(name)) or b"")):
                holders.setdefault(found.decode().lower(), []).append(name)
    alike = difflib.get_close_matches(word.lower(), holders, _CHOICES, 0.7)
    names = dict.fromkeys(name for each in alike for name in holders[each])
    return [target_for(name) for name in list(names)[:_MOST_FILES]]
