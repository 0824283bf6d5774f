"""The hook that answers a whole read of a long file with its outline, or with advice."""

import re
import shlex

from itemise.agents.hooks.answers import Answer
from itemise.agents.hooks.events import HookEvent
from itemise.agents.hooks.told import is_first_time
from itemise.core.message_codes import Code
from itemise.parsers.registry import document_extension, extension_of
from itemise.workspace.project import targets_inside
from itemise.workspace.walk import Target

# Clients cut an answer at 10,000 characters, and JSON adds its escapes.
_ROOM = 8800
# These are written to be read whole.
_INSTRUCTIONS = re.compile(
    r"(?i)^(agents|claude(\.local)?|gemini|skill|memory|handoff)\.md$|instructions\.md$"
)
_BY_OFFSET = "A read with an offset and a limit"


def before_whole_read(event: HookEvent, paths: list[str]) -> Answer | None:
    wanted = (t for t in targets_inside(paths) if t.settings.read_hook != "off" and _has_outline(t))
    # All are remembered, so that the same request goes through next time. If they cannot be, this
    # raises, so that no read is refused for ever.
    fresh = [target for target in wanted if is_first_time(event, target.path)]
    return next(filter(None, (_outline_or_advice(event, target) for target in fresh)), None)


def _has_outline(target: Target) -> bool:
    is_document = document_extension(target.path) and not _INSTRUCTIONS.search(target.path.name)
    return bool(is_document or extension_of(target.path))


def _bounded_read(event: HookEvent, path: str) -> str:
    """How the tool that was called reads a range of lines."""
    if event.tool == "shell":
        return f"`sed -n FIRST,LASTp {path}`"
    if event.tool_name == "read_file":
        names = "startLine and endLine" if "filePath" in event.arguments else None
        return f"A read with {names or 'start_line and end_line'}"
    return "A view with view_range [first, last]" if event.client == "copilot" else _BY_OFFSET


def _outline_or_advice(event: HookEvent, target: Target) -> Answer | None:
    from itemise.operations.list import list_sections
    from itemise.reports.outline import folded_outline

    index = next(iter(list_sections(target.shown).files), None)
    if index is None or len(index.sections) < 2:
        return None
    path = shlex.quote(target.shown)
    size = f"{target.shown} is long, and has {len(index.sections):,} numbered sections."
    size += "".join(f" ({notice}.)" for notice in index._notices if notice._code is Code.UNREAD)
    if index.language == "notebook":
        size += f" `itemise show {path} NUMBER` prints one without its outputs."
    bounded = _bounded_read(event, path)
    # In Cline a refusal ends the whole task.
    if target.settings.read_hook == "advice" or event.client == "cline":
        return Answer(
            "context",
            f"{size} `itemise list {path}` gives their lines. {bounded} gets one section, "
            'and `itemise find "what it does"` names the likeliest.',
        )
    heading = (
        f"{size} This is its outline instead. {bounded} gets one section. The same request again "
        "goes through, and gives as much as your tool returns at once. "
        f'`itemise list {path}` unfolds every section; `itemise find "what it does"` searches them.'
        f"\nnumber {'offset limit' if bounded == _BY_OFFSET else 'first-last'} description "
        "(+sections inside)"
    )
    # One form of answer holds the text twice.
    copies = 2 if event.client == "copilot" and event.own_name else 1
    room = _ROOM // copies - len(heading.encode(errors="replace"))
    outline = folded_outline(index.sections, room, as_ranges=bounded != _BY_OFFSET)
    return Answer("deny", "\n".join([heading, *outline]))
