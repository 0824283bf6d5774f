"""Getting the best tree from a grammar: as the file stands, rewritten, or else repaired."""

import importlib
import re
import sys
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property, partial

import tree_sitter
from tree_sitter import Node

from itemise.core.errors import RefusedError
from itemise.parsers.language import Grammar, Language
from itemise.parsers.lexers import Lexed
from itemise.parsers.limits import LARGE_FILE, MAX_NESTING, too_deep
from itemise.parsers.node_types import NodeTypes
from itemise.parsers.repair.repairer import Repair, repair
from itemise.parsers.treesitter.nodes import rows_of

# `a + b + c ...` nests in the tree but not for a reader. tree-sitter walks it by recursion in C.
MAX_CHAIN = 3000
_CLOSERS = frozenset({")", "]", "}", "end", "fi", "done"})
_DIRECTIVE = re.compile(rb"#\s*(?:if|el|endif|define|undef|include|pragma|(?:end)?region)")
_FEW = 3


@dataclass
class Reading:
    grammar: Grammar
    parsed: bytes  # the file as it was rewritten, with every row and column in its place
    is_suspect: bool = False
    unread: set[int] = field(default_factory=set)  # the rows that a repair gave up
    is_sound: bool = False  # a repair guessed no border

    @cached_property
    def syntax(self) -> tree_sitter.Tree:
        return _parse(self.parsed, self.grammar)

    @property
    def is_large(self) -> bool:
        return len(self.parsed) > LARGE_FILE

    def release(self) -> None:
        """A large tree is freed, and parsed again if it is wanted."""
        if self.is_large and vars(self).pop("syntax", None) is not None and sys.platform == "linux":
            import ctypes

            # glibc would keep the memory, and Python's own allocator could not use it.
            getattr(ctypes.CDLL(None), "malloc_trim", int)(0)


@cache
def load_grammar(wheel: str) -> tree_sitter.Language:
    module, function = wheel.split(":")
    with warnings.catch_warnings():  # an older wheel gives its grammar in a deprecated way
        warnings.simplefilter("ignore", DeprecationWarning)
        return tree_sitter.Language(getattr(importlib.import_module(module), function)())


def read(data: bytes, language: Language, grammar: Grammar) -> Reading:
    reading = _rewritten(data, grammar)
    if reading.is_suspect and grammar.dialect:
        sign, dialect = grammar.dialect
        reading.release()
        other = _rewritten(data, dialect)
        reading = other if re.search(sign, data) or not other.is_suspect else reading
        del other
    _refuse_deep_nesting(reading.syntax.root_node, reading.grammar.types)
    if not reading.is_suspect:
        return reading
    is_balanced = partial(_is_balanced, language=language, grammar=reading.grammar)
    is_whole = reading.grammar.lexer is not None and is_balanced(data)
    if grammar.trust_lexer and not is_whole:
        # Its rewriting goes by brackets, so those are mended first.
        reading.release()
        if mended := _repair(Reading(grammar, data), language, is_balanced):
            reading = _rewritten(b"\n".join(mended.lines), grammar)
            reading.is_suspect, reading.unread = True, mended.unread
    if grammar.contains_faults or not _is_flagged(reading.syntax, reading.parsed, reading.grammar):
        return reading
    return _repaired(reading, language, most_lost=0 if is_whole else _FEW)


def _repaired(reading: Reading, language: Language, most_lost: int) -> Reading:
    """The grammar's own recovery stands if a repair fails, or costs more definitions than this."""
    grammar = reading.grammar

    def parses(text: bytes) -> bool:
        text = grammar.fill_blocks(text)
        return not _is_flagged(_parse(text, grammar), text, grammar)

    named = _count_named(reading.syntax.root_node)
    mended = _repair(reading, language, parses)
    if mended is None:
        return reading
    is_sound = mended.is_sound and not reading.unread
    unread = reading.unread | mended.unread
    repaired = Reading(grammar, b"\n".join(mended.lines), True, unread, is_sound)
    _refuse_deep_nesting(repaired.syntax.root_node, grammar.types)
    return reading if named - _count_named(repaired.syntax.root_node) > most_lost else repaired


def _count_named(root: Node) -> int:
    """Roughly, the definitions. A statement that has lost its method may pass for one."""
    count, pending = 0, [root]
    while pending:
        node = pending.pop()
        name = node.child_by_field_name("body") and node.child_by_field_name("name")
        count += name is not None and name.text not in (b"if", b"for", b"while", b"switch")
        pending += (n for n in node.named_children if n.start_point[0] != n.end_point[0])
    return count


