"""Descriptions in bulk: from a file, or from a program that is shown each section."""

import csv
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from itemise.analysis.reader import Reader
from itemise.core.errors import ItemiseError, RefusedError, UsageError
from itemise.core.results import Listing
from itemise.core.show_results import Excerpt
from itemise.core.text import decode
from itemise.operations.describe import Edit, apply_edits
from itemise.sidecars.blanks import is_blank
from itemise.workspace.walk import target_for
from itemise.workspace.workers import Progress
from itemise.workspace.write_guards import WriteGuards

_LONGEST_ANSWER = 2000
_LINE = re.compile(r"\s*([^\t]*?#[^\t]*?|[^\t]*?\t[0-9.]+)\s*\t\s*(.*)|\s*(\S+#\S+) +(.*)")


def read_batch(data: bytes, name: str, say: Callable[[str], None]) -> list[Edit]:
    """Edits from lines of `ADDRESS<tab>TEXT`, from JSON, or from one JSON object per line."""
    try:
        text = decode(data)
    except RefusedError as error:
        raise UsageError(f"{name}: {error.cause}") from None
    if stray := text.stray_byte():
        say(f"{name}:{stray[0]}: {stray[1]}, so check the description; save the file as UTF-8")
    content = "\n".join(text.lines).strip()
    if content.startswith(("{", "[")) and not _LINE.match(content.partition("\n")[0].split('"')[0]):
        try:
            return [edit for value in _json_values(content) for edit in _json_edits(value, name)]
        except json.JSONDecodeError as error:
            raise UsageError(f"{name}:{error.lineno}: is not valid JSON: {error.msg}") from None
    edits = []
    for number, line in enumerate(text.lines, 1):
        if not line.strip() or line.lstrip().startswith("#") or _is_heading(line):
            continue
        found = _LINE.fullmatch(_unquoted(line))
        if found is None:
            raise UsageError(f"{name}:{number}: expected an address, a tab and a description")
        address, description = found.group(1, 2) if found[1] else found.group(3, 4)
        edits.append(Edit(address.replace("\t", "#"), description))
    return edits


def _is_heading(line: str) -> bool:
    return line.lower().replace('"', "").split() == ["address", "description"]


def _unquoted(line: str) -> str:
    """A spreadsheet wraps a cell in quotes and doubles the quotes within it."""
    cells = line.split("\t")
    quoted = re.compile(r'"([^"]|"")*"')
    return "\t".join(next(csv.reader([c]))[0] if quoted.fullmatch(c) else c for c in cells)


def _json_values(content: str) -> Iterator[Any]:
    decoder, offset = json.JSONDecoder(), 0
    while offset < len(content):
        value, offset = decoder.raw_decode(content, offset)
        yield value
        while content[offset : offset + 1].isspace():
            offset += 1


def _json_edits(value: Any, name: str) -> Iterator[Edit]:
    if isinstance(value, dict) and isinstance(value.get("sections"), list):
        value = value["sections"]
    if isinstance(value, list):
        for item in value:
            yield from _json_edits(item, name)
    elif isinstance(value, dict) and isinstance(text := value.get("description"), str):
        address = value.get("address") or f"{value.get('path')}#{value.get('number')}"
        # What --pending printed and nobody touched is not confirmed by being fed back.
        if not is_blank(text) and text != value.get("previous"):
            yield Edit(str(address), text, value.get("sum"))
    elif isinstance(value, dict) and all(isinstance(text, str) for text in value.values()):
        yield from (Edit(address, text) for address, text in value.items())
    else:
        raise UsageError(f'{name}: expected objects with an "address" and a "description"')


def describe_with(
    command: str, waiting: Listing, timeout: float, progress: Progress | None
) -> tuple[list[str], list[ItemiseError]]:
    """Give each waiting section to `command` on standard input and store its answer."""
    arguments = _arguments(command)
    total = sum(len(file.sections) for file in waiting.files)
    stored: list[str] = []
    errors: list[ItemiseError] = []
    done, guards = 0, WriteGuards()
    for file in waiting.files:
        if reason := guards.disabled(target_for(file.path)):
            errors.append(ItemiseError(f"{file.path}: {reason}"))
            continue
        reader, edits = Reader(), []
        try:
            for section in file.sections:
                if progress:
                    progress(done, total)
                done += 1
                address = f"{file.path}#{section.number}"
                try:
                    (shown,) = reader.show(address)
                    answer = _ask(arguments, address, shown, timeout)
                    edits.append(Edit(address, answer, shown.section._code))
                except ItemiseError as error:
                    errors.append(error)
        finally:  # answers that were waited for survive Ctrl-C
            kept, failed = apply_edits(edits)
            stored += kept
            errors += failed
    return stored, errors


def _arguments(command: str) -> list[str]:
    try:
        arguments = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError as error:
        raise UsageError(f"--with: {error}") from None
    if not arguments or (program := shutil.which(arguments[0])) is None:
        raise UsageError(f"--with: no such program: {arguments[0] if arguments else command!r}")
    if {"|", "&&", ";", ">", "<"} & set(arguments):
        raise UsageError("--with runs no shell; for a pipeline, use a script or sh -c '...'")
    return [program, *arguments[1:]]


def _ask(arguments: list[str], address: str, shown: Excerpt, timeout: float) -> str:
    environment = os.environ | {"ITEMISE_ADDRESS": address, "ITEMISE_NAME": shown.section.name}
    # Files rather than pipes: a program that never stops talking cannot fill our memory.
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as complaints:
        try:
            process = subprocess.Popen(
                arguments,
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=complaints,
                env=environment,
                start_new_session=True,
            )
        except OSError as error:
            raise ItemiseError(f"{address}: the command did not start: {error.strerror}") from None
        try:
            process.communicate(shown.text.encode("utf-8", "replace"), timeout)
        except subprocess.TimeoutExpired:
            raise ItemiseError(f"{address}: timed out after {timeout:g} s; see --timeout") from None
        finally:
            _end(process)
        output.seek(0)
        complaints.seek(max(0, complaints.seek(0, os.SEEK_END) - 300))
        answer = output.read(4 * _LONGEST_ANSWER).decode("utf-8-sig", "replace").strip()
        said = complaints.read().decode("utf-8", "replace").strip().rpartition("\n")[2]
    if process.returncode:
        raise ItemiseError(
            f"{address}: the command exited with {process.returncode}: {said}".rstrip(": ")
        )
    line = answer.partition("\n")[0]
    if not line or len(line) > _LONGEST_ANSWER:
        raise ItemiseError(f"{address}: the command's answer was empty or too long")
    return line


def _end(process: "subprocess.Popen[bytes]") -> None:
    if process.poll() is None:
        if hasattr(os, "killpg"):
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.wait()
