"""A file's facts as the cache holds them: in pieces, so that a question unpacks only a few.

A piece has the scopes and the uses of one definition, without those of the definitions inside it.
"""

import marshal
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import fields
from functools import cached_property
from operator import attrgetter
from typing import Any

from itemise.references.facts import EXTENSION, Declaration, FileFacts, ScopeFacts, Use

_Rows = dict[str, list[tuple[Any, ...]]]  # of `Use`, by word
_as_row = attrgetter(*(field.name for field in fields(ScopeFacts)))


def pack_facts(facts: FileFacts) -> bytes:
    scopes: dict[int, dict[int, object]] = defaultdict(dict)
    uses: dict[int, _Rows] = defaultdict(dict)
    homes: list[int] = []
    for index, scope in enumerate(facts.scopes):
        is_own = scope.definition >= 0 or not 0 <= scope.parent < index
        homes.append(scope.definition if is_own else homes[scope.parent])
        scopes[homes[index]][index] = _as_row(scope)
    for word, rows in facts.uses.items():
        for row in rows:
            uses[row[5]].setdefault(word, []).append(row)
    lines = {piece: [row[1] for rows in uses[piece].values() for row in rows] for piece in uses}
    contents = [(p, _between_nuls(uses[p]), min(lines[p]), max(lines[p])) for p in sorted(uses)]
    pieces = {p: marshal.dumps((scopes.get(p, {}), uses.get(p, {}))) for p in {*scopes, *uses}}
    parts = (
        list(map(tuple, facts.declarations)),
        contents,
        (homes, [(scope.kind, scope.definition) for scope in facts.scopes]),
        pieces,
    )
    names = _between_nuls({each.word: None for each in facts.declarations})
    return marshal.dumps(
        (list(map(marshal.dumps, parts)), names, facts.exports, facts.public, facts.fault)
    )


def _between_nuls(words: dict[str, Any]) -> str:
    """A string is searched sooner than a set is unpacked."""
    return "\0".join(["", *words, ""])


class _Scopes(dict[int, ScopeFacts]):
    def __init__(self, facts: "StoredFacts") -> None:
        self._facts = facts

    def __missing__(self, index: int) -> ScopeFacts:
        self._facts.unpack_scope(index)
        return self[index]


class StoredFacts:
    """It keeps what it has unpacked, as the resolver knows an expression by its id."""

    def __init__(self, packed: bytes) -> None:
        self._parts, self._names, exports, public, fault = marshal.loads(packed)
        self.exports: int = exports
        self.public: tuple[str, ...] | None = public
        self.fault: tuple[str, int | None] | None = fault
        self.scopes: dict[int, ScopeFacts] = _Scopes(self)  # use `all_scopes` to go through them
        self._uses: dict[int, _Rows] = {}

    @cached_property
    def declarations(self) -> list[Declaration]:
        return list(map(Declaration._make, marshal.loads(self._parts[0])))

    def declarations_of(self, word: str) -> list[Declaration]:
        is_there = f"\0{word}\0" in self._names
        return [each for each in self.declarations if each.word == word] if is_there else []

    def uses_of(self, word: str) -> list[Use]:
        between = f"\0{word}\0"
        pieces = (self._piece(piece) for piece, words, _, _ in self._contents if between in words)
        return [Use(*row) for uses in pieces for row in uses.get(word, ())]

    def uses_between(self, first: int = 1, last: int | None = None) -> list[Use]:
        """Those in some lines, or all."""
        pieces = (p for p, _, low, high in self._contents if first <= high and low <= (last or low))
        rows = (row for piece in pieces for rows in self._piece(piece).values() for row in rows)
        return [Use(*row) for row in rows if first <= row[1] <= (last or row[1])]

    def words_with(self, part: str) -> set[str]:
        """The words that it uses, of which this is a part."""
        lists = (words.split("\0") for _, words, _, _ in self._contents if part in words)
        return {word for words in lists for word in words if part in word}

    def scope_kinds(self) -> Iterator[tuple[int, str, int]]:
        """Each scope's index, kind and definition, with nothing unpacked."""
        return ((i, kind, definition) for i, (kind, definition) in enumerate(self._scope_table[1]))

    def all_scopes(self) -> list[ScopeFacts]:
        return [self.scopes[index] for index, _, _ in self.scope_kinds()]

    @cached_property
    def extensions(self) -> list[ScopeFacts]:
        return [self.scopes[index] for index, kind, _ in self.scope_kinds() if kind == EXTENSION]

    def unpack_scope(self, index: int) -> None:
        self._piece(self._scope_table[0][index])

    @cached_property
    def _contents(self) -> Any:
        """For each piece that has uses: its words, and its first and last line."""
        return marshal.loads(self._parts[1])

    @cached_property
    def _scope_table(self) -> Any:
        return marshal.loads(self._parts[2])

    @cached_property
    def _pieces(self) -> Any:
        return marshal.loads(self._parts[3])

    def _piece(self, piece: int) -> _Rows:
        if piece not in self._uses:
            scopes, self._uses[piece] = marshal.loads(self._pieces[piece])
            self.scopes.update({index: ScopeFacts(*row) for index, row in scopes.items()})
        return self._uses[piece]
