"""A file's outline for an agent's read tool, folded to fit a number of bytes."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

from itemise.core.show_results import Section
from itemise.core.strings import harmless, shorten
from itemise.reports.text import section_entry

_Run = Sequence[Section]  # neighbours that share a line
_WIDEST = 130
_LONG_LIST = 2000


def folded_outline(sections: Sequence[Section], room: int, *, as_ranges: bool = False) -> list[str]:
    """Generated descriptions go first, then the deepest levels; the largest sections stay open.

    A section's place is an offset and a limit, as a read tool takes it, unless `as_ranges`.
    """
    placed = partial(_line, as_ranges=as_ranges)
    described = [placed([section], section_entry(section, full=False)) for section in sections]
    if _size(described) <= room:
        return described
    children: dict[Section | None, list[Section]] = defaultdict(list)
    stack: list[Section] = []
    for section in sections:
        while stack and stack[-1].end < section.start:
            stack.pop()
        children[stack[-1] if stack else None].append(section)
        stack.append(section)

    def line(run: _Run) -> str:
        if len(run) > 1:
            return placed(run, f"{run[0].label} ... {run[-1].label}")
        is_written = run[0].state in ("written", "review")
        text = section_entry(run[0], full=False) if is_written else run[0].label
        return placed(run, text + (f" (+{len(children[run[0]])})" if children[run[0]] else ""))

    shown: list[_Run] = []
    level: list[Section | None] = [None]
    while level:
        opened: list[_Run] = []
        wholes = [_size([line([child]) for child in children[parent]]) for parent in level]
        share = min(1, room / max(1, sum(wholes)))
        for parent, whole in zip(level, wholes, strict=True):
            # A long list gets its share of the room, and in that a line for each run of it.
            allowed = whole * share if whole > _LONG_LIST else whole
            runs = _runs(children[parent], line, min(room, allowed))
            room -= _size([line(run) for run in runs])
            opened += runs
        shown += opened
        singles = [run[0] for run in opened if len(run) == 1 and children[run[0]]]
        level = [*sorted(singles, key=lambda section: section.start - section.end)]
    order = {section: index for index, section in enumerate(sections)}
    return [line(run) for run in sorted(shown, key=lambda run: order[run[0]])]


def _runs(siblings: list[Section], line: Callable[[_Run], str], room: float) -> list[_Run]:
    """The shortest runs whose lines fit, or none."""
    length = 1
    while length == 1 or length * 4 < len(siblings):
        runs: list[_Run] = [siblings[i : i + length] for i in range(0, len(siblings), length)]
        if _size([line(run) for run in runs]) <= room:
            return runs
        length += 1 + length // 2
    return []


def _line(run: _Run, text: str, *, as_ranges: bool) -> str:
    numbers = run[0].number if len(run) == 1 else f"{run[0].number}-{run[-1].number}"
    start, end = run[0].start, run[-1].end
    place = f"{start}-{end}" if as_ranges else f"{start} {end - start + 1}"
    return harmless(f"{numbers} {place} {shorten(text, _WIDEST)}")


def _size(lines: list[str]) -> int:
    """In bytes, as a JSON string."""
    text = "".join(lines)
    return len(text.encode(errors="replace")) + sum(map(text.count, '"\\')) + 2 * len(lines)
