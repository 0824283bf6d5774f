"""Parsing with tree-sitter, within the limits that keep it from crashing."""

import importlib
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import tree_sitter
from tree_sitter import Node

from itemise.core.errors import RefusedError
from itemise.core.message_codes import Code
from itemise.parsers.language import Grammar, Language
from itemise.parsers.lexers import Lexed
from itemise.parsers.limits import MAX_NESTING, refuse_deep_indentation, too_deep
from itemise.parsers.outline import Detail, Outline, make_outline
from itemise.parsers.syntax import Syntax
from itemise.parsers.treesitter.calls import find_calls
from itemise.parsers.treesitter.definitions import Definition, find_definitions
from itemise.parsers.treesitter.nodes import Layout, Match, is_comment
from itemise.parsers.treesitter.quick_compare import only_comments_added
from itemise.parsers.treesitter.steps import find_steps

# `a + b + c ...` nests in the tree but not for a reader. tree-sitter walks it by recursion in C.
MAX_CHAIN = 3000
_CLOSERS = frozenset({")", "]", "}", "jsx_closing_element", "end", "fi", "done"})
_NOT_FOR_CALLS = re.compile(rb"@(?!_|(call|local|receiver|derived|base)\b)")
_COMMENT_NODE = re.compile(r" \((?:line_|block_)?comment\)")


@dataclass(frozen=True)
class Tree:
    language: Language
    grammar: Grammar
    lines: list[str]
    data: bytes
    syntax: tree_sitter.Tree
    is_suspect: bool

    @cached_property
    def root(self) -> Node:
        return self.syntax.root_node

    @cached_property
    def _lexed(self) -> Lexed:
        return Lexed(self.lines, self.language, self.grammar)

    @property
    def _needs_lexer(self) -> bool:
        return self.grammar.trust_lexer or (self.is_suspect and self.grammar.lexer is not None)

    @property
    def doubtful_rows(self) -> list[range]:
        return [range(node.start_point[0], node.end_point[0] + 1) for node in self._faults]

    def is_comment_line(self, row: int) -> bool:
        if self.is_suspect and self.grammar.trust_lexer:
            return row in self._lexed.comment_rows
        line = self.lines[row]
        first = len(line) - len(line.lstrip(" \t\f"))
        node = self.root.named_descendant_for_point_range((row, first), (row, first + 1))
        return (
            node is not None
            and is_comment(node)
            and node.start_point == (row, first)
            and (row, len(line.rstrip().encode())) <= node.end_point <= (row + 1, 0)
            and (not self._needs_lexer or row in self._lexed.comment_rows)
        )

    def validate(self) -> None:
        if self.language.validator:
            self.language.validator.validate(self._source())
        elif self.is_suspect and self._needs_lexer:
            self._lexed.validate()
        elif self.root.has_error:
            fault = next(iter(self._faults), self.root)
            what = f"missing {fault.type}" if fault.is_missing else "unexpected text"
            cause = f"syntax error, or syntax that the {self.language.name} grammar lacks: {what}"
            raise RefusedError(cause, _first_bad_row(fault) + 1, Code.SYNTAX_ERROR)

    def same_program(self, other: Syntax, added_rows: Sequence[int] = ()) -> bool:
        assert isinstance(other, Tree)
        # Recovery from an error can turn on a comment, so there the grammar proves nothing.
        if self._needs_lexer or other._needs_lexer:
            return self._lexed.code == other._lexed.code
        validator = self.language.validator
        if validator and (self.root.has_error or other.root.has_error):
            return validator.fingerprint(self._source()) == validator.fingerprint(other._source())
        if added_rows and only_comments_added(other.syntax, self.syntax, self.data, added_rows):
            return True
        return self._same_shape(other)

    def _same_shape(self, other: "Tree") -> bool:
        return _COMMENT_NODE.sub("", str(self.root)) == _COMMENT_NODE.sub("", str(other.root))

    def outline(self, detail: Detail) -> Outline:
        layout = Layout(
            self.lines, self.language, self.grammar, self.data, self.root, self._matches(detail)
        )
        if self._needs_lexer:
            layout.confirm_by(self._lexed)
        for rows in () if self._needs_lexer else self.doubtful_rows:
            layout.bar(rows[0], rows[-1])
        width = detail.label_width
        definitions = find_definitions(layout, width)
        spans = [definition.span for definition in definitions]
        # Where comments are adopted, a small step may be numbered for its neighbour's sake.
        small_steps = detail.small_steps or self.language.doc_comment_attachment is not None
        spans += find_steps(layout, definitions, width, small_steps=small_steps)
        declared = [d.span for d in definitions if d.node.id == d.value.id]
        calls = find_calls(layout, definitions) if detail.calls else []
        return make_outline(
            layout, width, spans, layout.statements(), calls, declared, layout.imports
        )

    def definitions(self) -> list[Definition]:
        """With the names that their sections have."""
        matches = self._matches(Detail(line_length=79, calls=False))
        layout = Layout(self.lines, self.language, self.grammar, self.data, self.root, matches)
        return find_definitions(layout, Detail(79).label_width)

    @cached_property
    def _faults(self) -> list[Node]:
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

    def _matches(self, detail: Detail) -> dict[str, list[Match]]:
        """The query's matches, listed under each capture that they hold."""
        query = _query(self.grammar.wheel, self.grammar.queries, detail.calls)
        found: dict[str, list[Match]] = defaultdict(list)
        for _, match in tree_sitter.QueryCursor(query).matches(self.root):
            for capture in match:
                found[capture].append(match)
        return found

    def _source(self) -> str:
        return "\n".join(self.lines) + "\n"


