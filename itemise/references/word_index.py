"""Which files hold a word anywhere: in code, in a comment or in a document."""

import codecs
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from itemise.core.errors import RefusedError
from itemise.core.strings import ONLY_WORDS
from itemise.workspace import files
from itemise.workspace.inverted_index import InvertedIndex, Terms
from itemise.workspace.snapshot import Snapshot, digest_of
from itemise.workspace.workers import Progress

UTF_16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
AFTER_DEF = r"def\s+{0}\b"  # a pattern that the index can answer by itself
_UNSPLIT = ""  # the one term of a file that must be searched each time
_DEFINED = "="  # leads the term of a word that stands after `def`
# With no cache to keep an index in, this many words are first sought by reading every file.
_MOST_SEARCHES = 30
_MOST_SPLIT_BYTES = 2 << 20  # a larger file is mostly data, and would swell the index


@cache
def word_pattern(word: str) -> re.Pattern[str]:
    # With the word first, the search skips ahead to it.
    escaped = re.escape(word)
    return re.compile(rf"{escaped}(?!\w)(?:(?<!\w{escaped})|(?<=\\[nrt]{escaped}))")


class WordIndex:
    def __init__(
        self, top: Path, paths: list[str], name: str, snapshot: Snapshot, progress: Progress | None
    ) -> None:
        """`paths` are from `top`, and `name` tells this list of them from others in the cache."""
        self._paths, self._snapshot, self._progress = paths, snapshot, progress
        self._top, self._name = top, name
        self._index: InvertedIndex | None = None
        self._searches = 0
        self.known_digests: dict[str, bytes] = {}  # empty until the files have been looked at

    @cached_property
    def _files(self) -> list[str]:
        prefix = f"{self._top}/"
        return [prefix + path for path in self._paths]

    def digests(self) -> dict[str, bytes]:
        if not self.known_digests:
            found = self._snapshot.digests(str(self._top), f"contents of {self._name}", self._files)
            self.known_digests = dict(zip(self._paths, found, strict=True))
        return self.known_digests

    def holding(self, word: str, pattern: str, holds: Callable[[str], bool]) -> list[str]:
        """In no order. `holds` settles it for the files that the index cannot be sure of."""
        parts = word.encode().translate(ONLY_WORDS).decode().split() if word.isascii() else []
        self._searches += 1
        if not parts or (not self._snapshot.cache.is_open and self._searches <= _MOST_SEARCHES):
            return list(filter(holds, self._paths))
        if self._index is None:
            members = list(zip(self._files, self.digests().values(), strict=True))
            self._index = InvertedIndex(self._snapshot, "words", members, self._words_of)
            self._unsplit = [self._paths[file] for file in self._index.look_up(_UNSPLIT)]
        is_sure = parts == [word] and pattern in ("", AFTER_DEF)
        term = f"{_DEFINED}{word}" if is_sure and pattern else max(parts, key=len)
        found = [self._paths[file] for file in self._index.look_up(term)]
        sure, unsure = (found, self._unsplit) if is_sure else ([], found + self._unsplit)
        return [*sure, *filter(holds, unsure)]

    def _words_of(self, wanted: list[int]) -> Iterator[tuple[int, bytes, Terms]]:
        for done, file in enumerate(wanted, 1):
            key, words = b"", [_UNSPLIT]
            with suppress(RefusedError):
                key = digest_of(data := files.read(Path(self._files[file])))
                words = _words_in(data or b"")
            if self._progress and len(wanted) > 100:  # fewer take no time
                self._progress(done, len(wanted))
            yield file, key, dict.fromkeys(words)


def _words_in(data: bytes) -> list[str]:
    """As `word_pattern` sees them, so that `\\nword` holds `word`."""
    if len(data) > _MOST_SPLIT_BYTES or data.startswith(UTF_16):
        return [_UNSPLIT]
    escaped = re.findall(rb"\\[nrt](\w+)", data)
    defined = (_DEFINED + word.decode() for word in re.findall(rb"def\s+(?=(\w+))", data))
    return [*b" ".join([data.translate(ONLY_WORDS), *escaped]).decode().split(), *defined]
