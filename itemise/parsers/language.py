"""The vocabulary in which a language is defined. docs/adding-a-language.md explains it."""

import codecs
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal, Protocol

from itemise.core.errors import RefusedError, grammar_fault
from itemise.core.model import Comment, Role
from itemise.core.text import Text
from itemise.parsers.hazards import Hazard
from itemise.parsers.limits import SizeLimit
from itemise.parsers.node_types import NodeTypes, node_types

if TYPE_CHECKING:
    from tree_sitter import Node

HASH = Comment("#")
SLASHES = Comment("//")
STARS = Comment("/*", "*/")
ANGLES = Comment("<!--", "-->")
NEVER = "(?!)"
DOC_BLOCK = r"/\*\*(?![*/])"

Lexeme = tuple[int, int, bool]  # the offsets of a comment or string, and whether it is a comment


class Validator(Protocol):
    """A parser with more authority than the grammar or scanner."""

    def validate(self, source: str) -> None:
        """Raise RefusedError unless `source` is a valid program."""

    def fingerprint(self, source: str) -> object:
        """A value that is equal for programs that differ only in comments and blank lines."""


@dataclass(frozen=True, slots=True)
class Padding:
    """Blank lines that the language's formatters want above an end marker."""

    after_top_definition: int
    after_nested_definition: int
    after_import: int
    before_comment: bool = True  # a definition and a comment under it need them too
    after_other: int = 0
    above_comment: bool = False  # a comment under code needs one too


@dataclass(frozen=True, eq=False)
class Grammar:
    wheel: str  # "module:function"
    queries: tuple[str, ...]
    top_kinds: tuple[str, ...] = ("class", "namespace")  # each is a top-level section of its own
    receivers: tuple[str, ...] = ()  # names for "this object"
    implicit_receiver: bool = False  # a bare call may mean a method
    script: bool = False  # the top level has steps, like a function
    # Rewrites what the grammar lacks for a second try, moving no row or column.
    preprocess: Callable[[bytes], bytes] | None = None
    # A repair tries each block without its body. This fills those that the grammar wants filled.
    fill_blocks: Callable[[bytes], bytes] = bytes
    contains_faults: bool = False  # after that, no fault outruns its block, so none needs repair
    # Rewrites code that the grammar takes for mere tokens, until there is none left.
    expose: "Callable[[Node, bytes], bytes] | None" = None
    # For a flagged file that this grammar reads, or that matches this pattern.
    dialect: "tuple[bytes, Grammar] | None" = None
    closing_word: bytes = b""  # a keyword that the grammar takes for a name if it closes nothing
    joiners: bytes = b""  # characters that may end a section's last line, as `&&` may
    opening: bytes = b""  # what stands above any code, such as `<?php`
    # With a second lexer, a file that the grammar still flags is marked where that is certain.
    lexer: Callable[[str], Iterable[Lexeme]] | None = None
    trust_lexer: bool = False  # more than the grammar, so it is asked about every file
    # Documentation that stands apart from the code, under the name of what it describes.
    manual: Callable[[bytes], dict[str, str]] | None = None
    brackets: str = r"(?P<open>[({\[])|[)}\]]"

    @cached_property
    def types(self) -> NodeTypes:
        return node_types(self.queries)


