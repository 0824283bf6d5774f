"""Resolving the merge conflicts in a source that only its markers have caused."""

import re
from dataclasses import dataclass, field, replace
from datetime import date
from typing import NamedTuple

from itemise.analysis.source import Source
from itemise.core.errors import RefusedError, conflict_error
from itemise.core.model import Row
from itemise.core.show_results import Message
from itemise.core.strings import count
from itemise.core.text import Text
from itemise.markers.grammar import marker_like
from itemise.planning.plan import label_rows
from itemise.workspace.git import GitError, merged_with_base, repository_of

_BORDER = re.compile(r"(<{7}|\|{7}|>{7})( .*)?|={7}").fullmatch


@dataclass(slots=True)
class _Conflict:
    """The rows on disk of each part."""

    start: int
    end: int = -1
    ours: list[int] = field(default_factory=list)
    base: list[int] | None = None  # shown only in git's diff3 styles
    theirs: list[int] = field(default_factory=list)


class _Choice(NamedTuple):
    kept: list[int]
    dropped: list[int]
    witness: list[int]  # has the code of `dropped`, which is why that may go


def without_marker_conflicts(source: Source) -> tuple[Source, list[Message]]:
    """The source with its conflicts resolved. Raises RefusedError if the code has one too."""
    conflicts = [] if source.language.is_document else _conflicts(source.text.lines)
    if not (conflicts and source.sidecar):
        return source, []
    try:
        kept, labels = _resolve_either_way(source)
    except RefusedError as error:
        try:
            kept, labels = _resolve_either_way(_with_bases(source) or source)
        except (RefusedError, GitError):
            raise error from None
    labels = [row for row in labels if row not in source.sidecar.aside]
    sidecar = replace(source.sidecar, aside=[*source.sidecar.aside, *labels])
    text = f"resolved {count(len(conflicts), 'merge conflict')} in its markers"
    text += "; the other side's labels are set aside in its sidecar" * bool(labels)
    return replace(kept, revised_sidecar=sidecar), [source.target.say(text)]


def _resolve_either_way(source: Source) -> tuple[Source, list[Row]]:
    conflicts = _conflicts(source.text.lines)
    swapped = [replace(each, ours=each.theirs, theirs=each.ours) for each in conflicts]
    versions = (_resolve(source, sides) for sides in (conflicts, swapped))
    return min(versions, key=lambda version: len(version[1]))


def _with_bases(source: Source) -> Source | None:
    """The same conflicts with their ancestors from git, unless the file was edited since."""
    top = repository_of(source.target.path.parent)
    if not (data := top and merged_with_base(top, source.target.path)):
        return None
    text = replace(source, data=data).text
    if not _conflicts(text.lines) or _sides(text) != _sides(source.text):
        return None
    # Git may keep the file with other line endings than the working copy has.
    endings = text.endings if text.newline == source.text.newline else [""] * len(text.lines)
    return replace(source, data=source.text.with_lines(text.lines, endings).encode())


def _sides(text: Text) -> list[list[str]]:
    conflicts = _conflicts(text.lines)
    sides = zip(*((conflict.ours, conflict.theirs) for conflict in conflicts), strict=True)
    return [_with_parts(text, conflicts, parts).lines for parts in sides]


def _resolve(source: Source, conflicts: list[_Conflict]) -> tuple[Source, list[Row]]:
    """With our side where either would do. Gives too the written labels that this drops."""
    markers = {hit.row for hit in marker_like(source.text.lines, source.language.comments)}
    choices = (_choose(conflict, source.text.lines, markers) for conflict in conflicts)
    kept, dropped, witness = (
        replace(source, data=_with_parts(source.text, conflicts, parts).encode())
        for parts in zip(*choices, strict=True)
    )
    # A line that looks like a marker may be the user's own comment, or stand in a string.
    if dropped.document.plain.lines != witness.document.plain.lines:
        raise _in_code(conflicts[0])
    labels = {row.cell for row in _labels(kept)}
    return kept, [row for row in _labels(dropped) if row.cell not in labels]


def _conflicts(lines: list[str]) -> list[_Conflict]:
    found: list[_Conflict] = []
    part: list[int] | None = None
    for row, line in enumerate(lines) if "=======" in lines else ():
        sign = line[0] if _BORDER(line.rstrip()) else ""
        if sign == "<":
            if part is not None:
                return []  # one inside another is left for the parser to refuse
            found.append(_Conflict(row))
            part = found[-1].ours
        elif part is None:
            continue
        elif sign == "|" and part is found[-1].ours:
            part = found[-1].base = []
        elif sign == "=" and part is not found[-1].theirs:
            part = found[-1].theirs
        elif sign == ">" and part is found[-1].theirs:
            found[-1].end, part = row, None
        else:
            part.append(row)
    return found if part is None else []


def _choose(conflict: _Conflict, lines: list[str], markers: set[int]) -> _Choice:
    def code(rows: list[int]) -> list[str]:
        return [lines[row] for row in rows if row not in markers and lines[row].strip()]

    ours, base, theirs = conflict.ours, conflict.base, conflict.theirs
    if not markers.isdisjoint([*ours, *(base or []), *theirs]):
        if code(ours) == code(theirs):
            return _Choice(ours, theirs, ours)
        for kept, dropped in ((ours, theirs), (theirs, ours)):
            if base is not None and code(dropped) == code(base):
                return _Choice(kept, dropped, base)
    raise _in_code(conflict)


def _in_code(conflict: _Conflict) -> RefusedError:
    return conflict_error(conflict.start + 1)


def _with_parts(text: Text, conflicts: list[_Conflict], parts: tuple[list[int], ...]) -> Text:
    rows: list[int] = []
    done = 0
    for conflict, part in zip(conflicts, parts, strict=True):
        rows += [*range(done, conflict.start), *part]
        done = conflict.end + 1
    rows += range(done, len(text.lines))
    return text.with_lines([text.lines[row] for row in rows], [text.endings[row] for row in rows])


def _labels(source: Source) -> list[Row]:
    """Those that a person wrote in its markers."""
    plan = source.plan_as_it_stands(date.min)
    return label_rows([*(entry.section.previous for entry in plan.entries), *plan.lost])
