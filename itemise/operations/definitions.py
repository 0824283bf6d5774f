"""The definitions in the graph that an address stands for."""

import re
from pathlib import Path

from itemise.analysis.addresses import ambiguous_between, path_and_selector, select
from itemise.analysis.nearest import no_such_file, no_such_section
from itemise.core.errors import AddressError, UnknownFileError
from itemise.operations.project_graph import ProjectGraph
from itemise.parsers.registry import document_extension
from itemise.references.model import Symbol

_LINE = re.compile(r"[Ll]([0-9]{1,9})")
# In JavaScript, a function may have a prototype and a variable may hold an object with methods.
_TYPES = ("class", "interface", "enum", "function", "variable")


def file_in(address: str) -> list[Path]:
    """The file that the address names, if it names one."""
    try:
        path = path_and_selector(address)[0]
    except UnknownFileError as error:
        raise no_such_file(error, address) from None
    return [Path(path).resolve()] if path else []


def definition_at(project: ProjectGraph, address: str) -> Symbol:
    """Unlike a section, it may be a variable, or stand in a file that does not parse."""
    file, selector = path_and_selector(address)
    path = file and project.path_of(Path(file).resolve())
    if file and not path:
        raise AddressError(f"{address}: is in another project than the first address")
    if file and document_extension(Path(file)):
        raise AddressError(f"{address}: is in a document, which defines nothing that code can use")
    name = selector.removesuffix("()")
    found = named(project, name, path) or inherited(project, name, path)[1]
    if path and not found:
        found = _of_section(project, address, selector, path)
    if not found:
        raise no_such_section(address)
    found = list({symbol[:2]: symbol for symbol in reversed(found)}.values())[::-1]
    for root in found if len(found) > 1 else ():
        # A method and its overrides are one answer.
        if all(other is root or root in project.graph.overridden(other) for other in found):
            return root
    if len(found) > 1:
        raise ambiguous_between(address, [f"{project.shown(s.path)}#{s.name}" for s in found])
    return found[0]


def inherited(project: ProjectGraph, name: str, path: str | None) -> tuple[str, list[Symbol]]:
    """For `Class.member`: the class's name, and the member that it gets from a base."""
    owner, _, word = name.rpartition(".")
    classes = [s for s in named(project, owner, path) if s.kind in _TYPES] if owner else []
    members = {project.graph.member(symbol, word): symbol.name for symbol in classes}
    found = [member for member in members if member]
    return members[found[0]] if found else "", found


def named(project: ProjectGraph, name: str, path: str | None) -> list[Symbol]:
    word = name.rpartition(".")[2]
    if not word or word.isdigit():
        return []
    symbols = project.graph.definitions(path) if path else project.graph.named(word)
    exact = [symbol for symbol in symbols if symbol.name == name]
    found = exact or [symbol for symbol in symbols if _dotted(symbol).endswith(f".{name}")]
    # An alias or an attribute of the same name should not hide the real thing.
    return [symbol for symbol in found if symbol.kind not in ("variable", "attribute")] or found


def _dotted(symbol: Symbol) -> str:
    """With its module, as in `.src.flask.app.Flask.run`."""
    module = symbol.path.rpartition(".")[0].removesuffix("/__init__").replace("/", ".")
    return f".{module}.{symbol.name}"


def _of_section(project: ProjectGraph, address: str, selector: str, path: str) -> list[Symbol]:
    graph = project.graph
    if (line := _LINE.fullmatch(selector)) and (holder := graph.holder(path, int(line[1]))):
        return [holder]
    found = []
    for section in select(selector, project.sections(path)):
        if section.kind == "step":
            section = project.section_at(path, section.start) or section
        if section.kind in ("group", "step"):
            inside = (s for s in graph.definitions(path) if section.start <= s.line <= section.end)
            names = ", ".join([symbol.name for symbol in inside][:8])
            raise AddressError(
                f"{address}: is not one definition" + f"; it has {names}" * bool(names)
            )
        # Where references are not resolved, the name can still be looked for as a word.
        word, lines = section.name.rpartition(".")[2], graph.lines(path)
        span = range(section.start, section.end + 1)
        first = next((n for n in span if word in lines[n - 1]), section.start)
        place = first, max(0, lines[first - 1].find(word)), section.start, section.end
        by_word = Symbol(path, section.name, word, section.kind, *place, "")
        found += project.symbols_of(path, section) or [by_word]
    return found
