"""`list`: the sections of files as they are now."""

from collections.abc import Callable
from typing import TypeVar

from itemise.analysis.file_index import FileRecord
from itemise.analysis.records import records_of
from itemise.core.dates import today
from itemise.core.results import FileIndex, Listing
from itemise.core.show_results import Message
from itemise.workspace.walk import Paths, Target, path_list
from itemise.workspace.walked_files import WalkedFiles, snapshot_for
from itemise.workspace.workers import Progress

Kept = TypeVar("Kept")


def list_sections(
    paths: Paths,
    *,
    depth: int | None = None,
    cache: bool = True,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Listing:
    """The sections of the named files and folders, itemised or not. Only the cache is written."""
    files, found = each_listed(
        paths, lambda file: file, depth=depth, cache=cache, jobs=jobs, progress=progress
    )
    return Listing(files=tuple(files), refused=tuple(found.refused), skipped=tuple(found.skipped()))


def each_listed(
    paths: Paths,
    keep: Callable[[FileIndex], Kept],
    *,
    depth: int | None,
    cache: bool,
    jobs: int,
    progress: Progress | None,
    wants_calls: bool = True,
) -> tuple[list[Kept], WalkedFiles]:
    """What `keep` makes of each file's sections, so that a large tree's need not all be held."""
    today()  # a wrong SOURCE_DATE_EPOCH is the fault of no one file
    paths = path_list(paths)
    with snapshot_for(paths, cache=cache) as snapshot:
        found = WalkedFiles(paths, snapshot, reading=True)
        files = {found.target(file): file for file in range(len(found.paths))}
        keys = dict(zip(files, found.record_keys() if cache else [b""] * len(files), strict=True))
        brief = not (cache or wants_calls)
        kept: dict[int, Kept] = {}
        left_out: dict[int, tuple[str, int | None] | None] = {}
        for target, record, _ in records_of(keys, snapshot.cache, jobs, progress, brief=brief):
            if isinstance(record, Message):
                left_out[files[target]] = record.text, record.line
            elif record.refusal or (record.is_minified and not target.named):
                left_out[files[target]] = record.refusal
            else:
                kept[files[target]] = keep(file_index(target, record, depth))
    found.leave_out(left_out)
    return [kept[file] for file in sorted(kept)], found


def file_index(target: Target, record: FileRecord, depth: int | None = None) -> FileIndex:
    return FileIndex(
        path=target.shown,
        language=record.language,
        itemised=record.is_itemised,
        _notices=(*target.say_unread(record.unread), *target.say_stray(record.stray_byte)),
        sections=tuple(
            place.section
            for place in record.places
            if place.number and (depth is None or place.number.count(".") < depth)
        ),
    )
