"""The data that the parsers, markers, sidecars and plan hand to one another.

A `row` in the source is a 0-based line of the *plain* text, which is the file without its markers
and their padding, unless a name or comment says "on disk". Ranges include both ends.
"""

from collections.abc import Container
from dataclasses import dataclass, field
from datetime import date
from enum import IntEnum
from functools import lru_cache
from hashlib import blake2s
from sys import intern
from typing import NamedTuple

Number = tuple[int, ...]

LONG_SECTION = 50


@lru_cache(maxsize=4096)
def parse_number(text: str) -> Number:
    return tuple(map(int, text.split(".")))


@lru_cache(maxsize=4096)
def format_number(number: Number) -> str:
    return ".".join(map(str, number))


def is_within(number: Number, outer: Container[Number]) -> bool:
    """Whether it is one of `outer`, or lies under one."""
    return any(number[: depth + 1] in outer for depth in range(len(number)))


def digest(text: str, length: int, ignored: bytes = b"") -> str:
    data = text.encode("utf-8", "replace")
    data = data.translate(None, ignored) if ignored else data
    return blake2s(data, digest_size=4).hexdigest()[:length]


@lru_cache(maxsize=4096)
def label_digest(label: str) -> str:
    return intern(digest(label, 3))  # there are only 4,096, and a file may have far more rows


class Comment(NamedTuple):
    opener: str
    closer: str = ""


class Role(IntEnum):
    """What a section is to the matching. The values are stored in sums."""

    GROUP = 0  # a run of top-level statements
    DEFINITION = 1
    PART = 2  # a step, data, or a range that someone marked themselves


@dataclass(slots=True, eq=False)
class Span:
    """A range of code that could be a section."""

    role: Role
    kind: str
    name: str  # qualified with dots
    label: str  # as it stands in a marker
    start: int  # with leading comments
    end: int  # with trailing comments
    code_start: int
    code_end: int
    indent: str
    title: str = ""  # the label, uncut
    word: str = ""  # the identifier that a rename would change
    summary: str = ""
    signature: str = ""  # follows the title directly, or stands for the "()" that ends it
    top: bool = False  # at the top level it is a section of its own, and joins no group
    comment: Comment | None = None  # where it is not the file's, as in a Vue script
    markable: bool = True
    wanted: bool = True  # large enough for a new number; a smaller one may keep an old number


class Unit(NamedTuple):
    """Top-level statements that no marker may part, with the comments above them."""

    start: int
    end: int
    code_start: int
    kind: str  # import, assignment, main, wrapper or statement
    names: tuple[str, ...]
    banner: str


@dataclass(slots=True, eq=False)
class Marker:
    """A start marker and its end marker. Damage may have taken either."""

    number: Number
    label: str = ""
    calls: str = ""  # the text after the label, such as " [calls: 2.2]"
    opens_at: int | None = None  # rows on disk
    closes_at: int | None = None
    comment: Comment | None = None
    padding_after: int = 0  # blank lines on the inner side of each
    padding_before: int = 0
    claimed: bool = False  # --adopt took it, so a person wrote it whatever it looks like
    start: int = 0  # the plain rows between the two
    end: int = 0

    @property
    def closed(self) -> bool:
        return self.opens_at is not None and self.closes_at is not None


class StoredNote(NamedTuple):
    """A note as its sidecar holds it. The text, reason and label are Markdown."""

    id: str
    kind: str  # observation, proposal, decision or superseded
    text: str
    why: str
    day: date | None
    label: str = ""  # of its section
    by: str = ""  # the id of the decision that superseded it


# These two are values. They are not frozen only because that triples the cost of making one.
@dataclass(slots=True, unsafe_hash=True)
class Sum:
    """The Sum cell. docs/formats.md gives the encoding."""

    code: str  # this and the shape are empty in a row that was stored with `last-edit = false`
    shape: str
    label: str
    text: str
    role: Role
    written: bool = False
    adopted: bool = False
    review: bool = False

    @property
    def content(self) -> str:
        """The best digest that it has of what the section holds."""
        return self.code or self.text


@dataclass(slots=True, unsafe_hash=True)
class Row:
    """A row of the sidecar's table, or one that was set aside under it."""

    number: Number
    cell: str  # the description, as Markdown
    edited: date | None
    sum: Sum | None
    extra: tuple[str, ...] = ()  # cells of the user's own columns
    lines: str = ""
    line: int = field(default=0, compare=False)  # 1-based, in the sidecar
    notes: tuple[StoredNote, ...] = ()


@dataclass(slots=True, eq=False)
class PreviousSection:
    """What an earlier run left of one section: its markers, its row, or both."""

    number: Number
    marker: Marker | None = None
    row: Row | None = None
    aside: bool = False
    span: Span | None = None  # the code that it turned out to mean
    own_label: bool = False  # a person wrote the marker's label
    adopted: bool = False  # a person chose its number and place
    doubtful: bool = False  # `span` has its place, but nothing shows that it is the same code

    @property
    def sum(self) -> Sum | None:
        return self.row.sum if self.row else None

    @property
    def label(self) -> str:
        return self.marker.label if self.marker else ""


@dataclass(slots=True, eq=False)
class PlannedSection:
    """A section in its final place."""

    span: Span
    start: int
    end: int
    previous: PreviousSection | None = None
    number: Number = ()
    parent: "PlannedSection | None" = None
    children: list["PlannedSection"] = field(default_factory=list)
    calls: list["PlannedSection"] = field(default_factory=list)
    is_marked: bool = False  # the plan writes markers for it

    @property
    def marker(self) -> Marker | None:
        return self.previous.marker if self.previous else None

    @property
    def owner(self) -> "PlannedSection":
        """Itself or, for a step, the function or group that it is a step of."""
        return self.parent.owner if self.span.kind == "step" and self.parent else self

    @property
    def adopted(self) -> bool:
        return self.previous is not None and self.previous.adopted
