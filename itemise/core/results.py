"""What the operations return. Lines are 1-based and inclusive, in the file as it is on disk."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from itemise.core.show_results import Message, Section

Status = Literal["changed", "unchanged", "skipped", "refused"]


@dataclass(frozen=True, slots=True, kw_only=True)
class FileIndex:
    path: str
    language: str
    itemised: bool
    sections: tuple[Section, ...]
    _notices: tuple[Message, ...] = field(default=(), repr=False, compare=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class Listing:
    files: tuple[FileIndex, ...]
    refused: tuple[Message, ...]
    skipped: tuple[Message, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Match:
    path: str
    section: Section
    score: float  # comparable only within one answer


@dataclass(frozen=True, slots=True, kw_only=True)
class Found:
    results: tuple[Match, ...]  # best first
    searched: int = 0  # files
    refused: tuple[Message, ...] = ()
    skipped: tuple[Message, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class FileReport:
    path: str
    status: Status
    sections: int = 0
    written: tuple[str, ...] = ()  # paths written or removed, or that a dry run would
    renumbered: tuple[tuple[str, str], ...] = ()
    messages: tuple[Message, ...] = ()
    diff: str = ""  # of a dry run


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    files: tuple[FileReport, ...]

    @property
    def ok(self) -> bool:
        return not any(file.status == "refused" for file in self.files)


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    code: str
    severity: Literal["error", "warning"]
    path: str
    line: int
    number: str | None
    message: str  # the cause, and how to mend it
    mend: str = ""  # the command that the message names


class _Tile(NamedTuple):
    """A section on the audit's map."""

    number: str
    description: str
    start: int
    end: int


class _MappedFile(NamedTuple):
    path: str
    lines: int
    tiles: list[_Tile]
    findings: list[Finding]


@dataclass(frozen=True, slots=True, kw_only=True)
class Audit:
    findings: tuple[Finding, ...]
    checked: int
    refused: tuple[Message, ...]
    skipped: tuple[Message, ...]
    notes: tuple[str, ...] = ()  # what could not be judged
    _mapped: tuple[_MappedFile, ...] = field(default=(), repr=False, compare=False)

    @property
    def ok(self) -> bool:
        return not self.refused and not any(f.severity == "error" for f in self.findings)


@dataclass(frozen=True, slots=True, kw_only=True)
class Change:
    """`number`, `start` and `end` are today's, or for a removed section those that it had."""

    path: str
    number: str
    name: str
    kind: str
    change: Literal["added", "changed", "removed"]
    start: int
    end: int
    called_by: tuple[str, ...]
    old_name: str | None = None  # if it was renamed or moved
    _callers: tuple[str, ...] = field(default=(), repr=False, compare=False)  # their names


@dataclass(frozen=True, slots=True, kw_only=True)
class Diff:
    changes: tuple[Change, ...]
    refused: tuple[Message, ...]
