"""A walk for a question. It is kept, and made again only when something that decided it changes."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from itemise.core.message_codes import Code
from itemise.core.settings import Settings
from itemise.core.show_results import Message
from itemise.workspace.cache import key_from
from itemise.workspace.folder_signs import RULE_FILES, gist_of_rules, gist_of_sign, signs_in
from itemise.workspace.git_state import outer_exclude_files
from itemise.workspace.project import project_top
from itemise.workspace.settings_file import SettingsFinder
from itemise.workspace.snapshot import NO_FILE, Snapshot, digest_of
from itemise.workspace.walk import Paths, Target, path_list, resolved, walk

_Said = tuple[str, str, str]  # a message's path, text and code


def snapshot_for(paths: Paths, *, cache: bool) -> Snapshot:
    """Of the project that holds the first path."""
    first = next(iter(path_list(paths)), ".")
    if not (cache and os.path.exists(first)):
        return Snapshot(None)
    return Snapshot(
        project_top(resolved(first) if os.path.isdir(first) else resolved(first).parent)
    )


def record_key(target: Target, source: bytes, sidecar: bytes | None) -> bytes:
    """It stands for all that a file's record is made from."""
    return _settings_key(target.settings) + digest_of(source) + digest_of(sidecar)


@lru_cache(maxsize=64)
def _settings_key(settings: Settings) -> bytes:
    return key_from(replace(settings, select=frozenset(), ignore=frozenset()))


class WalkedFiles:
    """A file is known by its place in the lists, as a `Target` for each would take too long."""

    def __init__(self, paths: Paths, snapshot: Snapshot, *, reading: bool) -> None:
        given = [os.fspath(path) for path in path_list(paths)]
        self._snapshot, self._finder = snapshot, SettingsFinder()
        self._name = f"{'documents and ' * reading}sources"
        self._folder = os.path.realpath(given[0] if given and os.path.exists(given[0]) else ".")
        self._name += f" with {len(given) - 1} more paths" * (len(given) > 1)
        columns = _walked(given, reading)[0] if not all(map(os.path.isdir, given)) else None
        columns = columns or snapshot.remembered(
            self._folder,
            f"walk for {self._name}",
            (given, list(map(os.path.realpath, given)), Path.cwd().resolve()),
            partial(_walked, given, reading),
            gist_of_sign,
            holds=lambda earlier: earlier[-1] == _users_rules(list(earlier[-1])),
        )
        self.paths: list[str] = columns[0]
        self.shown: list[str] = columns[1]
        self.named: list[bool] = columns[2]
        self._sidecars: list[str] = columns[3]  # empty where there is none
        self._settings: list[bytes] = columns[4]
        self._skipped: list[_Said] = columns[5]
        self._also_skipped: list[Message] = []
        self.refused = _messages(columns[6])

    def target(self, file: int) -> Target:
        path = Path(self.paths[file])
        settings = self._finder.for_folder(path.parent)
        return Target(path, self.shown[file], settings, settings.sidecar_of(path), self.named[file])

    def record_keys(self) -> list[bytes]:
        """As `record_key` would give them now. A file that cannot be read has an empty one."""
        paths = [*self.paths, *filter(None, self._sidecars)]
        digests = self._snapshot.digests(self._folder, self._name, paths)
        others = iter(digests[len(self.paths) :])
        sidecars = [next(others) if name else NO_FILE for name in self._sidecars]
        parts = zip(self._settings, digests, sidecars, strict=False)
        return [source and sidecar and key + source + sidecar for key, source, sidecar in parts]

    def leave_out(self, refusals: Mapping[int, tuple[str, int | None] | None]) -> None:
        """For each file, why it was refused and at which line, or None if it is minified."""
        for file, refusal in sorted(refusals.items()):
            target = self.target(file)
            said = self.refused if refusal and not target.is_incidental else self._also_skipped
            said.append(target.say(*refusal) if refusal else target.say("is minified"))

    def skipped(self) -> list[Message]:
        return [*_messages(self._skipped), *self._also_skipped]


def _messages(said: list[_Said]) -> list[Message]:
    codes = {code.value: code for code in Code}
    return [Message(path=path, text=text, _code=codes[code]) for path, text, code in said]


def _walked(given: list[str], reading: bool) -> tuple[tuple[Any, ...], Callable[[], list[str]]]:
    found = walk(given, reading=reading)
    targets = found.targets
    keys = {settings: _settings_key(settings) for settings in {t.settings for t in targets}}
    above = dict.fromkeys(folder for path in given for folder in resolved(path).parents)
    tops = (f for f in dict.fromkeys([*above, *found.consulted]) if os.path.lexists(f"{f}/.git"))
    users_rules = _users_rules(list(map(str, tops))) if found.consulted else {}
    columns = (
        [str(target.path) for target in targets],
        [target.shown for target in targets],
        [target.named for target in targets],
        [_if_there(target) for target in targets],
        [keys[target.settings] for target in targets],
        *([(m.path, m.text, m._code.value) for m in ms] for ms in (found.skipped, found.refused)),
        users_rules,
    )

    def consulted() -> list[str]:
        outer = [str(folder / name) for folder in above for name in (*RULE_FILES, ".git")]
        outer += [f"{top}/.git/info/exclude" for top in users_rules]
        return [*outer, *signs_in(found.consulted, contents=True)]

    return columns, consulted


def _if_there(target: Target) -> str:
    is_there = target.settings.sidecar_dir is not None or os.path.lexists(target.sidecar)
    return str(target.sidecar) if is_there else ""


def _users_rules(repositories: list[str]) -> dict[str, list[bytes]]:
    """Git is asked each time, since its settings can come from any file or variable."""
    return {top: list(map(gist_of_rules, outer_exclude_files(Path(top)))) for top in repositories}
