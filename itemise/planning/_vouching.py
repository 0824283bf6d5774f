"""Telling an edit from a border that has merely shifted.

A blank line can join a comment to the definition under it, or end a step early. The text between
each pair of markers then still has the sum in its row, so nobody has edited any code.
"""

from functools import cached_property

from itemise._model import Marker, Placed, Role, Trace
from itemise.parsers._lines import Lines
from itemise.planning._traces import marker_digests


class Vouching:
    def __init__(self, traces: list[Trace], layout: Lines) -> None:
        self._traces = traces
        self._layout = layout

    @cached_property
    def _intact(self) -> set[Marker]:
        rows = {t.marker: None if t.aside else t.row for t in self._traces if t.marker}
        digests = marker_digests(list(rows), self._layout.lines)
        return {m for m, row in rows.items() if row and row.sum and row.sum.code == digests.get(m)}

    @cached_property
    def _owners(self) -> list[Marker | None]:
        owners: list[Marker | None] = [None] * len(self._layout.lines)
        for marker in (trace.marker for trace in self._traces):
            if marker and marker.closed:
                owners[marker.start : marker.end + 1] = [marker] * (marker.end + 1 - marker.start)
        return owners

    def is_dissolved(self, trace: Trace) -> bool:
        """Whether a lost section still has its lines, and only no longer counts as one."""
        marker = trace.marker
        if marker is None or marker not in self._intact:
            return False
        return any(map(self._layout.has_code, range(marker.start, marker.end + 1)))

    def is_untouched(self, section: Placed) -> bool:
        """Whether each of its own lines is as some row's sum remembers it."""
        trace, layout = section.trace, self._layout
        if not self._intact or (trace and trace.marker not in self._intact):
            return False
        marker = trace.marker if trace and section.span.role is Role.DEFINITION else None
        rows = set(range(section.start, section.end + 1))
        for child in section.children:
            if child.trace:
                rows.difference_update(range(child.start, child.end + 1))
        for row in rows:
            owner = self._owners[row]
            if layout.has_code(row):
                # An indent can move a statement into a definition and leave every sum alone.
                if owner not in self._intact or (marker and not marker.start <= row <= marker.end):
                    return False
            elif owner and owner not in self._intact and not layout.is_blank(row):
                return False
        return True
