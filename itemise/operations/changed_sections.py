"""The sections that differ between two versions of one file."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import Literal

from itemise.analysis.sections import all_callers, written_name
from itemise.analysis.source import Source
from itemise.core.model import PlannedSection, format_number
from itemise.core.results import Change
from itemise.core.show_results import Link
from itemise.parsers.outline import Detail
from itemise.planning.comparison import Difference, ancestors, compare
from itemise.planning.plan import Plan, Request, make_plan
from itemise.sidecars.model import Sidecar


def changes_between(old: Source, new: Source, day: date) -> list[Change]:
    return [] if has_same_lines(old, new) else SectionChanges(old, new, day).changes


def has_same_lines(old: Source, new: Source) -> bool:
    """But for markers, blank lines and line endings."""
    return _filled_lines(old) == _filled_lines(new)


def file_change(path: str, change: Literal["added", "changed", "removed"]) -> Change:
    """It stands for what no section accounts for."""
    return Change(
        path=path, number="", name="", kind="file", change=change, start=1, end=1, called_by=()
    )


class SectionChanges:
    """`changes` name callers in the same file only."""

    def __init__(self, old: Source, new: Source, day: date) -> None:
        self.old, self.new = old, new
        self._then, self._now = _Addresses(old, day), _Addresses(new, day)
        if not (old.document.markers and new.document.markers):
            old, new = _unmarked(old), _unmarked(new)
        self.before = self._then.plan if old is self.old else old.plan_as_it_stands(day)
        request = Request(new.target.settings, day, write_markers=False)
        lookalikes = new.sidecar.lookalikes if new.sidecar else []
        rows = Sidecar(self.before.sidecar.rows, lookalikes=lookalikes)
        outline = new.document.plain_tree.outline(Detail(new.target.settings.line_length))
        self.after = make_plan(new.document, outline, rows, request)
        differences, self.became = compare(
            self.before, old.document.plain.lines, self.after, new.document.plain.lines
        )
        self._callers = all_callers(self._now.plan) | all_callers(self.before)
        self.changes: list[Change] = []
        # Where in `changes` each section of `before` and of `after` is reported.
        self.reported: dict[PlannedSection, int] = {}
        indexes: dict[PlannedSection, int] = {}
        for difference in differences:
            where = self._now if difference.new else self._then
            sections = list(filter(None, (difference.new, difference.old)))
            if (section := where.of(sections[0])) not in indexes:
                indexes[section] = len(self.changes)
                self.changes.append(self._change(difference, section, where.source))
            self.reported |= dict.fromkeys(sections, indexes[section])

    def _change(self, difference: Difference, section: PlannedSection, source: Source) -> Change:
        change, _, earlier = difference
        path, span = self.new.target.shown, section.span
        callers = self._callers.get(section.owner, [])
        lost_name = bool(earlier and earlier.span.word) and (
            change == "removed" or (earlier is not None and earlier.span.word != span.word)
        )
        if earlier and (lost_name or change == "removed"):
            callers = list(dict.fromkeys(self._still_calling(earlier)))
        is_renamed = (
            change == "changed" and earlier and earlier.span.word and earlier.span.name != span.name
        )
        start, end = source.document.range_of(section)
        numbers = tuple(format_number(caller.number) for caller in callers)
        return Change(
            path=path,
            number=format_number(section.number),
            name=span.name,
            kind=span.kind,
            change=change,
            start=start,
            end=end,
            called_by=numbers,
            old_name=earlier.span.name if earlier and is_renamed else None,
            callers=tuple(
                Link(address=f"{path}#{number}", name=written_name(caller.span), sure=True)
                for number, caller in zip(numbers, callers, strict=True)
            ),
            _lost_name=lost_name,
            _written_name=written_name(span),
        )

    def _still_calling(self, earlier: PlannedSection) -> Iterator[PlannedSection]:
        """Its former callers whose code still has its name."""
        has_name = re.compile(rf"(?<!\w){re.escape(earlier.span.word)}(?!\w)").search
        lines = self.new.document.plain.lines
        for former in self._callers.get(earlier, []):
            caller = self.became.get(former)
            if caller and any(map(has_name, lines[caller.span.code_start : caller.end + 1])):
                yield self._now.of(caller)


def _filled_lines(source: Source) -> list[str]:
    return list(filter(None, map(str.rstrip, source.document.plain.lines)))


def _unmarked(source: Source) -> Source:
    if not source.is_itemised:
        return source
    data = source.document.plain.encode() if source.document.markers else source.data
    return replace(source, data=data, sidecar_data=None)


class _Addresses:
    """The sections of one version, numbered as `list` and `show` number them."""

    def __init__(self, source: Source, day: date) -> None:
        self.source = source
        self.plan: Plan = source.require_sound().plan_as_it_stands(day)
        self._sections = [entry.section for entry in self.plan.entries]
        self._by_code = {
            (s.span.code_start, s.span.code_end, s.span.role): s for s in self._sections
        }

    def of(self, other: PlannedSection) -> PlannedSection:
        """The section that is, or most closely holds, one from another plan of the same lines."""
        span = other.span
        if same := self._by_code.get((span.code_start, span.code_end, span.role)):
            return same
        index = bisect_right(self._sections, span.code_start, key=lambda section: section.start)
        nearest = self._sections[max(0, index - 1)]
        around = [nearest, *ancestors(nearest)]
        return next((section for section in around if section.end >= span.code_end), around[-1])
