"""`itemise hook`. Most events need no answer, and end before anything heavy is imported."""

import os
import sys

from itemise.agents.hooks.events import HookEvent

LONG_FILE = 500
_MOST_BYTES = 32 * 1024 * 1024


def run_hook(flags: list[str]) -> None:
    """Never fails: a client takes a failing hook for a refusal, and would lock its agent out."""
    try:
        event = HookEvent(sys.stdin.buffer.read())
        for folder in event.folders:
            os.chdir(_in_project(folder))
            if answer := _answer(event, flags):
                sys.stdout.buffer.write(f"{answer}\n".encode(errors="replace"))
                sys.stdout.buffer.flush()
                break
    except Exception:
        if "--verbose" in flags or "-v" in flags:
            import traceback

            traceback.print_exc()


def _in_project(folder: str) -> str:
    """The agent's shell may have left its project, or be in a subfolder of one with no git."""
    project = os.environ.get("CLAUDE_PROJECT_DIR")
    if not project:
        return folder
    project, step, has_git = os.path.realpath(project), os.path.realpath(folder), False
    is_inside = step == project or step.startswith(project + os.sep)
    while is_inside and not has_git and step != os.path.dirname(step):  # noqa: PTH120
        has_git, step = os.path.lexists(f"{step}/.git"), os.path.dirname(step)  # noqa: PTH120
    return folder if has_git else project


def _answer(event: HookEvent, flags: list[str]) -> str | None:
    match event.name, event.tool:
        case "PreToolUse", "read" if event.reads_whole_file and _is_long(event.paths[0]):
            from itemise.agents.hooks.before_read import before_whole_read

            return before_whole_read(event)
        case "PreToolUse", "edit" if "--memory" in flags and _is_memory(event):
            from itemise.agents.hooks.memory import guard_memory

            return guard_memory(event)
        case "PreToolUse", "edit" if any(map(_may_have_decision, event.paths)):
            from itemise.agents.hooks.memory import guard_decisions

            return guard_decisions(event)
        case "PostToolUse", "edit":
            from itemise.agents.hooks.earlier_text import suspect_edits

            suspects = list(suspect_edits(event))
            if suspects or any(map(_may_be_itemised, event.paths)):
                from itemise.agents.hooks.after_edit import after_edit

                return after_edit(event, suspects)
        case "Stop", _:
            from itemise.agents.hooks.after_edit import write_due_markers

            write_due_markers()
        case "SessionStart", _:
            from itemise.agents.hooks.memory import at_start

            return at_start(event)
        case "PreCompact" | "SessionEnd", _:
            from itemise.agents.hooks.memory import save_observed

            save_observed()
    return None


def _head(path: str) -> bytes:
    if not os.path.isfile(path):
        return b""
    with open(path, "rb") as file:  # noqa: PTH123
        return file.read(_MOST_BYTES)


def _is_long(path: str) -> bool:
    data = _head(path)
    return data.count(b"\n") + (not data.endswith(b"\n")) >= LONG_FILE


def _is_memory(event: HookEvent) -> bool:
    if not event.paths[0].lower().endswith((".md", ".txt")):
        return False
    from itemise.agents.hooks.memory_folder import is_in_memory

    return is_in_memory(event)


def _may_be_itemised(path: str) -> bool:
    path = os.path.realpath(path)
    return os.path.lexists(f"{path}.index.md") or _may_be_mirrored(path)


def _may_have_decision(path: str) -> bool:
    path = os.path.realpath(path)
    if path.endswith(".index.md"):
        return True
    if sidecar := _head(f"{path}.index.md"):
        return b"decision on " in sidecar.replace(b"\0", b"").lower()
    return _may_be_mirrored(path)


def _may_be_mirrored(path: str) -> bool:
    """Whether settings above it could name another place for its sidecar."""
    while path != (path := os.path.dirname(path)):  # noqa: PTH120
        if any(b"sidecar-dir" in _head(f"{path}/{name}.toml") for name in ("itemise", "pyproject")):
            return True
    return False
