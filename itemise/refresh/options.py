"""What a refresh is asked to do."""

from dataclasses import dataclass
from datetime import date
from enum import Enum, auto

from itemise.core.model import Number, Row
from itemise.workspace.walk import Target


class Mode(Enum):
    REQUESTED = auto()  # the user named the file, or a folder that holds it
    UPKEEP = auto()  # nobody asked for the file, so it stays as itemised as it is
    INTERIM = auto()  # upkeep between an agent's edits: only the sidecar is written


@dataclass(frozen=True, slots=True)
class Options:
    today: date
    mode: Mode = Mode.REQUESTED
    markers: bool | None = None  # None leaves it to the settings
    renumber: bool = False
    prune: bool = False
    adopt: bool = False
    remove_markers: bool = False

    def allows_markers(self, target: Target) -> bool:
        wanted = target.settings.markers if self.markers is None else self.markers
        return wanted and not self.remove_markers

    def writes_markers(self, target: Target) -> bool:
        return self.allows_markers(target) and self.mode is not Mode.INTERIM


@dataclass(frozen=True, slots=True)
class Transfer:
    """What code that moved between files brings to one file, or takes from it."""

    incoming: tuple[Row, ...] = ()
    departed: tuple[Row, ...] = ()  # set-aside rows that another file has taken
    pasted_markers: frozenset[Number] = frozenset()
