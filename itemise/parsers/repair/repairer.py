"""Making a flagged file parse, by blanking as little of it as will do.

A grammar's own recovery can run past the end of a function and swallow the next ones. Indentation
says where the author meant each statement to end, so each is tried alone, inside the lines that
open and close the blocks round it. No row moves, and a line grows only at its end.
"""

import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from itemise.parsers.repair.blocks import (
    Frame,
    Line,
    Statement,
    edges_of,
    frames_of,
    statements_in,
    text_of,
)
from itemise.parsers.repair.fragments import (
    HALF_TYPED,
    LAST_COMMENT,
    LEADS,
    closers_for,
    completions,
    looks_whole,
    simplified,
    unclosed,
    without_text,
)

_LOOKAHEAD = (1, 2, 4, 8, 16, 64)  # further statements that may complete one
_FEW_ROWS = 3
_SHORT = 1000  # bytes
_MOST_DEPTH = 40
# A repair is given up when it has parsed so many times the file's size, or so many bytes.
_TIMES_PARSED, _MOST_PARSED = 60, 30_000_000


class Repair(NamedTuple):
    lines: list[bytes]
    unread: set[int]  # rows that were blanked, or that open a block which had to be closed
    is_sound: bool  # only whole statements and parts of headings went, so no border was guessed


class _TooCostlyError(Exception):
    pass


