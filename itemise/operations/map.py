"""`map`: the project at a glance, within a number of bytes."""

import marshal
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from heapq import merge
from itertools import chain, islice
from typing import NamedTuple

from itemise.core.errors import UsageError
from itemise.core.reference_results import MapEntry, ProjectMap
from itemise.operations.project_graph import ProjectGraph, walked_project
from itemise.parsers.registry import EXTENSIONS, LATER_LANGUAGES
from itemise.references.graph import Graph
from itemise.references.model import Symbol
from itemise.references.ranking import Ranks
from itemise.reports.map import entry_line, file_line, folder_line, map_lines
from itemise.workspace.ignore import is_product
from itemise.workspace.walk import Paths
from itemise.workspace.workers import Progress

LEAST_BUDGET = 200
_OVERVIEW_SHARE = 0.12
_NEXT_IN_FILE = 0.7  # each further definition of a file counts for less, so that more files show
_IN_TEST = 0.05
_DETAIL = 0.25  # an attribute or a private name says little of what the project is
_LEAST_SPLIT = 20  # files in a folder that the overview looks into
_BATCH = 40  # files whose sections are read together
_MISSES = 20  # candidates in a row that do not fit, after which the map is full
_Scored = tuple[float, Symbol, int]  # the last is how many other files use it


class _Candidate(NamedTuple):
    score: float
    path: str
    symbol: Symbol | None = None  # None stands for the file alone
    used_by: int = 0


def project_map(
    paths: Paths = ".",
    *,
    budget: int = 8000,
    cache: bool = True,
    jobs: int = 1,
    progress: Progress | None = None,
) -> ProjectMap:
    """The folders, files and most used definitions under `paths`, as many as print in `budget`."""
    if budget < LEAST_BUDGET:
        raise UsageError(f"budget must be at least {LEAST_BUDGET} bytes, not {budget}")
    with walked_project(paths, cache=cache, jobs=jobs, progress=progress) as (project, files):
        graph = project.graph
        resolved = [path for path in files if graph.resolves(path)]
        batches, count, unparsed = graph.remembered(
            "map", resolved, lambda: _packed_candidates(graph, resolved)
        )
        others = [path for path in files if not graph.resolves(path)]
        project.load_sections(path for path in others if _has_definitions(graph.extension(path)))
        listed = [each for path in others for each in _in_file(path, _top_sections(project, path))]
        empty = ProjectMap(
            folders=_overview(list(map(project.shown, files)), budget * _OVERVIEW_SHARE),
            files=(),
            definitions=(),
            files_left_out=len(files),
            definitions_left_out=count + sum(each.symbol is not None for each in listed),
            unparsed=tuple(project.target(path).say(text, line) for path, text, line in unparsed),
        )
        candidates = merge(_unpacked(batches), sorted(listed, key=_best_first), key=_best_first)
        return _filled(empty, project, candidates, budget - _size(*map_lines(empty)))


def _best_first(candidate: _Candidate) -> tuple[float, str]:
    return -candidate.score, candidate.path


def _packed_candidates(graph: Graph, files: list[str]) -> object:
    """In batches, of which a map unpacks the first few; their number; and what did not parse."""
    ranks = graph.ranks()
    found = [each for path in files for each in _in_file(path, _ranked(graph, path, ranks))]
    found.sort(key=_best_first)
    rows = [(score, path, symbol and tuple(symbol), used) for score, path, symbol, used in found]
    batches = [marshal.dumps(rows[start : start + 100]) for start in range(0, len(rows), 100)]
    unparsed = [(message.path, message.text, message.line) for message in graph.unparsed()]
    return batches, sum(each.symbol is not None for each in found), unparsed


def _unpacked(batches: list[bytes]) -> Iterator[_Candidate]:
    for score, path, symbol, used_by in chain.from_iterable(map(marshal.loads, batches)):
        yield _Candidate(score, path, symbol and Symbol(*symbol), used_by)


def _ranked(graph: Graph, path: str, ranks: Ranks) -> Iterator[_Scored]:
    for symbol in graph.definitions(path):
        score, used_by = ranks.get((path, symbol.name), (0, 0))
        if symbol.kind == "attribute" or symbol.word.startswith(("_", "#")):
            score *= _DETAIL
        if used_by or symbol.kind not in ("variable", "attribute"):
            # With no use to go by, the longer and the less nested come first.
            size = min(symbol.last - symbol.first + 1, 500) / 10_000
            yield score + size / (1 + 3 * symbol.name.count(".")), symbol, used_by


