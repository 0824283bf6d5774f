"""Finding the section that an address names, and reading its code."""

from collections.abc import Iterator
from contextlib import closing

from itemise.analysis.addresses import require_one_name, select, split_address
from itemise.analysis.file_index import CachedIndex, IndexedSection, unpack, unpack_note
from itemise.core.errors import AddressError, RefusedError
from itemise.core.show_results import Excerpt, Note
from itemise.core.text import decode
from itemise.workspace import files
from itemise.workspace.cache import Cache, CacheEntry, key_of
from itemise.workspace.walk import Target

# A short file is parsed sooner than a cache is opened and written.
_LEAST_CACHED_BYTES = 8000


class Reader:
    """Reads each file once, however many addresses lead into it."""

    def __init__(self, *, cache: bool = False) -> None:
        self._uses_cache = cache
        self._files: dict[Target, tuple[list[str], CachedIndex]] = {}

    def show(self, address: str, context: int = 0) -> tuple[Excerpt, ...]:
        return tuple(self._excerpt(target, place, context) for target, place in self.find(address))

    def find(self, address: str) -> list[tuple[Target, IndexedSection]]:
        targets, selector = split_address(address)
        found: list[tuple[Target, IndexedSection]] = []
        for target in targets:
            try:
                if target not in self._files:
                    self._files[target] = _cached(target) if self._uses_cache else _read(target)[1:]
            except RefusedError as error:
                if target.named:
                    raise AddressError(str(target.say(error.cause, error.line))) from None
                continue
            found += [(target, place) for place in select(selector, self.places(target))]
        require_one_name(address, found)
        return found

    def places(self, target: Target) -> list[IndexedSection]:
        """Those of a file in which an address has been found."""
        return self._files[target][1].places

    def _excerpt(self, target: Target, place: IndexedSection, context: int) -> Excerpt:
        first = max(1, place.start - context)
        lines = self._files[target][0][first - 1 : place.end + context]
        return Excerpt(
            path=target.shown,
            section=place.section,
            text="".join(f"{line}\n" for line in lines),
            text_start=first,
            called_by=tuple(place.called_by),
            notes=tuple(_notes_for(place, self.places(target))),
        )


def _notes_for(shown: IndexedSection, places: list[IndexedSection]) -> Iterator[Note]:
    for place in places:
        if place.notes and place.start <= shown.end and shown.start <= place.end:
            is_inside = shown.start <= place.start and place.end <= shown.end
            notes = map(unpack_note, place.notes)
            yield from (note for note in notes if is_inside or note.kind == "decision")


def _cached(target: Target) -> tuple[list[str], CachedIndex]:
    data, sidecar = files.read_pair(target.path, target.sidecar)
    if data is None or len(data) < _LEAST_CACHED_BYTES:
        return _read(target)[1:]
    with closing(Cache(target.settings.root, "show")) as cache:
        if packed := cache.get(target, key_of(target, data, sidecar)):
            found = unpack(packed)
            return decode(data, lambda _: found.encoding).lines, found
        key, lines, found = _read(target)
        cache.put(target, CacheEntry(key, found.pack()))
        return lines, found


def _read(target: Target) -> tuple[bytes, list[str], CachedIndex]:
    from itemise.analysis.sections import index_sections
    from itemise.analysis.source import read_source
    from itemise.core.dates import today

    source = read_source(target)
    found = index_sections(source, source.plan_as_it_stands(today()))
    return key_of(target, source.data, source.sidecar_data), source.text.lines, found
