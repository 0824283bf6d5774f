"""What a watcher says: a line for each change, on the terminal or in a log."""

import json
import logging
from collections.abc import Callable
from datetime import datetime
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Literal

from itemise.core.show_results import Message
from itemise.core.strings import harmless

LogEvent = Literal[
    "watching",
    "updated",
    "renamed",
    "removed",
    "refused",
    "recovered",
    "notice",
    "paused",
    "resumed",
    "stopped",
]
Write = Callable[[str], None]

_RESULTS = ("updated", "renamed", "removed")
_LOG_BYTES = 512 * 1024


class WatchLog:
    def __init__(self, results: Write, messages: Write, *, as_json: bool, dated: bool) -> None:
        self._results, self._messages = results, messages
        self._as_json = as_json
        self._clock = "%Y-%m-%d %H:%M:%S" if dated else "%H:%M:%S"

    def write(self, event: LogEvent, what: Message | str, written: tuple[str, ...] = ()) -> None:
        now = datetime.now().astimezone()
        if self._as_json:
            about = what if isinstance(what, Message) else None
            record = {
                "time": now.isoformat(timespec="milliseconds"),
                "event": event,
                "path": about and about.path,
                "line": about and about.line,
                "message": about.text if about else what,
                "written": written,
            }
            self._results(json.dumps(record))
        else:
            write = self._results if event in _RESULTS else self._messages
            write(harmless(f"{now:{self._clock}} {what}").replace("\n", "\\n"))


def log_writer(path: Path) -> Write:
    """Writes to a log that never takes more room than itself and one full predecessor."""
    handler = RotatingFileHandler(
        path, maxBytes=_LOG_BYTES, backupCount=1, encoding="utf-8", errors="replace"
    )
    return lambda line: handler.emit(logging.makeLogRecord({"msg": line}))
