"""Finding the sections whose code is unedited, though their borders have shifted.

A blank line can join a comment to the definition under it, or end a step early. The text between
each pair of markers then still has the sum in its row, so nobody has edited any code.
"""

from functools import cached_property

from itemise.core.model import Marker, PlannedSection, PreviousSection, Role
from itemise.parsers.lines import Lines
from itemise.planning.previous import enclosing_markers, marker_digests
from itemise.planning.previous_ranges import as_listed, former_extents
from itemise.sidecars.checksums import Checksums


class UnchangedSections:
    def __init__(
        self,
        earlier: list[PreviousSection],
        sections: list[PlannedSection],
        layout: Lines,
        checksums: Checksums,
        *,
        by_markers: bool,
    ) -> None:
        """`by_markers` says that every section should have markers to show where it stood."""
        self._earlier = earlier
        self._sections = sections
        self._layout = layout
        self._checksums = checksums
        self._has_markers = by_markers

    @cached_property
    def _extents(self) -> tuple[dict[PreviousSection, Marker], set[Marker]]:
        """Where each section stood, and those of the places that still have their sums."""
        if not self._has_markers:
            return former_extents(self._earlier, self._sections, self._layout)
        markers = {t: t.marker for t in self._earlier if t.marker and t.marker.closed}
        digests = marker_digests(list(markers.values()), self._checksums)
        sums = {m: t.row.sum for t, m in markers.items() if t.row and not t.aside}
        return markers, {m for m, value in sums.items() if value and value.code == digests[m]}

    @cached_property
    def _owners(self) -> list[Marker | None]:
        owners: list[Marker | None] = [None] * len(self._layout.lines)
        markers = list(self._extents[0].values())
        for marker in markers if self._has_markers else reversed(markers):  # outermost first
            owners[marker.start : marker.end + 1] = [marker] * (marker.end + 1 - marker.start)
        return owners

    def is_whole_file(self) -> bool:
        """Whether each row has its sum where it says, in the row that its number names."""
        live = [previous for previous in self._earlier if previous.marker or not previous.aside]
        markers, intact = self._extents
        if len({previous.number for previous in live}) < len(live) or not live:
            return False
        if not (self._has_markers or as_listed(self._earlier, self._layout)):
            return False
        parents = enclosing_markers(list(markers.values())) if self._has_markers else {}
        for previous in live:
            marker, row = markers.get(previous), previous.row
            if marker is None or marker not in intact or not row or row.number != marker.number:
                return False
            outer = parents.get(marker)
            if parents and marker.number[:-1] != (outer.number if outer else ()):
                return False
        tops = (section for section in self._sections if section.parent is None)
        rows = (row for section in tops for row in range(section.start, section.end + 1))
        return all(self._owners[row] for row in filter(self._layout.has_code, rows))

    def is_dissolved(self, previous: PreviousSection) -> bool:
        """Whether a lost section still has its lines, and only no longer counts as one."""
        markers, intact = self._extents
        marker = markers.get(previous)
        if marker is None or marker not in intact:
            return False
        return any(map(self._layout.has_code, range(marker.start, marker.end + 1)))

    def is_untouched(self, section: PlannedSection) -> bool:
        """Whether each of its own lines is as some row's sum remembers it."""
        previous, layout = section.previous, self._layout
        markers, intact = self._extents
        if not intact or (previous and markers.get(previous) not in intact):
            return False
        is_bound = section.span.role is Role.DEFINITION and layout.language.indented
        marker = markers[previous] if previous and is_bound else None
        rows = set(range(section.start, section.end + 1))
        for child in section.children:
            if child.previous:
                rows.difference_update(range(child.start, child.end + 1))
        for row in rows:
            owner = self._owners[row]
            if layout.has_code(row):
                # An indent can move a statement into a definition and leave every sum alone.
                if owner not in intact or (marker and not marker.start <= row <= marker.end):
                    return False
            elif layout.is_blank(row) or (owner is None and self._has_markers):
                continue
            elif owner not in intact:
                return False
        return True