def parse_tree(lines: list[str], language: Language, grammar: Grammar) -> Tree:
    data = ("\n".join(lines) + "\n").encode("utf-8", "replace")
    if language.indented:
        refuse_deep_indentation(lines, data)
    parser = tree_sitter.Parser(load_grammar(grammar.wheel))
    syntax = parser.parse(data)
    # Preprocessing could hide a real fault.
    is_suspect = syntax.root_node.has_error and grammar.trust_lexer
    if syntax.root_node.has_error and grammar.preprocess:
        processed = grammar.preprocess(data)
        syntax = parser.parse(processed)
        data = (
            data if len(processed) == len(data) else processed
        )  # offsets are into what was parsed
    _refuse_deep_nesting(syntax.root_node)
    return Tree(language, grammar, lines, data, syntax, is_suspect or syntax.root_node.has_error)


@cache
def load_grammar(wheel: str) -> tree_sitter.Language:
    module, function = wheel.split(":")
    return tree_sitter.Language(getattr(importlib.import_module(module), function)())


@cache
def _query(wheel: str, names: tuple[str, ...], with_calls: bool) -> tree_sitter.Query:
    files = (Path(__file__).parents[1] / "languages" / f"{name}.scm" for name in names)
    source = b"".join(file.read_bytes() for file in files)
    query = tree_sitter.Query(load_grammar(wheel), source.decode())
    for index in () if with_calls else range(query.pattern_count):
        pattern = source[query.start_byte_for_pattern(index) : query.end_byte_for_pattern(index)]
        if not _NOT_FOR_CALLS.search(pattern):
            query.disable_pattern(index)
    return query


def _first_bad_row(fault: Node) -> int:
    # A large error node begins with the statements that did parse.
    loose = (child for child in fault.children if not child.is_named or child.has_error)
    return next(loose, fault).start_point[0]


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
            raise too_deep(node.start_point[0])
        if depth > MAX_CHAIN:
            cause = f"has an expression of more than {MAX_CHAIN} chained parts"
            raise RefusedError(cause, node.start_point[0] + 1)
        # A node with few descendants cannot hold enough levels to pass a limit.
        room = min(3 * (MAX_NESTING - brackets), MAX_CHAIN - depth)
        pending.extend(
            (child, brackets, depth + 1) for child in children if child.descendant_count > room
        )
