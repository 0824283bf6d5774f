"""One shape for the events that the clients send, and the answers that they take.

Every read and edit of an agent waits for this, so it imports next to nothing.
"""

import json
import os
import re

_TOOLS = {
    **dict.fromkeys(("Read", "view"), "read"),
    **dict.fromkeys(("Edit", "MultiEdit", "Write", "edit", "create", "apply_patch"), "edit"),
}
_PATCHED_FILE = r"(?m)^\*\*\* (?:Add File|Update File|Move to): (.+?)\r?$"
_PATCH_HEADING = r"(?m)^\*\*\* (Add|Update|Delete) File: (.+)"


class FileEdit:
    def __init__(self, path: str) -> None:
        self.path = self.old_path = path
        self.original: str | None = None  # the whole earlier text, if the client sends it
        self.replacements: list[tuple[str, str]] = []

    def undone(self, text: str, *, by_guess: bool = False) -> str | None:
        """What the file held before it held `text`. None if the event does not tell.

        A guess takes every copy of the new string to be new, and puts deleted text at the end.
        """
        if isinstance(self.original, str):
            return self.original.removeprefix("\ufeff").replace("\r\n", "\n")
        for old, new in reversed(self.replacements):
            if not by_guess and (not new or text.count(new) != 1):
                return None
            text = text.replace(new, old) if new else f"{text}\n{old}"
        return text if self.replacements else None


class HookEvent:
    def __init__(self, data: bytes) -> None:
        payload = json.loads(data)
        name = payload.get("hook_event_name") or _name_of_unnamed(payload)
        arguments = payload.get("tool_input", payload.get("toolArgs", {}))
        if isinstance(arguments, str):
            arguments = json.loads(arguments) if arguments.startswith("{") else {"patch": arguments}
        self.tool = _TOOLS.get(payload.get("tool_name") or payload.get("toolName"))
        if name == "afterFileEdit":
            name, self.tool, arguments = "PostToolUse", "edit", payload
        self.name: str = name[:1].upper() + name[1:]
        self.arguments = arguments
        self._response = payload.get("tool_response")
        folders = [payload["cwd"]] if payload.get("cwd") else payload.get("workspace_roots")
        self.folders = [os.path.abspath(folder) for folder in folders or ["."]]  # noqa: PTH100
        self.transcript: str = payload.get("transcript_path") or ""
        # A sub-agent has a context of its own, in which it has seen nothing.
        keys = ("session_id", "sessionId", "conversation_id", "agent_id")
        self.reader = [payload.get(key) for key in keys]
        self._takes_nested = "hook_event_name" in payload
        self._takes_flat = "timestamp" in payload or not self._takes_nested

    @property
    def paths(self) -> list[str]:
        """The files that the tool reads or writes."""
        if name := self.arguments.get("file_path") or self.arguments.get("path"):
            names = [name]
        else:
            names = list(dict.fromkeys(re.findall(_PATCHED_FILE, self._patch)))
        return list(map(self._in_full, names))

    @property
    def _patch(self) -> str:
        return "\n".join(value for value in self.arguments.values() if isinstance(value, str))

    def _in_full(self, name: str) -> str:
        return os.path.join(self.folders[0], name)  # noqa: PTH118

    def edited_files(self) -> list[FileEdit]:
        """After the edit, what the event tells of each file that it changed."""
        if self.arguments.get("file_path") or self.arguments.get("path"):
            response = self._response if isinstance(self._response, dict) else {}
            edit = FileEdit(self.paths[0])
            edit.original = "" if response.get("type") == "create" else response.get("originalFile")
            edit.replacements = [pair for pair in self._replacements() if any(pair)]
            return [edit]
        edits = []
        parts = re.split(_PATCH_HEADING, self._patch.replace("\r\n", "\n"))
        for action, name, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
            edits.append(edit := FileEdit(self._in_full(name)))
            if moved := re.match(r"\n\*\*\* Move to: (.+)", body):
                edit.path = self._in_full(moved[1])
            edit.original = "" if action == "Add" else None
            for hunk in re.split(r"(?m)^@@.*", body):
                lines = [line or " " for line in hunk.strip("\n").split("\n")]
                old, new = ("\n".join(x[1:] for x in lines if x[0] in s) for s in (" -", " +"))
                edit.replacements += [(old, new)] * (old != new)
        return edits

    @property
    def reads_whole_file(self) -> bool:
        first, last = self.arguments.get("view_range") or (self.arguments.get("offset"), -1)
        return not self.arguments.get("limit") and int(first or 0) <= 1 and last == -1

    def proposed(self, text: str) -> str | None:
        """What the edit would make of a file's text. None if it would fail, or does not say."""
        for key in ("content", "file_text"):
            if key in self.arguments:
                return str(self.arguments[key]).removeprefix("\ufeff").replace("\r\n", "\n")
        for old, new in self._replacements():
            if old not in text or (text and not old):
                return None
            # Unless it is to replace all, a client refuses a string that is there twice.
            text = text.replace(old, new)
        return text

    def edited_rows(self, lines: list[str]) -> list[int]:
        """After the edit, the 0-based rows that it wrote, as far as they can be told."""
        text, rows = "\n".join([*lines, ""]), []
        for old, new in self._replacements():
            if new and text.count(new) == 1:
                first, before = text.count("\n", 0, text.index(new)), set(old.split("\n"))
                fresh = [row for row, line in enumerate(new.split("\n")) if line not in before]
                rows += [first + row for row in fresh or [0]]
        return rows

    def _replacements(self) -> list[tuple[str, str]]:
        def side(edit: dict[str, str], name: str) -> str:
            text = edit.get(f"{name}_string") or edit.get(f"{name}_str") or ""
            return text.replace("\r\n", "\n")

        edits = self.arguments.get("edits") or [self.arguments]
        return [(side(edit, "old"), side(edit, "new")) for edit in edits]

    def context(self, text: str) -> str:
        return self._answer(additionalContext=text)

    def deny(self, reason: str) -> str:
        return self._answer(permissionDecision="deny", permissionDecisionReason=reason)

    def ask(self, reason: str) -> str:
        """The reason for asking is shown to the user alone, so the agent gets it as context."""
        fields = {"permissionDecisionReason": reason, "additionalContext": reason}
        return self._answer(permissionDecision="ask", **fields)

    def _answer(self, **fields: str) -> str:
        nested = {"hookSpecificOutput": {"hookEventName": self.name, **fields}}
        answer = (nested if self._takes_nested else {}) | (fields if self._takes_flat else {})
        return json.dumps(answer, ensure_ascii=False)


def _name_of_unnamed(payload: dict[str, object]) -> str:
    """Copilot does not say which event it is sending."""
    signs = {"toolResult": "PostToolUse", "toolName": "PreToolUse", "stopReason": "Stop"}
    return next((name for key, name in signs.items() if key in payload), "")
