"""Bringing one file up to date without getting in the way of whoever is editing it.

While a file is changing only its sidecar is written, as a draft. Once it has settled it is planned
again from the sidecar that it had before, so the end is what one `update` would have made.
"""

import os
import time
from dataclasses import replace
from hashlib import blake2b
from math import inf
from pathlib import Path

from itemise.analysis.source import Source, read_source
from itemise.audit.check_file import audit_file
from itemise.core.dates import today
from itemise.core.errors import ChangedMeanwhileError, RefusedError
from itemise.core.message_codes import Code
from itemise.core.show_results import Message
from itemise.refresh.options import Options, Transfer
from itemise.refresh.outcome import Outcome
from itemise.refresh.pipeline import prepare, write
from itemise.sidecars.model import USAGE
from itemise.watching.log import WatchLog
from itemise.watching.options import WatchOptions
from itemise.watching.queue import FileDigests, PendingFile
from itemise.watching.recent_moves import RecentMoves
from itemise.workspace import git_state
from itemise.workspace.git import repository_of
from itemise.workspace.user_state import StrippedFiles
from itemise.workspace.walk import Target, display
from itemise.workspace.write_guards import WriteGuards

_LONGEST_RETRY = 60.0
_RACES_IN_SILENCE = 3


class _NotNowError(Exception):
    """The reason to write has passed, or a reason not to has come."""


