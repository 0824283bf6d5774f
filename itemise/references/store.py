"""The project's files: their bytes, and their facts from the cache or afresh."""

import marshal
import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from copy import copy
from functools import cache, partial
from pathlib import Path, PurePosixPath
from typing import Any

from itemise.core.errors import RefusedError
from itemise.core.settings import Settings
from itemise.core.show_results import Message
from itemise.core.text import decode
from itemise.parsers.registry import EXTENSIONS, FILE_NAMES, extension_in, language_for
from itemise.references.facts import FileFacts
from itemise.references.rules import Rules, rules_for
from itemise.references.stored_facts import StoredFacts, pack_facts
from itemise.references.word_index import UTF_16, WordIndex, word_pattern
from itemise.workspace import files
from itemise.workspace.cache import digest, key_from
from itemise.workspace.snapshot import Snapshot
from itemise.workspace.walk import Target
from itemise.workspace.workers import Progress, run_each

PRELUDE = "//prelude/"  # no path in a project starts so


@cache
def _byte_pattern(word: str) -> re.Pattern[bytes]:
    return re.compile(word_pattern(word).pattern.encode())


@cache
def _no_facts(fault: tuple[str, int | None] | None) -> StoredFacts:
    return StoredFacts(pack_facts(FileFacts(fault=fault)))


