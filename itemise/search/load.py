"""The part of the index that bears on a question, for the files as they are now."""

import marshal
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from itemise.analysis.file_index import unpack_record
from itemise.analysis.records import Parsed, cached_record, keep_record, parse_file
from itemise.core.errors import ItemiseError
from itemise.core.show_results import Message
from itemise.search.index_format import Hits
from itemise.workspace import files
from itemise.workspace.cache import path_in_project
from itemise.workspace.inverted_index import InvertedIndex, Terms
from itemise.workspace.snapshot import Snapshot
from itemise.workspace.walk import Target
from itemise.workspace.walked_files import WalkedFiles, record_key
from itemise.workspace.workers import Progress, run_each

# Every file has this term. In place of postings it gives the priors, or None if the file is left
# out, and then the lines that could not be made out or the refusal.
_HEAD = ""


class SearchIndex:
    def __init__(
        self, walked: WalkedFiles, snapshot: Snapshot, jobs: int, progress: Progress | None
    ) -> None:
        self._walked, self._cache = walked, snapshot.cache
        self._jobs, self._progress = jobs, progress
        self._keys = list(map(_terms_key, walked.record_keys(), walked.named))
        self._new_lines: dict[int, bytes] = {}
        members = list(zip(walked.paths, self._keys, strict=True))
        self._index = InvertedIndex(snapshot, "terms", members, self._terms_of)
        self.unread: list[Message] = []

    def hits(self, terms: Iterable[str]) -> dict[int, Hits]:
        """For each file that is searched, in order. The others are left out of the walk."""
        found, left_out = {}, {}
        for file, (priors, fault) in sorted(self._index.look_up(_HEAD).items()):
            if priors is None:
                left_out[file] = fault
            else:
                found[file] = Hits({}, priors, partial(self._lines, file))
                self.unread += self._walked.target(file).say_unread(fault) if fault else ()
        self._walked.leave_out(left_out)
        for term in filter(None, terms):
            for file, postings in self._index.look_up(term).items():
                found[file].postings[term] = postings
        return found

    def _lines(self, file: int) -> list[bytes]:
        lines: list[bytes] | None = None
        if file not in self._new_lines:
            lines = self._cache.load(self._walked.paths[file], "ranked", self._keys[file])
            if lines is None and next(self._made([file]))[1] != self._keys[file]:
                shown = self._walked.shown[file]
                raise ItemiseError(f"{shown}: changed while it was being read; ask again")
        return lines or marshal.loads(self._new_lines[file])

    def _terms_of(self, wanted: list[int]) -> Iterator[tuple[int, bytes, Terms]]:
        stale = []
        for file in wanted:
            if terms := self._cache.load(self._walked.paths[file], "terms", self._keys[file]):
                yield file, self._keys[file], terms
            else:
                stale.append(file)
        yield from self._made(stale)
        if stale:
            self._cache.forget_deleted(self._walked.paths)

    def _made(self, stale: list[int]) -> Iterator[tuple[int, bytes, Terms]]:
        targets = {self._walked.target(file): file for file in stale}
        records = {
            target: (key, record.pack())
            for target, file in targets.items()
            if (record := cached_record(target, key := self._keys[file][:-1], self._cache))
        }
        job = partial(_index_file, records)
        for target, made in run_each(job, list(targets), self._jobs, self._progress):
            file = targets[target]
            if isinstance(made, Message):
                yield file, b"", {_HEAD: (None, (made.text, made.line))}
                continue
            parsed, terms, self._new_lines[file] = made
            key, path = _terms_key(parsed.key, target.named), str(target.path)
            if parsed.packed:
                keep_record(target, parsed, self._cache)
            self._cache.write(path, "terms", key, terms)
            self._cache.write(path, "ranked", key, self._new_lines[file])
            yield file, key, marshal.loads(terms)


def _terms_key(record_key: bytes, is_named: bool) -> bytes:
    """A minified file has terms only when it is named."""
    return record_key and record_key + (b"n" if is_named else b"w")


def _index_file(
    records: dict[Target, tuple[bytes, bytes]], target: Target
) -> tuple[Parsed, bytes, bytes]:
    """The record if it had to be made, and the file's packed terms and lines."""
    from itemise.search.build import build_index

    key, packed = records.get(target, (b"", b""))
    data, sidecar = files.read_pair(target.path, target.sidecar) if packed else (None, None)
    if data is None or record_key(target, data, sidecar) != key:
        key, data, packed = parse_file(target)
        parsed = Parsed(key, b"", packed)
    else:
        parsed = Parsed(key, b"", b"")
    record = unpack_record(packed)
    terms: dict[str, Any] = {_HEAD: (None, record.refusal)}
    lines: list[bytes] = []
    if not record.refusal and (target.named or not record.is_minified):
        writer = build_index(record, data, path_in_project(target))
        terms, lines = writer.terms() | {_HEAD: (bytes(writer.priors), record.unread)}, writer.lines
    return parsed, marshal.dumps(terms), marshal.dumps(lines)
