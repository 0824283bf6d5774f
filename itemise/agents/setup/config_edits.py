"""Our part of a file that belongs to the user: putting it in, and taking it out again."""

import json
import re
import tomllib
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, Protocol

from itemise.core.errors import RefusedError
from itemise.core.text import Text, decode

_SERVER = {"command": "itemise", "args": ["mcp"]}
_OUR_COMMAND = re.compile(r"""\bitemise(\.exe)?["']? hook\b""")
_GUARD = re.compile(r"command -v \S+ >/dev/null 2>&1|true|exit 0|")


class ConfigEdit(Protocol):
    """None stands for no file. Both methods raise RefusedError for a file that they must leave."""

    @property
    def name(self) -> str: ...

    def added(self, data: bytes | None) -> bytes | None: ...

    def removed(self, data: bytes | None) -> bytes | None: ...


@dataclass(frozen=True, slots=True)
class TextBlock:
    """Lines between two comments. Once there, they are the user's to reword."""

    name: str
    body: str
    head: str = ""  # what a new file begins with
    alone: bool = False  # a file of this name that lacks the block is something else
    comment: str = "<!-- itemise:{} -->"

    def added(self, data: bytes | None) -> bytes | None:
        text = decode(data or self.head.encode())
        if self._rows(text):
            return data
        if self.alone and data and not data.replace(b"\r", b"").startswith(self.head.encode()):
            raise RefusedError("is someone else's")
        lines = [self.comment.format("begin"), *self.body.splitlines(), self.comment.format("end")]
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
        marks = [self.comment.format(word) for word in ("begin", "end")]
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

    def _block(self) -> TextBlock:
        body = '[mcp_servers.itemise]\ncommand = "itemise"\nargs = ["mcp"]'
        return TextBlock(self.name, body, comment="# itemise:{}")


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
        _member(settings.value, self.key, dict).setdefault("itemise", _SERVER)
        return settings.encode()

    def removed(self, data: bytes | None) -> bytes | None:
        settings = _Json(data)
        servers = _member(settings.value, self.key, dict)
        if "itemise" not in servers:
            return data
        if servers.pop("itemise") != _SERVER:
            raise RefusedError("runs itemise with a command that you changed; remove that by hand")
        if not servers:
            del settings.value[self.key]
        return settings.encode()


@dataclass(frozen=True, slots=True)
class Hooks:
    """An event that runs `itemise hook` already is left as the user has it."""

    name: str
    entries: Mapping[str, Mapping[str, object]]
    versioned: bool = False
    replaces: tuple[object, ...] = ()  # our own entries, as they are without some option

    def added(self, data: bytes | None) -> bytes | None:
        settings = _Json(data)
        if self.versioned:
            settings.value.setdefault("version", 1)
        for event, entry in self.entries.items():
            entries = _member(_member(settings.value, "hooks", dict), event, list)
            entries[:] = [entry if other in self.replaces else other for other in entries]
            if _without(entries, _OUR_COMMAND.search) == entries:
                entries.append(entry)
        return settings.encode()

    def removed(self, data: bytes | None) -> bytes | None:
        settings = _Json(data)
        events = _member(settings.value, "hooks", dict)
        lists = {name: entries for name, entries in events.items() if isinstance(entries, list)}
        left = {name: _without(entries, _is_only_ours) for name, entries in lists.items()}
        if left == lists:
            return data
        for name in (name for name in left if left[name] != lists[name]):
            events[name] = left[name]
            if not events[name]:
                del events[name]
        if not events:
            del settings.value["hooks"]
        return None if self.versioned and settings.value == {"version": 1} else settings.encode()


def _is_only_ours(command: str) -> bool:
    """One that runs something else as well is the user's."""
    steps = (step.strip() for step in re.split(r"&&|\|\||[;|\n]", command))
    others = [step for step in steps if not _GUARD.fullmatch(step)]
    return len(others) == 1 and bool(_OUR_COMMAND.search(others[0]))


def _without(entries: list[Any], is_ours: Callable[[str], object]) -> list[Any]:
    kept = []
    for entry in entries:
        if not isinstance(entry, dict):
            kept.append(entry)
        elif isinstance(inner := entry.get("hooks"), list):
            if (left := _without(inner, is_ours)) or not inner:
                kept.append(entry | {"hooks": left})
        elif not is_ours(str(entry.get("command", entry.get("bash")))):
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
        if stray := self._text.stray_byte():
            raise RefusedError(f"is not plain JSON (in line {stray[0]} {stray[1]})")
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
        content = "".join(map(str.__add__, lines, text.endings))
        return text.bom + content.encode(text.encoding, "backslashreplace")
