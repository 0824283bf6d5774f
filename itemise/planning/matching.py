"""Deciding which code each old marker and row means now. The surest evidence goes first."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import partial

from itemise.core.model import Number, PreviousSection, Role, Span, label_digest
from itemise.planning.evidence import (
    is_named,
    old_identity,
    old_label,
    old_role,
    old_shape,
    other_label,
    span_label,
    unmoved_rows,
)
from itemise.planning.manual_sections import close_adopted, own_span
from itemise.planning.matches import Matches
from itemise.planning.succession import Succession
from itemise.sidecars.descriptions import unescape

_FEW_PAIRS = 16  # a 12-bit shape alone is trusted among no more pairs than this

_OldKey = Callable[[PreviousSection], Hashable]
_SpanKey = Callable[[Span], Hashable]
_Test = Callable[[PreviousSection, Span], bool]


class Matcher(Matches):
    def by_label(self, earlier: list[PreviousSection]) -> None:
        """A marker means the code of its label that stands in it, or where half of it is left."""
        if not earlier:
            return
        labelled: dict[str, list[Span]] = defaultdict(list)
        for span in self.free:
            labelled[label_digest(span.label)].append(span)
        # A marker that fits its code exactly must not lose it to one that merely holds it.
        for exact in (True, False):
            for previous in earlier:
                if previous.span is None and previous.marker:
                    self.take(previous, self._labelled_span(previous, labelled, exact))

    def _labelled_span(
        self, previous: PreviousSection, labelled: dict[str, list[Span]], exact: bool
    ) -> Span | None:
        marker = previous.marker
        assert marker is not None
        digest = old_label(previous) if previous.row else label_digest(marker.label)
        spans = labelled.get(digest or "", [])
        index = bisect_left(spans, marker.start, key=lambda span: span.code_start)
        overlapping = []
        for span in (*spans[index : index + 3], *spans[max(0, index - 1) : index]):
            if span not in self.free or not (previous.row or span.label == marker.label):
                continue
            if previous.adopted and span.kind == "step":
                continue
            if old_role(previous) not in (None, span.role) or not is_named(previous, span):
                continue  # two labels can share a digest
            if len(previous.number) == 1 and not span.top:
                continue  # a group can have the label of its only member
            opens = marker.opens_at is None or span.start == marker.start
            closes = marker.closes_at is None or span.end == marker.end
            if opens and closes:
                return span
            if not exact and marker.closed and span.start <= marker.end >= marker.start <= span.end:
                overlapping.append(span)
        if len(overlapping) > 1 and overlapping[0].role is Role.DEFINITION:
            return None  # a namesake was typed inside the markers, and the row must decide
        return next(iter(overlapping), None)

    def by_all_else(self, earlier: list[PreviousSection]) -> None:
        succession = Succession(self, earlier)
        succession.question_new_labels()
        self.by_label([previous for previous in earlier if previous.span is None and previous.row])
        self._adopted(earlier)
        for previous in sorted(earlier, key=lambda previous: previous.span is not None):
            self.by_number[previous.number] = previous
        pending = [t for t in earlier if t.span is None and old_role(t) is not Role.GROUP]
        if not pending or not self.free:
            self._own_ranges(earlier)
            return
        repeated = Counter(old_identity(previous) for previous in pending)
        for depth in sorted({len(previous.number) for previous in pending}):
            level = [previous for previous in pending if len(previous.number) == depth]
            live = [previous for previous in level if not previous.aside]
            if depth == 1:
                self._in_scope(level, old_identity, self.top_identity)
            self._in_scope(level, old_identity, self.span_identity)
            unique = [previous for previous in live if repeated[old_identity(previous)] == 1]
            self._assign(unique, old_identity, self.span_identity, sure=False)
            self._by_position(live)
            self._relabelled(live, earlier)
            self._in_scope(live, old_label, span_label, sure=False)
            succession.among_namesakes(live)
            self._by_position(live, succession.may_follow)
            succession.renamed_in_place(live)
            self._by_shape(live)
            succession.renamed_nearby(live)
            succession.renamed_together(live)
            self._in_scope(self.unmatched(live), old_label, other_label, sure=False, renamed=True)
            self._by_children(live, earlier)
            self._in_scope(level, old_label, span_label, sure=False)
        self._assign(pending, old_identity, self.span_identity)
        self._moved_and_edited(pending, earlier)
        self._own_ranges(earlier)

    def _relabelled(self, level: list[PreviousSection], earlier: list[PreviousSection]) -> None:
        """A step's label comes from its lines, so with the same lines only the wording is new."""
        parts = (t for t in self.unmatched(level) if old_role(t) is Role.PART)
        steps = [previous for previous in parts if not (previous.adopted or previous.own_label)]
        if not steps:
            return
        for previous, (start, end) in unmoved_rows(steps, earlier, self.outline.layout.lines):
            here = [span for span in self.free if span.start == start and span.kind == "step"]
            self.take(previous, min(here, key=lambda span: abs(span.end - end), default=None))
        self._in_scope(
            steps,
            lambda previous: previous.sum and previous.sum.code,
            lambda span: span.kind == "step" and self.facts[span].code,
            renamed=True,
        )

    def _in_scope(
        self,
        earlier: list[PreviousSection],
        old_key: _OldKey,
        span_key: _SpanKey,
        *,
        sure: bool = True,
        renamed: bool = False,
    ) -> None:
        assign = partial(self._assign, earlier, sure=sure, renamed=renamed)
        assign(
            lambda previous: (key := old_key(previous)) and (self.old_parent(previous), key),
            lambda span: (self.facts[span].parent, span_key(span)),
        )
        assign(
            lambda previous: (key := old_key(previous)) and (self.old_scope(previous), key),
            lambda span: (self.facts[span].scope, span_key(span)),
        )

    def _assign(
        self,
        earlier: Iterable[PreviousSection],
        old_key: _OldKey,
        span_key: _SpanKey,
        *,
        sure: bool = True,
        renamed: bool = False,
    ) -> None:
        """Match those with equal keys, in order. An unsure key must leave no choice."""
        wanted: dict[Hashable, list[PreviousSection]] = defaultdict(list)
        for previous in earlier:
            if previous.span is None and (key := old_key(previous)):
                wanted[key].append(previous)
        candidates: dict[Hashable, list[Span]] = defaultdict(list)
        for span in self.free if wanted else ():
            if (key := span_key(span)) in wanted:
                candidates[key].append(span)
        for key, spans in candidates.items():
            # A merge can leave two rows for one section.
            claimants = list({t.number: t for t in reversed(wanted[key])}.values())[::-1]
            if len(claimants) < len(wanted[key]) <= sum(span.wanted for span in spans):
                claimants = wanted[key]
            if not renamed:
                spans = [span for span in spans if any(is_named(t, span) for t in claimants[:5])]
                claimants = [t for t in claimants if any(is_named(t, span) for span in spans[:5])]
            if len(claimants) < len(spans) and not sure:
                spans = [span for span in spans if span.wanted]
            if sure or len(claimants) == len(spans):
                for previous, span in zip(claimants, spans, strict=False):
                    self.take(previous, span)
            elif spans:
                self._break_tie(claimants, spans)

    def _break_tie(self, earlier: list[PreviousSection], spans: list[Span]) -> None:
        for previous in earlier:
            cell = unescape(previous.row.cell) if previous.row else ""
            fits = [s for s in spans if s in self.free and cell.endswith(s.summary or s.signature)]
            fits = [span for span in fits if span.summary or span.signature]
            if len(fits) == 1:
                self.take(previous, fits[0])
            else:
                self.ambiguous.append(previous)

    def _by_position(self, earlier: list[PreviousSection], if_edited: _Test | None = None) -> None:
        """A renamed section is still between its markers. One of another shape needs a test."""
        same_shape = if_edited is None
        waiting = [previous for previous in earlier if previous.span is None and previous.marker]
        spans = sorted(self.free, key=lambda span: span.code_start) if waiting else []
        for previous in waiting:
            marker = previous.marker
            assert marker is not None
            code = self.outline.code_range(marker.start, marker.end) if marker.closed else None
            first = bisect_left(spans, marker.start, key=lambda span: span.code_start)
            if code:
                stop = bisect_left(spans, marker.end + 1, key=lambda span: span.code_start)
                inside = [s for s in spans[first:stop] if s.code_end >= code[1] or same_shape]
                inside += [s for s in spans[first:stop] if s.code_start == code[0]]
            elif marker.closes_at is None:
                inside = [span for span in spans[first : first + 2] if span.start == marker.start]
            elif marker.opens_at is None:
                inside = [span for span in spans[:first] if span.end == marker.end]
            else:
                inside = []
            role, shape = old_role(previous), old_shape(previous)
            fits = (
                span
                for span in inside
                if span in self.free
                and (role is span.role or (role is None and len(previous.number) > 1))
                and not (same_shape and self.facts[span].shape != shape)
                and not (previous.own_label and span.role is not Role.DEFINITION)
                and (same_shape or self.facts[span].scope is self._scope_at(marker.start))
                and (if_edited is None or if_edited(previous, span))
            )
            self.take(previous, next(fits, None))

    def _scope_at(self, row: int) -> Span | None:
        """The innermost definition that began above this row and is still open."""
        spans = self.outline.spans
        index = bisect_left(spans, row, key=lambda span: span.start) - 1
        span = spans[index] if index >= 0 else None
        while span is not None and not (
            span.role is Role.DEFINITION and span.wanted and span.code_start < row <= span.end
        ):
            span = self.facts[span].scope
        return span

    def _by_shape(self, earlier: list[PreviousSection]) -> None:
        """A section renamed with no markers round it."""
        waiting = list(filter(old_shape, self.unmatched(earlier)))
        if not waiting:
            return
        free = [span for span in self.free if span.wanted]
        pairs = Counter(self.facts[span].scope for span in free)
        scopes = Counter(self.old_scope(previous) for previous in waiting)
        after = self.neighbours()

        def place(scope: object, neighbour: object) -> Hashable:
            few = scopes[scope] * pairs.get(scope, 0) <= _FEW_PAIRS  # type: ignore[call-overload]
            return scope, None if few else neighbour

        self._assign(
            waiting,
            lambda t: (place(self.old_scope(t), after.get(t)), old_role(t), old_shape(t)),
            lambda s: (place(self.facts[s].scope, after.get(s)), s.role, self.facts[s].shape),
            sure=False,
            renamed=True,
        )

    def _by_children(self, level: list[PreviousSection], earlier: list[PreviousSection]) -> None:
        """A class that was renamed and edited at once is known by most of its methods."""
        waiting = {t.number: t for t in self.unmatched(level) if old_role(t) is Role.DEFINITION}
        if not waiting:
            return
        holders: dict[Hashable, list[Span]] = defaultdict(list)
        for span, facts in self.facts.items():
            if facts.parent and facts.parent in self.free and span.role is Role.DEFINITION:
                holders[self.span_identity(span)].append(facts.parent)
        children: dict[Number, list[PreviousSection]] = defaultdict(list)
        for previous in earlier:
            children[previous.number[:-1]].append(previous)
        for number, previous in waiting.items():
            votes = Counter(s for c in children[number] for s in holders.get(old_identity(c), ()))
            for span, count in votes.most_common(1):
                if 2 * count > len(children[number]) and span in self.free:
                    self.take(previous, span)

    def _moved_and_edited(
        self, pending: list[PreviousSection], earlier: list[PreviousSection]
    ) -> None:
        """A name that only one definition had, and only one has, still means it."""
        distinct = {(previous.number, old_label(previous)) for previous in earlier}
        old = Counter(label for _, label in distinct)
        new: Counter[str | None] = Counter(span_label(span) for span in self.outline.spans)
        unique = [
            previous
            for previous in self.unmatched(pending)
            if old_role(previous) is Role.DEFINITION
            and old[old_label(previous)] == new[old_label(previous)] == 1
            and not previous.aside
        ]
        self._assign(unique, old_label, span_label)

    def _adopted(self, earlier: list[PreviousSection]) -> None:
        adopted = [previous for previous in earlier if previous.adopted and previous.marker]
        if not adopted:
            return
        close_adopted(earlier, self.outline)
        holders = {previous.span: previous for previous in earlier if previous.span}
        spans = {
            (span.code_start, span.code_end): span
            for span in reversed(self.outline.spans)
            if span.markable and span.kind != "step"
        }
        for previous in sorted(adopted, key=lambda previous: -len(previous.number)):
            marker = previous.marker
            assert marker is not None
            if previous.span is not None and previous.span.kind == "step":
                previous.span = None
            if previous.span is not None:
                continue
            span = spans.get(self.outline.code_range(marker.start, marker.end) or (-1, -1))
            holder = holders.get(span) if span else None
            if holder and not holder.adopted and holder.number[:-1] != previous.number:
                holder.span = None
            elif holder is not None or (span and len(previous.number) == 1 and not span.top):
                span = None
            if span is None and old_role(previous) is Role.DEFINITION:
                continue
            self.take(previous, span or own_span(previous, self.outline))
            if span is not None:
                holders[span] = previous

    def _own_ranges(self, earlier: list[PreviousSection]) -> None:
        """A label that a person wrote stays for as long as there is code under it."""
        for previous in earlier:
            if not previous.span and previous.own_label and old_role(previous) is not Role.GROUP:
                previous.span = own_span(previous, self.outline)
                previous.adopted |= previous.span is not None
