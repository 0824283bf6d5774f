"""One file's index: which of its sections hold each term, packed into bytes.

Each file stands alone, so an edit costs one file's work and no run sees half of another's.
"""

import json
import struct
import zlib
from array import array
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import fields
from datetime import date
from itertools import accumulate, chain
from typing import NamedTuple

from itemise._results import Section

# A posting is a section's place in the file, with the term's weight there in the low bits.
WEIGHT_BITS = 8
FULL_WEIGHT = (1 << WEIGHT_BITS) - 1
_SIZES = struct.Struct("4I")
_FIELDS = [field.name for field in fields(Section)]


class Record(NamedTuple):
    """What ranking needs of a section once it is among the best."""

    section: Section
    owner: int  # the place of the definition that it is a step of, else its own
    name: list[str]  # the terms of its own name


class Hits(NamedTuple):
    """The part of a file's index that one question needs."""

    postings: dict[str, Sequence[int]]
    priors: bytes  # for each section, how likely its kind is to be an answer
    packed_records: bytes

    def records(self, places: Sequence[int]) -> list[Record]:
        lines = zlib.decompress(self.packed_records).split(b"\n")
        return [_record(lines[place]) for place in places]


def pack(postings: Mapping[str, list[int]], priors: bytes, records: list[Record]) -> bytes:
    terms = sorted(postings)
    parts = [
        " ".join(terms).encode(),
        array("I", accumulate((len(postings[term]) for term in terms), initial=0)).tobytes(),
        array("I", chain.from_iterable(postings[term] for term in terms)).tobytes(),
        priors,
    ]
    lines = zlib.compress("\n".join(map(_line, records)).encode())
    return b"".join([_SIZES.pack(*map(len, parts)), *parts, lines])


def look_up(index: bytes, wanted: frozenset[str]) -> Hits:
    ends = list(accumulate(_SIZES.unpack_from(index), initial=_SIZES.size))
    terms = index[ends[0] : ends[1]].decode().split(" ")
    starts, every = (array("I", index[ends[n] : ends[n + 1]]) for n in (1, 2))
    postings: dict[str, Sequence[int]] = {}
    for term in wanted.intersection(terms):
        place = bisect_left(terms, term)
        postings[term] = every[starts[place] : starts[place + 1]]
    return Hits(postings, index[ends[3] : ends[4]], index[ends[4] :] if postings else b"")


def _line(record: Record) -> str:
    values = [getattr(record.section, name) for name in _FIELDS]
    return json.dumps([values, *record[1:]], default=date.isoformat)


def _record(line: bytes) -> Record:
    values, *rest = json.loads(line)
    section = dict(zip(_FIELDS, values, strict=True))
    section["calls"] = tuple(section["calls"])
    section["last_edit"] = section["last_edit"] and date.fromisoformat(section["last_edit"])
    return Record(Section(**section), *rest)
