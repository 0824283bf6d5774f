"""Remembering what files lately lost and gained, so a description can follow a cut and paste."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from itemise.core.model import Marker, Row
from itemise.core.results import FileReport
from itemise.core.show_results import Message
from itemise.refresh.moves import follow_moves
from itemise.refresh.outcome import Outcome
from itemise.workspace.walk import Target

# How long after a cut or a paste its other half may be saved, and bounds on what is remembered.
_MEMORY_SECONDS = 600
_FILES, _SECTIONS = 32, 256


@dataclass(slots=True)
class _RecentChange:
    target: Target
    when: float = 0
    added: list[str] = field(default_factory=list)
    lost: list[Row] = field(default_factory=list)
    lookalikes: Sequence[Marker] = ()


class RecentMoves:
    def __init__(self) -> None:
        self._recent: dict[Path, _RecentChange] = {}  # oldest first
        self._aside: dict[Path, tuple[Target, Sequence[Row]]] = {}
        self._passed_over: dict[Path, Target] = {}
        self.has_news = False

    def pass_over(self, target: Target) -> None:
        """A file that is too short to itemise may still be where code has gone."""
        self._passed_over[target.path] = target
        self.has_news |= bool(self._aside)

    def note(self, target: Target, outcome: Outcome) -> None:
        path = target.path
        self._passed_over.pop(path, None)
        self._aside.pop(path, None)
        if outcome.aside:
            self._aside[path] = target, outcome.aside
        if outcome.added or outcome.just_lost:
            earlier = self._recent.pop(path, None) or _RecentChange(target)
            # Code that came and has left again must not make this file seem its home.
            left = {row.sum.label for row in outcome.just_lost if row.sum}
            stayed = [new for new in earlier.added if new.partition(" ")[0] not in left]
            added = [*stayed[-_SECTIONS:], *outcome.added]
            lost = [*earlier.lost[-_SECTIONS:], *outcome.just_lost]
            self._recent[path] = _RecentChange(target, time.monotonic(), added, lost)
        if path in self._recent:
            self._recent[path].lookalikes = outcome.lookalikes
        self.has_news |= path in self._recent or path in self._aside

    def rename(self, old: Path, target: Target) -> None:
        if change := self._recent.pop(old, None):
            self._recent[target.path] = replace(change, target=target)

    def forget(self, path: Path, *, may_be_renamed: bool = False) -> None:
        self._aside.pop(path, None)
        self._passed_over.pop(path, None)
        if not may_be_renamed:
            self._recent.pop(path, None)

    def follow(
        self,
        orphans: list[Target],
        refresh: Callable[..., Outcome],
        may_write: Callable[[Target], bool],
    ) -> list[Message]:
        """Do for the files that are remembered what `update` does for the files of one run."""
        oldest = time.monotonic() - _MEMORY_SECONDS
        recent = [change for change in self._recent.values() if change.when > oldest]
        self._recent = {change.target.path: change for change in recent[-_FILES:]}
        self.has_news = False
        known = {path: _RecentChange(target) for path, (target, _) in self._aside.items()}
        known |= {change.target.path: change for change in recent}
        outcomes = {
            change.target: Outcome(
                FileReport(path=change.target.shown, status="unchanged"),
                added=change.added,
                aside=self._aside[path][1] if path in self._aside else [],
                just_lost=change.lost,
                lookalikes=change.lookalikes,
            )
            for path, change in known.items()
            if may_write(change.target)
        }
        passed_over = filter(may_write, self._passed_over.values())
        reports = follow_moves(outcomes, orphans, passed_over, refresh)
        return [message for report in reports.values() for message in report.messages]
