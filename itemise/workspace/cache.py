"""What was made of each file, kept in the user's cache folder. A fault here costs only time."""

import marshal
import os
import sqlite3
import sys
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from itemise._version import __version__
from itemise.workspace.held_entries import HELD
from itemise.workspace.user_state import cache_folder
from itemise.workspace.walk import Target

_PACKAGE = Path(__file__).parents[1]
_SCHEMA = """
    PRAGMA page_size = 16384;
    PRAGMA cache_size = 16;
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS files (
        path BLOB, part TEXT, key BLOB, checksum INTEGER, data BLOB, PRIMARY KEY (path, part)
    )
"""
_SELECT = "SELECT checksum, CAST(data AS BLOB) FROM files WHERE path = ? AND part = ? AND key = ?"
_FAULTS = (OSError, sqlite3.Error, UnicodeError)
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_UNWRITABLE = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_CANTOPEN)
_WAIT_SECONDS = 2
_LOCKED_SECONDS = 30  # for so long after such a wait, this process does not wait again
_BATCH_BYTES = 1 << 20
_BATCH_ENTRIES = 200
_UNUSED_SECONDS = 30 * 86400

_locked_until: dict[Path, float] = {}


class CacheEntry(NamedTuple):
    key: bytes
    data: bytes


def key_of(target: Target, source: bytes, sidecar: bytes | None, *options: object) -> bytes:
    settings = target.settings
    shaping = settings.max_depth, settings.line_length, settings.last_edit
    facts = _program(), path_in_project(target), shaping
    digest = sha256(repr((facts, len(source), sidecar is None, options)).encode())
    digest.update(source)
    digest.update(sidecar or b"")
    return digest.digest()


def key_from(*facts: object) -> bytes:
    """For an entry that depends on these, and on the program."""
    return digest(repr((_program(), facts)).encode())


def digest(data: bytes) -> bytes:
    return sha256(data).digest()[:16]


def path_in_project(target: Target) -> str:
    """The same from whichever folder the command is run."""
    return "/".join(target.path.parts[len(target.settings.root.parts) :])


@cache
def _program() -> str:
    """Installs from git share a version number, so the package's own files are counted in."""
    files, folders = [], [str(_PACKAGE)]
    for folder in folders:
        for entry in os.scandir(folder):
            if entry.name.endswith((".py", ".scm")):
                files.append((entry.name, (status := entry.stat()).st_size, status.st_mtime_ns))
            elif entry.name != "__pycache__" and entry.is_dir():
                folders.append(entry.path)
    return sha256(repr((__version__, sys.version, sorted(files))).encode()).hexdigest()


