"""Our part of a file that belongs to the user: putting it in, and taking it out again."""

import json
import re
import tomllib
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, Protocol

from itemise._errors import RefusedError
from itemise._text import Text, decode

_BEGIN, _END = "itemise:begin", "itemise:end"
_OUR_COMMAND = re.compile(r"""\bitemise(\.exe)?["']? hook\b""")


class Piece(Protocol):
    """None stands for no file. Both methods raise RefusedError for a file that they must leave."""

    @property
    def name(self) -> str: ...

    def added(self, data: bytes | None) -> bytes | None: ...

    def removed(self, data: bytes | None) -> bytes | None: ...


@dataclass(frozen=True, slots=True)
class Block:
    """Lines between two comments. Once there, they are the user's to reword."""

    name: str
    body: str
    head: str = ""  # what a new file begins with
    alone: bool = False  # a file of this name that lacks the block is something else
    comment: str = "<!-- {} -->"

    def added(self, data: bytes | None) -> bytes | None:
        text = decode(data or self.head.encode())
        if self._rows(text):
            return data
        if self.alone and data:
            raise RefusedError("is someone else's")
        lines = [self.comment.format(_BEGIN), *self.body.splitlines(), self.comment.format(_END)]
        longer = text.appended([""] * bool(text.lines) + lines)
        return text.with_lines(longer.lines, longer.endings).encode()

    def removed(self, data: bytes | None) -> bytes | None:
        text = decode(data or b"")
        if not (rows := self._rows(text)):
            return data
        first = rows.start - (rows.start > 0 and not text.lines[rows.start - 1])
        lines, endings = (each[:first] + each[rows.stop :] for each in (text.lines, text.endings))
        return None if lines == self.head.splitlines() else text.with_lines(lines, endings).encode()

    def _rows(self, text: Text) -> range:
        marks = [self.comment.format(word) for word in (_BEGIN, _END)]
        rows = [row for row, line in enumerate(text.lines) if line.strip() in marks]
        if rows and [text.lines[row].strip() for row in rows] != marks:
            raise RefusedError(f"must have `{marks[0]}` and `{marks[1]}` once each, in that order")
        return range(rows[0], rows[1] + 1) if rows else range(0)


@dataclass(frozen=True, slots=True)
class TomlServer:
    name: str

    def added(self, data: bytes | None) -> bytes | None:
        servers = _toml(data).get("mcp_servers")
        if isinstance(servers, dict) and "itemise" in servers:
            return data
        _toml(after := self._block().added(data))
        return after

    def removed(self, data: bytes | None) -> bytes | None:
        before, after = _toml(data), self._block().removed(data)
        left = _toml(after)
        for table in (before, left):
            if isinstance(servers := table.setdefault("mcp_servers", {}), dict):
                servers.pop("itemise", None)
        if before != left:  # the client writes this file too, and knows nothing of our comments
            raise RefusedError("has other settings among itemise's; remove its table by hand")
        return after

    def _block(self) -> Block:
        body = '[mcp_servers.itemise]\ncommand = "itemise"\nargs = ["mcp"]'
        return Block(self.name, body, comment="# {}")


def _toml(data: bytes | None) -> dict[str, Any]:
    try:
        return tomllib.loads((data or b"").decode("utf-8-sig"))
    except ValueError as error:
        raise RefusedError(f"cannot take the change as TOML ({error})") from None


@dataclass(frozen=True, slots=True)
class Server:
    name: str
    key: str = "mcpServers"

    def added(self, data: bytes | None) -> bytes | None:
        settings = _Json(data)
        server = {"command": "itemise", "args": ["mcp"]}
        _member(settings.value, self.key, dict).setdefault("itemise", server)
        return settings.encode()

    def removed(self, data: bytes | None) -> bytes | None:
        settings = _Json(data)
        servers = _member(settings.value, self.key, dict)
        if servers.pop("itemise", None) is None:
            return data
        if not servers:
            del settings.value[self.key]
        return settings.encode()


@dataclass(frozen=True, slots=True)
class Hooks:
    """An event that runs `itemise hook` already is left as the user has it."""

    name: str
    entries: Mapping[str, Mapping[str, object]]
    versioned: bool = False

    def added(self, data: bytes | None) -> bytes | None:
        settings = _Json(data)
        if self.versioned:
            settings.value.setdefault("version", 1)
        for event, entry in self.entries.items():
            entries = _member(_member(settings.value, "hooks", dict), event, list)
            if _without_ours(entries) == entries:
                entries.append(entry)
        return settings.encode()

    def removed(self, data: bytes | None) -> bytes | None:
        settings = _Json(data)
        events = _member(settings.value, "hooks", dict)
        ours = [name for name, e in events.items() if isinstance(e, list) and _without_ours(e) != e]
        if not ours:
            return data
        for name in ours:
            events[name] = _without_ours(events[name])
            if not events[name]:
                del events[name]
        if not events:
            del settings.value["hooks"]
        return None if self.versioned and settings.value == {"version": 1} else settings.encode()


def _without_ours(entries: list[Any]) -> list[Any]:
    kept = []
    for entry in entries:
        if not isinstance(entry, dict):
            kept.append(entry)
        elif isinstance(inner := entry.get("hooks"), list):
            if (left := _without_ours(inner)) or not inner:
                kept.append(entry | {"hooks": left})
        elif not _OUR_COMMAND.search(str(entry.get("command", entry.get("bash")))):
            kept.append(entry)
    return kept


def _member(table: dict[str, Any], key: str, kind: type) -> Any:
    if not isinstance(member := table.setdefault(key, kind()), kind):
        raise RefusedError(f'has a "{key}" that is not {"a list" if kind is list else "an object"}')
    return member


class _Json:
    """Written back with the indent and line endings that it had, and only if it has changed."""

    def __init__(self, data: bytes | None) -> None:
        self._data, self._text = data, decode(data or b"")
        try:
            self._saved = json.loads("\n".join(self._text.lines).strip() or "{}")
        except ValueError as error:
            raise RefusedError(f"is not plain JSON ({error})") from None
        if not isinstance(self._saved, dict):
            raise RefusedError("does not hold a JSON object")
        self.value: dict[str, Any] = deepcopy(self._saved)

    def encode(self) -> bytes | None:
        if self.value == self._saved:
            return self._data
        if not self.value:
            return None
        indents = (re.match(r"[ \t]*", line) for line in self._text.lines[1:])
        indent = next((found[0] for found in indents if found and found[0]), "  ")
        lines = json.dumps(self.value, indent=indent, ensure_ascii=False).split("\n")
        text = self._text.with_lines(lines, [""] * len(lines))
        return text.bom + "".join(map(str.__add__, lines, text.endings)).encode(
            text.encoding, "backslashreplace"
        )
