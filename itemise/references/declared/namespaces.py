"""Packages and namespaces, which many files add to, and the ways in which languages differ."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import ClassVar

from itemise.references import facts as f
from itemise.references import values as v
from itemise.references.declared import sorts as s
from itemise.references.facts import Binding, Expression
from itemise.references.lookup import Lookup
from itemise.references.rules import Modules, Sources
from itemise.references.values import Outcome, Slot, Value, Values

PRELUDE_FILE = "containers.pyi"
OWN = "."  # the specifier of a namespace starts with this, as in ".bank.cards"

_OPENING = r"\b(?:namespace|package)\s+(\w[\w.:\\]*)\s*([{;])"
_NESTING = re.compile(rf"""//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*"|'\\?.'|{_OPENING}|([{{}}])""")


class Namespaces(Modules):
    """A key is a namespace's dotted name.

    A search of the text tells which files may declare a word, so that only those are parsed.
    """

    declaration = ""  # a pattern whose groups hold the words that a file declares for others
    extension = ""  # one whose groups hold the types that it adds to
    containers: ClassVar[dict[str, str]] = {}  # the standard types for each class of the prelude
    implicit_self = False  # a bare name may mean a member
    inherits_overloads = False  # a method does not hide its bases' methods of the same name
    counts_type_parameters = False  # `Box` and `Box<T>` are two types
    extends_outside = False  # the project can add methods to types from outside
    converts = False  # an argument may be converted to a type that it is no kind of
    embeds = False  # a base is a field, whose methods a namesake hides and does not override
    hides_fields = False  # a field cannot be overridden
    implements_in_blocks = False  # a member overrides only in the base that its own block names
    prefers_own_overloads = False  # a base's overload is called only if none of the type's fits
    lacking_member = v.MISSING

    def __init__(self, sources: Sources, family: str) -> None:
        super().__init__(sources, family)
        self.stand_ins = {
            word: name for name, types in self.containers.items() for word in types.split()
        }
        self._indexes: dict[tuple[str, str], dict[str, list[str]]] = {}
        self._parts: dict[str, dict[str, list[f.ScopeFacts]]] = {}

    def text(self, path: str) -> str:
        return "\n".join(self.sources.lines(path))

    def matching(
        self, pattern: str, word: str, among: Iterable[str] | None = None, key: str = ""
    ) -> list[str]:
        """The files in which a group of the pattern holds the word. `key` is a name for `among`."""
        if (pattern, key) not in self._indexes:
            index = self._indexes[pattern, key] = defaultdict[str, list[str]](list)
            for path in among or self.paths if pattern else ():
                groups = (x for m in re.finditer(pattern, self.text(path)) for x in m.groups())
                for each in set(re.findall(r"\w+", " ".join(filter(None, groups)))):
                    index[each].append(path)
        return self._indexes[pattern, key].get(word, [])

    def declaring(self, path: str, key: str, word: str) -> Iterable[str]:
        return self.matching(self.declaration, word)

    def extenders(self, path: str, word: str, member: str | None) -> Iterable[str]:
        return self.matching(self.extension, word)

    def files(self, key: str) -> list[str]:
        return []

    def find(self, specifier: str, importer: str) -> Value:
        return self.module(specifier.removeprefix(OWN))

    def member(self, path: str, key: str, word: str, sorts: int) -> list[Outcome]:
        """What a namespace holds under a word, as the file at `path` sees it."""
        slots = self.bound(
            dict.fromkeys([*self.declaring(path, key, word), path]), key, word, sorts
        )
        slots = [slot for slot in slots if self.is_visible(path, slot)]
        if len(slots) > 1 and not sorts & s.VARIANTS:
            slots = self.nearest(path, slots)
        if not slots and sorts & s.NAMESPACE and (inner := joined(key, word)) in self.known:
            return [self.module(inner)]
        return list(slots)

    def bound(self, paths: Iterable[str], key: str, word: str, sorts: int) -> list[Slot]:
        return [
            Slot(path, Binding(*row))
            for path in paths
            for scope in self.parts(path).get(key, ())
            for row in scope.names.get(word, ())
            if row[2] & sorts
        ]

    def parts(self, path: str) -> dict[str, list[f.ScopeFacts]]:
        """A file's scopes, by the namespace that each adds to."""
        if path not in self._parts:
            parts = self._parts[path] = defaultdict[str, list[f.ScopeFacts]](list)
            for scope in self.sources.facts(path).all_scopes():
                if scope.kind in (f.FILE, f.NAMESPACE) and scope.value[0] == f.MODULE:
                    parts[self.find(scope.value[1], path).name].append(scope)
        return self._parts[path]

    def is_visible(self, path: str, slot: Slot) -> bool:
        return not slot.binding.flags & f.IMPORTED

    def nearest(self, path: str, slots: list[Slot]) -> list[Slot]:
        """Two programs in one project may each declare the same name."""
        if any(slot.binding.flags & s.REOPENED for slot in slots) or self.counts_type_parameters:
            return slots
        parts = path.split("/")
        shared = [len(posixpath.commonprefix([parts, slot.path.split("/")])) for slot in slots]
        return [slot for slot, count in zip(slots, shared, strict=True) if count == max(shared)]

    @cached_property
    def known(self) -> set[str]:
        """The project's namespaces, and those that they lie in."""
        found = set()
        for path in self.paths:
            for name in _namespaces_in(self.text(path)):
                while name and name not in found:
                    found.add(name)
                    name = name.rpartition(".")[0]
        return found

    def lacking(self, key: str, word: str) -> tuple[Outcome, ...]:
        """A library may add to a namespace of the project's."""
        return Value(v.FROM_OUTSIDE, name=word), v.FOREIGN

    def unlisted(self, module: Value, word: str, sorts: int) -> tuple[Outcome, ...]:
        """For a word that a module which is one scope of one file does not bind."""
        return (v.MISSING,)

    def global_files(self) -> list[str]:
        """The files whose imports hold in every file."""
        return []

    def outermost(self, path: str, word: str, sorts: int) -> list[Outcome]:
        """What a word means if no scope of its file knows it."""
        return []

    def extended(
        self,
        resolver: Lookup,
        path: str,
        call: Expression,
        receiver: Value,
        found: tuple[Outcome, ...],
    ) -> tuple[Outcome, ...]:
        """The methods that were found for a call, or else extension methods."""
        return found

    def sees_outer_members(self, sorts: int) -> bool:
        """Whether a bare name may mean a member of a class that is round the nearest one."""
        return True

    def reachable(self, receiver: Value, owner: Value, slots: list[Slot]) -> list[Slot]:
        """Which of the members of `owner` can be had through the receiver."""
        return slots

    def in_order(self, resolver: Lookup, ancestors: Values) -> Values:
        return ancestors


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def joined(key: str, word: str) -> str:
    return f"{key}.{word}" if key else word


def _namespaces_in(text: str) -> Iterator[str]:
    openings = re.findall(_OPENING, text)
    if sum(mark == "{" for _, mark in openings) < 2:
        yield from (".".join(re.findall(r"\w+", name)) for name, _ in openings)
        return
    stack = [""]
    for name, mark, brace in _NESTING.findall(text):
        if mark == "{":
            stack.append(joined(stack[-1], ".".join(re.findall(r"\w+", name))))
            yield stack[-1]
        elif brace == "{":
            stack.append(stack[-1])
        elif brace and len(stack) > 1:
            stack.pop()
