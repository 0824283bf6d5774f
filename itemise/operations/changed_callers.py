"""The callers that `diff` names: from every file, as the files are in the newer version."""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from itemise.analysis.file_index import IndexedSection
from itemise.analysis.sections import index_sections
from itemise.analysis.source import Source
from itemise.core.dates import today
from itemise.core.results import Change
from itemise.core.show_results import Message
from itemise.operations import neighbours
from itemise.operations.changed_files import Comparison, without_bad_sidecar
from itemise.operations.project_graph import MOST_FILES_UNASKED, ProjectGraph
from itemise.parsers.registry import extension_in, extension_of, language_for
from itemise.references.graph import Graph
from itemise.references.model import IMPORT, Occurrence
from itemise.references.rules import rules_for
from itemise.workspace.git import blobs
from itemise.workspace.git_changes import Origins, changed_files
from itemise.workspace.project_files import is_source_name, would_be_listed
from itemise.workspace.walk import Target
from itemise.workspace.workers import Progress, attempt


def with_callers(
    changes: dict[Path, list[Change]],
    comparison: Comparison,
    origins: Origins,
    cache: bool,
    jobs: int,
    progress: Progress | None,
) -> tuple[Change, ...]:
    if not changes:
        return ()
    with _ComparedProject(comparison, origins, list(changes), cache, jobs, progress) as project:
        paths = {file: project.path_of(file) or "" for file in changes}
        project.load_sections(filter(project.graph.resolves, paths.values()))
        return tuple(
            _with_callers(change, paths[file], project.path_of(origins.get(file) or file), project)
            for file, found in changes.items()
            for change in found
        )


def _with_callers(
    change: Change, path: str, origin: str | None, project: "_ComparedProject"
) -> Change:
    found: neighbours.Candidates = {}
    is_searched = project.graph.resolves(path)
    if is_searched and origin and (change._lost_name or change.old_name):
        uses = _left_behind(project, origin, change.old_name or change.name)
        is_searched = uses is not None or not change._lost_name
        for use in uses or ():
            neighbours.add(
                found, use.path, use.holder.name if use.holder else "", use.line, use.sure
            )
    if not is_searched:
        named = change.callers[: neighbours.MOST_NAMED]
        more = len(change.callers) - len(named)
        return replace(change, callers=named, more_callers=more, _searched_project=False)
    if change._lost_name:
        lines = sorted(line for (other, _), (line, _) in found.items() if other == path)
        holders = filter(None, (project.section_at(path, line) for line in lines))
        change = replace(change, called_by=tuple(dict.fromkeys(s.number or "" for s in holders)))
    elif change.change != "removed" and (section := _section_of(change, path, project)):
        found |= neighbours.callers_of(project, path, section)
    return replace(
        change,
        callers=neighbours.links(found, path, project),
        more_callers=max(0, len(found) - neighbours.MOST_NAMED),
        _searched_project=project.is_whole,
    )


def _section_of(change: Change, path: str, project: ProjectGraph) -> IndexedSection | None:
    """A step stands for its function."""
    if change.kind == "step":
        return project.section_at(path, change.start)
    return next((s for s in project.sections(path) if s.number == change.number), None)


def _left_behind(project: "_ComparedProject", origin: str, name: str) -> list[Occurrence] | None:
    """The uses that still have the old name. None if the graph never knew the definition."""
    before, found = project.before, []
    symbols = [symbol for symbol in before.definitions(origin) if symbol.name == name]
    for symbol in symbols:
        uses = project.graph.left_behind(symbol, before)
        rules = rules_for(extension_of(Path(origin)))
        is_common = project.graph.named(symbol.word) or (
            rules and symbol.word in rules.common_members
        )
        if is_common and not all(use.sure for use in uses):
            # Not every `.get` whose receiver is unknown was a call of the method that has gone.
            likely = {(e.path, e.holder and e.holder.name) for e in before.edges_to(symbol)}
            uses = [u for u in uses if u.sure or (u.path, u.holder and u.holder.name) in likely]
        found += uses
    calling = {use.path for use in found if use.kind != IMPORT}
    found = [use for use in found if use.kind != IMPORT or use.path not in calling]
    return found if symbols else None


class _ComparedProject(ProjectGraph):
    """The newer version. If that is a commit, its files stand in for those on disk that differ."""

    def __init__(
        self,
        comparison: Comparison,
        origins: Origins,
        changed: list[Path],
        cache: bool,
        jobs: int,
        progress: Progress | None,
    ) -> None:
        repository, _, commit = self._comparison = comparison
        self._origins = origins
        self._differing = _both_names(changed_files(repository, commit)) if commit else set()
        self._indexed: dict[str, list[IndexedSection]] = {}
        super().__init__(
            filter(os.path.isfile, changed),
            top=repository,
            most_files=MOST_FILES_UNASKED,
            given=_files_at(repository, commit, self._differing, changed),
            cache=cache,
            jobs=jobs,
            progress=progress,
        )
        self._changed = changed

    @cached_property
    def before(self) -> Graph:
        repository, commit, _ = self._comparison
        files = _both_names(self._origins)
        return self.graph.with_files(_files_at(repository, commit, files, self._changed))

    def load_sections(self, paths: Iterable[str]) -> None:
        super().load_sections(path for path in paths if self._is_on_disk(path))

    def sections(self, path: str) -> list[IndexedSection]:
        if self._is_on_disk(path):
            return super().sections(path)
        if path not in self._indexed:
            found = attempt(self._committed_sections, self.target(path))
            self._indexed[path] = [] if isinstance(found, Message) else found
        return self._indexed[path]

    def _is_on_disk(self, path: str) -> bool:
        target = self.target(path)
        return self._differing.isdisjoint((target.path, target.sidecar))

    def _committed_sections(self, target: Target) -> list[IndexedSection]:
        repository, _, commit = self._comparison
        assert commit
        data, rows = blobs(repository, [(commit, target.path), (commit, target.sidecar)])
        if not data or not (extension := extension_of(target.path) or extension_in(data)):
            return []
        source = without_bad_sidecar(Source(target, language_for(extension), data, rows))
        return index_sections(source, source.plan_as_it_stands(today()))


def _both_names(origins: Origins) -> set[Path]:
    return {*origins, *filter(None, origins.values())}


def _files_at(
    repository: Path, commit: str | None, files: set[Path], compared: list[Path]
) -> dict[str, bytes | None]:
    """Those of the files that bear on references, as they are at the commit."""

    def counts(file: Path) -> bool:
        name = file.relative_to(repository).as_posix()
        is_read = is_source_name(name) or name.endswith((".json", ".mod"))
        return is_read and would_be_listed(repository, name)

    if not (commit and files):
        return {}
    wanted = [*files.intersection(compared), *filter(counts, files.difference(compared))]
    found = blobs(repository, [(commit, file) for file in wanted])
    return dict(zip((f.relative_to(repository).as_posix() for f in wanted), found, strict=True))
