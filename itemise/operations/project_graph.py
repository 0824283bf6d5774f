"""A project's graph, joined to the paths and section addresses that its user sees."""

import os
import re
from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path
from typing import Self

from itemise.analysis.file_index import IndexedSection
from itemise.analysis.reader import Reader
from itemise.core.errors import UsageError
from itemise.core.settings import Settings
from itemise.core.show_results import Message
from itemise.parsers.registry import document_extension
from itemise.references.graph import Graph
from itemise.references.model import Edge, Symbol
from itemise.workspace.project import project_top
from itemise.workspace.project_files import is_source_name, project_files
from itemise.workspace.settings_file import SettingsFinder
from itemise.workspace.walk import Paths, Target, walk
from itemise.workspace.workers import Progress

# `show` and the hook do not search a larger project, such as a home folder, unasked.
MOST_FILES_UNASKED = 20_000
_NOT_TEXT = re.compile(
    r"(?i)\.(png|jpe?g|gif|ico|webp|pdf|woff2?|[ot]tf|eot|mp[34]|wav|zip|t?gz|xz|jar|whl|mo|pyc|so"
    r"|map|lock)$"
)


class ProjectGraph:
    """Paths in the graph are from the project's top; `shown` gives them from the current folder."""

    def __init__(
        self,
        around: Iterable[Path] = (),
        *,
        top: Path | None = None,
        texts: bool = False,
        most_files: int | None = None,
        given: Mapping[str, bytes | None] | None = None,
        reader: Reader | None = None,
        cache: bool = True,
        jobs: int = 1,
        progress: Progress | None = None,
    ) -> None:
        """The project that holds the files `around`, or else the current folder.

        `texts` adds the files in no supported language. A project of more than `most_files` is cut
        down to `around`. `given` is as for `Graph`.
        """
        self._here, around = Path.cwd().resolve(), list(around)
        self.top = top or project_top(around[0].parent if around else None)
        names = list(islice(project_files(self.top), most_files and most_files + 1))
        self.is_whole = most_files is None or len(names) <= most_files
        names = _with_left_out(names, self.top, self._here, around) if self.is_whole else []
        names += filter(None, map(self.path_of, around))
        wanted = (n for n in names if (not _NOT_TEXT.search(n) if texts else is_source_name(n)))
        settings = Settings(self.top)
        targets = [Target(path := self.top / name, name, settings, path) for name in wanted]
        self.graph = Graph(
            self.top, targets, given=given, cache=cache, jobs=jobs, progress=progress
        )
        self._reader = reader or Reader(cache=cache, jobs=jobs)
        self._finder = SettingsFinder()
        self._targets: dict[str, Target] = {}
        self._loaded: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.graph.close()

    def path_of(self, file: Path) -> str | None:
        return file.relative_to(self.top).as_posix() if file.is_relative_to(self.top) else None

    def shown(self, path: str) -> str:
        return self.target(path).shown

    def target(self, path: str) -> Target:
        if path not in self._targets:
            file = self.top / path
            shown = Path(os.path.relpath(file, self._here)).as_posix()
            settings = self._finder.for_folder(file.parent)
            self._targets[path] = Target(file, shown, settings, settings.sidecar_of(file))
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


def walked_project(
    paths: Paths, *, cache: bool, jobs: int, progress: Progress | None
) -> tuple[ProjectGraph, list[str]]:
    """The project that holds the paths, and the files in it that a walk of them takes."""
    given = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    files = [t.path for t in walk(given).targets if not document_extension(t.path)]
    folders = [
        path if path.is_dir() else path.parent for path in (Path(p).resolve() for p in given)
    ]
    top = min(map(project_top, folders), default=None)
    if outside := next(
        (folder for folder in folders if top not in (folder, *folder.parents)), None
    ):
        raise UsageError(f"{outside} is not in the project at {top}; give one project at a time")
    project = ProjectGraph(files, top=top, cache=cache, jobs=jobs, progress=progress)
    return project, sorted(filter(None, map(project.path_of, files)))


def _with_left_out(names: list[str], top: Path, here: Path, around: list[Path]) -> list[str]:
    """A folder that the project leaves out counts for someone who works in it."""
    known = set(names)
    for file in around or [here / "any"]:
        if file.is_relative_to(top) and file.relative_to(top).as_posix() not in known:
            for folder in (here, file.parent) if here in file.parents else (file.parent,):
                prefix = f"{folder.relative_to(top).as_posix()}/" if top in folder.parents else ""
                if prefix and not any(name.startswith(prefix) for name in known):
                    known.update(prefix + name for name in project_files(folder))
    return list(known)