class FactStore:
    def __init__(
        self,
        top: Path,
        paths: list[str],
        snapshot: Snapshot,
        *,
        name: str = "files",
        jobs: int = 1,
        progress: Progress | None = None,
    ) -> None:
        """`paths` are sorted, and `name` tells this list of them from others in the cache."""
        self.top, self.top_name = top, top.name
        self.paths = paths
        self._on_disk, self._given = set(paths), dict[str, bytes | None]()
        self._cache, self._jobs, self._progress = snapshot.cache, jobs, progress
        self._word_index = WordIndex(top, paths, name, snapshot, progress)
        self._data: dict[str, bytes] = {}
        self._facts: dict[str, StoredFacts] = {}
        self._unreadable: dict[str, str] = {}
        self._rules: dict[str, Rules | None] = {}
        self._holders: dict[tuple[str, str], list[str]] = {}

    def with_files(self, given: Mapping[str, bytes | None]) -> "FactStore":
        other = copy(self)
        other._given = changed = {**self._given, **given}
        other.paths = sorted(p for p in {*self.paths, *given} if changed.get(p, b"") is not None)
        other._data = self._data | {path: data or b"" for path, data in given.items()}
        other._facts = {path: facts for path, facts in self._facts.items() if path not in given}
        other._unreadable, other._rules, other._holders = {}, {}, {}
        return other

    def data(self, path: str) -> bytes:
        if path not in self._data:
            self._data[path] = b""
            try:
                if path in self._on_disk or path.startswith(PRELUDE) or self._is_inside(path):
                    self._data[path] = files.read(Path(self._location(path))) or b""
            except RefusedError as error:
                self._unreadable[path] = error.cause
        return self._data[path]

    def _is_inside(self, path: str) -> bool:
        """A config may name any path, such as one through a link or one that no file can have."""
        try:
            return Path(os.path.realpath(self.top / path)).is_relative_to(self.top)
        except ValueError:
            return False

    def lines(self, path: str) -> list[str]:
        extension = self.extension(path)
        declared = language_for(extension).declared_encoding if extension else None
        with suppress(RefusedError):
            return decode(self.data(path), declared).lines
        return self.data(path).decode("utf-8", "replace").split("\n")

    def extension(self, path: str) -> str | None:
        _, dot, suffix = path.rpartition("/")[2].rpartition(".")
        if not dot:
            return FILE_NAMES.get(suffix) or extension_in(self.data(path))
        return extension if (extension := f".{suffix.lower()}") in EXTENSIONS else None

    def rules(self, path: str) -> Rules | None:
        if path not in self._rules:
            self._rules[path] = rules_for(self.extension(path))
        return self._rules[path]

    def paths_in(self, family: str) -> list[str]:
        return [p for p in self.paths if (rules := self.rules(p)) and rules.family == family]

    def holds(self, path: str, word: str) -> bool:
        data = self.data(path)
        if word.isascii() and not data.startswith(UTF_16):
            start = data.find(word.encode())
            return start >= 0 and bool(_byte_pattern(word).search(data, start))
        return not data.isascii() and any(map(word_pattern(word).search, self.lines(path)))

    def holding(self, word: str, pattern: str = "") -> list[str]:
        """The files that hold a word, and match a pattern in which `{0}` stands for it."""
        if (word, pattern) not in self._holders:
            holds = partial(self._matches, word, pattern if word.isascii() else "")
            on_disk = set(self._word_index.holding(word, pattern, holds)).difference(self._given)
            self._holders[word, pattern] = sorted([*on_disk, *filter(holds, self._given)])
        return self._holders[word, pattern]

    def _matches(self, word: str, pattern: str, path: str) -> bool:
        if not self.holds(path, word):
            return False
        data, wanted = self.data(path), pattern.format(re.escape(word)).encode()
        return data.startswith(UTF_16) or bool(re.search(wanted, data))

    @property
    def is_all_loaded(self) -> bool:
        return len(self._facts) >= len(self.paths) and all(p in self._facts for p in self.paths)

    def facts(self, path: str) -> StoredFacts:
        if path not in self._facts:
            self.load([path])
        return self._facts[path]

    @property
    def loaded(self) -> dict[str, StoredFacts]:
        return self._facts

    def load(self, paths: Iterable[str]) -> None:
        """Asking for many files at once lets those that must be parsed share the cores."""
        stale: dict[Target, tuple[str, str, bytes]] = {}
        wanted = [path for path in paths if path not in self._facts]
        if not wanted:
            return
        with self._cache.reading():
            for path in wanted:
                if self.rules(path) and (facts := self._kept(path)):
                    self._facts[path] = facts
                elif not self.rules(path) or not self.data(path):
                    cause = self._unreadable.get(path)
                    self._facts[path] = _no_facts((cause, None) if cause else None)
                else:
                    place = self._place(path, digest(self.data(path)))
                    stale[Target(Path(place[0]), path, Settings(self.top), Path(place[0]))] = place
        sources = {t.shown: (self.data(t.shown), self.extension(t.shown) or "") for t in stale}
        progress = self._progress if len(stale) > 1 else None
        for target, made in run_each(partial(_read, sources), list(stale), self._jobs, progress):
            if isinstance(made, Message):
                self._facts[target.shown] = _no_facts((made.text, made.line))
            else:
                self._cache.write(*stale[target], made)
                self._facts[target.shown] = StoredFacts(made)
        if len(stale) > 1 and not self._given:
            self._cache.forget_deleted(map(self._location, self.paths))

    def _kept(self, path: str) -> StoredFacts | None:
        """Once the stamps have been looked at, a file need not be read to know its content."""
        known = self._word_index.known_digests
        content = (path not in self._data and known.get(path)) or digest(self.data(path))
        facts: StoredFacts | None = self._cache.load(*self._place(path, content), StoredFacts)
        return facts

    def _place(self, path: str, content: bytes) -> tuple[str, str, bytes]:
        """Given bytes have their own place, so they never push out those on disk."""
        part = "given facts" if path in self._given else "facts"
        return self._location(path), part, key_from() + content

    def remembered(self, part: str, question: object, answer: Callable[[], Any]) -> Any:
        """An answer about the whole project, from the cache if no file has changed."""
        assert not self._given
        digests = self._word_index.digests()
        contents = digest(os.fsencode("\0".join(digests))), digest(b"\0".join(digests.values()))
        place = str(self.top), part, key_from(question, contents)
        if earlier := self._cache.load(*place):
            others, value = earlier
            if all(digest(self.data(path)) == was for path, was in others.items()):
                return value
        value = answer()
        # It may have read a tsconfig.json too, or a file that changed while it was at work.
        read = {path: digest(data) for path, data in self._data.items()}
        others = {path: now for path, now in read.items() if now != digests.get(path)}
        if not any(digests.get(path) for path in others):
            self._cache.write(*place, marshal.dumps((others, value)))
        return value

    def _location(self, path: str) -> str:
        if path.startswith(PRELUDE):
            return str(Path(__file__).with_name("preludes") / PurePosixPath(path).name)
        return os.path.join(self.top, path)  # noqa: PTH118  (a Path for each would be slow)


def _read(sources: Mapping[str, tuple[bytes, str]], target: Target) -> bytes:
    from itemise.references.builder import read_facts

    return pack_facts(read_facts(*sources[target.shown]))
