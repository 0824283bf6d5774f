"""Turning the paths that were given into the files to work on."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from itemise.core.errors import UsageError
from itemise.core.message_codes import Code, Reason
from itemise.core.settings import SUFFIX, Settings
from itemise.core.show_results import Message
from itemise.core.text import Text
from itemise.parsers.registry import could_be_source, document_extension, extension_of
from itemise.workspace import ignore
from itemise.workspace.git import repository_of
from itemise.workspace.settings_file import SettingsFinder

StrPath = str | os.PathLike[str]
Paths = StrPath | Iterable[StrPath]
_SYMLINK = Reason("is a symlink")


@dataclass(frozen=True, slots=True)
class Target:
    path: Path  # with symlinks resolved, so a file has one sidecar by whatever name it is reached
    shown: str
    settings: Settings
    sidecar: Path
    named: bool = False
    walked_from: Path | None = field(default=None, compare=False)  # the folder that was named

    @property
    def has_sidecar(self) -> bool:
        """True too in a folder that is closed to us, so that reading it says so."""
        try:
            return self.sidecar.exists()
        except OSError as error:  # the other usual cause is a name that is too long
            return isinstance(error, PermissionError)

    @property
    def is_incidental(self) -> bool:
        """A document that a walk came across. If it cannot be read, that is no failure."""
        return not self.named and document_extension(self.path) is not None

    def say(self, text: str, line: int | None = None, code: Code = Code.OTHER) -> Message:
        return Message(path=self.shown, line=line, text=text, _code=code)

    def say_unread(self, unread: tuple[int | None, str] | None) -> tuple[Message, ...]:
        if unread is None:
            return ()
        return (self.say(f"{unread[1]}; a definition there may be missed", unread[0], Code.UNREAD),)

    def say_stray_byte(self, text: Text, rows: range | None = None) -> tuple[Message, ...]:
        return self.say_stray(text.stray_byte(rows))

    def say_stray(self, found: tuple[int, str] | None) -> tuple[Message, ...]:
        if found is None:
            return ()
        advice = "such bytes are kept, but may be shown wrongly; save the file as UTF-8"
        return (self.say(f"{found[1]}; {advice}", found[0], Code.STRAY_BYTE),)


@dataclass(slots=True)
class Walk:
    targets: list[Target] = field(default_factory=list)
    orphans: list[Target] = field(default_factory=list)  # a sidecar whose source is gone
    documents: list[Target] = field(default_factory=list)  # Markdown, if it was asked for
    skipped: list[Message] = field(default_factory=list)
    refused: list[Message] = field(default_factory=list)
    consulted: list[Path] = field(default_factory=list)  # the folders whose contents counted

    def refuse(self, target: Target, message: Message) -> None:
        (self.skipped if target.is_incidental else self.refused).append(message)


def path_list(paths: Paths) -> list[StrPath]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def resolved(path: StrPath) -> Path:
    """Path.resolve raises for a loop of symlinks."""
    return Path(os.path.realpath(path))


def display(path: Path) -> str:
    here = Path.cwd().resolve()
    return (path.relative_to(here) if path.is_relative_to(here) else path).as_posix()


def target_for(given: StrPath, finder: SettingsFinder | None = None) -> Target:
    """A named file. A sidecar's name stands for its source."""
    finder = finder or SettingsFinder()
    path, shown = resolved(given), Path(given).as_posix()
    if path.name.endswith(SUFFIX):
        source = finder.for_folder(path.parent).source_of(path)
        if could_be_source(source):
            path, shown = source, display(source)
    settings = finder.for_folder(path.parent)
    return Target(path, shown, settings, settings.sidecar_of(path), named=True)


def walk(
    paths: Paths,
    *,
    as_walked: bool = False,
    documents: bool = False,
    users_rules: bool = True,
    reading: bool = False,
) -> Walk:
    """With `as_walked`, a named file is taken only if a walk of its project would take it.

    A document is a target if it is named or has a sidecar, or if the walk is for `reading`.

    Work that itemises no new file can do without `users_rules`, which take a run of git.
    """
    given = path_list(paths)
    for path in given:
        try:
            os.lstat(path)
        except PermissionError as error:
            raise UsageError(f"{os.fspath(path)}: cannot be read: {error.strerror}") from None
        except (OSError, ValueError):
            raise UsageError(f"{os.fspath(path)}: no such file or folder") from None
    walker, walk_filter = _Walker(documents, users_rules, reading), WalkFilter()
    for path in given:
        if os.path.isdir(path) and not (as_walked and Path(path).is_symlink()):
            walker.add_folder(Path(path))
            continue
        target = target_for(path, walker.finder)
        is_document = documents and _is_document(target.path)
        if as_walked:
            target = replace(target, named=False)
            linked = _SYMLINK if Path(path).is_symlink() else None
            if reason := linked or walk_filter.reason_to_skip(target.path, is_document=is_document):
                walker.found.skipped.append(target.say(reason.text))
                continue
        walker.add_file(target, is_document=is_document)
    found = walker.found
    found.targets = list(walker.targets.values())
    found.orphans = list(walker.orphans.values())
    found.documents = list({document.path: document for document in found.documents}.values())
    return found


