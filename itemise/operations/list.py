"""`list`: the sections of files as they are now."""

from collections.abc import Callable
from datetime import date
from functools import partial

from itemise.analysis.sections import to_section
from itemise.analysis.source import read_source
from itemise.core.dates import today
from itemise.core.results import FileIndex, Listing
from itemise.core.show_results import Message
from itemise.workspace import ignore
from itemise.workspace.walk import Paths, Target, Walk, walk
from itemise.workspace.workers import Progress, Result, run_each


def list_sections(
    paths: Paths, *, depth: int | None = None, jobs: int = 1, progress: Progress | None = None
) -> Listing:
    """The sections of the named files and folders, itemised or not. Nothing is written."""
    found = walk(paths, reading=True)
    files = map_indexes(found, partial(index_file, depth=depth, day=today()), jobs, progress)
    return Listing(files=tuple(files), refused=tuple(found.refused), skipped=tuple(found.skipped))


def map_indexes(
    found: Walk, job: Callable[[Target], Result | None], jobs: int, progress: Progress | None
) -> list[Result]:
    """The result for each file. Those that are refused or minified are added to `found`."""
    results = []
    for target, result in run_each(job, found.targets, jobs, progress):
        if isinstance(result, Message):
            found.refuse(target, result)
        elif result is None:
            found.skipped.append(target.say("is minified"))
        else:
            results.append(result)
    return results


def index_file(
    target: Target, *, depth: int | None, day: date, brief: bool = False
) -> FileIndex | None:
    """A brief index leaves out the calls."""
    source = read_source(target, brief=brief)
    if not target.named and not source.is_itemised and ignore.is_minified(source.text.lines):
        return None
    entries = source.plan_as_it_stands(day).entries
    return FileIndex(
        path=target.shown,
        language=source.language.name,
        itemised=source.sidecar is not None or bool(source.document.markers),
        _notices=source.notices,
        sections=tuple(
            to_section(entry, source)
            for entry in entries
            if depth is None or len(entry.row.number) <= depth
        ),
    )
