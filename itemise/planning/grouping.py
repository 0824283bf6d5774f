"""Top-level sections: each class, and each run of other statements, split at banners.

A group that exists keeps its members, whatever is added among them, because splitting it would
change their addresses.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby

from itemise.core.model import (
    Number,
    PlannedSection,
    PreviousSection,
    Role,
    Span,
    Unit,
    label_digest,
)
from itemise.core.strings import shorten, without_brackets
from itemise.parsers.labels import is_heading
from itemise.parsers.outline import Outline
from itemise.planning.group_titles import default_title
from itemise.planning.nesting import stands_alone
from itemise.sidecars.checksums import code_digest, own_lines

_PLAIN_TITLES = (
    "Imports",
    "Constants",
    "Imports and constants",
    "Statements",
    "Settings",
    "Markup",
)
_PLAIN_DIGESTS = frozenset(map(label_digest, _PLAIN_TITLES))


@dataclass(slots=True, eq=False)
class _Item:
    """A unit, or several that one section covers, with the sections that stand in it."""

    units: list[Unit]
    start: int
    end: int
    members: list[PlannedSection] = field(default_factory=list)
    fixed: bool = False  # holds an adopted top-level section, so no group may
    claim: PreviousSection | None = None  # the old top-level section that it belongs to
    weight: int = 0

    @property
    def alone(self) -> PlannedSection | None:
        only = self.members[0] if len(self.members) == 1 else None
        fills = only and only.span.code_start == self.units[0].code_start
        return only if only and fills and stands_alone(only) else None

    @property
    def has_definitions(self) -> bool:
        return any(member.span.role is Role.DEFINITION for member in self.members)


def group(
    roots: list[PlannedSection], outline: Outline, earlier: list[PreviousSection], fresh: bool
) -> list[PlannedSection]:
    """The top-level sections, with `roots` inside them. `fresh` ignores the old groups' extents."""
    items = _items(outline.units, roots)
    groups: dict[Number, PreviousSection] = {
        previous.number: previous
        for previous in reversed(earlier)
        if len(previous.number) == 1 and previous.span is None and _was_group(previous)
    }
    if not fresh:
        _claim_by_members(items, groups)
        _claim_by_markers(items, list(groups.values()))
        _resolve_splits(items)
    tops: list[PlannedSection] = []
    for run in _runs(items):
        claim = next((item.claim for item in run if item.claim), None)
        if run[0].fixed:
            tops += run[0].members
        elif len(run) == 1 and (alone := run[0].alone) and claim in (None, alone.previous):
            alone.start, alone.end = min(alone.start, run[0].start), max(alone.end, run[0].end)
            if not alone.span.summary and is_heading(banner := run[0].units[0].banner):
                alone.span.summary = banner
            tops.append(alone)
        else:
            tops.append(_group(run, outline, claim if claim in groups.values() else None))
    _match_remaining(tops, list(groups.values()), outline.layout.lines, _neighbours(earlier))
    return tops


def _was_group(previous: PreviousSection) -> bool:
    if previous.sum:
        return previous.sum.role is Role.GROUP
    return not previous.label.startswith("class ")


def _items(units: list[Unit], roots: list[PlannedSection]) -> list[_Item]:
    items = [_Item([unit], unit.start, unit.end) for unit in units]
    merged: list[_Item] = []
    waiting = list(reversed(roots))
    for item in items:
        if merged and item.units[0].code_start <= merged[-1].end:
            merged[-1].units += item.units
            merged[-1].end = max(merged[-1].end, item.end)
        else:
            item.start = max(item.start, merged[-1].end + 1) if merged else item.start
            merged.append(item)
        current = merged[-1]
        while waiting and (waiting[-1].span.code_start <= item.end or item is items[-1]):
            root = waiting.pop()
            current.members.append(root)
            current.start, current.end = min(current.start, root.start), max(current.end, root.end)
            current.fixed |= root.adopted and stands_alone(root)
            if len(merged) > 1:
                merged[-2].end = min(merged[-2].end, current.start - 1)
    return merged


def _size(section: PlannedSection) -> int:
    return bool(section.previous) + sum(map(_size, section.children))


