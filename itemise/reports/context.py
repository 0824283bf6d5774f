"""What `context` gathered, as text and as JSON."""

from collections.abc import Iterable, Iterator

from itemise.core.context_results import Context, ContextEntry
from itemise.core.strings import harmless, shorten
from itemise.reports.find import entry_text
from itemise.reports.json import dump, note_fields, section_fields
from itemise.reports.show import note_line

_HEADINGS = {"candidate": "-- other candidates"} | dict.fromkeys(
    ("caller", "callee", "test"), "-- callers, callees and tests"
)
_LONGEST_ENTRY = 110
_MOST_EMPTY = 2  # lines in a row
GAP = "..."


def context_lines(found: Context) -> Iterator[str]:
    yield from found.errors
    if not found.fits:
        yield "no section is a good match; try other words, or `itemise map` for an overview"
    heading = None
    for entry in found.sections:
        if heading != (heading := _HEADINGS.get(entry.relation)):
            yield heading or ""
        yield from entry_lines(entry)
    yield from (f"left out: {line}" for line in found.left_out)


def entry_lines(entry: ContextEntry) -> Iterator[str]:
    section = entry.section
    lines = f"{section.start}-{section.end}"
    if entry.relation in _HEADINGS:
        named = entry_text(section) if entry.relation == "candidate" else section.name
        why = "" if entry.relation == "candidate" else f": {entry.why}"
        yield f"{entry.address} {lines} {shorten(named, _LONGEST_ENTRY)}{why}"
    elif entry.relation == "shown":
        folded = ", folded" * (entry.text is None)
        yield f"== {entry.address} {section.name}, lines {lines}{folded} ({entry.why})"
        if section.state in ("written", "review"):
            yield section.description + " (to review)" * (section.state == "review")
        for note in entry.notes:
            yield note_line(note, "" if note.number == section.number else note.number)
        if entry._more_notes:
            yield f"`itemise show` has {entry._more_notes:,} more of its notes"
    if entry._follows_gap:
        yield GAP
    yield from numbered((entry.text or "").split("\n")[:-1], section.start)
    if entry._precedes_gap:
        yield GAP


def numbered(lines: Iterable[str], first: int) -> Iterator[str]:
    """A notebook has an empty line for each line of its outputs, so long runs are cut short."""
    empty = 0
    for number, line in enumerate(lines, first):
        empty = 0 if line.strip() else empty + 1
        if empty <= _MOST_EMPTY:
            yield f"{number} {line}".rstrip()


def printed_size(lines: Iterable[str]) -> int:
    return len(harmless("".join(f"{line}\n" for line in lines)).encode(errors="replace"))


def context_json(found: Context) -> str:
    sections = [
        section_fields(entry.section)
        | {"path": entry.path, "address": entry.address, "text": entry.text, "why": entry.why}
        | {"relation": entry.relation, "notes": list(map(note_fields, entry.notes))}
        for entry in found.sections
    ]
    return dump(sections=sections, left_out=found.left_out, fits=found.fits, errors=found.errors)
