"""The errors that itemise raises on purpose."""


class ItemiseError(Exception):
    """Base of every error that itemise raises on purpose."""


class UsageError(ItemiseError):
    """The request or the settings are wrong, so nothing was done."""


class AddressError(ItemiseError):
    """An address names no section, or more than one."""


class RefusedError(ItemiseError):
    """One file cannot be handled safely and was left as it was."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line


class ChangedMeanwhileError(RefusedError):
    """Someone else wrote a file between our reading it and our write, or is about to."""

    def __init__(self, cause: str = "changed while itemise was working on it; run it again"):
        super().__init__(cause)