def _claim_by_members(items: list[_Item], groups: dict[Number, PreviousSection]) -> None:
    for item in items:
        votes: Counter[PreviousSection] = Counter()
        for member in item.members:
            previous = member.previous
            if previous and len(previous.number) == 1 and (item.alone or item.fixed):
                votes[previous] += _size(member)
            elif previous and len(previous.number) == 2 and previous.number[:1] in groups:
                votes[groups[previous.number[:1]]] += _size(member)
        if votes:
            item.claim, item.weight = votes.most_common(1)[0]


def _claim_by_markers(items: list[_Item], groups: list[PreviousSection]) -> None:
    """Plain statements have no numbers to vote with, so the markers round them speak."""
    rows = [item.units[0].code_start for item in items]
    for previous in groups:
        marker = previous.marker
        if marker is None or not marker.closed:
            continue
        inside = items[bisect_left(rows, marker.start) : bisect_right(rows, marker.end)]
        for index, item in enumerate(inside):
            if (index and item.units[0].banner) or (item.has_definitions and item.claim is None):
                break
            if item.claim is None and not item.fixed:
                item.claim = previous


def _resolve_splits(items: list[_Item]) -> None:
    """Drop claims until each group is unbroken, changing as few addresses as possible."""
    while True:
        claimed = [item for item in items if item.claim or item.fixed]
        runs = [list(run) for _, run in groupby(claimed, key=lambda item: item.claim)]
        claims = [run[0].claim for run in runs]
        run_counts = Counter(claims)
        splitters = {i for i in range(1, len(runs) - 1) if claims[i - 1] is claims[i + 1]}
        doubtful = [
            run
            for index, run in enumerate(runs)
            if not run[0].fixed and (run_counts[claims[index]] > 1 or index in splitters)
        ]
        if not doubtful:
            return
        for item in min(reversed(doubtful), key=lambda run: sum(item.weight for item in run)):
            item.claim = None


def _runs(items: list[_Item]) -> list[list[_Item]]:
    last_of = {item.claim: index for index, item in enumerate(items) if item.claim}
    runs: list[list[_Item]] = []
    claim, held_until, defines = None, -1, False
    for index, item in enumerate(items):
        joins = index <= held_until or (
            bool(runs) and not (claim and item.claim) and not _splits(runs[-1], item, defines)
        )
        if not joins:
            runs.append([])
            claim, defines = None, False
        runs[-1].append(item)
        defines |= item.has_definitions
        if item.claim:
            claim, held_until = item.claim, max(held_until, last_of[item.claim])
    return runs


def _splits(run: list[_Item], item: _Item, run_defines: bool) -> bool:
    above, unit = run[-1], item.units[0]
    if item.fixed or above.fixed or unit.banner:
        return True
    if any(each.alone and each.claim in (None, each.alone.previous) for each in (above, item)):
        return True
    if "main" in (unit.kind, above.units[0].kind):
        return True
    opens_with_imports = any(each.units[0].kind == "import" for each in run[:3])
    named = run[0].units[0].banner and not opens_with_imports
    return item.has_definitions and not run_defines and not named


def _group(run: list[_Item], outline: Outline, previous: PreviousSection | None) -> PlannedSection:
    members = [member for item in run for member in item.members]
    units = [unit for item in run for unit in item.units]
    definitions = [member.span for member in members if member.span.role is Role.DEFINITION]
    banner = units[0].banner if is_heading(units[0].banner) else ""
    title = banner or default_title(units, definitions, outline, previous)
    names = dict.fromkeys(name for unit in units for name in unit.names)
    layout = outline.layout
    start, end = run[0].start, run[-1].end
    while not layout.lines[start].strip() and start < min((m.start for m in members), default=end):
        start += 1
    while layout.is_blank(end):
        end -= 1
    span = Span(
        Role.GROUP,
        "group",
        without_brackets(shorten(title, 60)),
        outline.group_label(title),
        start,
        end,
        units[0].code_start,
        end,
        "",
        title=title,
        summary=banner,
        signature=f": {', '.join(names)}" if names and not definitions else "",
    )
    section = PlannedSection(span, start, end, previous, children=members)
    for member in members:
        member.parent = section
    if previous:
        previous.span = span
    return section


