"""The loop: hear events, give each file its turn, and hold off while the ground is moving."""

import gc
import os
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from math import inf
from pathlib import Path

from itemise._errors import RefusedError, UsageError
from itemise._git import repository_of
from itemise._guards import Guards
from itemise._walk import Target, Walk
from itemise.operations._refresh import Options
from itemise.operations._renames import fits_better
from itemise.reports._text import count
from itemise.sidecars._dates import today
from itemise.watching._agenda import Agenda, Errand
from itemise.watching._area import Area
from itemise.watching._feed import Event, Feed, Kind, WatchLimitError
from itemise.watching._holds import Holds
from itemise.watching._journal import Journal
from itemise.watching._keeper import Keeper
from itemise.watching._manner import Manner
from itemise.watching._orphans import Orphans, is_orphan
from itemise.watching._post import Post, Status

_HEARTBEAT = 0.5  # the longest sleep, and so how long a request to stop may wait
_INSPECTION = 2.0  # how often the watches themselves are looked over
_RETRY = 15.0  # after a failed scan, whose cause may lie in a folder that is not watched yet
_TURN = 0.05  # how long to work before listening again
_RULES_SETTLE = 0.4  # a settings file that is half saved reads as the defaults
_RENAMES = 8  # how many in a row are followed by name; any more are found by content
_PROBLEMS_SHOWN = 20
_GONE = "the watched folder is gone, so the watcher has stopped"


