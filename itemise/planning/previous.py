"""Joining each marker to its row, before either is matched to code."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable

from itemise.core.model import Marker, Number, PreviousSection, Role, Row, is_within, label_digest
from itemise.markers.grammar import is_bare_name, looks_generated
from itemise.parsers.outline import Outline
from itemise.planning.group_titles import names_members
from itemise.sidecars.checksums import Checksums
from itemise.sidecars.descriptions import is_written, needs_review
from itemise.sidecars.model import Sidecar


def enclosing_markers(markers: list[Marker]) -> dict[Marker, Marker | None]:
    """For each closed pair, the closed pair that most closely holds it."""
    parents: dict[Marker, Marker | None] = {}
    stack: list[Marker] = []
    for marker in markers:
        if marker.closed:
            while stack and (stack[-1].closes_at or 0) < (marker.opens_at or 0):
                stack.pop()
            parents[marker] = stack[-1] if stack else None
            stack.append(marker)
    return parents


def marker_digests(markers: list[Marker], checksums: Checksums) -> dict[Marker, str]:
    """The sum of each closed pair's own lines, which needs no grammar."""
    parents = enclosing_markers(markers)
    holes: dict[Marker | None, list[tuple[int, int]]] = defaultdict(list)
    for marker, parent in parents.items():
        holes[parent].append((marker.start, marker.end))
    return {m: checksums.code(m.start, m.end, holes.get(m, [])) for m in parents}


def attach_rows(
    earlier: list[PreviousSection], sidecar: Sidecar, outline: Outline, checksums: Checksums
) -> list[PreviousSection]:
    """Join each marker to its row, and return a section for each row that is left over.

    The number alone does not settle it: a copy or a merge repeats a number, and a run that was
    killed between its two writes leaves new numbers beside old rows.
    """
    if not (earlier or sidecar.rows or sidecar.aside):
        return []
    markers = [previous.marker for previous in earlier if previous.marker]
    digests = marker_digests(markers, checksums)
    parents = enclosing_markers(markers)
    counts = Counter(marker.number for marker in markers)

    def in_place(previous: PreviousSection) -> bool:
        parent = parents.get(previous.marker) if previous.marker else None
        return parent is None or parent.number == previous.number[:-1]

    def label(previous: PreviousSection) -> str:
        return label_digest(previous.label) if previous.marker else ""

    def code(previous: PreviousSection) -> str | None:
        return digests.get(previous.marker) if previous.marker else None

    ranked = sorted(earlier, key=lambda t: (t.span is None, not (t.marker and t.marker.closed)))
    unmoved = list(filter(in_place, ranked))
    # A run that wrote only the sidecar may have parted two sections whose markers share a number.
    contested = set(sidecar.contested)
    single = [t for t in ranked if counts[t.number] == 1 or is_within(t.number, contested)]
    # Of two rows for one section, the table keeps the one that a person stands behind.
    rows = _Rows(sorted(sidecar.rows, key=lambda row: (not is_written(row), needs_review(row))))
    for chosen in (unmoved, single):
        rows.give(chosen, lambda t: (t.number, label(t), code(t)), _number_label_code)
    rows.give(single, lambda t: (label(t), code(t)), lambda row: _number_label_code(row)[1:])
    for chosen in (unmoved, ranked):
        rows.give(chosen, lambda t: (t.number, code(t)), _number_and_code)
        rows.give(chosen, lambda t: (t.number, label(t)), _number_and_label)
    if rows.left:
        labels = Counter(label(previous) for previous in earlier)
        stored = Counter(_number_label_code(row)[1] for row in sidecar.rows)
        named = (t for t in single if t.marker and is_bare_name(t.marker.label))
        unique = (t for t in named if labels[label(t)] == stored[label(t)] == 1)
        rows.give(unique, label, lambda row: _number_label_code(row)[1])
    for chosen in (unmoved, ranked):
        rows.give(chosen, lambda t: t.number, lambda row: row.number)

    aside = _Rows(list(sidecar.aside))
    for previous in aside.give(ranked, lambda t: (t.number, label(t)), _number_and_label):
        previous.aside = True
    for previous in aside.give(ranked, lambda t: (t.number, code(t)), _number_and_code):
        previous.aside = True
    generated = set(map(_number_and_label, sidecar.rows))
    banners = {outline.group_label(unit.banner) for unit in outline.units if unit.banner}
    for previous in earlier:
        is_banner = len(previous.number) == 1 and previous.label in banners
        is_ours = is_banner or (previous.number, label(previous)) in generated
        _decide_ownership(previous, outline, is_ours=is_ours, is_legacy=sidecar.is_legacy)
    left = [PreviousSection(r.number, row=r) for r in sorted(rows.left, key=lambda r: r.line)]
    left += [PreviousSection(row.number, row=row, aside=True) for row in aside.left]
    for previous in left:
        previous.adopted = bool(previous.sum and previous.sum.adopted)
    return left


def _number_label_code(row: Row) -> tuple[Number, str, str]:
    return (row.number, row.sum.label, row.sum.code) if row.sum else (row.number, "?", "?")


def _number_and_label(row: Row) -> Hashable:
    return _number_label_code(row)[:2]


def _number_and_code(row: Row) -> Hashable:
    return _number_label_code(row)[::2]


class _Rows:
    def __init__(self, rows: list[Row]) -> None:
        self.left = rows

    def give(
        self,
        earlier: Iterable[PreviousSection],
        old_key: Callable[[PreviousSection], Hashable],
        row_key: Callable[[Row], Hashable],
    ) -> list[PreviousSection]:
        waiting: dict[Hashable, list[Row]] = defaultdict(list)
        for row in reversed(self.left):
            waiting[row_key(row)].append(row)
        given = []
        for previous in earlier if self.left else ():
            if previous.row is None and (rows := waiting.get(old_key(previous))):
                previous.row = rows.pop()
                given.append(previous)
        taken = {id(previous.row) for previous in given}
        self.left = [row for row in self.left if id(row) not in taken]
        return given


def _decide_ownership(
    previous: PreviousSection, outline: Outline, *, is_ours: bool, is_legacy: bool
) -> None:
    """`is_ours` says that the label is one which we would write, or have written elsewhere."""
    marker, row = previous.marker, previous.row
    assert marker is not None
    span, label = previous.span, marker.label
    generated = marker.opens_at is None or (span is not None and span.label == label)
    if row is not None and row.sum is not None:
        previous.adopted = row.sum.adopted
        is_range = previous.adopted and row.sum.role is not Role.DEFINITION
        changed = row.sum.label != label_digest(marker.label)
        # A rename that was carried into the marker by hand, or by search and replace.
        is_rename = changed and not previous.adopted and looks_generated(previous.number, label)
        is_rename = is_rename and names_members(label, outline)
        previous.own_label = not generated and (changed or is_range) and not is_rename
    elif marker.claimed or (row is not None and (is_legacy or not marker.closed)):
        previous.own_label, previous.adopted = not generated, True
    else:
        ours = generated or is_ours or looks_generated(previous.number, marker.label)
        previous.own_label = previous.adopted = not ours
