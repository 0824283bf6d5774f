"""Looking for moved code in the files that a run passes over, as they are short or not itemised."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache

from itemise.analysis.source import read_source
from itemise.core.dates import today
from itemise.core.model import Role
from itemise.workspace.git import GitError, dirty_files, repository_of
from itemise.workspace.walk import Target
from itemise.workspace.workers import attempt

_MOST_FILES = 32  # each is parsed on every run, for as long as any text is set aside


def definitions_in(passed_over: Iterable[Target]) -> dict[tuple[str, ...], set[Target]]:
    """For each label and content, the lately changed files that hold such a definition."""
    homes: dict[tuple[str, ...], set[Target]] = {}
    for target in lately_changed(passed_over):
        if isinstance(sums := attempt(_sums, target), list):
            for key in sums:
                homes.setdefault(key, set()).add(target)
    return homes


def lately_changed(targets: Iterable[Target]) -> list[Target]:
    """Code that git already has in a file is a twin of what was cut, and was not moved there."""
    dirty, times = cache(dirty_files), {}
    for target in targets:
        with suppress(OSError, GitError):
            top = repository_of(target.path.parent)
            if not target.has_sidecar and (top is None or target.path in dirty(top)):
                times[target] = target.path.stat().st_mtime
    return sorted(times, key=times.__getitem__)[-_MOST_FILES:]


def _sums(target: Target) -> list[tuple[str, ...]]:
    source = read_source(target)
    if source.reason_to_leave(any_length=True):
        return []
    sums = (entry.row.sum for entry in source.require_sound().plan_as_it_stands(today()).entries)
    defined = (value for value in sums if value and value.role is Role.DEFINITION)
    return [(value.label, content) for value in defined for content in (value.code, value.text)]
