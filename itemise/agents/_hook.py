"""`itemise hook`. Most events need no answer, and end before anything heavy is imported."""

import os
import sys

from itemise.agents._events import Event

LONG_FILE = 500
_MOST_BYTES = 32 * 1024 * 1024


def run_hook(flags: list[str]) -> None:
    """Never fails: a client takes a failing hook for a refusal, and would lock its agent out."""
    try:
        event = Event(sys.stdin.buffer.read())
        os.chdir(event.folder)
        event.folder = os.curdir
        if answer := _answer(event, flags):
            sys.stdout.buffer.write(f"{answer}\n".encode(errors="replace"))
            sys.stdout.buffer.flush()
    except Exception:
        if "--verbose" in flags or "-v" in flags:
            import traceback

            traceback.print_exc()


def _answer(event: Event, flags: list[str]) -> str | None:
    match event.name, event.tool:
        case "PreToolUse", "read" if event.reads_whole_file and _is_long(event.paths[0]):
            from itemise.agents._reads import before_whole_read

            return before_whole_read(event)
        case "PostToolUse", "edit" if any(map(_may_be_itemised, event.paths)):
            from itemise.agents._edits import after_edit

            return after_edit(event)
        case "Stop", _:
            from itemise.agents._edits import write_due_markers

            write_due_markers()
    return None


def _head(path: str) -> bytes:
    if not os.path.isfile(path):  # noqa: PTH113
        return b""
    with open(path, "rb") as file:  # noqa: PTH123
        return file.read(_MOST_BYTES)


def _is_long(path: str) -> bool:
    data = _head(path)
    return data.count(b"\n") + (not data.endswith(b"\n")) >= LONG_FILE


def _may_be_itemised(path: str) -> bool:
    """False only if no sidecar is beside it, and no settings above it could name another place."""
    path = os.path.realpath(path)
    if os.path.lexists(f"{path}.index.md"):
        return True
    while path != (path := os.path.dirname(path)):  # noqa: PTH120
        if any(b"sidecar-dir" in _head(f"{path}/{name}.toml") for name in ("itemise", "pyproject")):
            return True
    return False
