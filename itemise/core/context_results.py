"""What `context` returns."""

from dataclasses import dataclass, field
from typing import Literal

from itemise.core.show_results import Message, Note, Section

Relation = Literal["shown", "part", "candidate", "caller", "callee", "test"]


@dataclass(frozen=True, slots=True, kw_only=True)
class ContextEntry:
    """A section with its code, or only named. A folded one has none, and its parts follow it."""

    path: str
    address: str
    section: Section
    text: str | None  # the lines from the section's start to its end
    why: str
    relation: Relation
    notes: tuple[Note, ...] = ()
    _follows_gap: bool = field(default=False, repr=False, compare=False)
    _precedes_gap: bool = field(default=False, repr=False, compare=False)
    _more_notes: int = field(default=0, repr=False, compare=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class Context:
    sections: tuple[ContextEntry, ...]
    left_out: tuple[str, ...] = ()  # each says what, and names the command that gets it
    fits: bool = True  # False if no section is a good match
    errors: tuple[str, ...] = ()  # about the addresses in the request
    refused: tuple[Message, ...] = ()
