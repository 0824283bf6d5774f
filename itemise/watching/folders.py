"""The files that a watcher answers for, and the folders that it must listen to for them."""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from itemise.core.errors import UsageError
from itemise.core.message_codes import Code
from itemise.workspace import ignore
from itemise.workspace.git import repository_of
from itemise.workspace.settings_file import SettingsFinder
from itemise.workspace.walk import (
    Target,
    Walk,
    WalkFilter,
    display,
    spares_itemised,
    target_for,
    walk,
)

Watches = dict[Path, bool]  # each folder, and whether its subfolders go with it


def folder_of(given: str) -> Path:
    if not os.path.exists(given):  # Path("") would be the current folder
        raise UsageError(f"{given}: no such file or folder")
    path = Path(given).resolve()
    return path if path.is_dir() else path.parent


def project_of(paths: Iterable[str]) -> Path:
    """The repository that holds the paths, or else the folder of their settings."""
    folders = map(folder_of, paths)
    projects = {repository_of(f) or SettingsFinder().for_folder(f).root for f in folders}
    top = min(projects)
    if stray := next((project for project in projects if not project.is_relative_to(top)), None):
        raise UsageError(f"{top} and {stray} are separate projects; start a watcher in each")
    return top


class WatchedPaths:
    def __init__(self, paths: Iterable[str], project: Path) -> None:
        given = [Path(path).resolve() for path in paths]
        self.project = project
        self._folders = [path for path in given if path.is_dir()]
        self._files = {target_for(path).path for path in given if not path.is_dir()}

    @cached_property
    def _filter(self) -> WalkFilter:
        return WalkFilter(self._folders)

    def reread_rules(self) -> None:
        vars(self).pop("_filter", None)

    def exists(self) -> bool:
        """A folder inside the project may only be away until the next checkout."""
        return self.project.is_dir()

    def missing(self) -> list[str]:
        gone = (path for path in (*self._folders, *self._files) if not os.path.exists(path))
        names = (path.relative_to(self.project).as_posix() for path in gone)
        return [f"{name}: is gone; waiting for it to come back" for name in names]

    def _tops(self) -> list[Path]:
        return [*self._folders, *(file.parent for file in self._files)]

    def source_of(self, sidecar: Path) -> Path:
        return self._filter.finder.for_folder(sidecar.parent).source_of(sidecar)

    def target(self, path: Path) -> Target | None:
        """The file, which need not exist, if `update` on the same paths would take it."""
        named = path in self._files
        if not named and (not self.holds(path.parent) or self._filter.reason_to_skip(path)):
            return None
        if os.path.realpath(path) != str(path) or os.path.isdir(path):
            return None
        target = target_for(path, self._filter.finder)
        top = next((folder for folder in path.parents if folder in self._folders), None)
        return replace(target, shown=display(path), named=named, walked_from=top)

    def holds(self, folder: Path) -> bool:
        """Whether a walk could find anything in this folder."""
        for step in (folder, *folder.parents):
            if step in self._folders:
                return True
            if not step.is_relative_to(self.project):
                break
            if (reason := self._filter.reason_to_skip_folder(step)) and not spares_itemised(reason):
                break
        return False

    def is_left_out(self, folder: Path) -> bool:
        """Whether nothing that happens in this folder can matter."""
        if folder.name in (".claude", ".git") or folder.parent.name == ".git":
            return False
        if any(top.is_relative_to(folder) for top in self._tops()):
            return False
        try:
            settings = self._filter.finder.for_folder(folder.parent)
            mirror = settings.sidecar_dir and settings.root / settings.sidecar_dir
            return not (self.holds(folder) or (mirror and mirror.is_relative_to(folder)))
        except UsageError:
            return False

    def _spares_itemised(self, folder: Path) -> bool:
        return spares_itemised(self._filter.reason_to_skip_folder(folder))

    def scan(self) -> Walk:
        return walk([path for path in (*self._folders, *self._files) if os.path.exists(path)])

    def scan_inside(self, folders: Iterable[Path]) -> Walk:
        return walk([folder for folder in folders if self.holds(folder)])

    def watches(self, found: Walk) -> Watches:
        """Folders that cover the watched paths, their sidecars and rules, but no dependencies."""
        watches: Watches = {}
        # Each of these has something below it that is not worth a watch.
        forks = {parent for folder in _dependencies(found) for parent in folder.parents}
        pending = [folder for folder in self._folders if folder.is_dir()]
        for folder in pending:
            watches[folder] = folder not in forks and folder not in self._folders
            if not watches[folder]:
                inner = (sub for sub in folder.glob("*/") if not sub.is_symlink())
                pending += [
                    sub for sub in inner if self.holds(sub) and not self._spares_itemised(sub)
                ]
        flat = {target.path.parent for target in found.targets}
        for top in self._tops():
            above = [f for f in (top, *top.parents) if f.is_relative_to(self.project)]
            flat.update(above, (folder / ".claude" for folder in above))
            settings = self._filter.finder.for_folder(top)
            if settings.sidecar_dir:
                mirror = settings.root / settings.sidecar_dir
                watches[mirror] = True
                flat.update(f for f in mirror.parents if f.is_relative_to(self.project))
        flat.add(self.project / ".git" / "info")
        watches = dict.fromkeys(flat, False) | watches
        return {
            folder: is_deep
            for folder, is_deep in watches.items()
            if folder.is_dir() and not any(map(watches.get, folder.parents))
        }


def _dependencies(found: Walk) -> list[Path]:
    left_out = (Path(m.path) for m in found.skipped if m._code in (Code.DEPENDENCIES, Code.IGNORED))
    reasons = {path: ignore.folder_reason(path) for path in left_out}
    return [path for path, reason in reasons.items() if reason and reason.code is Code.DEPENDENCIES]
