"""The vocabulary in which a language is defined. docs/design.md lists the query's captures."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol


class Judge(Protocol):
    """A parser with more authority than the grammar."""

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


@dataclass(frozen=True, slots=True)
class Gap:
    """Valid syntax that the grammar lacks. If a parse fails, it is tried again with the pattern's
    last group overwritten by `fill` and spaces, which moves no other byte."""

    pattern: bytes
    fill: bytes = b" "


@dataclass(frozen=True, eq=False)
class Language:
    name: str
    extensions: tuple[str, ...]
    grammar: str  # "module:function"
    queries: tuple[str, ...]
    comment: str
    # Node types: those whose children run in order, and others whose children may take a marker.
    bodies: frozenset[str]
    containers: frozenset[str]
    # Node types that an assigned value may be, and those to look through on the way to one.
    literals: frozenset[str]
    transparent: frozenset[str]
    receivers: frozenset[str]  # names for "this object"
    pragma: re.Pattern[str]  # a comment that speaks to a tool, and so describes nothing
    next_line_pragma: re.Pattern[str]
    head_pragma: re.Pattern[str]  # a comment that works only at the top of the file
    unsafe_in_label: re.Pattern[str]
    indented: bool = False  # blocks are made by indentation
    padding: Padding | None = None
    declared_encoding: Callable[[bytes], str | None] | None = None
    judge: Judge | None = None
    grammar_gaps: tuple[Gap, ...] = ()
