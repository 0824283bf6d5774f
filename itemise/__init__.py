"""Numbered sections and a sidecar index for large source files.

The names in `__all__` are the whole public API. Every submodule and sub-package is private.
"""

from itemise._version import __version__

TYPE_CHECKING = False  # importing typing would slow every hook
if TYPE_CHECKING:
    from itemise.api import update
    from itemise.core.context_results import Context, ContextEntry
    from itemise.core.errors import AddressError, ItemiseError, UsageError
    from itemise.core.find_results import Found, Match
    from itemise.core.ledger_results import Feature, Request, Task
    from itemise.core.reference_results import MapEntry, ProjectMap, Reference, Uses
    from itemise.core.results import (
        Audit,
        Change,
        ChangedLine,
        Diff,
        FileIndex,
        FileReport,
        Finding,
        Listing,
        Report,
    )
    from itemise.core.show_results import Excerpt, Link, Message, Note, Section
    from itemise.memory.features import (
        add_feature,
        drop_feature,
        fail_feature,
        list_features,
        verify_feature,
    )
    from itemise.memory.notes.operations import (
        accept_note,
        add_note,
        list_notes,
        move_note,
        remove_note,
        supersede_note,
    )
    from itemise.memory.requests import add_request, close_request, list_requests
    from itemise.memory.tasks import add_task, list_tasks, set_task
    from itemise.operations.check import check
    from itemise.operations.context import context
    from itemise.operations.describe import confirm, describe, pending
    from itemise.operations.diff import diff
    from itemise.operations.find import find
    from itemise.operations.list import list_sections
    from itemise.operations.map import project_map
    from itemise.operations.refs import refs
    from itemise.operations.show import show
    from itemise.operations.strip import strip

__all__ = [
    "AddressError",
    "Audit",
    "Change",
    "ChangedLine",
    "Context",
    "ContextEntry",
    "Diff",
    "Excerpt",
    "Feature",
    "FileIndex",
    "FileReport",
    "Finding",
    "Found",
    "ItemiseError",
    "Link",
    "Listing",
    "MapEntry",
    "Match",
    "Message",
    "Note",
    "ProjectMap",
    "Reference",
    "Report",
    "Request",
    "Section",
    "Task",
    "UsageError",
    "Uses",
    "__version__",
    "accept_note",
    "add_feature",
    "add_note",
    "add_request",
    "add_task",
    "check",
    "close_request",
    "confirm",
    "context",
    "describe",
    "diff",
    "drop_feature",
    "fail_feature",
    "find",
    "list_features",
    "list_notes",
    "list_requests",
    "list_sections",
    "list_tasks",
    "move_note",
    "pending",
    "project_map",
    "refs",
    "remove_note",
    "set_task",
    "show",
    "strip",
    "supersede_note",
    "update",
    "verify_feature",
]

_HOMES = {
    "api": "update",
    "core.context_results": "Context ContextEntry",
    "core.errors": "AddressError ItemiseError UsageError",
    "core.reference_results": "MapEntry ProjectMap Reference Uses",
    "core.show_results": "Excerpt Link Message Note Section",
    "core.find_results": "Found Match",
    "core.ledger_results": "Feature Request Task",
    "memory.features": "add_feature drop_feature fail_feature list_features verify_feature",
    "memory.notes.operations": "accept_note add_note list_notes move_note remove_note "
    "supersede_note",
    "memory.requests": "add_request close_request list_requests",
    "memory.tasks": "add_task list_tasks set_task",
    "operations.describe": "confirm describe pending",
    "operations.list": "list_sections",
    "operations.map": "project_map",
}

if not TYPE_CHECKING:
    # Lazy, so that each command pays only for what it uses.
    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name not in __all__:
            raise AttributeError(f"module 'itemise' has no attribute {name!r}")
        usual = f"operations.{name}" if name.islower() else "core.results"
        home = next((home for home, names in _HOMES.items() if name in names.split()), usual)
        return getattr(import_module(f"itemise.{home}"), name)

    def __dir__() -> list[str]:
        return __all__


del TYPE_CHECKING
