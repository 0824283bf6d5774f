"""Planning: a pure function from a source, its sidecar and a date to their next versions."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial

from itemise.core.model import (
    Number,
    PlannedSection,
    PreviousSection,
    Role,
    Row,
    is_within,
    label_digest,
)
from itemise.core.settings import Settings
from itemise.markers.document import Document
from itemise.parsers.outline import Outline
from itemise.planning.grouping import group
from itemise.planning.marking import marked_sections
from itemise.planning.matching import Matcher
from itemise.planning.merged_notes import gather_notes
from itemise.planning.nesting import nest, with_settled_steps
from itemise.planning.numbering import assign_numbers, contested_numbers, retired_numbers
from itemise.planning.previous import attach_rows
from itemise.planning.rows import (
    PlannedRow,
    make_entry,
    rehome,
    sketch_entry,
    without_text,
    worth_keeping,
)
from itemise.planning.splice import Spliced, splice
from itemise.planning.unchanged import UnchangedSections
from itemise.sidecars.checksums import Checksums
from itemise.sidecars.descriptions import escape, is_written
from itemise.sidecars.model import Sidecar
from itemise.sidecars.note_lines import labelled_notes


@dataclass(frozen=True, slots=True)
class Request:
    settings: Settings
    today: date
    write_markers: bool = True
    markers_due: bool = False  # though it writes none, the file is to have them
    provisional: bool = False  # code that is gone may be half-way through a move
    renumber: bool = False
    prune: bool = False
    sums: bool = True  # False where the rows are only for reading
    incoming: tuple[Row, ...] = ()  # rows whose code may have moved here from another file
    pinned: frozenset[Number] = frozenset()  # sections that get markers, however short


@dataclass(slots=True)
class Plan:
    entries: list[PlannedRow]  # in source order
    source: Spliced
    sidecar: Sidecar
    checksums: Checksums
    lost: list[PreviousSection] = field(default_factory=list)  # markers and rows whose code is gone
    ambiguous: list[PreviousSection] = field(default_factory=list)
    arrived: list[Row] = field(default_factory=list)  # those of `incoming` that found their code
    dissolved: list[PreviousSection] = field(default_factory=list)  # lost, with lines unedited
    is_unedited: Callable[[], bool] = bool  # since the sidecar was written


def make_plan(
    document: Document,
    outline: Outline,
    old: Sidecar | None,
    request: Request,
    checksums: Checksums | None = None,
) -> Plan:
    """`checksums` is that of an earlier plan for the same plain text."""
    old = old or Sidecar()
    settings, lines = request.settings, document.plain.lines
    checksums = checksums or Checksums(lines)

    earlier = [PreviousSection(marker.number, marker) for marker in document.markers]
    matcher = Matcher(outline, settings.max_depth, checksums)
    matcher.by_label(earlier)
    earlier += attach_rows(earlier, old, outline, checksums)
    matcher.by_all_else(earlier)

    matched = {previous.span: previous for previous in earlier if previous.span}
    settled = () if settings.last_edit or request.renumber else with_settled_steps(earlier)
    roots = [s for s in nest(outline, matched, settings.max_depth, settled) if s.parent is None]
    tops = group(roots, outline, earlier, fresh=request.renumber)
    sections = list(_in_order(tops))
    for previous in (section.previous for section in sections if section.previous):
        if previous.marker in document.scan.pasted and not (previous.row or previous.adopted):
            previous.number = ()  # it is another file's
    live = {section.previous for section in sections}
    foreign = [PreviousSection((), row=row) for row in request.incoming]
    left = [previous for previous in earlier if previous not in live]
    if any(previous.row and previous.row.notes for previous in earlier):
        gather_notes(sections, left, old)
    contested = {*old.contested, *contested_numbers(sections, left, old.rows)}
    contested = set() if request.renumber else contested
    sparse = bool(settings.min_section_lines) or (old.markerless and old.undated)
    left = rehome(sections, [*left, *foreign], lines, sparse=sparse)
    lost = [previous for previous in left if previous.number]

    spent = [*old.retired, *contested, *(previous.number for previous in earlier)]
    spent += [previous.row.number for previous in earlier if previous.row]
    clashing = contested | (document.scan.clashing if request.write_markers else set())
    assign_numbers(tops, spent, document.scan.reserved, clashing, keep=not request.renumber)
    _link_calls(sections, outline)
    all_marked = bool(document.markers) and not settings.min_section_lines
    unchanged = UnchangedSections(
        earlier, sections, outline.layout, checksums, by_markers=all_marked
    )
    make = partial(make_entry, regenerate=request.renumber, last_edit=settings.last_edit)
    entries = [
        make(s, checksums, request.today, unchanged.is_untouched)
        if request.sums or earlier
        else sketch_entry(s)
        for s in sections
    ]
    _flag_rivals(entries, lost)

    if request.write_markers:
        least = settings.min_section_lines
        for section in marked_sections(tops, sections, outline, least, request.pinned):
            section.is_marked = True
        changed = {entry.section for entry in entries if entry.changed}
        source = splice(document, outline, sections, changed, settings)
    else:
        source = Spliced(document.text, document.disk_rows, [])
        _keep_marker_labels(entries)
    markerless = not (request.write_markers or request.markers_due or document.markers)
    asked = settings.line_numbers
    if request.sums and (asked or (asked is None and markerless and settings.last_edit)):
        for entry in entries:
            first, last = document.range_of(entry.section, source.disk_rows)
            entry.row.lines = f"{first}-{last}"

    aside = _set_aside(lost, entries, request)
    if request.prune:
        aside = [without_text(row) for row in aside if row.notes]
    remembered = {*(section.number for section in sections), *(row.number for row in aside)}
    spent = [number for number in spent if not is_within(number, contested)] if contested else spent
    sidecar = replace(
        old,
        rows=[entry.row for entry in entries],
        aside=aside,
        retired=[] if request.renumber else retired_numbers(spent, remembered),
        contested=sorted(contested),
        undated=not settings.last_edit,
        lookalikes=sorted({marker.number for marker in document.scan.lookalikes}),
        markerless=markerless,
        stripped=old.stripped and not (request.write_markers or markerless or document.markers),
    )
    ambiguous = [previous for previous in dict.fromkeys(matcher.ambiguous) if previous in lost]
    arrived = [previous.row for previous in foreign if previous.row and previous not in left]
    dissolved = [previous for previous in lost if unchanged.is_dissolved(previous)]
    found = lost, ambiguous, arrived, dissolved
    return Plan(entries, source, sidecar, checksums, *found, unchanged.is_whole_file)


def renumbered(plan: Plan) -> list[tuple[Number, Number]]:
    """Old and new numbers of the sections that had a row under another number."""
    pairs = ((entry.old.number, entry.row.number) for entry in plan.entries if entry.old)
    return [(old, new) for old, new in pairs if old and old != new]


def _in_order(sections: list[PlannedSection]) -> Iterator[PlannedSection]:
    for section in sections:
        yield section
        yield from _in_order(section.children)


def _link_calls(sections: list[PlannedSection], outline: Outline) -> None:
    """A call counts for the section that it stands in, and for the function that a step is of."""
    by_span = {section.span: section for section in sections}
    starts = [section.start for section in sections]
    found: dict[PlannedSection, dict[PlannedSection, None]] = {}
    for row, span in outline.calls:
        index = bisect_right(starts, row) - 1
        caller, target = (sections[index] if index >= 0 else None), by_span.get(span)
        while caller and caller.end < row:
            caller = caller.parent
        while caller and target:
            if caller is not target:
                found.setdefault(caller, {})[target] = None
            is_step = caller.span.role is Role.PART and caller.parent is not None
            inner, caller = caller, caller.parent if is_step else None
            if caller and caller.span.role is Role.GROUP and inner.span.kind == "data":
                break
    for caller, targets in found.items():
        caller.calls = sorted(targets, key=lambda target: target.number)


def _flag_rivals(entries: list[PlannedRow], lost: list[PreviousSection]) -> None:
    """When a merge leaves two texts for one section, nothing says that the one kept is right."""
    rivals = {t.number: t.row for t in lost if t.row and not t.aside and is_written(t.row)}
    for entry in entries if rivals else ():
        rival, value = rivals.get(entry.row.number), entry.row.sum
        if rival and rival.sum and value and rival.sum.label == value.label:
            doubt = value.written and rival.cell != entry.row.cell
            entry.row = replace(entry.row, sum=replace(value, review=value.review or doubt))


def _keep_marker_labels(entries: list[PlannedRow]) -> None:
    """While a marker is not rewritten, its row must go on vouching for the label that it has."""
    for entry in entries:
        previous = entry.section.previous
        if previous and previous.label and not previous.own_label and entry.row.sum:
            value = replace(entry.row.sum, label=label_digest(previous.label))
            notes = labelled_notes(entry.row, previous.label)
            entry.row = replace(entry.row, sum=value, notes=notes)


def _set_aside(
    lost: list[PreviousSection], entries: list[PlannedRow], request: Request
) -> list[Row]:
    gone = [previous.row for previous in lost if previous.row]
    # A class that is gone is remembered too, to tell its return from a class that is like it.
    numbers = [row.number for row in gone if worth_keeping(row)]
    holders = {number[:depth] for number in numbers for depth in range(len(number))}
    holders -= {entry.row.number for entry in entries}

    def is_remembered(row: Row) -> bool:
        is_definition = row.sum is not None and row.sum.role is Role.DEFINITION
        return is_definition and (request.provisional or row.number in holders)

    rows = [row for row in gone if worth_keeping(row) or is_remembered(row)]
    if request.write_markers:
        rows += label_rows(lost)
    # Both sides of a merge may hold the same text.
    seen = {(entry.old.number, entry.row.cell, entry.row.extra) for entry in entries if entry.old}
    kept = []
    for row in rows:
        if (key := (row.number, row.cell, row.extra)) not in seen or row.notes:
            seen.add(key)
            kept.append(replace(row, lines=""))
    return kept


def label_rows(earlier: Iterable[PreviousSection | None]) -> list[Row]:
    """Rows that keep the labels that a person wrote, when their markers go."""
    labelled = (previous for previous in earlier if previous and previous.own_label)
    return [Row(p.number, f"Label: {escape(p.label)}", None, None) for p in labelled if p.label]
