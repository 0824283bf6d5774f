"""A parsed file, whether a grammar or a scanner read it."""

from collections.abc import Sequence
from typing import Protocol

from itemise.parsers.outline import Detail, Outline


class Syntax(Protocol):
    @property
    def is_suspect(self) -> bool:
        """Whether it may be broken, so that `validate` is worth its time."""

    @property
    def is_sound(self) -> bool:
        """Whether its sections can be trusted even if `validate` refuses it."""

    @property
    def doubtful_rows(self) -> list[range]:
        """Where the parser lost its way."""

    def is_comment_line(self, row: int) -> bool:
        """Whether one comment, and nothing else, stands on this row."""

    def validate(self) -> None:
        """Refuse a file that is broken, or that nothing can vouch for."""

    def same_program(self, other: "Syntax", added_rows: Sequence[int] = ()) -> bool:
        """`added_rows` are the lines that `other` lacks. Knowing them only saves time."""

    def release(self) -> None:
        """Free what is large and can be worked out again, before another parse."""

    def outline(self, detail: Detail) -> Outline: ...
