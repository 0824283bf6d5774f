"""Numbered sections and a sidecar index for large source files.

The names in `__all__` are the whole public API. Every submodule and sub-package is private.
"""

from itemise._version import __version__

TYPE_CHECKING = False  # importing typing would slow every hook
if TYPE_CHECKING:
    from itemise._errors import AddressError, ItemiseError, UsageError
    from itemise._results import (
        Audit,
        Change,
        Diff,
        Excerpt,
        FileIndex,
        FileReport,
        Finding,
        Found,
        Listing,
        Match,
        Message,
        Note,
        Report,
        Section,
    )
    from itemise.operations._check import check
    from itemise.operations._describe import confirm, describe, pending
    from itemise.operations._diff import diff
    from itemise.operations._find import find
    from itemise.operations._list import list_sections
    from itemise.operations._show import show
    from itemise.operations._strip import strip
    from itemise.operations._update import update

__all__ = [
    "AddressError",
    "Audit",
    "Change",
    "Diff",
    "Excerpt",
    "FileIndex",
    "FileReport",
    "Finding",
    "Found",
    "ItemiseError",
    "Listing",
    "Match",
    "Message",
    "Note",
    "Report",
    "Section",
    "UsageError",
    "__version__",
    "check",
    "confirm",
    "describe",
    "diff",
    "find",
    "list_sections",
    "pending",
    "show",
    "strip",
    "update",
]

_OPERATIONS = {
    "check": "check",
    "confirm": "describe",
    "describe": "describe",
    "diff": "diff",
    "find": "find",
    "list_sections": "list",
    "pending": "describe",
    "show": "show",
    "strip": "strip",
    "update": "update",
}

if not TYPE_CHECKING:
    # Lazy, so that each command pays only for what it uses.
    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name not in __all__:
            raise AttributeError(f"module 'itemise' has no attribute {name!r}")
        home = "_errors" if name.endswith("Error") else "_results"
        if name in _OPERATIONS:
            home = f"operations._{_OPERATIONS[name]}"
        return getattr(import_module(f"itemise.{home}"), name)

    def __dir__() -> list[str]:
        return __all__


del TYPE_CHECKING
