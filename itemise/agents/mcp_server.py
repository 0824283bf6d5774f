"""`itemise mcp`: the operations as tools. Their schemas sit in every prompt, so they are terse."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import wraps
from typing import Literal, ParamSpec

from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.mcpserver.tools import Tool
from mcp.types import ToolAnnotations

import itemise
from itemise.agents.mcp_roots import PROGRESS, RootedServer
from itemise.core.ledger_results import Status
from itemise.core.show_results import Message
from itemise.memory.notes import operations as notes
from itemise.operations.context_addresses import split_addresses
from itemise.reports import text
from itemise.reports.context import context_lines
from itemise.reports.find import found_lines
from itemise.reports.ledger import task_line
from itemise.reports.map import map_lines
from itemise.reports.refs import uses_lines, uses_summary
from itemise.reports.show import excerpt_heading, fold_notice
from itemise.workspace.held_entries import HELD
from itemise.workspace.project import is_inside, project_top

_MOST_CHARACTERS = 20_000
_MOST_RESULTS = 50
_MOST_NOTICES = 3
_Arguments = ParamSpec("_Arguments")


def serve() -> None:
    HELD.start()
    readers: list[Callable[..., Iterator[str]]] = [
        _context,
        _map,
        _list,
        _show,
        _find,
        _refs,
        _check,
        _diff,
    ]
    tools = [_tool(reader, ToolAnnotations(read_only_hint=True)) for reader in readers]
    tools += [_tool(_describe), _tool(_note), _tool(_task)]
    RootedServer("itemise", version=itemise.__version__, tools=tools, log_level="WARNING").run()


def _context(request: str, path: str = ".", budget: int = 16_000) -> Iterator[str]:
    """Start here: the code for a task, issue or traceback, with its callers, tests and notes."""
    for address in split_addresses(request)[0]:
        _confined_address(address)
    found = itemise.context(
        request, _confined(path), budget=min(budget, _MOST_CHARACTERS), progress=PROGRESS.get()
    )
    _refusals((message for message in found.refused if message.path == path), alone=True)
    yield from context_lines(found)


def _list(path: str, depth: int = 0) -> Iterator[str]:
    """Outline a source file or folder: each section's number, lines and description."""
    listing = itemise.list_sections(
        _confined(path), depth=depth if depth > 0 else None, progress=PROGRESS.get()
    )
    yield from _refusals(listing.refused, alone=not listing.files)
    for file in listing.files:
        yield from text.file_lines(file, full=False)
        yield from map(str, file._notices)


def _show(address: str) -> Iterator[str]:
    """One section's code and callers. Address: path#2.1, path#Class.method or path#L120."""
    for excerpt in itemise.show(_confined_address(address), budget=_MOST_CHARACTERS - 100):
        yield from (
            excerpt_heading(excerpt),
            "",
            *(excerpt.text + fold_notice(excerpt)).split("\n"),
            *map(str, excerpt._notices),
        )


def _refs(address: str, depth: int = 0, tests: bool = False) -> Iterator[str]:
    """Every use of a definition, in all files; complete for a rename."""
    uses = itemise.refs(
        _confined_address(address),
        depth=depth if depth > 0 else None,
        progress=PROGRESS.get(),
        tests=tests,
    )
    yield from (*uses_summary(uses, tests=tests), *uses_lines(uses))


def _map(path: str = ".", budget: int = 8000) -> Iterator[str]:
    """Folders, files and their most used definitions."""
    yield from map_lines(
        itemise.project_map(
            _confined(path), budget=min(budget, _MOST_CHARACTERS), progress=PROGRESS.get()
        )
    )


def _find(words: str, path: str = ".", limit: int = 10) -> Iterator[str]:
    """Where is the code that does this? Ranks sections, and gives their addresses and lines."""
    found = itemise.find(
        words,
        _confined(path),
        limit=min(limit, _MOST_RESULTS),
        progress=PROGRESS.get(),
        _with_skipped=False,
    )
    yield from (*found_lines(found), *_refusals(found.refused, alone=not found.searched))
    yield from map(str, found._unread[:_MOST_NOTICES])


def _describe(address: str, text: str = "", confirm: bool = False) -> Iterator[str]:
    """Write a section's one-line description, or confirm that it still holds."""
    if confirm and not text:
        itemise.confirm(_confined_address(address))
    else:
        itemise.describe(_confined_address(address), text)
    yield "stored"


def _note(
    address: str,
    text: str,
    kind: Literal["observation", "lesson", "proposal"] = "observation",
    why: str = "",
) -> Iterator[str]:
    """Pin a note to a section or path. Only the user can make a proposal a decision."""
    yield notes.added(_confined_address(address), text, kind, why).line


def _task(
    title: str = "", at: str = "", id: str = "", status: Status | None = None, why: str = ""
) -> Iterator[str]:
    """With a title, add a task. With an id and a status, change one. With neither, list them."""
    if id or status:
        if not (id and status):
            raise ToolError("give both the id and the status")
        yield task_line(itemise.set_task(id, status, why=why))
    elif title:
        places = [_confined_address(at)] if at else []
        yield task_line(itemise.add_task(title, source="an agent", at=places))
    else:
        yield from map(task_line, itemise.list_tasks())


def _check(path: str = ".") -> Iterator[str]:
    """Where the index no longer matches the code."""
    audit = itemise.check(_confined(path))
    yield from (text.audit_summary(audit), *audit.notes, *_refusals(audit.refused))
    yield from text.finding_lines(audit)


def _diff(revision: str = "HEAD", path: str = "", patch: bool = False) -> Iterator[str]:
    """Sections changed since a commit, or in A..B, with their callers."""
    found = itemise.diff(revision, _confined(path) if path else (), patch=patch)
    yield from (text.diff_summary(found), *_refusals(found.refused), *text.skipped_lines(found))
    yield from text.change_lines(found)


def _refusals(refused: Iterable[Message], *, alone: bool = False) -> list[str]:
    lines = list(map(str, refused))
    if lines and alone:
        raise ToolError(lines[0])
    return lines


def _confined(path: str) -> str:
    if "\0" in path or not is_inside(path, project_top()):
        raise ToolError(f"{path!r} is outside the project")
    return path or "."


def _confined_address(address: str) -> str:
    """A file's name may hold a separator too, so every reading of the address must be inside."""
    for cut in re.finditer(r"[#:]|$", address):
        _confined(address[: cut.start()])
    return address


def _tool(
    function: Callable[_Arguments, Iterator[str]], annotations: ToolAnnotations | None = None
) -> Tool:
    @wraps(function)
    def answer(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> str:
        try:
            return _bounded("\n".join(function(*args, **kwargs)) or "nothing found")
        except itemise.ItemiseError as error:
            raise ToolError(_bounded(str(error))) from None

    name = function.__name__.removeprefix("_")
    tool = Tool.from_function(answer, name, annotations=annotations, structured_output=False)
    for schema in tool.parameters["properties"].values():
        schema.pop("title", None)
        if schema.get("default") in ("", ".", 0):  # what anyone would take its absence to mean
            del schema["default"]
    return tool


def _bounded(answer: str) -> str:
    answer = answer.encode(errors="replace").decode()  # a file's name may not be Unicode
    if len(answer) <= _MOST_CHARACTERS:
        return answer
    kept = answer[: _MOST_CHARACTERS - 200]
    kept = kept.rpartition("\n")[0] or kept
    left = answer.count("\n", len(kept))
    return f"{kept}\n[cut: {left:,} more lines; ask for a smaller section, path or depth]"
