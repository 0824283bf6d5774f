"""Which files need a look, and when."""

import time
from dataclasses import dataclass
from math import inf
from pathlib import Path
from typing import NamedTuple

from itemise.core.settings import Settings
from itemise.workspace.files import FileWrite

# The events of one save come within the first. A file that never rests is looked at all the same.
_COALESCE_SECONDS, _LONGEST_WAIT = 0.04, 0.5


class FileDigests(NamedTuple):
    """A file and its sidecar by their digests, with the settings that they were under."""

    source: bytes
    sidecar: bytes | None
    settings: Settings


@dataclass(slots=True)
class PendingFile:
    """A file from its first event until it is at rest again. Times are monotonic."""

    due: float
    changed: float | None = None  # when it last did; None until a file from a scan is looked at
    unseen_since: float | None = None  # the first event that no look has followed
    seen: FileDigests | None = None
    wants_draft: bool = False
    draft: FileWrite | None = None  # the last write of its sidecar, made before it had settled
    draft_holds: bool = False  # whether a later draft builds on that one, or replaces it
    former_names: tuple[Path, ...] = ()  # latest first
    was_looked_for: bool = False  # it lacks a sidecar or a source, and one has been looked for
    failures: int = 0
    is_catch_up: bool = False  # found at the start, and not touched since


class FileQueue:
    def __init__(self) -> None:
        self.pending: dict[Path, PendingFile] = {}
        self.backlog: dict[Path, None] = {}  # found by a scan, and taken when nothing is due

    def add_changed(self, path: Path, *, is_source: bool = True) -> PendingFile:
        now = time.monotonic()
        self.backlog.pop(path, None)
        pending = self.pending.setdefault(path, PendingFile(now, now))
        pending.unseen_since = pending.unseen_since or now
        pending.due = min(now + _COALESCE_SECONDS, pending.unseen_since + _LONGEST_WAIT)
        if is_source:
            pending.changed, pending.is_catch_up, pending.failures = now, False, 0
        return pending

    def found(self, path: Path) -> None:
        if path in self.pending:
            self.add_changed(path, is_source=False)
        else:
            self.backlog[path] = None

    def due(self) -> list[Path]:
        """The latest first, so that a save does not wait for the rest of a checkout."""
        now = time.monotonic()
        times = {path: pending.due for path, pending in self.pending.items() if pending.due <= now}
        return sorted(times, key=times.__getitem__, reverse=True)

    def take_from_backlog(self, *, is_catch_up: bool) -> Path:
        path, _ = self.backlog.popitem()
        self.pending[path] = PendingFile(time.monotonic(), is_catch_up=is_catch_up)
        return path

    def is_catching_up(self) -> bool:
        """Whether a file that was found at the start is about to have its turn."""
        soon = time.monotonic() + 1
        return any(pending.is_catch_up and pending.due < soon for pending in self.pending.values())

    def next_due(self) -> float:
        soonest = min((pending.due for pending in self.pending.values()), default=inf)
        return 0 if self.backlog else soonest
