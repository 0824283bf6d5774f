"""Passing over the files that an earlier `update` left with nothing to do, known by content."""

from itemise.core.results import FileReport
from itemise.workspace import files
from itemise.workspace.cache import Cache, CacheEntry, key_of
from itemise.workspace.files import FileWrite
from itemise.workspace.walk import Target


def _key(target: Target, source: bytes, sidecar: bytes | None, markers: bool) -> bytes:
    settings = target.settings
    marking = markers, settings.min_section_lines, settings.calls
    return key_of(target, source, sidecar, marking, settings.line_numbers, settings.date_format)


def up_to_date_entry(
    target: Target, writes: tuple[FileWrite, FileWrite], markers: bool, sections: int
) -> CacheEntry:
    source, sidecar = (write.after for write in writes)
    return CacheEntry(_key(target, source or b"", sidecar, markers), b"%d" % sections)


def recall(cache: Cache, target: Target, markers: bool) -> FileReport | None:
    if not target.has_sidecar or files.litter_of([target.path, target.sidecar]):
        return None
    source, sidecar = files.read_pair(target.path, target.sidecar)
    sections = source and cache.get(target, _key(target, source, sidecar, markers))
    if not sections:
        return None
    return FileReport(path=target.shown, status="unchanged", sections=int(sections))
