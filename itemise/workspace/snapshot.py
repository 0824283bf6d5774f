"""What a project's files hold now, for a question that writes nothing.

A file is read again only if its stamp differs: its size, mtime, ctime or inode. No program can set
a ctime, so the one way to change a file and keep its stamp is to do so within the same tick of the
file system's clock. As in git, a stamp that is so young is therefore never kept.
"""

import marshal
import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from itemise.core.errors import RefusedError
from itemise.core.settings import SUFFIX
from itemise.workspace import files
from itemise.workspace.cache import Cache, digest, key_from

Value = TypeVar("Value")
Gist = Callable[[str], bytes]  # as much of a path's content as matters; empty if it is unreadable

INDEX = "index"  # the cache that all questions share
NO_FILE = b"-"
# In nanoseconds. Linux ticks at least 100 times a second, and FAT every two seconds.
_TICK, _COARSE_TICK = 50_000_000, 2_100_000_000
_MISSING = -1  # which `hash` never gives


class Snapshot:
    def __init__(self, top: Path | None) -> None:
        """With no `top`, nothing is kept, and every file is read."""
        self.top, self.cache = top, Cache(top, INDEX)
        self._stamps: dict[str, int | None] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.cache.close()

    def digests(self, folder: str, name: str, paths: list[str]) -> list[bytes]:
        """Of each file's bytes. The stamps of the list are kept under a folder and a name."""
        return self._gists(folder, name, paths, _file_digest)

    def remembered(
        self,
        folder: str,
        name: str,
        question: object,
        answer: Callable[[], tuple[Value, Callable[[], list[str]] | None]],
        gist: Gist,
        holds: Callable[[Value], bool] = lambda _: True,
    ) -> Value:
        """An earlier answer, if each path that it turned on still has the same gist.

        `answer` also gives a function that lists those paths, or None if the answer is not to
        be kept.
        """
        if table := self._table(folder, name):
            gists = self._gists(folder, name, table[0], gist, table)
            earlier: Value | None = self.cache.load(folder, name, _key(question, table[0], gists))
            if earlier is not None and holds(earlier):
                return earlier
        started = time.time_ns()
        value, consulted = answer()
        if self.top and consulted:
            gists = list(map(gist, paths := consulted()))
            # Taken last, so they also show whether anything changed while it was being answered.
            stamps = [_stamp(path, started) for path in paths]
            if None not in stamps:
                self._keep_table(folder, name, paths, stamps, gists)
                packed = marshal.dumps(cast("Any", value))
                self.cache.write(folder, name, _key(question, paths, gists), packed)
        return value

    def _table(self, folder: str, name: str) -> Any:
        return self.cache.load(folder, f"stamps for {name}", key_from())

    def _keep_table(self, folder: str, name: str, *columns: Any) -> None:
        self.cache.write(folder, f"stamps for {name}", key_from(), marshal.dumps(columns))

    def _gists(
        self, folder: str, name: str, paths: list[str], gist: Gist, table: Any = None
    ) -> list[bytes]:
        if not self.top:
            return list(map(gist, paths))
        seen, now = self._stamps, time.time_ns()
        seen |= {path: _stamp(path, now) for path in paths if path not in seen}
        stamps = list(map(seen.__getitem__, paths))
        old_paths, old_stamps, gists = table or self._table(folder, name) or ([], [], [])
        if (paths, stamps) == (old_paths, old_stamps) and None not in stamps and all(gists):
            return list(gists)
        known = dict(zip(zip(old_paths, old_stamps, strict=True), gists, strict=True))
        gists = [
            (stamp is not None and known.get((path, stamp))) or gist(path)
            for path, stamp in zip(paths, stamps, strict=True)
        ]
        if (paths, stamps) != (old_paths, old_stamps):
            self._keep_table(folder, name, paths, stamps, gists)
        return gists


def _key(question: object, paths: list[str], gists: list[bytes]) -> bytes:
    return key_from(question, digest(os.fsencode("\0".join(paths))), digest(b"\0".join(gists)))


def _stamp(path: str, now: int) -> int | None:
    """None if it cannot be trusted. On Windows, a ctime is only the time of creation."""
    try:
        status = os.stat(path)  # noqa: PTH116  (a Path would double the cost)
    except (FileNotFoundError, NotADirectoryError):
        return _MISSING
    except OSError:
        return None
    changed = status.st_ctime_ns
    if now - changed < (_TICK if changed % 10_000_000 else _COARSE_TICK) or os.name != "posix":
        return None
    return hash((status.st_size, status.st_mtime_ns, changed, status.st_ino))


def digest_of(data: bytes | None) -> bytes:
    return NO_FILE if data is None else digest(data)


def _file_digest(path: str) -> bytes:
    with suppress(RefusedError):
        if not (path.endswith(SUFFIX) and os.path.realpath(path) != path):
            return digest_of(files.read(Path(path)))
    return b""