def spares_itemised(reason: Reason | None) -> bool:
    """Build output and what one user ignores are left out, but for the files that are itemised."""
    return reason is not None and reason.code in (Code.BUILD_OUTPUT, Code.IGNORED_BY_USER)


def _is_document(path: Path) -> bool:
    return path.suffix.lower() in (".md", ".markdown", ".mdx") and not path.name.endswith(SUFFIX)


class WalkFilter:
    """What a walk from the top of a project would say of one path, which need not exist.

    The `named` folders count as walked themselves, whatever would keep a walk out of them.
    """

    def __init__(self, named: Iterable[Path] = (), *, reading: bool = False) -> None:
        self._reading = reading
        self.finder = SettingsFinder()
        self._folders: dict[Path, tuple[Reason | None, ignore.Rules]] = {
            folder: (None, ignore.rules_in(folder, ignore.rules_above(folder))) for folder in named
        }

    def reason_to_skip(self, path: Path, *, is_document: bool = False) -> Reason | None:
        settings = self.finder.for_folder(path.parent)
        reason, rules = self._folder(path.parent)
        if reason and not (spares_itemised(reason) and os.path.exists(settings.sidecar_of(path))):
            return Reason(f"is in a folder that {reason.text}", reason.code)
        if is_document:
            return _document_reason(path, settings, rules)
        if not os.path.lexists(path) and could_be_source(path) and not document_extension(path):
            return _kept_out(path, settings, rules, is_folder=False)
        return _file_reason(path, settings, rules, reading=self._reading)

    def reason_to_skip_folder(self, folder: Path) -> Reason | None:
        return self._folder(folder)[0]

    def _folder(self, folder: Path) -> tuple[Reason | None, ignore.Rules]:
        if folder not in self._folders:
            top = repository_of(folder) or self.finder.for_folder(folder).root
            reason, rules = (None, ()) if folder == top else self._folder(folder.parent)
            if folder != top and (not reason or spares_itemised(reason)):
                settings = self.finder.for_folder(folder.parent)
                reason = _kept_out(folder, settings, rules, is_folder=True) or reason
            self._folders[folder] = reason, ignore.rules_in(folder, rules)
        return self._folders[folder]


