"""The limits on size and nesting, which keep parsers from crashing and people from waiting."""

from itemise.core.errors import RefusedError
from itemise.core.text import indent_of

MAX_NESTING = 200
# Parsing takes a hundred times a file's size, so above this many bytes memory counts before time.
LARGE_FILE = 500_000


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
