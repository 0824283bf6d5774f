"""Which sections differ between two versions of a file. Markers help to match and never count."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from itemise.core.model import PlannedSection, Role
from itemise.planning.plan import Plan
from itemise.planning.rows import PlannedRow
from itemise.sidecars.checksums import own_lines


class Difference(NamedTuple):
    change: Literal["added", "changed", "removed"]
    new: PlannedSection | None
    old: PlannedSection | None


def compare(
    before: Plan, old_lines: list[str], after: Plan, new_lines: list[str]
) -> tuple[list[Difference], dict[PlannedSection, PlannedSection]]:
    """The differences, and what each old section became. `after` was planned from `before`'s rows.

    A step has no name to be known by, so one that comes or goes is a change to what holds it.
    """
    old = {entry.row.number: entry.section for entry in before.entries}
    was = {e.section: old[e.old.number] for e in after.entries if e.old and e.old.number in old}
    became = {earlier: section for section, earlier in was.items()}
    old_text, new_text = _text(old_lines), _text(new_lines)
    entries = {entry.section: entry for entry in after.entries}
    changes: dict[PlannedSection, Literal["added", "changed"]] = {}
    removed = []
    for section, entry in entries.items():
        if section in was:
            if _is_changed(entry, was, old_lines, new_lines):
                changes[section] = "changed"
        elif section.span.kind == "step":
            holder = section.parent
            if holder and holder in was and entries[holder].grown:
                changes[holder] = "changed"
        elif not entry.untouched and _has_own(section, new_lines, old_text):
            changes[section] = "added"
    for section in (section for section in old.values() if section not in became):
        if section.span.kind != "step":
            if _has_own(section, old_lines, new_text):
                removed.append(Difference("removed", None, section))
        elif section.parent in became and section.parent:
            holder = became[section.parent]
            if _whole(holder, new_lines) != _whole(section.parent, old_lines):
                changes[holder] = "changed"
    kept = [Difference(changes[s], s, was.get(s)) for s in entries if s in changes]
    return [*kept, *removed], became


def _is_changed(
    entry: PlannedRow,
    was: dict[PlannedSection, PlannedSection],
    old_lines: list[str],
    new_lines: list[str],
) -> bool:
    section, earlier = entry.section, was[entry.section]
    if section.span.role is Role.DEFINITION:
        scope = _scope(section)
        if (was.get(scope, scope) if scope else None) is not _scope(earlier):
            return True
    return entry.changed and _whole(section, new_lines) != _whole(earlier, old_lines)


def _scope(section: PlannedSection) -> PlannedSection | None:
    return next((s for s in ancestors(section) if s.span.role is Role.DEFINITION), None)


def ancestors(section: PlannedSection) -> Iterator[PlannedSection]:
    while section.parent:
        section = section.parent
        yield section


def _text(lines: list[str]) -> set[str]:
    return {line.strip() for line in lines} | {""}


def _whole(section: PlannedSection, lines: list[str]) -> list[str]:
    return [line for line in map(str.rstrip, lines[section.start : section.end + 1]) if line]


def _has_own(section: PlannedSection, lines: list[str], other_text: set[str]) -> bool:
    """A group that only gathers the same lines differently is no news."""
    if section.span.role is not Role.GROUP:
        return True
    holes = ((child.start, child.end) for child in section.children)
    return not _text(own_lines(lines, section.start, section.end, holes)) <= other_text
