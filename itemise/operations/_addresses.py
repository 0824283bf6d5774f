"""Addresses: `path#2.1`, and the names and lines that may stand for the number."""

import os
import re
from collections.abc import Iterator, Sequence

from itemise._errors import AddressError
from itemise._model import Role, Span, format_number, parse_number
from itemise._walk import Target, target_for, walk
from itemise._workers import attempt
from itemise.operations._source import Source, read_source
from itemise.parsers._registry import EXTENSIONS
from itemise.planning._plan import Plan, disk_range
from itemise.sidecars._reconcile import Entry

_NUMBER = re.compile(r"[0-9]{1,9}(\.[0-9]{1,9})*")
_LINE = re.compile(r"[Ll]([0-9]{1,9})")
_NAME = re.compile(r"[\w$.]+(\(\))?")
_SHOWN_CHOICES = 8


def is_file(path: str) -> bool:
    return os.path.isfile(path)  # noqa: PTH113  (it does not raise for a name that is too long)


def join_words(words: Sequence[str]) -> list[str]:
    """Turn `path 2.1 2.2` into `path#2.1 path#2.2`."""
    addresses: list[str] = []
    path = None
    for index, word in enumerate(words):
        following = words[index + 1] if index + 1 < len(words) else None
        if is_file(word) and following and not _has_path(following):
            path = word
        elif path is None or _has_path(word):
            addresses.append(word)
            path = found[0] if (found := _split(word)) else None
        else:
            addresses.append(f"{path}#{word.removeprefix('#')}")
    return addresses


def _has_path(word: str) -> bool:
    # `#size` and `Queue.#size` are JavaScript's private names.
    return is_file(word) or bool(_split(word) or re.match(r"\S*[^.\s]#", word))


def split_address(address: str) -> tuple[list[Target], str]:
    """The files that the address could be in, and the part that picks the section."""
    if is_file(address):
        raise AddressError(f"{address}: which section? `itemise list {address}` shows them")
    if found := _split(address):
        return [target_for(found[0])], found[1]
    looks_like_path = "#" in address or f".{address.rpartition('.')[2]}" in EXTENSIONS
    if looks_like_path or not _NAME.fullmatch(address) or _NUMBER.fullmatch(address):
        raise AddressError(f"{address}: no such file; an address looks like path/to/file.py#2.1")
    word = address.removesuffix("()").rpartition(".")[2]

    def mentions(target: Target) -> bool:
        return any(word in line for line in read_source(target).text.lines)

    return [t for t in walk(".").targets if attempt(mentions, t) is True], address


def _split(address: str) -> tuple[str, str] | None:
    for cut in re.finditer(r"#|::|:(?=[0-9]+$)", address):
        path, rest = address[: cut.start()], address[cut.end() :]
        if rest and is_file(path):
            return path, f"L{rest}" if cut[0] == ":" else rest
    return None


def select(selector: str, source: Source, plan: Plan) -> list[Entry | Span]:
    """What the selector could mean. A span is a definition that has no number."""
    if _NUMBER.fullmatch(selector.rstrip(".")):
        number = parse_number(selector.rstrip("."))
        found = [entry for entry in plan.entries if entry.row.number == number]
        # Its marker still says so if it has moved since the last update.
        moved = (e for e in plan.entries if e.section.trace and e.section.trace.number == number)
        return [*(found or list(moved)[:1])]
    if (line := _LINE.fullmatch(selector)) and (around := _around(int(line[1]), source, plan)):
        return [around[-1]]
    numbered = {entry.section.span for entry in plan.entries}
    everything: list[Entry | Span] = [*plan.entries]
    everything += [s for s in source.outline.spans if s not in numbered and s.kind != "step"]
    name = selector.removesuffix("()")
    tiers = (
        lambda span: span.name == name and span.role is not Role.GROUP and span.kind != "step",
        lambda span: span.name.endswith(f".{name}") and span.kind != "step",
        lambda span: selector in (span.name, span.label, span.title),
    )
    for test in tiers:
        if matches := [each for each in everything if test(span_of(each))]:
            # A one-line local of the same name should not hide the real thing.
            return [each for each in matches if isinstance(each, Entry)] or matches
    return []


def span_of(each: Entry | Span) -> Span:
    return each.section.span if isinstance(each, Entry) else each


def _around(line: int, source: Source, plan: Plan) -> list[Entry]:
    document = source.document
    found = []
    for entry in plan.entries:
        start, end = disk_range(entry.section, document.plain.lines, document.disk_rows)
        marker = entry.section.trace.marker if entry.section.trace else None
        if marker and marker.opens_at is not None and marker.closes_at is not None:
            start, end = min(start, marker.opens_at + 1), max(end, marker.closes_at + 1)
        if start <= line <= end:
            found.append(entry)
    return found


def require_one_name(address: str, found: Sequence[tuple[Source, Entry | Span]]) -> None:
    """Several definitions of one name, such as a getter and a setter, are one answer."""
    if not found:
        path = (_split(address) or ["PATH"])[0]
        raise AddressError(f"{address}: no such section; `itemise list {path}` shows them")
    if len({(source.target.path, span_of(each).name) for source, each in found}) > 1:
        raise ambiguous(address, found)


def ambiguous(address: str, found: Sequence[tuple[Source, Entry | Span]]) -> AddressError:
    more = f" and {len(found) - _SHOWN_CHOICES} more" if len(found) > _SHOWN_CHOICES else ""
    return AddressError(f"{address}: is ambiguous: {', '.join(_choices(found))}{more}")


def _choices(found: Sequence[tuple[Source, Entry | Span]]) -> Iterator[str]:
    for source, each in found[:_SHOWN_CHOICES]:
        if isinstance(each, Entry):
            number = format_number(each.row.number)
            yield f"{source.target.shown}#{number} ({each.section.span.name})"
        else:
            yield f"{source.target.shown}#{each.name}"
