"""Building the index of a file's sections from its plan."""

from collections import defaultdict

from itemise.analysis.file_index import CachedIndex, IndexedSection, PackedNote
from itemise.analysis.source import Source
from itemise.core.model import PlannedSection, Role, Row, Span, format_number
from itemise.core.show_results import Section, State
from itemise.core.strings import shorten, without_brackets
from itemise.planning.plan import Plan
from itemise.planning.rows import PlannedRow
from itemise.sidecars.descriptions import generate, is_blank, unescape


def index_sections(source: Source, plan: Plan) -> CachedIndex:
    callers = all_callers(plan)
    places = [_numbered(entry, source, callers.get(entry.section, [])) for entry in plan.entries]
    taken = {entry.section.span for entry in plan.entries}
    others = (s for s in source.outline.spans if s not in taken and s.kind != "step")
    places += [unnumbered(span, source) for span in others]
    return CachedIndex(source.text.encoding, places, source.unread)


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


def unnumbered(span: Span, source: Source) -> IndexedSection:
    lines = source.document.range_of(span)
    description = unescape(generate(span, 0))
    named = span.name, span.kind, span.label
    return IndexedSection(
        None, *named, *lines, description, "generated", None, (), "", (), span.title, None, *lines
    )


def to_section(entry: PlannedRow, source: Source) -> Section:
    return _numbered(entry, source, []).section


def _state(entry: PlannedRow) -> State:
    value = entry.row.sum
    if value and (value.written or value.review):
        return "review" if value.review else "written"
    return "blank" if is_blank(entry.row.cell) else "generated"
