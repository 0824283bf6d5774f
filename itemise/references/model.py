"""What the graph answers with.

Paths are posix strings from the project's top. Lines count from 1 and are lines on disk. A column
is the index of a name's first character in its line.
"""

from typing import NamedTuple

CALL, IMPORT, INHERIT, MENTION = "call", "import", "inherit", "mention"
OVERRIDE, DEFINITION = "override", "definition"


class Symbol(NamedTuple):
    """A definition."""

    path: str
    name: str  # qualified, as `list` gives it
    word: str  # as its uses spell it
    # function, method, property, class, interface, enum, type, namespace, variable or attribute
    kind: str
    line: int  # of the name
    column: int
    first: int  # with its decorators and overloads, but not the comments above it
    last: int
    signature: str  # such as "(self, amount) -> int", on one line; empty for a variable


class Edge(NamedTuple):
    """A name in code, and the definition that it means."""

    path: str
    line: int
    column: int
    target: Symbol
    holder: Symbol | None  # the innermost definition round the use
    kind: str  # call, import, inherit or mention
    sure: bool  # False for a guess


class Occurrence(NamedTuple):
    """A place that bears on a definition, or may."""

    path: str
    line: int
    column: int
    word: str  # as it is spelled there, which for an alias is not the definition's own name
    holder: Symbol | None
    kind: str  # as for an edge, or override, or definition
    sure: bool
    text: str  # the whole line
