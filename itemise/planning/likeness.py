"""Whether a definition is the one that a row was written for, where its name cannot say.

The old code is not stored. There are only its digests, and what a generated description quotes.
"""

import re
from collections.abc import Iterator
from itertools import combinations

from itemise.core.model import Row, Span, label_digest
from itemise.sidecars.blanks import without_blank
from itemise.sidecars.checksums import code_digest, shape_digest
from itemise.sidecars.descriptions import after_label, generate, is_written, unescape

_IDENTIFIERS = re.compile(r"\w+").findall
_LOOSE_NAMES = re.compile(r"[\w$-]+[?!]?").findall  # as shell, JavaScript and Ruby allow
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+").findall
_TITLE_END = re.compile(r"[:(<\[? ]|$")
_FILLER = re.compile(r"self|cls|this|an?|the|of|to|in|on|for|from|and|or|is|it|if|with|returns?")
_COMPANION = re.compile(
    r"^\s*(@[\w.]*\b(setter|deleter|overload)\b|((static|public|private|protected) )*set\s+[\w#$])",
    re.MULTILINE,
)
_MOST_MENTIONS = 4  # of the new name, for each choice among them to be tried


def is_pure_rename(row: Row, span: Span, own: list[str]) -> bool:
    """Whether undoing a rename gives the row's sums. `own` is the span's own lines.

    A shape leaves out every mention of the name. So it changes with a rename if the old name or
    the new is also a word in the body, as in a `close` that calls `handle.close()`.
    """
    if row.sum is None or not span.word:
        return False
    text = "\n".join(own)
    pieces = re.split(rf"(?<!\w){re.escape(span.word)}(?!\w)", text)
    old_names = list(_old_names(row, span, text))
    for renamed in _choices(len(pieces) - 1):
        for name in old_names or [""]:
            names = [name if n in renamed else span.word for n in range(len(pieces) - 1)]
            undone = "".join(map(str.__add__, pieces, [*names, ""])).split("\n")
            # A shape is short, so it is trusted with few choices.
            by_shape = len(renamed) == len(names) or (not name and len(renamed) == 1)
            if code_digest(undone) == row.sum.code or (
                by_shape and shape_digest(undone, name) == row.sum.shape
            ):
                return True
    return False


def _old_names(row: Row, span: Span, text: str) -> Iterator[str]:
    """The words of the row and the code that would give the span the row's label."""
    before, found, after = span.label.rpartition(span.word)
    text = " ".join([text, *map(unescape, [row.cell, *(note.label for note in row.notes)])])
    for name in {*_IDENTIFIERS(text), *_LOOSE_NAMES(text)} if found else ():
        if row.sum and label_digest(before + name + after) == row.sum.label:
            yield name


def _choices(count: int) -> Iterator[tuple[int, ...]]:
    """Which mentions of the new name may have had the old one."""
    yield tuple(range(count))
    for size in range(1, count if count <= _MOST_MENTIONS else 2):
        yield from combinations(range(min(count, 2 * _MOST_MENTIONS)), size)


def is_renamed_along(
    row: Row, span: Span, own: list[str], banner: int, new_names: set[str]
) -> bool:
    """Whether other definitions' new names could be all that has changed in it, beside its own.

    `banner` is how many of `own` lie outside the span.
    """
    if new_names.isdisjoint(_IDENTIFIERS("\n".join(own))):
        return False
    if is_unrelated(row, span, own) and new_names.isdisjoint(_IDENTIFIERS(span.signature)):
        return False
    if not row.lines:
        return reads_the_same(row, span)
    first, last = map(int, row.lines.split("-"))
    return span.code_end - span.code_start <= last - first <= span.end - span.start + banner


def has_renamed_parameters(row: Row, span: Span, own: list[str]) -> bool:
    """Whether it is the row's code but for its name and those in its signature."""
    quoted = _quoted(row)
    if not (quoted and row.sum):
        return False
    old, new = _IDENTIFIERS("".join(quoted)), _IDENTIFIERS(span.title + span.signature)
    names = dict(zip(new, old, strict=False))
    undone = [re.sub(r"\w+", lambda word: names.get(word[0], word[0]), line) for line in own]
    return len(old) == len(new) and code_digest(undone) == row.sum.code


def reads_the_same(row: Row, span: Span) -> bool:
    """Whether the row quotes the very summary or signature that the span has."""
    quoted = _quoted(row)
    rest = after_label(_described(span), span.title) or ""
    return quoted is not None and _IDENTIFIERS(quoted[1]) == _IDENTIFIERS(rest)


def is_unrelated(row: Row, span: Span, own: list[str]) -> bool:
    """Whether the row quotes a summary or signature, and has no word in common with the span."""
    quoted = _quoted(row)
    if quoted is None or not _words(quoted[1]):
        return False
    above, _, below = "\n".join(own).partition(span.word)
    banner = above.rpartition("\n")[0]
    new = _words(" ".join([span.word, span.summary, span.signature, banner, below.split("\n")[0]]))
    return new.isdisjoint(_words(quoted[0].rpartition(" ")[2] + quoted[1]))


def is_alike(row: Row, span: Span) -> bool:
    """False if the row's generated text differs from the span's, and has no word of it."""
    if (quoted := _quoted(row)) is None or reads_the_same(row, span):
        return True
    old = _words(quoted[0].rpartition(" ")[2] + quoted[1])
    return not old.isdisjoint(_words(f"{span.word} {span.summary} {span.signature}"))


def shared_words(row: Row, span: Span) -> int:
    """How much of a summary or signature is as the row quotes it, less what is not."""
    quoted = _quoted(row)
    old, new = _words(quoted[1] if quoted else ""), _words(span.summary or span.signature)
    return len(old & new) - len(old ^ new) if quoted else 0


def is_companion(span: Span, lines: list[str]) -> bool:
    """A setter, a deleter or an overload's stub, which is added beside a namesake."""
    header = lines[span.code_start : min(span.code_start + 2, span.code_end) + 1]
    return bool(_COMPANION.search("\n".join(header)))


def _described(span: Span) -> str:
    return without_blank(unescape(generate(span, span.code_end - span.code_start + 1)))


def _quoted(row: Row) -> tuple[str, str] | None:
    """A generated description, parted into the title and the rest."""
    if row.sum is None or row.sum.adopted or is_written(row):
        return None
    cell = without_blank(unescape(row.cell))
    for end in (found.start() for found in _TITLE_END.finditer(cell)):
        for title in (cell[:end], f"{cell[:end]}()"):
            rest = after_label(cell, title)
            if rest is not None and label_digest(title) == row.sum.label:
                return title, rest
    return None


def _words(text: str) -> set[str]:
    words = (word.lower() for word in _WORDS(text))
    return {word.removesuffix("s") for word in words if not _FILLER.fullmatch(word)}
