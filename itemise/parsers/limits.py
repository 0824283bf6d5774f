"""The limits on size and nesting, which keep parsers from crashing and people from waiting."""

import re
from itertools import islice
from typing import NamedTuple

from itemise.core.errors import RefusedError
from itemise.core.message_codes import Code
from itemise.core.text import indent_of

MAX_NESTING = 200
# Parsing takes a hundred times a file's size, so above this many bytes memory counts before time.
LARGE_FILE = 500_000
_TOKEN = r"\w+|[^\w \t]"  # a word, a punctuation mark or a line break


class SizeLimit(NamedTuple):
    """The most that fits in 2 GB. Tokens set the size of the tree, and lines bound the sections."""

    tokens: int = 2_500_000
    lines: int = 500_000  # that are not empty

    def enforce(self, lines: list[str]) -> None:
        if len(lines) > self.lines and len(lines) - lines.count("") > self.lines:
            raise _too_large(self.lines, "lines")
        if sum(map(len, lines)) + len(lines) > self.tokens:
            tokens = re.finditer(_TOKEN, "\n".join([*lines, ""]))
            if next(islice(tokens, self.tokens, None), None):
                raise _too_large(self.tokens, "tokens")


JSON_LIMIT = SizeLimit(12_000_000, lines=2_000_000)


def _too_large(limit: int, unit: str) -> RefusedError:
    return RefusedError(f"is too large: the limit is {limit:,} {unit}", code=Code.TOO_LARGE)


def too_deep(row: int) -> RefusedError:
    return RefusedError(f"is nested more than {MAX_NESTING} deep", row + 1)


def refuse_deep_indentation(lines: list[str], data: bytes) -> None:
    """Done before parsing, since Python's grammar crashes at 511 levels."""
    if b"\t" not in data and b" " * MAX_NESTING not in data:
        return
    levels = [0]
    for row, line in enumerate(lines):
        if line[:1].isspace() or len(levels) > 1:
            if not line.strip() or line.lstrip().startswith("#"):
                continue
            width = len(indent_of(line).expandtabs(8))
            while levels[-1] > width:
                levels.pop()
            if width > levels[-1]:
                levels.append(width)
            if len(levels) > MAX_NESTING + 1:
                raise too_deep(row)
