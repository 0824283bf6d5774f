"""Parsing with tree-sitter, within the limits that keep it from crashing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import blake2b

import tree_sitter
from tree_sitter import Node

from itemise.core.errors import grammar_fault
from itemise.core.model import Comment
from itemise.parsers.language import Grammar, Language
from itemise.parsers.lexers import Lexed
from itemise.parsers.limits import refuse_deep_indentation
from itemise.parsers.lines import runs_of
from itemise.parsers.node_types import patterns_to_run
from itemise.parsers.outline import Detail, Outline, make_outline
from itemise.parsers.syntax import Syntax
from itemise.parsers.treesitter.calls import find_calls
from itemise.parsers.treesitter.definitions import Definition
from itemise.parsers.treesitter.nodes import Captured, Layout, rows_of
from itemise.parsers.treesitter.quick_compare import only_comments_added
from itemise.parsers.treesitter.reading import Reading, load_grammar, read, stray_words
from itemise.parsers.treesitter.spans import find_definitions
from itemise.parsers.treesitter.steps import find_steps

_NOT_FOR_CALLS = re.compile(rb"@(?!_|(call|local|receiver|derived|base)\b)")


@dataclass(frozen=True)
class Tree:
    language: Language
    grammar: Grammar
    lines: list[str]
    data: bytes
    reading: Reading

    @property
    def syntax(self) -> tree_sitter.Tree:
        return self.reading.syntax

    @property
    def is_suspect(self) -> bool:
        return self.reading.is_suspect

    @property
    def is_sound(self) -> bool:
        return self.reading.is_sound and self.language.validator is None

    @property
    def root(self) -> Node:
        return self.reading.syntax.root_node

    def release(self) -> None:
        self.reading.release()

    @cached_property
    def _lexed(self) -> Lexed:
        return Lexed(self.lines, self.language, self.grammar)

    @property
    def _needs_lexer(self) -> bool:
        return self.grammar.trust_lexer or (self.is_suspect and self.grammar.lexer is not None)

    @cached_property
    def _heeds_lexer(self) -> bool:
        """In a broken file it loses its way, and the repair knows better."""
        return self._needs_lexer and not (self.reading.unread and self._lexed.fault)

    @cached_property
    def doubtful_rows(self) -> list[range]:
        if not self.is_suspect:
            return []
        strays = stray_words(self.root, self.reading.parsed, self.grammar)
        faults = {row for node in (*self._faults(), *strays) for row in _bad_rows(node)}
        return runs_of(self.reading.unread | faults, self.lines)

    def is_comment_line(self, row: int) -> bool:
        if self.is_suspect and self.grammar.trust_lexer and self._heeds_lexer:
            return row in self._lexed.comment_rows
        line = self.lines[row]
        first = len(line) - len(line.lstrip(" \t\f"))
        node = self.root.named_descendant_for_point_range((row, first), (row, first + 1))
        return (
            node is not None
            and node.type in self.grammar.types.comment
            and node.start_point == (row, first)
            and (row, len(line.rstrip().encode())) <= node.end_point <= (row + 1, 0)
            and (not self._heeds_lexer or row in self._lexed.comment_rows)
        )

    def validate(self) -> None:
        if self.language.validator:
            self.release()
            self.language.validator.validate(self._source())
        elif self.is_suspect and self._needs_lexer:
            if fault := self._lexed.fault:
                raise fault
        elif self.is_suspect:
            raise grammar_fault(self.doubtful_rows[0].start + 1)

    def same_program(self, other: Syntax, added_rows: Sequence[int] = ()) -> bool:
        assert isinstance(other, Tree)
        # Recovery from an error can turn on a comment, so there the grammar proves nothing.
        if self._needs_lexer or other._needs_lexer:
            return self._lexed.code == other._lexed.code
        validator = self.language.validator
        if validator and (self.is_suspect or other.is_suspect):
            return validator.fingerprint(self._source()) == validator.fingerprint(other._source())
        # The quick way needs both trees at once.
        is_quick = added_rows and not self.reading.is_large
        if is_quick and only_comments_added(other.syntax, self.syntax, self.data, added_rows):
            return True
        return self._same_shape(other)

    def _same_shape(self, other: "Tree") -> bool:
        comment = _plain_comment(self.grammar, self.language.comments)
        other.release()
        return self._shape(comment) == other._shape(comment)

    def _shape(self, comment: re.Pattern[str]) -> bytes:
        printed = str(self.root)
        self.release()
        return blake2b(comment.sub("", printed).encode()).digest()

    def outline(self, detail: Detail) -> Outline:
        layout = self._layout(detail)
        layout.unread = self.reading.unread
        if self._heeds_lexer:
            layout.confirm_by(self._lexed)
        for rows in () if self._heeds_lexer else self.doubtful_rows:
            layout.bar_statements(rows)
        width = detail.label_width
        definitions = find_definitions(layout, width)
        spans = list(dict.fromkeys(definition.span for definition in definitions))
        # Where comments are adopted, a small step may be numbered for its neighbour's sake.
        small_steps = detail.small_steps or self.language.doc_comment_attachment is not None
        spans += find_steps(layout, definitions, width, small_steps=small_steps)
        # A run of siblings is a declaration if a heading opens it, and not if a key does.
        headings = layout.ids("decorator")
        own = (d for d in definitions if d.node.id == d.value.id)
        declared = [d.span for d in own if not d.first or d.first.id in headings]
        calls = find_calls(layout, definitions) if detail.calls else []
        statements = layout.statements()
        outline = make_outline(layout, width, spans, statements, calls, declared, layout.imports)
        layout.forget_nodes()
        self.release()
        return outline

    def definitions(self) -> list[Definition]:
        """With the names that their sections have."""
        layout = self._layout(Detail(line_length=79, calls=False))
        return [d for d in find_definitions(layout, Detail(79).label_width) if d.first is None]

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

    def _layout(self, detail: Detail) -> Layout:
        query = _query(self.grammar.wheel, self.grammar.queries, detail.calls)
        captured = Captured(tree_sitter.QueryCursor(query).matches(self.root))
        return Layout(
            self.lines, self.language, self.grammar, self.data, lambda: self.root, captured
        )

    def _source(self) -> str:
        return "\n".join(self.lines) + "\n"


def parse_tree(
    lines: list[str], language: Language, grammar: Grammar, *, any_size: bool = False
) -> Tree:
    if not any_size:
        language.size_limit.enforce(lines)
    data = ("\n".join(lines) + "\n").encode("utf-8", "replace")
    if language.indented:
        refuse_deep_indentation(lines, data)
    reading = read(data, language, grammar)
    if len(reading.parsed) != len(data):  # offsets are into what was parsed
        pairs = zip(data.split(b"\n"), reading.parsed.split(b"\n"), strict=True)
        data = b"\n".join([line + parsed[len(line) :] for line, parsed in pairs])
    return Tree(language, reading.grammar, lines, data, reading)


@cache
def _query(wheel: str, names: tuple[str, ...], with_calls: bool) -> tree_sitter.Query:
    source = patterns_to_run(names).encode()
    query = tree_sitter.Query(load_grammar(wheel), source.decode())
    for index in () if with_calls else range(query.pattern_count):
        pattern = source[query.start_byte_for_pattern(index) : query.end_byte_for_pattern(index)]
        if not _NOT_FOR_CALLS.search(pattern):
            query.disable_pattern(index)
    return query


@cache
def _plain_comment(grammar: Grammar, styles: tuple[Comment, ...]) -> re.Pattern[str]:
    """How a marker is printed in a tree. A doc comment is printed otherwise, and so must stay."""
    shapes = []
    for opener, closer in styles:
        line = f"{opener} a {closer}".rstrip().encode()
        sample = grammar.opening + b"\n" + line
        root = tree_sitter.Parser(load_grammar(grammar.wheel)).parse(sample + b"\n").root_node
        node = root.named_descendant_for_byte_range(len(sample) - len(line), len(sample))
        shapes += [f" {node}"] if node and node.type in grammar.types.comment else []
    return re.compile("|".join(map(re.escape, shapes)))


def _bad_rows(fault: Node) -> range:
    # A large error node begins with the statements that did parse.
    loose = (child for child in fault.children if not child.is_named or child.has_error)
    first = next(loose, fault).start_point[0]
    return range(first, max(first, rows_of(fault)[1]) + 1)
