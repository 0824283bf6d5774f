"""A file's places, from its plan."""

from collections import defaultdict

from itemise._model import Placed, Role, Row, Span, format_number
from itemise.operations._list import to_section
from itemise.operations._places import PackedNote, Place, Survey
from itemise.operations._source import Source
from itemise.planning._plan import Plan, disk_range
from itemise.sidecars._cells import generate, unescape
from itemise.sidecars._reconcile import Entry


def survey(source: Source, plan: Plan) -> Survey:
    callers = all_callers(plan)
    places = [_numbered(entry, source, callers.get(entry.section, [])) for entry in plan.entries]
    taken = {entry.section.span for entry in plan.entries}
    others = (s for s in source.outline.spans if s not in taken and s.kind != "step")
    return Survey(source.text.encoding, places + [unnumbered(span, source) for span in others])


def all_callers(plan: Plan) -> dict[Placed, list[Placed]]:
    """A step is left out where its function is listed for the same call."""
    callers: dict[Placed, list[Placed]] = defaultdict(list)
    for caller in (entry.section for entry in plan.entries):
        is_part = caller.span.role is Role.PART
        listed = set(caller.parent.calls) if is_part and caller.parent and caller.calls else ()
        for called in caller.calls:
            if called not in listed:
                callers[called].append(caller)
    return callers


def _numbered(entry: Entry, source: Source, callers: list[Placed]) -> Place:
    section, trace = to_section(entry, source), entry.section.trace
    marker = trace.marker if trace else None
    first, last = section.start, section.end
    if marker and marker.opens_at is not None and marker.closes_at is not None:
        first, last = min(first, marker.opens_at + 1), max(last, marker.closes_at + 1)
    return Place(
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
        format_number(trace.number) if trace else None,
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


def unnumbered(span: Span, source: Source) -> Place:
    lines = disk_range(span, source.document.plain.lines, source.document.disk_rows)
    description = unescape(generate(span, 0))
    named = span.name, span.kind, span.label
    return Place(
        None, *named, *lines, description, "generated", None, (), "", (), span.title, None, *lines
    )
