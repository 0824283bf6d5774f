"""Jupyter notebooks, by heading and cell.

A notebook is read through a view that holds its cells' source, each line in its row of the file,
and is blank elsewhere. So outputs reach no sum, search or diff, and line numbers are the file's.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator

from itemise.core.errors import RefusedError
from itemise.core.strings import shorten
from itemise.core.text import Text
from itemise.parsers.language import Block, Scanned
from itemise.parsers.languages.documents import CELL, document, heading, line_starts, nested
from itemise.parsers.languages.json import Value, read_values
from itemise.parsers.languages.markdown import headings

_OPENING = re.compile(r"\[(code|markdown|raw) cell\]")
_DEFINITION = re.compile(r"(?m)^(?:async )?(def|class) (\w+)")


def _view(text: Text) -> Text:
    """Where the file has several lines of source in one row, those below move down."""
    source = "\n".join(text.lines)
    roots, starts = read_values(source)[0], line_starts(text.lines)
    lines: list[str] = []
    for cell in _cells(roots[0]) if roots else ():
        value = cell.get("source") if cell.get("source").token else cell.get("input")
        kind = cell.get("cell_type").text
        parts = value.children or [value]
        lines += [""] * (bisect_right(starts, value.start) - 1 - len(lines))
        lines.append(f"[{kind if kind in ('code', 'markdown') else 'raw'} cell]")
        lines += re.split(r"\r\n?|\n", "".join(part.text for part in parts).removesuffix("\n"))
        while not lines[-1].strip():
            lines.pop()
    return Text(lines, ["\n"] * len(lines), text.encoding)


def _cells(root: Value) -> list[Value]:
    sheets = root.get("worksheets").children  # before version 4 of the format
    if not (sheets or root.get("cells").token or root.get("nbformat").token):
        raise RefusedError("is not a Jupyter notebook: it has no list of cells")
    return [cell for holder in sheets or [root] for cell in holder.get("cells").children]


def _levels(lines: list[str]) -> Iterator[tuple[int, Block]]:
    starts = line_starts(lines)
    openings = [row for row, line in enumerate(lines) if _OPENING.fullmatch(line)]
    for first, stop in zip(openings, [*openings[1:], len(lines)], strict=False):
        body = lines[first + 1 : stop]
        filled = next((row for row, line in enumerate(body) if line.strip()), None)
        is_markdown = lines[first] == "[markdown cell]"
        found = list(headings("\n".join(body))) if is_markdown else []
        if not (found and found[0].row == filled):
            title = "Empty cell" if filled is None else _title(body[filled:], is_markdown)
            yield CELL, Block(starts[first], 0, "cell", title)
        for row, level, title, summary in found:
            start = starts[first if row == filled else first + 1 + row]
            yield level, heading(start, title, summary)


def _title(body: list[str], is_markdown: bool) -> str:
    """A cell has no name, so it goes by what it defines, or else by its first line."""
    if not is_markdown and (defined := _DEFINITION.search("\n".join(body))):
        return f"{defined[2]}()" if defined[1] == "def" else f"class {defined[2]}"
    return shorten(body[0].strip().lstrip("# ") or body[0].strip(), 80)


def _scan(source: str) -> Scanned:
    return nested(source, _levels(source.split("\n")))


def without_gaps(view: str) -> str:
    """Some lines of the view as `show` prints them, with one blank line between cells."""
    return re.sub(rf"(?<!\n)\n{{3,}}(?={_OPENING.pattern}\n|\Z)", "\n\n", view)


NOTEBOOK = document("notebook", _scan, view=_view)
