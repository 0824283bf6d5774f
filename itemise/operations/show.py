"""`show`: the code of sections, with what they call and what calls them."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from itemise.analysis.addresses import ambiguous_between
from itemise.analysis.file_index import IndexedSection
from itemise.analysis.reader import Reader
from itemise.core.errors import AddressError, UnknownAddressError, UnknownFileError, UsageError
from itemise.core.settings import FOLDER
from itemise.core.show_results import Excerpt
from itemise.operations.neighbours import with_neighbours
from itemise.operations.project_graph import MOST_FILES_UNASKED, ProjectGraph
from itemise.parsers.registry import document_extension
from itemise.references.model import Symbol
from itemise.workspace.project import project_top
from itemise.workspace.walk import Target
from itemise.workspace.workers import Progress

_Shown = tuple[Target, IndexedSection, str | None]  # the last is the class that inherits it


def show(
    address: str, *, context: int = 0, budget: int | None = None, cache: bool = True
) -> tuple[Excerpt, ...]:
    """The section at `path#2.1`, `path#Class.method` or `path#L120`, as the file is now.

    There is more than one excerpt only for a name with several definitions, such as a property.
    What would print more than `budget` bytes is folded to its outline. Raises AddressError if
    there is no such section, or the file cannot be read.
    """
    excerpts, errors = show_each([address], context=context, budget=budget, cache=cache)
    if errors:
        raise errors[0]
    return tuple(excerpts)


def show_each(
    addresses: Iterable[str],
    *,
    context: int,
    budget: int | None,
    cache: bool,
    jobs: int = 1,
    progress: Progress | None = None,
) -> tuple[list[Excerpt], list[AddressError]]:
    if budget is not None and budget < 1:
        raise UsageError(f"budget must be at least 1, not {budget}")
    reader, errors = Reader(cache=cache, jobs=jobs, progress=progress), []
    found: list[_Shown] = []
    for address in addresses:
        try:
            found += sections_at(address, reader)
        except AddressError as error:
            errors.append(error)
    excerpts = [
        replace(reader.excerpt(target, place, context), inherited_by=subclass)
        for target, place, subclass in found
    ]
    excerpts = with_ledger([each[0] for each in found], excerpts, reader)
    # Nothing calls a part of a document.
    tops = [None if document_extension(t.path) else project_top(t.path.parent) for t, _, _ in found]
    for top in filter(None, dict.fromkeys(tops)):
        own = [index for index, each in enumerate(tops) if each == top]
        files = [found[index][0].path for index in own]
        try:
            with _project(files, reader) as project:
                for index in own:
                    excerpts[index] = with_neighbours(excerpts[index], *found[index][:2], project)
        except Exception as error:  # the code is still worth showing, even when the fault is ours
            for index in own:
                notice = found[index][0].say(f"its callers could not be found: {error!r}")
                notices = (notice, *excerpts[index]._notices)
                excerpts[index] = replace(excerpts[index], _notices=notices)
    if budget is not None:
        from itemise.reports.folding import within_budget

        excerpts = within_budget(excerpts, [reader.places(each[0]) for each in found], budget)
    for index, (target, _, _) in enumerate(found):
        if document_extension(target.path) == ".ipynb":
            from itemise.parsers.languages.notebook import without_gaps

            excerpts[index] = replace(excerpts[index], text=without_gaps(excerpts[index].text))
    return excerpts, errors


def with_ledger(targets: list[Target], excerpts: list[Excerpt], reader: Reader) -> list[Excerpt]:
    """With what the ledger has pinned to their code, where a project has one."""
    excerpts, tops = list(excerpts), [project_top(target.path.parent) for target in targets]
    for top in (top for top in set(tops) if os.path.isdir(top / FOLDER / "ledger")):
        from itemise.ledger.pinned import with_pinned

        own = [index for index, each in enumerate(tops) if each == top]
        pinned = with_pinned([(targets[index].path, excerpts[index]) for index in own], top, reader)
        for index, excerpt in zip(own, pinned, strict=True):
            excerpts[index] = excerpt
    return excerpts


def _project(files: list[Path], reader: Reader) -> ProjectGraph:
    return ProjectGraph(
        files,
        most_files=MOST_FILES_UNASKED,
        reader=reader,
        cache=reader.uses_cache,
        jobs=reader.jobs,
        progress=reader.progress,
    )


def sections_at(address: str, reader: Reader) -> list[_Shown]:
    try:
        return [(target, place, None) for target, place in reader.find(address)]
    except (UnknownAddressError, UnknownFileError):
        from itemise.analysis.nearest import no_such_section
        from itemise.operations.definitions import file_in

    with _project(file_in(address), reader) as project:
        if found := list(_in_graph(address, project, reader)):
            return found
    raise no_such_section(address)


def _in_graph(address: str, project: ProjectGraph, reader: Reader) -> Iterator[_Shown]:
    """An inherited member, or a definition in another folder or in a section of another name."""
    from itemise.operations.definitions import file_in, inherited, named, path_and_name

    path = next(map(project.path_of, file_in(address)), None)
    name = path_and_name(address)[1].removesuffix("()")
    subclass, members = inherited(project, name, path)
    members = list({s[:2]: s for s in members or named(project, name, path)}.values())
    members = [member for member in members if _sections_of(member, project)]
    if len(members) > 1:
        raise ambiguous_between(address, [f"{project.shown(s.path)}#{s.name}" for s in members])
    for member in members:
        owner = member.name.replace(".prototype.", ".").rpartition(".")[0]
        heir = subclass if subclass and owner not in ("", subclass) else None
        yield from ((project.target(member.path), p, heir) for p in _sections_of(member, project))


def _sections_of(symbol: Symbol, project: ProjectGraph) -> list[IndexedSection]:
    sections = project.sections(symbol.path)
    around = (place for place in sections if place.start <= symbol.line <= place.end)
    return [place for place in sections if place.name == symbol.name] or [
        place for place in around if symbol in project.symbols_of(symbol.path, place)
    ]
