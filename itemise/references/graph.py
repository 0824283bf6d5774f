"""The references between a project's files. `model.py` describes the answers.

    with Graph(top, walk(top).targets) as graph:
        for symbol in graph.definitions("bank/account.py"):
            callers = graph.edges_to(symbol)

Nothing is read before a question is asked, and then only the files that it needs are parsed.
A graph is a snapshot: make a new one after a file has changed.
"""

from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from pathlib import Path
from typing import Self

from itemise.core.show_results import Message
from itemise.references.declared.sorts import PROTOTYPE
from itemise.references.edges import EdgeFinder
from itemise.references.model import CALL, Edge, Occurrence, Symbol
from itemise.references.occurrences import OccurrenceFinder
from itemise.references.ranking import Ranks, rank
from itemise.references.resolver import Resolver
from itemise.references.store import FactStore
from itemise.references.symbols import Symbols
from itemise.workspace.cache import Cache
from itemise.workspace.walk import Target
from itemise.workspace.workers import Progress


class Graph:
    def __init__(
        self,
        top: Path,
        targets: Iterable[Target] = (),
        *,
        given: Mapping[str, bytes | None] | None = None,
        cache: bool = True,
        jobs: int = 1,
        progress: Progress | None = None,
    ) -> None:
        """`top` has its symlinks resolved, and targets outside it are left out.

        Targets may be of any kind, documents too: `uses` looks for a name in them all.
        `given` holds bytes that stand in for files, or add to them; None takes a file away. With
        no targets it is the whole project, but for a tsconfig.json or package.json that it lacks.
        """
        depth = len(top.parts)
        inside = {
            "/".join(parts[depth:]): target
            for target in targets
            if (parts := target.path.parts)[:depth] == top.parts
        }
        self._cache = Cache(top if cache else None, "references")
        self._use(FactStore(top, inside, given or {}, self._cache, jobs, progress))

    def _use(self, store: FactStore) -> None:
        self._store = store
        self._emptied: dict[frozenset[str], Graph] = {}
        self._resolver = Resolver(store)
        self._symbols = Symbols(self._resolver)
        self._edges = EdgeFinder(self._resolver, self._symbols)
        self._occurrences = OccurrenceFinder(store, self._symbols, self._edges)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Saves to the cache what was parsed."""
        self._cache.close()

    def with_files(self, given: Mapping[str, bytes | None]) -> "Graph":
        """The project with some files as they were, or would be. Closing this graph closes both."""
        other = copy(self)
        other._use(self._store.with_files(given))
        return other

    @property
    def paths(self) -> list[str]:
        return self._store.paths

    def resolves(self, path: str) -> bool:
        """Whether references are resolved in the file's language."""
        return self._store.rules(path) is not None

    def lines(self, path: str) -> list[str]:
        return self._store.lines(path)

    def load(self, paths: Iterable[str] | None = None) -> None:
        """Gets these files ready, or all, over the cores. It saves time and changes no answer."""
        self._store.load(self.paths if paths is None else paths)

    def definitions(self, path: str) -> list[Symbol]:
        """Functions, classes, types and their members, and the variables of the top level."""
        return sorted(self._symbols.in_file(path), key=lambda symbol: (symbol.line, symbol.column))

    def named(self, word: str) -> list[Symbol]:
        """The definitions in any file whose unqualified name is `word`."""
        return self._symbols.namesakes(word)

    def holder(self, path: str, line: int) -> Symbol | None:
        """The innermost definition round a line."""
        return self._occurrences.holder(path, line)

    def edges(self) -> Iterator[Edge]:
        """All the edges, file by file."""
        self.load()
        for path in self.paths:
            yield from self.edges_from(path)

    def ranks(self) -> Ranks:
        """Resolving every edge is slow, so the answer is cached until any file changes."""
        self.load()
        found: Ranks = self._store.remembered("ranks", lambda: rank(self.edges()))
        return found

    def edges_from(self, path: str, first: int = 1, last: int | None = None) -> list[Edge]:
        """The edges from a file, or from some of its lines. Those within the file count too."""
        uses = self._store.facts(path).all_uses()
        wanted = (use for use in uses if first <= use.line <= (last or use.line))
        return _in_order(edge for use in wanted for edge in self._edges.of_use(path, use))

    def edges_to(self, target: Symbol) -> list[Edge]:
        """The edges to a definition, under any alias. A constructor gets its class's calls too."""
        found = [edge for _, edge in self._edges.towards(target)]
        rules = self._store.rules(target.path)
        for owner in (
            self._symbols.owners(target) if rules and target.word in rules.constructors else ()
        ):
            if made := self._symbols.at(owner.path, self._resolver.scope_of(owner).definition):
                found += [edge for _, edge in self._edges.towards(made) if edge.kind == CALL]
        return _in_order(found)

    def is_constructor(self, symbol: Symbol) -> bool:
        rules = self._store.rules(symbol.path)
        return rules is not None and symbol.word in rules.constructors

    def main_declaration(self, symbol: Symbol) -> Symbol:
        """A prototype's body, or the part of a class that its uses lead to. Otherwise itself."""
        if not self.has_overloads(symbol.path) or symbol.kind not in (PROTOTYPE, "class", "type"):
            return symbol
        return self._symbols.main_declaration(symbol)

    def has_overloads(self, path: str) -> bool:
        """Whether functions of one name are separate definitions in the file's language."""
        rules = self._store.rules(path)
        return rules is not None and rules.declared

    def overrides(self, method: Symbol) -> list[Symbol]:
        """The members of subclasses, at any depth, that override this one."""
        return self._symbols.overrides(method)

    def overridden(self, method: Symbol) -> list[Symbol]:
        """The members of its bases that this one overrides, the nearest first."""
        return self._symbols.overridden(method)

    def member(self, owner: Symbol, word: str) -> Symbol | None:
        """A class's member, its own or inherited."""
        value = self._symbols.as_type(owner)
        found = self._symbols.among(self._resolver.find_member(value, word)) if value else []
        return found[0] if found else None

    def uses(self, target: Symbol) -> list[Occurrence]:
        """All that a rename must look at, in order.

        Each occurrence of the word in any file is returned as sure, returned as unsure, or left
        out because it surely means something else. The definition itself has the kind
        `definition`. Overrides, and calls of them, are sure; what it overrides, and calls of that,
        are unsure. Uses under an alias are returned too, with the alias as their `word`.
        """
        return self._occurrences.uses(target)

    def unresolved(self, word: str, deleted: Iterable[str] = ()) -> list[Occurrence]:
        """The uses of a word in code that lead to no definition.

        One is sure if the module, class or scope where it should be is known and lacks it. An
        import of a file that is gone looks like that of a library, unless it is among `deleted`.
        """
        if not (gone := frozenset(filter(self.resolves, deleted))):
            return sorted(self._occurrences.unresolved(word), key=lambda found: found[:3])
        if gone not in self._emptied:
            self._emptied[gone] = self.with_files(dict.fromkeys(gone, b""))
        return [  # another file may have taken its place, as `a.ts` does that of `a.js`
            use
            for use in self._emptied[gone].unresolved(word)
            if not any(
                edge.sure and edge.column == use.column
                for edge in self.edges_from(use.path, use.line, use.line)
            )
        ]

    def unexplained(self, word: str) -> list[Occurrence]:
        """Each place, in code or not, where a word does not surely mean something that exists."""
        return list(self._occurrences.unexplained(word))

    def left_behind(self, gone: Symbol, before: "Graph") -> list[Occurrence]:
        """The uses that meant `gone`, a definition of `before`, and now lead to nothing."""
        unresolved = self.unresolved(gone.word, set(before.paths) - set(self.paths))
        earlier: dict[tuple[str, str], bool] = {}
        for use in before.uses(gone) if unresolved else ():  # by text, since an edit moves lines
            key = use.path, use.text.strip()
            earlier[key] = use.sure or earlier.get(key, False)
        found = []
        for use in unresolved:
            if (key := (use.path, use.text.strip())) in earlier:
                found.append(use._replace(sure=earlier[key]))
            elif use.sure and self._store.data(use.path) != before._store.data(use.path):
                found.append(use)
        return found

    def unparsed(self) -> list[Message]:
        """The files that the questions so far needed, and that could not be read in full."""
        faults = ((path, facts.fault) for path, facts in sorted(self._store.loaded.items()))
        return [Message(path=path, text=fault[0], line=fault[1]) for path, fault in faults if fault]


def _in_order(edges: Iterable[Edge]) -> list[Edge]:
    return sorted(dict.fromkeys(edges), key=lambda edge: edge[:4])
