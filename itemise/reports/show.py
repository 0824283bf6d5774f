"""The part of the text reports that `show` needs, kept free of slow imports."""

from itemise.core.show_results import Excerpt, Note


def excerpt_heading(shown: Excerpt) -> str:
    section = shown.section
    address = f"{shown.path}#{section.number}" if section.number else shown.path
    lines = [f"{address} {section.name}, lines {section.start}-{section.end}"]
    last = shown.text_start + shown.text.count("\n") - 1
    if (shown.text_start, last) != (section.start, section.end):
        lines[0] += f", shown with {shown.text_start}-{last}"
    if section.state in ("written", "review"):
        lines.append(section.description + " (to review)" * (section.state == "review"))
    for title, numbers in (("calls", section.calls), ("called by", shown.called_by)):
        if numbers:
            lines.append(f"{title}: {', '.join(numbers)}")
    for note in shown.notes:
        lines.append(note_line(note, "" if note.number == section.number else note.number))
    return "\n".join(lines)


def note_line(note: Note, place: str) -> str:
    kind = "superseded decision" if note.kind == "superseded" else note.kind
    heading = f"{kind} {note.id}" + f" on {place}" * bool(place)
    heading += f", replaced by {note.superseded_by}" if note.superseded_by else ""
    return f"{heading}: {note.text}" + f" (why: {note.why})" * bool(note.why)
