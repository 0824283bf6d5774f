"""Bringing one file up to date without getting in the way of whoever is editing it.

While a file is changing only its sidecar is written, as a draft. Once it has settled it is planned
again from the sidecar that it had before, so the end is what one `update` would have made.
"""

import time
from hashlib import blake2b
from math import inf
from pathlib import Path

from itemise import _git_state
from itemise._errors import ChangedMeanwhileError, RefusedError
from itemise._files import Change
from itemise._git import repository_of
from itemise._guards import Guards
from itemise._results import Message
from itemise._walk import Target, display
from itemise.operations._refresh import Options, Outcome, refresh
from itemise.operations._source import Source, read_source
from itemise.operations.audit._file import audit_file
from itemise.sidecars._dates import today
from itemise.watching._agenda import Errand, Sight
from itemise.watching._journal import Journal
from itemise.watching._manner import Manner
from itemise.watching._travels import Travels

_LONGEST_RETRY = 60.0
_RACES_IN_SILENCE = 3


class _NotNowError(Exception):
    """The reason to write has passed, or a reason not to has come."""


class Keeper:
    def __init__(self, manner: Manner, journal: Journal) -> None:
        self._manner, self._journal = manner, journal
        self.at_rest: dict[Path, Sight] = {}  # as we left them, which is how we know our own writes
        self.refusals: dict[Path, Message] = {}
        self.travels = Travels()

    def forget(self, path: Path) -> None:
        self.at_rest.pop(path, None)
        self.refusals.pop(path, None)
        self.travels.forget(path, may_be_renamed=True)

    def tend(self, target: Target, errand: Errand, unpaired: dict[Path, Target]) -> float | None:
        """Do what can be done now. Gives the time to come back at, if there is more to do.

        A file that may have had another name is put in `unpaired`, to wait for its sidecar.
        """
        try:
            return self._tend(target, errand, unpaired)
        except _NotNowError:
            return time.monotonic() + 0.1
        except RefusedError as error:
            is_race = isinstance(error, ChangedMeanwhileError)
            errand.failures += 1
            if not is_race or errand.failures > _RACES_IN_SILENCE:
                self.refuse(target.path, error)
            if is_race or error.cause.startswith("cannot be written"):
                # No event tells of room on the disk, or of the end of another program's hold.
                return time.monotonic() + min(_LONGEST_RETRY, 0.1 * 2 ** min(errand.failures, 16))
            # A half-typed file keeps its errand if that holds what a half-written one had lost.
            return inf if errand.draft else None

    def refuse(self, path: Path, error: RefusedError) -> None:
        """Say so once, however the fault moves about as someone types."""
        message = Message(path=display(path), line=error.line, text=error.cause)
        earlier = self.refusals.get(path)
        if earlier is None or _gist(earlier) != _gist(message):
            self._journal.tell("refused", message)
        self.refusals[path] = message
        self.at_rest.pop(path, None)

    def _tend(self, target: Target, errand: Errand, unpaired: dict[Path, Target]) -> float | None:
        source, now = read_source(target), time.monotonic()
        sight = Sight(_digest(source.data), _digest_or_none(source.sidecar_data), target.settings)
        rested = self.at_rest.get(target.path)
        if sight == rested:
            return None
        is_ours = errand.draft is not None and sight == errand.seen
        # At the start, and under new settings, a file gets all that `update` would do.
        is_review = errand.is_catch_up or (rested is not None and rested[:2] == sight[:2])
        if (not target.named and source.reason_to_leave()) or (
            not (is_ours or is_review) and _came_in_order_from_git(target)
        ):
            self._recover(target, silently=False)
            self.travels.forget(target.path)
            self.at_rest[target.path] = sight
            return None

        if errand.changed is None:
            errand.changed = now - _age(target)
        elif errand.seen and sight != errand.seen:
            errand.changed = now
        previous, errand.seen = errand.seen or rested, sight
        # A change to the sidecar alone is someone's typing, which is left until it has settled.
        errand.wants_draft |= previous is None or previous.source != sight.source
        if source.sidecar_data is None and not errand.was_offered:
            if now < errand.changed + self._manner.lag:
                return errand.changed + self._manner.lag
            unpaired[target.path] = target
            return inf
        if now < (settled := errand.changed + self._manner.settle):
            if errand.wants_draft and _can_be_drafted(source):
                self._draft(target, errand)
            return settled
        self._finish(target, errand)
        if errand.draft and not source.data.strip():
            return inf  # it may have been emptied by a slow save, which the draft will make good
        self.at_rest[target.path] = errand.seen
        return None

    def _draft(self, target: Target, errand: Errand) -> None:
        outcome = self._refresh(target, errand, settled=False)
        errand.wants_draft = False
        # A number that has been shown stands. A loss may be half a save, and is not built on.
        errand.draft_holds = bool(outcome.added) and not outcome.just_lost
        if errand.draft_holds:
            self.travels.note(target, outcome)
        self._report(target, outcome, notices=False)

    def _finish(self, target: Target, errand: Errand) -> None:
        outcome = self._refresh(target, errand, settled=True)
        self.travels.note(target, outcome)
        self._report(target, outcome, notices=True)

    def _refresh(self, target: Target, errand: Errand, *, settled: bool) -> Outcome:
        assert errand.seen is not None
        seen, planned = errand.seen, list[Change]()
        draft = errand.draft if settled or not errand.draft_holds else None

        def before_write(changes: list[Change]) -> None:
            source, sidecar = planned[:] = changes
            found = _digest_or_none(source.before), _digest_or_none(sidecar.before)
            if found != seen[:2] or _git_state.reason_to_wait(repository_of(target.path.parent)):
                raise _NotNowError

        markers = self._manner.markers if settled else False
        options = Options(today(), markers=markers, draft=draft, before_write=before_write)
        outcome = refresh(target, options)
        if planned:
            source, sidecar = planned
            errand.seen = Sight(
                _digest(source.after or b""), _digest_or_none(sidecar.after), target.settings
            )
            stood = draft and draft.after == sidecar.before
            basis = draft.before if draft and stood else sidecar.before
            errand.draft = Change(sidecar.path, basis, sidecar.after)
        return outcome

    def _report(self, target: Target, outcome: Outcome, *, notices: bool) -> None:
        report = outcome.report
        self._recover(target, silently=bool(report.written))
        if report.written:
            has_markers = display(target.path) in report.written
            parts = ["markers"] * has_markers + ["sidecar"] * (len(report.written) > has_markers)
            told = target.say(f"updated its {' and '.join(parts)}")
            self._journal.tell("updated", told, report.written)
        if notices and report.status != "skipped":
            for old, new in report.renumbered:
                self._journal.tell("notice", target.say(f"{old} → {new}"))
            for message in report.messages:
                self._journal.tell("notice", message)

    def _recover(self, target: Target, *, silently: bool) -> None:
        if self.refusals.pop(target.path, None) and not silently:
            self._journal.tell("recovered", target.say("is in order again"))

    def follow_moves(self, orphans: list[Target], guards: Guards) -> set[Path]:
        """Send written text after code that went to another file. Gives the files written."""
        written: set[Path] = set()

        def before_write(changes: list[Change]) -> None:
            source, sidecar = changes
            sight = self.at_rest[source.path]
            if _git_state.reason_to_wait(repository_of(source.path.parent)) or (
                _digest_or_none(source.before) != sight.source
            ):
                raise RefusedError("is being edited")
            if source.needed or sidecar.needed:
                written.add(source.path)

        def may_write(target: Target) -> bool:
            return target.path in self.at_rest and not guards.disabled(target)

        options = Options(today(), markers=self._manner.markers, before_write=before_write)
        for message in self.travels.follow(orphans, options, may_write):
            self._journal.tell("notice", message)
        return written


def _came_in_order_from_git(target: Target) -> bool:
    """What a checkout brings is left as it is if `check` accepts it, so the tree stays clean."""
    if not _git_state.may_have_written(
        repository_of(target.path.parent), (target.path, target.sidecar)
    ):
        return False
    verdict = audit_file(target, day=today(), parse=False, survey=False)
    return not isinstance(verdict, str) and all(f.severity != "error" for f in verdict.findings)


def _can_be_drafted(source: Source) -> bool:
    # Context Guard's unclosed markers are known by their old rows, so both must change together.
    return not (source.sidecar and source.sidecar.is_legacy)


def _age(target: Target) -> float:
    files = (path for path in (target.path, target.sidecar) if path.exists())
    return max(0, time.time() - max((path.stat().st_mtime for path in files), default=0))


def _gist(message: Message) -> str:
    return message.text.partition(":")[0]


def _digest(data: bytes) -> bytes:
    return blake2b(data, digest_size=16).digest()


def _digest_or_none(data: bytes | None) -> bytes | None:
    return None if data is None else _digest(data)
