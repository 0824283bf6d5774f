"""The cached index of a file's sections, which resolves an address without parsing."""

import json
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from itemise.core.show_results import Note, Section, State

PackedNote = tuple[str, str, str, str, str, str, str]  # a Note's fields, as JSON can hold them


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


class CachedIndex(NamedTuple):
    """One file's places. The numbered ones come first, in the order of the plan's entries."""

    encoding: str
    places: list[IndexedSection]
    unread: tuple[int | None, str] | None = None

    def pack(self) -> bytes:
        return json.dumps(self).encode()


def unpack(data: bytes) -> CachedIndex:
    encoding, places, unread = json.loads(data)
    return CachedIndex(encoding, list(map(IndexedSection._make, places)), unread and tuple(unread))
