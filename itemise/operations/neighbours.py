"""The callers and callees of a section, from every file, as `show` and `diff` name them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from itemise.analysis.file_index import IndexedSection
from itemise.core.show_results import Excerpt, Link
from itemise.operations.project_graph import ProjectGraph
from itemise.references.model import CALL, IMPORT, Edge
from itemise.workspace.ignore import is_test_file
from itemise.workspace.walk import Target

MOST_NAMED = 8
_RUNS_WHEN_MENTIONED = ("function", "method", "property")  # as a callback, or by being read
Candidates = dict[tuple[str, str], tuple[int, bool]]  # by path and name: a line, and if it is sure


def with_neighbours(
    excerpt: Excerpt, target: Target, section: IndexedSection, project: ProjectGraph
) -> Excerpt:
    path = project.path_of(target.path)
    assert path is not None
    callers = callers_of(project, path, section)
    callees = callees_of(project, path, section)
    return replace(
        excerpt,
        callers=links(callers, path, project),
        callees=links(callees, path, project),
        more_callers=max(0, len(callers) - MOST_NAMED),
        more_callees=max(0, len(callees) - MOST_NAMED),
        _searched_project=project.is_whole,
    )


def callees_of(project: ProjectGraph, path: str, section: IndexedSection) -> Candidates:
    callees: Candidates = {}
    for edge in filter(runs_its_target, project.graph.edges_from(path, section.start, section.end)):
        if _is_outside(section, path, edge.target.path, edge.target.line):
            add(callees, edge.target.path, edge.target.name, edge.target.line, edge.sure)
    for place in _planned(project, path, section.calls, callees):
        if _is_outside(section, path, path, place.start):
            add(callees, path, place.name, place.start, True)
    return callees


def callers_of(project: ProjectGraph, path: str, section: IndexedSection) -> Candidates:
    found: Candidates = {}
    for symbol in project.symbols_of(path, section):
        for edge in filter(runs_its_target, project.edges_reaching(symbol)):
            if _is_outside(section, path, edge.path, edge.line) and not _declares(project, edge):
                add(found, edge.path, edge.holder.name if edge.holder else "", edge.line, edge.sure)
    for place in _planned(project, path, section.called_by, found):
        add(found, path, place.name, place.start, True)
    return found


def _declares(project: ProjectGraph, edge: Edge) -> bool:
    """A prototype mentions its function, but does not call it."""
    others = project.graph.definitions(edge.path) if edge.kind != CALL else ()
    return any((other.line, other.column) == (edge.line, edge.column) for other in others)


def _planned(
    project: ProjectGraph, path: str, numbers: Iterable[str], found: Candidates
) -> list[IndexedSection]:
    """The plan knows the calls within a file in every language. These are not yet in `found`."""
    numbered = {place.number: place for place in project.sections(path)}
    known = [line for (other, _), (line, _) in found.items() if other == path]
    places = (numbered[number] for number in numbers if number in numbered)
    return [place for place in places if not any(place.start <= n <= place.end for n in known)]


def _is_outside(section: IndexedSection, home: str, path: str, line: int) -> bool:
    return path != home or not section.start <= line <= section.end


def runs_its_target(edge: Edge) -> bool:
    return edge.kind == CALL or (edge.kind != IMPORT and edge.target.kind in _RUNS_WHEN_MENTIONED)


def add(found: Candidates, path: str, name: str, line: int, is_sure: bool) -> None:
    first, was_sure = found.get((path, name), (line, False))
    found[path, name] = first, is_sure or was_sure


def ranked(found: Candidates, home: str) -> list[tuple[str, str]]:
    """Sure before unsure and source before tests, with every file's first before any's second."""
    turns: Counter[str] = Counter()

    def rank(key: tuple[str, str]) -> tuple[bool, bool, int, bool]:
        turns[key[0]] += 1
        return not found[key][1], is_test_file(key[0]), turns[key[0]], key[0] != home

    return sorted(found, key=rank)


def links(found: Candidates, home: str, project: ProjectGraph) -> tuple[Link, ...]:
    chosen = ranked(found, home)[:MOST_NAMED]
    chosen.sort(key=lambda key: (key[0] != home, key[0], found[key][0]))
    project.load_sections(path for path, _ in chosen)
    return tuple(_link(project, path, name, *found[path, name]) for path, name in chosen)


def _link(project: ProjectGraph, path: str, name: str, line: int, is_sure: bool) -> Link:
    section = project.section_at(path, line)
    address = project.address_at(path, line) or f"{project.shown(path)}#L{line}"
    top_level = section.name if section and section.kind != "group" else "top level"
    return Link(address=address, name=name or top_level, sure=is_sure)
