"""One file's share of the search index: which of its sections hold each term."""

import marshal
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from itemise.analysis.file_index import IndexedSection
from itemise.core.show_results import Section

# Weights and priors are stored in a byte each.
WEIGHT_UNIT = 1 / 40
PRIOR_UNIT = 1 / 200
# A posting is a section's place in the file, with the term's weight there in its low byte.
WHOLE_FILE = 0  # the place for what the file's path and head say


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
    record_lines: Callable[[], list[bytes]]  # by place, for `read_record`


class IndexWriter:
    def __init__(self) -> None:
        self._postings: dict[str, list[int]] = defaultdict(list)
        self.priors = bytearray()
        self.lines = [b""]

    def add(self, weights: dict[str, float], prior: float) -> None:
        """Fill the next place."""
        place, postings = len(self.priors) << 8, self._postings
        for term, weight in weights.items():
            units = round(weight / WEIGHT_UNIT) or 1
            postings[term].append(place | (units if units < 255 else 255))
        self.priors.append(round(prior / PRIOR_UNIT))

    def add_record(self, place: IndexedSection, *rest: Any) -> None:
        """`rest` is the other fields of a `SectionRecord`."""
        fields: Any = place[:16]  # all that have no default
        self.lines.append(marshal.dumps((fields, *rest)))

    def terms(self) -> dict[str, Sequence[int]]:
        for postings in self._postings.values():
            if len(postings) > 1:
                postings.sort(key=_heaviest_first)
        return dict(self._postings)


def _heaviest_first(posting: int) -> int:
    return 1 if posting >> 8 == WHOLE_FILE else -(posting & 255)


def read_record(line: bytes) -> SectionRecord:
    place, *rest = marshal.loads(line)
    return SectionRecord(IndexedSection(*place).section, *rest)
