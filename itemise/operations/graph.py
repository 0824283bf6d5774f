"""`graph`: the edges from some files, or those round one definition."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from itemise.core.errors import UsageError
from itemise.core.reference_results import GraphEdge
from itemise.core.show_results import Message
from itemise.operations.definitions import definitions_at, file_in
from itemise.operations.project_graph import ProjectGraph, walked_project
from itemise.references.model import Edge, Symbol
from itemise.workspace.workers import Progress


class Edges(NamedTuple):
    edges: list[GraphEdge]
    unparsed: tuple[Message, ...]
    centre: tuple[str, str] | None = None  # the path and name of the definition that was asked for


def graph(words: Sequence[str], *, cache: bool, jobs: int, progress: Progress | None) -> Edges:
    """`words` are paths, or one address."""
    if (
        len(words) == 1
        and not os.path.lexists(words[0])
        and ("#" in words[0] or "/" not in words[0])
    ):
        return _round(words[0], cache, jobs)
    if address := next((w for w in words if "#" in w and not os.path.lexists(w)), None):
        raise UsageError(f"{address}: give one address alone, or else files and folders")
    with walked_project(words or ".", cache=cache, jobs=jobs, progress=progress) as walked:
        project, files = walked
        project.graph.load(files)
        edges = [_shown(project, edge) for path in files for edge in project.graph.edges_from(path)]
        return Edges(edges, project.unparsed())


def _round(address: str, cache: bool, jobs: int) -> Edges:
    with ProjectGraph(file_in(address), cache=cache, jobs=jobs) as project:
        symbols = definitions_at(project, address)
        centre = project.shown(symbols[0].path), symbols[0].name
        edges = [edge for symbol in symbols for edge in _crossing(project, symbol)]
        return Edges([_shown(project, edge) for edge in edges], project.unparsed(), centre)


def _crossing(project: ProjectGraph, symbol: Symbol) -> Iterator[Edge]:
    def is_inside(path: str, line: int) -> bool:
        return path == symbol.path and symbol.first <= line <= symbol.last

    towards = project.graph.edges_to(symbol)
    yield from (edge for edge in towards if not is_inside(edge.path, edge.line))
    for edge in project.graph.edges_from(symbol.path, symbol.first, symbol.last):
        if not is_inside(edge.target.path, edge.target.line):
            yield edge._replace(holder=symbol)


def _shown(project: ProjectGraph, edge: Edge) -> GraphEdge:
    target = edge.target
    place = project.shown(edge.path), edge.line, project.shown(target.path), target.line
    return GraphEdge(
        *place, target.name, edge.kind, edge.sure, edge.holder.name if edge.holder else ""
    )
