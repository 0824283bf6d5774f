"""Remembering what files lately lost and gained, so a description can follow a cut and paste."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from itemise._model import Marker, Row
from itemise._results import FileReport, Message
from itemise._walk import Target
from itemise.operations._moves import follow_moves
from itemise.operations._refresh import Options, Outcome

# How long after a cut or a paste its other half may be saved, and bounds on what is remembered.
_MEMORY_SECONDS = 600
_FILES, _SECTIONS = 32, 256


@dataclass(slots=True)
class _Traffic:
    target: Target
    when: float = 0
    added: list[str] = field(default_factory=list)
    lost: list[Row] = field(default_factory=list)
    lookalikes: list[Marker] = field(default_factory=list)


class Travels:
    def __init__(self) -> None:
        self._recent: dict[Path, _Traffic] = {}  # oldest first
        self._aside: dict[Path, tuple[Target, list[Row]]] = {}
        self.has_news = False

    def note(self, target: Target, outcome: Outcome) -> None:
        path = target.path
        self._aside.pop(path, None)
        if outcome.aside:
            self._aside[path] = target, outcome.aside
        if outcome.added or outcome.just_lost:
            earlier = self._recent.pop(path, None) or _Traffic(target)
            # Code that came and has left again must not make this file seem its home.
            left = {row.sum.label for row in outcome.just_lost if row.sum}
            stayed = [new for new in earlier.added if new.partition(" ")[0] not in left]
            added = [*stayed[-_SECTIONS:], *outcome.added]
            lost = [*earlier.lost[-_SECTIONS:], *outcome.just_lost]
            self._recent[path] = _Traffic(target, time.monotonic(), added, lost)
        if path in self._recent:
            self._recent[path].lookalikes = outcome.lookalikes
        self.has_news |= path in self._recent or path in self._aside

    def rename(self, old: Path, target: Target) -> None:
        if traffic := self._recent.pop(old, None):
            self._recent[target.path] = replace(traffic, target=target)

    def forget(self, path: Path, *, may_be_renamed: bool = False) -> None:
        self._aside.pop(path, None)
        if not may_be_renamed:
            self._recent.pop(path, None)

    def follow(
        self, orphans: list[Target], options: Options, may_write: Callable[[Target], bool]
    ) -> list[Message]:
        """Do for the files that are remembered what `update` does for the files of one run."""
        oldest = time.monotonic() - _MEMORY_SECONDS
        recent = [traffic for traffic in self._recent.values() if traffic.when > oldest]
        self._recent = {traffic.target.path: traffic for traffic in recent[-_FILES:]}
        self.has_news = False
        known = {path: _Traffic(target) for path, (target, _) in self._aside.items()}
        known |= {traffic.target.path: traffic for traffic in recent}
        outcomes = {
            traffic.target: Outcome(
                FileReport(path=traffic.target.shown, status="unchanged"),
                added=traffic.added,
                aside=self._aside[path][1] if path in self._aside else [],
                just_lost=traffic.lost,
                lookalikes=traffic.lookalikes,
            )
            for path, traffic in known.items()
            if may_write(traffic.target)
        }
        follow_moves(outcomes, orphans, options)
        return [message for outcome in outcomes.values() for message in outcome.report.messages]
