"""Finding the section that an address names, and reading its code."""

from collections.abc import Iterable, Iterator
from contextlib import closing, nullcontext
from dataclasses import replace
from pathlib import Path

from itemise.analysis.addresses import require_one_name, select, split_address
from itemise.analysis.file_index import FileRecord, IndexedSection, unpack_note
from itemise.analysis.records import records_of
from itemise.core.errors import AddressError
from itemise.core.show_results import BINDING, Excerpt, Message, Note
from itemise.workspace import files
from itemise.workspace.cache import Cache
from itemise.workspace.project import project_top
from itemise.workspace.snapshot import INDEX
from itemise.workspace.walk import Target
from itemise.workspace.walked_files import record_key
from itemise.workspace.workers import Progress


class Reader:
    """Reads each file once, however many addresses lead into it."""

    def __init__(
        self,
        *,
        cache: bool = False,
        jobs: int = 1,
        progress: Progress | None = None,
        opened: Cache | None = None,
    ) -> None:
        """`opened` is the project's cache, if the caller has it open already."""
        self._opened = opened
        self.uses_cache, self.jobs, self.progress = cache, jobs, progress
        self._files: dict[Path, tuple[bytes, FileRecord] | Message] = {}

    def show(self, address: str, context: int = 0) -> tuple[Excerpt, ...]:
        return tuple(self.excerpt(target, place, context) for target, place in self.find(address))

    def find(self, address: str) -> list[tuple[Target, IndexedSection]]:
        targets, selector = split_address(address)
        self.load(targets)
        for target in targets:
            if target.named and isinstance(refusal := self._files[target.path], Message):
                raise AddressError(str(target.say(refusal.text, refusal.line)))
        found = [(t, place) for t in targets for place in select(selector, self.places(t))]
        require_one_name(address, found)
        return found

    def load(self, targets: Iterable[Target]) -> None:
        """Get these files' records, from the cache or over the cores."""
        # Even a minified file is read, when an answer leads into it.
        new = {replace(t, named=True): b"" for t in targets if t.path not in self._files}
        if not new:
            return
        sources: dict[Target, bytes] = {}
        for target in new if self.uses_cache else ():
            data, sidecar = files.read_pair(target.path, target.sidecar)
            if data is not None:
                sources[target], new[target] = data, record_key(target, data, sidecar)
        top = project_top(next(iter(new)).path.parent) if sources and not self._opened else None
        with nullcontext(self._opened) if self._opened else closing(Cache(top, INDEX)) as cache:
            for target, record, parsed in records_of(new, cache, self.jobs, self.progress):
                if isinstance(record, Message):
                    self._files[target.path] = record
                elif record.refusal:
                    self._files[target.path] = target.say(*record.refusal)
                else:
                    self._files[target.path] = parsed.data if parsed else sources[target], record

    def places(self, target: Target) -> list[IndexedSection]:
        """Those of a file that has been loaded. One that was refused has none."""
        read = self._files[target.path]
        return [] if isinstance(read, Message) else read[1].places

    def unread(self, target: Target) -> tuple[Message, ...]:
        read = self._files[target.path]
        return () if isinstance(read, Message) else target.say_unread(read[1].unread)

    def excerpt(self, target: Target, place: IndexedSection, context: int) -> Excerpt:
        first = max(1, place.start - context)
        read = self._files[target.path]
        assert not isinstance(read, Message)
        text = read[1].text(read[0])
        lines = text.lines[first - 1 : place.end + context]
        return Excerpt(
            path=target.shown,
            section=place.section,
            text="".join(f"{line}\n" for line in lines),
            text_start=first,
            called_by=tuple(place.called_by),
            notes=tuple(_notes_for(place, self.places(target))),
            _notices=(
                *self.unread(target),
                *target.say_stray_byte(text, range(first - 1, first - 1 + len(lines))),
            ),
        )


def _notes_for(shown: IndexedSection, places: list[IndexedSection]) -> Iterator[Note]:
    for place in places:
        if place.notes and place.start <= shown.end and shown.start <= place.end:
            is_inside = shown.start <= place.start and place.end <= shown.end
            notes = map(unpack_note, place.notes)
            yield from (note for note in notes if is_inside or note.kind in BINDING)
