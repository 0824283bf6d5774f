"""C and C++: a file sees what it includes, and a prototype leads on to its definition."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import ClassVar

from itemise.references import facts as f
from itemise.references import values as v
from itemise.references.declared import sorts as s
from itemise.references.declared.namespaces import PRELUDE_FILE, Namespaces, words
from itemise.references.rules import Rules, Sources
from itemise.references.values import Outcome, Slot

_INCLUDE = re.compile(r'(?m)^[ \t]*#[ \t]*(?:include|import)[ \t]*(["<])([^">\n]+)')
_OUT_OF_LINE = r"(\w+)(?:<[^;(){}]*>)?\s*::\s*~?\w+\s*[(=;\[{]"
_SOURCES = (".c", ".cc", ".cpp", ".cxx", ".c++")


class CNamespaces(Namespaces):
    containers: ClassVar = {
        "Sequence": "vector deque list set unordered_set array span queue stack",
        "Map": "map unordered_map",
        "Pair": "pair",
        "Handle": "unique_ptr shared_ptr weak_ptr optional",
    }
    implicit_self = converts = hides_fields = True
    lacking_member = v.FOREIGN  # a macro may declare it

    def __init__(self, sources: Sources, family: str) -> None:
        super().__init__(sources, family)
        self._includes: dict[str, list[str]] = {}
        self._seen: dict[str, set[str]] = {}
        self._declared: dict[tuple[str, str, int], list[Slot]] = {}

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self.paths:
            found[posixpath.basename(path)].append(path)
        return found

    def _included(self, path: str) -> list[str]:
        """The include path is not known, so the nearest file whose path ends so is taken."""
        if path not in self._includes:
            self._includes[path] = found = []
            for _, written in _INCLUDE.findall(self.text(path)):
                beside = posixpath.normpath(posixpath.join(posixpath.dirname(path), written))
                tail = "/" + posixpath.normpath(written).lstrip("./")
                alike = self._by_name.get(posixpath.basename(written), ())
                ending = [other for other in alike if f"/{other}".endswith(tail)]
                shared = [
                    len(posixpath.commonprefix([path.split("/"), x.split("/")])) for x in ending
                ]
                nearest = [
                    x for x, count in zip(ending, shared, strict=True) if count == max(shared)
                ]
                found += [beside] if beside in self.paths else nearest
        return self._includes[path]

    def _sees(self, path: str) -> set[str]:
        if path not in self._seen:
            self._seen[path], pending = {path}, [path]
            while pending:
                pending += (more := set(self._included(pending.pop())) - self._seen[path])
                self._seen[path] |= more
        return self._seen[path]

    def member(self, path: str, key: str, word: str, sorts: int) -> list[Outcome]:
        if sorts & s.NAMESPACE and (inner := f"{key}.{word}".lstrip(".")) in self.known:
            return [self.module(inner)]
        holding, seen = self.sources.holding(word), self._sees(path)
        near = (
            sorted(seen.intersection(holding))
            if len(seen) < len(holding)
            else [p for p in holding if p in seen]
        )
        slots = self.bound(near, key, word, sorts)
        has_body = not all(slot.binding.flags & s.BODILESS for slot in slots)
        is_private = any(slot.binding.flags & f.STATIC for slot in slots)
        is_wanted = any(slot.binding.flags & s.BODILESS for slot in slots) or sorts & s.VARIANTS
        if path.endswith(".c") and has_body and not sorts & s.VARIANTS:
            return list(slots)
        if (
            (slots and not is_wanted)
            or (is_private and has_body)
            or (word in _LIBRARY and not slots)
        ):
            return list(slots)
        # The linker finds the rest. A header may also lean on what its includer has included.
        if (key, word, sorts) not in self._declared:
            self._declared[key, word, sorts] = self.bound(holding, key, word, sorts)
        far = [slot for slot in self._declared[key, word, sorts] if slot.path not in seen]
        linked = [slot for slot in far if _is_linked(slot)]
        if slots:
            bodies = (x for x in linked if sorts & s.VARIANTS or not x.binding.flags & s.BODILESS)
            return [*slots, *bodies]
        far = linked or [slot for slot in far if not slot.path.endswith(_SOURCES)]
        return [*far, v.ANYTHING] if far and path.endswith(_SOURCES) else list(far)

    def extenders(self, path: str, word: str, member: str | None) -> Iterable[str]:
        others = self.matching(_OUT_OF_LINE, word) if member else ()
        holding = set(self.sources.holding(member)) if others and member else set()
        return [other for other in others if other in holding]


def _is_linked(slot: Slot) -> bool:
    flags = slot.binding.flags
    return bool(flags & (s.FUNCTION | s.VARIABLE) and not flags & (f.STATIC | f.IMPORTED | s.MACRO))


_LIBRARY = words(
    "std NULL FILE size_t memcpy memset strlen strcmp malloc free printf fprintf assert"
)

C = Rules(
    family="c",
    reader="c_reader:CReader",
    modules=CNamespaces,
    prelude=PRELUDE_FILE,
    declared=True,
    overloads=True,
    builtins=_LIBRARY,
    common_members=words(
        "size empty begin end data c_str str get reset clear push_back insert erase find count at "
        "front back length append swap lock unlock read write close value name what"
    ),
)
