"""Turning the paths that were given into the files to work on."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from itemise import _ignore
from itemise._errors import UsageError
from itemise._results import Message
from itemise._settings import Settings, SettingsFinder
from itemise.parsers._registry import could_be_source, extension_of
from itemise.sidecars._table import SUFFIX

StrPath = str | os.PathLike[str]
Paths = StrPath | Iterable[StrPath]


@dataclass(frozen=True, slots=True)
class Target:
    path: Path  # with symlinks resolved, so a file has one sidecar by whatever name it is reached
    shown: str
    settings: Settings
    sidecar: Path
    named: bool = False

    def say(self, text: str, line: int | None = None) -> Message:
        return Message(path=self.shown, line=line, text=text)


@dataclass(slots=True)
class Walk:
    targets: list[Target] = field(default_factory=list)
    orphans: list[Target] = field(default_factory=list)  # a sidecar whose source is gone
    skipped: list[Message] = field(default_factory=list)
    refused: list[Message] = field(default_factory=list)


def display(path: Path) -> str:
    here = Path.cwd().resolve()
    return (path.relative_to(here) if path.is_relative_to(here) else path).as_posix()


def target_for(given: StrPath, finder: SettingsFinder | None = None) -> Target:
    """A named file. A sidecar's name stands for its source."""
    finder = finder or SettingsFinder()
    path, shown = Path(os.path.realpath(given)), Path(given).as_posix()
    if path.name.endswith(SUFFIX):
        source = finder.for_folder(path.parent).source_of(path)
        if could_be_source(source):
            path, shown = source, display(source)
    settings = finder.for_folder(path.parent)
    return Target(path, shown, settings, settings.sidecar_of(path), named=True)


def walk(paths: Paths) -> Walk:
    given = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    for path in given:
        if not os.path.lexists(path):
            raise UsageError(f"{os.fspath(path)}: no such file or folder")
    walker = _Walker()
    for path in given:
        if Path(path).is_dir():
            walker.add_folder(Path(path))
        else:
            walker.add(target_for(path, walker.finder))
    found = walker.found
    found.targets = list(walker.targets.values())
    found.orphans = list(walker.orphans.values())
    return found


class _Walker:
    def __init__(self) -> None:
        self.finder = SettingsFinder()
        self.found = Walk()
        self.targets: dict[Path, Target] = {}
        self.orphans: dict[Path, Target] = {}

    def add(self, target: Target) -> None:
        if not os.path.lexists(target.path) and os.path.lexists(target.sidecar):
            self.orphans[target.path] = target
        elif target.named or target.path not in self.targets:
            self.targets[target.path] = target

    def add_folder(self, given: Path) -> None:
        top = given.resolve()
        pending = [(top, _ignore.rules_above(top))]
        while pending:
            folder, rules = pending.pop()
            rules = _ignore.rules_in(folder, rules)
            settings = self.finder.for_folder(folder)
            shown = given / folder.relative_to(top)
            try:
                entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
            except OSError as error:
                cause = f"cannot be read: {error.strerror}"
                self.found.refused.append(Message(path=shown.as_posix(), text=cause))
                continue
            names = {entry.name for entry in entries}
            subfolders = []
            for entry in entries:
                path, is_folder = folder / entry.name, entry.is_dir(follow_symlinks=False)
                if entry.name.endswith(SUFFIX) and not is_folder:
                    continue
                reason = _reason_to_skip(entry, path, settings, rules)
                where = (shown / entry.name).as_posix()
                if reason == _ignore.OUTPUT:
                    self._add_itemised(path, shown / entry.name)
                if reason:
                    self.found.skipped.append(Message(path=where, text=reason))
                elif is_folder:
                    subfolders.append((path, rules))
                else:
                    self.add(Target(path, where, settings, settings.sidecar_of(path)))
            pending += reversed(subfolders)
            self._add_orphans(folder, shown, settings, names)

    def _add_itemised(self, folder: Path, shown: Path) -> None:
        """A folder with the name of build output may be source that was itemised by name."""
        settings = self.finder.for_folder(folder.parent)
        for sidecar in sorted(settings.sidecar_of(folder / "any").parent.rglob(f"*{SUFFIX}")):
            source = settings.source_of(sidecar)
            if extension_of(source) and source.is_file() and source.resolve() == source:
                where = (shown / source.relative_to(folder)).as_posix()
                self.add(Target(source, where, settings, sidecar))

    def _add_orphans(self, folder: Path, shown: Path, settings: Settings, names: set[str]) -> None:
        sidecars = [folder / name for name in names if name.endswith(SUFFIX)]
        if settings.sidecar_dir is not None:
            mirror = settings.sidecar_of(folder / "any").parent
            sidecars = list(mirror.glob(f"*{SUFFIX}"))
            for gone in (sub for sub in mirror.glob("*/") if sub.name not in names):
                sidecars += gone.rglob(f"*{SUFFIX}")
        for sidecar in sorted(sidecars):
            source = settings.source_of(sidecar)
            if could_be_source(source) and not os.path.lexists(source):
                where = (shown / source.relative_to(folder)).as_posix()
                self.add(Target(source, where, settings, sidecar))


def _reason_to_skip(
    entry: os.DirEntry[str], path: Path, settings: Settings, rules: _ignore.Rules
) -> str | None:
    if entry.is_symlink():
        return "is a symlink"
    is_folder = entry.is_dir()
    if not is_folder and extension_of(path) is None:
        return "is in no supported language"
    if _ignore.is_ignored(path, rules, is_folder=is_folder):
        return "is ignored by git"
    if reason := _ignore.settings_reason(path, settings, is_folder=is_folder):
        return reason
    if is_folder:
        return _ignore.folder_reason(path)
    return None if settings.sidecar_of(path).exists() else _ignore.name_reason(path, settings)
