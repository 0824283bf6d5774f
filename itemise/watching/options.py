"""How a watcher was asked to behave, and the waits that follow from that."""

from dataclasses import dataclass

_FILES_POLLED_A_SECOND = 2000
# Half a second of this is watchdog's, which holds back a move while it looks for its other half.
_LAG_SECONDS = 0.7


@dataclass(slots=True)
class WatchOptions:
    settle: float
    sidecars_only: bool
    polls: bool
    poll_seconds: float = 1

    def pace_for(self, files: int) -> None:
        """Poll a large project less often, so that it takes no larger share of a core."""
        self.poll_seconds = max(self.poll_seconds, files / _FILES_POLLED_A_SECOND)

    @property
    def markers(self) -> bool | None:
        """None leaves it to the settings."""
        return False if self.sidecars_only else None

    @property
    def lag(self) -> float:
        """How far apart the two halves of a rename may be heard."""
        return _LAG_SECONDS + self.poll_seconds * self.polls

    @property
    def grace(self) -> float:
        """How long a source may be missing before it counts as deleted."""
        return max(self.settle, self.lag) + self.lag
