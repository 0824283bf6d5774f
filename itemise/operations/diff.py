"""`diff`: the sections that were added, changed and removed since a commit."""

import os
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path

from itemise.analysis.sections import all_callers
from itemise.analysis.source import Source, read_source
from itemise.core.dates import today
from itemise.core.errors import RefusedError, UsageError
from itemise.core.model import PlannedSection, format_number
from itemise.core.results import Change, Diff
from itemise.core.show_results import Message
from itemise.parsers.outline import Detail
from itemise.parsers.registry import extension_in, extension_of, language_for
from itemise.planning.comparison import ancestors, compare
from itemise.planning.plan import Plan, Request, make_plan
from itemise.sidecars.model import Sidecar
from itemise.workspace import ignore
from itemise.workspace.git import blobs, commit_of, fields, git, repository_of
from itemise.workspace.settings_file import SettingsFinder
from itemise.workspace.walk import Paths, Target, WalkFilter, resolved
from itemise.workspace.workers import Progress, run_each


def diff(
    revision: str = "HEAD", paths: Paths = (), *, jobs: int = 1, progress: Progress | None = None
) -> Diff:
    """Compare the working tree, untracked files included, with a commit. Nothing is written.

    With no paths, it takes the whole repository that holds the current folder.
    """
    repository, commit = repository_and_commit(revision)
    named, walk_filter = require_known(paths, repository, commit), WalkFilter()
    changed = changed_files(repository, commit)

    def is_wanted(path: Path) -> bool:
        if named and not any(map(path.is_relative_to, named)):
            return False
        return path in named or not (resolved(path) != path or walk_filter.reason_to_skip(path))

    # A file that was moved out of sight has lost its sections.
    left = {origin: origin for path, origin in changed.items() if origin and not is_wanted(path)}
    origins: dict[Target, Path | None] = {}
    for path, origin in sorted((changed | left).items()):
        if is_wanted(path):
            origins[replace(target_in(path, walk_filter.finder), named=path in named)] = origin
    changes: list[Change] = []
    refused = []
    job = partial(_changes_in, repository=repository, commit=commit, origins=origins, day=today())
    for _, result in run_each(job, list(origins), jobs, progress):
        if isinstance(result, Message):
            refused.append(result)
        else:
            changes += result
    return Diff(changes=tuple(changes), refused=tuple(refused))


def repository_and_commit(revision: str) -> tuple[Path, str | None]:
    """There is no commit only before the first."""
    repository = repository_of(Path.cwd().resolve())
    if repository is None:
        raise UsageError("diff needs git, and this folder is not in a repository")
    commit = commit_of(repository, revision)
    if commit is None and revision != "HEAD":
        raise UsageError(f"{revision}: no such commit")
    return repository, commit


def require_known(paths: Paths, repository: Path, commit: str | None) -> list[Path]:
    """The paths in full. Each must be in the repository now, or at the commit."""
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    named = [resolved(path) for path in given]
    for path in named:
        if not path.is_relative_to(repository):
            raise UsageError(f"{path}: is outside the repository")
        if not (
            os.path.exists(path) or (commit and git(repository, "ls-tree", commit, "--", str(path)))
        ):
            raise UsageError(f"{from_here(path)}: no such file or folder")
    return named


def from_here(path: Path) -> str:
    return Path(os.path.relpath(path, Path.cwd().resolve())).as_posix()


def target_in(path: Path, finder: SettingsFinder) -> Target:
    settings = finder.for_folder(path.parent)
    return Target(path, from_here(path), settings, settings.sidecar_of(path))


def changed_files(repository: Path, commit: str | None) -> dict[Path, Path | None]:
    """Each file that differs from the commit, with the path that it had there, if any."""
    listed = ["--others", "--exclude-standard", *["--cached"] * (commit is None)]
    new = (repository / name for name in fields(git(repository, "ls-files", "-z", *listed)))
    found: dict[Path, Path | None] = dict.fromkeys(new)
    options = ["-z", "--name-status", "--find-renames", "--ignore-submodules"]
    # Plumbing, as `git diff` writes to the index and obeys many of the user's settings.
    words = iter(fields(git(repository, "diff-index", *options, commit, "--")) if commit else ())
    for status in words:
        origin = repository / next(words)
        path = repository / next(words) if status[0] == "R" else origin
        found[path] = None if status == "A" else origin
    return found


def _changes_in(
    target: Target,
    *,
    repository: Path,
    commit: str | None,
    origins: dict[Target, Path | None],
    day: date,
) -> list[Change]:
    versions = versions_of(target, origins[target], repository, commit)
    return list(changes_between(*versions, day)) if versions else []


