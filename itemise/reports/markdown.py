"""Results as Markdown, for a job summary, a pull request or a folder of audits."""

import re
from collections.abc import Iterator

from itemise.core.results import Audit, Diff, Finding
from itemise.core.strings import harmless
from itemise.reports.text import (
    audit_summary,
    callers,
    change_address,
    change_subject,
    errors_first,
    patch_lines,
    skipped_lines,
)
from itemise.sidecars.descriptions import escape

_MOST_ROWS = 2000  # GitHub drops a job summary of over 1 MiB
_AUTOLINK = re.compile(r"(?<=\w):(?=//)|(?<=\bwww)\.|@(?=\w)")


def _one_line(text: str) -> str:
    return harmless(text).replace("\n", "\\n")


def _text(text: str) -> str:
    return _AUTOLINK.sub(r"\\\g<0>", escape(_one_line(text)))


def _code(text: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " * (len(fence) > 1)
    return padding.join([fence, _one_line(text).replace("|", "\\|"), fence])


def _table(headings: list[str], rows: list[list[str]]) -> Iterator[str]:
    if rows:
        yield ""
        for cells in (headings, ["---"] * len(headings), *rows[:_MOST_ROWS]):
            yield f"| {' | '.join(cells)} |"
    if len(rows) > _MOST_ROWS:
        yield from ("", f"{len(rows) - _MOST_ROWS:,} more are left out; the JSON has them all.")


def _message(finding: Finding) -> str:
    before, mend, after = finding.message.rpartition(f"`{finding.mend}`")
    return _text(before) + _code(finding.mend) + _text(after) if mend else _text(after)


def audit_markdown(audit: Audit) -> Iterator[str]:
    yield from ("# itemise check report", "", f"{audit_summary(audit)}.")
    for note in audit.notes:
        yield from ("", f"Note: {_text(note)}.")
    rows = [
        [_code(f"{f.path}:{f.line}"), f.number or "", f.severity, f.code, _message(f)]
        for f in errors_first(audit)
    ]
    yield from _table(["Place", "Section", "Severity", "Code", "Message"], rows)


def diff_markdown(diff: Diff, summary: str) -> Iterator[str]:
    yield from ("# itemise diff report", "", f"{summary}.")
    for message in diff.refused:
        yield from ("", f"Left out: {_text(str(message))}.")
    if diff.skipped:
        yield from ("", *(f"- {_text(line)}" for line in skipped_lines(diff)))
    rows = [
        [
            change.change,
            _code(change_address(change)),
            _text(change.name + (f" (was {change.old_name})" if change.old_name else "")),
            _text("still " * bool(change._lost_name and change.callers) + callers(change)),
        ]
        for change in diff.changes
    ]
    yield from _table(["Change", "Address", "Name", "Called by"], rows)
    for change in (change for change in diff.changes if change.patch):
        lines = list(map(_one_line, patch_lines(change)))
        # Each line starts with a sign, so none of them can close the fence.
        yield from ("", f"## {_text(change_subject(change))}", "", "```diff", *lines, "```")
