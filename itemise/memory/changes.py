"""All that has changed since a commit: sections where there are any, and else whole files."""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Literal

from itemise.analysis.file_index import IndexedSection
from itemise.analysis.sections import index_sections
from itemise.analysis.source import Source
from itemise.core.dates import today
from itemise.core.results import Change
from itemise.core.show_results import Message
from itemise.operations.changed_files import (
    Comparison,
    from_here,
    is_bookkeeping,
    target_in,
    versions_of,
)
from itemise.operations.changed_sections import changes_between, file_change
from itemise.workspace.git import fields, git
from itemise.workspace.git_changes import changed_files
from itemise.workspace.walk import Target, WalkFilter, resolved
from itemise.workspace.workers import Result, run_each


class FileVersion:
    def __init__(self, source: Source) -> None:
        self.source = source

    @cached_property
    def places(self) -> list[IndexedSection]:
        self.source.require_sound()
        return self.places_as_read

    @property
    def places_as_read(self) -> list[IndexedSection]:
        """Even of a file that does not parse."""
        return index_sections(self.source, self.source.plan_as_it_stands(today()))

    def plain_lines(self, *, head: bool = False) -> list[str]:
        """Without markers and blank lines. The head is what lies above every section."""
        document = self.source.document
        end = self.places[0].start - 1 if head and self.places else len(document.text.lines)
        rows = zip(document.plain.lines, document.disk_rows, strict=False)
        return [line.rstrip() for line, row in rows if row < end and line.strip()]


@dataclass
class EditedFile:
    """One file. A change with no number stands for what no section accounts for."""

    target: Target
    origin: Path | None
    changes: list[Change]
    old: FileVersion | None = None
    new: FileVersion | None = None
    refusal: Message | None = None


def each_edited(
    repository: Path,
    commit: str | None,
    job: Callable[[EditedFile], Result],
    jobs: int,
    within: Sequence[Path] = (),
    by_section: Collection[Path] = (),
) -> Iterator[Result]:
    """Sidecars, markers, our own folder and other worktrees do not count.

    A document with no sidecar counts as a whole, unless it is among `by_section`.
    """
    origins, walk_filter = changed_files(repository, commit), WalkFilter()
    if commit:
        # The index may only have seen a file touched, which its line counts then show.
        counts = git(repository, "diff-index", "-z", "--numstat", "--no-renames", commit, "--")
        differing = {repository / entry.split("\t", 2)[2] for entry in fields(counts)}
        origins = {p: o for p, o in origins.items() if o != p or p in differing}
    targets = [
        target
        for target in (target_in(path, walk_filter.finder) for path in sorted(origins))
        if not is_bookkeeping(target, repository)
        and (not within or any(map(target.path.is_relative_to, within)))
    ]
    sources = {t.path for t in targets if t.path in by_section or _has_sections(t, walk_filter)}
    compare = partial(_compared, job, repository, commit, origins, sources)
    for target, result in run_each(compare, targets, jobs, None):
        if isinstance(result, Message):
            origin = origins[target.path]
            yield job(EditedFile(target, origin, [_whole_file(target, origin)], refusal=result))
        else:
            yield result


def _has_sections(target: Target, walk_filter: WalkFilter) -> bool:
    path = target.path
    return resolved(path) == path and (target.has_sidecar or not walk_filter.reason_to_skip(path))


def _compared(
    job: Callable[[EditedFile], Result],
    repository: Path,
    commit: str | None,
    origins: dict[Path, Path | None],
    sources: set[Path],
    target: Target,
) -> Result:
    origin = origins[target.path]
    versions = target.path in sources and versions_of(
        target, origin, Comparison(repository, commit)
    )
    if not isinstance(versions, tuple):
        return job(EditedFile(target, origin, [_whole_file(target, origin)]))
    return job(edited_between(target, origin, *versions))


def edited_between(target: Target, origin: Path | None, *versions: Source) -> EditedFile:
    whole = _whole_file(target, origin)
    old, new = map(FileVersion, versions)
    changes = changes_between(old.source, new.source, today())
    if whole.change != "changed":
        is_explained = bool(changes)
    else:
        head = bool(changes)
        is_explained = old.plain_lines(head=head) == new.plain_lines(head=head)
    if whole.old_name or not is_explained:
        changes.insert(0, whole)
    return EditedFile(target, origin, changes, old, new)


def _whole_file(target: Target, origin: Path | None) -> Change:
    change: Literal["added", "changed", "removed"] = "changed" if origin else "added"
    if not (target.path.is_symlink() or os.path.exists(target.path)):
        change = "removed"
    old_name = from_here(origin) if origin and origin != target.path else None
    return replace(file_change(target.shown, change), old_name=old_name)
