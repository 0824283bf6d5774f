"""`list`: the sections of files as they are now."""

from collections.abc import Callable
from datetime import date
from functools import partial

from itemise import _ignore
from itemise._model import format_number
from itemise._results import FileIndex, Listing, Message, Section, State
from itemise._walk import Paths, Target, Walk, walk
from itemise._workers import Progress, Result, run_each
from itemise.operations._source import Source, read_source
from itemise.planning._plan import disk_range
from itemise.sidecars._cells import is_blank, unescape
from itemise.sidecars._dates import today
from itemise.sidecars._reconcile import Entry


def list_sections(
    paths: Paths, *, depth: int | None = None, jobs: int = 1, progress: Progress | None = None
) -> Listing:
    """The sections of the named files and folders, itemised or not. Nothing is written."""
    found = walk(paths)
    files = map_indexes(found, partial(index_file, depth=depth, day=today()), jobs, progress)
    return Listing(files=tuple(files), refused=tuple(found.refused), skipped=tuple(found.skipped))


def map_indexes(
    found: Walk, job: Callable[[Target], Result | None], jobs: int, progress: Progress | None
) -> list[Result]:
    """The result for each file. Those that are refused or minified are added to `found`."""
    results = []
    for target, result in run_each(job, found.targets, jobs, progress):
        if isinstance(result, Message):
            found.refused.append(result)
        elif result is None:
            found.skipped.append(target.say("is minified"))
        else:
            results.append(result)
    return results


def index_file(
    target: Target, *, depth: int | None, day: date, brief: bool = False
) -> FileIndex | None:
    """A brief index leaves out the calls."""
    source = read_source(target)
    source.brief = brief
    if not target.named and not source.is_itemised and _ignore.is_minified(source.text.lines):
        return None
    entries = source.plan_as_it_stands(day).entries
    return FileIndex(
        path=target.shown,
        language=source.language.name,
        itemised=source.sidecar is not None or bool(source.document.markers),
        sections=tuple(
            to_section(entry, source)
            for entry in entries
            if depth is None or len(entry.row.number) <= depth
        ),
    )


def to_section(entry: Entry, source: Source) -> Section:
    section, document = entry.section, source.document
    start, end = disk_range(section, document.plain.lines, document.disk_rows)
    return Section(
        number=format_number(section.number),
        name=section.span.name,
        kind=section.span.kind,
        label=section.span.label,
        start=start,
        end=end,
        description=unescape(entry.row.cell),
        state=_state(entry),
        last_edit=entry.old.edited if entry.old else None,
        calls=tuple([format_number(call.number) for call in section.calls]),
        _code=entry.row.sum.code if entry.row.sum else "",
    )


def _state(entry: Entry) -> State:
    value = entry.row.sum
    if value and value.written:
        return "review" if value.review else "written"
    return "blank" if is_blank(entry.row.cell) else "generated"