def repair(
    lines: list[bytes],
    parses: Callable[[bytes], bool],
    comments: Collection[int],
    inside_strings: Collection[int],
    opening: bytes = b"",
) -> Repair | None:
    """`comments` are rows that always stay. `opening` is what must stand above any code."""
    repairer = _Repairer(lines, parses, comments)
    first = next((row + 1 for row, line in enumerate(lines) if opening and opening in line), 0)
    starts = [
        row
        for row in range(first, len(lines))
        if lines[row].strip() and row not in comments and row not in inside_strings
    ]
    code = [
        Line(range(row, stop), len(lines[row].expandtabs()) - len(lines[row].expandtabs().lstrip()))
        for row, stop in zip(starts, [*starts[1:], len(lines)], strict=False)
    ]
    try:
        repairer.mend_block(code, opening + b"\n", b"", 0)
    except _TooCostlyError:
        return None
    if not parses(b"\n".join([*repairer.lines, b""])):
        return None
    is_little = len(repairer.unread) <= max(_FEW_ROWS, len(starts) // 2)
    return Repair(repairer.lines, repairer.unread, repairer.is_sound and is_little)


class _Repairer:
    """`above` and `below` are always the lines that open and close the blocks round some code."""

    def __init__(
        self, lines: list[bytes], parses: Callable[[bytes], bool], comments: Collection[int]
    ) -> None:
        self.lines = list(lines)
        self.unread: set[int] = set()
        self._given, self._parses, self._comments = lines, parses, comments
        self._guessed: set[int] = set()
        self._budget = min(_TIMES_PARSED * sum(map(len, lines)) + 500_000, _MOST_PARSED)

    @property
    def is_sound(self) -> bool:
        return not self._guessed

    def mend_block(self, code: Statement, above: bytes, below: bytes, depth: int) -> None:
        if depth > _MOST_DEPTH:
            raise _TooCostlyError
        statements, index, previous = statements_in(code, self.lines), 0, b""
        while index < len(statements):
            left, text = len(statements) - index, self._text(statements[index])
            for size in sorted({1, *(min(1 + more, left) for more in _LOOKAHEAD)}):
                run = b"".join(map(self._text, statements[index : index + size]))
                if self._fits(above + run + below):
                    break
                if size == 1 and previous and self._fits(above + previous + text + below):
                    above += previous  # as the methods of an enum need its constants
                    break
            else:
                size, context = 1, above + previous * (len(previous) < _SHORT)
                self._mend(statements[index], context, below, depth)
                if not self._fits(context + self._text(statements[index]) + below):
                    self._blank(statements[index])
            previous = b"".join(map(self._text, statements[index : index + size]))
            index += size

    def _mend(self, statement: Statement, above: bytes, below: bytes, depth: int) -> None:
        """Mends the lines that open and close it, by the least change, and then its bodies."""
        frames = frames_of(statement, self.lines)
        for frame in frames:
            if self._fits(above + self._text(edges_of(frame)) + below):
                return self._mend_bodies(frame, b"", above, below, depth)
        frame = frames[-1]
        edges = edges_of(frame)
        text = self._text(edges)
        for closer in closers_for(text) if any(body for _, body in frame) else ():
            if self._fits(above + text + closer + b"\n" + below):
                self._guess(edges[0].rows.start)
                return self._mend_bodies(frame, closer, above, below, depth)
        for simpler in simplified(text):
            if self._fits(above + simpler + below):
                self._rewrite(edges, simpler)
                return self._mend_bodies(frame, b"", above, below, depth)
        for each in frames[::-1]:
            if self._complete_heading(each, above, below):
                return self._mend_bodies(each, b"", above, below, depth)
        for line in edges[::-1][:12] if len(edges) > 1 else ():
            if self._fits(above + self._text([e for e in edges if e is not line]) + below):
                self._blank([line])
                if not LEADS.match(self._given[line.rows.start]):
                    self._guess(line.rows.start)
                return self._mend_bodies(frame, b"", above, below, depth)
        # What the block holds may yet be definitions.
        edges, bodies = edges_of(frames[0]), [body for _, body in frames[0] if body]
        self._blank(edges)
        for body in bodies:
            self.mend_block(body, above, below, depth + 1)
        rows = [row for line in statement for row in line.rows]
        # Only brackets show that a block is whole.
        if bodies and not re.search(rb"[;{]|[)\]]\s*\Z", self._given_text(statement)):
            self._guessed.add(rows[0])
        elif looks_whole(self._given_text(statement)):
            self._guessed.difference_update(rows)
        return None

    def _complete_heading(self, frame: Frame, above: bytes, below: bytes) -> bool:
        (heading, body), rest = frame[0], self._text(edges_of(frame[1:]))
        text = self._text(heading)
        is_open = unclosed(text) == b"{" and without_text(text).rstrip().endswith(b"{")
        if not body or is_open or (rest and looks_whole(text + rest)):
            return False
        for kept, ending in completions(text):
            before = list(self.lines), set(self.unread), set(self._guessed)
            self._rewrite(heading, kept)
            self._append(heading, ending)
            if self._fits(above + self._text(heading) + rest + below):
                self._guess(heading[-1].rows.start)
                return True
            self.lines, self.unread, self._guessed = before
        return False

    def _mend_bodies(
        self, frame: Frame, closer: bytes, above: bytes, below: bytes, depth: int
    ) -> None:
        texts = [self._text(edges) for edges, _ in frame]
        for index, (_, body) in enumerate(frame, 1):
            opens, closes = b"".join(texts[:index]), b"".join(texts[index:]) + closer + b"\n"
            if body and not self._fits(above + opens + self._text(body) + closes + below):
                self.mend_block(body, above + opens, closes + below, depth + 1)
        statement = [line for edges, body in frame for line in (*edges, *body)]
        bodies = [line for _, body in frame for line in body]
        # Parts that parse one by one need not parse together.
        for blanked in ([], bodies):
            self._blank(blanked)
            for ending in (b" " + closer, b";" + closer) if closer else (b"",):
                before = list(self.lines) if ending else self.lines
                self._append(statement, ending)
                if self._fits(above + self._text(statement) + below):
                    return
                self.lines = before
        self._blank(statement)

    def _fits(self, text: bytes) -> bool:
        self._budget -= len(text) + 100
        if self._budget < 0:
            raise _TooCostlyError
        return self._parses(text)

    def _text(self, code: Sequence[Line]) -> bytes:
        return text_of(code, self.lines)

    def _code_rows(self, code: Sequence[Line]) -> list[int]:
        rows = (row for line in code for row in line.rows)
        return [row for row in rows if self._given[row].strip() and row not in self._comments]

    def _given_text(self, code: Sequence[Line]) -> bytes:
        return b"\n".join(self._given[row] for row in self._code_rows(code))

    def _guess(self, row: int) -> None:
        self.unread.add(row)
        self._guessed.add(row)

    def _blank(self, code: Sequence[Line]) -> None:
        rows = self._code_rows(code)
        if not looks_whole(self._given_text(code)):
            self._guessed.add(rows[0])
        for row in rows:
            self.lines[row] = b" " * len(self._given[row])
        self.unread.update(rows)

    def _rewrite(self, code: Sequence[Line], text: bytes) -> None:
        rows = (row for line in code for row in line.rows)
        if HALF_TYPED.search(without_text(self._text(code))):
            self._guessed.add(code[0].rows.start)
        for row, new in zip(rows, text.split(b"\n"), strict=False):
            if new != self.lines[row] and row not in self._comments:
                self.lines[row] = new
                self.unread.add(row)

    def _append(self, code: Sequence[Line], ending: bytes) -> None:
        if ending:
            row = self._code_rows(code)[-1]
            line = self.lines[row]
            self.lines[row] = LAST_COMMENT.sub(b"", line).ljust(len(line)) + ending
