"""Where code and comments stand on their lines, and so where a marker line can go."""

from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from itemise._text import indent_of
from itemise.parsers._tree import Match, Tree

_BLANKED = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


class Extent(NamedTuple):
    start: int
    end: int
    code_start: int
    code_end: int
    indent: str
    markable: bool


class Layout:
    def __init__(self, tree: Tree, matches: dict[str, list[Match]]) -> None:
        self.tree = tree
        self.lines = tree.lines
        self.language = tree.language
        self._matches = matches
        self._holders = self.language.bodies | self.language.containers
        self._inside_comment: set[int] = set()  # rows that continue a comment
        code = bytearray(tree.data)
        for comment in self.nodes("comment"):
            first, last = comment.byte_range
            code[first:last] = code[first:last].translate(_BLANKED)
            self._inside_comment.update(range(comment.start_point[0] + 1, comment.end_point[0] + 1))
        self._code = bytes(code)
        self._code_lines = self._code.split(b"\n")
        self._decorators = self.ids("decorator")
        self._barred = self._barred_gaps()

    def matches(self, capture: str) -> list[Match]:
        return self._matches.get(capture, [])

    def nodes(self, capture: str) -> list[Node]:
        return [match[capture][0] for match in self.matches(capture)]

    def ids(self, capture: str) -> set[int]:
        return {node.id for node in self.nodes(capture)}

    def text(self, node: Node) -> str:
        return self.tree.data[node.start_byte : node.end_byte].decode("utf-8", "replace")

    def code(self, first_byte: int, last_byte: int) -> str:
        """The start of the code between two offsets, on one line and without comments."""
        piece = self._code[first_byte : min(last_byte, first_byte + 2000)]
        return " ".join(piece.decode("utf-8", "ignore").split())

    def assigned_at(self, row: int) -> str:
        """The first name that is assigned to on this row, if any."""
        name = self._assigned.get(row)
        return self.text(name)[:80] if name else ""

    @cached_property
    def _assigned(self) -> dict[int, Node]:
        matches = reversed(self.matches("assignment"))
        return {match["assignment"][0].start_point[0]: match["name"][0] for match in matches}

    def has_code(self, row: int) -> bool:
        return bool(self._code_lines[row].strip())

    def is_comment(self, row: int) -> bool:
        return not self.has_code(row) and (
            bool(self.lines[row].strip()) or row in self._inside_comment
        )

    def continues_comment(self, row: int) -> bool:
        return row in self._inside_comment

    def is_open(self, row: int) -> bool:
        """Whether a line may be put above this row, given that no token spans the gap."""
        return (
            row not in self._inside_comment
            and row not in self._barred
            and not (row > 0 and self._code_lines[row - 1].endswith(b"\\"))
        )

    def statement_of(self, node: Node) -> Node:
        """The ancestor of `node`, or itself, that stands directly in a body or container."""
        while (parent := node.parent) is not None and parent.type not in self._holders:
            node = parent
        return node

    def statement_at(self, row: int) -> Node | None:
        """The largest node that begins this row, short of a whole body."""
        line = self._code_lines[row]
        point = (row, len(line) - len(line.lstrip(b" \t\f;")))
        node = self.tree.root.descendant_for_point_range(point, (row, point[1] + 1))
        if node is None or node.start_point != point:
            return None
        while (parent := node.parent) is not None and parent.start_byte == node.start_byte:
            if parent.parent is None or (parent.type in self._holders and node.is_named):
                break
            node = parent
        return node

    def last_point(self, node: Node) -> tuple[int, int]:
        """Where the node's code ends. Grammars count comments and a next line's `;` into a node."""
        row, column = node.end_point
        first = node.start_point[0]
        while row > first and not self._code_lines[row][:column].strip(b" \t\f;"):
            if (
                self._code_lines[row][:column].strip()
                and not self._code_lines[row][column:].strip()
            ):
                break
            row -= 1
            column = len(self._code_lines[row])
        return row, column

    def extent(self, first: Node, last: Node | None = None) -> Extent:
        """The whole lines that these sibling nodes take, with the comments that belong to them."""
        code_end, column = self.last_point(last or first)
        alone = not self._code_lines[code_end][column:].strip(b" \t\f;,")
        while self._decorators and (above := previous_code(first)) and above.id in self._decorators:
            first = above
        code_start, column = first.start_point
        alone &= not self._code_lines[code_start][:column].strip(b" \t\f;")
        indent = indent_of(self.lines[code_start])
        start, end = self._leading(code_start, indent), self._trailing(code_end, indent)
        markable = alone and self.is_open(start) and self.is_open(end + 1)
        return Extent(start, end, code_start, code_end, indent, markable)

    def _leading(self, row: int, indent: str) -> int:
        start = row
        while start > 0 and self.is_comment(start - 1):
            start -= 1
        # The top of the run may be the tail of what stands above.
        while start < row and (start in self._inside_comment or self._trails(start, indent)):
            start += 1
        return start

    def _trailing(self, row: int, indent: str) -> int:
        end = row
        for below in range(row + 1, len(self.lines)):
            if self.has_code(below):
                break
            if below in self._inside_comment or self._trails(below, indent):
                end = below
            elif self.lines[below].strip():
                break
        return end

    def _trails(self, row: int, indent: str) -> bool:
        line = self.lines[row]
        return self.language.indented and bool(line.strip()) and len(indent_of(line)) > len(indent)

    def _barred_gaps(self) -> set[int]:
        """Rows that must stay directly under the row above."""
        barred: set[int] = set()
        for node in (*self.nodes("closed"), *self.tree.faults()):
            barred.update(range(node.start_point[0] + 1, node.end_point[0] + 1))
        if self.language.padding:
            # Import sorters carry comments along and count the blank lines between imports.
            imports = sorted((n.start_point[0], n.end_point[0]) for n in self.nodes("import"))
            for first, last in imports:
                following = bisect_right(imports, (last, len(self.lines)))
                if following == len(imports):
                    continue
                row = imports[following][0]
                if indent_of(self.lines[first]) == indent_of(self.lines[row]) and not any(
                    map(self.has_code, range(last + 1, row))
                ):
                    barred.update(range(last + 1, row + 1))
        return barred


def previous_code(node: Node) -> Node | None:
    sibling = node.prev_named_sibling
    while sibling is not None and sibling.type == "comment":
        sibling = sibling.prev_named_sibling
    return sibling


def next_code(node: Node) -> Node | None:
    sibling = node.next_named_sibling
    while sibling is not None and sibling.type == "comment":
        sibling = sibling.next_named_sibling
    return sibling
