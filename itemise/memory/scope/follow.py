"""Keeping a scope on the same code when numbers are given out afresh, or files are renamed."""

import os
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
from itemise.operations.changed_files import changed_files
from itemise.workspace.git import commit_of
from itemise.workspace.walk import target_for


def named_places(
    name: str, entry: ScopeEntry, places: list[IndexedSection]
) -> list[IndexedSection]:
    """Of several with one name, the number picks one, or else the shape of its code."""
    named = [place for place in places if place.number and place.name == name]
    numbered = [place for place in named if place.number == entry.number]
    return numbered or [place for place in named if place.shape == entry.shape] or named


def renamed_places(entry: ScopeEntry, places: list[IndexedSection]) -> list[IndexedSection]:
    """For an entry whose name is gone. Only a number that the file itself holds means anything."""
    alike = [place for place in places if place.number and place.shape == entry.shape]
    numbered = [place for place in places if entry.number and place.marked_as == entry.number]
    return numbered or alike * (len(alike) == 1)


@contextmanager
def scope_kept(top: Path) -> Iterator[None]:
    """Round a `--renumber`, which is the one thing that makes a number mean other code."""
    scope = read_scope(top)
    places_of = cache(partial(_places_of, top))
    entries = [*scope.allowed, *scope.proposed] if scope else []
    before = {entry: places_of(entry.path) for entry in entries if entry.number}
    yield
    places_of.cache_clear()
    moved = {
        entry: _followed(entry, old, new)
        for entry, old in before.items()
        if old and (new := places_of(entry.path))
    }
    if scope and moved:
        scope.allowed = [moved.get(entry, entry) for entry in scope.allowed]
        scope.proposed = [moved.get(entry, entry) for entry in scope.proposed]
        write_scope(top, scope)


def _places_of(top: Path, path: str) -> list[IndexedSection]:
    try:
        return FileVersion(read_source(target_for(top / path))).places
    except RefusedError:
        return []


def _followed(
    entry: ScopeEntry, old: list[IndexedSection], new: list[IndexedSection]
) -> ScopeEntry:
    for place in (named_places(entry.name, entry, old) or renamed_places(entry, old))[:1]:
        namesakes = ([p for p in each if p.number and p.name == place.name] for each in (old, new))
        for earlier, now in zip(*namesakes, strict=False):
            if earlier is place:
                was, number = entry.was or entry.name * (entry.name != now.name), now.number or ""
                return replace(entry, number=number, name=now.name, shape=now.shape, was=was)
    return replace(entry, number="", shape="")


def with_new_paths(top: Path, scope: Scope) -> list[ScopeEntry]:
    """The allowed entries, and each again under the name that its file has got since."""
    gone = [entry for entry in scope.allowed if entry.path and not os.path.exists(top / entry.path)]
    commit = commit_of(top, scope.commit) if gone and scope.commit else None
    changed = changed_files(top, commit) if commit else {}
    new_names = {origin: path.relative_to(top).as_posix() for path, origin in changed.items()}
    renamed = (replace(entry, path=new_names.get(top / entry.path, entry.path)) for entry in gone)
    return list(dict.fromkeys([*scope.allowed, *renamed]))
