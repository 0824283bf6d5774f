"""Descriptions: how they are generated, kept as text in Markdown, and told apart."""

import re
from functools import lru_cache

from itemise.core.model import LONG_SECTION, Row, Span, digest
from itemise.core.strings import one_line, shorten
from itemise.sidecars.blanks import BLANK, is_blank

MAX_DESCRIPTION = 120

# Sidecars are read raw as often as rendered, so only what would change the meaning is escaped.
_ACTIVE = re.compile(
    r"\\(?=[!-/:-@\[-`{-~]|$)|[|`]|<(?=\S)|&(?=#?\w+;)|(?<=\{)[{%#]|(?<=\])[(\[]|~(?=.*~)|\$(?=.*\$)"
)
_MAYBE_ACTIVE = re.compile(r"[\\|`<&{\]~$]").search
_ENDS_IN_UNDERSCORE = re.compile(r"_(?!\w)").search
_ENTITIES = {"<": "&lt;", "&": "&amp;", "{": "&#123;", "%": "&#37;", "#": "&#35;"}
_EMPHATIC_WORD = r"(?<![\w\\`])_+[^\W_]\w*(?<=_)(?:\(\))?(?!\w)"
_CLOSING_STAR = re.compile(r"\*.*[^\s*]\*")
_OPENING_UNDERSCORE = re.compile(r"(?<!\w)_+(?=\S)")
_CLOSING_UNDERSCORE = re.compile(r"(?<=[^\s_])_+(?!\w)")
_ESCAPED = re.compile(
    r"\\([!-/:-@\[-`{-~])|(&lt;|&amp;|&#123;|&#37;|&#35;)|`(_+[^\W_]\w*(?<=_)(?:\(\))?)`"
)
_CHARACTERS = {entity: character for character, entity in _ENTITIES.items()}
_RESTYLED = b"\\*_ \t"


def escape(text: str) -> str:
    """Markdown that shows `text` as it is, in a table cell and under a template engine."""
    cell = text
    if _MAYBE_ACTIVE(text):
        cell = _ACTIVE.sub(lambda found: _ENTITIES.get(found[0], f"\\{found[0]}"), text)
    if "*" in cell and _CLOSING_STAR.search(cell):
        cell = cell.replace("*", "\\*")
    if not _ENDS_IN_UNDERSCORE(cell):
        return cell
    # A code span keeps `__init__` searchable, where backslashes would not.
    parts = re.split(f"({_EMPHATIC_WORD})", cell)
    if any(map(_OPENING_UNDERSCORE.search, parts[::2])):
        parts[::2] = [_CLOSING_UNDERSCORE.sub(lambda m: "\\_" * len(m[0]), p) for p in parts[::2]]
    parts[1::2] = [f"`{word}`" for word in parts[1::2]]
    return "".join(parts)


def unescape(cell: str) -> str:
    if "\\" not in cell and "&" not in cell and "`" not in cell:
        return cell
    return _ESCAPED.sub(lambda found: found[1] or found[3] or _CHARACTERS[found[2]], cell)


def generate(span: Span, size: int) -> str:
    """The cell for a section of `size` lines that nobody has described."""
    title = one_line(span.title)
    if span.summary:
        text = title if span.summary == span.title else f"{title}: {span.summary}"
    elif size >= LONG_SECTION:
        return f"{escape(shorten(title, MAX_DESCRIPTION - len(BLANK) - 2))}: {BLANK}"
    else:
        stem = title.removesuffix("()") if span.signature else title
        text = stem + one_line(f".{span.signature}")[1:]
    width = MAX_DESCRIPTION
    while len(cell := escape(shorten(text, width))) > MAX_DESCRIPTION:
        width -= max(1, (len(cell) - MAX_DESCRIPTION) // 5)
    return cell


def after_label(description: str, label: str) -> str | None:
    """The rest of a description that opens with this label, as `f(x)` does with `f()`."""
    if description.startswith(label):
        return description.removeprefix(label)
    stem = label.removesuffix("()")
    has_signature = stem != label and description.startswith(tuple(stem + c for c in "(<[?"))
    return description.removeprefix(stem) if has_signature else None


def is_signature(rest: str) -> bool:
    """Of what follows a function's label. Release 0.1 wrote `f(): (x)`."""
    return not rest.startswith(": ") or rest.startswith((": (", ": <"))


def still_describes(cell: str, span: Span) -> bool:
    """Whether it is the span's generated cell, at this length or any other."""
    return any(text_digest(cell) == text_digest(generate(span, size)) for size in (0, LONG_SECTION))


@lru_cache(maxsize=4096)
def text_digest(cell: str) -> str:
    """Blind to what a Markdown formatter changes, which is no edit by a person."""
    return digest(cell, 5, _RESTYLED)


def was_edited(row: Row) -> bool:
    return row.sum is None or row.sum.text != text_digest(row.cell)


def is_written(row: Row) -> bool:
    if row.sum is not None and not was_edited(row):
        return row.sum.written
    return not is_blank(row.cell)


def needs_review(row: Row) -> bool:
    return row.sum is not None and row.sum.review and not was_edited(row)
