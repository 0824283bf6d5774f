"""Each file's index as the file is now: from the cache if its bytes are the same, else afresh."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from itemise.core.errors import RefusedError
from itemise.core.show_results import Message
from itemise.workspace import files
from itemise.workspace.cache import Cache, CacheEntry, key_of
from itemise.workspace.walk import Target
from itemise.workspace.workers import Progress, run_each

# An entry's first byte. Refusals are kept too, or one broken file would be parsed on every run.
_INDEXED, _MINIFIED, _REFUSED = b"i", b"m", b"r"


class IndexedFile(NamedTuple):
    packed: bytes
    unread: tuple[Message, ...]


def gather(
    targets: Sequence[Target], cache: Cache, jobs: int, progress: Progress | None
) -> Iterator[tuple[Target, IndexedFile | Message | None]]:
    """Each target with its index, the reason that it was refused, or None if it is minified."""
    changed = []
    with cache.reading():
        for target in targets:
            if data := _cached(target, cache):
                yield target, _outcome(target, data)
            else:
                changed.append(target)
    for target, entry in run_each(_make_entry, changed, jobs, progress):
        if isinstance(entry, Message):
            yield target, entry
        else:
            cache.put(target, entry)
            yield target, _outcome(target, entry.data)
    if changed:
        cache.forget_deleted(targets)


def _cached(target: Target, cache: Cache) -> bytes | None:
    source, sidecar = files.read_pair(target.path, target.sidecar)
    return None if source is None else cache.get(target, key_of(target, source, sidecar))


def _make_entry(target: Target) -> CacheEntry:
    from itemise.analysis.source import read_source
    from itemise.search.build import build_index
    from itemise.workspace.ignore import is_minified

    source = read_source(target)
    key = key_of(target, source.data, source.sidecar_data)
    try:
        if not target.named and not source.is_itemised and is_minified(source.text.lines):
            return CacheEntry(key, _MINIFIED)
        index, unread = build_index(source), json.dumps(source.unread).encode()
        return CacheEntry(key, _INDEXED + unread + b"\n" + index)
    except RefusedError as error:
        return CacheEntry(key, _REFUSED + json.dumps([error.cause, error.line]).encode())


def _outcome(target: Target, data: bytes) -> IndexedFile | Message | None:
    if data.startswith(_REFUSED):
        return target.say(*json.loads(data[1:]))
    if not data.startswith(_INDEXED):
        return None
    unread, _, index = data.partition(b"\n")
    return IndexedFile(index, target.say_unread(json.loads(unread[1:])))
