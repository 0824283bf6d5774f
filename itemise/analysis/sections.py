"""Making a file's record, and the places in it, from its plan."""

from collections import defaultdict

from itemise.analysis.file_index import (
    FileRecord,
    IndexedSection,
    PackedNote,
    PlacedSection,
    TextLayout,
)
from itemise.analysis.source import Source
from itemise.core.dates import today
from itemise.core.model import PlannedSection, Role, Row, Span, format_number
from itemise.core.show_results import State
from itemise.core.strings import shorten, without_brackets
from itemise.planning.plan import Plan
from itemise.planning.rows import PlannedRow
from itemise.sidecars.blanks import is_blank
from itemise.sidecars.descriptions import generate, unescape


def make_record(source: Source, extension: str) -> FileRecord:
    plan = source.plan_as_it_stands(today())
    return FileRecord(
        index_sections(source, plan),
        extension,
        source.language.name,
        source.text.encoding,
        source.sidecar is not None or bool(source.document.markers),
        source.unread,
        source.text.stray_byte(),
        b"" if source.brief else _text_layout(source, plan).pack(),
    )


def index_sections(source: Source, plan: Plan) -> list[IndexedSection]:
    """The numbered ones come first, in the order of the plan's entries."""
    callers = all_callers(plan)
    places = [_numbered(entry, source, callers.get(entry.section, [])) for entry in plan.entries]
    return places + [_unnumbered(span, source) for span in _other_spans(source, plan)]


def _other_spans(source: Source, plan: Plan) -> list[Span]:
    taken = {entry.section.span for entry in plan.entries}
    return [span for span in source.outline.spans if span not in taken and span.kind != "step"]


def _text_layout(source: Source, plan: Plan) -> TextLayout:
    document, outline = source.document, source.outline
    places = {entry.section: place for place, entry in enumerate(plan.entries)}
    sections = [
        PlacedSection(
            each.start,
            each.end,
            places[each.parent] if each.parent else -1,
            each.span.role.name,
            each.span.summary,
            [places[call] for call in each.calls],
        )
        for each in places
    ]
    others = enumerate(_other_spans(source, plan), len(places))
    return TextLayout(
        list(document.disk_rows) if document.markers else None,
        bytes(map(outline.layout.has_code, range(len(outline.layout.lines)))),
        sections,
        [(unit.code_start, unit.names) for unit in outline.units if unit.kind == "assignment"],
        [place for place, span in others if span.role is Role.DEFINITION],
    )


def all_callers(plan: Plan) -> dict[PlannedSection, list[PlannedSection]]:
    """A step is left out where its function is listed for the same call."""
    callers: dict[PlannedSection, list[PlannedSection]] = defaultdict(list)
    for caller in (entry.section for entry in plan.entries):
        is_part = caller.span.role is Role.PART
        listed = set(caller.parent.calls) if is_part and caller.parent and caller.calls else ()
        for called in caller.calls:
            if called not in listed:
                callers[called].append(caller)
    return callers


def written_name(span: Span) -> str:
    """A step's name has lost its brackets, so that it can be an address. This one has them."""
    title = shorten(span.title, 60)
    if span.kind == "step" and (word := without_brackets(title)) and span.name.endswith(word):
        return span.name.removesuffix(word) + title
    return span.name


def _numbered(entry: PlannedRow, source: Source, callers: list[PlannedSection]) -> IndexedSection:
    section, row = entry.section, entry.row
    span, marker = section.span, section.marker
    first, last = start, end = source.document.range_of(section)
    if marker and marker.opens_at is not None and marker.closes_at is not None:
        first, last = min(first, marker.opens_at + 1), max(last, marker.closes_at + 1)
    return IndexedSection(
        format_number(section.number),
        span.name,
        span.kind,
        span.label,
        start,
        end,
        unescape(row.cell),
        _state(entry),
        entry.old.edited.isoformat() if entry.old and entry.old.edited else None,
        [format_number(call.number) for call in section.calls],
        row.sum.code if row.sum else "",
        [format_number(caller.number) for caller in callers],
        span.title,
        format_number(section.previous.number) if section.previous else None,
        first,
        last,
        packed_notes(row),
        row.sum.shape if row.sum else "",
    )


def packed_notes(row: Row) -> list[PackedNote]:
    number = format_number(row.number)
    return [
        (n.id, n.kind, number, unescape(n.text), unescape(n.why), str(n.day or ""), n.by)
        for n in row.notes
    ]


def _unnumbered(span: Span, source: Source) -> IndexedSection:
    lines = source.document.range_of(span)
    description = unescape(generate(span, 0))
    named = span.name, span.kind, span.label
    return IndexedSection(
        None, *named, *lines, description, "generated", None, (), "", (), span.title, None, *lines
    )


def _state(entry: PlannedRow) -> State:
    value = entry.row.sum
    if value and (value.written or value.review):
        return "review" if value.review else "written"
    return "blank" if is_blank(entry.row.cell) else "generated"
