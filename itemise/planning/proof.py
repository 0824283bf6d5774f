"""The safety checks that a rewritten source must pass before it is written."""

from collections.abc import Sequence
from itertools import filterfalse

from itemise.core.errors import RefusedError
from itemise.core.message_codes import Code
from itemise.core.model import Number
from itemise.core.text import decode
from itemise.markers.document import Document, take_apart
from itemise.parsers.outline import Outline
from itemise.planning.plan import Plan, Request, make_plan
from itemise.planning.splice import Spliced
from itemise.sidecars.model import Sidecar
from itemise.sidecars.read import read_sidecar
from itemise.sidecars.render import render_sidecar


class UnsettledError(RefusedError):
    """A second pass would not find these sections as the first has left them."""

    def __init__(self, cause: str, numbers: frozenset[Number]) -> None:
        super().__init__(_failure(cause).cause, code=Code.PROOF_FAILED)
        self.numbers = numbers


def _failure(cause: str, line: int | None = None) -> RefusedError:
    text = f"left as it was, since the safety proof failed: {cause}"
    return RefusedError(text, line, Code.PROOF_FAILED)


def prove_plan(
    plan: Plan,
    request: Request,
    document: Document,
    outline: Outline,
    data: bytes,
    sidecar_data: bytes,
    name: str,
) -> None:
    """Make all four checks of a plan that changes the source. `data` is the source on disk."""
    if document.text.encode() != data:
        encoding = document.text.encoding
        raise _failure(f"its bytes would change if it were read and written as {encoding}")
    settings, sidecar = request.settings, read_sidecar(sidecar_data)
    again = _prove_marked(document, plan.source, sidecar, bool(settings.min_section_lines))
    # The plain text has just been shown to be the same, so its outline is too.
    repeat = Request(settings, request.today, pinned=request.pinned)
    second = make_plan(again, outline, sidecar, repeat, plan.checksums)
    if second.source.text != plan.source.text:
        raise UnsettledError("a second pass would move its markers", _not_found(plan, second))
    if render_sidecar(second.sidecar, name, settings.date_format) != sidecar_data:
        raise UnsettledError("a second pass would change its sidecar", _not_found(plan, second))


def _not_found(first: Plan, second: Plan) -> frozenset[Number]:
    before, after = (
        {(e.section.number, e.section.start, e.section.end) for e in plan.entries}
        for plan in (first, second)
    )
    return frozenset(number for number, _, _ in before - after)


def _prove_marked(document: Document, marked: Spliced, sidecar: Sidecar, sparse: bool) -> Document:
    """Show that `marked` is the document's code and comment lines. Returns it, read afresh."""
    language = document.language
    try:
        text = decode(marked.text.encode(), language.declared_encoding)
    except UnicodeError:
        raise _failure(f"a label cannot be written in {document.text.encoding}") from None
    if text == marked.text and not text.has_stray_bytes:
        text = marked.text  # so that its lines are in memory only once
    document.tree.release()
    document.plain_tree.release()
    try:
        language.size_limit.enforce(text.lines)
    except RefusedError as error:
        raise RefusedError(f"with its markers it {error.cause}", code=error.code) from None
    again = take_apart(text, language, sidecar, sparse=sparse, any_size=True)
    # A line is read as a marker only if it is a comment, so those need not be asked about again.
    comments = {row for marker in again.markers for row in (marker.opens_at, marker.closes_at)}
    for row in filterfalse(comments.__contains__, marked.added_rows):
        if marked.text.lines[row].strip(" \t") and not again.tree.is_comment_line(row):
            raise _failure("a marker here would not be a comment", _near(row, marked, document))
    if again.plain.encode() != document.plain.encode():
        raise _failure("stripping the markers would not give the original bytes")
    _prove_same_program(document, again, marked.added_rows)
    return again


def prove_stripped(document: Document) -> None:
    if not document.tree.same_program(document.plain_tree):
        raise _failure("without its markers it would parse differently")


def _prove_same_program(document: Document, again: Document, added_rows: Sequence[int]) -> None:
    try:
        again.tree.validate()
    except RefusedError as error:
        document.tree.validate()  # names the user's line if the fault was there before
        raise _failure(f"with markers it would not be valid ({error.cause})") from None
    if not again.tree.same_program(document.plain_tree, added_rows):
        raise _failure("with markers it would parse differently")
    if document.markers and not document.tree.same_program(document.plain_tree):
        raise _failure("without its old markers it would parse differently")


def _near(row: int, marked: Spliced, document: Document) -> int:
    plain_row = sum(disk_row < row for disk_row in marked.disk_rows)
    return document.disk_rows[min(plain_row, len(document.disk_rows) - 1)] + 1