def versions_of(
    target: Target, origin: Path | None, repository: Path, commit: str | None
) -> tuple[Source, Source] | None:
    """The file at the commit and now. None if they are the same, or have no sections to compare."""
    old_data = old_rows = None
    if commit and origin:
        settings = target.settings
        sidecar = settings.sidecar_of(origin) if settings.root in origin.parents else target.sidecar
        old_data, old_rows = blobs(repository, [(commit, origin), (commit, sidecar)])
    if os.path.exists(target.path):
        new = read_source(target)
    elif extension := extension_of(target.path) or extension_in(old_data or b""):
        new = Source(target, language_for(extension), b"", None)
    else:
        return None
    old = Source(target, new.language, old_data or b"", old_rows if old_data else None)
    old, new = _without_bad_sidecar(old), _without_bad_sidecar(new)
    lines = (new if new.data else old).text.lines
    machine_made = ignore.is_minified(lines) or ignore.says_generated(lines)
    if old.data == new.data or (machine_made and not (target.named or new.is_itemised)):
        return None
    try:
        old.outline  # noqa: B018
    except RefusedError as error:
        raise RefusedError(f"in the committed version: {error.cause}") from None
    return old, new


def _without_bad_sidecar(source: Source) -> Source:
    try:
        source.sidecar  # noqa: B018
    except RefusedError:
        return replace(source, sidecar_data=None)  # that is for `check` to report
    return source


def changes_between(old: Source, new: Source, day: date) -> Iterator[Change]:
    if _filled_lines(old) == _filled_lines(new):
        return
    then, now = _Addresses(old, day), _Addresses(new, day)
    if not (old.document.markers and new.document.markers):
        old, new = _unmarked(old), _unmarked(new)
    before = then.plan if old is then.source else old.plan_as_it_stands(day)
    request = Request(new.target.settings, day, write_markers=False)
    rows = Sidecar(before.sidecar.rows, lookalikes=new.sidecar.lookalikes if new.sidecar else [])
    outline = new.document.plain_tree.outline(Detail(new.target.settings.line_length))
    after = make_plan(new.document, outline, rows, request)
    differences, became = compare(before, old.document.plain.lines, after, new.document.plain.lines)
    seen, callers_now, callers_then = set(), all_callers(now.plan), all_callers(before)
    for change, section, earlier in differences:
        if section:
            where, section = now, now.of(section)
            callers = callers_now.get(section.owner, [])
            if earlier and earlier.span.word != section.span.word:  # these may be broken now
                former = (now.of(became[c]) for c in callers_then.get(earlier, []) if c in became)
                callers = list(dict.fromkeys([*callers, *former]))
        else:
            assert earlier is not None
            where, section = then, then.of(earlier)
            callers = [now.of(became[c]) for c in callers_then.get(earlier, []) if c in became]
        if section not in seen:
            seen.add(section)
            document, name = where.source.document, section.span.name
            start, end = document.range_of(section)
            is_renamed = (
                change == "changed" and earlier and earlier.span.word and earlier.span.name != name
            )
            yield Change(
                path=new.target.shown,
                number=format_number(section.number),
                name=name,
                kind=section.span.kind,
                change=change,
                start=start,
                end=end,
                called_by=tuple(format_number(caller.number) for caller in callers),
                old_name=earlier.span.name if earlier and is_renamed else None,
                _callers=tuple(caller.span.name for caller in callers),
            )


def _filled_lines(source: Source) -> list[str]:
    return list(filter(None, map(str.rstrip, source.document.plain.lines)))


def _unmarked(source: Source) -> Source:
    if not source.is_itemised:
        return source
    return replace(source, data=source.document.plain.encode(), sidecar_data=None)


class _Addresses:
    """The sections of one version, numbered as `list` and `show` number them."""

    def __init__(self, source: Source, day: date) -> None:
        self.source = source
        self.plan: Plan = source.plan_as_it_stands(day)
        self._sections = [entry.section for entry in self.plan.entries]
        self._by_code = {
            (s.span.code_start, s.span.code_end, s.span.role): s for s in self._sections
        }

    def of(self, other: PlannedSection) -> PlannedSection:
        """The section that is, or most closely holds, one from another plan of the same lines."""
        span = other.span
        if same := self._by_code.get((span.code_start, span.code_end, span.role)):
            return same
        index = bisect_right(self._sections, span.code_start, key=lambda section: section.start)
        nearest = self._sections[max(0, index - 1)]
        around = [nearest, *ancestors(nearest)]
        return next((section for section in around if section.end >= span.code_end), around[-1])
