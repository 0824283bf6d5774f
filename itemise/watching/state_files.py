"""The lock, status and log of a project's one watcher, kept outside the project.

The system releases the lock when its holder dies, and a watcher is asked to stop through a file.
So no process id is ever trusted, and none is signalled.
"""

import json
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from itemise.core.errors import UsageError
from itemise.workspace.git import repository_of
from itemise.workspace.locks import when_let_go
from itemise.workspace.user_state import StrippedFiles, state_path

_POLL_SECONDS = 0.05
_LOCK_SECONDS = 1  # `--status` holds the lock for an instant
_STOP_SECONDS = 30


@dataclass(slots=True)
class Status:
    pid: int | None = None
    state: str = "starting"  # then "catching up", "watching" or "paused"
    paths: list[str] = field(default_factory=list)
    log: str | None = None
    problems: list[str] = field(default_factory=list)  # why anything is not being kept fresh


class StateFiles:
    def __init__(self, project: Path) -> None:
        self.project = project
        self._folder = state_path("watch", project)
        self.stripped = StrippedFiles(project)
        self.log = self._folder / "watch.log"
        self.errors = self._folder / "errors.log"
        self._status = self._folder / "status.json"
        self._stop = self._folder / "stop.request"
        self._lock = self._folder / "watch.lock"

    def prepare(self) -> None:
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise UsageError(f"{self._folder} cannot be made: {error.strerror}") from None

    @contextmanager
    def held(self) -> Iterator[None]:
        self.prepare()
        try:
            lock = FileLock(self._lock).acquire(timeout=_LOCK_SECONDS)
        except Timeout:
            raise self.taken() from None
        except OSError as error:
            raise UsageError(f"{self._lock} cannot be locked: {error.strerror}") from None
        with lock:
            self._stop.unlink(missing_ok=True)
            # A new watcher is a request to itemise, whatever was stripped under the last.
            shutil.rmtree(self.stripped.folder, ignore_errors=True)
            self.stripped.folder.mkdir(exist_ok=True)
            self.publish(Status(os.getpid()))
            try:
                yield
            finally:
                shutil.rmtree(self.stripped.folder, ignore_errors=True)

    def taken(self) -> UsageError:
        return UsageError(f"{self.project} has a watcher already; `itemise watch --stop` ends it")

    def publish(self, status: Status) -> None:
        with suppress(OSError):  # a full disk is no reason to stop watching
            staged = self._status.with_suffix(".new")
            staged.write_text(json.dumps(asdict(status)), "utf-8")
            when_let_go(lambda: staged.replace(self._status))

    def status(self) -> Status | None:
        """None if no watcher is running."""
        if not self._folder.is_dir():
            return None
        with suppress(Timeout), FileLock(self._lock, timeout=0):
            self._status.unlink(missing_ok=True)
            return None
        try:
            return Status(**json.loads(self._status.read_bytes()))
        except (OSError, ValueError, TypeError):
            return Status()

    def is_asked_to_stop(self) -> bool:
        return self._stop.exists()

    def stop(self) -> bool:
        """Ask the watcher to end, and wait until it has. False if there is none."""
        if (first := self.status()) is None:
            return False
        deadline = time.monotonic() + _STOP_SECONDS
        while (status := self.status()) and first.pid in (None, status.pid):
            if time.monotonic() > deadline:
                raise UsageError(f"the watcher, process {status.pid}, does not respond; kill it")
            self._stop.touch()
            time.sleep(_POLL_SECONDS)
        return True


def nearest_state_files(folder: Path) -> StateFiles:
    """The nearest that is held. No settings are read, so broken ones cannot hide a watcher."""
    repository = repository_of(folder)
    candidates = map(StateFiles, [repository] if repository else (folder, *folder.parents))
    return next((files for files in candidates if files.status()), StateFiles(repository or folder))
