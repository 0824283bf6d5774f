"""What the operations return. Lines are 1-based and inclusive, in the file as it is on disk."""

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from itemise.core.show_results import Link, Message, Section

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
class FileReport:
    path: str
    status: Status
    sections: int = 0
    written: tuple[str, ...] = ()  # paths written or removed, or that a dry run would
    renumbered: tuple[tuple[str, str], ...] = ()
    messages: tuple[Message, ...] = ()
    diff: str = ""  # of a dry run
    # For a file that is itemised for the first time, the lines that it had and those added.
    _growth: tuple[int, int] | None = field(default=None, repr=False, compare=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    files: tuple[FileReport, ...]
    _is_first: bool = field(default=False, repr=False, compare=False)  # and there are no settings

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
class ChangedLine:
    sign: Literal["-", "+"]
    line: int  # in the older version for a line that was removed, and else in the newer
    text: str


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
    called_by: tuple[str, ...]  # numbers in the same file
    old_name: str | None = None  # if it was renamed or moved
    # The first few, from any file. If it was removed or renamed, those that still use the old name.
    callers: tuple[Link, ...] = field(default=(), compare=False)
    more_callers: int = field(default=0, compare=False)
    patch: tuple[ChangedLine, ...] = ()  # if it was asked for
    _lost_name: bool = field(default=False, repr=False, compare=False)
    _searched_project: bool = field(default=True, repr=False, compare=False)
    _written_name: str = field(default="", repr=False, compare=False)

    def _as_written(self) -> "Change":
        """Scopes and handoffs know a step by the name that it has in an address."""
        return replace(self, name=self._written_name or self.name)


@dataclass(frozen=True, slots=True, kw_only=True)
class Diff:
    changes: tuple[Change, ...]
    refused: tuple[Message, ...]
    skipped: tuple[Message, ...] = ()  # the other files that changed, and why no section is named
