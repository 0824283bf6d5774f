"""Keeping other itemise processes out of a folder, and waiting for other programs to let go."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

# Windows' errors for a file that another program has open: access denied, sharing and lock.
_IN_USE = (5, 32, 33)
_WAITS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.6)


@contextmanager
def locked(folders: set[Path]) -> Iterator[None]:
    lock = _lock_by_file if sys.platform == "win32" else _lock_folder
    with ExitStack() as held:
        for folder in sorted(folders):
            lock(folder, held)
        yield


def _lock_folder(folder: Path, held: ExitStack) -> None:
    """Locking the folder itself leaves no file behind."""
    assert sys.platform != "win32"
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    held.callback(os.close, descriptor)
    with suppress(OSError):  # some network file systems have no locks
        fcntl.flock(descriptor, fcntl.LOCK_EX)


def _lock_by_file(folder: Path, held: ExitStack) -> None:
    """Windows cannot lock a folder, so a file outside the project stands for it."""
    from filelock import FileLock

    from itemise.workspace.user_state import state_path

    held.enter_context(FileLock(state_path("locks", folder)))


def when_let_go(step: Callable[[], object]) -> None:
    """Windows will not rename or delete a file while a virus scanner or an indexer reads it."""
    for seconds in _WAITS:
        try:
            step()
            return
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _IN_USE:
                raise
        time.sleep(seconds)
    step()
