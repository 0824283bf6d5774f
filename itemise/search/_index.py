"""One file's index: which of its sections hold each term, packed into bytes.

Each file stands alone, so an edit costs one file's work and no run sees half of another's.
"""

import json
import struct
import zlib
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import fields
from datetime import date
from itertools import accumulate, chain
from typing import NamedTuple

from itemise._results import Section

# Weights and priors are stored in a byte each.
WEIGHT_UNIT = 1 / 40
PRIOR_UNIT = 1 / 200
# A posting is a section's place in the file, with the term's weight there in its low byte.
WHOLE_FILE = 0  # the place for what the file's path and head say
_SIZES = struct.Struct("4I")
_FIELDS = [field.name for field in fields(Section)]


class Record(NamedTuple):
    """What ranking needs of a section once it is among the best."""

    section: Section
    owner: int  # the place of the section that it is a step of, else its own
    name: list[str]  # the terms of its own name


class Hits(NamedTuple):
    """The part of a file's index that one question needs."""

    postings: dict[str, Sequence[int]]  # heaviest first
    priors: bytes  # by place: how likely such a section is to be an answer at all
    packed_records: bytes

    def record_lines(self) -> list[bytes]:
        return zlib.decompress(self.packed_records).split(b"\n")


class IndexWriter:
    def __init__(self) -> None:
        self._postings: dict[str, list[int]] = defaultdict(list)
        self._priors = bytearray()
        self._lines: list[str] = []

    def add(self, weights: dict[str, float], prior: float, record: Record | None) -> None:
        """Fill the next place."""
        place = len(self._priors) << 8
        for term, weight in weights.items():
            self._postings[term].append(place | min(255, round(weight / WEIGHT_UNIT) or 1))
        self._priors.append(round(prior / PRIOR_UNIT))
        self._lines.append(_line(record) if record else "")

    def pack(self) -> bytes:
        terms = sorted(self._postings)
        lists = [sorted(self._postings[term], key=lambda p: -(p & 255)) for term in terms]
        parts = [
            "\n".join(terms).encode(),
            array("I", accumulate(map(len, lists), initial=0)).tobytes(),
            array("I", chain.from_iterable(lists)).tobytes(),
            bytes(self._priors),
        ]
        records = zlib.compress("\n".join(self._lines).encode())
        return b"".join([_SIZES.pack(*map(len, parts)), *parts, records])


def look_up(index: bytes, wanted: frozenset[bytes]) -> Hits:
    ends = list(accumulate(_SIZES.unpack_from(index), initial=_SIZES.size))
    terms = index[ends[0] : ends[1]].split(b"\n")
    starts, every = (array("I", index[ends[n] : ends[n + 1]]) for n in (1, 2))
    postings: dict[str, Sequence[int]] = {}
    for term in wanted.intersection(terms):
        place = bisect_left(terms, term)
        postings[term.decode()] = every[starts[place] : starts[place + 1]]
    return Hits(postings, index[ends[3] : ends[4]], index[ends[4] :] if postings else b"")


def _line(record: Record) -> str:
    values = [getattr(record.section, name) for name in _FIELDS]
    return json.dumps([values, *record[1:]], default=date.isoformat)


def read_record(line: bytes) -> Record:
    values, *rest = json.loads(line)
    section = dict(zip(_FIELDS, values, strict=True))
    section["calls"] = tuple(section["calls"])
    section["last_edit"] = section["last_edit"] and date.fromisoformat(section["last_edit"])
    return Record(Section(**section), *rest)
