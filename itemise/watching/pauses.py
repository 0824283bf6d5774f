"""Reasons to write nothing for now, each of which is said once."""

import time
from dataclasses import dataclass, field
from pathlib import Path

from itemise.watching.log import WatchLog
from itemise.workspace.git_state import reason_to_wait

_WORTH_SAYING = 2.0  # seconds; most checkouts are over sooner


@dataclass(slots=True)
class _Wait:
    since: float
    paths: set[Path] = field(default_factory=set)
    said: str | None = None


class Pauses:
    def __init__(self, log: WatchLog) -> None:
        self._log = log
        self._waits: dict[Path, _Wait] = {}  # by repository
        self._reasons: dict[str, None] = {}

    def must_wait(self, path: Path, repository: Path | None) -> bool:
        """Whether the file must wait for git. If so, `released` gives it back."""
        if repository is None or not (repository in self._waits or reason_to_wait(repository)):
            return False
        self._waits.setdefault(repository, _Wait(time.monotonic())).paths.add(path)
        return True

    def released(self) -> list[Path]:
        paths: list[Path] = []
        for repository, wait in list(self._waits.items()):
            if (reason := reason_to_wait(repository)) is None:
                paths += self._waits.pop(repository).paths
                if wait.said:
                    self._log.write("resumed", "resumed, as git has finished")
            elif not wait.said and time.monotonic() > wait.since + _WORTH_SAYING:
                wait.said = reason
                self._log.write("paused", f"paused while {reason}")
        return paths

    def add(self, reason: str) -> None:
        """For a reason in the project's own files, such as settings that cannot be read."""
        if reason not in self._reasons:
            self._reasons[reason] = None
            self._log.write("paused", f"paused: {reason}")

    def clear(self, *, but: set[str]) -> None:
        """Drop the imposed reasons that a scan has not met again."""
        had = bool(self._reasons)
        self._reasons = {reason: None for reason in self._reasons if reason in but}
        if had and not self._reasons:
            self._log.write("resumed", "resumed")

    def reasons(self) -> list[str]:
        return [*self._reasons, *(wait.said for wait in self._waits.values() if wait.said)]
