"""What documents and data share: they are read by section, and never written to."""

from collections.abc import Callable, Iterable

from itemise.core.text import Text
from itemise.parsers.hazards import Hazard
from itemise.parsers.language import Block, Language, Scanned

_NO_MARKERS = Hazard("is a document or data, which takes no markers", lambda text, name: iter([0]))
CELL = 99  # as a level, below that of any heading


def document(
    name: str,
    scan: Callable[[str], Scanned],
    plain: str = "Text",
    view: Callable[[Text], Text] | None = None,
) -> Language:
    return Language(name, (), scan, hazards=(_NO_MARKERS,), members=plain, plain=plain, view=view)


def heading(start: int, title: str, summary: str = "") -> Block:
    """`nested` gives it its end."""
    return Block(start, start, "heading", title or "Untitled", summary=summary)


def nested(source: str, levels: Iterable[tuple[int, Block]]) -> Scanned:
    """Each block runs to the next one of its own level or above. Any text before them is plain."""
    tops: list[Block] = []
    stack: list[tuple[int, Block]] = []

    def close(level: int, stop: int) -> None:
        while stop and source[stop - 1].isspace():
            stop -= 1
        while stack and stack[-1][0] >= level:
            stack.pop()[1].stop = stop

    for level, block in levels:
        close(level, block.start)
        block.top = not stack
        (stack[-1][1].children if stack else tops).append(block)
        stack.append((level, block))
    close(0, len(source))
    opening = source[: tops[0].start if tops else None].rstrip()
    if opening:
        tops.insert(0, Block(len(opening) - len(opening.lstrip()), len(opening)))
    return Scanned(tops)


def line_starts(lines: list[str]) -> list[int]:
    starts = [0]
    for line in lines:
        starts.append(starts[-1] + len(line) + 1)
    return starts
