"""Where a grammar's nodes stand on their lines."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from tree_sitter import Node

from itemise.core.text import indent_of
from itemise.parsers.language import Grammar, Language
from itemise.parsers.lexers import Lexed
from itemise.parsers.lines import Extent, Lines, runs_of
from itemise.parsers.top_level import Statement, with_unread

Match = dict[str, list[Node]]

_BLANKED = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_BACKSLASH = ord("\\")
# Slicing would copy a long line once for each statement on it.
_IS_LEAD = re.compile(rb"[ \t\f;]*+").fullmatch
_IMPORTED = re.compile(r""".*?['"<]([^'"<>]+)['">]|(?:[a-z]+ )+?(?!static )([\w.:\\]*\w)""")


class Captured:
    """What a query found, under the name of each capture."""

    def __init__(self, found: list[tuple[int, Match]]) -> None:
        self.nodes: dict[str, list[Node]] = defaultdict(list)
        # A match takes five times the memory of its node, so it stays only if it joins captures.
        self.matches: dict[str, list[Match]] = defaultdict(list)
        for _, match in found:
            for capture in match:
                self.nodes[capture].append(match[capture][0])
                if len(match) > 1:
                    self.matches[capture].append(match)


class Layout(Lines):
    def __init__(
        self,
        lines: list[str],
        language: Language,
        grammar: Grammar,
        data: bytes,
        root: Callable[[], Node],  # a large tree may be freed, and parsed again
        captured: Captured,
    ) -> None:
        self.grammar = grammar
        self.types = grammar.types
        self.data = data
        self.unread: set[int] = set()  # rows that a repair has kept from the grammar
        self._root = root
        self._captured = captured
        self._holders = self.types.body | self.types.container
        self._is_tail = re.compile(rb"[ \t\f;,%s]*+" % re.escape(grammar.joiners)).fullmatch
        self._lexed: Lexed | None = None
        code = bytearray(data)
        for comment in self.nodes("comment"):
            first, last = comment.byte_range
            code[first:last] = code[first:last].translate(_BLANKED)
        self._code = bytes(code)
        self._code_lines = self._code.split(b"\n")
        coded = list(map(bool, map(bytes.strip, self._code_lines)))
        self.comments = list(map(rows_of, self.nodes("comment")))
        super().__init__(lines, language, coded, self.comments)
        self._decorators = {(n.byte_range, n.kind_id) for n in self.nodes("decorator")}
        # A heredoc may begin at the margin, and then hangs from the row above.
        trailers = ((rows_of(node), not node.start_point[1]) for node in self.nodes("trailer"))
        self._trailers = {first - hangs: last for (first, last), hangs in trailers}
        self.imports = [rows_of(node) for node in self.nodes("import")]
        for first, last in (*map(rows_of, self.nodes("closed")), *self._trailers.items()):
            self.bar(first, last)
        self.bar_between_imports(self.imports)
        self._bar_suspended()
        clinging = dict(map(rows_of, self.nodes("clinging")))
        for last in clinging.values():
            if last + 1 in clinging:
                self.bar(last, last + 1)

    def _bar_suspended(self) -> None:
        """Text outside `<?php ... ?>` or under `__END__` is not code."""
        edges = [(n.start_byte, n.start_point[0], False) for n in self.nodes("suspend")]
        edges += [(n.start_byte, n.start_point[0], True) for n in self.nodes("resume")]
        since = -1 if self.nodes("resume") else None
        for _, row, resumes in (*sorted(edges), (0, len(self.lines), True)):
            if resumes and since is not None:
                self.bar(since, row)
            since = None if resumes else row if since is None else since

    def confirm_by(self, lexed: Lexed) -> None:
        """Trust the grammar only where a second lexer agrees with it."""
        self._lexed = lexed
        self._holders = self._holders | {"ERROR"}
        for first, last in lexed.closed:
            self.bar(first, last)

    def bar_statements(self, rows: range) -> None:
        """No line goes among these rows, except where they leave the block that they began in."""
        first = above = rows[0]
        for row in filter(self.has_code, rows):
            if row in self.unread and self._margin(row) < self._margin(first):
                first = above = row
            self.bar(above, row)
            above = row

    def _margin(self, row: int) -> int:
        return len(indent_of(self.lines[row]))

    def _is_continued(self, row: int) -> bool:
        line = self._code_lines[row]
        return _BACKSLASH in line and line.rstrip().endswith(b"\\")

    def captures(self, prefix: str) -> list[str]:
        return [capture for capture in self._captured.matches if capture.startswith(prefix)]

    def matches(self, capture: str) -> list[Match]:
        return self._captured.matches.get(capture, [])

    def nodes(self, capture: str) -> list[Node]:
        return self._captured.nodes.get(capture, [])

    def forget_nodes(self) -> None:
        """Each would keep the whole tree in memory."""
        self._captured = Captured([])
        vars(self).pop("_assigned", None)

    def ids(self, capture: str) -> set[int]:
        return {node.id for node in self.nodes(capture)}

    def text(self, node: Node) -> str:
        return self.data[node.start_byte : node.end_byte].decode("utf-8", "replace")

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

    def statements(self) -> Iterable[Statement]:
        """What stands at the top level."""
        return with_unread(self._statements(), runs_of(self.unread, self.lines), self)

    def _statements(self) -> Iterator[Statement]:
        kinds = {node: kind for kind in ("head", "import", "main") for node in self.ids(kind)}
        flat = self.ids("flat")
        pending = self._root().children[::-1]
        while pending:
            node = pending.pop()
            if node.id in flat:
                pending += node.children[::-1]
                continue
            if node.type in self.types.comment or not self.code(node.start_byte, node.end_byte):
                continue
            kind = kinds.get(node.id, "statement")
            name = self.assigned_at(node.start_point[0]) if kind == "statement" else ""
            if kind == "import":
                module = _IMPORTED.match(self.code(node.start_byte, node.end_byte))
                name = (module[1] or module[2]) if module else ""
            elif name:
                kind = "assignment"
            yield Statement(self.extent(node), kind, name)

    def statement_of(self, node: Node) -> Node:
        """The ancestor of `node`, or itself, that stands directly in a body or container."""
        while (parent := node.parent) is not None and parent.type not in self._holders:
            node = parent
        return node

    def statement_at(self, row: int) -> Node | None:
        """The largest node that begins this row, short of a whole body."""
        line = self._code_lines[row]
        point = (row, len(line) - len(line.lstrip(b" \t\f;")))
        node = self._root().descendant_for_point_range(point, (row, point[1] + 1))
        if node is None or node.start_point != point:
            return None
        while (parent := node.parent) is not None and parent.start_byte == node.start_byte:
            if parent.parent is None or (parent.type in self._holders and node.is_named):
                break
            node = parent
        return node if node.is_named else None

    def last_point(self, node: Node) -> tuple[int, int]:
        """Where the node's code ends. Grammars count comments and a next line's `;` into a node."""
        row, column = node.end_point
        first = node.start_point[0]
        while row > first and not self._code_lines[row][:column].strip(b" \t\f;"):
            line = self._code_lines[row]
            if line[:column].strip() and not line[column:].strip():
                break
            row -= 1
            column = len(self._code_lines[row])
        return row, column

    def extent(self, first: Node, last: Node | None = None) -> Extent:
        """The whole lines that these sibling nodes take, with the comments that belong to them."""
        code_end, column = self.last_point(last or first)
        alone = bool(self._is_tail(self._code_lines[code_end], column))
        while self._trailers.get(code_end, code_end) > code_end:
            code_end = self._trailers[code_end]
        while self._decorators and (above := self.types.previous_code(first)):
            if (above.byte_range, above.kind_id) not in self._decorators:
                break
            first = above
        code_start, column = first.start_point
        alone = alone and bool(_IS_LEAD(self._code_lines[code_start], 0, column))
        code_end = min(code_end, len(self.lines) - 1)
        if self.unread and self.language.indented:  # a block may end in rows that have no nodes
            for row in filter(self.has_code, range(code_end + 1, len(self.lines))):
                if row not in self.unread or self._margin(row) <= self._margin(code_start):
                    break
                code_end = row
        alone &= self._lexed is None or self._lexed.is_balanced(code_start, code_end)
        return self.extent_of(code_start, code_end, alone=alone)

    def end_of_run(self, first: int, last: int) -> int:
        node, end = self.statement_at(first), last
        while node is not None and (extent := self.extent(node)).code_end <= last:
            end = extent.code_end if extent.markable else end
            node = self.types.next_code(node)
            if node is not None and node.start_point[0] <= last < self.last_point(node)[0]:
                return last
        return end


def rows_of(node: Node) -> tuple[int, int]:
    """Some grammars count a line's break into its last node."""
    first, (last, column) = node.start_point[0], node.end_point
    return first, last - (column == 0 and last > first)
