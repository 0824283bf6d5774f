"""Which of the comments that look like markers are ours. Without evidence, one is the user's."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from itemise.core.model import Marker, Number, Row, Span, label_digest
from itemise.core.text import indent_of
from itemise.markers import grammar
from itemise.markers.grammar import is_bare_name, looks_generated, position
from itemise.parsers.language import Language
from itemise.parsers.outline import Detail, Outline
from itemise.parsers.syntax import Syntax
from itemise.sidecars.model import Sidecar

_ANY_WIDTH = Detail(line_length=100, calls=False, small_steps=False)


@dataclass(slots=True)
class Scan:
    markers: list[Marker] = field(default_factory=list)
    pasted: list[Marker] = field(default_factory=list)  # those that came from another file
    reserved: set[Number] = field(default_factory=set)  # what the user's comments look like
    clashing: set[Number] = field(default_factory=set)  # of those, what no marker may keep either
    lookalikes: list[Marker] = field(default_factory=list)  # the user's, though closed
    adoptable: list[int] = field(default_factory=list)  # rows that --adopt would take


class Scanner:
    """`marking` says that the file is meant to have markers, and `sparse` that not every row is."""

    def __init__(
        self,
        lines: list[str],
        language: Language,
        tree: Syntax,
        sidecar: Sidecar | None,
        *,
        adopt: bool,
        marking: bool,
        sparse: bool,
    ) -> None:
        self._lines, self._tree, self._sidecar = lines, tree, sidecar
        self._adopt, self._marking, self._sparse = adopt, marking, sparse
        self._hits = list(grammar.marker_like(lines, language.comments))
        self._live = {row.number for row in sidecar.rows} if sidecar else set()
        self._rows: dict[Number, list[Row]] = defaultdict(list)
        for row in (*sidecar.rows, *sidecar.aside) if sidecar else ():
            self._rows[row.number].append(row)
        found = grammar.paired(self._hits, tree.is_comment_line, self._rows, adopt=adopt)
        self._pairs: list[Marker] = []
        self._loose: list[Marker] = []
        for marker in sorted(found, key=position):
            (self._pairs if marker.closed else self._loose).append(marker)
        self._sections = [marker for marker in self._pairs if len(marker.number) == 1]

    def scan(self) -> Scan:
        result = self._scan_unmarked() if self._is_unmarked() else self._scan_marked()
        result.markers.sort(key=position)
        ours = {row for marker in result.markers for row in (marker.opens_at, marker.closes_at)}
        result.reserved = {hit.number for hit in self._hits if hit.row not in ours}
        result.reserved.update(marker.number[:1] for marker in result.lookalikes)
        result.adoptable.sort()
        return result

    def _is_unmarked(self) -> bool:
        """Whether we have left no markers in it, and none have come with a checkout or a copy."""
        sidecar = self._sidecar
        was_bare = (sidecar.markerless or sidecar.stripped) if sidecar else not self._marking
        if self._adopt or not was_bare:
            return False
        tops = {number for number in self._live if len(number) == 1}
        if tops and tops <= {marker.number for marker in self._sections if self._has_row(marker)}:
            return False
        inside = _covered_rows(self._sections, self._lines)
        return not any(inside[position(m)] and self._names_its_code(m) for m in self._pairs)

    def _scan_unmarked(self) -> Scan:
        """Its rows were not written for markers, so they vouch for no comment."""
        pasted = self._pasted(self._pairs) if self._marking else []
        theirs = [marker for marker in self._pairs if marker not in pasted]
        halves = [m for m in self._loose if m.opens_at is None or self._has_row(m)]
        clashing = {marker.number for marker in (*theirs, *halves)}
        return Scan(list(pasted), pasted, clashing=clashing, lookalikes=theirs)

    def _scan_marked(self) -> Scan:
        result = Scan()
        listed = set(self._sidecar.lookalikes) if self._sidecar else set()
        tops = {marker.number for marker in self._sections}
        inside = _covered_rows(self._sections, self._lines)
        for marker in self._pairs:
            is_placed = bool(inside[position(marker)]) or is_bare_name(marker.label)
            if self._adopt:
                is_marker = True
            elif marker.number in listed:
                is_marker = False
            elif self._is_about_statements(marker):
                continue  # it is not listed, since a marker may have the same number
            elif len(marker.number) == 1 or marker.number in self._rows:
                is_marker = True
            else:
                is_marker = is_placed and (bool(self._sidecar) or marker.number[:1] in tops)
            (result.markers if is_marker else result.lookalikes).append(marker)
        if self._sidecar is None:
            result.pasted = self._pasted(result.lookalikes)
            result.markers += result.pasted
            result.lookalikes = [m for m in result.lookalikes if m not in result.pasted]
        result.adoptable = [position(marker) for marker in result.lookalikes]
        self._add_halves(result)
        return result

    def _add_halves(self, result: Scan) -> None:
        closed = {marker.number: marker for marker in result.markers}
        taken = set(closed)
        # Context Guard's numbering is told from a numbered list by its SECTION lines.
        starts = (marker for marker in self._loose if marker.opens_at is not None)
        foreign: set[Number] = {marker.number for marker in starts if len(marker.number) == 1}
        foreign |= {m.number for m in self._sections if not looks_generated(m.number, m.label)}
        for marker in self._loose:
            first = marker.number not in taken
            if marker.opens_at is None:
                twin = closed.get(marker.number)
                is_level = twin is None or self._indent(twin) == self._indent(marker)
                is_marker = marker.number in self._rows and is_level
            elif marker.number in self._rows:
                is_marker = self._is_our_start(marker, first=first)
            else:
                is_foreign = first and marker.number[:1] in foreign
                is_marker = is_foreign and self._adopt and 0 not in marker.number
                if is_foreign and not self._adopt and self._sidecar is None:
                    result.adoptable.append(marker.opens_at)
            if is_marker:
                result.markers.append(marker)
                taken.add(marker.number)
        for marker in result.markers if self._adopt and foreign else ():
            marker.claimed = marker.number not in self._rows

    def _is_our_start(self, marker: Marker, *, first: bool) -> bool:
        """For a start that is never closed. `first` says that no marker has its number yet."""
        if first and self._is_adopted(marker):
            return True
        is_missing = first and marker.number in self._live
        # A short section has no marker to miss, nor had it one before the setting was changed.
        if self._sparse or self._is_above_a_call(marker):
            is_missing = is_missing and self._names_its_code(marker)
        if len(marker.number) == 1:
            return is_missing or self._has_row(marker)
        if not self._has_row(marker):
            # A rename by search and replace reaches the label too.
            return is_missing and self._names_its_code(marker)
        is_mention = is_bare_name(marker.label) and not (is_missing or marker.calls)
        return not is_mention or self._names_its_code(marker)

    def _is_above_a_call(self, marker: Marker) -> bool:
        code = self._code(marker) if marker.label.endswith("()") else None
        return code is not None and marker.label[:-1] in self._lines[code[0]]

    def _is_about_statements(self, marker: Marker) -> bool:
        """A name that no row has, round code that defines nothing, only says what is called."""
        if self._sidecar is None or len(marker.number) == 1 or not is_bare_name(marker.label):
            return False
        if marker.calls or self._has_row(marker) or self._is_adopted(marker):
            return False
        return bool(self._code(marker)) and not self._named_spans(marker)

    def _pasted(self, pairs: list[Marker]) -> list[Marker]:
        """The pairs that fit a definition as only ours do, and the pairs numbered under them."""
        found: list[Marker] = []
        for marker in pairs:
            is_child = any(
                outer.number == marker.number[:-1] and position(marker) < (outer.closes_at or 0)
                for outer in found
            )
            if is_child or self._names_its_code(marker) or self._fits_a_definition(marker):
                found.append(marker)
        return found

    def _has_row(self, marker: Marker) -> bool:
        label = label_digest(marker.label)
        return any(row.sum and row.sum.label == label for row in self._rows.get(marker.number, ()))

    def _is_adopted(self, marker: Marker) -> bool:
        return any(row.sum is None or row.sum.adopted for row in self._rows.get(marker.number, ()))

    def _names_its_code(self, marker: Marker) -> bool:
        uncut = marker.label.removesuffix("...")
        return any(
            span.title == marker.label or (uncut != marker.label and span.title.startswith(uncut))
            for span in self._named_spans(marker)
        )

    def _fits_a_definition(self, marker: Marker) -> bool:
        """As when a copy has been given a name of its own."""
        spans = self._named_spans(marker) if is_bare_name(marker.label) else []
        return any((span.code_start, span.code_end) == self._code(marker) for span in spans)

    def _named_spans(self, marker: Marker) -> list[Span]:
        """The definitions and data that begin inside a pair, or directly under a start."""
        if (code := self._code(marker)) is None:
            return []
        first, last = code[0], code[1] if marker.closed else code[0]
        return [
            s for s in self._outline.spans if first <= s.code_start <= last and s.kind != "step"
        ]

    def _code(self, marker: Marker) -> tuple[int, int] | None:
        return self._outline.code_range(position(marker), marker.closes_at or len(self._lines))

    @cached_property
    def _outline(self) -> Outline:
        """Of the file as it is on disk. It is needed only where a comment is in doubt."""
        return self._tree.outline(_ANY_WIDTH)

    def _indent(self, marker: Marker) -> str:
        return indent_of(self._lines[position(marker)])


def _covered_rows(markers: list[Marker], lines: list[str]) -> bytearray:
    """A flag for each row."""
    covered = bytearray(len(lines))
    for marker in markers:
        first, stop = marker.opens_at or 0, marker.closes_at or 0
        covered[first:stop] = b"\1" * (stop - first)
    return covered
