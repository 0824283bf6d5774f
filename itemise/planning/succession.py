"""Matching a definition whose name cannot identify it, as the name is new or is shared."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from functools import cached_property
from itertools import product

from itemise.core.model import PreviousSection, Role, Span, format_number
from itemise.planning import likeness
from itemise.planning.evidence import (
    is_named,
    old_identity,
    old_label,
    old_role,
    old_shape,
    other_label,
    span_label,
)
from itemise.planning.matches import Matches

_NUMBERS = re.compile(r"[0-9]+(?:\.[0-9]+)*").findall
_MOST_TRIED = 16  # every try is a chance of a false match

_Group = tuple[list[PreviousSection], list[Span]]


class Succession:
    def __init__(self, matches: Matches, earlier: list[PreviousSection]) -> None:
        self._matches = matches
        self._earlier = earlier

    def question_new_labels(self) -> None:
        """A marker that was retyped or pasted fits its code, but its number's row may not."""
        matches = self._matches
        for previous in self._earlier:
            span = previous.span
            if span and _is_definition(previous) and old_label(previous) != span_label(span):
                is_elsewhere = old_identity(previous) in map(matches.span_identity, matches.free)
                if is_elsewhere or not self.may_follow(previous, span):
                    matches.release(previous)

    def may_follow(self, previous: PreviousSection, span: Span) -> bool:
        """Whether a definition between another's markers may be that one, renamed and edited.

        Where nothing shows that it is or is not, it may, and is marked as doubtful.
        """
        row, own = previous.row, self._matches.readings(span)[-1]
        if row is None or previous.adopted or not _is_definition(previous):
            return True
        kept, children = self._kept_children(previous, span)
        if (
            old_label(previous) in (span_label(span), other_label(span))
            or 2 * kept > children
            or self._is_renamed(previous, span)
            or likeness.has_renamed_parameters(row, span, own)
        ):
            return True
        is_related = kept > 0 or not likeness.is_unrelated(row, span, own)
        previous.doubtful = (
            is_related or self._has_old_caller(previous, span) or self._has_new_base(span)
        )
        return previous.doubtful

    def among_namesakes(self, level: list[PreviousSection]) -> None:
        """Accessors or overloads, of which one was edited as another was added or removed."""
        matches = self._matches
        groups: dict[Hashable, _Group] = defaultdict(lambda: ([], []))
        for previous in filter(_is_definition, matches.unmatched(level)):
            groups[matches.old_scope(previous), old_label(previous)][0].append(previous)
        for span in matches.free if groups else ():
            if span.wanted and span.role is Role.DEFINITION:
                groups[matches.facts[span].scope, span_label(span)][1].append(span)
        for group in groups.values():
            fits = {pair: self._fit(*pair) for pair in product(*group) if is_named(*pair)}
            while fits:
                previous, span = best = max(fits, key=fits.__getitem__)
                rivals = [pair for pair in fits if previous in pair or span in pair]
                previous.doubtful = sum(fits[pair] == fits[best] for pair in rivals) > 1
                matches.take(previous, span)
                fits = {pair: fit for pair, fit in fits.items() if pair not in rivals}

    def renamed_in_place(self, level: list[PreviousSection]) -> None:
        """Twins have one shape, so their order goes first."""
        for previous, span in self._in_step(level):
            if self._is_renamed(previous, span) or self._may_be_renamed(previous, span):
                self._matches.take(previous, span)

    def renamed_nearby(self, level: list[PreviousSection]) -> None:
        """Renamed as others were added, removed or reordered."""
        matches = self._matches
        waiting = [t for t in matches.unmatched(level) if t.sum and t not in matches.ambiguous]
        after = matches.neighbours() if waiting else {}
        for previous in waiting:
            place = matches.old_scope(previous), old_role(previous)
            named = (span for span in matches.free if span.wanted and span.kind != "step")
            spans = [span for span in named if (matches.facts[span].scope, span.role) == place]
            spans.sort(key=lambda span: after[span] is not after.get(previous))
            fits = [span for span in spans[:_MOST_TRIED] if self._is_renamed(previous, span)]
            matches.take(previous, fits[0] if len(fits) == 1 else None)

    def renamed_together(self, level: list[PreviousSection]) -> None:
        """One that mentions another's new name has no sum left, only its place and length."""
        for previous, span in self._in_step(level):
            row, own = previous.row, self._matches.readings(span)[-1]
            banner = len(own) - len(self._matches.facts[span].own)
            names = self._new_names - {span.word}
            if row and likeness.is_renamed_along(row, span, own, banner, names):
                previous.doubtful = not likeness.reads_the_same(row, span)
                self._matches.take(previous, span)

    def _in_step(self, level: list[PreviousSection]) -> Iterator[tuple[PreviousSection, Span]]:
        """Pairs in order, wherever a gap between matches holds as many definitions as it did."""
        matches = self._matches
        due = {t for t in matches.unmatched(level) if _is_definition(t) and not t.marker}
        if not due:
            return
        after = matches.neighbours()
        gaps: dict[Hashable, _Group] = defaultdict(lambda: ([], []))
        rows = (t for t in matches.unmatched(self._earlier) if _is_definition(t) and not t.aside)
        for previous in sorted(rows, key=lambda t: t.row.line if t.row else 0):
            gaps[matches.old_scope(previous), after.get(previous)][0].append(previous)
        for span in matches.free:
            if span.wanted and span.role is Role.DEFINITION:
                gaps[matches.facts[span].scope, after[span]][1].append(span)
        for old, new in gaps.values():
            if len(old) == len(new):
                yield from (pair for pair in zip(old, new, strict=True) if pair[0] in due)

    def _is_renamed(self, previous: PreviousSection, span: Span) -> bool:
        row, matches = previous.row, self._matches
        if old_shape(previous) == matches.facts[span].shape:
            return True
        if row and not old_shape(previous):
            return bool(span.summary) and likeness.reads_the_same(row, span)
        return any(row and likeness.is_pure_rename(row, span, o) for o in matches.readings(span))

    def _may_be_renamed(self, previous: PreviousSection, span: Span) -> bool:
        """For a row with no sum of its code, which leaves its place and its words to go by."""
        if previous.row is None or old_shape(previous):
            return False
        is_alike = likeness.is_alike(previous.row, span) or self._kept_children(previous, span)[0]
        return bool(is_alike) and self.may_follow(previous, span)

    def _fit(self, previous: PreviousSection, span: Span) -> tuple[bool, int, bool, bool, int]:
        row, marker, matches = previous.row, previous.marker, self._matches
        assert row is not None
        return (
            marker is None or marker.start <= span.code_start <= marker.end,
            self._kept_children(previous, span)[0],
            likeness.reads_the_same(row, span),
            not likeness.is_companion(span, matches.outline.layout.lines),
            likeness.shared_words(row, span),
        )

    @cached_property
    def _new_names(self) -> set[str]:
        named = [
            s for s in self._matches.outline.spans if s.wanted and s.markable and s.kind != "step"
        ]
        labels: Counter[str | None] = Counter(map(span_label, named))
        labels.subtract(old_label(t) for t in self._earlier if not t.aside)
        return {span.word for span in named if labels[span_label(span)] > 0}

    def _has_new_base(self, span: Span) -> bool:
        return not (self._new_names - {span.word}).isdisjoint(re.findall(r"\w+", span.signature))

    def _kept_children(self, previous: PreviousSection, span: Span) -> tuple[int, int]:
        """How many of its former children stand unchanged in the span, and how many it had."""
        rows = (t.row for t in self._earlier if t.number[:-1] == previous.number)
        old = [row.sum.code or row.sum.label for row in rows if row and row.sum]
        facts = self._matches.facts.items() if old else ()
        new = {key for s, f in facts if f.parent is span for key in (f.code, span_label(s))}
        return sum(key in new for key in old), len(old)

    def _has_old_caller(self, previous: PreviousSection, span: Span) -> bool:
        number = format_number(previous.number)
        rows = [row for row, target in self._matches.outline.calls if target is span]
        markers = (t.marker for t in self._earlier if t.marker and t is not previous)
        callers = (marker for marker in markers if number in _NUMBERS(marker.calls))
        return any(caller.start <= row <= caller.end for caller in callers for row in rows)


def _is_definition(previous: PreviousSection) -> bool:
    return bool(previous.row and previous.row.sum and previous.row.sum.role is Role.DEFINITION)