class FileUpdater:
    def __init__(self, options: WatchOptions, log: WatchLog, stripped: StrippedFiles) -> None:
        self._options, self._log, self._stripped = options, log, stripped
        # Files as we left them, which is how we know our own writes.
        self.up_to_date: dict[Path, FileDigests] = {}
        self.refusals: dict[Path, Message] = {}
        self.recent_moves = RecentMoves()
        self._told_of_stray_bytes: set[Path] = set()

    def forget(self, path: Path) -> None:
        self.up_to_date.pop(path, None)
        self.refusals.pop(path, None)
        self.recent_moves.forget(path, may_be_renamed=True)

    def update(
        self, target: Target, pending: PendingFile, unpaired: dict[Path, Target]
    ) -> float | None:
        """Do what can be done now. Gives the time to come back at, if there is more to do.

        A file that may have had another name is put in `unpaired`, to wait for its sidecar.
        """
        try:
            return self._update(target, pending, unpaired)
        except _NotNowError:
            return time.monotonic() + 0.1
        except RefusedError as error:
            is_race = isinstance(error, ChangedMeanwhileError)
            pending.failures += 1
            if not is_race or pending.failures > _RACES_IN_SILENCE:
                self.refuse(target.path, error)
            if is_race or error.code is Code.WRITE_FAILED:
                # No event tells of room on the disk, or of the end of another program's hold.
                return time.monotonic() + min(_LONGEST_RETRY, 0.1 * 2 ** min(pending.failures, 16))
            # A half-typed file stays pending if its draft holds what a partial save had lost.
            return inf if pending.draft else None

    def refuse(self, path: Path, error: RefusedError) -> None:
        """Say so once, however the fault moves about as someone types."""
        message = Message(path=display(path), line=error.line, text=error.cause, _code=error.code)
        earlier = self.refusals.get(path)
        if earlier is None or _gist(earlier) != _gist(message):
            self._log.write("refused", message)
        self.refusals[path] = message
        self.up_to_date.pop(path, None)

    def _update(
        self, target: Target, pending: PendingFile, unpaired: dict[Path, Target]
    ) -> float | None:
        source, now = read_source(target), time.monotonic()
        digests = _digests(source.data, source.sidecar_data, target)
        last_written = self.up_to_date.get(target.path)
        if digests == last_written:
            return None
        is_ours = pending.draft is not None and digests == pending.seen
        # At the start, and under new settings, a file gets all that `update` would do.
        has_new_settings = last_written is not None and last_written[:2] == digests[:2]
        is_review = pending.is_catch_up or has_new_settings
        if (
            (not target.named and source.reason_not_to_write())
            or self._is_stripped(source)
            or (not (is_ours or is_review) and _came_in_order_from_git(target))
        ):
            self._recover(target, silently=False)
            self.recent_moves.forget(target.path)
            if source.sidecar_data is None:
                self.recent_moves.pass_over(target)
            self.up_to_date[target.path] = digests
            return None

        if pending.changed is None:
            pending.changed = now - _age(target)
        elif pending.seen and digests != pending.seen:
            pending.changed = now
        previous, pending.seen = pending.seen or last_written, digests
        # A change to the sidecar alone is someone's typing, which is left until it has settled.
        pending.wants_draft |= previous is None or previous.source != digests.source
        if source.sidecar_data is None and not pending.was_looked_for:
            if now < pending.changed + self._options.lag:
                return pending.changed + self._options.lag
            unpaired[target.path] = target
            return inf
        if now < (settled := pending.changed + self._options.settle):
            if pending.wants_draft and _can_be_drafted(source):
                self._draft(source, pending)
            return settled
        self._finish(source, pending)
        if pending.draft and not source.data.strip():
            return inf  # it may have been emptied by a slow save, which the draft will make good
        self.up_to_date[target.path] = pending.seen
        return None

    def _is_stripped(self, source: Source) -> bool:
        """Markers that an editor has dropped leave a sidecar which still tells of them."""
        sidecar = source.sidecar
        if sidecar and sidecar.saved and (sidecar.markerless or USAGE in sidecar.saved.lines):
            return False
        if not ((sidecar and sidecar.stripped) or source.target.path in self._stripped):
            return False
        return not (source.document.markers if sidecar else source.is_itemised)

    def _draft(self, source: Source, pending: PendingFile) -> None:
        outcome = self._refresh(source, pending, settled=False)
        pending.wants_draft = False
        # A number that has been shown stands. A loss may be half a save, and is not built on.
        pending.draft_holds = bool(outcome.added) and not outcome.just_lost
        if pending.draft_holds:
            self.recent_moves.note(source.target, outcome)
        self._report(source.target, outcome, notices=False)

    def _finish(self, source: Source, pending: PendingFile) -> None:
        outcome = self._refresh(source, pending, settled=True)
        self.recent_moves.note(source.target, outcome)
        self._report(source.target, outcome, notices=True)

    def _refresh(self, source: Source, pending: PendingFile, *, settled: bool) -> Outcome:
        draft = pending.draft if settled or not pending.draft_holds else None
        saved = source.sidecar_data
        if draft and draft.after == saved:  # nobody has touched the draft, so it is made afresh
            source = replace(source, sidecar_data=draft.before)
        markers = self._options.markers if settled else False
        prepared = prepare(source, Options(today(), markers=markers))
        if not prepared.writes:
            return prepared.outcome
        if _is_git_busy(source.target):
            raise _NotNowError
        code, sidecar = prepared.writes
        outcome = write(replace(prepared, writes=(code, replace(sidecar, before=saved))))
        pending.seen = _digests(code.after or b"", sidecar.after, source.target)
        pending.draft = sidecar
        return outcome

    def _report(self, target: Target, outcome: Outcome, *, notices: bool) -> None:
        report = outcome.report
        self._recover(target, silently=bool(report.written))
        if report.written:
            has_markers = display(target.path) in report.written
            parts = ["markers"] * has_markers + ["sidecar"] * (len(report.written) > has_markers)
            told = target.say(f"updated its {' and '.join(parts)}")
            self._log.write("updated", told, report.written)
        if notices and report.status != "skipped":
            for old, new in report.renumbered:
                self._log.write("notice", target.say(f"{old} → {new}"))
            for message in report.messages:
                if message._code is Code.STRAY_BYTE:
                    if target.path in self._told_of_stray_bytes:
                        continue
                    self._told_of_stray_bytes.add(target.path)
                self._log.write("notice", message)

    def _recover(self, target: Target, *, silently: bool) -> None:
        if self.refusals.pop(target.path, None) and not silently:
            self._log.write("recovered", target.say("can be updated again"))

    def follow_moves(self, orphans: list[Target], guards: WriteGuards) -> set[Path]:
        """Send written text after code that went to another file. Gives the files written."""
        written: set[Path] = set()

        def refresh(target: Target, transfer: Transfer) -> Outcome:
            source = read_source(target)
            prepared = prepare(source, Options(today(), markers=self._options.markers), transfer)
            if _is_git_busy(target) or _digest(source.data) != self.up_to_date[target.path].source:
                raise RefusedError("is being edited")
            written.update(target.path for each in prepared.writes if each.needed)
            return write(prepared)

        def may_write(target: Target) -> bool:
            return target.path in self.up_to_date and not guards.disabled(target)

        for message in self.recent_moves.follow(orphans, refresh, may_write):
            self._log.write("notice", message)
        return written


def _is_git_busy(target: Target) -> bool:
    return bool(git_state.reason_to_wait(repository_of(target.path.parent)))


def _came_in_order_from_git(target: Target) -> bool:
    """What a checkout brings is left as it is if `check` accepts it, so the tree stays clean."""
    repository = repository_of(target.path.parent)
    if not git_state.may_have_written(repository, (target.path, target.sidecar)):
        return False
    audit = audit_file(target, day=today(), parse=False, with_map=False)
    return not isinstance(audit, str) and all(f.severity != "error" for f in audit.findings)


def _can_be_drafted(source: Source) -> bool:
    # Context Guard's unclosed markers are known by their old rows, so both must change together.
    return not (source.sidecar and source.sidecar.is_legacy)


def _age(target: Target) -> float:
    files = (path for path in (target.path, target.sidecar) if os.path.exists(path))
    return max(0, time.time() - max((path.stat().st_mtime for path in files), default=0))


def _gist(message: Message) -> str:
    return message.text if message._code is Code.OTHER else message._code


def _digest(data: bytes) -> bytes:
    return blake2b(data, digest_size=16).digest()


def _digests(source: bytes, sidecar: bytes | None, target: Target) -> FileDigests:
    stored = None if sidecar is None else _digest(sidecar)
    return FileDigests(_digest(source), stored, target.settings)
