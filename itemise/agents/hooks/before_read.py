"""The hook that answers a whole read of a long file with its outline, or with advice."""

import re
import shlex
from functools import partial

from itemise.agents.hooks.events import HookEvent
from itemise.agents.hooks.told import is_first_time
from itemise.core.message_codes import Code
from itemise.core.results import FileIndex
from itemise.parsers.registry import document_extension, extension_of
from itemise.workspace.project import targets_inside
from itemise.workspace.walk import Target

# Clients cut an answer at 10,000 characters, and JSON adds its escapes.
_ROOM = 8800
# These are written to be read whole.
_INSTRUCTIONS = re.compile(
    r"(?i)^(agents|claude(\.local)?|gemini|skill|memory|handoff)\.md$|instructions\.md$"
)


def before_whole_read(event: HookEvent) -> str | None:
    for target in targets_inside(event.paths):
        mode = target.settings.read_hook
        # This raises if the request cannot be remembered, so that no read is refused for ever.
        if mode != "off" and _has_outline(target) and is_first_time(event, target.path):
            return _outline_or_advice(event, target)
    return None


def _has_outline(target: Target) -> bool:
    is_document = document_extension(target.path) and not _INSTRUCTIONS.search(target.path.name)
    return bool(is_document or extension_of(target.path))


def _outline_or_advice(event: HookEvent, target: Target) -> str | None:
    from itemise.core.dates import today
    from itemise.operations.list import index_file
    from itemise.reports.outline import folded_outline
    from itemise.workspace.workers import attempt

    index = attempt(partial(index_file, depth=None, day=today(), brief=True), target)
    if not isinstance(index, FileIndex) or len(index.sections) < 2:
        return None
    path = shlex.quote(target.shown)
    size = f"{target.shown} is long, and has {len(index.sections):,} numbered sections."
    size += "".join(f" ({notice}.)" for notice in index._notices if notice._code is Code.UNREAD)
    if index.language == "notebook":
        size += f" `itemise show {path} NUMBER` prints one without its outputs."
    if target.settings.read_hook == "advice":
        return event.context(
            f"{size} `itemise list {path}` gives their lines, so one can be read with an offset "
            'and a limit; `itemise find "what it does"` names the likeliest.'
        )
    heading = (
        f"{size} This is its outline instead. A read with an offset and a limit gets one section, "
        f"and the same request again gets the whole file. `itemise list {path}` unfolds every "
        'section; `itemise find "what it does"` searches them.\n'
        "number offset limit description (+sections inside)"
    )
    outline = folded_outline(index.sections, _ROOM - len(heading.encode(errors="replace")))
    return event.deny("\n".join([heading, *outline]))
