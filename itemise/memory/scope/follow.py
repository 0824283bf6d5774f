"""Keeping a scope on the same code when numbers are given out afresh, or files are renamed."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from itemise.analysis.file_index import IndexedSection
from itemise.analysis.source import read_source
from itemise.core.errors import RefusedError
from itemise.memory.changes import FileVersion
from itemise.memory.scope.file import Scope, ScopeEntry, read_scope, write_scope
from itemise.operations.diff import changed_files
from itemise.workspace.git import commit_of
from itemise.workspace.walk import target_for


def named_places(name: str, area: ScopeEntry, places: list[IndexedSection]) -> list[IndexedSection]:
    """Of several with one name, the number picks one, or else the shape of its code."""
    named = [place for place in places if place.number and place.name == name]
    numbered = [place for place in named if place.number == area.number]
    return numbered or [place for place in named if place.shape == area.shape] or named


def renamed_places(area: ScopeEntry, places: list[IndexedSection]) -> list[IndexedSection]:
    """For an area whose name is gone. Only a number that the file itself holds means anything."""
    alike = [place for place in places if place.number and place.shape == area.shape]
    numbered = [place for place in places if area.number and place.marked_as == area.number]
    return numbered or alike * (len(alike) == 1)


@contextmanager
def scope_kept(top: Path) -> Iterator[None]:
    """Round a `--renumber`, which is the one thing that makes a number mean other code."""
    record = read_scope(top)
    places_of = cache(partial(_places_of, top))
    areas = [*record.allowed, *record.proposed] if record else []
    before = {area: places_of(area.path) for area in areas if area.number}
    yield
    places_of.cache_clear()
    moved = {
        area: _followed(area, old, new)
        for area, old in before.items()
        if old and (new := places_of(area.path))
    }
    if record and moved:
        record.allowed = [moved.get(area, area) for area in record.allowed]
        record.proposed = [moved.get(area, area) for area in record.proposed]
        write_scope(top, record)


def _places_of(top: Path, path: str) -> list[IndexedSection]:
    try:
        return FileVersion(read_source(target_for(top / path))).places
    except RefusedError:
        return []


def _followed(area: ScopeEntry, old: list[IndexedSection], new: list[IndexedSection]) -> ScopeEntry:
    for place in (named_places(area.name, area, old) or renamed_places(area, old))[:1]:
        namesakes = ([p for p in each if p.number and p.name == place.name] for each in (old, new))
        for earlier, now in zip(*namesakes, strict=False):
            if earlier is place:
                was = area.was or area.name * (area.name != now.name)
                return replace(
                    area, number=now.number or "", name=now.name, shape=now.shape, was=was
                )
    return replace(area, number="", shape="")


def with_new_paths(top: Path, record: Scope) -> list[ScopeEntry]:
    """The allowed areas, and each again under the name that its file has got since."""
    gone = [area for area in record.allowed if area.path and not (top / area.path).exists()]
    commit = commit_of(top, record.commit) if gone and record.commit else None
    changed = changed_files(top, commit) if commit else {}
    new_names = {origin: path.relative_to(top).as_posix() for path, origin in changed.items()}
    renamed = (replace(area, path=new_names.get(top / area.path, area.path)) for area in gone)
    return list(dict.fromkeys([*record.allowed, *renamed]))