class Watcher:
    def __init__(
        self, area: Area, manner: Manner, journal: Journal, post: Post, status: Status
    ) -> None:
        self._area, self._feed, self._manner = area, Feed(area.project, manner), manner
        self._journal, self._post, self._status = journal, post, status
        self._agenda, self._holds = Agenda(), Holds(journal)
        self._keeper = Keeper(manner, journal)
        self._orphans = Orphans(journal, self._keeper.travels)
        self._guards = Guards()
        self._unpaired: dict[Path, Target] = {}
        self._new_folders: set[Path] = set()
        self._scan_at = inf
        self._rules_settled = self._inspect_at = 0.0
        self._is_caught_up = self._has_worked = False
        self._files_found = 0

    def run(self, is_interrupted: Callable[[], bool]) -> None:
        with closing(self._feed), self._ending_with_project():
            self._scan()
            while not (is_interrupted() or self._post.is_asked_to_stop()):
                self._publish()
                events = list(self._feed.take(self._time_to_spare()))
                if not self._area.exists():
                    raise UsageError(_GONE)
                self._area.reread_rules()
                self._guards = Guards()
                for event in events:
                    with suppress(UsageError, OSError):  # the file's own turn reports the cause
                        self._hear(event)
                if time.monotonic() >= self._rules_settled:
                    self._survey()
                    self._work()
        self._journal.tell("stopped", "stopped")

    @contextmanager
    def _ending_with_project(self) -> Iterator[None]:
        """The project is the current folder, so once it has gone any path may fail to resolve."""
        try:
            yield
        except FileNotFoundError:
            if self._area.exists():
                raise
            raise UsageError(_GONE) from None

    def _time_to_spare(self) -> float:
        if self._unpaired and self._rules_settled < time.monotonic():
            return 0
        soonest = min(self._agenda.next_due(), self._scan_at)
        wait = max(soonest, self._rules_settled) - time.monotonic()
        return max(0, min(wait, _HEARTBEAT))

    def _hear(self, event: Event) -> None:
        kind, path, origin = event
        now = time.monotonic()
        if kind is Kind.SOURCE:
            self._hear_of_source(path, origin)
        elif kind is Kind.SIDECAR:
            self._agenda.heard(self._area.source_of(path), is_source=False)
        elif kind is Kind.FOLDER:
            self._hear_of_folder(path, origin)
        elif kind is Kind.LOST:
            self._scan_by(now + _RULES_SETTLE)
        elif not self._area.is_left_out(path.parent):
            self._scan_at = self._rules_settled = now + _RULES_SETTLE
            self._hear_of_source(path, origin)

    def _hear_of_source(self, path: Path, origin: Path | None) -> None:
        errand = self._agenda.heard(path)
        if origin:
            earlier = self._agenda.errands.get(origin)
            errand.former_names = (origin, *(earlier.former_names if earlier else ()))[:_RENAMES]

    def _hear_of_folder(self, folder: Path, origin: Path | None) -> None:
        if self._area.is_left_out(folder):
            return
        if not self._feed.reaches(folder):
            self._scan_by(time.monotonic() + _TURN)
        elif folder.is_dir():
            self._new_folders.add(folder)
        # A folder may come or go with no event for the files in it.
        gone = origin or folder
        if not gone.is_dir():
            inside = f"{gone}{os.sep}"
            for path in [p for p in self._keeper.at_rest if str(p).startswith(inside)]:
                self._hear_of_source(path, None)
                if origin:
                    self._hear_of_source(folder / path.relative_to(origin), path)

    def _scan_by(self, moment: float) -> None:
        self._scan_at = min(self._scan_at, moment)

    def _survey(self) -> None:
        """Scan whatever events cannot be trusted to cover."""
        now = time.monotonic()
        try:
            if now >= self._inspect_at:
                self._inspect_at = now + _INSPECTION
                self._collect_garbage()
                if not self._feed.is_sound():
                    self._scan_by(now)
            if now >= self._scan_at:
                self._scan_at = inf
                self._scan()
            folders, self._new_folders = self._new_folders, set()
            tops = (f for f in folders if folders.isdisjoint(f.parents) and f.is_dir())
            if folders:
                self._add(self._area.scan_inside(tops))
        except WatchLimitError as error:
            self._journal.tell("notice", f"{error}. Polling from now on")
            self._feed.turn_to_polling()
            self._scan_at = now
        except (UsageError, OSError) as error:
            self._holds.impose(str(error))
            self._scan_at = now + _RETRY

    def _collect_garbage(self) -> None:
        """The command's collector is tuned for short runs, and would let old plans pile up."""
        if self._has_worked and self._is_caught_up:
            self._has_worked = False
            gc.collect()

    def _scan(self) -> None:
        found = self._area.scan()
        self._manner.pace_for(len(found.targets) + len(found.skipped))
        if self._feed.listen_to(self._area.watches(found)):
            # Whatever was made before its folder was watched has raised no event.
            found = self._area.scan()
        self._holds.lift(but=set(filter(None, map(self._guards.disabled, found.targets))))
        self._files_found = len(found.targets)
        self._add(found)
        for path in (*self._keeper.at_rest, *self._keeper.refusals):
            self._agenda.found(path)

    def _add(self, found: Walk) -> None:
        for orphan in found.orphans:
            self._orphans.note(orphan)
        for target in (*found.orphans, *reversed(found.targets)):
            self._agenda.found(target.path)
        for message in found.refused:
            if os.path.lexists(message.path):
                self._journal.tell("refused", message)

    def _work(self) -> None:
        agenda = self._agenda
        for path in self._holds.released():
            agenda.heard(path, is_source=False)
        until = time.monotonic() + _TURN
        for path in self._turns():
            errand = agenda.errands[path]
            errand.unseen_since, self._has_worked = None, True
            if (due := self._attend(path, errand)) is None:
                del agenda.errands[path]
            else:
                errand.due = due
            if time.monotonic() > until:
                return
        if self._unpaired:
            self._pair_off()
            return
        if self._keeper.travels.has_news and self._is_caught_up:
            for path in self._keeper.follow_moves(self._orphans.current(), self._guards):
                agenda.heard(path, is_source=False)
        if not self._is_caught_up and not agenda.is_catching_up():
            self._is_caught_up = True
            files = count(self._files_found, "file")
            self._journal.tell("watching", f"watching {files} in {', '.join(self._status.paths)}")

    def _turns(self) -> Iterator[Path]:
        yield from self._agenda.due()
        while self._agenda.backlog:
            yield self._agenda.take_from_backlog(is_catch_up=not self._is_caught_up)

    def _attend(self, path: Path, errand: Errand) -> float | None:
        """Give one file its turn. Gives the time of its next, if it needs one."""
        try:
            if (target := self._area.target(path)) is None:
                self._keeper.forget(path)
                return None
            if self._holds.keep_back(path, repository_of(path.parent)):
                return inf
            if reason := self._guards.disabled(target):
                self._holds.impose(reason)
                return None
            if not os.path.lexists(path):
                return self._see_off(target, errand)
            for origin in errand.former_names:
                self._follow_rename(origin, target)
            errand.former_names = ()
            return self._keeper.tend(target, errand, self._unpaired)
        except UsageError as error:
            self._holds.impose(str(error))
        except BrokenPipeError:
            raise  # nobody is reading any more
        except Exception as error:  # one file never ends the watcher, even when the fault is ours
            fault = f"left as it was after a fault in itemise, please report it: {error!r}"
            self._keeper.refuse(
                path, error if isinstance(error, RefusedError) else RefusedError(fault)
            )
        return None

    def _follow_rename(self, origin: Path, target: Target) -> None:
        if not os.path.lexists(origin):
            self._keeper.travels.rename(origin, target)
        old = self._area.target(origin)
        if old and not os.path.lexists(target.sidecar):
            if is_orphan(old):
                self._orphans.hand_over(old, target)
        elif old and old.sidecar.exists() and fits_better(old, target):
            self._orphans.exchange(old, target)

    def _see_off(self, target: Target, errand: Errand) -> float | None:
        now = time.monotonic()
        if is_orphan(target):
            self._orphans.note(target)
            # It may be half way through a save, or about to turn up under another name.
            errand.changed, errand.is_catch_up = errand.changed or now, False
            if now < (deadline := errand.changed + self._manner.grace):
                return deadline
            if not errand.was_offered:
                self._unpaired[target.path] = target
                return inf
            if target.named:  # its new name, if it has one, is out of our sight
                self._journal.tell("notice", target.say("is gone, and its sidecar is left"))
            else:
                self._orphans.clear_away(target)
        self._keeper.forget(target.path)
        return None

    def _pair_off(self) -> None:
        """Match sources and sidecars that lack each other, once every file has had its turn."""
        unpaired, self._unpaired = self._unpaired, {}
        waiting = [target for target in unpaired.values() if target.path in self._agenda.errands]
        with suppress(UsageError, OSError):
            if newcomers := [target for target in waiting if target.path.exists()]:
                self._orphans.offer_to(newcomers, Options(today(), markers=self._manner.markers))
        for target in waiting:
            errand = self._agenda.errands[target.path]
            errand.was_offered, errand.due = True, time.monotonic()

    def _publish(self) -> None:
        held = self._holds.reasons()
        state = "paused" if held else "watching" if self._is_caught_up else "catching up"
        refusals = list(self._keeper.refusals.values())[:_PROBLEMS_SHOWN]
        problems = [*held, *self._area.missing(), *map(str, refusals)]
        status = replace(self._status, state=state, problems=problems)
        if status != self._status:
            self._status = status
            self._post.publish(status)
