"""Telling an agent which uses its rename, removal or change of signature has left behind."""

import shlex
from contextlib import suppress
from pathlib import Path

from itemise.agents.hooks.earlier_text import EarlierText, from_git
from itemise.agents.hooks.events import HookEvent
from itemise.agents.hooks.told import is_first_time
from itemise.core.strings import count, shorten
from itemise.operations.changed_definitions import (
    AffectedUse,
    ChangedDefinition,
    affected_uses,
    changed_definitions,
)
from itemise.operations.project_graph import MOST_FILES_UNASKED, ProjectGraph
from itemise.references.graph import Graph
from itemise.references.model import IMPORT, OVERRIDE
from itemise.workspace.project import project_top
from itemise.workspace.walk import target_for
from itemise.workspace.workers import cores
from itemise.workspace.write_guards import WriteGuards

_MOST_FOLLOWED = 20  # each costs a search of the project
_LONGEST_SIGNATURE = 120


def left_behind(
    event: HookEvent, edits: list[EarlierText], room: int
) -> tuple[list[str], set[Path]]:
    """The lines to say, in about `room` characters, and the files that they account for in full."""
    top, guards = project_top(), WriteGuards()
    earlier: dict[str, bytes | None] = {}
    changes: list[ChangedDefinition] = []
    judged = set()
    for edit in edits:
        files = Path(edit.old_path), Path(edit.path)
        if not all(f.is_relative_to(top) for f in files) or guards.disabled(target_for(edit.path)):
            continue
        old_path, path = (file.relative_to(top).as_posix() for file in files)
        if (found := _changes_in(edit, top, old_path, path)) is not None:
            judged.add(files[1])
            earlier |= {path: None} | {old_path: edit.data}
            changes += [change for change in found if _is_news(event, change, edit)]
    if not changes:
        return [], judged
    around = filter(Path.is_file, judged)
    with ProjectGraph(around, top=top, most_files=MOST_FILES_UNASKED, jobs=cores()) as project:
        before = project.graph.with_files(earlier)
        affected = {c: affected_uses(c, project, before) for c in changes[:_MOST_FOLLOWED]}
        told = {change: uses for change, uses in affected.items() if uses or not project.is_whole}
        lines = []
        for change, uses in sorted(told.items(), key=lambda pair: not _elsewhere(*pair)):
            lines += _lines(change, uses, project, room // len(told))
    if more := len(changes[_MOST_FOLLOWED:]):
        lines.append(f"{count(more, 'more definition')} changed; `itemise diff` names the callers.")
    return lines, judged


def _changes_in(
    edit: EarlierText, top: Path, old_path: str, path: str
) -> list[ChangedDefinition] | None:
    """This parses the one file alone. None if that cannot tell."""
    file = top / path
    now = Graph.of_files(top, {path: file.read_bytes() if file.is_file() else b""})
    new = now.definitions(path)
    if not now.resolves(old_path) or now.unparsed():
        return None
    then = Graph.of_files(top, {old_path: edit.data})
    old = then.definitions(old_path)
    if then.unparsed() and not edit.is_from_git and (data := from_git(edit.old_path)):
        edit.data, edit.is_from_git = data, True  # this edit completes a half-typed one
        return _changes_in(edit, top, old_path, path)
    return changed_definitions(old, new)


def _is_news(event: HookEvent, change: ChangedDefinition, edit: EarlierText) -> bool:
    """Git's version stays the same from edit to edit, so what differs from it is said once."""
    signature = change.new.signature if change.new and change.keeps_name else None
    with suppress(OSError):
        if not is_first_time(event, edit.old_path, change.old.name, signature):
            return not edit.is_from_git
    return True


def _elsewhere(change: ChangedDefinition, uses: list[AffectedUse]) -> list[AffectedUse]:
    return [use for use in uses if use.path != (change.new or change.old).path]


def _lines(
    change: ChangedDefinition, uses: list[AffectedUse], project: ProjectGraph, room: int
) -> list[str]:
    """The counts and the command come first, so that they survive any cut."""
    old, new = change
    subject, others = f"{project.shown(old.path)}#{old.name}", _elsewhere(change, uses)
    if new and change.keeps_name:
        fate = f"has a new signature, {shorten(new.signature, _LONGEST_SIGNATURE)}. To check"
        words = [subject]
    else:
        moved = f"{project.shown(new.path)}#" if new and new.path != old.path else ""
        fate = f"is now {moved}{new.name}" if new else "is gone"
        fate += ". Left behind"
        words = ["--unresolved"] * bool(project.graph.named(old.word)) + [old.word]
    if not project.is_whole:
        far = "an unknown number of uses in other files, as the project is too large to search now"
    elif others:
        far = f"{count(len(others), 'use')} in {count(len({u.path for u in others}), 'other file')}"
    else:
        far = "nothing in other files"
    near = f", and {len(uses) - len(others):,} in this one" * (len(uses) > len(others))
    unsure = sum(not use.sure for use in uses)
    doubt = f" ({unsure:,} unsure)" * bool(unsure)
    typed = shlex.join(["itemise", "refs", *words])
    lines = [f"{subject} {fate}: {far}{near}{doubt}. `{typed}` lists them all."]
    room -= len(lines[0])
    home = (new or old).path
    ordered = sorted(uses, key=lambda use: (use.path == home, not use.sure, use[:2]))
    places = list(dict.fromkeys(_place(use, project) for use in ordered))
    for index, place in enumerate(places):
        if (room := room - len(place) - 1) < 0:
            return [*lines, f"  and {len(places) - index:,} more"] if index else lines
        lines.append(place)
    return lines


def _place(use: AffectedUse, project: ProjectGraph) -> str:
    notes = [use.kind] * (use.kind in (IMPORT, OVERRIDE)) + ["unsure"] * (not use.sure)
    parts = (
        f"{project.shown(use.path)}:{use.line}",
        use.holder,
        f"({', '.join(notes)})" * bool(notes),
    )
    return "  " + " ".join(part for part in parts if part)
