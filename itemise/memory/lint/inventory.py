"""The paths and words that a project has now."""

import os
import posixpath
import re
from collections.abc import Iterable
from functools import cache, cached_property
from itertools import filterfalse
from pathlib import Path

from itemise.memory.lint.history import History
from itemise.memory.lint.line_pointers import is_file_name
from itemise.references.store import FactStore
from itemise.workspace import ignore
from itemise.workspace.project_files import is_source_name, project_files
from itemise.workspace.snapshot import Snapshot

# These go on naming what the code has lost.
_PROSE = re.compile(r"(?i)\.(?:md|mdc|mdx|rst|txt)$|(?:^|/)(?:changes|changelog|news|history)$")


class Endings:
    """Finds files and folders by the end of their paths, as people leave out the start."""

    def __init__(self, names: Iterable[str]) -> None:
        self._by_name: dict[str, dict[str, str]] = {}
        for file in names:
            path = file
            while path and path not in self._by_name.setdefault(posixpath.basename(path), {}):
                self._by_name[posixpath.basename(path)][path] = file
                path = posixpath.dirname(path)

    def of(self, ending: str) -> dict[str, str]:
        """Each such path, with itself if it is a file, or else the first file inside it."""
        named = self._by_name.get(posixpath.basename(ending), {})
        return {path: file for path, file in named.items() if f"/{path}".endswith(f"/{ending}")}


class Inventory:
    """Nothing is listed or read until a question needs it."""

    def __init__(self, top: Path, history: History) -> None:
        self._top, self._history = top, history
        self._rules = cache(self._rules_in)

    @cached_property
    def _files(self) -> list[str]:
        return [*project_files(self._top), *self._history.not_checked_out]

    @cached_property
    def paths(self) -> Endings:
        return Endings(self._files)

    @cached_property
    def suffixes(self) -> set[str]:
        return {posixpath.splitext(name)[1] for name in self._files}

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        """A module or a package has a name that its code need never spell."""
        found: dict[str, list[str]] = {}
        for name in self._files:
            for part in name.split("/"):
                found.setdefault(part.partition(".")[0], []).append(name)
        return found

    @cached_property
    def _code(self) -> FactStore:
        names = (name for name in self._files if is_source_name(name) or is_file_name(name))
        return FactStore(self._top, sorted(set(filterfalse(_PROSE.search, names))), Snapshot(None))

    def holding(self, word: str) -> list[str]:
        """The files of code and settings that have the word in their text or their path."""
        return [*self._code.holding(word), *self._by_stem.get(word, ())]

    def has_files_in(self, folder: str) -> bool:
        """An empty folder, such as a submodule's, may yet be filled."""
        return self.paths.of(folder).get(folder, folder) != folder

    def is_ignored(self, name: str) -> bool:
        """Whether git would ignore the path, as a file or a folder, if it were there."""
        return any(
            ignore.git_reason(self._top / path, self._rules(path.parent), is_folder=is_folder)
            for path in (Path(name), *Path(name).parents[:-1])
            for is_folder in (False, True)
        )

    def _rules_in(self, folder: Path) -> ignore.Rules:
        outer = self._rules(folder.parent) if folder.name else ()
        is_there = os.path.isdir(self._top / folder)
        return ignore.rules_in(self._top / folder, outer) if is_there else outer
