"""What an old marker and row say of their code, in terms that a span can be compared with."""

import re
from collections.abc import Hashable

from itemise._model import Role, Span, Trace, label_digest
from itemise.sidecars._cells import is_written, unescape, was_edited

_LEGACY_NAME = re.compile(r"\S+\(\)|class \w+")


def old_role(trace: Trace) -> Role | None:
    if trace.row and trace.row.sum:
        return trace.row.sum.role
    if trace.marker and trace.marker.label.endswith("()"):
        return Role.DEFINITION
    return Role.DEFINITION if trace.marker and trace.marker.label.startswith("class ") else None


def old_label(trace: Trace) -> str | None:
    if trace.row and trace.row.sum:
        return trace.row.sum.label
    if trace.row and (name := _LEGACY_NAME.match(unescape(trace.row.cell))):
        return label_digest(name[0])
    return label_digest(trace.marker.label) if trace.marker and trace.marker.label else None


def span_label(span: Span) -> str:
    return label_digest(span.label)


def other_label(span: Span) -> str | None:
    """The label that a class had as a function, or a function as a class."""
    if span.role is not Role.DEFINITION:
        return None
    return label_digest(f"{span.word}()" if span.kind == "class" else f"class {span.word}")


def old_identity(trace: Trace) -> Hashable:
    return (trace.row.sum.label, trace.row.sum.code) if trace.row and trace.row.sum else None


def old_shape(trace: Trace) -> str | None:
    return trace.row.sum.shape if trace.row and trace.row.sum else None


def is_named(trace: Trace, span: Span) -> bool:
    """Check a match of 12-bit label digests against the label's text, where that survives."""
    marker, row = trace.marker, trace.row
    if marker and marker.label and not trace.own_label:
        return marker.label == span.label or old_label(trace) != label_digest(marker.label)
    if row and row.sum and not (is_written(row) or was_edited(row) or row.sum.adopted):
        return unescape(row.cell).startswith(span.label.removesuffix("...")[:60])
    return True
