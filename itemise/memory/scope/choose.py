"""Choosing a scope: from a request, and from the addresses, files and globs that are typed."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from itemise.analysis.addresses import is_file, join_words
from itemise.analysis.file_index import IndexedSection
from itemise.analysis.reader import Reader
from itemise.core.errors import AddressError, UsageError
from itemise.memory.scope.file import ScopeEntry
from itemise.memory.scope.violations import compiled_glob
from itemise.operations.find import find
from itemise.parsers.registry import EXTENSIONS
from itemise.workspace.walk import Paths, Target
from itemise.workspace.workers import cores

_IS_GLOB = re.compile(r"[*?]|^!|\{.*,.*\}").search
_SECTION = re.compile(r"[0-9.]+|[Ll][0-9]+|#?[\w$]+(\.#?[\w$]+)*(\(\))?").fullmatch


class Proposal(NamedTuple):
    target: Target
    place: IndexedSection
    calls: str | None  # the address that it is proposed for calling
    sure: bool = True

    @property
    def address(self) -> str:
        return f"{self.target.shown}#{self.place.number or self.place.name}"


def propose(request: str, paths: Paths, limit: int) -> list[Proposal]:
    """The likeliest sections, then their callers. A step stands for its function."""
    reader, chosen = Reader(), dict[str, Proposal]()
    for match in find(request, paths, limit=limit, jobs=cores()).results:
        section = match.section
        for target, place in reader.find(f"{match.path}#{section.number or section.name}"):
            if place.kind == "step":
                around = (p for p in reader.places(target) if p.start <= place.start <= p.end)
                place = [p for p in around if p.number and p.kind != "step"][-1]
            proposal = Proposal(target, place, None)
            chosen.setdefault(proposal.address, proposal)
    # A class matches because its methods do, and would bring all the others into scope.
    chosen = {key: p for key, p in chosen.items() if not any(_holds(p, q) for q in chosen.values())}
    for proposal in _callers(list(chosen.values()), reader) if chosen else ():
        chosen.setdefault(proposal.address, proposal)
    return list(chosen.values())


def _callers(proposals: list[Proposal], reader: Reader) -> list[Proposal]:
    """For each, all in its own file and the first few from others. The sure ones come first."""
    from itemise.operations import neighbours
    from itemise.operations.project_graph import MOST_FILES_UNASKED, ProjectGraph

    files, callers = [each.target.path for each in proposals], []
    with ProjectGraph(files, most_files=MOST_FILES_UNASKED, reader=reader, jobs=cores()) as project:
        for called in proposals:
            if (home := project.path_of(called.target.path)) is None:
                continue
            found = neighbours.callers_of(project, home, called.place)
            ranked = neighbours.ranked(found, home)
            others = [key for key in ranked if key[0] != home]
            for key in [key for key in ranked if key[0] == home] + others[: neighbours.MOST_NAMED]:
                line, is_sure = found[key]
                if place := project.section_at(key[0], line):
                    target = called.target if key[0] == home else project.target(key[0])
                    callers.append(Proposal(target, place, called.address, is_sure))
    return sorted(callers, key=lambda caller: not caller.sure)


def _holds(outer: Proposal, inner: Proposal) -> bool:
    is_within = outer.place.start <= inner.place.start and inner.place.end <= outer.place.end
    return is_within and outer.target == inner.target and outer.place.start < inner.place.start


def entries_named(words: Sequence[str], top: Path, why: str = "") -> list[ScopeEntry]:
    entries: list[ScopeEntry] = []
    reader = Reader()
    for word in _joined(words):
        if _is_path(word):
            entries.append(ScopeEntry(_from_top(word, top), why=why))
        elif _is_glob(word):
            # As in .gitignore, a pattern with no slash matches at any depth.
            pattern = _from_top(word if "/" in word else f"**/{word}", top)
            entries.append(ScopeEntry(glob=pattern + "/" * word.endswith("/"), why=why))
            compiled_glob(entries[-1].glob)
        else:
            for target, place in reader.find(word):
                if place.number is None:
                    raise AddressError(f"{word}: has no section of its own; name the one around it")
                path = _from_top(target.path, top)
                entries.append(ScopeEntry(path, place.number, place.name, place.shape, why=why))
    return list(dict.fromkeys(entries))


def _joined(words: Sequence[str]) -> Iterator[str]:
    """`path 2.1` is a section, as elsewhere, but here a file may also stand for itself."""
    run: list[str] = []
    for word in words:
        if not (run and _SECTION(word) and not _is_path(word)):
            yield from join_words(run)
            run = []
        if os.path.isdir(word) or (not is_file(word) and (_is_path(word) or _is_glob(word))):
            yield word
        else:
            run.append(word)
    yield from join_words(run)


def _is_path(word: str) -> bool:
    """A file that is yet to be made is known by its slash or its extension."""
    if os.path.lexists(word):
        return True
    suffix = os.path.splitext(word)[1]  # noqa: PTH122
    is_known = suffix in EXTENSIONS or suffix in (".md", ".json", ".txt", ".rst")
    looks_so = is_known or bool(re.search(r"/|^\.|^(Make|Docker|Gem|Rake|Just)file$", word))
    return looks_so and not re.search("[#:]", word) and not _IS_GLOB(word)


def _is_glob(word: str) -> bool:
    return bool(_IS_GLOB(word)) and not re.search("#|::", word)


def _from_top(path: str | Path, top: Path) -> str:
    real = Path(os.path.realpath(path))
    if not real.is_relative_to(top):
        raise UsageError(f"{path}: is outside the project")
    return real.relative_to(top).as_posix()
