"""Results as text. It is read by coding agents too, so every byte counts."""

from collections import Counter
from collections.abc import Iterator

from itemise.core.results import Audit, Change, Diff, FileIndex, Finding, Listing, Report
from itemise.core.show_results import Section
from itemise.core.strings import count, shorten
from itemise.reports.show import link_list
from itemise.sidecars.blanks import without_blank
from itemise.sidecars.descriptions import after_label, is_signature

REFUSED = "refused"  # stands as a code in the formats that have only findings
_SUMMARY_WIDTH = 44
_MOST_SKIPPED = 40
_CALLABLE = ("function", "method")


def file_lines(file: FileIndex, *, full: bool) -> Iterator[str]:
    yield f"{file.path}{'' if file.itemised else ' (not itemised)'}"
    for section in file.sections:
        yield f"{section.number} {section.start}-{section.end} {section_entry(section, full=full)}"


def section_entry(section: Section, *, full: bool) -> str:
    description, label = section.description, section.label
    if section.state in ("written", "review"):
        text = description if description.startswith(label) else f"{label}: {description}"
        return f"{text} (to review)" if section.state == "review" else text
    description = without_blank(description) or label
    if full:
        return description
    rest = after_label(description, label)
    if rest is None or section.kind == "step":
        return shorten(description, max(len(label), _SUMMARY_WIDTH)) if "..." in label else label
    is_left_out = is_signature(rest) and (label.endswith("()") or rest.startswith(":"))
    return label if is_left_out else label + shorten(rest, _SUMMARY_WIDTH)


def pending_lines(listing: Listing) -> Iterator[str]:
    for file in listing.files:
        for section in file.sections:
            what = f"to review: {section.description}" if section.state == "review" else "blank"
            lines = f"{section.start}-{section.end}"
            yield f"{file.path}#{section.number} {lines} {section.label} ({what})"


def finding_lines(audit: Audit) -> Iterator[str]:
    for finding in audit.findings:
        number = f" {finding.number}" if finding.number else ""
        what = f"{finding.severity} {finding.code}{number}"
        yield f"{finding.path}:{finding.line}: {what}: {finding.message}".replace("\n", "\\n")


def errors_first(audit: Audit) -> list[Finding]:
    """The findings and the refusals, for formats whose readers may show only the first few."""
    refusals = [
        Finding(
            code=REFUSED,
            severity="error",
            path=message.path,
            line=message.line or 1,
            number=None,
            message=message.text,
        )
        for message in audit.refused
    ]
    return sorted([*refusals, *audit.findings], key=lambda finding: finding.severity)


def callers(change: Change) -> str:
    if not change.callers:
        return ""
    named = link_list(change.callers, change.more_callers, change.path)
    return named + " (other files were not searched)" * (not change._searched_project)


def change_address(change: Change) -> str:
    return f"{change.path}#{change.number}" if change.number else change.path


def change_subject(change: Change) -> str:
    former = change.old_name and f"(was {change.old_name})"
    return " ".join(filter(None, (change_address(change), change.name, former)))


def change_lines(diff: Diff) -> Iterator[str]:
    for change in diff.changes:
        line = f"{change.change:7} {change_subject(change)}"
        if change.callers:
            still = (
                "" if not change._lost_name else "old name still " if change.old_name else "still "
            )
            line += f"; {still}called by {callers(change)}"
        elif change._lost_name and not change._searched_project and change.kind in _CALLABLE:
            line += "; other files were not searched for its callers"
        yield line.replace("\n", "\\n")
        yield from patch_lines(change)


def patch_lines(change: Change) -> Iterator[str]:
    width = len(str(max((line.line for line in change.patch), default=0)))
    return (f"{line.sign}{line.line:<{width}} {line.text}" for line in change.patch)


def skipped_lines(diff: Diff) -> Iterator[str]:
    yield from map(str, diff.skipped[:_MOST_SKIPPED])
    if more := len(diff.skipped[_MOST_SKIPPED:]):
        yield f"and {count(more, 'more file')}, which `itemise diff --json` names"


def diff_summary(diff: Diff) -> str:
    kinds = Counter(change.change for change in diff.changes if change.number)
    parts = [f"{kinds[kind]:,} {kind}" for kind in ("added", "changed", "removed") if kinds[kind]]
    total = count(kinds.total(), "section")
    return f"{total}: {', '.join(parts)}" if parts else "no section has changed"


def audit_summary(audit: Audit) -> str:
    severities = Counter(finding.severity for finding in audit.findings)
    parts = [count(severities[name], name) for name in ("error", "warning") if severities[name]]
    parts += [f"{len(audit.refused):,} refused"] if audit.refused else []
    return f"{count(audit.checked, 'file')} checked: {', '.join(parts) or 'no problems found'}"


def first_run_line(report: Report, *, dry_run: bool) -> str | None:
    """What the markers cost, for someone who has not chosen any settings."""
    grown = [file._growth for file in report.files if file._growth and file._growth[1]]
    if not (report._is_first and grown):
        return None
    lines, added = map(sum, zip(*grown, strict=True))
    cost = f"{count(added, 'line')} ({added / lines:.0%})"
    if dry_run:
        return f"the markers would add {cost}; for fewer, run `itemise init` first"
    return f"the markers added {cost}; for fewer, run `itemise strip .`, then `itemise init`"


def report_summary(report: Report, verb: str, *, verbose: bool) -> str:
    statuses = Counter(file.status for file in report.files)
    sections = sum(file.sections for file in report.files if file.status == "changed")
    parts = [f"{count(statuses['changed'], 'file')} {verb}"]
    parts[0] += f" ({count(sections, 'section')})" if sections else ""
    parts += [f"{statuses[s]:,} {s}" for s in ("unchanged", "refused", "skipped") if statuses[s]]
    return ", ".join(parts) + (" (-v says why)" if statuses["skipped"] and not verbose else "")
