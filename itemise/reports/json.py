"""Results as JSON. The keys are a contract: add to them, never change them."""

from dataclasses import asdict
from typing import TYPE_CHECKING

from itemise.core.show_results import Excerpt, Message, Note, Section

if TYPE_CHECKING:  # a question is spared the time that these classes take to define
    from itemise.core.results import Audit, Change, Diff, FileIndex, FileReport, Listing, Report


def dump(**value: object) -> str:
    import json

    return json.dumps(value)


def public_fields(result: "Message | FileReport | Change") -> dict[str, object]:
    return asdict(result, dict_factory=lambda pairs: {k: v for k, v in pairs if k[0] != "_"})


def section_fields(section: Section) -> dict[str, object]:
    return {
        "number": section.number,
        "name": section.name,
        "kind": section.kind,
        "start": section.start,
        "end": section.end,
        "description": section.description,
        "last_edit": section.last_edit and section.last_edit.isoformat(),
        "calls": section.calls,
        "label": section.label,
        "state": section.state,
    }


def file_json(file: "FileIndex") -> str:
    sections = list(map(section_fields, file.sections))
    return dump(path=file.path, language=file.language, itemised=file.itemised, sections=sections)


def listing_json(files: list[str]) -> str:
    """From the `file_json` of each file."""
    return f'{{"files": [{", ".join(files)}]}}'


def pending_json(listing: "Listing") -> str:
    sections = [
        section_fields(section)
        | {
            "path": file.path,
            "address": f"{file.path}#{section.number}",
            "previous": section.description,
            "sum": section._code,
        }
        for file in listing.files
        for section in file.sections
    ]
    return dump(sections=sections)


def note_fields(note: Note) -> dict[str, object]:
    fields = asdict(note) | {"added": note.added and note.added.isoformat()}
    return {key: value for key, value in fields.items() if key != "address"}


def excerpts_json(excerpts: list[Excerpt]) -> str:
    sections = [
        section_fields(shown.section)
        | {
            "path": shown.path,
            "text": shown.text,
            "text_start": shown.text_start,
            "called_by": shown.called_by,
            "notes": list(map(note_fields, shown.notes)),
            "callers": list(map(asdict, shown.callers)),
            "callees": list(map(asdict, shown.callees)),
            "more_callers": shown.more_callers,
            "more_callees": shown.more_callees,
            "inherited_by": shown.inherited_by,
            "outline": shown.outline,
        }
        for shown in excerpts
    ]
    return dump(sections=sections)


def audit_json(audit: "Audit") -> str:
    others = {"refused": list(map(public_fields, audit.refused)), "notes": audit.notes}
    present = {key: value for key, value in others.items() if value}
    return dump(findings=list(map(asdict, audit.findings)), **present)


def diff_json(diff: "Diff") -> str:
    changes = [public_fields(change) | {"number": change.number or None} for change in diff.changes]
    others = {"refused": diff.refused, "skipped": diff.skipped}
    present = {key: list(map(public_fields, value)) for key, value in others.items() if value}
    return dump(changes=changes, **present)


def report_json(report: "Report") -> str:
    return dump(files=[public_fields(file) for file in report.files])
