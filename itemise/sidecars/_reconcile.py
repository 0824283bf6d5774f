"""The next version of each row: its description, date and sum."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date

from itemise._model import Placed, Role, Row, StoredNote, Sum, Trace, label_digest
from itemise.sidecars._cells import (
    escape,
    generate,
    is_written,
    needs_review,
    text_digest,
    unescape,
    was_edited,
)
from itemise.sidecars._notes import with_notes
from itemise.sidecars._sums import Summer, code_digest, own_lines


@dataclass(slots=True)
class Entry:
    """A section, with the row it had and the row it gets."""

    section: Placed
    old: Row | None
    row: Row
    changed: bool  # its own code is not what `old` was written for
    grown: bool  # it holds lines that neither `old` nor a known child accounts for
    untouched: bool  # its lines differ from its row's, or it has none, with no edit to blame


def make_entry(
    section: Placed,
    summer: Summer,
    today: date,
    is_untouched: Callable[[Placed], bool],
    *,
    regenerate: bool,
) -> Entry:
    span, trace = section.span, section.trace
    old = trace.row if trace else None
    start, end, holes = section.start, section.end, _ranges(section.children)
    code, label = summer.code(start, end, holes), label_digest(span.label)
    changed = grown = False
    if old and old.sum:
        # Lines that pass to a newly numbered child are no edit of the parent.
        known = _ranges(_known_children(section)) if holes else holes
        grown = old.sum.code != (code if known == holes else summer.code(start, end, known))
        changed = grown and old.sum.code != code
    regenerate |= changed
    untouched = (grown or old is None) and is_untouched(section)
    changed, grown = changed and not untouched, grown and not untouched
    size = span.code_end - span.code_start + 1
    written = bool(old and is_written(old))
    if old and written and not old.sum:
        written = unescape(old.cell) != unescape(generate(span, size))
    review = False
    if old and written:
        cell = old.cell
        review = needs_review(old) or (changed and not was_edited(old)) or _has_new_home(section)
    elif old and old.cell and not regenerate and _same_label(old, label):
        # So that a section growing long, or a new release, rewrites no row but its own.
        cell = old.cell
    else:
        cell = generate(span, size)
    value = Sum(
        code,
        summer.shape(start, end, holes, span.word),
        label,
        text_digest(cell),
        span.role,
        written,
        bool(trace and trace.adopted),
        review,
    )
    edited = old.edited if old and old.edited and not changed else today
    row = Row(section.number, cell, edited, value, old.extra if old else ())
    if old and old.notes:
        row.notes = labelled_notes(old, span.label)
    return Entry(section, old, row, changed, grown, untouched)


def labelled_notes(row: Row, label: str) -> tuple[StoredNote, ...]:
    return tuple(note._replace(label=escape(label)) for note in row.notes)


def sketch_entry(section: Placed) -> Entry:
    """For a section that has no row and is to get none, so needs no sum."""
    cell = generate(section.span, section.span.code_end - section.span.code_start + 1)
    return Entry(section, None, Row(section.number, cell, None, None), False, False, False)


def _has_new_home(section: Placed) -> bool:
    """Set-aside text that fits code in another class may only have met the same boilerplate."""
    trace, parent = section.trace, section.parent
    if not (trace and trace.aside and parent and parent.span.role is Role.DEFINITION):
        return False
    return parent.trace is None or parent.trace.number != trace.number[:-1]


def with_description(row: Row, cell: str) -> Row:
    """The row as a person has written or confirmed it."""
    assert row.sum is not None
    value = replace(row.sum, text=text_digest(cell), written=True, review=False)
    return replace(row, cell=cell, sum=value)


def _ranges(sections: list[Placed]) -> list[tuple[int, int]]:
    return [(section.start, section.end) for section in sections]


def _same_label(row: Row, label: str) -> bool:
    return row.sum is None or row.sum.label == label


def _known_children(section: Placed) -> list[Placed]:
    return [
        known
        for child in section.children
        for known in ([child] if child.trace else _known_children(child))
    ]


def holds_text(row: Row) -> bool:
    return is_written(row) or any(row.extra)


def worth_keeping(row: Row) -> bool:
    return holds_text(row) or bool(row.notes)


def without_text(row: Row) -> Row:
    """What is left of a pruned row that must stay for its notes."""
    if not holds_text(row):
        return row
    cell = row.notes[0].label or "Unknown"
    value = row.sum and replace(row.sum, text=text_digest(cell), written=False, review=False)
    return replace(row, cell=cell, sum=value, extra=())


def rehome(sections: list[Placed], left: list[Trace], lines: list[str]) -> list[Trace]:
    """Hand rows that matched nothing to sections that want them; return the others.

    This is how a description follows code that got a new number first, and how the second of two
    rows from a merge replaces a generated one.
    """
    offered: dict[object, list[Trace]] = defaultdict(list)
    for trace in left:
        if trace.row and trace.row.sum and worth_keeping(trace.row):
            offered[trace.row.sum.label].append(trace)
    if not offered:
        return left
    counts: dict[str, int] = defaultdict(int)
    for section in sections:
        counts[label_digest(section.span.label)] += 1
    used: set[Trace] = set()
    for section in sections:
        label = label_digest(section.span.label)
        old = section.trace.row if section.trace else None
        if label not in offered or (old and holds_text(old)):
            continue
        code = code_digest(own_lines(lines, section.start, section.end, _ranges(section.children)))
        fits = (
            t for t in offered[label] if t not in used and _fits(t, section, code, counts[label])
        )
        if (giver := next(fits, None)) is not None:
            used.add(giver)
            section.trace = section.trace or Trace((), span=section.span)
            assert giver.row is not None
            row = replace(giver.row, number=section.trace.number)
            section.trace.row = with_notes(row, old.notes) if old and old.notes else row
    return [trace for trace in left if trace not in used]


def _settled_row(section: Placed) -> Row | None:
    """Not one that a hook has just written, for a section whose marker is still due."""
    row, marker = (section.trace.row, section.trace.marker) if section.trace else (None, None)
    return row if row and (row.lines or (marker and marker.number == row.number)) else None


def _fits(trace: Trace, section: Placed, code: str, namesakes: int) -> bool:
    assert trace.row is not None and trace.row.sum is not None
    if section.trace and trace.number == section.trace.number and not trace.aside:
        return True
    if trace.row.sum.role is not section.span.role:
        return False
    if trace.row.sum.code == code:
        # A description is true of any twin. A note goes only to a copy that was made since.
        own = _settled_row(section) if trace.number else None
        made, copied = trace.row.edited, own and own.edited
        return not (trace.row.notes and own) or bool(made and copied and made < copied)
    # A row with no number is from another file, and is offered only where its name is new.
    is_new = section.trace is None or section.trace.row is None or not trace.number
    return is_new and namesakes == 1 and section.span.role is Role.DEFINITION and not trace.aside