def _neighbours(earlier: list[PreviousSection]) -> dict[Number, tuple[Number, Number]]:
    """For each top-level row, the numbers above and below it. An empty one is the table's edge."""
    rows = (t.row for t in earlier if t.row and len(t.row.number) == 1 and not t.aside)
    numbers = [(), *dict.fromkeys(row.number for row in sorted(rows, key=lambda row: row.line)), ()]
    return {numbers[i]: (numbers[i - 1], numbers[i + 1]) for i in range(1, len(numbers) - 1)}


def _match_remaining(
    tops: list[PlannedSection],
    groups: list[PreviousSection],
    lines: list[str],
    neighbours: dict[Number, tuple[Number, Number]],
) -> None:
    """Groups that no member vouched for are known by their code, label, markers or neighbours."""
    places = {top: index for index, top in enumerate(tops)}

    def shared_neighbours(top: PlannedSection, previous: PreviousSection) -> int:
        beside = (places[top] - 1, places[top] + 1)
        old = (tops[i].previous if 0 <= i < len(tops) else PreviousSection(()) for i in beside)
        pairs = zip(old, neighbours.get(previous.number, ()), strict=False)
        return sum(each is not None and each.number == number for each, number in pairs)

    def in_same_gap(top: PlannedSection, previous: PreviousSection) -> bool:
        both_plain = top.span.label in _PLAIN_TITLES and _stored_label(previous) in _PLAIN_DIGESTS
        return (both_plain or same_label(top, previous)) and shared_neighbours(top, previous) == 2

    def same_label_nearby(top: PlannedSection, previous: PreviousSection) -> bool:
        return same_label(top, previous) and shared_neighbours(top, previous) > 0

    def same_code(top: PlannedSection, previous: PreviousSection) -> bool:
        holes = ((child.start, child.end) for child in top.children)
        own = own_lines(lines, top.start, top.end, holes)
        return bool(previous.sum and "".join(own).strip() and previous.sum.code == code_digest(own))

    def same_label(top: PlannedSection, previous: PreviousSection) -> bool:
        return _stored_label(previous) == label_digest(top.span.label)

    def same_members(top: PlannedSection, previous: PreviousSection) -> bool:
        numbers = (child.previous.number for child in top.children if child.previous)
        return any(number[:-1] == previous.number for number in numbers)

    def same_place(top: PlannedSection, previous: PreviousSection) -> bool:
        marker = previous.marker
        return bool(marker and marker.start <= top.end and top.start <= marker.end)

    def same_code_and_label(top: PlannedSection, previous: PreviousSection) -> bool:
        return same_label(top, previous) and same_code(top, previous)

    def first_and_plain(top: PlannedSection, previous: PreviousSection) -> bool:
        if top is not tops[0] or any(c.span.role is Role.DEFINITION for c in top.children):
            return False
        was_plain = _stored_label(previous) in _PLAIN_DIGESTS
        first = min(groups, key=lambda group: group.row.line if group.row else 0)
        return (was_plain or top.span.label in _PLAIN_TITLES) and previous is first

    def plain_in_place(top: PlannedSection, previous: PreviousSection) -> bool:
        both_plain = top.span.label in _PLAIN_TITLES and _stored_label(previous) in _PLAIN_DIGESTS
        return same_place(top, previous) and (both_plain or previous.own_label)

    def twin_nearby(top: PlannedSection, previous: PreviousSection) -> bool:
        return same_label_nearby(top, previous) and same_code(top, previous)

    tests = (twin_nearby, same_code_and_label, same_members, plain_in_place, same_code)
    for test in (*tests, in_same_gap, first_and_plain, same_label_nearby, same_label):
        waiting = [previous for previous in groups if previous.span is None]
        for top in tops if waiting else ():
            if top.previous is None and top.span.role is Role.GROUP:
                top.previous = next((t for t in waiting if t.span is None and test(top, t)), None)
                if top.previous:
                    top.previous.span = top.span


def _stored_label(previous: PreviousSection) -> str:
    if previous.sum:
        return previous.sum.label
    return label_digest(previous.marker.label) if previous.marker else ""
