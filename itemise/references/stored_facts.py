"""A file's facts as the cache holds them: in pieces, so that a question unpacks only a few.

A piece has the scopes and the uses of one definition, without those of the definitions inside it.
Its number is that of the definition, plus one. Piece 0 is the top level.
"""

import marshal
import zlib
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields
from itertools import accumulate, chain
from operator import attrgetter, itemgetter
from typing import Any, TypeVar

from itemise.references.facts import CLASS, EXTENSION, Declaration, FileFacts, ScopeFacts, Use

Item = TypeVar("Item")
_Rows = dict[str, list[tuple[Any, ...]]]  # of `Use`, by word
_as_row = attrgetter(*(field.name for field in fields(ScopeFacts)))


def pack_facts(facts: FileFacts) -> bytes:
    scopes: list[dict[int, Any]] = [{} for _ in range(len(facts.declarations) + 1)]
    uses: list[_Rows] = [{} for _ in scopes]
    homes: list[int] = []
    for index, scope in enumerate(facts.scopes):
        is_own = scope.definition >= 0 or not 0 <= scope.parent < index
        homes.append(scope.definition + 1 if is_own else homes[scope.parent])
        scopes[homes[index]][index] = _as_row(scope)
    for word, rows in facts.uses.items():
        for row in rows:
            uses[row[5] + 1].setdefault(word, []).append(row)
    pieces = [
        zlib.compress(marshal.dumps(piece), 1) if any(piece) else b""
        for piece in zip(scopes, uses, strict=True)
    ]
    lines = [[row[1] for rows in held.values() for row in rows] or [0] for held in uses]
    declarations = [marshal.dumps(tuple(each)) for each in facts.declarations]
    extensions = {i: scope for i, scope in enumerate(facts.scopes) if scope.kind == EXTENSION}
    header = (
        facts.exports,
        facts.public,
        facts.fault,
        _Words.packed([each.word] for each in facts.declarations),
        _Words.packed(uses),
        _Words.packed(scope.names for scope in extensions.values()),
        (b"".join(declarations), _ends(declarations)),
        (b"".join(pieces), _ends(pieces)),
        *map(_packed_numbers, (homes, map(min, lines), map(max, lines))),
        [(index, bool(scope.bases)) for index, scope in extensions.items()],
        [index for index, scope in enumerate(facts.scopes) if scope.kind == CLASS and scope.bases],
    )
    return marshal.dumps(header)


def _packed_numbers(numbers: Iterable[int]) -> bytes:
    return array("I", numbers).tobytes()


def _ends(parts: Iterable[Any]) -> bytes:
    return _packed_numbers(accumulate(map(len, parts), initial=0))


def _part(parts: tuple[bytes, bytes], index: int) -> bytes:
    start, end = array("I", parts[1][4 * index : 4 * index + 8])
    return parts[0][start:end]


class _Words:
    """Numbered lists of words in one string, which is searched sooner than a table is unpacked."""

    def __init__(self, text: str, ends: bytes) -> None:
        self._text, self._ends = text, array("I", ends)

    @staticmethod
    def packed(lists: Iterable[Iterable[str]]) -> tuple[str, bytes]:
        texts = ["\0".join(["", *words, ""]) for words in lists]
        return "".join(texts), _ends(texts)

    def lists_with(self, word: str) -> Iterator[int]:
        """The empty word, which the path of an import has, may give other lists too."""
        start = 0
        while (found := self._text.find(f"\0{word}\0", start)) >= 0:
            start = self._ends[after := bisect_right(self._ends, found)]
            yield after - 1

    def containing(self, part: str) -> set[str]:
        words = self._text.split("\0") if part in self._text else ()
        return {word for word in words if part in word}


class _Lazy(dict[int, Item]):
    def __init__(self, make: Callable[[int], Item]) -> None:
        self._make = make

    def __missing__(self, index: int) -> Item:
        self[index] = item = self._make(index)
        return item


class StoredFacts:
    """It keeps what it has unpacked, as the resolver knows an expression by its id."""

    def __init__(self, packed: bytes) -> None:
        exports, public, fault, declared, used, added, *rest = marshal.loads(packed)
        self.exports: int = exports
        self.public: tuple[str, ...] | None = public
        self.fault: tuple[str, int | None] | None = fault
        self._declared, self._used, self._added = _Words(*declared), _Words(*used), _Words(*added)
        declarations, pieces, *numbers, self._extensions, derived = rest
        self._homes, self._firsts, self._lasts = (array("I", each) for each in numbers)
        self.derived_classes: list[int] = derived  # the scopes of those that have bases
        self._pieces = unpacked = _Lazy(lambda index: _unpack_piece(_part(pieces, index)))
        homes = self._homes
        # By index. To go through them, use `all_scopes` and `all_declarations`.
        self.scopes = _Lazy(lambda index: ScopeFacts(*unpacked[homes[index]][0][index]))
        self.declarations = _Lazy(lambda i: Declaration(*marshal.loads(_part(declarations, i))))

    def all_scopes(self) -> list[ScopeFacts]:
        return [self.scopes[index] for index in range(len(self._homes))]

    def all_declarations(self) -> list[Declaration]:
        return [self.declarations[index] for index in range(len(self._firsts) - 1)]

    def declarations_of(self, word: str) -> dict[int, Declaration]:
        found = ((index, self.declarations[index]) for index in self._declared.lists_with(word))
        return {index: each for index, each in found if each.word == word}

    def scope_defined_by(self, definition: int) -> int | None:
        own = self._pieces[definition + 1][0]
        return next((index for index in own if self.scopes[index].definition == definition), None)

    def extensions(self, word: str | None) -> list[ScopeFacts]:
        """Those that give their type a member called `word`, or with None, a base."""
        if not word:
            return [self.scopes[index] for index, has_bases in self._extensions if has_bases]
        return [self.scopes[self._extensions[each][0]] for each in self._added.lists_with(word)]

    def uses_of(self, word: str) -> list[Use]:
        pieces = map(self._pieces.__getitem__, self._used.lists_with(word))
        return [Use(*row) for _, uses in pieces for row in uses.get(word, ())]

    def uses_between(self, first: int = 1, last: int | None = None) -> list[Use]:
        """The uses in some lines, or in all, grouped by word.

        The resolver reaches its step limit less often in that order than line by line.
        """
        spans = enumerate(zip(self._firsts, self._lasts, strict=True))
        pieces = (
            self._pieces[p] for p, (low, high) in spans if first <= high and low <= (last or low)
        )
        rows = (row for _, uses in pieces for rows in uses.values() for row in rows)
        by_word: dict[str, list[Use]] = {}
        for row in sorted(rows, key=itemgetter(1, 2)):
            if first <= row[1] <= (last or row[1]):
                by_word.setdefault(row[0], []).append(Use(*row))
        return list(chain.from_iterable(by_word.values()))

    def words_with(self, part: str) -> set[str]:
        """The words that it uses or declares, of which this is a part."""
        return self._used.containing(part) | self._declared.containing(part)


def _unpack_piece(packed: bytes) -> tuple[dict[int, Any], _Rows]:
    piece: tuple[dict[int, Any], _Rows] = (
        marshal.loads(zlib.decompress(packed)) if packed else ({}, {})
    )
    return piece
