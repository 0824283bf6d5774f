"""Building the index of a file's sections from its plan."""

from collections import defaultdict

from itemise.analysis.file_index import CachedIndex, IndexedSection, PackedNote
from itemise.analysis.source import Source
from itemise.core.model import PlannedSection, Role, Row, Span, format_number
from itemise.core.show_results import Section, State
from itemise.planning.plan import Plan, disk_range
from itemise.planning.rows import PlannedRow
from itemise.sidecars.descriptions import generate, is_blank, unescape


def index_sections(source: Source, plan: Plan) -> CachedIndex:
    callers = all_callers(plan)
    places = [_numbered(entry, source, callers.get(entry.section, [])) for entry in plan.entries]
    taken = {entry.section.span for entry in plan.entries}
    others = (s for s in source.outline.spans if s not in taken and s.kind != "step")
    return CachedIndex(source.text.encoding, places + [unnumbered(span, source) for span in others])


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


def _numbered(entry: PlannedRow, source: Source, callers: list[PlannedSection]) -> IndexedSection:
    section, previous = to_section(entry, source), entry.section.previous
    marker = entry.section.marker
    first, last = section.start, section.end
    if marker and marker.opens_at is not None and marker.closes_at is not None:
        first, last = min(first, marker.opens_at + 1), max(last, marker.closes_at + 1)
    return IndexedSection(
        section.number,
        section.name,
        section.kind,
        section.label,
        section.start,
        section.end,
        section.description,
        section.state,
        section.last_edit.isoformat() if section.last_edit else None,
        section.calls,
        section._code,
        [format_number(caller.number) for caller in callers],
        entry.section.span.title,
        format_number(previous.number) if previous else None,
        first,
        last,
        packed_notes(entry.row),
        entry.row.sum.shape if entry.row.sum else "",
    )


def packed_notes(row: Row) -> list[PackedNote]:
    number = format_number(row.number)
    return [
        (n.id, n.kind, number, unescape(n.text), unescape(n.why), str(n.day or ""), n.by)
        for n in row.notes
    ]


def unnumbered(span: Span, source: Source) -> IndexedSection:
    lines = disk_range(span, source.document.plain.lines, source.document.disk_rows)
    description = unescape(generate(span, 0))
    named = span.name, span.kind, span.label
    return IndexedSection(
        None, *named, *lines, description, "generated", None, (), "", (), span.title, None, *lines
    )


def to_section(entry: PlannedRow, source: Source) -> Section:
    section, document = entry.section, source.document
    start, end = disk_range(section, document.plain.lines, document.disk_rows)
    return Section(
        number=format_number(section.number),
        name=section.span.name,
        kind=section.span.kind,
        label=section.span.label,
        start=start,
        end=end,
        description=unescape(entry.row.cell),
        state=_state(entry),
        last_edit=entry.old.edited if entry.old else None,
        calls=tuple([format_number(call.number) for call in section.calls]),
        _code=entry.row.sum.code if entry.row.sum else "",
    )


def _state(entry: PlannedRow) -> State:
    value = entry.row.sum
    if value and value.written:
        return "review" if value.review else "written"
    return "blank" if is_blank(entry.row.cell) else "generated"
