"""One source file and its sidecar, read from disk and made ready for the plan."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from itemise.core.errors import RefusedError, unread_lines
from itemise.core.strings import line_ranges
from itemise.core.text import Text, decode
from itemise.markers.grammar import has_section_marker, marker_like
from itemise.parsers.hazards import FoundHazard, unvouched
from itemise.parsers.language import Language
from itemise.parsers.limits import JSON_LIMIT
from itemise.parsers.registry import document_extension, extension_of, language_for
from itemise.sidecars.model import Sidecar
from itemise.sidecars.read import read_sidecar
from itemise.workspace import files, ignore
from itemise.workspace.walk import Target

# The audit seldom parses or plans, and is spared these imports.
if TYPE_CHECKING:
    from itemise.markers.document import Document
    from itemise.parsers.outline import Outline
    from itemise.planning.plan import Plan

_WITHOUT_COMMENTS = (".jsonl", ".csv", ".tsv")


@dataclass(frozen=True)
class Source:
    target: Target
    language: Language
    data: bytes
    sidecar_data: bytes | None
    adopt: bool = False
    brief: bool = False  # only its sections' places and descriptions are wanted
    revised_sidecar: Sidecar | None = None  # to plan from, in place of what `sidecar_data` holds
    as_latin1: bool = False  # read as release 0.1 read a file with a stray byte
    marking: bool | None = None  # whether markers are to be written, where a run has settled that
    lists_calls: bool = True  # False where the run will neither write nor show them
    any_size: bool = False  # an earlier release may have marked a file that is now over the limit

    @cached_property
    def text(self) -> Text:
        if self.as_latin1:
            return decode(self.data, lambda _: "latin-1")
        declared = self.language.declared_encoding
        text = decode(self.data, declared)
        # Its own compiler or parser rejects such a file.
        if (stray := text.stray_byte()) and declared and declared(self.data):
            cause = f"in line {stray[0]} {stray[1]}"
            raise RefusedError(f"is not the {text.encoding} text that it says it is: {cause}")
        if self.language.view is None:
            return text
        if not self.any_size:
            JSON_LIMIT.enforce(text.lines)  # which a notebook is, until it has been viewed
        return self.language.view(text)

    @cached_property
    def sidecar(self) -> Sidecar | None:
        if self.revised_sidecar or self.sidecar_data is None:
            return self.revised_sidecar
        sidecar = read_sidecar(self.sidecar_data, self.target.path.name)
        with suppress(RefusedError):  # the source's own fault is told when it is read or parsed
            if self.was_once_misread:
                from itemise.analysis.latin1_sums import with_current_sums

                return with_current_sums(sidecar, self.data, self.language, self.target.settings)
        return sidecar

    @property
    def was_once_misread(self) -> bool:
        """Whether it has both stray bytes and characters of more than one byte."""
        text = self.text
        if not text.has_stray_bytes or text.bom:
            return False
        return sum(map(len, (*text.lines, *text.endings))) < len(self.data)

    @cached_property
    def document(self) -> "Document":
        from itemise.markers.document import take_apart

        sidecar, marking = self.sidecar, self.marking
        if marking is None:
            marking = self.target.settings.markers and not (sidecar and sidecar.markerless)
        sparse = bool(self.target.settings.min_section_lines)
        return take_apart(
            self.text,
            self.language,
            sidecar,
            adopt=self.adopt,
            marking=marking,
            sparse=sparse,
            any_size=self.any_size,
        )

    @cached_property
    def outline(self) -> "Outline":
        """It is there for a broken file too. Whoever writes or judges calls `require_sound`."""
        from itemise.parsers.outline import Detail

        has_past = self.sidecar_data is not None or bool(self.document.markers)
        # A marker's list of calls is evidence of a rename.
        calls = self.lists_calls or any(marker.calls for marker in self.document.markers)
        line_length = self.target.settings.line_length
        detail = Detail(line_length, calls=calls and not self.brief, small_steps=has_past)
        return self.document.plain_tree.outline(detail)

    @cached_property
    def fault(self) -> RefusedError | None:
        """Why nothing vouches for this file's syntax, if that is so."""
        try:
            if self.document.tree.is_suspect:
                self.document.tree.validate()
        except RefusedError as error:
            return error
        return None

    def require_sound(self) -> "Source":
        """Refuse a file whose sections are guesses."""
        if self.fault and not self.document.tree.is_sound:
            raise self.fault
        return self

    @property
    def unread(self) -> tuple[int | None, str] | None:
        """The first line that could not be made out, and what to say of all such lines."""
        rows, fault = self.document.tree.doubtful_rows, self.fault
        if fault and (self.language.validator or not rows):
            lost = f"; could not make out {line_ranges(rows)}" if rows else ""
            return fault.line, fault.cause + lost
        return unread_lines(rows)

    @cached_property
    def hazard(self) -> FoundHazard | None:
        """Why no marker is safe in this file, if that is so."""
        document = self.document
        for hazard in self.language.hazards:
            for row in hazard.signs("\n".join([*document.plain.lines, ""]), self.target.path.name):
                if hazard.in_comment in (None, document.plain_tree.is_comment_line(row)):
                    return FoundHazard(hazard, (document.disk_rows or [0])[row] + 1)
        if self.fault and (unread := self.unread):
            return FoundHazard(unvouched(unread[1]), unread[0] or 1)
        return None

    @property
    def is_itemised(self) -> bool:
        return self.sidecar_data is not None or (
            b"SECTION:" in self.data.replace(b"\0", b"")
            and has_section_marker(self.text.lines, self.language.comments)
        )

    @property
    def has_pasted_markers(self) -> bool:
        """Whether code came with its markers into a file that is not itemised."""
        may_have = not self.is_itemised and b"end of " in self.data.replace(b"\0", b"")
        return (
            may_have
            and any(hit.is_end for hit in marker_like(self.text.lines, self.language.comments))
            and bool(self.document.scan.pasted)
        )

    @property
    def expects_markers(self) -> bool:
        """Whether its sidecar was written for markers, which an edit may have dropped since."""
        sidecar = self.sidecar
        is_bare = sidecar is None or sidecar.markerless or sidecar.stripped or not sidecar.rows
        return self.target.settings.markers and not is_bare

    def plan_as_it_stands(self, today: date) -> "Plan":
        """The sections as they are now, numbered as `update` would number them."""
        from itemise.planning.plan import Request, make_plan

        due = self.expects_markers or bool(self.sidecar and self.sidecar.stripped)
        request = Request(
            self.target.settings, today, write_markers=False, markers_due=due, sums=not self.brief
        )
        return make_plan(self.document, self.outline, self.sidecar, request)

    @property
    def _has_own_sidecar(self) -> bool:
        """Not one that another tool, or Context Guard, has put beside a document."""
        try:
            return self.sidecar is not None and not self.sidecar.is_legacy
        except RefusedError:
            return False

    def reason_not_to_write(self) -> str | None:
        """Pasted markers must be put right, however short the file. `check` asks no such thing."""
        reason = self.reason_to_leave()
        return (
            self.reason_to_leave(any_length=True) if reason and self.has_pasted_markers else reason
        )

    def reason_to_leave(self, *, any_length: bool = False) -> str | None:
        """Why this file is not marked. Only a migration is left when it is named."""
        if ignore.is_migration(self.target.path, self.data):
            return ignore.MIGRATION
        if self.language.is_document and not (self.target.named or self._has_own_sidecar):
            return ignore.DOCUMENT
        if self.target.named or self.is_itemised:
            return None
        if ignore.is_test_data(
            self.target.path, self.target.walked_from or self.target.settings.root
        ):
            return "is test data, by the name of its folder"
        lines, least = self.text.lines, self.target.settings.min_lines
        if len(lines) < least and not any_length:
            return f"has {len(lines)} lines, fewer than min-lines ({least})"
        if ignore.is_minified(lines):
            return "is minified"
        return "says that it is generated" if ignore.says_generated(lines) else None


def read_source(target: Target, *, adopt: bool = False, brief: bool = False) -> Source:
    extension = extension_of(target.path) or document_extension(target.path)
    if extension is None:
        raise RefusedError(_why_unsupported(target.path))
    language = language_for(extension)
    # The sidecar is written last, so reading it first never pairs new rows with old markers.
    sidecar_data = read_sidecar_bytes(target)
    data = files.read(target.path)
    if data is None:
        raise RefusedError("does not exist")
    return Source(target, language, data, sidecar_data, adopt, brief)


def _why_unsupported(path: Path) -> str:
    if not path.exists():
        return "does not exist"
    if path.suffix.lower() in _WITHOUT_COMMENTS:
        return "is in a format that has no comments, so it cannot take markers"
    return f"is not in a supported language (by its {'extension' if path.suffix else 'first line'})"


def read_sidecar_bytes(target: Target) -> bytes | None:
    if files.is_linked(target.sidecar, target.path):
        raise RefusedError(f"its sidecar, {target.sidecar.name}, is reached through a symlink")
    try:
        return files.read(target.sidecar)
    except RefusedError as error:
        raise RefusedError(f"its sidecar {error.cause}") from None
