"""The brief: what someone who takes up the work needs first, in a bounded number of characters."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

from itemise.core.errors import ItemiseError
from itemise.core.model import format_number
from itemise.core.show_results import Message
from itemise.core.strings import count, one_line, shorten
from itemise.memory.handoff.git_activity import work_since
from itemise.memory.handoff.page import LATEST, OBSERVED, read_page
from itemise.memory.notes.read import notes_in, sidecars_under
from itemise.memory.scope.file import read_scope
from itemise.sidecars.descriptions import needs_review, unescape
from itemise.sidecars.model import Sidecar
from itemise.workspace import files
from itemise.workspace.git import commit_of, repository_of
from itemise.workspace.walk import Target

ROOM = 4000
_KEPT_FOR_OMISSIONS = 520
_HANDOFF_ROOM = 1800  # for its words, before the lists have had theirs


@dataclass(slots=True, eq=False)
class _Part:
    heading: str
    noun: str
    where: str  # the rest is to be found
    lines: list[str]
    share: int = 1  # of the room, when there is too little
    width: int = 160
    shown: list[str] = field(default_factory=list)


def brief(top: Path) -> str:
    """Empty if there is nothing to tell. Paths are from the top of the project."""
    parts = [part for part in _parts(top) if part.lines]
    for part in parts:
        part.lines = part.shown = list(map(one_line, part.lines))
    if len(text := _text(parts)) <= ROOM:
        return text
    _share_out(parts, ROOM - _KEPT_FOR_OMISSIONS - sum(len(p.heading) + 3 for p in parts))
    return f"{_text(parts)}\nLeft out: {'; '.join(_omissions(parts))}.\n"


def _text(parts: list[_Part]) -> str:
    blocks = ([f"{part.heading}:", *part.shown, ""] for part in parts if part.shown)
    return "\n".join(map("\n".join, blocks))


def _share_out(parts: list[_Part], room: int) -> None:
    """The part that has had least for its share goes next, so no list crowds out another."""
    for part in parts:
        part.shown = []
    waiting = list(parts)
    while waiting:
        part = min(waiting, key=lambda part: sum(map(len, part.shown)) / part.share)
        line = shorten(part.lines[len(part.shown)], part.width)
        if fits := len(line) < room:
            part.shown.append(line)
            room -= len(line) + 1
        if not fits or len(part.shown) == len(part.lines):
            waiting.remove(part)
    for part in parts:
        for index, line in enumerate(part.shown):
            part.shown[index] = shorten(part.lines[index], len(line) + room)
            room -= len(part.shown[index]) - len(line)


def _omissions(parts: list[_Part]) -> Iterator[str]:
    for part in parts:
        left = len(part.lines) - len(part.shown)
        cut = sum(map(str.__ne__, part.lines, part.shown))
        told = [count(left, part.noun)] * bool(left)
        told += [f"the end of {cut if left else count(cut, part.noun)}"] * bool(cut)
        if told:
            yield f"{' and '.join(told)} ({part.where})"


def _parts(top: Path) -> Iterator[_Part]:
    refused: list[Message] = []
    sidecars = [
        (replace(target, shown=target.path.relative_to(top).as_posix()), sidecar)
        for target, sidecar in sidecars_under(top, refused)
    ]
    problems = [f"- {message}" for message in refused]

    def readable(parts: Iterator[_Part], name: str) -> Iterator[_Part]:
        try:
            yield from parts
        except ItemiseError as error:
            problems.append(f"- {name}: {error}")

    yield from readable(_handoff(top), "the handoff")
    notes = [located for pair in sidecars for located in notes_in(*pair)]
    notes.sort(key=lambda located: located.note.added or date.min, reverse=True)
    accepted = (located.line for located in notes if located.note.kind == "decision")
    decisions = [f"- {line.removeprefix('decision ')}" for line in accepted]
    yield _Part("Accepted decisions", "decision", "itemise note list", decisions, 4, 300)
    yield from readable(_scope(top), "the scope")
    yield from readable(_uncommitted(top), "what is uncommitted")
    reviews = [line for pair in sidecars for line in _to_review(*pair)]
    yield _Part("Descriptions to review", "description", "itemise describe --pending", reviews)
    yield _Part("Could not be read", "fault", "itemise check", problems)


def _handoff(top: Path) -> Iterator[_Part]:
    page = read_page(files.read_to_edit(top / LATEST) or b"")
    observed = [unescape(line) for line in page.parts.pop(OBSERVED, []) if line != "- nothing"]
    words = [
        f"{heading}: {' '.join(unescape(line.removeprefix('> ')) for line in lines)}"
        for heading, lines in page.parts.items()
    ]
    lines = [unescape(page.saved)] * bool(page.saved) + words
    lines += [f"{LATEST} has a merge conflict; its first side is shown."] * page.in_conflict
    width = max(300, _HANDOFF_ROOM // max(1, sum(len(line) > 300 for line in words)))
    yield _Part("Latest handoff", "line", LATEST, lines, share=20, width=width)
    items = [line for line in observed if line.startswith("- ")]
    yield _Part("Observed in git at that handoff", "observed line", LATEST, items)


def _scope(top: Path) -> Iterator[_Part]:
    scope = read_scope(top)
    lines = [f"- {entry}" for entry in scope.allowed] if scope else []
    yield _Part("Scope", "scope line", "itemise scope", lines)


def _uncommitted(top: Path) -> Iterator[_Part]:
    work = work_since(top, commit_of(top, "HEAD")) if repository_of(top) else []
    yield _Part("Uncommitted", "uncommitted change", "itemise diff", [f"- {w.line}" for w in work])


def _to_review(target: Target, sidecar: Sidecar) -> Iterator[str]:
    for row in filter(needs_review, sidecar.rows):
        yield f"- {target.shown}#{format_number(row.number)} {unescape(row.cell)}"