@dataclass(frozen=True, eq=False)
class Language:
    name: str
    comments: tuple[Comment, ...]  # markers are read in all of these and written in the first
    structure: "Grammar | Callable[[str], Scanned]"
    # Regular expressions, for a comment that:
    pragma: str = NEVER  # speaks to a tool, and so describes nothing
    next_line_pragma: str = NEVER  # must stay the last comment before its code
    previous_line_pragma: str = NEVER  # must stay directly under its code
    head_pragma: str = NEVER  # works only at the top of the file
    detached_doc: str = NEVER  # documents the next definition, even across blank lines
    lone_doc: str = NEVER  # documents only if it opens a run of comments, and then takes in the run
    file_doc: str = NEVER  # is such a one, but of the whole file, and so of no code below a gap
    unsafe_in_label: str = NEVER
    # Rewrites a run of comment lines that are in a style of its own, for labels and descriptions.
    plain_comment: Callable[[list[str]], list[str]] = list
    head: str = NEVER  # all but comments that may stand above the first section
    hazards: tuple[Hazard, ...] = ()  # a file that shows one gets a sidecar and no markers
    opens_with_children: bool = False  # as a query does with its CTEs
    indented: bool = False  # blocks are made by indentation
    padding: Padding | None = None
    # Where any comment is documentation: of a top-level declaration that it touches, or of the
    # next definition even across blank lines. Markers then keep apart from it.
    doc_comment_attachment: Literal["touching", "nearest", None] = None
    documents_members: bool = False  # a touching comment does so at any depth
    aligns_comments: bool = False  # the formatter lines a comment up with one beside code above it
    pads_last_end: bool = False  # it wants a blank line between text and a file's last comment
    pads_spaced_ends: bool = False  # and under the code that a scanner lists as `spaced`
    members: str = "Definitions"  # what a top-level group calls its contents
    plain: str = ""  # and what it is called if nothing in it has a name
    declared_encoding: Callable[[bytes], str | None] | None = None
    validator: Validator | None = None
    size_limit: SizeLimit = field(default_factory=SizeLimit)
    # For a scanner: rows to read otherwise, where a line that frames other code has been lost.
    stand_ins: Callable[[list[str]], dict[int, str]] | None = None
    view: Callable[[Text], Text] | None = None  # the text to read, where that is not the file's own

    @property
    def is_document(self) -> bool:
        return not self.comments

    @property
    def pads_starts(self) -> bool:
        return self.doc_comment_attachment is not None or self.lone_doc != NEVER

    @property
    def pads_ends(self) -> bool:
        docs_touch = self.doc_comment_attachment == "touching"
        return bool(self.padding or docs_touch or self.aligns_comments or self.pads_spaced_ends)

    def keeps_markers_apart(self, indent: str) -> bool:
        """Whether a marker at this indent would document the code that it touches."""
        return self.doc_comment_attachment == "touching" and (self.documents_members or not indent)


def overwriting(*gaps: tuple[bytes, bytes]) -> Callable[[bytes], bytes]:
    """Preprocessing that overwrites each pattern's last group with its fill, and then spaces."""

    def preprocess(data: bytes) -> bytes:
        processed = bytearray(data)
        for pattern, fill in gaps:
            for found in re.finditer(pattern, data):
                first, stop = found.span(found.re.groups)
                rest = data[first + len(fill) : stop]
                processed[first:stop] = fill + re.sub(rb".", b" ", rest)
        return bytes(processed)

    return preprocess


def declared_by(pattern: bytes) -> Callable[[bytes], str | None]:
    """Reads an encoding's name from the start of a file, if Python knows it."""

    def declared(data: bytes) -> str | None:
        try:
            name = codecs.lookup((re.match(pattern, data[:1024]) or [b"", b"?"])[1].decode()).name
        except LookupError:
            return None
        # The declaration was read as ASCII, so the file is not in UTF-16, whatever it says.
        return None if name.startswith(("utf-16", "utf-32", "ascii")) else name

    return declared


LARGE_BLOCK = 10
Offsets = tuple[int, int]


@dataclass(slots=True, eq=False)
class Block:
    """A range of the source. One with no title is a plain statement."""

    start: int
    stop: int
    kind: str = "statement"  # or head, import or frame, if it has no title
    title: str = ""
    word: str = ""  # its name, if that is not the title
    role: Role = Role.DEFINITION
    least_lines: int = 1  # to be given a number
    top: bool = False
    markable: bool = True
    summary: str = ""
    children: list["Block"] = field(default_factory=list)
    content: tuple[int, int, Language] | None = None  # code in another language


@dataclass(slots=True)
class Scanned:
    blocks: list[Block] = field(default_factory=list)  # every statement at the top level
    comments: list[Offsets] = field(default_factory=list)
    closed: list[Offsets] = field(default_factory=list)  # no line may be put inside these
    bound: list[Offsets] = field(default_factory=list)  # nor these, which may hold comments
    spaced: list[int] = field(default_factory=list)  # a comment under these needs a blank line
    calls: list[tuple[int, Block]] = field(default_factory=list)
    ends_in_text: bool = False  # to which a final newline would be added


def broken(source: str, offset: int, cause: str) -> RefusedError:
    return grammar_fault(source.count("\n", 0, offset) + 1, cause)
