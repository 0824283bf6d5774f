"""Weighing the words of one file's sections. `benchmarks/finding.py` judges the numbers here."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from itemise.analysis.file_index import FileRecord
from itemise.core.model import Role
from itemise.parsers.registry import DOCUMENTS
from itemise.search.compounds import CompoundSplitter
from itemise.search.index_format import IndexWriter
from itemise.search.words import identifiers, member_term, name_terms
from itemise.workspace.ignore import is_test_file


class _Field(NamedTuple):
    weight: float
    dilution: float = 0  # how much each further word in the field takes from the others


_WRITTEN = _Field(4)
_TO_REVIEW = _Field(2)
_NOTES = _Field(2, 0.015)
_NAME = _Field(0.8)
_PARENTS = _Field(0.6)
_SUMMARY = _Field(0.5)
_OPENING = _Field(0.12)
_PROSE = _Field(0.33, 0.015)
_CODE = _Field(0.5, 0.015)
_CALLERS = _Field(0.2, 0.02)
_PATH = _Field(1)
_HEAD = _Field(0.3, 0.01)
_SATURATION = 0.4  # a word's first use in a field counts for most of what it can
_OPENING_TERMS = 45
_DOCUMENT_STANDING = 0.5  # prose shares more words with a question than the code that answers it

_HOLDERS = ("class", "interface", "module", "namespace", "struct", "trait", "impl", "record")
_FUNCTIONS = ("function", "method", "step")
_LONG_STRING = re.compile(r"(\"\"\"|''').*?\1", re.DOTALL)
_LINE_OR_NUMBER = re.compile(r"[Ll]?[\d.]+")

_Weights = dict[str, float]


def build_index(record: FileRecord, data: bytes, path: str) -> IndexWriter:
    """From a file's record and bytes, with no parse. `path` is from the top of the project."""
    file, writer = _File(record, data), IndexWriter()
    standing = 0.6 if is_test_file(path) else 1
    standing *= _DOCUMENT_STANDING if record.extension in DOCUMENTS else 1
    writer.add(file.weigh_whole(path), 0)
    for index, place in enumerate(record.places[: len(file.sections)]):
        code, prose = file.code_and_prose(index)
        words = identifiers("\n".join(code))
        weights = file.weigh(index, words, prose)
        writer.add(weights, file.prior(index, len(code)) * standing)
        # A step's code is in its function's record.
        owner, name = file.owner(index), file.splitter.pieces(file.names[index][1])
        is_function = file.is_definition(index) and place.kind not in _HOLDERS
        body = (" ".join(words), len(prose.split()), is_function) if owner == index else ()
        writer.add_record(place, owner + 1, name, *body)
    # Definitions with no number, such as those of one line, which `show` reaches by name.
    taken = {place.name for place in record.places[: len(file.sections)]}
    for place in map(record.places.__getitem__, file.layout.definitions):
        if place.name not in taken and not _LINE_OR_NUMBER.fullmatch(place.name):
            taken.add(place.name)
            writer.add_record(place, len(writer.priors), [])
            writer.add(_called(place.name, 0.5), 0.3 * standing)
    return writer


