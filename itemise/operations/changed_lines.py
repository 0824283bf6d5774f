"""`diff --patch`: each line that was removed or added, under the one section that holds it."""

from collections import defaultdict
from dataclasses import replace
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from itemise.analysis.source import Source
from itemise.core.model import PlannedSection
from itemise.core.results import Change, ChangedLine
from itemise.operations.changed_sections import SectionChanges, file_change
from itemise.planning.plan import Plan


class _Line(NamedTuple):
    text: str
    number: int  # on disk
    change: int | None  # the index of the innermost change that holds it


def with_lines(found: SectionChanges) -> list[Change]:
    """Each definition is compared with its own earlier self, so one that only moved has no lines.

    Lines that no changed section holds come first, under a change that stands for the file.
    """
    old = _by_definition(found, found.old, found.before)
    new = _by_definition(found, found.new, found.after)
    patches: dict[int | None, list[ChangedLine]] = defaultdict(list)

    def add(sign: Literal["-", "+"], lines: list[_Line]) -> None:
        for text, number, change in lines:
            patches[change].append(ChangedLine(sign=sign, line=number, text=text))

    for definition in new | old:
        before, after = old.get(definition, []), new.get(definition, [])
        texts = [line.text for line in before], [line.text for line in after]
        steps = SequenceMatcher(None, *texts).get_opcodes() if texts[0] != texts[1] else []
        for step, old_start, old_end, new_start, new_end in steps:
            if step != "equal":
                add("-", before[old_start:old_end])
                add("+", after[new_start:new_end])
    changes = [replace(c, patch=tuple(patches[index])) for index, c in enumerate(found.changes)]
    if rest := tuple(patches[None]):
        whole = file_change(
            found.new.target.shown,
            "added" if not found.old.data else "changed" if found.new.data else "removed",
        )
        changes.insert(0, replace(whole, patch=rest))
    return changes


def _by_definition(
    found: SectionChanges, source: Source, plan: Plan
) -> dict[PlannedSection | None, list[_Line]]:
    """The lines that are not blank, by the definition of the newer version that they belong to."""
    lines = source.document.plain.lines
    definitions: list[PlannedSection | None] = [None] * len(lines)
    changes: list[int | None] = [None] * len(lines)
    known = {*found.became, *found.became.values(), *found.reported}
    for section in (entry.section for entry in plan.entries):  # the outer ones come first
        rows = slice(section.start, section.end + 1)
        # Steps and groups have no firm bounds, so their lines count with what holds them.
        if section in known and section.span.kind not in ("step", "group"):
            definitions[rows] = [found.became.get(section, section)] * len(lines[rows])
        if section in found.reported:
            changes[rows] = [found.reported[section]] * len(lines[rows])
    grouped = defaultdict(list)
    for row, line in enumerate(lines):
        if text := line.rstrip():
            number = source.document.disk_rows[row] + 1
            grouped[definitions[row]].append(_Line(text, number, changes[row]))
    return grouped
