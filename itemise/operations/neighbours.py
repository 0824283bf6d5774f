"""The callers and callees of a section, from every file, as `show` names them."""

from collections import Counter
from dataclasses import replace

from itemise.analysis.file_index import IndexedSection
from itemise.core.show_results import Excerpt, Link
from itemise.operations.project_graph import ProjectGraph
from itemise.references.model import CALL, IMPORT, Edge
from itemise.workspace.ignore import is_test_file
from itemise.workspace.walk import Target

_MOST_NAMED = 8
_RUNS_WHEN_MENTIONED = ("function", "method", "property")  # as a callback, or by being read
_Candidates = dict[tuple[str, str], tuple[int, bool]]  # by path and name: a line, and if it is sure


def with_neighbours(
    excerpt: Excerpt, target: Target, section: IndexedSection, project: ProjectGraph
) -> Excerpt:
    path, graph = project.path_of(target.path), project.graph
    assert path is not None

    def is_outside(other: str, line: int) -> bool:
        return other != path or not section.start <= line <= section.end

    callers: _Candidates = {}
    callees: _Candidates = {}
    for symbol in project.symbols_of(path, section):
        for edge in filter(_runs_its_target, project.edges_reaching(symbol)):
            if is_outside(edge.path, edge.line):
                _add(
                    callers,
                    edge.path,
                    edge.holder.name if edge.holder else "",
                    edge.line,
                    edge.sure,
                )
    for edge in filter(_runs_its_target, graph.edges_from(path, section.start, section.end)):
        if is_outside(edge.target.path, edge.target.line):
            _add(callees, edge.target.path, edge.target.name, edge.target.line, edge.sure)
    # The plan knows the calls within a file in every language.
    numbered = {place.number: place for place in project.sections(path)}
    for found, numbers in ((callers, section.called_by), (callees, section.calls)):
        known = [line for (other, _), (line, _) in found.items() if other == path]
        for place in (numbered[number] for number in numbers if number in numbered):
            is_known = any(place.start <= line <= place.end for line in known)
            if not is_known and (found is callers or is_outside(path, place.start)):
                _add(found, path, place.name, place.start, True)
    return replace(
        excerpt,
        callers=_links(callers, path, project),
        callees=_links(callees, path, project),
        more_callers=max(0, len(callers) - _MOST_NAMED),
        more_callees=max(0, len(callees) - _MOST_NAMED),
        _searched_project=project.is_whole,
    )


def _runs_its_target(edge: Edge) -> bool:
    return edge.kind == CALL or (edge.kind != IMPORT and edge.target.kind in _RUNS_WHEN_MENTIONED)


def _add(found: _Candidates, path: str, name: str, line: int, is_sure: bool) -> None:
    first, was_sure = found.get((path, name), (line, False))
    found[path, name] = first, is_sure or was_sure


def _links(found: _Candidates, home: str, project: ProjectGraph) -> tuple[Link, ...]:
    """Sure before unsure and source before tests, with every file's first before any's second."""
    turns: Counter[str] = Counter()

    def rank(key: tuple[str, str]) -> tuple[bool, bool, int, bool]:
        turns[key[0]] += 1
        return not found[key][1], is_test_file(key[0]), turns[key[0]], key[0] != home

    chosen = sorted(found, key=rank)[:_MOST_NAMED]
    chosen.sort(key=lambda key: (key[0] != home, key[0], found[key][0]))
    project.load_sections(path for path, _ in chosen)
    return tuple(_link(project, path, name, *found[path, name]) for path, name in chosen)


def _link(project: ProjectGraph, path: str, name: str, line: int, is_sure: bool) -> Link:
    section = project.section_at(path, line)
    address = project.address_at(path, line) or f"{project.shown(path)}#L{line}"
    top_level = section.name if section and section.kind != "group" else "top level"
    return Link(address=address, name=name or top_level, sure=is_sure)
