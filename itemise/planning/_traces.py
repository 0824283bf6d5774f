"""Joining each marker to its row, before either is matched to code."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable

from itemise._markers import is_bare_name, looks_generated
from itemise._model import Marker, Number, Role, Row, Trace, label_digest
from itemise.parsers._outline import Outline
from itemise.sidecars._cells import is_written, needs_review
from itemise.sidecars._sums import Summer
from itemise.sidecars._table import Sidecar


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


def marker_digests(markers: list[Marker], summer: Summer) -> dict[Marker, str]:
    """The sum of each closed pair's own lines, which needs no grammar."""
    parents = enclosing_markers(markers)
    holes: dict[Marker | None, list[tuple[int, int]]] = defaultdict(list)
    for marker, parent in parents.items():
        holes[parent].append((marker.start, marker.end))
    return {m: summer.code(m.start, m.end, holes.get(m, [])) for m in parents}


def attach_rows(
    traces: list[Trace], sidecar: Sidecar, outline: Outline, summer: Summer
) -> list[Trace]:
    """Give the markers' traces their rows, and return traces for the rows that are left.

    The number alone does not settle it: a copy or a merge repeats a number, and a run that was
    killed between its two writes leaves new numbers beside old rows.
    """
    if not (traces or sidecar.rows or sidecar.aside):
        return []
    markers = [trace.marker for trace in traces if trace.marker]
    digests = marker_digests(markers, summer)
    parents = enclosing_markers(markers)
    counts = Counter(marker.number for marker in markers)

    def in_place(trace: Trace) -> bool:
        parent = parents.get(trace.marker) if trace.marker else None
        return parent is None or parent.number == trace.number[:-1]

    def label(trace: Trace) -> str:
        return label_digest(trace.marker.label) if trace.marker else ""

    def code(trace: Trace) -> str | None:
        return digests.get(trace.marker) if trace.marker else None

    ranked = sorted(traces, key=lambda t: (t.span is None, not (t.marker and t.marker.closed)))
    settled = list(filter(in_place, ranked))
    single = [trace for trace in ranked if counts[trace.number] == 1]
    # Of two rows for one section, the table keeps the one that a person stands behind.
    rows = _Rows(sorted(sidecar.rows, key=lambda row: (not is_written(row), needs_review(row))))
    for chosen in (settled, single):
        rows.give(chosen, lambda t: (t.number, label(t), code(t)), _number_label_code)
    rows.give(single, lambda t: (label(t), code(t)), lambda row: _number_label_code(row)[1:])
    for chosen in (settled, ranked):
        rows.give(chosen, lambda t: (t.number, code(t)), lambda row: _number_label_code(row)[::2])
        rows.give(chosen, lambda t: (t.number, label(t)), lambda row: _number_label_code(row)[:2])
    if rows.left:
        labels = Counter(label(trace) for trace in traces)
        stored = Counter(_number_label_code(row)[1] for row in sidecar.rows)
        named = (t for t in single if t.marker and is_bare_name(t.marker.label))
        unique = (t for t in named if labels[label(t)] == stored[label(t)] == 1)
        rows.give(unique, label, lambda row: _number_label_code(row)[1])
    for chosen in (settled, ranked):
        rows.give(chosen, lambda t: t.number, lambda row: row.number)

    aside = _Rows(list(sidecar.aside))
    for trace in aside.give(ranked, lambda t: (t.number, label(t)), _number_and_label):
        trace.aside = True
    for trace in aside.give(ranked, lambda t: (t.number, code(t)), _number_and_code):
        trace.aside = True
    generated = set(map(_number_and_label, sidecar.rows))
    banners = {outline.group_label(unit.banner) for unit in outline.units if unit.banner}
    is_legacy = sidecar.is_legacy
    for trace in traces:
        is_banner = len(trace.number) == 1 and trace.marker and trace.marker.label in banners
        is_ours = bool(is_banner) or (trace.number, label(trace)) in generated
        _settle_ownership(trace, is_ours=is_ours, is_legacy=is_legacy)
    left = [Trace(row.number, row=row) for row in sorted(rows.left, key=lambda row: row.line)]
    left += [Trace(row.number, row=row, aside=True) for row in aside.left]
    for trace in left:
        trace.adopted = bool(trace.row and trace.row.sum and trace.row.sum.adopted)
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
        traces: Iterable[Trace],
        trace_key: Callable[[Trace], Hashable],
        row_key: Callable[[Row], Hashable],
    ) -> list[Trace]:
        waiting: dict[Hashable, list[Row]] = defaultdict(list)
        for row in reversed(self.left):
            waiting[row_key(row)].append(row)
        given = []
        for trace in traces if self.left else ():
            if trace.row is None and (rows := waiting.get(trace_key(trace))):
                trace.row = rows.pop()
                given.append(trace)
        taken = {id(trace.row) for trace in given}
        self.left = [row for row in self.left if id(row) not in taken]
        return given


def _settle_ownership(trace: Trace, *, is_ours: bool, is_legacy: bool) -> None:
    """`is_ours` says that the label is one which we would write, or have written elsewhere."""
    marker, row = trace.marker, trace.row
    assert marker is not None
    generated = marker.opens_at is None or (
        trace.span is not None and trace.span.label == marker.label
    )
    if row is not None and row.sum is not None:
        trace.adopted = row.sum.adopted
        is_range = trace.adopted and row.sum.role is not Role.DEFINITION
        changed = row.sum.label != label_digest(marker.label)
        trace.own_label = not generated and (changed or is_range)
        # A rename that was carried into the marker by hand, or by search and replace.
        if trace.own_label and not trace.adopted and looks_generated(trace.number, marker.label):
            trace.own_label = False
    elif marker.claimed or (row is not None and (is_legacy or not marker.closed)):
        trace.own_label, trace.adopted = not generated, True
    else:
        ours = generated or is_ours or looks_generated(trace.number, marker.label)
        trace.own_label = trace.adopted = not ours
