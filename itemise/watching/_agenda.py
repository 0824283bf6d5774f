"""Which files need a look, and when."""

import time
from dataclasses import dataclass
from math import inf
from pathlib import Path
from typing import NamedTuple

from itemise._files import Change
from itemise._settings import Settings

# The events of one save come within the first. A file that never rests is looked at all the same.
_COALESCE_SECONDS, _LONGEST_WAIT = 0.04, 0.5


class Sight(NamedTuple):
    """A file and its sidecar by their digests, with the settings that they were under."""

    source: bytes
    sidecar: bytes | None
    settings: Settings


@dataclass(slots=True)
class Errand:
    """A file from its first event until it is at rest again. Times are monotonic."""

    due: float
    changed: float | None = None  # when it last did; None until a file from a scan is looked at
    unseen_since: float | None = None  # the first event that no look has followed
    seen: Sight | None = None
    wants_draft: bool = False
    draft: Change | None = None  # the last write of its sidecar, made before it had settled
    draft_holds: bool = False  # whether a later draft builds on that one, or replaces it
    former_names: tuple[Path, ...] = ()  # latest first
    was_offered: bool = False  # it lacks a sidecar or a source, and one has been looked for
    failures: int = 0
    is_catch_up: bool = False  # found at the start, and not touched since


class Agenda:
    def __init__(self) -> None:
        self.errands: dict[Path, Errand] = {}
        self.backlog: dict[Path, None] = {}  # found by a scan, and taken when nothing is due

    def heard(self, path: Path, *, is_source: bool = True) -> Errand:
        now = time.monotonic()
        self.backlog.pop(path, None)
        errand = self.errands.setdefault(path, Errand(now, now))
        errand.unseen_since = errand.unseen_since or now
        errand.due = min(now + _COALESCE_SECONDS, errand.unseen_since + _LONGEST_WAIT)
        if is_source:
            errand.changed, errand.is_catch_up, errand.failures = now, False, 0
        return errand

    def found(self, path: Path) -> None:
        if path in self.errands:
            self.heard(path, is_source=False)
        else:
            self.backlog[path] = None

    def due(self) -> list[Path]:
        """The latest first, so that a save does not wait for the rest of a checkout."""
        now = time.monotonic()
        times = {path: errand.due for path, errand in self.errands.items() if errand.due <= now}
        return sorted(times, key=times.__getitem__, reverse=True)

    def take_from_backlog(self, *, is_catch_up: bool) -> Path:
        path, _ = self.backlog.popitem()
        self.errands[path] = Errand(time.monotonic(), is_catch_up=is_catch_up)
        return path

    def is_catching_up(self) -> bool:
        """Whether a file that was found at the start is about to have its turn."""
        soon = time.monotonic() + 1
        return any(errand.is_catch_up and errand.due < soon for errand in self.errands.values())

    def next_due(self) -> float:
        soonest = min((errand.due for errand in self.errands.values()), default=inf)
        return 0 if self.backlog else soonest