class Cache:
    """One project's entries. With no project, or after a fault, it holds and keeps nothing.

    An entry is one part of what is known of a path. It is given only for the key that it was
    stored with, and a key stands for everything that the entry was made from.
    """

    def __init__(self, project: Path | None, name: str) -> None:
        self._file: Path | None = None
        self._database: sqlite3.Connection | None = None
        self._unsaved: list[tuple[bytes, str, bytes, int, bytes]] = []
        self._unsaved_bytes = 0
        self._may_rebuild = self._may_write = True
        if project is not None:
            # Two installs have different keys, and would overwrite each other in one file.
            suffix = sha256(os.fsencode(f"{project}\0{_PACKAGE}")).hexdigest()[:24]
            with suppress(OSError, RuntimeError):  # the latter if the user has no home folder
                self._file = cache_folder() / f"{name}-{suffix}.sqlite"
                self._open(self._file)

    @property
    def is_open(self) -> bool:
        return self._database is not None

    @contextmanager
    def reading(self) -> Iterator[None]:
        """One lock for many reads, since taking it costs as much as a read."""
        self._attempt("BEGIN")
        try:
            yield
        finally:
            self._attempt("COMMIT")

    def get(self, target: Target, key: bytes) -> bytes | None:
        return self.read(str(target.path), "named" * target.named, key)

    def put(self, target: Target, entry: CacheEntry) -> None:
        self.write(str(target.path), "named" * target.named, *entry)

    def read(self, path: str, part: str, key: bytes) -> bytes | None:
        if self._database:
            try:
                rows = self._database.execute(_SELECT, (os.fsencode(path), part, key)).fetchall()
            except _FAULTS as error:
                self._give_up(error)
                return None
            # SQLite does not notice damage inside a value.
            if rows and rows[0][1] and rows[0][0] == zlib.crc32(rows[0][1]):
                return bytes(rows[0][1])
        return None

    def load(
        self, path: str, part: str, key: bytes, unpack: Callable[[bytes], Any] = marshal.loads
    ) -> Any:
        """The entry, unpacked, or None. Later questions may share it, so leave it as it is."""
        value = HELD.get(place := (self._file, path, part), key)
        if value is None and (data := self.read(path, part, key)):
            HELD.add(place, key, value := unpack(data), len(data))
        return value

    def write(self, path: str, part: str, key: bytes, data: bytes) -> None:
        HELD.drop((self._file, path, part))
        self._unsaved.append((os.fsencode(path), part, key, zlib.crc32(data), data))
        self._unsaved_bytes += len(data)
        # Short writes, so that another run never waits while this one parses.
        if self._unsaved_bytes > _BATCH_BYTES or len(self._unsaved) >= _BATCH_ENTRIES:
            self.save()

    def forget_deleted(self, present: Iterable[Target | str]) -> None:
        with self._writing() as database:
            if database:
                rows = database.execute("SELECT DISTINCT CAST(path AS BLOB) FROM files").fetchall()
                others = {path for (path,) in rows if path}
                others -= {os.fsencode(p if isinstance(p, str) else p.path) for p in present}
                gone = [(path,) for path in others if not os.path.lexists(path)]
                database.executemany("DELETE FROM files WHERE path = ?", gone)

    def forget_parts(self, path: str, prefix: str, kept: Sequence[bytes]) -> None:
        """Those that start with `prefix`, unless their key is to be kept."""
        keys = ", ".join("?" * len(kept))
        statement = f"DELETE FROM files WHERE path = ? AND part GLOB ? AND key NOT IN ({keys})"
        with self._writing() as database:
            if database:
                database.execute(statement, (os.fsencode(path), f"{prefix}*", *kept))

    def save(self) -> None:
        rows, self._unsaved, self._unsaved_bytes = self._unsaved, [], 0
        with self._writing() as database:
            if database and rows:
                database.executemany("REPLACE INTO files VALUES (?, ?, ?, ?, ?)", rows)

    def close(self) -> None:
        self.save()
        self._disconnect()

    def _attempt(self, statement: str) -> None:
        if self._database:
            with suppress(sqlite3.Error):
                self._database.execute(statement)

    def _open(self, file: Path) -> None:
        if time.monotonic() < _locked_until.get(file, 0):
            return
        try:
            if not file.exists():
                _remove_unused(file.parent)
            self._database = sqlite3.connect(file, timeout=_WAIT_SECONDS)
            self._database.executescript(_SCHEMA)
        except _FAULTS as error:
            self._give_up(error)
        with suppress(OSError):
            os.utime(file)

    def _disconnect(self) -> None:
        if self._database:
            self._database.close()
            self._database = None

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection | None]:
        """A cache that is read-only or full can still be read."""
        database = self._database if self._may_write else None
        try:
            with database or nullcontext():
                yield database
        except _FAULTS as error:
            self._may_write = _code_of(error) not in _UNWRITABLE
            if self._may_write:
                self._give_up(error)

    def _give_up(self, error: Exception) -> None:
        assert self._file
        self._disconnect()
        if _code_of(error) == sqlite3.SQLITE_BUSY:
            _locked_until[self._file] = time.monotonic() + _LOCKED_SECONDS
        elif self._may_rebuild and not isinstance(error, OSError) and _code_of(error) in _DAMAGED:
            self._may_rebuild = False
            with suppress(OSError):
                self._file.unlink()
            self._open(self._file)


def _code_of(error: Exception) -> int:
    return int(getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT)) & 0xFF


def _remove_unused(folder: Path) -> None:
    for file in folder.glob("*.sqlite*"):
        with suppress(OSError):
            if file.stat().st_mtime < time.time() - _UNUSED_SECONDS:
                file.unlink()
