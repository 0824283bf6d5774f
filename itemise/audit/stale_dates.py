"""Judging the dates of rows that have no sum, by git's history or else by mtime."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from itemise.analysis.source import Source
from itemise.audit.messages import FindingMessages
from itemise.core.dates import format_date
from itemise.core.errors import RefusedError
from itemise.core.model import Number, Row
from itemise.core.results import Finding
from itemise.core.text import decode, indent_of
from itemise.markers.grammar import marker_like
from itemise.sidecars.checksums import code_digest
from itemise.sidecars.read import read_sidecar
from itemise.workspace.git import blobs, commit_of, fields, git, repository_of

SHALLOW = (
    "the dates of rows with no checksum were not checked, as this is a shallow clone; "
    "`git fetch --unshallow` gets the history"
)
# An mtime has no time zone, so a day is over only when it is over everywhere.
_LAST_TIME_ZONE = timedelta(hours=-12)
_VERSIONS_AT_ONCE = 50


class _Version(NamedTuple):
    commit: str
    day: date  # the author's own, which a rebase and our time zone leave alone
    path: Path


class _OwnCode(NamedTuple):
    line: int
    code: str


def stale_dates(source: Source, rows: list[Row], blamed: set[Number]) -> list[Finding] | None:
    """None in a shallow clone, where every line seems to have changed in the last commit.

    The markers of `blamed` are passed over in every version, so that their fault moves no lines.
    """
    target = source.target
    saved = (datetime.fromtimestamp(target.path.stat().st_mtime, UTC) + _LAST_TIME_ZONE).date()
    repository = repository_of(target.path.parent)
    if repository and git(repository, "rev-parse", "--is-shallow-repository").strip() == b"true":
        return None
    versions = _log(repository, target.path) if repository else []
    if not (repository and versions):
        return _by_mtime(source, rows, saved)
    history = _History(source, repository, {row.number for row in rows} - blamed, blamed)
    now = history.sections(source.data)
    suspects = {row.number: row for row in rows if row.edited and not row.sum and row.number in now}
    since: dict[Number, date] = {}
    for version, then in history.sources(versions):
        for number in [n for n in suspects if n in then and then[n].code == now[n].code]:
            since[number] = min(version.day, since.get(number, date.max))
            if since[number] <= (suspects[number].edited or date.max):
                del suspects[number]
        if not suspects:
            return []
    say, findings = FindingMessages(target), []
    for number, code in history.when_dated(suspects, versions).items():
        row, day = suspects[number], since.get(number, saved)
        if code not in (None, now[number].code) and row.edited and day > row.edited:
            when = format_date(day, target.settings.date_format)
            how = f"changed on {when}" if number in since else "has uncommitted changes"
            cause = f"the code {how}, after {say.written_on(row)}; if that still holds"
            findings.append(say.in_source("stale-date", now[number].line, number, cause, ", "))
    return findings


def _by_mtime(source: Source, rows: list[Row], saved: date) -> list[Finding]:
    """An mtime cannot say which section changed, only that no row owns up to it."""
    newest = max((row.edited for row in rows if row.edited), default=date.max)
    if saved <= newest:
        return []
    when = format_date(newest, source.target.settings.date_format)
    cause = (
        f"was saved after {when}, the last date in its sidecar, and with no git history nothing "
        "says which section changed; if the descriptions still hold"
    )
    return [FindingMessages(source.target).in_source("stale-date", 1, None, cause, ", ")]


def _log(repository: Path, path: Path) -> list[_Version]:
    """The file's versions, newest first, under the names that it had."""
    if commit_of(repository, "HEAD") is None:
        return []
    relative = path.relative_to(repository).as_posix()
    options = ["--follow", "--name-only", "-z", "--no-show-signature", "--format=//%H %aI"]
    options += ["--root", "--encoding=UTF-8"]  # whatever the user's settings
    versions: list[_Version] = []
    heading = ""
    for field in fields(git(repository, "log", *options, "HEAD", "--", relative)):
        if field.startswith("//"):
            heading = field[2:]
        else:
            commit, when = heading.split()
            name = repository / field.removeprefix("\n")
            versions.append(_Version(commit, date.fromisoformat(when[:10]), name))
    return versions


class _History:
    def __init__(
        self, source: Source, repository: Path, numbers: set[Number], blamed: set[Number]
    ) -> None:
        self._source = source
        self._repository = repository
        self._numbers = numbers
        self._blamed = blamed

    def _contents(self, versions: list[_Version]) -> Iterator[tuple[_Version, bytes | None]]:
        waiting = iter(versions)
        while some := list(islice(waiting, _VERSIONS_AT_ONCE)):
            names = [(version.commit, version.path) for version in some]
            yield from zip(some, blobs(self._repository, names), strict=True)

    def sources(
        self, versions: list[_Version]
    ) -> Iterator[tuple[_Version, dict[Number, _OwnCode]]]:
        return ((version, self.sections(data)) for version, data in self._contents(versions))

    def when_dated(
        self, rows: dict[Number, Row], versions: list[_Version]
    ) -> dict[Number, str | None]:
        """Each row's code in the commit that gave the row its date.

        Work is often committed days after it was done, so that code is the row's however late.
        """
        target = self._source.target
        dated: dict[_Version, set[Number]] = defaultdict(set)
        sidecars = _log(self._repository, target.sidecar)[::-1]
        waiting = set(rows)
        for version, data in self._contents(sidecars):
            for row in _rows(data):
                if row.number in waiting and row.edited == rows[row.number].edited:
                    waiting.remove(row.number)
                    source = version._replace(path=target.settings.source_of(version.path))
                    dated[source].add(row.number)
        if not sidecars:  # it is not committed, so each number's first version stands in
            dated = dict.fromkeys(reversed(versions), waiting)
        codes: dict[Number, str | None] = dict.fromkeys(rows)
        for version, then in self.sources(list(dated)):
            for number in dated[version] & then.keys():
                codes[number] = codes[number] or then[number].code
        return codes

    def sections(self, data: bytes | None) -> dict[Number, _OwnCode]:
        """Each number's own lines. Old versions need not parse, so markers and indents decide."""
        language = self._source.language
        try:
            lines = decode(data or b"", language.declared_encoding).lines
        except RefusedError:
            return {}
        hits = {
            hit.row: hit
            for hit in marker_like(lines, language.comments)
            if hit.is_end or hit.is_section or hit.number in self._numbers or len(hit.number) > 1
        }
        own: dict[Number, tuple[int, list[str]]] = {}
        stack: list[tuple[Number, int]] = []
        for row, line in enumerate(lines):
            hit = hits.get(row)
            if hit and hit.number in self._blamed:
                continue
            if hit and hit.is_end:
                stack = [(n, i) for n, i in stack if n[: len(hit.number)] != hit.number]
            elif hit and hit.number in self._numbers and hit.number not in own:
                stack = [(n, i) for n, i in stack if hit.number[: len(n)] == n]
                stack.append((hit.number, len(hit.indent)))
                own[hit.number] = (row + 1, [])
            elif any(map(str.isalnum, line)):  # not the rules of a banner, which may stand above
                while len(stack) > 1 and len(indent_of(line)) < stack[-1][1]:
                    stack.pop()
                if stack:
                    own[stack[-1][0]][1].append(line)
        return {number: _OwnCode(line, code_digest(code)) for number, (line, code) in own.items()}


def _rows(data: bytes | None) -> list[Row]:
    try:
        return read_sidecar(data or b"").rows
    except RefusedError:
        return []
