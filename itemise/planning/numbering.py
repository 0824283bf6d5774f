"""Giving sections their numbers, and remembering which numbers are spent."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from itemise.core.model import Number, PlannedSection, PreviousSection, Row, is_within, label_digest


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
    """The outermost of `spent` that are gone.

    The highest would keep them from being given out again. The others tell a row that a union
    merge has brought back from one whose code has just been deleted.
    """
    gone = (number for number in spent if number and number not in remembered)
    prefixes = ((number[: depth + 1] for depth in range(len(number))) for number in gone)
    return sorted({next(p for p in each if p not in remembered) for each in prefixes})


def contested_numbers(
    sections: list[PlannedSection], left: list[PreviousSection], rows: list[Row]
) -> set[Number]:
    """The numbers that two branches gave to different sections, as each has a row to show."""
    if len({row.number for row in rows}) == len(rows):
        return set()
    held = (s.previous for s in sections if s.previous and not s.previous.aside)
    holders = Counter(previous.row.number for previous in held if previous.row)
    # Of two groups with one number, only one is matched to a row.
    rowless = [section for section in sections if not (section.previous or section.parent)]
    labels = {label_digest(group.span.label) for group in rowless}
    former = {m.previous.number[:-1] for group in rowless for m in group.children if m.previous}
    tops = (p for p in left if len(p.number) == 1 and not p.aside)
    holders.update(
        {p.number for p in tops if p.sum and (p.sum.label in labels or p.number in former)}
    )
    shared = {number for number, times in holders.items() if times > 1}
    return {number for number in shared if not is_within(number[:-1], shared)}
