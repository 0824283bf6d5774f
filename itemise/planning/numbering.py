"""Giving sections their numbers, and remembering which numbers are spent."""

from collections import defaultdict
from collections.abc import Iterable

from itemise.core.model import Number, PlannedSection, PreviousSection, label_digest


def assign_numbers(
    tops: list[PlannedSection],
    spent: Iterable[Number],
    reserved: set[Number],
    clashing: set[Number],
    *,
    keep: bool,
) -> None:
    """Number the tree. With `keep`, a section that is still under its parent keeps its number.

    No section is given a `reserved` number, and none keeps one that is `clashing`.
    """
    highest = _highest(spent if keep else ())
    taken = set(clashing)
    levels: list[tuple[Number, list[PlannedSection]]] = [((), tops)]
    for prefix, siblings in levels:
        old = [(section, section.previous) for section in siblings if section.previous and keep]
        for section, previous in sorted(old, key=lambda pair: _rank(*pair)):
            for number in (previous.number, *([previous.row.number] if previous.row else [])):
                is_own = previous.adopted and (len(number) > 1 or not prefix)
                if (is_own or number[:-1] == prefix) and number not in taken:
                    section.number = number
                    taken.add(number)
                    break
        for section in siblings:
            while not section.number:
                highest[prefix] += 1
                if (number := (*prefix, highest[prefix])) not in reserved:
                    section.number = number
            if section.children:
                levels.append((section.number, section.children))


def _rank(section: PlannedSection, previous: PreviousSection) -> tuple[bool, bool, bool]:
    """Of two sections with one number, the original keeps it and the copy gets a new one."""
    renamed = not previous.sum or previous.sum.label != label_digest(section.span.label)
    return previous.row is None, previous.aside, renamed


def _highest(numbers: Iterable[Number]) -> dict[Number, int]:
    highest: dict[Number, int] = defaultdict(int)
    for number in numbers:
        # A number that is no higher was counted with its ancestors, through a sibling.
        while number and number[-1] > highest.get(prefix := number[:-1], -1):
            highest[prefix], number = number[-1], prefix
    return highest


def retired_numbers(spent: Iterable[Number], remembered: set[Number]) -> list[Number]:
    """The fewest numbers that keep all of `spent` from being given out again."""
    known = _highest(remembered)
    return [
        (*prefix, part)
        for prefix, part in _highest(spent).items()
        if part > known[prefix] and (not prefix or prefix in remembered)
    ]