def _in_file(path: str, scored: Iterable[_Scored]) -> Iterator[_Candidate]:
    standing = 1 if is_product(path) else _IN_TEST
    best = {each[1].name: each for each in sorted(scored, key=lambda each: each[0])}
    for place, (score, symbol, used_by) in enumerate(sorted(best.values(), reverse=True)):
        yield _Candidate(score * standing * _NEXT_IN_FILE ** min(place, 12), path, symbol, used_by)
    yield _Candidate(0.02 * standing, path)


def _has_definitions(extension: str | None) -> bool:
    """Shell, SQL and the later languages have them, though nothing says who uses them."""
    return (
        extension in (".sh", ".bash", ".sql") or EXTENSIONS.get(extension or "") in LATER_LANGUAGES
    )


def _top_sections(project: ProjectGraph, path: str) -> Iterator[_Scored]:
    for s in project.sections(path) if _has_definitions(project.graph.extension(path)) else ():
        if s.number and s.kind not in ("group", "step"):
            yield 0.01, Symbol(path, s.name, s.name, s.kind, s.start, 0, s.start, s.end, ""), 0


def _filled(
    empty: ProjectMap, project: ProjectGraph, candidates: Iterator[_Candidate], room: int
) -> ProjectMap:
    files: dict[str, None] = {}
    folders: set[str] = set()
    entries: list[MapEntry] = []
    misses = 0
    for _, path, symbol, used_by in _with_sections_ready(candidates, project):
        shown = project.shown(path)
        entry = symbol and _entry(project, symbol, used_by)
        lines = [entry_line(entry)] if entry else []
        lines += [file_line(shown)] * (shown not in files)
        lines += [folder_line(shown)] * (folder_line(shown) not in folders)
        if _size(*lines) > room:
            if (misses := misses + 1) > _MISSES:
                break
            continue
        room -= _size(*lines)
        files[shown] = None
        folders.add(folder_line(shown))
        entries += [entry] if entry else []
    return replace(
        empty,
        files=tuple(sorted(files)),
        definitions=tuple(entries),
        files_left_out=empty.files_left_out - len(files),
        definitions_left_out=empty.definitions_left_out - len(entries),
    )


def _with_sections_ready(
    candidates: Iterator[_Candidate], project: ProjectGraph
) -> Iterator[_Candidate]:
    while batch := list(islice(candidates, _BATCH)):
        project.load_sections(each.path for each in batch if each.symbol)
        yield from batch


def _entry(project: ProjectGraph, symbol: Symbol, used_by: int) -> MapEntry:
    section = project.section_at(symbol.path, symbol.line)
    is_own = section and section.name.rpartition(".")[2] == symbol.word
    return MapEntry(
        path=project.shown(symbol.path),
        address=project.address_at(symbol.path, symbol.line),
        line=symbol.line,
        name=symbol.name,
        kind=symbol.kind,
        description=section.description if section and is_own else "",
        used_by=used_by,
    )


def _overview(files: list[str], room: float) -> tuple[tuple[str, int], ...]:
    """The largest folder is split into its own for as long as they fit."""
    parts = {"": files}
    whole: set[str] = set()
    while splittable := {f for f in parts.keys() - whole if not f or len(parts[f]) >= _LEAST_SPLIT}:
        folder = max(sorted(splittable), key=lambda each: len(parts[each]))
        inner: dict[str, list[str]] = {}
        for file in parts[folder]:
            name, slash, _ = file.removeprefix(folder).partition("/")
            inner.setdefault(folder + (name + slash) * bool(slash), []).append(file)
        whole.add(folder)
        split = {name: held for name, held in parts.items() if name != folder} | inner
        if sum(_size(f"{name} {len(held):,},") for name, held in split.items()) <= room:
            parts = split
    sizes = Counter({folder or "./": len(held) for folder, held in parts.items()})
    return tuple(sorted(sizes.items()))


def _size(*lines: str) -> int:
    return sum(len(line.encode(errors="replace")) + 1 for line in lines)