def _parse(data: bytes, grammar: Grammar) -> tree_sitter.Tree:
    return tree_sitter.Parser(load_grammar(grammar.wheel)).parse(data)


def _rewritten(data: bytes, grammar: Grammar) -> Reading:
    reading = Reading(grammar, data)
    has_error = reading.syntax.root_node.has_error
    if has_error and grammar.preprocess:
        reading.release()
        reading = Reading(grammar, data := grammar.preprocess(data))
    while grammar.expose and (exposed := grammar.expose(reading.syntax.root_node, data)) != data:
        reading = Reading(grammar, data := exposed)
    # Preprocessing could hide a real fault.
    is_suspect = has_error and grammar.trust_lexer
    reading.is_suspect = is_suspect or _is_flagged(reading.syntax, data, grammar)
    return reading


def _is_flagged(syntax: tree_sitter.Tree, data: bytes, grammar: Grammar) -> bool:
    return syntax.root_node.has_error or any(stray_words(syntax.root_node, data, grammar))


def stray_words(root: Node, data: bytes, grammar: Grammar) -> Iterator[Node]:
    """A keyword that closes nothing, which the grammar has taken for a name."""
    if word := grammar.closing_word:
        for found in re.finditer(rb"\n[ \t]*(%s)(?=\s)" % word, b"\n" + data):
            node = root.descendant_for_byte_range(found.start(1) - 1, found.end(1) - 1)
            if node is not None and node.type in grammar.types.name:
                before = node.prev_sibling
                yield from [] if before and before.type.endswith(".") else [node]


def _is_balanced(data: bytes, language: Language, grammar: Grammar) -> bool:
    return Lexed(data.decode("latin-1").split("\n"), language, grammar).fault is None


def _repair(reading: Reading, language: Language, parses: Callable[[bytes], bool]) -> Repair | None:
    types = reading.grammar.types
    lines, opening = reading.parsed.split(b"\n"), reading.grammar.opening
    styles = (
        re.escape(opener)
        + (rf"(?:(?!{re.escape(closer)}).)*{re.escape(closer)}\s*$" * bool(closer))
        for opener, closer in language.comments
    )
    is_comment_line = re.compile(rf"\s*(?!#\[)(?:{'|'.join(styles)})".encode()).match
    comments = {row for row, line in enumerate(lines) if is_comment_line(line)}
    long_comments = set(comments)
    inside: set[int] = set()
    for first, last, is_comment in _long_texts(reading.syntax.root_node, types, lines):
        if is_comment:
            long_comments.update(range(first, last + 1))
        else:
            inside.update(range(first + 1, last + 1))
    reading.release()
    # A directive keeps to the margin, whatever block it is in.
    directives = {row for row, line in enumerate(lines) if _DIRECTIVE.match(line)}
    best = repair(lines, parses, (long_comments | directives) - inside, inside, opening)
    if (inside or long_comments != comments) and (best is None or len(best.unread) > _FEW):
        # A lost quote makes strings of all the code below it.
        other = repair(lines, parses, comments | directives, (), opening)
        best = other if other and (best is None or len(other.unread) < len(best.unread)) else best
    return best


def _long_texts(
    root: Node, types: NodeTypes, lines: list[bytes]
) -> Iterator[tuple[int, int, bool]]:
    """The rows of each comment or string that takes several, and whether they hold only comment."""
    pending = [root]
    while pending:
        node = pending.pop()
        if node.type in types.comment or node.type in types.text:
            first, last = rows_of(node)
            before, after = lines[first][: node.start_point[1]], lines[last][node.end_point[1] :]
            yield first, last, node.type in types.comment and not (before + after).strip()
        else:
            pending += (n for n in node.named_children if n.start_point[0] != n.end_point[0])


def _refuse_deep_nesting(root: Node, types: NodeTypes) -> None:
    closers = _CLOSERS | types.closer
    pending = [(root, 0, 0)]
    while pending:
        node, brackets, depth = pending.pop()
        children = node.children
        if node.is_error:
            openers = sum(child.type in ("(", "[", "{") for child in children)
            brackets += max(0, openers - sum(child.type in closers for child in children))
        brackets += bool(children) and children[-1].type in closers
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
