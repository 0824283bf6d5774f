"""File events from watchdog, reduced to the few kinds that matter."""

import errno
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import NamedTuple

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver, ObservedWatch
from watchdog.observers.polling import PollingObserver

from itemise.core.errors import UsageError
from itemise.core.settings import SUFFIX
from itemise.parsers.registry import could_be_source
from itemise.watching.folders import Watches
from itemise.watching.macos import mac_observer
from itemise.watching.options import WatchOptions

_RULES = ("itemise.toml", "pyproject.toml", ".gitignore", "CLAUDE.md")
# Reading a file raises events too, and those are left out so that they cost nothing.
_WANTED: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileAttribEvent,
    events.FileClosedEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
    events.EventsLostEvent,
]
_LIMITS = {errno.ENOSPC: "max_user_watches", errno.EMFILE: "max_user_instances"}


class WatchLimitError(UsageError):
    def __init__(self, code: int) -> None:
        super().__init__(
            f"the system's limit on watches is reached; raise fs.inotify.{_LIMITS[code]} with "
            "sysctl, or use --poll"
        )


class EventKind(Enum):
    SOURCE = auto()
    SIDECAR = auto()
    FOLDER = auto()
    RULES = auto()
    LOST = auto()


class FileEvent(NamedTuple):
    kind: EventKind
    path: Path
    origin: Path | None = None  # what it was called before a rename


class EventListener(events.FileSystemEventHandler):
    def __init__(self, project: Path, options: WatchOptions) -> None:
        self._project, self._options = project, options
        self._events: SimpleQueue[FileEvent] = SimpleQueue()
        self._observer: BaseObserver | None = None
        self._watches: dict[tuple[Path, bool, int], ObservedWatch] = {}
        self._complaints = _LimitErrors()
        logging.getLogger("watchdog").addHandler(self._complaints)

    def listen_to(self, watches: Watches) -> bool:
        """Watch these folders and no others. True if any was not watched before."""
        if sys.platform != "linux" and not self._options.polls:
            # There a tree costs one watch whatever its size, and on Windows a watched folder
            # stops its parent being renamed.
            watches = {self._project: True}
        # By inode too, since a watch does not pass to another folder of the same name.
        wanted = {(folder, is_deep, _inode(folder)) for folder, is_deep in watches.items()}
        if self._observer is None:
            polls, seconds = self._options.polls, self._options.poll_seconds
            self._observer = PollingObserver(timeout=seconds) if polls else _system_observer()
            self._observer.start()
        dead = {emitter.watch for emitter in self._observer.emitters if not emitter.is_alive()}
        for key, watch in list(self._watches.items()):
            if key not in wanted or watch in dead:
                self._observer.unschedule(self._watches.pop(key))
        added = wanted - self._watches.keys()
        for key in added:
            try:
                self._watches[key] = self._observer.schedule(
                    self, str(key[0]), recursive=key[1], event_filter=_WANTED
                )
            except OSError as error:  # a folder that is gone or unreadable is the walk's to report
                if error.errno in _LIMITS:
                    raise WatchLimitError(error.errno) from None
        return bool(added)

    def is_sound(self) -> bool:
        """Whether every watch still runs, on the folder that it was meant for."""
        if self._complaints.limit:
            raise WatchLimitError(self._complaints.limit)
        emitters = self._observer.emitters if self._observer else ()
        return all(emitter.is_alive() for emitter in emitters) and all(
            _inode(folder) == inode for folder, _, inode in self._watches
        )

    def reaches(self, folder: Path) -> bool:
        """Whether a watch above this folder takes in all that is in it."""
        return any(is_deep and top in folder.parents for top, is_deep, _ in self._watches)

    def turn_to_polling(self) -> None:
        self.close()
        self._options.polls, self._complaints.limit = True, 0

    def close(self) -> None:
        if self._observer:
            self._observer.stop()
            self._observer.join()
        self._observer, self._watches = None, {}

    def take(self, timeout: float) -> Iterator[FileEvent]:
        """The events so far, waiting for one if there is none."""
        with suppress(Empty):
            yield self._events.get(timeout=timeout)
            for _ in range(self._events.qsize()):
                yield self._events.get_nowait()

    def dispatch(self, event: events.FileSystemEvent) -> None:
        path = Path(os.fsdecode(event.src_path))
        if isinstance(event, events.EventsLostEvent):
            self._events.put(FileEvent(EventKind.LOST, path))
            return
        if kind := self._kind(path, is_folder=event.is_directory):
            self._events.put(FileEvent(kind, path))
        # An atomic save arrives as a move alone, from a name that is of no interest.
        if event.dest_path:
            destination = Path(os.fsdecode(event.dest_path))
            if kind := self._kind(destination, is_folder=event.is_directory):
                self._events.put(FileEvent(kind, destination, path))

    def _kind(self, path: Path, *, is_folder: bool) -> EventKind | None:
        if ".git" in path.parts[len(self._project.parts) : -1]:
            return EventKind.RULES if path.parts[-2:] == ("info", "exclude") else None
        if is_folder:
            return EventKind.FOLDER
        if path.name in _RULES:
            return EventKind.RULES
        if path.name.endswith(SUFFIX):
            return EventKind.SIDECAR
        return EventKind.SOURCE if could_be_source(path) else None


def _system_observer() -> BaseObserver:
    if sys.platform == "darwin":
        with suppress(ImportError):  # watchdog was built without FSEvents, and does not use them
            return mac_observer()
    return Observer()


def _inode(folder: Path) -> int:
    try:
        return folder.stat().st_ino
    except OSError:
        return 0


class _LimitErrors(logging.Handler):
    """When a new folder takes it over the limit, watchdog only logs that."""

    limit = 0

    def emit(self, record: logging.LogRecord) -> None:
        for cause in (*(record.args or ()), *(record.exc_info or ())):
            if isinstance(cause, OSError) and cause.errno in _LIMITS:
                self.limit = cause.errno
