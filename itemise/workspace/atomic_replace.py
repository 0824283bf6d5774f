"""Replacing a file without overwriting a save that another program makes at the same moment.

Linux can exchange two files in one step, so what was displaced can be read and put back, and its
leases tell whether anyone has that file open for writing. Elsewhere there is only the rename.
"""

import errno
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from itemise.core.errors import ChangedMeanwhileError
from itemise.workspace.locks import when_let_go

_AT_FDCWD, _RENAME_EXCHANGE = -100, 2


def replace(path: Path, before: bytes | None, staged: Path, after: bytes) -> None:
    """Put `staged`, which holds `after`, in the place of `path`, which should hold `before`."""
    if sys.platform != "linux" or before is None:
        when_let_go(lambda: _replace_if_unchanged(path, before, staged))
        return
    try:
        with _watching_for_writers(path, staged) as has_writer:
            if path.read_bytes() != before:
                raise ChangedMeanwhileError
            if not _exchange(path, staged):
                staged.replace(path)
                return
            # A writer that found the old file just before the exchange may be waiting for our core.
            os.sched_yield()
            if staged.read_bytes() != before or has_writer():
                _put_back(path, staged, after)
                raise ChangedMeanwhileError
            staged.unlink()
    except FileNotFoundError:
        raise ChangedMeanwhileError from None


def _replace_if_unchanged(path: Path, before: bytes | None, staged: Path) -> None:
    """Whatever held up an earlier attempt may have been an editor's save."""
    if (path.read_bytes() if path.exists() else None) != before:
        raise ChangedMeanwhileError
    staged.replace(path)


def _put_back(path: Path, displaced: Path, ours: bytes) -> None:
    """Undo an exchange. Whatever has taken the place of `ours` since is newer still, and wins."""
    while True:
        theirs = displaced.read_bytes()
        _exchange(path, displaced)
        if displaced.read_bytes() == ours:
            return
        ours = theirs


def _exchange(first: Path, second: Path) -> bool:
    """False where the C library or the file system cannot."""
    import ctypes

    if (renameat2 := _renameat2()) is None:
        return False
    if renameat2(_AT_FDCWD, bytes(first), _AT_FDCWD, bytes(second), _RENAME_EXCHANGE) == 0:
        return True
    if ctypes.get_errno() == errno.ENOENT:
        raise FileNotFoundError
    return False


@cache
def _renameat2() -> Callable[..., int] | None:
    import ctypes

    return getattr(ctypes.CDLL(None, use_errno=True), "renameat2", None)


@contextmanager
def _watching_for_writers(path: Path, staged: Path) -> Iterator[Callable[[], bool]]:
    """Hold up whoever opens `path` to write. Gives a test of whether anyone has tried."""
    has_writer: Callable[[], bool] | None = None
    with path.open("rb", buffering=0) as file:
        try:
            has_writer = _lease(file.fileno())
        except BlockingIOError:
            # Network file systems give this answer for every file, even one that is ours alone.
            with suppress(OSError), staged.open("rb", buffering=0) as ours:
                _lease(ours.fileno())
                cause = f"another program has {path.name} open for writing; close it there"
                raise ChangedMeanwhileError(cause) from None
        except OSError:
            pass  # it is someone else's file, or the file system has no leases
        yield has_writer or (lambda: False)


def _lease(descriptor: int) -> Callable[[], bool]:
    assert sys.platform == "linux"
    import fcntl
    import signal

    # The holder is told of a writer by a signal, and the default one would end the process.
    fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
    fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    return lambda: fcntl.fcntl(descriptor, fcntl.F_GETLEASE) != fcntl.F_RDLCK