class _File:
    """A section is known by its index, which is the same in the record and in the layout."""

    def __init__(self, record: FileRecord, data: bytes) -> None:
        self.layout = layout = record.layout()
        self.sections, self._places = layout.sections, record.places
        lines = record.text(data).lines
        self._lines = lines if layout.disk_rows is None else [lines[r] for r in layout.disk_rows]
        text = "\n".join(self._lines)
        self.splitter = CompoundSplitter(text)
        self._is_prose = _prose_rows(text, layout.coded)
        self.names = list(map(self._names, range(len(self.sections))))
        self._children: dict[int, list[int]] = defaultdict(list)
        self._callers: dict[int, list[str]] = defaultdict(list)
        for index, section in enumerate(self.sections):
            self._children[section.parent].append(index)
            for called in section.calls:
                self._callers[called].append(self.names[index][1])
        # A constant has no section of its own, so the one round it answers to its name.
        self._constants: dict[int, list[str]] = defaultdict(list)
        tops = self._children[-1]
        starts = [self.sections[top].start for top in tops]
        for row, names in layout.constants:
            if after := bisect_right(starts, row):
                self._constants[tops[after - 1]] += names

    def owner(self, index: int) -> int:
        """Itself or, for a step, the function or group that it is a step of."""
        parent = self.sections[index].parent
        return self.owner(parent) if self._places[index].kind == "step" and parent >= 0 else index

    def is_definition(self, index: int) -> bool:
        return self.sections[index].role == Role.DEFINITION.name

    def _is_local(self, index: int) -> bool:
        parent = self.sections[index].parent
        return parent >= 0 and self._places[parent].kind in _FUNCTIONS

    def _names(self, index: int) -> tuple[str, str]:
        """The names of what the section is in, and its own if it has one."""
        if self.sections[index].role == Role.GROUP.name:
            return "", ""
        if self._places[index].kind == "step":
            owner = self.owner(index)
            return self._places[owner].name if self.is_definition(owner) else "", ""
        parents, _, name = self._places[index].name.rpartition(".")
        return parents, name

    def _own_rows(self, index: int) -> Iterator[int]:
        """A function is credited with its steps, but a class is not with its methods."""
        row = self.sections[index].start
        for child in self._children.get(index, ()):
            yield from range(row, self.sections[child].start)
            if self._places[child].kind == "step":
                yield from self._own_rows(child)
            row = self.sections[child].end + 1
        yield from range(row, self.sections[index].end + 1)

    def code_and_prose(self, index: int) -> tuple[list[str], str]:
        rows, lines, is_prose = list(self._own_rows(index)), self._lines, self._is_prose
        code = [lines[row] for row in rows if not is_prose[row]]
        return code, "\n".join([lines[row] for row in rows if is_prose[row]])

    def weigh_whole(self, path: str) -> _Weights:
        terms = self.splitter.terms
        head = "\n".join(self._lines[: self.sections[0].start]) if self.sections else ""
        opening = head.strip().partition("\n\n")[0]
        return _weigh((_PATH, terms(path.rpartition(".")[0] or path)), (_HEAD, terms(opening)))

    def weigh(self, index: int, code: list[str], comments: str) -> _Weights:
        """The weight of each term in a section, from the identifiers in its code and its prose."""
        terms, place = self.splitter.terms, self._places[index]
        prose = terms(comments)
        parents, name = self.names[index]
        written = terms(place.description) if place.state in ("written", "review") else []
        notes = [f"{note[3]} {note[4]}" for note in place.notes if note[1] != "superseded"]
        weights = _weigh(
            (_TO_REVIEW if place.state == "review" else _WRITTEN, written),
            (_NOTES, terms(" ".join(notes))),
            (_NAME, terms(name)),
            (_PARENTS, terms(parents)),
            (_SUMMARY, terms(self.sections[index].summary)),
            (_OPENING, prose[:_OPENING_TERMS]),
            (_PROSE, prose),
            (_CODE, self.splitter.terms_of(code)),
            (_CALLERS, terms(" ".join(self._callers.get(index, ())))),
        )
        for constant in self._constants.get(index, ()):
            weights |= _called(constant, 0.5)
        if name:
            weights |= _called(place.name, 0.75 if self._is_local(index) else 1)
        if name and parents:
            weights[member_term(parents.rpartition(".")[2])] = 1
        return weights

    def prior(self, index: int, code_lines: int) -> float:
        """A question is mostly about a function with some body, not what holds it or is in it."""
        place = self._places[index]
        if place.state in ("written", "review"):
            return 1.1
        kind = 0.6 if not self.is_definition(index) else 0.65 if place.kind in _HOLDERS else 1
        local = 0.75 if self._is_local(index) and place.kind != "step" else 1
        return kind * local * (1 - 0.35 / (1 + code_lines / 4))


def _weigh(*fields: tuple[_Field, list[str]]) -> _Weights:
    weights: _Weights = {}
    for (weight, dilution), terms in fields:
        if terms:
            half = _SATURATION + dilution * len(terms)
            for term, count in Counter(terms).items():
                weights[term] = weights.get(term, 0) + weight * count / (count + half)
    return weights


def _called(name: str, weight: float) -> _Weights:
    """The terms by which a definition is asked for: `A.b.c`, `b.c` and `c`."""
    parts = name.split(".")
    ways = {name, ".".join(parts[-2:]), parts[-1]}
    return {term: weight for way in ways for term in name_terms(way)}


def _prose_rows(text: str, coded: bytes) -> list[bool]:
    """Which rows are comments or docstrings."""
    prose = [not has_code for has_code in coded]
    row = offset = 0
    for string in _LONG_STRING.finditer(text):
        row += text.count("\n", offset, string.start())
        offset, size = string.start(), string[0].count("\n") + 1
        prose[row : row + size] = [True] * size
    return prose
