"""The errors that itemise raises on purpose."""

from itemise.core.message_codes import Code
from itemise.core.strings import line_ranges


class ItemiseError(Exception):
    """Base of every error that itemise raises on purpose."""


class UsageError(ItemiseError):
    """The request or the settings are wrong, so nothing was done."""


class AddressError(ItemiseError):
    """An address names no section, or more than one."""


class UnknownAddressError(AddressError):
    """An address names no section."""


class UnknownFileError(AddressError):
    """An address names no file."""


class RefusedError(ItemiseError):
    """One file cannot be handled safely and was left as it was."""

    def __init__(self, cause: str, line: int | None = None, code: Code = Code.OTHER) -> None:
        super().__init__(cause)
        self.cause, self.line, self.code = cause, line, code


class ChangedMeanwhileError(RefusedError):
    """Someone else wrote a file between our reading it and our write, or is about to."""

    def __init__(self, cause: str = "changed while itemise was working on it; run it again"):
        super().__init__(cause, code=Code.CHANGED_MEANWHILE)


def system_cause(error: OSError) -> str:
    return f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error)


def syntax_error(cause: str, line: int | None = None) -> RefusedError:
    return RefusedError(f"syntax error: {cause}", line, Code.SYNTAX_ERROR)


def grammar_fault(line: int, cause: str = "") -> RefusedError:
    """Only a language's real parser can say that the fault is the file's."""
    text = f"our grammar cannot read line {line}{f': {cause}' if cause else ''}"
    return RefusedError(text, line, Code.SYNTAX_ERROR)


def unread_lines(rows: list[range]) -> tuple[int, str] | None:
    """The first of the lines that a grammar skipped, and what to say of them all."""
    return (rows[0].start + 1, f"our grammar cannot read {line_ranges(rows)}") if rows else None


def conflict_error(line: int) -> RefusedError:
    return RefusedError("holds merge conflict markers; resolve the conflict first", line)
