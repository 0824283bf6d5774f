"""The decision guard: which decisions a proposed edit would touch."""

from collections.abc import Iterator
from dataclasses import replace

from itemise._errors import RefusedError
from itemise._markers import marker_like
from itemise._model import Row, format_number
from itemise._text import Text
from itemise._walk import Target
from itemise.memory._notebook import Pinned, notes_in
from itemise.operations._source import Source, read_sidecar_bytes
from itemise.sidecars._dates import today
from itemise.sidecars._read import read_sidecar


def decisions_touched(source: Source, proposed: str) -> list[Pinned]:
    """Those whose sections, with all inside them, would not be line for line what they are."""
    decisions = _decisions(source.target, source.sidecar_data)
    if not decisions:
        return []
    edited = replace(source, data=proposed.encode(errors="replace"))
    lines = proposed.split("\n")
    edited.text = Text(lines, ["\n"] * (len(lines) - 1) + [""])
    try:
        (before, now), (after, _) = _guarded(source), _guarded(edited)
    except RefusedError:
        # Half-way through a change, a file need not parse.
        touched = set(_no_longer_found(source, lines))
        return [p for p in decisions if not p.orphan and p.note.number in touched]
    return [pinned for pinned in now if before[pinned.note.id] != after.get(pinned.note.id)]


def decisions_altered(target: Target, proposed: str) -> list[Pinned]:
    """For an edit of the sidecar itself."""
    try:
        after = [(p.note, p.orphan) for p in _decisions(target, proposed.encode(errors="replace"))]
    except RefusedError:
        after = []
    before = _decisions(target, read_sidecar_bytes(target))
    return [pinned for pinned in before if (pinned.note, pinned.orphan) not in after]


def _decisions(target: Target, data: bytes | None) -> list[Pinned]:
    notes = notes_in(target, read_sidecar(data or b""))
    return [pinned for pinned in notes if pinned.note.kind == "decision"]


def _guarded(source: Source) -> tuple[dict[str, list[str]], list[Pinned]]:
    """The lines under each decision, by its id, and the decisions under today's numbers."""
    plan, lines = source.plan_as_it_stands(today()), source.document.plain.lines
    bodies = {
        note.id: "\n".join(lines[entry.section.start : entry.section.end + 1])
        .strip("\n")
        .split("\n")
        for entry in plan.entries
        for note in entry.row.notes
    }
    notes = notes_in(source.target, plan.sidecar)
    return bodies, [p for p in notes if p.note.kind == "decision" and not p.orphan]


def _no_longer_found(source: Source, proposed: list[str]) -> Iterator[str]:
    """By markers or the Lines column alone. A section that neither can place counts as touched."""
    assert source.sidecar is not None
    lines = source.text.lines
    for row in (row for row in source.sidecar.rows if row.notes):
        body = _stretch(row, source)
        if not body or _occurrences(body, proposed) < _occurrences(body, lines):
            yield format_number(row.number)


def _stretch(row: Row, source: Source) -> list[str]:
    lines = source.text.lines
    hits = [hit for hit in marker_like(lines, source.language.comments) if hit.number == row.number]
    if len(hits) > 1 and hits[-1].is_end:
        return lines[hits[0].row : hits[-1].row + 1]
    first, _, last = row.lines.partition("-")
    return lines[int(first) - 1 : int(last)] if row.lines else []


def _occurrences(body: list[str], lines: list[str]) -> int:
    return "\n".join(["", *lines, ""]).count("\n".join(["", *body, ""]))
