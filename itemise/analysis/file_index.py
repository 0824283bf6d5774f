"""A file's record: what one parse gives, in a form that the cache can hold."""

import marshal
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from itemise.core.show_results import Note, Section, State
from itemise.core.text import Text, decode
from itemise.parsers.registry import DOCUMENTS, language_for

PackedNote = tuple[str, str, str, str, str, str, str]  # a Note's fields, as plain text


def unpack_note(packed: PackedNote) -> Note:
    name, kind, number, text, why, day, successor = packed
    return Note(
        id=name,
        kind=kind,
        number=number,
        text=text,
        why=why,
        added=date.fromisoformat(day) if day else None,
        superseded_by=successor or None,
    )


class IndexedSection(NamedTuple):
    """A section, or a definition that has no number. The first ten fields are a Section's."""

    number: str | None
    name: str
    kind: str
    label: str
    start: int
    end: int
    description: str
    state: State
    last_edit: str | None
    calls: Iterable[str]
    code: str
    called_by: Iterable[str]
    title: str
    marked_as: str | None  # what its marker or row says, which differs if it has moved since
    first: int  # its lines, with its markers
    last: int
    notes: Iterable[PackedNote] = ()
    shape: str = ""  # the digest of its code without its name

    @property
    def section(self) -> Section:
        return Section(
            number=self.number,
            name=self.name,
            kind=self.kind,
            label=self.label,
            start=self.start,
            end=self.end,
            description=self.description,
            state=self.state,
            last_edit=date.fromisoformat(self.last_edit) if self.last_edit else None,
            calls=tuple(self.calls),
            _code=self.code,
        )


class PlacedSection(NamedTuple):
    """Where a numbered section lies in the plain text, which is the file without its markers."""

    start: int
    end: int
    parent: int  # a place, or -1
    role: str
    summary: str
    calls: list[int]


class TextLayout(NamedTuple):
    """With the text, this is enough to give a file's search terms."""

    disk_rows: list[int] | None  # of each plain row, where the file has markers
    coded: bytes  # for each plain row, whether it has code
    sections: list[PlacedSection]
    constants: list[tuple[int, tuple[str, ...]]]  # each top-level assignment's row and names
    definitions: list[int]  # the places of those that have no number

    def pack(self) -> bytes:
        return marshal.dumps((*self[:2], list(map(tuple, self.sections)), *self[3:]))


class FileRecord(NamedTuple):
    """All that a question needs of one parse. The numbered places come first, in order."""

    places: list[IndexedSection]
    extension: str = ""  # the one that gives its language
    language: str = ""
    encoding: str = ""
    is_itemised: bool = False
    unread: tuple[int | None, str] | None = None
    stray_byte: tuple[int, str] | None = None
    packed_layout: bytes = b""
    is_minified: bool = False  # then it has places only if it was named
    refusal: tuple[str, int | None] | None = None

    def layout(self) -> TextLayout:
        rows, coded, sections, *rest = marshal.loads(self.packed_layout)
        return TextLayout(rows, coded, list(map(PlacedSection._make, sections)), *rest)

    def text(self, data: bytes) -> Text:
        text = decode(data, lambda _: self.encoding)
        view = language_for(self.extension).view if self.extension in DOCUMENTS else None
        return view(text) if view else text

    def pack(self) -> bytes:
        return marshal.dumps((list(map(tuple, self.places)), *self[1:]))


def unpack_record(data: bytes) -> FileRecord:
    places, *rest = marshal.loads(data)
    return FileRecord(list(map(IndexedSection._make, places)), *rest)
