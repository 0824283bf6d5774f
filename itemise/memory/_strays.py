"""`diff --scope`: the changes that lie outside the scope."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path, PurePosixPath

from pathspec import GitIgnoreSpec

from itemise._errors import UsageError
from itemise._results import Change, Diff
from itemise.memory._scope_file import Area, Record
from itemise.memory._work import Edited, each_edited
from itemise.operations._places import Place


def strays(
    repository: Path, commit: str | None, record: Record, within: list[Path], jobs: int
) -> Diff:
    found = list(each_edited(repository, commit, _Judge(repository, record.allowed), jobs, within))
    return Diff(
        changes=tuple(change for diff in found for change in diff.changes),
        refused=tuple(message for diff in found for message in diff.refused),
    )


@cache
def compiled_glob(pattern: str) -> GitIgnoreSpec:
    try:
        return GitIgnoreSpec.from_lines([f"/{pattern.lstrip('/')}"])
    except (ValueError, re.error) as error:
        raise UsageError(f"{pattern}: is a bad glob: {error}") from None


@dataclass(frozen=True, slots=True)
class _Judge:
    top: Path
    areas: list[Area]

    def __call__(self, edited: Edited) -> Diff:
        paths = {edited.target.path, edited.origin or edited.target.path}
        names = {path.relative_to(self.top).as_posix() for path in paths}
        if all(map(self._has_whole, names)):
            return Diff(changes=(), refused=())
        outside = edited.changes
        if any(map(self._has_whole, names)):  # it was renamed, into the scope or out of it
            outside = [change for change in outside if not change.number]
        for area in self.areas if edited.new else ():
            if area.path in names and (area.number or area.name):
                old, new = _located(area, edited)
                outside = [change for change in outside if not _lies_in(change, old, new)]
        return Diff(changes=tuple(outside), refused=(edited.refusal,) if edited.refusal else ())

    def _has_whole(self, name: str) -> bool:
        return any(
            compiled_glob(area.glob).match_file(name)
            if area.glob
            else not (area.number or area.name) and PurePosixPath(name).is_relative_to(area.path)
            for area in self.areas
        )


def _lies_in(change: Change, old: list[Place], new: list[Place]) -> bool:
    places = old if change.change == "removed" else new
    return bool(change.number) and any(
        place.start <= change.start and change.end <= place.end for place in places
    )


def _located(area: Area, edited: Edited) -> tuple[list[Place], list[Place]]:
    """The area in each version. Its number counts least, as `--renumber` gives it to other code."""
    assert edited.old and edited.new
    before, after = edited.old.places, edited.new.places
    old, new = _named(area.name, area, before), _named(area.name, area, after)
    for change in edited.changes:
        if change.number and change.old_name:
            if not new and change.old_name == area.name:
                new = _named(change.name, area, after)
            elif not old and change.name == area.name:
                old = _named(change.old_name, area, before)
    if old or new:
        # A group is named after what it holds, and a step after its comment.
        kept = {place.number for place in old if place.kind in ("group", "step")}
        return old, new or [place for place in after if place.number in kept]
    # It was renamed before the commit that is compared.
    alike = [place for place in before if place.shape == area.shape]
    old = [place for place in alike if place.number == area.number] or alike
    old = old if len(old) == 1 else [place for place in before if place.number == area.number]
    if old and old[0].name != area.name:
        return _located(Area(area.path, old[0].number or "", old[0].name), edited)
    return [], [place for place in after if place.number == area.number]


def _named(name: str, area: Area, places: list[Place]) -> list[Place]:
    """Of several with one name, the number picks one, or else the shape of its code."""
    named = [place for place in places if place.number and place.name == name]
    numbered = [place for place in named if place.number == area.number]
    return numbered or [place for place in named if place.shape == area.shape] or named
