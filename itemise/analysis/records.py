"""Each file's record as the file is now: from the cache, or else from a parse."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple

from itemise.analysis.file_index import FileRecord, unpack_record
from itemise.core.errors import RefusedError
from itemise.core.show_results import Message
from itemise.workspace.cache import Cache
from itemise.workspace.walk import Target
from itemise.workspace.walked_files import record_key
from itemise.workspace.workers import Progress, run_each


class Parsed(NamedTuple):
    key: bytes  # of the bytes that were read, which may be newer than those that were asked about
    data: bytes
    packed: bytes


def records_of(
    keys: Mapping[Target, bytes],
    cache: Cache,
    jobs: int,
    progress: Progress | None,
    *,
    brief: bool = False,
) -> Iterator[tuple[Target, FileRecord | Message, Parsed | None]]:
    """Those in the cache come first. `brief` ones lack their calls, and must not be kept."""
    stale = []
    for target, key in keys.items():
        if record := cached_record(target, key, cache):
            yield target, record, None
        else:
            stale.append(target)
    for target, made in run_each(partial(parse_file, brief=brief), stale, jobs, progress):
        if isinstance(made, Message):
            yield target, made, None
        else:
            yield target, keep_record(target, made, cache), made
    if len(stale) > 1:
        cache.forget_deleted(keys)


def cached_record(target: Target, key: bytes, cache: Cache) -> FileRecord | None:
    """A minified file is parsed only when it is named, so it may have two records."""
    path = str(target.path)
    record: FileRecord | None = cache.load(path, "record", key, unpack_record)
    if target.named and (record is None or record.is_minified):
        record = cache.load(path, "minified record", key, unpack_record)
    return record


def keep_record(target: Target, parsed: Parsed, cache: Cache) -> FileRecord:
    record = unpack_record(parsed.packed)
    part = "minified record" if record.is_minified and target.named else "record"
    cache.write(str(target.path), part, parsed.key, parsed.packed)
    return record


def parse_file(target: Target, *, brief: bool = False) -> Parsed:
    from itemise.analysis.sections import make_record
    from itemise.analysis.source import read_source
    from itemise.parsers.registry import document_extension, extension_of
    from itemise.workspace.ignore import is_minified

    source, minified = read_source(target, brief=brief), False
    # A refusal is kept too, or one broken file would be parsed on every run.
    try:
        minified = not source.is_itemised and is_minified(source.text.lines)
        if minified and not target.named:
            record = FileRecord([])
        else:
            extension = extension_of(target.path) or document_extension(target.path)
            record = make_record(source, extension or "")
    except RefusedError as error:
        record = FileRecord([], refusal=(error.cause, error.line))
    key = record_key(target, source.data, source.sidecar_data)
    return Parsed(key, source.data, record._replace(is_minified=minified).pack())
