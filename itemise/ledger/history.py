"""What git remembers of pinned code: where a path has gone, and what a file once held."""

import os
import re
from collections import Counter
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path

from itemise.analysis.file_index import IndexedSection
from itemise.analysis.sections import index_sections
from itemise.analysis.source import Source
from itemise.core.dates import today
from itemise.core.errors import RefusedError
from itemise.parsers.registry import document_extension, extension_of, language_for
from itemise.workspace import files
from itemise.workspace.git import GitError, blobs, commit_of, git
from itemise.workspace.git_changes import Origins, changed_files
from itemise.workspace.walk import target_for

_MOST_VERSIONS = 100  # of a file, that are read
_MOST_PARSED = 5  # of those, in search of one name


class History:
    """Without git, or with a commit that is not there, it remembers nothing."""

    def __init__(self, top: Path) -> None:
        self._top = top
        self.new_path = cache(self._new_path)
        self.changed_since = cache(self._changed_since)
        self.places_at = cache(self._places_at)
        self._revisions = cache(self._find_revisions)
        self._versions = cache(self._read_versions)

    def last_with(self, path: str, name: str) -> str:
        """The last revision at which the file had a section of this name."""
        words = [os.fsencode(word) for word in re.findall(r"\w+", name)]
        counted = [(r, [data.count(word) for word in words]) for r, data in self._versions(path)]
        # It can have gone only with a commit that changed how often its words occur.
        likely = (
            revision
            for index, (revision, counts) in enumerate(counted)
            if any(counts) and not (index and counts == counted[index - 1][1])
        )
        for revision in islice(likely, _MOST_PARSED):
            if any(place.name == name for place in self.places_at(revision, path)):
                return revision
        return ""

    def _find_revisions(self, path: str) -> list[str]:
        """HEAD, and the one before each change of the path, the latest first."""
        with suppress(GitError):
            options = f"-{_MOST_VERSIONS}", "--format=%H^", "--no-show-signature"
            return ["HEAD", *git(self._top, "log", *options, "--", path).decode().split()]
        return []

    def _read_versions(self, path: str) -> list[tuple[str, bytes]]:
        revisions = self._revisions(path)
        with suppress(GitError, ValueError):
            found = blobs(self._top, [(revision, self._top / path) for revision in revisions])
            return [(each, data) for each, data in zip(revisions, found, strict=False) if data]
        return []

    def _places_at(self, revision: str, path: str) -> list[IndexedSection]:
        target = target_for(self._top / path)
        with suppress(GitError, RefusedError, ValueError):
            data, sidecar = blobs(self._top, [(revision, target.path), (revision, target.sidecar)])
            if data and (extension := extension_of(target.path) or document_extension(target.path)):
                source = Source(target, language_for(extension), data, sidecar)
                return index_sections(source, source.plan_as_it_stands(today()))
        return []

    def _changed_since(self, revision: str) -> Origins:
        with suppress(GitError):
            if commit := commit_of(self._top, revision):
                return changed_files(self._top, commit)
        return {}

    def _new_path(self, path: str) -> str | None:
        if os.path.lexists(old := self._top / path):
            return path
        for revision in self._revisions(path)[:2]:
            changed = self.changed_since(revision)
            if left := [each for each in changed.values() if each and each.is_relative_to(old)]:
                is_file = left == [old]
                new = self._file(old, revision) if is_file else _folder(old, left, changed)
                is_inside = new and self._top in new.parents
                return new.relative_to(self._top).as_posix() if new and is_inside else None
        return None

    def _file(self, old: Path, revision: str) -> Path | None:
        changed = self.changed_since(revision)
        if paired := [new for new, origin in changed.items() if origin == old != new]:
            return paired[0]
        # Git pairs no file that it does not track yet with the one that is gone.
        added = [new for new, origin in changed.items() if not origin and new.suffix == old.suffix]
        added = [new for new in added if new.name == old.name] or added
        with suppress(GitError, RefusedError):
            before = _lines(next(blobs(self._top, [(revision, old)])))
            texts = ((new, _lines(files.read(new))) for new in added)
            alike = [new for new, now in texts if 2 * len(now & before) > len(now | before)]
            return alike[0] if len(alike) == 1 else None
        return None


def _folder(old: Path, left: list[Path], changed: Origins) -> Path | None:
    """Where most of its files have gone, each under the name that it had."""
    inner = {path.relative_to(old).parts for path in left}
    homes = Counter(
        new.parents[depth - 1]
        for new, origin in changed.items()
        if origin != new
        for depth in range(1, len(new.parts))
        if new.parts[-depth:] in inner
    )
    return next((home for home, count in homes.most_common(1) if 2 * count > len(left)), None)


def _lines(data: bytes | None) -> set[bytes]:
    return set(map(bytes.strip, (data or b"").splitlines())) - {b""}
