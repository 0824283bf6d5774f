"""A project's graph, joined to the paths and section addresses that its user sees."""

import os
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from itemise.analysis.file_index import IndexedSection
from itemise.analysis.reader import Reader
from itemise.core.errors import UsageError
from itemise.core.show_results import Message
from itemise.references.graph import Graph
from itemise.references.model import Edge, Symbol
from itemise.references.store import FactStore
from itemise.workspace.project import project_top
from itemise.workspace.project_files import (
    is_document_name,
    is_source_name,
    is_text_name,
    kept_project_files,
    project_files,
)
from itemise.workspace.settings_file import SettingsFinder
from itemise.workspace.snapshot import Snapshot
from itemise.workspace.walk import Paths, Target, path_list, resolved
from itemise.workspace.walked_files import WalkedFiles, snapshot_for
from itemise.workspace.workers import Progress

# `show` and the hook do not search a larger project, such as a home folder, unasked.
MOST_FILES_UNASKED = 20_000


class ProjectGraph:
    """Paths in the graph are from the project's top; `shown` gives them from the current folder."""

    def __init__(
        self,
        around: Iterable[Path | str] = (),
        *,
        top: Path | None = None,
        texts: bool = False,
        most_files: int | None = None,
        given: Mapping[str, bytes | None] | None = None,
        reader: Reader | None = None,
        snapshot: Snapshot | None = None,
        cache: bool = True,
        jobs: int = 1,
        progress: Progress | None = None,
    ) -> None:
        """The project that holds the files `around`, or else the current folder.

        `texts` adds the files in no supported language. A project of more than `most_files` is cut
        down to `around`. `given` is as for `Graph.with_files`.
        """
        self._here, around = Path.cwd().resolve(), list(map(str, around))
        self.top = top or project_top(Path(around[0]).parent if around else None)
        self._prefix = os.path.join(self.top, "")  # noqa: PTH118  (a Path has no such ending)
        self._own_snapshot = None
        if snapshot is None or snapshot.top not in (None, self.top):
            snapshot = self._own_snapshot = Snapshot(self.top if cache else None)
        paths, self.is_whole = kept_project_files(self.top, snapshot, texts=texts, most=most_files)
        wanted = is_text_name if texts else is_source_name
        unlisted = set(filter(None, map(self.path_of, around))).difference(paths)
        more = set(filter(wanted, unlisted))
        if self.is_whole:
            more.update(filter(wanted, self._left_out(more if around else None, paths)))
        paths = sorted({*paths, *more}) if more else paths
        name = "texts" if texts else "sources"
        store = FactStore(self.top, paths, snapshot, name=name, jobs=jobs, progress=progress)
        self.graph = Graph(store.with_files(given) if given else store)
        self._reader = reader or Reader(
            cache=cache, jobs=jobs, progress=progress, opened=snapshot.cache
        )
        self._finder = SettingsFinder()
        self._targets: dict[str, Target] = {}
        self._loaded: set[str] = set()

    def _left_out(self, unlisted: set[str] | None, paths: list[str]) -> list[str]:
        """A folder that the project leaves out counts for someone who works in it."""
        here = self.path_of(self._here)
        folders = {name.rpartition("/")[0] for name in unlisted or ()}
        if here and (unlisted is None or any(name.startswith(f"{here}/") for name in unlisted)):
            folders.add(here)
        found: list[str] = []
        for prefix in sorted(f"{folder}/" for folder in folders if folder):
            after = bisect_left(paths, prefix)
            if not any(path.startswith(prefix) for path in (*paths[after : after + 1], *found)):
                found += (prefix + inner for inner in project_files(self.top / prefix))
        return found

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._own_snapshot:
            self._own_snapshot.cache.close()

    def path_of(self, file: Path | str) -> str | None:
        inner = str(file).removeprefix(self._prefix)
        return inner.replace(os.sep, "/") if inner != str(file) else None

    def shown(self, path: str) -> str:
        if self._here == self.top:
            return path
        return Path(os.path.relpath(self.top / path, self._here)).as_posix()

    def target(self, path: str) -> Target:
        if path not in self._targets:
            file = self.top / path
            settings = self._finder.for_folder(file.parent)
            self._targets[path] = Target(
                file, self.shown(path), settings, settings.sidecar_of(file)
            )
        return self._targets[path]

    def load_sections(self, paths: Iterable[str]) -> None:
        """Get these files' sections ready over the cores. It saves time and changes no answer."""
        new = sorted(filter(is_source_name, set(paths) - self._loaded))
        self._loaded.update(new)
        self._reader.load(map(self.target, new))

    def sections(self, path: str) -> list[IndexedSection]:
        """Empty for a file that is in no supported language, or does not parse."""
        if not is_source_name(path):
            return []
        if path not in self._loaded:
            self.load_sections([path])
        return self._reader.places(self.target(path))

    def section_at(self, path: str, line: int) -> IndexedSection | None:
        """The innermost numbered section round a line. A step stands for its function."""
        around = [s for s in self.sections(path) if s.number and s.first <= line <= s.last]
        return next((s for s in reversed(around) if s.kind != "step"), None)

    def address_at(self, path: str, line: int) -> str | None:
        section = self.section_at(path, line)
        return f"{self.shown(path)}#{section.number}" if section else None

    def symbols_of(self, path: str, section: IndexedSection) -> list[Symbol]:
        """The definitions that a section stands for. A group or a step has none."""
        inside = [s for s in self.graph.definitions(path) if section.start <= s.line <= section.end]
        word = section.name.rpartition(".")[2]
        named = [s for s in inside if s.name == section.name]
        named = named or [s for s in inside if s.word == word][:1]
        # A section called `module.exports` stands for the function or class that is exported.
        whole = (s for s in inside if s.kind in ("function", "class") and s.last == section.end)
        named = named or [s for s in whole if s.line == inside[0].line][:1]
        return [] if section.kind in ("group", "step") else named

    def edges_reaching(self, symbol: Symbol) -> list[Edge]:
        """The edges to it, and as unsure those to what it overrides, which may end up at it."""
        bases = [] if self.graph.is_constructor(symbol) else self.graph.overridden(symbol)
        indirect = (edge for base in bases for edge in self.graph.edges_to(base))
        doubtful = (edge._replace(sure=False) for edge in indirect if edge.holder != symbol)
        return [*self.graph.edges_to(symbol), *doubtful]

    def unparsed(self) -> tuple[Message, ...]:
        """The files that the answer needed, and that could not be read in full."""
        return tuple(self.target(m.path).say(m.text, m.line) for m in self.graph.unparsed())


@contextmanager
def walked_project(
    paths: Paths, *, cache: bool, jobs: int, progress: Progress | None
) -> Iterator[tuple[ProjectGraph, list[str]]]:
    """The project that holds the paths, and the files in it that a walk of them takes."""
    given = path_list(paths)
    with snapshot_for(given, cache=cache) as snapshot:
        walked = WalkedFiles(given, snapshot, reading=False)
        files = [path for path in walked.paths if not is_document_name(path)]
        folders = [path if path.is_dir() else path.parent for path in map(resolved, given)]
        top = min(map(project_top, folders), default=None)
        if outside := next((f for f in folders if top not in (f, *f.parents)), None):
            raise UsageError(
                f"{outside} is not in the project at {top}; give one project at a time"
            )
        with ProjectGraph(
            files, top=top, snapshot=snapshot, cache=cache, jobs=jobs, progress=progress
        ) as project:
            yield project, sorted(filter(None, map(project.path_of, files)))
