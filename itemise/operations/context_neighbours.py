"""The lines in which `context` names the callers, callees and tests of the code that it shows."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, zip_longest

from itemise.core.context_results import ContextEntry, Relation
from itemise.operations.context_code import Candidate, size_of
from itemise.operations.neighbours import Candidates, callees_of, callers_of, ranked
from itemise.operations.project_graph import ProjectGraph
from itemise.workspace.ignore import is_test_file

_VERBS: dict[Relation, str] = {"caller": "calls", "test": "tests", "callee": "called by"}
_SHARE = 0.4  # of the room that is left, for each section in turn
_LEAST_ROOM = 80  # for a line; with less, the search for callers is not worth its time


def neighbour_entries(
    shown: Sequence[Candidate], project: ProjectGraph, spellings: Mapping[str, str], room: int
) -> tuple[list[ContextEntry], list[Candidate]]:
    """The entries, and the sections that have more neighbours or were not looked at.

    `spellings` says how to show some files, by their whole paths.
    """
    entries: list[ContextEntry] = []
    unfinished: list[Candidate] = []
    named = {candidate.entry().address for candidate in shown}
    for index, candidate in enumerate(shown):
        if room < _LEAST_ROOM:
            return entries, [*unfinished, *shown[index:]]
        share = max(room * max(_SHARE, 1 / (len(shown) - index)), min(room, 3 * _LEAST_ROOM))
        for entry in _neighbours(candidate, project, spellings):
            if entry.address in named:
                continue
            if (size := size_of(entry)) > share:
                unfinished.append(candidate)
                break
            share, room = share - size, room - size
            named.add(entry.address)
            entries.append(entry)
    return entries, unfinished


def _neighbours(
    candidate: Candidate, project: ProjectGraph, spellings: Mapping[str, str]
) -> Iterator[ContextEntry]:
    """A caller, a test and a callee in turn, so that a short list has some of each."""
    if (home := project.path_of(candidate.target.path)) is None:
        return
    callers = callers_of(project, home, candidate.place)
    kinds: dict[Relation, Candidates] = {
        "caller": {key: use for key, use in callers.items() if not is_test_file(key[0])},
        "test": {key: use for key, use in callers.items() if is_test_file(key[0])},
        "callee": callees_of(project, home, candidate.place),
    }
    turns = zip_longest(*([(kind, key) for key in ranked(kinds[kind], home)] for kind in kinds))
    for kind, (path, name) in filter(None, chain.from_iterable(turns)):
        line, is_sure = kinds[kind][path, name]
        if place := project.section_at(path, line):
            target = project.target(path)
            spelt = spellings.get(str(target.path), target.shown)
            yield ContextEntry(
                path=spelt,
                address=f"{spelt}#{place.number}",
                section=place.section,
                text=None,
                why=f"{_VERBS[kind]} {candidate.place.name}" + " (unsure)" * (not is_sure),
                relation=kind,
            )
