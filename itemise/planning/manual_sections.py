"""The extent of sections that a person marked, which stay where they were put."""

from itemise.core.model import Marker, PreviousSection, Role, Span
from itemise.core.strings import without_brackets
from itemise.core.text import indent_of
from itemise.markers.grammar import position
from itemise.parsers.outline import Outline


def close_adopted(earlier: list[PreviousSection], outline: Outline) -> None:
    """Give an end to each adopted marker that has none: before the next that is not its child."""
    events: list[tuple[int, int, Marker]] = []
    for marker in (previous.marker for previous in earlier if previous.marker):
        if marker.opens_at is not None:
            events.append((marker.opens_at, marker.start, marker))
        if marker.closes_at is not None:
            events.append((marker.closes_at, marker.end + 1, marker))
    adopted = {previous.marker for previous in earlier if previous.adopted and previous.marker}
    limits: dict[Marker, int] = {}
    waiting: list[Marker] = []
    for _, row, marker in sorted(events, key=lambda event: event[0]):
        # Generated markers may stand between adopted ones when --adopt comes second.
        if marker not in adopted:
            continue
        while waiting and marker.number[: len(waiting[-1].number)] != waiting[-1].number:
            limits[waiting.pop()] = row - 1
        if marker.closes_at is None:
            waiting.append(marker)
    limits.update(dict.fromkeys(waiting, len(outline.layout.lines) - 1))
    definitions = {s.code_start: s for s in reversed(outline.spans) if s.role is Role.DEFINITION}
    for marker in sorted(limits, key=position):
        code = outline.code_range(marker.start, limits[marker])
        if code is None:
            marker.end = marker.start - 1
        elif len(marker.number) == 1:
            marker.end = code[1]
        elif (span := definitions.get(code[0])) and span.code_end <= code[1]:
            marker.end = span.end
        else:
            marker.end = outline.layout.end_of_run(*code)


def own_span(previous: PreviousSection, outline: Outline) -> Span | None:
    """A span for a marked range that is no definition, or None if it holds no code."""
    marker = previous.marker
    if marker is None or marker.opens_at is None or not (marker.closed or previous.adopted):
        return None
    code = outline.code_range(marker.start, marker.end)
    if code is None:
        return None
    top = len(previous.number) == 1
    return Span(
        Role.GROUP if top else Role.PART,
        "group" if top else "block",
        without_brackets(marker.label),
        marker.label,
        marker.start,
        marker.end,
        *code,
        indent_of(outline.layout.lines[code[0]]),
        title=marker.label,
    )
