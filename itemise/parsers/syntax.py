"""A parsed file, whether a grammar or a scanner read it."""

from collections.abc import Sequence
from typing import Protocol

from itemise.parsers.outline import Detail, Outline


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
