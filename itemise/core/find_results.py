"""The results of `find`."""

from dataclasses import dataclass, field

from itemise.core.show_results import Message, Section


@dataclass(frozen=True, slots=True, kw_only=True)
class Match:
    path: str
    section: Section
    score: float  # comparable only within one answer
    _clue: str = field(default="", repr=False, compare=False)  # its best, beside shared words


@dataclass(frozen=True, slots=True, kw_only=True)
class Found:
    results: tuple[Match, ...]  # best first
    searched: int = 0  # files
    refused: tuple[Message, ...] = ()
    skipped: tuple[Message, ...] = ()
    _unread: tuple[Message, ...] = field(default=(), repr=False, compare=False)
