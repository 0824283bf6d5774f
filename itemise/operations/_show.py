"""`show`: the code of one section, with what it calls and what calls it."""

from collections.abc import Iterator
from contextlib import closing

from itemise import _files
from itemise._cache import Cache, Entry, key_of
from itemise._errors import AddressError, RefusedError
from itemise._sections import Excerpt, Note
from itemise._text import decode
from itemise._walk import Target
from itemise.operations._addresses import require_one_name, select, split_address
from itemise.operations._places import Place, Survey, unpack, unpack_note

# A short file is parsed sooner than a cache is opened and written.
_LEAST_CACHED_BYTES = 8000


def show(address: str, *, context: int = 0, cache: bool = True) -> tuple[Excerpt, ...]:
    """The section at `path#2.1`, `path#Class.method` or `path#L120`, as the file is now.

    There is more than one excerpt only for a name with several definitions, such as a property.
    Raises AddressError if there is no such section, or the file cannot be read.
    """
    return Reader(cache=cache).show(address, context)


class Reader:
    """Reads each file once, however many addresses lead into it."""

    def __init__(self, *, cache: bool = False) -> None:
        self._uses_cache = cache
        self._files: dict[Target, tuple[list[str], Survey]] = {}

    def show(self, address: str, context: int = 0) -> tuple[Excerpt, ...]:
        return tuple(self._excerpt(target, place, context) for target, place in self.find(address))

    def find(self, address: str) -> list[tuple[Target, Place]]:
        targets, selector = split_address(address)
        found: list[tuple[Target, Place]] = []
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

    def places(self, target: Target) -> list[Place]:
        """Those of a file in which an address has been found."""
        return self._files[target][1].places

    def _excerpt(self, target: Target, place: Place, context: int) -> Excerpt:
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


def _notes_for(shown: Place, places: list[Place]) -> Iterator[Note]:
    for place in places:
        if place.notes and place.start <= shown.end and shown.start <= place.end:
            is_inside = shown.start <= place.start and place.end <= shown.end
            notes = map(unpack_note, place.notes)
            yield from (note for note in notes if is_inside or note.kind == "decision")


def _cached(target: Target) -> tuple[list[str], Survey]:
    data, sidecar = _files.read_pair(target.path, target.sidecar)
    if data is None or len(data) < _LEAST_CACHED_BYTES:
        return _read(target)[1:]
    with closing(Cache(target.settings.root, "show")) as cache:
        if packed := cache.get(target, key_of(target, data, sidecar)):
            found = unpack(packed)
            return decode(data, lambda _: found.encoding).lines, found
        key, lines, found = _read(target)
        cache.put(target, Entry(key, found.pack()))
        return lines, found


def _read(target: Target) -> tuple[bytes, list[str], Survey]:
    from itemise.operations._source import read_source
    from itemise.operations._survey import survey
    from itemise.sidecars._dates import today

    source = read_source(target)
    found = survey(source, source.plan_as_it_stands(today()))
    return key_of(target, source.data, source.sidecar_data), source.text.lines, found
