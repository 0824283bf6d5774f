"""What `find` found, as text and as JSON."""

from collections.abc import Iterator

from itemise.core.find_results import Found, Match
from itemise.core.show_results import Section
from itemise.reports.json import dump, section_fields
from itemise.sidecars.blanks import without_blank


def found_lines(found: Found) -> Iterator[str]:
    for match in found.results:
        section = match.section
        yield f"{_address(match)} {section.start}-{section.end} {entry_text(section)}"


def found_json(found: Found) -> str:
    results = [
        section_fields(match.section)
        | {"path": match.path, "address": _address(match), "score": match.score}
        for match in found.results
    ]
    return dump(results=results)


def _address(match: Match) -> str:
    return f"{match.path}#{match.section.number or match.section.name}"


def entry_text(section: Section) -> str:
    """The description, led by the qualified name, since no outline stands round it."""
    text = without_blank(section.description) or section.label
    if section.state == "review":
        text += " (to review)"
    owner, _, word = section.name.rpartition(".")
    if section.state in ("written", "review") and not text.startswith(section.label):
        text = f"{section.label}: {text}"
    if not owner or section.kind == "group" or text.startswith(section.name):
        return text
    return f"{owner}.{text}" if text.startswith(word) else f"{text} (in {owner})"
