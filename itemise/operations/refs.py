"""`refs`: every use of a definition, and the callers above those."""

import re
from collections.abc import Iterable, Iterator
from itertools import count

from itemise.core.errors import UnknownAddressError, UsageError
from itemise.core.reference_results import Reference, Uses
from itemise.operations.definitions import definitions_at, file_in, path_and_name
from itemise.operations.project_graph import ProjectGraph
from itemise.references.model import CALL, DEFINITION, IMPORT, Occurrence, Symbol
from itemise.workspace.ignore import is_test_file
from itemise.workspace.project import wider_folder
from itemise.workspace.workers import Progress

# With no depth given, the search for tests stops where it would follow more callers than this.
_WIDEST_LEVEL = 150
_LONGEST_LINE = 500
_Found = tuple[Occurrence, Symbol, int]  # a use, what it is a use of, and its depth


def refs(
    addresses: str | Iterable[str],
    *,
    depth: int | None = None,
    tests: bool = False,
    unresolved: bool = False,
    cache: bool = True,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Uses:
    """Every use of the definitions at these addresses, in any file of the project.

    A use of the name that cannot be ruled out is included, and is not `sure`. A `depth` above 1
    adds the callers of the callers. `tests` keeps to the uses in tests, at any depth unless one is
    given. Raises AddressError for an address that names no definition, or more than one.

    A name that has lost its definition gives the uses that are left. `unresolved` asks for those
    even if something else still has the name.
    """
    given = [addresses] if isinstance(addresses, str) else list(addresses)
    if depth is not None and depth < 1:
        raise UsageError(f"depth must be at least 1, not {depth}")
    around = [file for address in given for file in file_in(address)]
    with ProjectGraph(around, texts=True, cache=cache, jobs=jobs, progress=progress) as project:
        targets: list[Symbol] = []
        found: list[_Found] = []
        for address in dict.fromkeys(given):
            if unresolved:
                found += _left_over(project, address, is_asked=True)
                continue
            try:
                overloads = definitions_at(project, address)
            except UnknownAddressError:
                if not (left := _left_over(project, address, is_asked=False)):
                    raise
                found += left
            else:
                targets += (new := [target for target in overloads if target not in targets])
                found += _uses_of_any(project, new)
        definitions = [each for each in found if each[0].kind == DEFINITION]
        found = [each for each in found if each[0].kind != DEFINITION]
        above, stopped_at = _callers_above(project, targets, depth or (None if tests else 1))
        seen = {use[:3] for use, _, _ in found}
        found += [each for each in above if each[0][:3] not in seen]
        found = [each for each in found if not tests or _is_in_test(each[0])]
        project.load_sections(use.path for use, _, _ in (*definitions, *found))
        return Uses(
            definitions=tuple(_reference(project, *each) for each in definitions),
            references=tuple(_reference(project, *each) for each in found),
            unparsed=project.unparsed(),
            stopped_at=stopped_at,
            undefined=tuple(dict.fromkeys(t.name for _, t, _ in found if not t.path)),
            unsearched=wider_folder(project.top),
        )


def _left_over(project: ProjectGraph, address: str, *, is_asked: bool) -> list[_Found]:
    """The uses of a name that lead to no definition, and the definitions that it still has."""
    from itemise.operations.changed_files import deleted_files

    word = path_and_name(address)[1].removesuffix("()").rpartition(".")[2]
    if not re.fullmatch(r"(?!\d)[#@]?[\w$]+[?!]?", word):
        if is_asked:
            raise UsageError(f"{address}: is not a name, which unresolved uses are looked for by")
        return []
    graph = project.graph
    in_code = graph.unresolved(word, filter(None, map(project.path_of, deleted_files(project.top))))
    if not (is_asked or any(use.sure for use in in_code) or (in_code and not graph.named(word))):
        return []  # it is more likely a slip in the address
    uses = {use[:3]: use for use in (*graph.unexplained(word), *in_code) if "\0" not in use.text}
    for each in graph.named(word):
        place, text = (each.path, each.line, each.column), graph.lines(each.path)[each.line - 1]
        uses[place] = Occurrence(*place, word, each, DEFINITION, True, text)
    nowhere = Symbol("", word, word, "", 0, 0, 0, 0, "")
    return [(uses[place], nowhere, 1) for place in sorted(uses)]


def _uses_of_any(project: ProjectGraph, overloads: list[Symbol]) -> list[_Found]:
    """A call that may mean any of several overloads is listed once."""
    found = [(use, target, 1) for target in overloads for use in _uses(project, target)]
    if len(overloads) < 2:
        return found
    surest = {each[0][:3]: each for each in sorted(found, key=lambda each: each[0].sure)}
    return [surest[place] for place in sorted(surest)]


def _uses(project: ProjectGraph, target: Symbol) -> Iterator[Occurrence]:
    graph = project.graph
    uses = graph.uses(target)
    # A constructor is called by its class's name.
    spelled = {use[:3] for use in uses}
    for use in (*uses, *(use for use in _in_code(project, target) if use[:3] not in spelled)):
        if use[:3] == (target.path, target.line, target.column):
            yield use._replace(kind=DEFINITION, sure=True)
        elif "\0" not in use.text:  # the file is binary
            yield use


def _in_code(project: ProjectGraph, target: Symbol) -> Iterator[Occurrence]:
    lines: dict[str, list[str]] = {}
    for edge in project.edges_reaching(target):
        if edge.path not in lines:
            lines[edge.path] = project.graph.lines(edge.path)
        text = lines[edge.path][edge.line - 1]
        yield Occurrence(*edge[:3], edge.target.word, *edge[4:], text)


def _callers_above(
    project: ProjectGraph, targets: list[Symbol], depth: int | None
) -> tuple[list[_Found], int | None]:
    """The uses beyond depth 1, and the last depth that was searched if the search was cut short."""
    found: dict[tuple[str, int, int], _Found] = {}
    level, seen = dict.fromkeys(targets, True), set(targets)
    for step in count(1) if depth is None else range(1, depth + 1) if depth > 1 else ():
        if not level or (depth is None and len(level) > _WIDEST_LEVEL):
            return list(found.values()), step - 1 if level else None
        above: dict[Symbol, bool] = {}
        for target, is_sure in level.items():
            for use in (use for use in _in_code(project, target) if use.kind != IMPORT):
                use = use._replace(sure=use.sure and is_sure)
                if step > 1:
                    found.setdefault(use[:3], (use, target, step))
                # Whoever mentions a class does not run all that its body holds.
                is_followed = use.holder and (use.kind == CALL or use.holder.kind != "class")
                if use.holder and is_followed and use.holder not in seen:
                    above[use.holder] = use.sure or above.get(use.holder, False)
        level = above
        seen.update(above)
    return list(found.values()), None


def _is_in_test(use: Occurrence) -> bool:
    """Rust keeps its tests in a module beside the code."""
    name = use.holder.name if use.holder else ""
    return is_test_file(use.path) or (use.path.endswith(".rs") and "tests" in name.split(".")[:-1])


def _reference(project: ProjectGraph, use: Occurrence, target: Symbol, depth: int) -> Reference:
    section = project.section_at(use.path, use.line)
    start = 0 if len(use.text) <= _LONGEST_LINE else max(0, use.column - _LONGEST_LINE // 5)
    is_named = section and section.kind != "group"
    return Reference(
        path=project.shown(use.path),
        line=use.line,
        column=use.column + 1,
        text=use.text[start : start + _LONGEST_LINE],
        address=project.address_at(use.path, use.line),
        name=section.name if section and is_named else use.holder.name if use.holder else "",
        kind=use.kind,
        sure=use.sure,
        target=target.name,
        depth=depth,
    )
