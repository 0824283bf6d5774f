"""Weighing the words of one file's sections. `benchmarks/finding.py` judges the numbers here."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from itemise.analysis.sections import to_section, unnumbered
from itemise.analysis.source import Source
from itemise.core.dates import today
from itemise.core.model import PlannedSection, Role
from itemise.core.show_results import Section
from itemise.parsers.lines import Lines
from itemise.planning.plan import Plan
from itemise.search.compounds import CompoundSplitter
from itemise.search.index_format import IndexWriter, SectionRecord
from itemise.search.words import identifiers, member_term, name_terms
from itemise.sidecars.descriptions import unescape
from itemise.workspace.cache import path_in_project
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


def build_index(source: Source) -> bytes:
    plan = source.plan_as_it_stands(today())
    path, file, writer = path_in_project(source.target), _File(source, plan), IndexWriter()
    standing = 0.6 if is_test_file(path) else 1
    standing *= _DOCUMENT_STANDING if source.language.is_document else 1
    writer.add(file.weigh_whole(path), 0, None)
    places = {entry.section: place for place, entry in enumerate(plan.entries, 1)}
    for entry in plan.entries:
        placed, section = entry.section, to_section(entry, source)
        name = file.splitter.pieces(_names(placed)[1])
        record = SectionRecord(section, places[placed.owner], name, *file.body(placed))
        notes = [f"{note.text} {note.why}" for note in entry.row.notes if note.kind != "superseded"]
        weights, prior = file.weigh(placed, section, unescape(" ".join(notes)))
        writer.add(weights, prior * standing, record)
    for place, section in enumerate(_unnumbered(source, plan), len(places) + 1):
        writer.add(_called(section.name, 0.5), 0.3 * standing, SectionRecord(section, place, []))
    return writer.pack()


class _File:
    def __init__(self, source: Source, plan: Plan) -> None:
        self._lines = source.document.plain.lines
        text = "\n".join(self._lines)
        self.splitter = CompoundSplitter(text)
        self._is_prose = _prose_rows(text, source.outline.layout)
        sections = [entry.section for entry in plan.entries]
        self._head = "\n".join(self._lines[: sections[0].start]) if sections else ""
        self._callers: dict[PlannedSection, list[str]] = defaultdict(list)
        for caller in sections:
            for called in caller.calls:
                self._callers[called].append(_names(caller)[1])
        # A constant has no section of its own, so the one round it answers to its name.
        self._constants: dict[PlannedSection, list[str]] = defaultdict(list)
        tops = [section for section in sections if section.parent is None]
        starts = [top.start for top in tops]
        for unit in source.outline.units:
            if unit.kind == "assignment" and (after := bisect_right(starts, unit.code_start)):
                self._constants[tops[after - 1]] += unit.names

    def weigh_whole(self, path: str) -> _Weights:
        terms = self.splitter.terms
        opening = self._head.strip().partition("\n\n")[0]
        return _weigh((_PATH, terms(path.rpartition(".")[0] or path)), (_HEAD, terms(opening)))

    def _code_and_prose(self, placed: PlannedSection) -> tuple[list[str], str]:
        rows = list(_own_rows(placed))
        code = [self._lines[row] for row in rows if not self._is_prose[row]]
        return code, "\n".join(self._lines[row] for row in rows if self._is_prose[row])

    def body(self, placed: PlannedSection) -> tuple[str, int, bool]:
        """The last fields of its record. A step's are in its function's."""
        if placed.owner is not placed:
            return "", 0, False
        code, prose = self._code_and_prose(placed)
        is_function = placed.span.role is Role.DEFINITION and placed.span.kind not in _HOLDERS
        return " ".join(identifiers("\n".join(code))), len(prose.split()), is_function

    def weigh(self, placed: PlannedSection, section: Section, notes: str) -> tuple[_Weights, float]:
        """The weight of each term in a section, and the section's prior."""
        terms, (code, comments) = self.splitter.terms, self._code_and_prose(placed)
        prose = terms(comments)
        parents, name = _names(placed)
        is_written = section.state in ("written", "review")
        written = terms(section.description) if is_written else []
        weights = _weigh(
            (_TO_REVIEW if section.state == "review" else _WRITTEN, written),
            (_NOTES, terms(notes)),
            (_NAME, terms(name)),
            (_PARENTS, terms(parents)),
            (_SUMMARY, terms(placed.span.summary)),
            (_OPENING, prose[:_OPENING_TERMS]),
            (_PROSE, prose),
            (_CODE, terms("\n".join(code))),
            (_CALLERS, terms(" ".join(self._callers[placed]))),
        )
        for constant in self._constants[placed]:
            weights |= _called(constant, 0.5)
        if name:
            weights |= _called(section.name, 0.75 if _is_local(placed) else 1)
        if name and parents:
            weights[member_term(parents.rpartition(".")[2])] = 1
        return weights, 1.1 if is_written else _prior(placed, len(code))


def _weigh(*fields: tuple[_Field, list[str]]) -> _Weights:
    weights: _Weights = defaultdict(float)
    for field, terms in fields:
        half = _SATURATION + field.dilution * len(terms)
        for term, count in Counter(terms).items():
            weights[term] += field.weight * count / (count + half)
    return weights


def _called(name: str, weight: float) -> _Weights:
    """The terms by which a definition is asked for: `A.b.c`, `b.c` and `c`."""
    parts = name.split(".")
    ways = {name, ".".join(parts[-2:]), parts[-1]}
    return {term: weight for way in ways for term in name_terms(way)}


def _prior(placed: PlannedSection, code_lines: int) -> float:
    """A question is mostly about a function with some body, not what holds it or is part of it."""
    span = placed.span
    kind = 0.6 if span.role is not Role.DEFINITION else 0.65 if span.kind in _HOLDERS else 1
    local = 0.75 if _is_local(placed) and span.kind != "step" else 1
    return kind * local * (1 - 0.35 / (1 + code_lines / 4))


def _is_local(placed: PlannedSection) -> bool:
    return placed.parent is not None and placed.parent.span.kind in _FUNCTIONS


def _names(placed: PlannedSection) -> tuple[str, str]:
    """The names of what the section is in, and its own if it has one."""
    span = placed.span
    if span.role is Role.GROUP:
        return "", ""
    if span.kind == "step":
        owner = placed.owner.span
        return owner.name if owner.role is Role.DEFINITION else "", ""
    parents, _, name = span.name.rpartition(".")
    return parents, name


def _own_rows(placed: PlannedSection) -> Iterator[int]:
    """A function is credited with its steps, but a class is not with its methods."""
    row = placed.start
    for child in placed.children:
        yield from range(row, child.start)
        if child.span.kind == "step":
            yield from _own_rows(child)
        row = child.end + 1
    yield from range(row, placed.end + 1)


def _prose_rows(text: str, layout: Lines) -> list[bool]:
    """Which rows are comments or docstrings."""
    prose = [not layout.has_code(row) for row in range(len(layout.lines))]
    row = offset = 0
    for string in _LONG_STRING.finditer(text):
        row += text.count("\n", offset, string.start())
        offset, size = string.start(), string[0].count("\n") + 1
        prose[row : row + size] = [True] * size
    return prose


def _unnumbered(source: Source, plan: Plan) -> Iterator[Section]:
    """Definitions with no number, such as those of one line, that `show` reaches by name."""
    taken = {entry.section.span.name for entry in plan.entries}
    for span in source.outline.spans:
        is_new = span.role is Role.DEFINITION and span.name not in taken
        if is_new and not _LINE_OR_NUMBER.fullmatch(span.name):
            taken.add(span.name)
            yield unnumbered(span, source).section
