"""What an old marker and row say of their code, in terms that a span can be compared with."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator

from itemise.core.model import Number, PreviousSection, Role, Span, label_digest
from itemise.sidecars.checksums import code_digest, own_lines
from itemise.sidecars.descriptions import after_label, is_written, unescape, was_edited

_LEGACY_NAME = re.compile(r"\S+\(\)|class \w+")


def old_role(previous: PreviousSection) -> Role | None:
    if previous.sum:
        return previous.sum.role
    is_definition = previous.label.endswith("()") or previous.label.startswith("class ")
    return Role.DEFINITION if is_definition else None


def old_label(previous: PreviousSection) -> str | None:
    if previous.sum:
        return previous.sum.label
    if previous.row and (name := _LEGACY_NAME.match(unescape(previous.row.cell))):
        return label_digest(name[0])
    return label_digest(previous.label) if previous.label else None


def span_label(span: Span) -> str:
    return label_digest(span.label)


def other_label(span: Span) -> str | None:
    """The label that a class had as a function, or a function as a class."""
    if span.role is not Role.DEFINITION:
        return None
    return label_digest(f"{span.word}()" if span.kind == "class" else f"class {span.word}")


def old_identity(previous: PreviousSection) -> Hashable:
    value = previous.sum
    return (value.label, value.code) if value and value.code else None


def old_shape(previous: PreviousSection) -> str | None:
    return previous.sum.shape if previous.sum else None


def unmoved_rows(
    wanted: list[PreviousSection], earlier: list[PreviousSection], lines: list[str]
) -> Iterator[tuple[PreviousSection, tuple[int, int]]]:
    """Those whose Lines cell still holds the code of their sum, each with those rows."""
    ranges: dict[PreviousSection, tuple[int, int]] = {}
    holes: dict[Number, list[tuple[int, int]]] = defaultdict(list)
    for previous in earlier:
        if previous.row and previous.row.lines:
            first, last = map(int, previous.row.lines.split("-"))
            ranges[previous] = first - 1, last - 1
            holes[previous.number[:-1]].append(ranges[previous])
    for previous in wanted:
        if previous.sum and previous in ranges:
            own = own_lines(lines, *ranges[previous], holes[previous.number])
            if code_digest(own) == previous.sum.code:
                yield previous, ranges[previous]


def is_named(previous: PreviousSection, span: Span) -> bool:
    """Check a match of 12-bit label digests against the label's text, where that survives."""
    marker, row = previous.marker, previous.row
    if marker and marker.label and not previous.own_label:
        return marker.label == span.label or old_label(previous) != label_digest(marker.label)
    if row and row.sum and not (is_written(row) or was_edited(row) or row.sum.adopted):
        return after_label(unescape(row.cell), span.label.removesuffix("...")[:60]) is not None
    return True
