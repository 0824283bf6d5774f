"""The next version of each row: its description, date and sum."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date

from itemise.core.model import PlannedSection, PreviousSection, Role, Row, Sum, label_digest
from itemise.sidecars.checksums import Checksums, code_digest, own_lines
from itemise.sidecars.descriptions import (
    generate,
    is_written,
    needs_review,
    still_describes,
    text_digest,
    unescape,
    was_edited,
)
from itemise.sidecars.note_lines import labelled_notes, with_notes


@dataclass(slots=True)
class PlannedRow:
    """A section, with the row it had and the row it gets."""

    section: PlannedSection
    old: Row | None
    row: Row
    changed: bool  # its own code is not what `old` was written for
    grown: bool  # it holds lines that neither `old` nor a known child accounts for
    untouched: bool  # its lines differ from its row's, or it has none, with no edit to blame
    outdated: bool = False  # `old` has no sum to go by, and its generated text no longer fits


def make_entry(
    section: PlannedSection,
    checksums: Checksums,
    today: date,
    is_untouched: Callable[[PlannedSection], bool],
    *,
    regenerate: bool,
    last_edit: bool,
) -> PlannedRow:
    span, previous = section.span, section.previous
    old = previous.row if previous else None
    start, end, holes = section.start, section.end, _ranges(section.children)
    code, label = checksums.code(start, end, holes), label_digest(span.label)
    changed = grown = False
    if old and old.sum and old.sum.code:
        # Lines that pass to a newly numbered child are no edit of the parent.
        known = _ranges(_known_children(section)) if holes else holes
        grown = old.sum.code != (code if known == holes else checksums.code(start, end, known))
        changed = grown and old.sum.code != code
    regenerate |= changed
    untouched = (grown or old is None) and is_untouched(section)
    changed, grown = changed and not untouched, grown and not untouched
    size = span.code_end - span.code_start + 1
    written = bool(old and is_written(old))
    if old and written and not old.sum:
        written = unescape(old.cell) != unescape(generate(span, size))
    review = outdated = False
    has_no_code_sum = bool(old and old.sum and not old.sum.code)
    if span.role is Role.GROUP and not last_edit:
        span = replace(span, signature="")  # it lists the names in the group's body
    if old and written:
        cell = old.cell
        review = needs_review(old) or (changed and not was_edited(old)) or _has_new_home(section)
    elif old and old.cell and (has_no_code_sum or not last_edit):
        fits = still_describes(old.cell, span)
        cell = old.cell if fits and not regenerate else generate(span, size)
        outdated = not fits and (changed or has_no_code_sum)
        changed |= outdated
    elif old and old.cell and not regenerate and (old.sum is None or old.sum.label == label):
        # So that a section growing long, or a new release, rewrites no row but its own.
        cell = old.cell
    else:
        cell = generate(span, size)
    if old and previous and old.notes:
        review |= previous.doubtful or needs_review(old)
    value = Sum(
        code,
        checksums.shape(start, end, holes, span.word),
        label,
        text_digest(cell),
        span.role,
        written,
        section.adopted,
        review,
    )
    edited = old.edited if old and old.edited and not changed else today
    row = Row(section.number, cell, edited, value, old.extra if old else ())
    if old and old.notes:
        row.notes = labelled_notes(old, span.label)
    return PlannedRow(section, old, row, changed, grown, untouched, outdated)


def sketch_entry(section: PlannedSection) -> PlannedRow:
    """For a section that has no row and is to get none, so needs no sum."""
    cell = generate(section.span, section.span.code_end - section.span.code_start + 1)
    return PlannedRow(section, None, Row(section.number, cell, None, None), False, False, False)


def _has_new_home(section: PlannedSection) -> bool:
    """Set-aside text that fits code in another class may only have met the same boilerplate."""
    previous, parent = section.previous, section.parent
    if not (previous and previous.aside and parent and parent.span.role is Role.DEFINITION):
        return False
    return parent.previous is None or parent.previous.number != previous.number[:-1]


def with_description(row: Row, cell: str) -> Row:
    """The row as a person has written or confirmed it."""
    assert row.sum is not None
    # Confirming only the notes of a generated description leaves it free to follow the code.
    is_for_notes = row.sum.review and not row.sum.written and cell == row.cell
    value = replace(row.sum, text=text_digest(cell), written=not is_for_notes, review=False)
    return replace(row, cell=cell, sum=value)


def _ranges(sections: list[PlannedSection]) -> list[tuple[int, int]]:
    return [(section.start, section.end) for section in sections]


def _known_children(section: PlannedSection) -> list[PlannedSection]:
    return [
        known
        for child in section.children
        for known in ([child] if child.previous else _known_children(child))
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


def rehome(
    sections: list[PlannedSection], left: list[PreviousSection], lines: list[str], *, sparse: bool
) -> list[PreviousSection]:
    """Hand rows that matched nothing to sections that want them; return the others.

    This is how a description follows code that got a new number first, and how the second of two
    rows from a merge replaces a generated one. `sparse` says that a row needs no marker or lines.
    """
    candidates: dict[object, list[PreviousSection]] = defaultdict(list)
    for previous in left:
        if previous.row and previous.row.sum and worth_keeping(previous.row):
            candidates[previous.row.sum.label].append(previous)
    if not candidates:
        return left
    counts = Counter(label_digest(section.span.label) for section in sections)
    used: set[PreviousSection] = set()
    for section in sections:
        label = label_digest(section.span.label)
        old = section.previous.row if section.previous else None
        if label not in candidates or (old and holds_text(old)):
            continue
        code = code_digest(own_lines(lines, section.start, section.end, _ranges(section.children)))
        own = old if sparse else _established_row(section)
        unused = (previous for previous in candidates[label] if previous not in used)
        fits = (each for each in unused if _fits(each, section, own, code, counts[label]))
        if (giver := next(fits, None)) is not None:
            used.add(giver)
            section.previous = section.previous or PreviousSection((), span=section.span)
            assert giver.row is not None
            row = replace(giver.row, number=section.previous.number)
            section.previous.row = with_notes(row, old.notes) if old and old.notes else row
    return [previous for previous in left if previous not in used]


def _established_row(section: PlannedSection) -> Row | None:
    """Not one that a hook has just written, for a section whose marker is still due."""
    row, marker = section.previous.row if section.previous else None, section.marker
    return row if row and (row.lines or (marker and marker.number == row.number)) else None


def _fits(
    previous: PreviousSection, section: PlannedSection, own: Row | None, code: str, namesakes: int
) -> bool:
    assert previous.row is not None and previous.row.sum is not None
    if section.previous and previous.number == section.previous.number and not previous.aside:
        return True
    if previous.row.sum.role is not section.span.role:
        return False
    if previous.row.sum.code == code:
        # A description is true of any twin. A note goes only to a copy that was made since.
        own = own if previous.number else None
        made, copied = previous.row.edited, own and own.edited
        return not (previous.row.notes and own) or bool(made and copied and made < copied)
    # A row with no number is from another file, and is tried only where its name is new.
    is_new = section.previous is None or section.previous.row is None or not previous.number
    described = text_digest(generate(section.span, 0))
    is_known = not previous.aside or previous.row.sum.content == described
    return is_new and namesakes == 1 and section.span.role is Role.DEFINITION and is_known
