"""Which files hold a term, found without reading the terms of every file.

The index is a few segments, each made once from the files that were new then and never changed. A
segment is split into buckets by term, so a look-up reads one small bucket of each. What it says of
a file that has changed since is passed over, and the file is looked at by itself until there are
enough such files for another segment.
"""

import marshal
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple
from zlib import crc32

from itemise.workspace.cache import key_from
from itemise.workspace.snapshot import Snapshot

Member = tuple[str, bytes]  # a path, and the key of its content; an empty one is never kept
Terms = Mapping[str, Any]  # each with what the index is to say of it in this file
# For some of the files, by their places: each with the key of what was read, and its terms.
TermsOf = Callable[[list[int]], Iterable[tuple[int, bytes, Terms]]]

_MOST_LOOSE = 16
_SMALL_SEGMENT = 256  # files
_BUCKET, _LARGEST_SEGMENT = 200, 300_000  # pairs of a term and a file; the latter bounds the memory


class _Segment(NamedTuple):
    id: bytes
    buckets: int
    members: list[Member]
    files: list[int | None]  # each member's place in this question, if it is there unchanged
    at_hand: Sequence[bytes] = ()  # the buckets of a new one, which no cache need have taken


class InvertedIndex:
    def __init__(
        self, snapshot: Snapshot, name: str, members: Sequence[Member], terms_of: TermsOf
    ) -> None:
        self._cache, self._top, self._name = snapshot.cache, str(snapshot.top), name
        self._members, self._terms_of = members, terms_of
        self._places = {member: place for place, member in enumerate(members)}
        stored = self._cache.load(self._top, name, key_from()) or []
        self._segments = [self._segment(*each) for each in stored]
        self._loose: dict[int, Terms] = {}
        self._take_in_the_rest()

    def look_up(self, term: str) -> dict[int, Any]:
        """By the file's place in `members`, in no order."""
        found: dict[Any, Any] = {
            f: terms[term] for f, terms in self._loose.items() if term in terms
        }
        code = _code(term)
        for segment in self._segments:
            if (bucket := self._bucket(segment, code % segment.buckets)) is None:
                self._segments.remove(segment)
                self._take_in_the_rest(is_changed=True)
                return self.look_up(term)
            if term in bucket:
                files, held = segment.files, bucket[term]
                found.update(zip(map(files.__getitem__, held), held.values(), strict=True))
        found.pop(None, None)
        return found

    def _segment(self, id: bytes, buckets: int, members: list[Member]) -> _Segment:
        return _Segment(id, buckets, members, list(map(self._places.get, members)))

    def _bucket(self, segment: _Segment, number: int) -> Any:
        if segment.at_hand:
            return marshal.loads(segment.at_hand[number])
        return self._cache.load(self._top, self._part(segment.id, number), segment.id)

    def _part(self, id: bytes, number: int) -> str:
        return f"{self._name} {id.hex()} {number}"

    def _uncovered(self) -> list[int]:
        covered = set(self._loose).union(*(segment.files for segment in self._segments))
        return sorted(set(range(len(self._members))) - covered)

    def _take_in_the_rest(self, *, is_changed: bool = False) -> None:
        files = self._uncovered()
        count = sum(bool(self._members[file][1]) for file in files)
        if count <= _MOST_LOOSE:
            self._loose |= {file: terms for file, _, terms in self._terms_of(files)}
        else:
            self._drop_spent_segments(count)
            self._add_segments(self._uncovered())
        if is_changed or count > _MOST_LOOSE:
            listed = marshal.dumps([segment[:3] for segment in self._segments])
            self._cache.write(self._top, self._name, key_from(), listed)
            self._cache.save()
            self._cache.forget_parts(self._top, f"{self._name} ", [s.id for s in self._segments])

    def _drop_spent_segments(self, count: int) -> None:
        """Those that are mostly out of date, and small ones that the new one can take over."""
        asked = {path for path, _ in self._members}
        for segment in sorted(self._segments, key=lambda segment: len(segment.members)):
            current = len(segment.files) - segment.files.count(None)
            # Another question, such as one about another folder, may need these.
            others = sum(p not in asked and os.path.lexists(p) for p, _ in segment.members)
            is_small = current <= min(count, max(_SMALL_SEGMENT, len(asked) // 8))
            if (is_small and not others) or 2 * (current + others) < len(segment.members):
                self._segments.remove(segment)
                count += current

    def _add_segments(self, files: list[int]) -> None:
        members: list[Member] = []
        holders: dict[str, dict[int, Any]] = defaultdict(dict)
        pairs = 0
        for file, key, terms in self._terms_of(files):
            if not key or key != self._members[file][1]:
                self._loose[file] = terms
                continue
            number = len(members)
            members.append(self._members[file])
            for term, value in terms.items():
                holders[term][number] = value
            if (pairs := pairs + len(terms)) > _LARGEST_SEGMENT:
                self._add_segment(members, holders, pairs)
                members, holders, pairs = [], defaultdict(dict), 0
        if members:
            self._add_segment(members, holders, pairs)

    def _add_segment(self, members: list[Member], holders: Terms, pairs: int) -> None:
        buckets: list[dict[str, Any]] = [{} for _ in range(pairs // _BUCKET + 1)]
        for term, held in holders.items():
            buckets[_code(term) % len(buckets)][term] = held
        id, packed = os.urandom(8), list(map(marshal.dumps, buckets))
        for number, bucket in enumerate(packed):
            self._cache.write(self._top, self._part(id, number), id, bucket)
        self._segments.append(self._segment(id, len(buckets), members)._replace(at_hand=packed))


def _code(term: str) -> int:
    return crc32(term.encode(errors="surrogatepass"))
