"""One file's index: which of its sections hold each term, packed into bytes.

Each file stands alone, so an edit costs one file's work and no run sees half of another's.
"""

import json
import struct
import zlib
from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import fields
from datetime import date
from hashlib import blake2b
from itertools import accumulate, chain, compress
from operator import and_
from typing import NamedTuple

from itemise.core.show_results import Section

# Weights and priors are stored in a byte each.
WEIGHT_UNIT = 1 / 40
PRIOR_UNIT = 1 / 200
# A posting is a section's place in the file, with the term's weight there in its low byte.
WHOLE_FILE = 0  # the place for what the file's path and head say
# One bit for each term rules out most of those that a file lacks, without a search.
_SIEVE_BITS = 4096
_HEADER = struct.Struct(f"{_SIEVE_BITS // 8}s4I")
_FIELDS = [field.name for field in fields(Section)]


class SectionRecord(NamedTuple):
    """What ranking needs of a section once it is among the best."""

    section: Section
    owner: int  # the place of the section that it is a step of, else its own
    name: list[str]  # the terms of its own name
    code: str = ""  # the identifiers in its own code and strings, in order
    prose: int = 0  # how many words its comments have
    is_function: bool = False  # or another definition that does not merely hold others


class Hits(NamedTuple):
    """The part of a file's index that one question needs."""

    postings: dict[str, Sequence[int]]  # heaviest first, and the whole file's last
    priors: bytes  # by place: how likely such a section is to be an answer at all
    packed_records: bytes

    def record_lines(self) -> list[bytes]:
        return zlib.decompress(self.packed_records).split(b"\n")


class IndexWriter:
    def __init__(self) -> None:
        self._postings: dict[str, list[int]] = defaultdict(list)
        self._priors = bytearray()
        self._lines: list[str] = []

    def add(self, weights: dict[str, float], prior: float, record: SectionRecord | None) -> None:
        """Fill the next place."""
        place = len(self._priors) << 8
        for term, weight in weights.items():
            self._postings[term].append(place | min(255, round(weight / WEIGHT_UNIT) or 1))
        self._priors.append(round(prior / PRIOR_UNIT))
        self._lines.append(_line(record) if record else "")

    def pack(self) -> bytes:
        terms = sorted(self._postings, key=_fingerprint)
        prints = array("Q", map(_fingerprint, terms))
        lists = [sorted(self._postings[term], key=_heaviest_first) for term in terms]
        sieve = bytearray(_SIEVE_BITS // 8)
        for each in prints:
            sieve[each % _SIEVE_BITS // 8] |= 1 << each % 8
        parts = [
            prints.tobytes(),
            array("I", accumulate(map(len, lists), initial=0)).tobytes(),
            array("I", chain.from_iterable(lists)).tobytes(),
            bytes(self._priors),
        ]
        records = zlib.compress("\n".join(self._lines).encode())
        return b"".join([_HEADER.pack(sieve, *map(len, parts)), *parts, records])


class IndexReader:
    """Looks up the same terms in many files."""

    def __init__(self, terms: Iterable[str]) -> None:
        self._terms = [(term, _fingerprint(term)) for term in terms]
        self._bits = [1 << each % 8 for _, each in self._terms]
        self._bytes = [each % _SIEVE_BITS // 8 for _, each in self._terms]

    def look_up(self, index: bytes) -> Hits:
        sieve, *sizes = _HEADER.unpack_from(index)
        ends = list(accumulate(sizes, initial=_HEADER.size))
        prints, starts, every = (
            array(c, index[ends[n] : ends[n + 1]]) for n, c in enumerate("QII")
        )
        postings: dict[str, Sequence[int]] = {}
        likely = map(and_, self._bits, map(sieve.__getitem__, self._bytes))
        for term, wanted in compress(self._terms, likely):
            place = bisect_right(prints, wanted) - 1
            if prints[place] == wanted:
                postings[term] = every[starts[place] : starts[place + 1]]
        return Hits(postings, index[ends[3] : ends[4]], index[ends[4] :])


def _fingerprint(term: str) -> int:
    return int.from_bytes(blake2b(term.encode(), digest_size=8).digest())


def _heaviest_first(posting: int) -> tuple[bool, int]:
    return posting >> 8 == WHOLE_FILE, -(posting & 255)


def _line(record: SectionRecord) -> str:
    values = [getattr(record.section, name) for name in _FIELDS]
    return json.dumps([values, *record[1:]], default=date.isoformat)


def read_record(line: bytes) -> SectionRecord:
    values, *rest = json.loads(line)
    section = dict(zip(_FIELDS, values, strict=True))
    section["calls"] = tuple(section["calls"])
    section["last_edit"] = section["last_edit"] and date.fromisoformat(section["last_edit"])
    return SectionRecord(Section(**section), *rest)
