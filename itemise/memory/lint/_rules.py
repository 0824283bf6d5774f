"""Every rule, applied to one text."""

from collections.abc import Iterator

from itemise.memory.lint._entries import Entry, entries_of
from itemise.memory.lint._fault import Fault
from itemise.memory.lint._pasted import pasted_fault
from itemise.memory.lint._phrases import phrase_faults
from itemise.memory.lint._pointers import pointer_faults
from itemise.memory.lint._references import reference_faults

MAX_CHARACTERS = 500_000
TOO_LARGE = f"is too large for durable text: the limit is {MAX_CHARACTERS:,} characters"
_LONGEST_ENTRY = 800  # characters
_LONGEST_BLOCK = 80  # lines


def faults_in(lines: list[str]) -> list[Fault]:
    found = (fault for entry in entries_of(lines) for fault in _faults_of(entry))
    return sorted(found, key=lambda fault: fault.line)


def _faults_of(entry: Entry) -> Iterator[Fault]:
    if pasted := pasted_fault(entry):
        yield pasted
        return
    if entry.kind == "block":
        size, limit, unit = sum(bool(line.strip()) for line in entry.lines), _LONGEST_BLOCK, "lines"
    else:
        size, limit, unit = len(entry.text), _LONGEST_ENTRY, "characters"
    if size > limit:
        yield entry.fault_of_whole(
            "oversized",
            f"this entry has {size:,} {unit}, and the limit is {limit};"
            " keep one fact to an entry, and link to the detail",
        )
    if entry.kind != "block":
        yield from phrase_faults(entry)
        yield from reference_faults(entry)
        yield from pointer_faults(entry)
