"""What the operations that write have in common."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from itemise.core.message_codes import Code
from itemise.core.results import FileReport
from itemise.core.show_results import Message
from itemise.core.text import decode
from itemise.workspace import files
from itemise.workspace.files import FileWrite
from itemise.workspace.walk import Target, Walk, display
from itemise.workspace.write_guards import WriteGuards


def apply(report: FileReport, changes: Sequence[FileWrite], *, dry_run: bool) -> FileReport:
    """Make the writes, or their diff, and add them to the report."""
    needed = [change for change in changes if change.needed]
    linked = [c.path for c in needed if c.after is not None and files.has_other_names(c.path)]
    notices = (
        Message(path=display(path), text="has other hard links, which keep the old content")
        for path in linked
    )
    if dry_run:
        files.require_writable(changes)
    else:
        files.commit(changes)
    return replace(
        report,
        status="changed" if needed else "unchanged",
        messages=(*report.messages, *notices),
        written=tuple(display(change.path) for change in needed),
        diff="".join(line for change in needed for line in diff_lines(change)) if dry_run else "",
    )


def skipped(message: Message) -> FileReport:
    return FileReport(path=message.path, status="skipped", messages=(message,))


def refused(message: Message) -> FileReport:
    return FileReport(path=message.path, status="refused", messages=(message,))


def walk_reports(found: Walk) -> list[FileReport]:
    return [*map(skipped, found.skipped), *map(refused, found.refused)]


def permitted(
    targets: Iterable[Target], guards: WriteGuards, reports: list[FileReport]
) -> list[Target]:
    """The targets that may be written. The others get their report."""
    allowed = []
    for target in targets:
        if reason := guards.disabled(target) or guards.dirty(target):
            reports.append(skipped(target.say(reason, code=Code.GUARDED)))
        else:
            allowed.append(target)
    return allowed


def diff_lines(change: FileWrite) -> Iterator[str]:
    import difflib

    sides = []
    for data in (change.before, change.after):
        text = decode(data or b"")
        lines = list(map(str.__add__, text.lines, text.endings))
        if lines and text.encoding == "utf-8":
            lines[0] = text.bom.decode() + lines[0]
        sides.append(lines)
    name = display(change.path).lstrip("/")
    old = "/dev/null" if change.before is None else f"a/{name}"
    new = "/dev/null" if change.after is None else f"b/{name}"
    for line in difflib.unified_diff(sides[0], sides[1], old, new):
        yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
