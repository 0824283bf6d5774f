"""A parsed file, whether a grammar or a scanner read it."""

from collections.abc import Sequence
from typing import Protocol

from itemise._errors import RefusedError
from itemise.parsers._language import Grammar, Language
from itemise.parsers._outline import Detail, Outline


class Syntax(Protocol):
    @property
    def is_suspect(self) -> bool:
        """Whether even a command that only reads should validate it."""

    @property
    def doubtful_rows(self) -> list[range]:
        """Where the parser lost its way."""

    def is_comment_line(self, row: int) -> bool:
        """Whether one comment, and nothing else, stands on this row."""

    def validate(self) -> None:
        """Refuse a file that is broken."""

    def same_program(self, other: "Syntax", added_rows: Sequence[int] = ()) -> bool:
        """`added_rows` are the lines that `other` lacks. Knowing them only saves time."""

    def outline(self, detail: Detail) -> Outline: ...


def parse(lines: list[str], language: Language, *, final_newline: bool = True) -> Syntax:
    _refuse_conflict(lines)
    if isinstance(language.structure, Grammar):
        from itemise.parsers._tree import parse_tree

        return parse_tree(lines, language, language.structure)
    from itemise.parsers._blocks import Blocks

    return Blocks(lines, language, language.structure, final_newline)


def _refuse_conflict(lines: list[str]) -> None:
    if "=======" not in lines:
        return
    opening = next((row for row, line in enumerate(lines) if line[:8].rstrip() == "<" * 7), None)
    if opening is not None and "=======" in lines[opening:]:
        below = lines[lines.index("=======", opening) :]
        if any(line[:8].rstrip() == ">" * 7 for line in below):
            cause = "holds merge conflict markers; resolve the conflict first"
            raise RefusedError(cause, opening + 1)
