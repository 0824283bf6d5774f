"""Which files hold a word anywhere: in code, in a comment or in a document."""

import codecs
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from itemise.core.errors import RefusedError
from itemise.workspace import files
from itemise.workspace.inverted_index import InvertedIndex, Terms
from itemise.workspace.snapshot import Snapshot, digest_of
from itemise.workspace.workers import Progress

UTF_16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_UNSPLIT = ""  # the one term of a file that must be searched each time
_MOST_SPLIT_BYTES = 2 << 20  # a larger file is mostly data, and would swell the index
_ONLY_WORDS = bytes(b if re.match(rb"\w", bytes([b])) else 32 for b in range(256))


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
        prefix = f"{top}/"
        self._files = [prefix + path for path in paths]
        self.digests = snapshot.digests(str(top), f"contents of {name}", self._files)
        self._index: InvertedIndex | None = None

    def holding(self, word: str, holds: Callable[[str, str], bool]) -> list[str]:
        """In no order. `holds` settles it for the files that the index cannot be sure of."""
        parts = word.encode().translate(_ONLY_WORDS).decode().split() if word.isascii() else []
        if not parts:
            return [path for path in self._paths if holds(path, word)]
        if self._index is None:
            members = list(zip(self._files, self.digests, strict=True))
            self._index = InvertedIndex(self._snapshot, "words", members, self._words_of)
            self._unsplit = [self._paths[file] for file in self._index.look_up(_UNSPLIT)]
        found = [self._paths[file] for file in self._index.look_up(max(parts, key=len))]
        sure, unsure = (found, self._unsplit) if parts == [word] else ([], found + self._unsplit)
        return sure + [path for path in unsure if holds(path, word)]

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
    return b" ".join([data.translate(_ONLY_WORDS), *escaped]).decode().split()
