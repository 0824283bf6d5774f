"""The file's head, and the top-level statements below it with their banners."""

import re
from dataclasses import replace

from tree_sitter import Node

from itemise._model import Unit
from itemise.parsers._layout import Layout
from itemise.parsers._prose import banner_title

_LICENCE = re.compile(
    r"copyright|licen[cs]e|SPDX-|\(c\) |©|\bauthors?:|@author\b|written by", re.IGNORECASE
)
_IMPORTED = re.compile(r""".*?['"]([^'"]+)['"]|(?:from|import) ([\w.]+)""")


def find_units(layout: Layout, definition_rows: set[int]) -> list[Unit]:
    statements = [node for node in layout.tree.root.children if node.type != "comment"]
    floor = 0
    if statements and statements[0].id in layout.ids("head"):
        head = layout.extent(statements[0])
        floor = head.code_end + 1
        statements = [node for node in statements[1:] if node.start_point[0] >= floor]
    if not statements:
        return []
    opening = layout.extent(statements[0])
    floor = _below_head(layout, floor, opening.code_start, opening.code_start in definition_rows)
    classifier = _Classifier(layout)
    units: list[Unit] = []
    for node in statements:
        extent = layout.extent(node)
        kind, names = classifier.classify(node)
        if units:
            above = units[-1]
            floor = _below_tail(layout, above.end + 1, extent.start)
            if extent.code_start <= above.end or not layout.is_open(floor):
                kind = kind if above.kind == "statement" and not above.names else above.kind
                end = max(above.end, extent.end)
                units[-1] = replace(above, end=end, kind=kind, names=(*above.names, *names)[:40])
                continue
            units[-1] = replace(above, end=floor - 1)
        start = next(
            row for row in range(floor, extent.code_start + 1) if layout.lines[row].strip()
        )
        banner = _banner(layout, start, extent.code_start)
        units.append(Unit(start, extent.end, extent.code_start, kind, names, banner))
    return units


def _comment_blocks(layout: Layout, first: int, stop: int) -> list[range]:
    """Runs of comment rows. A block comment is a run of its own."""
    blocks: list[range] = []
    for row in filter(layout.is_comment, range(first, stop)):
        joins = layout.continues_comment(row) or (
            _is_line_comment(layout, row) and _is_line_comment(layout, row - 1)
        )
        if blocks and blocks[-1].stop == row and joins:
            blocks[-1] = range(blocks[-1].start, row + 1)
        else:
            blocks.append(range(row, row + 1))
    return blocks


def _is_line_comment(layout: Layout, row: int) -> bool:
    return layout.lines[row].lstrip().startswith(layout.language.comment)


def _below_head(layout: Layout, floor: int, code_start: int, is_definition: bool) -> int:
    """The first row after the comments that speak for the whole file."""
    language, lines = layout.language, layout.lines
    attached = code_start
    while attached > floor and layout.is_comment(attached - 1):
        attached -= 1
    blocks = _comment_blocks(layout, floor, code_start)
    at_top = not any(line.strip() for line in lines[:floor] if not line.startswith("#!"))
    for block in blocks:
        comment = lines[block.start : block.stop]
        detached = block.start < attached
        pragmas = [row for row in block if language.head_pragma.search(lines[row])]
        licence = any(map(_LICENCE.search, comment)) and (detached or block is blocks[0])
        banner = banner_title(comment, language, detached=detached)
        opens_file = at_top and block is blocks[0]
        if detached:
            is_head = bool(pragmas) or not banner or (opens_file and len(blocks) > 1)
        else:
            is_head = opens_file and not is_definition
        if licence or is_head:
            floor = block.stop
        elif pragmas:
            floor = pragmas[-1] + 1 if _is_line_comment(layout, block.start) else block.stop
    # A pragma for the next line must stay with the code.
    for block in blocks:
        for row in block:
            if attached <= row < floor and language.next_line_pragma.search(lines[row]):
                floor = row if _is_line_comment(layout, row) else block.start
    return floor


def _below_tail(layout: Layout, row: int, next_start: int) -> int:
    """Skip comments that hang directly under a statement, such as `# fmt: on`."""
    while row < next_start and layout.is_comment(row):
        row += 1
    return row


def _banner(layout: Layout, start: int, code_start: int) -> str:
    titles = (
        banner_title(
            layout.lines[block.start : block.stop],
            layout.language,
            detached=not all(map(layout.is_comment, range(block.stop, code_start))),
        )
        for block in _comment_blocks(layout, start, code_start)
    )
    return next(filter(None, titles), "")


class _Classifier:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._imports = layout.ids("import")
        self._mains = layout.ids("main")

    def classify(self, node: Node) -> tuple[str, tuple[str, ...]]:
        layout = self._layout
        if node.id in self._imports:
            module = _IMPORTED.match(layout.code(node.start_byte, node.end_byte))
            return "import", (module[1] or module[2],) if module else ()
        if node.id in self._mains:
            return "main", ()
        if name := layout.assigned_at(node.start_point[0]):
            return "assignment", (name,)
        return "statement", ()