class _Walker:
    def __init__(self, wants_documents: bool, users_rules: bool, reading: bool) -> None:
        self._reading = reading
        self.finder = SettingsFinder()
        self.found = Walk()
        self.targets: dict[Path, Target] = {}
        self.orphans: dict[Path, Target] = {}
        self._wants_documents, self._users_rules = wants_documents, users_rules

    def add(self, target: Target) -> None:
        if not os.path.lexists(target.path) and os.path.lexists(target.sidecar):
            self.orphans[target.path] = target
        elif target.named or _is_nearer(target, self.targets.get(target.path)):
            self.targets[target.path] = target

    def add_file(self, target: Target, *, is_document: bool) -> None:
        """Markdown is checked for the addresses in it, and for its own rows if it has a sidecar."""
        if is_document:
            self.found.documents.append(target)
        if not is_document or target.has_sidecar:
            self.add(target)

    def add_folder(self, given: Path) -> None:
        top = given.resolve()
        if (sources := self.finder.for_folder(top).source_of(top / "any").parent) != top:
            given, top = Path(display(sources)), sources  # sidecars stand for their sources
        pending = [(top, ignore.rules_above(top, users_rules=self._users_rules))]
        while pending:
            folder, rules = pending.pop()
            rules = ignore.rules_in(folder, rules, users_rules=self._users_rules)
            settings = self.finder.for_folder(folder)
            shown = given / folder.relative_to(top)
            self.found.consulted.append(folder)
            if settings.sidecar_dir is not None:
                self.found.consulted.append(settings.sidecar_of(folder / "any").parent)
            try:
                entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
            except OSError as error:
                cause = f"cannot be read: {error.strerror}"
                self.found.refused.append(Message(path=shown.as_posix(), text=cause))
                continue
            names = {entry.name for entry in entries}
            is_bulk = sum(name.endswith(".json") for name in names) > ignore.MOST_JSON_FILES
            subfolders = []
            for entry in entries:
                path, is_folder = folder / entry.name, entry.is_dir(follow_symlinks=False)
                if entry.name.endswith(SUFFIX) and not is_folder:
                    continue
                where = (shown / entry.name).as_posix()
                is_document = self._wants_documents and not is_folder and _is_document(path)
                if entry.is_symlink():
                    reason: Reason | None = _SYMLINK
                elif is_folder:
                    reason = _kept_out(path, settings, rules, is_folder=True)
                elif is_document:
                    reason = _document_reason(path, settings, rules)
                else:
                    reason = _file_reason(
                        path, settings, rules, reading=self._reading, top=top, is_bulk=is_bulk
                    )
                if is_folder and spares_itemised(reason):
                    self._add_itemised(path, shown / entry.name)
                elif is_folder and reason and ignore.may_turn_on_contents(path.name, reason):
                    self.found.consulted.append(path)
                if reason:
                    self.found.skipped.append(
                        Message(path=where, text=reason.text, _code=reason.code)
                    )
                elif is_folder:
                    subfolders.append((path, rules))
                else:
                    sidecar = settings.sidecar_of(path)
                    target = Target(path, where, settings, sidecar, walked_from=top)
                    self.add_file(target, is_document=is_document)
            pending += reversed(subfolders)
            self._add_orphans(folder, shown, settings, names)

    def _add_itemised(self, folder: Path, shown: Path) -> None:
        """A folder that is left out may hold source that was itemised by name, or by others."""
        settings = self.finder.for_folder(folder.parent)
        mirror = settings.sidecar_of(folder / "any").parent
        for top in {folder, mirror}:
            self.found.consulted += [top, *(Path(inner) for inner, _, _ in os.walk(top))]
        for sidecar in sorted(mirror.rglob(f"*{SUFFIX}")):
            source = settings.source_of(sidecar)
            if could_be_source(source) and not os.path.isdir(source) and resolved(source) == source:
                own = self.finder.for_folder(source.parent)
                if not ignore.settings_reason(source, own, is_folder=False):
                    where = (shown / source.relative_to(folder)).as_posix()
                    self.add(Target(source, where, own, own.sidecar_of(source)))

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
                if ignore.settings_reason(source, settings, is_folder=False):
                    continue
                where = (shown / source.relative_to(folder)).as_posix()
                self.add(Target(source, where, settings, sidecar))


def _is_nearer(target: Target, earlier: Target | None) -> bool:
    """Of two named folders that hold a file, the inner one says whether it is wanted."""
    if earlier is None:
        return True
    inner, outer = target.walked_from, earlier.walked_from
    return bool(inner and outer and outer in inner.parents)


def _file_reason(
    path: Path,
    settings: Settings,
    rules: ignore.Rules,
    *,
    reading: bool,
    top: Path | None = None,
    is_bulk: bool = False,
) -> Reason | None:
    """`is_bulk` says that its folder is full of JSON files."""
    if extension := document_extension(path):
        if not os.path.exists(settings.sidecar_of(path)):
            if not reading:
                return Reason(ignore.DOCUMENT)
            if (is_bulk and extension == ".json") or ignore.is_bulk_data(
                path, top or settings.root
            ):
                return ignore.BULK_DATA
    elif extension_of(path) is None:
        return Reason("is not in a supported language")
    return _kept_out(path, settings, rules, is_folder=False)


def _document_reason(path: Path, settings: Settings, rules: ignore.Rules) -> Reason | None:
    # `include` says which files to number, not which may mention the numbers.
    return _kept_out(path, replace(settings, include=()), rules, is_folder=False)


def _kept_out(
    path: Path, settings: Settings, rules: ignore.Rules, *, is_folder: bool
) -> Reason | None:
    ignored = ignore.git_reason(path, rules, is_folder=is_folder)
    if ignored and not spares_itemised(ignored):
        return ignored
    if reason := ignore.settings_reason(path, settings, is_folder=is_folder):
        return reason
    if is_folder:
        return ignore.folder_reason(path) or ignored
    reason = ignored or ignore.name_reason(path, settings)
    return None if reason is None or os.path.exists(settings.sidecar_of(path)) else reason
