"""Findings, each with its cause and the command that mends it."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass

from itemise.core.dates import format_date
from itemise.core.finding_codes import ERRORS
from itemise.core.model import Number, Row, format_number
from itemise.core.results import Finding
from itemise.sidecars.blanks import without_blank
from itemise.sidecars.descriptions import MAX_DESCRIPTION, is_written, unescape
from itemise.workspace.walk import Target, display


def command(*words: str) -> str:
    return shlex.join(["itemise", *words])


def as_argument(path: str) -> str:
    """A bare word could be taken for a command."""
    return f"./{path}" if path.startswith("-") or path.isalpha() else path


def finding(
    code: str, path: str, line: int, number: Number | None, message: str, mend: str
) -> Finding:
    """`{}` at its last place in the message stands for the mending command."""
    before, _, after = message.rpartition("{}")
    return Finding(
        code=code,
        severity="error" if code in ERRORS else "warning",
        path=path,
        line=line,
        number=format_number(number) if number else None,
        message=f"{before}`{mend}`{after}",
        mend=mend,
    )


def orphan_sidecar(orphan: Target, holds_written_text: bool) -> Finding:
    sidecar = display(orphan.sidecar)
    message = f"{orphan.path.name} is gone; run `itemise` on its new name, or {{}}"
    flags = ["--force"] * holds_written_text
    message += ", which deletes the text you wrote in it" * holds_written_text
    mend = command("strip", *flags, as_argument(sidecar))
    return finding("orphan-sidecar", sidecar, 1, None, message, mend)


def renamed_source(orphan: Target, successor: Target) -> Finding:
    message = f"{orphan.path.name} has become {successor.shown}; run {{}}"
    mend = FindingMessages(successor).mend
    return finding("orphan-sidecar", display(orphan.sidecar), 1, None, message, mend)


@dataclass(frozen=True, slots=True)
class FindingMessages:
    """Findings about one source and its sidecar."""

    target: Target
    flags: tuple[str, ...] = ()  # what `itemise` needs to mend this file

    @property
    def mend(self) -> str:
        return command(*self.flags, as_argument(self.target.shown))

    def in_source(
        self, code: str, line: int, number: Number | None, cause: str, joint: str = "; "
    ) -> Finding:
        return finding(code, self.target.shown, line, number, f"{cause}{joint}run {{}}", self.mend)

    def in_sidecar(self, code: str, line: int, row: Row | None, cause: str) -> Finding:
        path, number = display(self.target.sidecar), row.number if row else None
        return finding(code, path, line, number, f"{cause}; run {{}}", self.mend)

    def corrupt_sidecar(self, cause: str) -> Finding:
        message = f"{cause}; restore it from version control, or delete it and run {{}}"
        return finding("bad-row", display(self.target.sidecar), 1, None, message, self.mend)

    def written_on(self, row: Row) -> str:
        when = format_date(row.edited, self.target.settings.date_format)
        description = without_blank(unescape(row.cell))
        return (
            "its row was written"
            + f" on {when}" * bool(when)
            + f': "{description}"' * bool(description)
        )

    def describe(self, row: Row, last: str) -> str:
        address = f"{as_argument(self.target.shown)}#{format_number(row.number)}"
        return command("describe", address, last)

    def of_description(self, row: Row, line: int, *, review: bool) -> Iterator[Finding]:
        description, path = unescape(row.cell), self.target.shown
        if review:
            message = (
                f'the code has changed since "{description}" was written; rewrite it, or run {{}}'
            )
            if not is_written(row):
                message = "its notes may have been written for other code; move them, or run {}"
            mend = self.describe(row, "--confirm")
            yield finding("review", path, line, row.number, message, mend)
        if len(description) > MAX_DESCRIPTION:
            message = (
                f"the description has {len(description)} characters, over {MAX_DESCRIPTION}; "
                "shorten it with {}"
            )
            mend = self.describe(row, "TEXT")
            yield finding("long-description", path, line, row.number, message, mend)

    def orphan_notes(self, aside: list[Row]) -> Iterator[Finding]:
        """A superseded decision is history, and may outlive its code."""
        for row, note in ((r, n) for r in aside for n in r.notes if n.kind != "superseded"):
            message = (
                f'the section of the {note.kind} "{unescape(note.text)}" is gone; move the note '
                f"with `itemise note move {note.id} ADDRESS`, or run {{}}"
            )
            path, mend = display(self.target.sidecar), command("note", "remove", note.id)
            yield finding("orphan-note", path, row.line, row.number, message, mend)
