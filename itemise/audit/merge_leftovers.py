"""Telling what a union merge has left in a sidecar from what someone has forgotten to update.

Where two branches change neighbouring rows, git keeps the rows of both. So a row may stand twice,
and one that a branch deleted may be back.
"""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import cached_property
from itertools import pairwise

from itemise.analysis.source import Source
from itemise.core.errors import RefusedError
from itemise.core.model import Number, PreviousSection, Role, Row, is_within
from itemise.planning.comparison import ancestors
from itemise.planning.plan import Plan
from itemise.planning.rows import PlannedRow
from itemise.sidecars.model import Sidecar
from itemise.workspace.git import GitError, blobs, git, repository_of


class MergeLeftovers:
    def __init__(self, source: Source, sidecar: Sidecar, plan: Plan) -> None:
        self._source = source
        by_number: dict[Number, list[Row]] = defaultdict(list)
        for row in sidecar.rows:
            by_number[row.number].append(row)
        lines = sidecar.saved.lines if sidecar.saved else []
        self._repeated = {n: rows for n, rows in by_number.items() if not _is_one_row(rows, lines)}
        self._retired = {*sidecar.retired, *(row.number for row in sidecar.aside)}
        self.repeated_rows = [rows[0] for rows in self._repeated.values()]
        self.contested = set(plan.sidecar.contested)

    def explain_row(self, previous: PreviousSection) -> bool:
        """For a row that has no section."""
        number, value = previous.number, previous.sum
        if number in self._repeated or is_within(number, self._retired | self.contested):
            return True
        is_part = value is not None and value.role is Role.PART
        return is_part and any(self._versions(number[:depth]) for depth in range(len(number)))

    def explain_section(self, entry: PlannedRow) -> bool:
        """For a section that does not fit its row, or has none."""
        section = entry.section
        value, versions = entry.row.sum, self._versions(entry.old.number if entry.old else ())
        if value and versions & {value.code, value.text}:
            return True
        # What both branches edited has the sum of neither, and its parts may have shifted.
        related = [section]
        while related[-1].span.role is Role.PART and related[-1].parent:
            related.append(related[-1].parent)
        is_blend = any(s.previous and self._versions(s.previous.number) for s in related)
        return is_blend and not self._was_edited_since(entry)

    def is_contested(self, entry: PlannedRow) -> bool:
        """Whether it, or a section round it, has a number that two branches took."""
        section = entry.section
        if not self.contested:
            return False
        # The second of two groups is known only by its members.
        family = [section, *ancestors(section), *([] if section.previous else section.children)]
        numbers = (each.previous.number for each in family if each.previous)
        return any(is_within(number, self.contested) for number in numbers)

    def _versions(self, number: Number) -> set[str]:
        """The contents that a number's rows were written for, if they differ."""
        contents = {row.sum.content for row in self._repeated.get(number, ()) if row.sum}
        return contents if len(contents) > 1 else set()

    def _was_edited_since(self, entry: PlannedRow) -> bool:
        merged, value = self._codes_at_merge, entry.row.sum
        return merged is not None and value is not None and value.code not in merged

    @cached_property
    def _codes_at_merge(self) -> set[str] | None:
        """The sums of the code in the commit that left the sidecar as it is, if git has one."""
        source, target = self._source, self._source.target
        if (top := repository_of(target.path.parent)) is None:
            return None
        with suppress(GitError, RefusedError, ValueError):
            asked = ("rev-list", "-1", "HEAD", "--", str(target.sidecar))
            commit = git(top, *asked).decode().strip()
            data, rows = blobs(top, [(commit or "HEAD", p) for p in (target.path, target.sidecar)])
            if data and rows and rows.split() == (source.sidecar_data or b"").split():
                entries = replace(source, data=data).plan_as_it_stands(date.min).entries
                return {entry.row.sum.code for entry in entries if entry.row.sum}
        return None


def _is_one_row(rows: list[Row], lines: list[str]) -> bool:
    """A line that is only doubled is a slip of the hand. A merge would have kept it once."""
    return all(
        a.line + 1 == b.line and lines[a.line - 1] == lines[a.line] for a, b in pairwise(rows)
    )
