"""What `refs`, `map` and `graph` return."""

from dataclasses import dataclass
from typing import NamedTuple

from itemise.core.show_results import Message


@dataclass(frozen=True, slots=True, kw_only=True)
class Reference:
    path: str
    line: int
    column: int  # from 1
    text: str  # the line of code
    address: str | None  # of the section that holds it; None where a file has no sections
    name: str  # of the definition that holds it; empty at the top level
    kind: str  # call, import, inherit, override or mention; or definition
    sure: bool
    target: str  # the qualified name of what is used
    depth: int  # 1 for a use of what was asked for, 2 for a use of its caller, and so on


@dataclass(frozen=True, slots=True, kw_only=True)
class Uses:
    definitions: tuple[Reference, ...]
    references: tuple[Reference, ...]
    unparsed: tuple[Message, ...] = ()  # files in which no use of the name could be ruled out
    stopped_at: int | None = None  # the last depth, if a search for tests became too wide
    undefined: tuple[str, ...] = ()  # the names whose uses here lead to no definition
    unsearched: str | None = None  # a folder above, which looks like the real top of the project


@dataclass(frozen=True, slots=True, kw_only=True)
class MapEntry:
    path: str
    address: str | None  # of the section that is it, or holds it
    line: int
    name: str
    kind: str
    description: str
    used_by: int  # other files


@dataclass(frozen=True, slots=True, kw_only=True)
class ProjectMap:
    folders: tuple[tuple[str, int], ...]  # parts that cover the whole, with their numbers of files
    files: tuple[str, ...]
    definitions: tuple[MapEntry, ...]  # the most used first
    files_left_out: int
    definitions_left_out: int
    unparsed: tuple[Message, ...] = ()


class GraphEdge(NamedTuple):
    path: str
    line: int
    to_path: str
    to_line: int  # of the definition's name
    name: str
    kind: str  # call, import, inherit or mention
    sure: bool
    holder: str  # the definition round the use; empty at the top level
