"""Sidecars whose source is gone: they follow it to its new name, or go, or stay for `check`."""

import os
from pathlib import Path

from itemise import _files
from itemise._errors import RefusedError
from itemise._files import Change
from itemise._walk import Target, display
from itemise.operations._refresh import Options
from itemise.operations._renames import find_renames, read_orphan, take_sidecar
from itemise.operations._source import read_sidecar_bytes
from itemise.sidecars._read import read_sidecar
from itemise.watching._journal import Journal
from itemise.watching._travels import Travels


class Orphans:
    def __init__(self, journal: Journal, travels: Travels) -> None:
        self._journal, self._travels = journal, travels
        self._known: dict[Path, Target] = {}
        self._disputed: set[str] = set()  # sidecars that more than one file could claim
        self._reported: set[Path] = set()

    def note(self, orphan: Target) -> None:
        self._known[orphan.path] = orphan

    def current(self) -> list[Target]:
        self._known = {path: orphan for path, orphan in self._known.items() if is_orphan(orphan)}
        self._reported &= self._known.keys()
        return list(self._known.values())

    def hand_over(self, orphan: Target, heir: Target) -> None:
        try:
            take_sidecar(heir, orphan)
        except RefusedError as error:
            self._journal.tell("refused", heir.say(error.cause))
            return
        self._travels.rename(orphan.path, heir)
        told = heir.say(f"takes over its old sidecar, {display(orphan.sidecar)}")
        self._journal.tell("renamed", told, (display(orphan.sidecar), display(heir.sidecar)))

    def exchange(self, former: Target, heir: Target) -> None:
        """The sidecar that is in the way is not lost: it goes under the name that was left."""
        aside = heir.sidecar.with_name(f"displaced.{heir.sidecar.name}")
        with _files.uninterrupted():
            _files.move(heir.sidecar, aside)
            self.hand_over(former, heir)
            _files.move(aside, former.sidecar)

    def offer_to(self, newcomers: list[Target], options: Options) -> None:
        """Find by content the renames that no event told of."""
        renames, doubts = find_renames(newcomers, self.current(), options)
        for heir, orphan in renames.items():
            self.hand_over(orphan, heir)
        for doubt in doubts:
            self._disputed.add(doubt.path)
            self._journal.tell("notice", doubt)

    def clear_away(self, orphan: Target) -> None:
        """Remove the sidecar, unless a person wrote any of it."""
        shown, data = display(orphan.sidecar), read_sidecar_bytes(orphan)
        if data is None or not read_orphan(orphan) or shown in self._disputed:
            return
        if read_sidecar(data).holds_written_text:
            if orphan.path not in self._reported:
                self._reported.add(orphan.path)
                kept = f"is gone; {shown} stays, as it holds written text"
                self._journal.tell("notice", orphan.say(kept))
            return
        _files.commit([Change(orphan.sidecar, data, None)])
        if folder := orphan.settings.sidecar_dir:
            _files.remove_empty_folders(orphan.sidecar.parent, orphan.settings.root / folder)
        self._journal.tell("removed", orphan.say("is gone, and so is its sidecar"), (shown,))


def is_orphan(target: Target) -> bool:
    return not os.path.lexists(target.path) and os.path.lexists(target.sidecar)
