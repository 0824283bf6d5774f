"""Parsing with tree-sitter, within the limits that keep it from crashing."""

import importlib
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import tree_sitter
from tree_sitter import Node

from itemise._errors import RefusedError
from itemise._text import indent_of
from itemise.parsers._language import Language

MAX_NESTING = 200
# `a + b + c ...` nests in the tree but not for a reader. tree-sitter walks it by recursion in C.
MAX_CHAIN = 3000
_CLOSERS = frozenset({")", "]", "}", "jsx_closing_element"})
_CONFLICT = re.compile(rb"\n<{7}(?: .*)?\n(?:.*\n)*?={7}\n(?:.*\n)*?>{7}(?: .*)?\n")
_COMMENT_NODE = re.compile(r" \(comment\)")

Match = dict[str, list[Node]]


@dataclass(frozen=True, slots=True)
class Tree:
    language: Language
    lines: list[str]
    data: bytes
    root: Node

    def is_comment_line(self, row: int) -> bool:
        """Whether one comment, and nothing else, stands on this row."""
        line = self.lines[row]
        first = len(line) - len(line.lstrip(" \t\f"))
        node = self.root.descendant_for_point_range((row, first), (row, first + 1))
        return (
            node is not None
            and node.type == "comment"
            and node.start_point == (row, first)
            and node.end_point >= (row, len(line.rstrip().encode()))
            and node.end_point[0] == row
        )

    def validate(self) -> None:
        """Refuse a file that is broken, asking the language's judge where it has one."""
        if self.language.judge:
            self.language.judge.validate(self._source())
        elif self.root.has_error:
            fault = next(iter(self.faults()), self.root)
            what = f"missing {fault.type}" if fault.is_missing else "unexpected text"
            cause = f"syntax error, or syntax that the {self.language.name} grammar lacks: {what}"
            raise RefusedError(cause, _first_bad_row(fault) + 1)

    def same_program(self, other: "Tree") -> bool:
        judge = self.language.judge
        if judge and (self.root.has_error or other.root.has_error):
            # Recovery from an error can turn on a comment, so the grammar proves nothing here.
            return judge.fingerprint(self._source()) == judge.fingerprint(other._source())
        return _COMMENT_NODE.sub("", str(self.root)) == _COMMENT_NODE.sub("", str(other.root))

    def faults(self) -> list[Node]:
        """The outermost nodes that the grammar could not place, in source order."""
        found, pending = [], [self.root]
        while pending:
            node = pending.pop()
            if node.is_error or node.is_missing:
                found.append(node)
            elif node.has_error:
                inner = [child for child in node.children if child.has_error]
                pending.extend(reversed(inner))
                found.extend([] if inner else [node])
        return found

    def matches(self) -> dict[str, list[Match]]:
        """The query's matches, listed under each capture that they hold."""
        query = _query(self.language.grammar, self.language.queries)
        found: dict[str, list[Match]] = defaultdict(list)
        for _, match in tree_sitter.QueryCursor(query).matches(self.root):
            for capture in match:
                found[capture].append(match)
        return found

    def _source(self) -> str:
        return "\n".join(self.lines) + "\n"


def parse(lines: list[str], language: Language) -> Tree:
    data = ("\n".join(lines) + "\n").encode("utf-8", "replace")
    _refuse_conflict(data)
    if language.indented:
        _refuse_deep_indentation(lines)
    parser = tree_sitter.Parser(_grammar(language.grammar))
    root = parser.parse(data).root_node
    if root.has_error and language.grammar_gaps:
        root = parser.parse(_bridged(data, language)).root_node
    _refuse_deep_nesting(root)
    return Tree(language, lines, data, root)


def _bridged(data: bytes, language: Language) -> bytes:
    bridged = bytearray(data)
    for gap in language.grammar_gaps:
        for found in re.finditer(gap.pattern, data):
            first, stop = found.span(found.re.groups)
            bridged[first:stop] = gap.fill + re.sub(rb".", b" ", data[first + 1 : stop])
    return bytes(bridged)


@cache
def _grammar(name: str) -> tree_sitter.Language:
    module, function = name.split(":")
    return tree_sitter.Language(getattr(importlib.import_module(module), function)())


@cache
def _query(grammar: str, names: tuple[str, ...]) -> tree_sitter.Query:
    files = (Path(__file__).with_name(f"{name}.scm") for name in names)
    return tree_sitter.Query(_grammar(grammar), "".join(file.read_text("utf-8") for file in files))


def _first_bad_row(fault: Node) -> int:
    # A large error node begins with the statements that did parse.
    loose = (child for child in fault.children if not child.is_named or child.has_error)
    return next(loose, fault).start_point[0]


def _refuse_conflict(data: bytes) -> None:
    padded = b"\n" + data
    start = padded.find(b"\n<<<<<<<")
    if start >= 0 and _CONFLICT.match(padded, start):
        line = data.count(b"\n", 0, start) + 1
        raise RefusedError("holds merge conflict markers; resolve the conflict first", line)


def _too_deep(row: int) -> RefusedError:
    return RefusedError(f"is nested more than {MAX_NESTING} deep", row + 1)


def _refuse_deep_indentation(lines: list[str]) -> None:
    """Done before parsing, since the grammar's scanner crashes at 511 levels."""
    if max(map(len, lines), default=0) < MAX_NESTING // 8:
        return
    levels = [0]
    for row, line in enumerate(lines):
        if line[:1].isspace() or len(levels) > 1:
            if not line.strip() or line.lstrip().startswith("#"):
                continue
            width = len(indent_of(line).expandtabs(8))
            while levels[-1] > width:
                levels.pop()
            if width > levels[-1]:
                levels.append(width)
            if len(levels) > MAX_NESTING + 1:
                raise _too_deep(row)


def _refuse_deep_nesting(root: Node) -> None:
    pending = [(root, 0, 0)]
    while pending:
        node, brackets, depth = pending.pop()
        children = node.children
        if node.is_error:
            openers = sum(child.type in ("(", "[", "{") for child in children)
            brackets += max(0, openers - sum(child.type in _CLOSERS for child in children))
        brackets += bool(children) and children[-1].type in _CLOSERS
        if brackets > MAX_NESTING:
            raise _too_deep(node.start_point[0])
        if depth > MAX_CHAIN:
            cause = f"has an expression of more than {MAX_CHAIN} chained parts"
            raise RefusedError(cause, node.start_point[0] + 1)
        # A node with few descendants cannot hold enough levels to pass a limit.
        room = min(3 * (MAX_NESTING - brackets), MAX_CHAIN - depth)
        pending.extend(
            (child, brackets, depth + 1) for child in children if child.descendant_count > room
        )
