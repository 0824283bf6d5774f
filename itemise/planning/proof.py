"""What must hold of a rewritten source before it may be written."""

import re
from itertools import filterfalse

from itemise.core.errors import RefusedError
from itemise.core.text import decode
from itemise.markers.document import Document, take_apart
from itemise.parsers.language import NEVER
from itemise.planning.splice import Spliced
from itemise.sidecars.model import Sidecar


def failure(cause: str, line: int | None = None) -> RefusedError:
    return RefusedError(f"left as it was, since the safety proof failed: {cause}", line)


def prove_marked(document: Document, marked: Spliced, sidecar: Sidecar) -> Document:
    """Show that `marked` is the document's code and comment lines. Returns it, read afresh."""
    language = document.language
    plain = "" if language.reads_itself == NEVER else "\n".join(document.plain.lines)
    if found := re.search(language.reads_itself, plain):
        cause = "reads its own lines, so markers would change what it does; use --no-markers"
        raise RefusedError(cause, document.disk_rows[plain.count("\n", 0, found.start())] + 1)
    try:
        text = decode(marked.text.encode(), language.declared_encoding)
    except UnicodeError:
        raise failure(f"a label cannot be written in {document.text.encoding}") from None
    again = take_apart(text, language, sidecar)
    # A line is read as a marker only if it is a comment, so those need not be asked about again.
    comments = {row for marker in again.markers for row in (marker.opens_at, marker.closes_at)}
    for row in filterfalse(comments.__contains__, marked.added_rows):
        if marked.text.lines[row].strip(" \t") and not again.tree.is_comment_line(row):
            raise failure("a marker here would not be a comment", _near(row, marked, document))
    if again.plain.encode() != document.plain.encode():
        raise failure("stripping the markers would not give the original bytes")
    _prove_same_program(document, again, marked.added_rows)
    return again


def prove_stripped(document: Document) -> None:
    if not document.tree.same_program(document.plain_tree):
        raise failure("without its markers it would parse differently")


def _prove_same_program(document: Document, again: Document, added_rows: list[int]) -> None:
    try:
        again.tree.validate()
    except RefusedError as error:
        document.tree.validate()  # names the user's line if the fault was there before
        raise failure(f"with markers it would not be valid ({error.cause})") from None
    if not again.tree.same_program(document.plain_tree, added_rows):
        raise failure("with markers it would parse differently")
    if document.markers and not document.tree.same_program(document.plain_tree):
        raise failure("without its old markers it would parse differently")


def _near(row: int, marked: Spliced, document: Document) -> int:
    plain_row = sum(disk_row < row for disk_row in marked.disk_rows)
    return document.disk_rows[min(plain_row, len(document.disk_rows) - 1)] + 1
