"""The watcher's loop: take events, update files in turn, pause while git or settings change."""

import gc
import os
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from math import inf
from pathlib import Path

from itemise.core.dates import today
from itemise.core.errors import RefusedError, UsageError, system_cause
from itemise.core.strings import count
from itemise.refresh.options import Options
from itemise.refresh.renames import fits_better
from itemise.watching.events import EventKind, EventListener, FileEvent, WatchLimitError
from itemise.watching.folders import WatchedPaths
from itemise.watching.log import WatchLog
from itemise.watching.options import WatchOptions
from itemise.watching.orphans import Orphans, is_orphan
from itemise.watching.pauses import Pauses
from itemise.watching.queue import FileQueue, PendingFile
from itemise.watching.state_files import StateFiles, Status
from itemise.watching.updater import FileUpdater
from itemise.workspace.git import repository_of
from itemise.workspace.walk import Target, Walk
from itemise.workspace.write_guards import WriteGuards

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
        self,
        watched: WatchedPaths,
        options: WatchOptions,
        log: WatchLog,
        state_files: StateFiles,
        status: Status,
    ) -> None:
        self._watched, self._options = watched, options
        self._listener = EventListener(watched.project, options)
        self._log, self._state_files, self._status = log, state_files, status
        self._queue, self._pauses = FileQueue(), Pauses(log)
        self._updater = FileUpdater(options, log, state_files.stripped)
        self._orphans = Orphans(log, self._updater.recent_moves)
        self._guards = WriteGuards()
        self._unpaired: dict[Path, Target] = {}
        self._new_folders: set[Path] = set()
        self._scan_at = inf
        self._rules_settled = self._inspect_at = 0.0
        self._is_caught_up = self._has_worked = False
        self._files_found = 0

    def run(self, is_interrupted: Callable[[], bool]) -> None:
        with closing(self._listener), self._ending_with_project():
            self._scan()
            while not (is_interrupted() or self._state_files.is_asked_to_stop()):
                self._publish()
                events = list(self._listener.take(self._time_to_spare()))
                if not self._watched.exists():
                    raise UsageError(_GONE)
                self._watched.reread_rules()
                self._guards = WriteGuards()
                for event in events:
                    with suppress(UsageError, OSError):  # the file's own turn reports the cause
                        self._on_event(event)
                if time.monotonic() >= self._rules_settled:
                    self._scan_if_due()
                    self._work()
        self._log.write("stopped", "stopped")

    @contextmanager
    def _ending_with_project(self) -> Iterator[None]:
        """The project is the current folder, so once it has gone any path may fail to resolve."""
        try:
            yield
        except FileNotFoundError:
            if self._watched.exists():
                raise
            raise UsageError(_GONE) from None

    def _time_to_spare(self) -> float:
        if self._unpaired and self._rules_settled < time.monotonic():
            return 0
        soonest = min(self._queue.next_due(), self._scan_at)
        wait = max(soonest, self._rules_settled) - time.monotonic()
        return max(0, min(wait, _HEARTBEAT))

    def _on_event(self, event: FileEvent) -> None:
        kind, path, origin = event
        now = time.monotonic()
        if kind is EventKind.SOURCE:
            self._on_source_event(path, origin)
        elif kind is EventKind.SIDECAR:
            self._queue.add_changed(self._watched.source_of(path), is_source=False)
        elif kind is EventKind.FOLDER:
            self._on_folder_event(path, origin)
        elif kind is EventKind.LOST:
            self._scan_by(now + _RULES_SETTLE)
        elif not self._watched.is_left_out(path.parent):
            self._scan_at = self._rules_settled = now + _RULES_SETTLE
            self._on_source_event(path, origin)

    def _on_source_event(self, path: Path, origin: Path | None) -> None:
        pending = self._queue.add_changed(path)
        if origin:
            earlier = self._queue.pending.get(origin)
            pending.former_names = (origin, *(earlier.former_names if earlier else ()))[:_RENAMES]

    def _on_folder_event(self, folder: Path, origin: Path | None) -> None:
        if self._watched.is_left_out(folder):
            return
        if not self._listener.reaches(folder):
            self._scan_by(time.monotonic() + _TURN)
        elif folder.is_dir():
            self._new_folders.add(folder)
        # A folder may come or go with no event for the files in it.
        gone = origin or folder
        if not gone.is_dir():
            inside = f"{gone}{os.sep}"
            for path in [p for p in self._updater.up_to_date if str(p).startswith(inside)]:
                self._on_source_event(path, None)
                if origin:
                    self._on_source_event(folder / path.relative_to(origin), path)

    def _scan_by(self, moment: float) -> None:
        self._scan_at = min(self._scan_at, moment)

    def _scan_if_due(self) -> None:
        """Scan whatever events cannot be trusted to cover."""
        now = time.monotonic()
        try:
            if now >= self._inspect_at:
                self._inspect_at = now + _INSPECTION
                self._collect_garbage()
                if not self._listener.is_sound():
                    self._scan_by(now)
            if now >= self._scan_at:
                self._scan_at = inf
                self._scan()
            folders, self._new_folders = self._new_folders, set()
            tops = (f for f in folders if folders.isdisjoint(f.parents) and f.is_dir())
            if folders:
                self._add(self._watched.scan_inside(tops))
        except WatchLimitError as error:
            self._log.write("notice", f"{error}. Polling from now on")
            self._listener.turn_to_polling()
            self._scan_at = now
        except (UsageError, OSError) as error:
            self._pauses.add(str(error))
            self._scan_at = now + _RETRY

    def _collect_garbage(self) -> None:
        """The command's collector is tuned for short runs, and would let old plans pile up."""
        if self._has_worked and self._is_caught_up:
            self._has_worked = False
            gc.collect()

    def _scan(self) -> None:
        found = self._watched.scan()
        self._options.pace_for(len(found.targets) + len(found.skipped))
        if self._listener.listen_to(self._watched.watches(found)):
            # Whatever was made before its folder was watched has raised no event.
            found = self._watched.scan()
        self._pauses.clear(but=set(filter(None, map(self._guards.disabled, found.targets))))
        self._files_found = len(found.targets)
        self._add(found)
        for path in (*self._updater.up_to_date, *self._updater.refusals):
            self._queue.found(path)

    def _add(self, found: Walk) -> None:
        for orphan in found.orphans:
            self._orphans.note(orphan)
        for target in (*found.orphans, *reversed(found.targets)):
            self._queue.found(target.path)
        for message in found.refused:
            if os.path.lexists(message.path):
                self._log.write("refused", message)

    def _work(self) -> None:
        queue = self._queue
        for path in self._pauses.released():
            queue.add_changed(path, is_source=False)
        until = time.monotonic() + _TURN
        for path in self._turns():
            pending = queue.pending[path]
            pending.unseen_since, self._has_worked = None, True
            if (due := self._take_turn(path, pending)) is None:
                del queue.pending[path]
            else:
                pending.due = due
            if time.monotonic() > until:
                return
        if self._unpaired:
            self._match_unpaired()
            return
        if self._updater.recent_moves.has_news and self._is_caught_up:
            for path in self._updater.follow_moves(self._orphans.current(), self._guards):
                queue.add_changed(path, is_source=False)
        if not self._is_caught_up and not queue.is_catching_up():
            self._is_caught_up = True
            files = count(self._files_found, "file")
            self._log.write("watching", f"watching {files} in {', '.join(self._status.paths)}")

    def _turns(self) -> Iterator[Path]:
        yield from self._queue.due()
        while self._queue.backlog:
            yield self._queue.take_from_backlog(is_catch_up=not self._is_caught_up)

    def _take_turn(self, path: Path, pending: PendingFile) -> float | None:
        """Give one file its turn. Gives the time of its next, if it needs one."""
        try:
            if (target := self._watched.target(path)) is None:
                self._updater.forget(path)
                return None
            if self._pauses.must_wait(path, repository_of(path.parent)):
                return inf
            if reason := self._guards.disabled(target):
                self._pauses.add(reason)
                return None
            if not os.path.lexists(path):
                return self._handle_deletion(target, pending)
            for origin in pending.former_names:
                self._follow_rename(origin, target)
            pending.former_names = ()
            return self._updater.update(target, pending, self._unpaired)
        except UsageError as error:
            self._pauses.add(str(error))
        except BrokenPipeError:
            raise  # nobody is reading any more
        except OSError as error:
            self._updater.refuse(path, RefusedError(system_cause(error)))
        except Exception as error:  # one file never ends the watcher, even when the fault is ours
            fault = f"left as it was after a fault in itemise, please report it: {error!r}"
            refusal = error if isinstance(error, RefusedError) else RefusedError(fault)
            self._updater.refuse(path, refusal)
        return None

    def _follow_rename(self, origin: Path, target: Target) -> None:
        if not os.path.lexists(origin):
            if origin in self._state_files.stripped:
                self._state_files.stripped.add(target.path)
            self._updater.recent_moves.rename(origin, target)
        old = self._watched.target(origin)
        if old and not os.path.lexists(target.sidecar):
            if is_orphan(old):
                self._orphans.hand_over(old, target)
        elif old and old.has_sidecar and fits_better(old, target):
            self._orphans.exchange(old, target)

    def _handle_deletion(self, target: Target, pending: PendingFile) -> float | None:
        now = time.monotonic()
        was_stripped, has_orphan = target.path in self._state_files.stripped, is_orphan(target)
        if has_orphan:
            self._orphans.note(target)
        if has_orphan or was_stripped:
            # It may be half way through a save, or about to turn up under another name.
            pending.changed, pending.is_catch_up = pending.changed or now, False
            if now < (deadline := pending.changed + self._options.grace):
                return deadline
            self._state_files.stripped.discard(target.path)
        if has_orphan:
            if not pending.was_looked_for:
                self._unpaired[target.path] = target
                return inf
            if target.named:  # its new name, if it has one, is out of our sight
                self._log.write("notice", target.say("is gone; its sidecar was kept"))
            else:
                self._orphans.remove(target)
        self._updater.forget(target.path)
        return None

    def _match_unpaired(self) -> None:
        """Match sources and sidecars that lack each other, once every file has had its turn."""
        unpaired, self._unpaired = self._unpaired, {}
        waiting = [target for target in unpaired.values() if target.path in self._queue.pending]
        with suppress(UsageError, OSError):
            if newcomers := [target for target in waiting if os.path.exists(target.path)]:
                options = Options(today(), markers=self._options.markers)
                self._orphans.hand_over_to(newcomers, options)
        for target in waiting:
            pending = self._queue.pending[target.path]
            pending.was_looked_for, pending.due = True, time.monotonic()

    def _publish(self) -> None:
        held = self._pauses.reasons()
        state = "paused" if held else "watching" if self._is_caught_up else "catching up"
        refusals = list(self._updater.refusals.values())[:_PROBLEMS_SHOWN]
        problems = [*held, *self._watched.missing(), *map(str, refusals)]
        status = replace(self._status, state=state, problems=problems)
        if status != self._status:
            self._status = status
            self._state_files.publish(status)
