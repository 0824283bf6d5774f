"""The matches made so far between old sections and spans, and what is known of each span."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property

from itemise.core.model import Number, PlannedSection, PreviousSection, Role, Span, label_digest
from itemise.parsers.outline import Outline
from itemise.planning.evidence import old_label, old_role
from itemise.planning.nesting import nest
from itemise.sidecars.checksums import Checksums, code_digest, own_lines

_GONE = object()  # the scope of a section whose parent has no match


@dataclass(slots=True)
class _Facts:
    checksums: Checksums
    span: Span
    holes: list[tuple[int, int]]
    parent: Span | None
    scope: Span | None  # the nearest definition round it

    @property
    def own(self) -> list[str]:
        return own_lines(self.checksums.lines, self.span.start, self.span.end, self.holes)

    @property
    def code(self) -> str:
        return self.checksums.code(self.span.start, self.span.end, self.holes)

    @property
    def shape(self) -> str:
        return self.checksums.shape(self.span.start, self.span.end, self.holes, self.span.word)


class Matches:
    def __init__(self, outline: Outline, max_depth: int, checksums: Checksums) -> None:
        self._checksums = checksums
        self.outline = outline
        self._max_depth = max_depth
        self.free = {span: None for span in outline.spans if span.markable}  # an ordered set
        self.by_number: dict[Number, PreviousSection] = {}
        self._matched: set[tuple[Number, str | None]] = set()
        self.ambiguous: list[PreviousSection] = []

    def take(self, previous: PreviousSection, span: Span | None) -> None:
        if span is not None:
            previous.span = span
            self.free.pop(span, None)
            self._matched.add((previous.number, old_label(previous)))
            if (known := self.by_number.get(previous.number)) and known.span is None:
                self.by_number[previous.number] = previous

    def unmatched(self, earlier: Iterable[PreviousSection]) -> list[PreviousSection]:
        """Leaves out the second of two rows that a merge left for one section."""
        return [
            previous
            for previous in earlier
            if previous.span is None
            and (previous.marker or (previous.number, old_label(previous)) not in self._matched)
        ]

    @cached_property
    def facts(self) -> dict[Span, _Facts]:
        """The sums that each span would have in a file itemised afresh."""
        placed = nest(self.outline, {}, self._max_depth)
        sections = {section.span: section for section in placed}
        facts: dict[Span, _Facts] = {}
        stack: list[PlannedSection] = []
        for span in self.outline.spans:
            while stack and stack[-1].end < span.code_end:
                stack.pop()
            children = sections[span].children if span in sections else []
            holes = [(child.start, child.end) for child in children] if children else []
            parent = scope = stack[-1].span if stack else None
            if parent and parent.role is not Role.DEFINITION:
                scope = facts[parent].scope
            facts[span] = _Facts(self._checksums, span, holes, parent, scope)
            if span in sections:
                stack.append(sections[span])
        return facts

    def readings(self, span: Span) -> list[list[str]]:
        """Its own lines and, for a class that may be a top-level section, those with its banner."""
        own, lines = self.facts[span].own, self.outline.layout.lines
        units = self.outline.units if span.top and not span.indent else []
        unit = next((unit for unit in units if unit.code_start == span.code_start), None)
        if unit is None or (unit.start, unit.end) == (span.start, span.end):
            return [own]
        return [own, [*lines[unit.start : span.start], *own, *lines[span.end + 1 : unit.end + 1]]]

    def span_identity(self, span: Span) -> Hashable:
        return label_digest(span.label), self.facts[span].code

    def top_identity(self, span: Span) -> Hashable:
        """As a top-level section, which takes in the detached comments above it."""
        return span.top and (label_digest(span.label), code_digest(self.readings(span)[-1]))

    def old_parent(self, previous: PreviousSection) -> object:
        parent = self.by_number.get(previous.number[:-1])
        return parent.span if parent and parent.span else self.old_scope(previous)

    def old_scope(self, previous: PreviousSection) -> object:
        for depth in range(len(previous.number) - 1, 0, -1):
            above = self.by_number.get(previous.number[:depth])
            if above and above.span and above.span.role is Role.DEFINITION:
                return above.span
            if above and above.span is None and old_role(above) is Role.DEFINITION:
                return _GONE
        return None

    def release(self, previous: PreviousSection) -> None:
        spans = (s for s in self.outline.spans if s in self.free or s is previous.span)
        self.free, previous.span = dict.fromkeys(spans), None

    def neighbours(self) -> dict[Span | PreviousSection, Span | None]:
        """For each span and row, the matched definition that comes last before it in its scope."""
        after: dict[Span | PreviousSection, Span | None] = {}
        last: dict[object, Span] = {}
        for span in self.outline.spans:
            after[span] = last.get(self.facts[span].scope)
            if span.markable and span not in self.free and span.role is Role.DEFINITION:
                last[self.facts[span].scope] = span
        last.clear()
        rowed = {old: old.row.line for old in self.by_number.values() if old.row}
        for previous in sorted(rowed, key=rowed.__getitem__):
            after[previous] = last.get(self.old_scope(previous))
            if previous.span and previous.span.role is Role.DEFINITION:
                last[self.old_scope(previous)] = previous.span
        return after
