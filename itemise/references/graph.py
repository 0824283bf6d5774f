"""The references between a project's files. `model.py` describes the answers.

    with Snapshot(top) as snapshot:
        graph = Graph(FactStore(top, paths, snapshot))
        for symbol in graph.definitions("bank/account.py"):
            callers = graph.edges_to(symbol)

Nothing is read before a question is asked, and then only the files that it needs are parsed.
A graph is a snapshot: make a new one after a file has changed.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from itemise.core.show_results import Message
from itemise.references.declared.sorts import PROTOTYPE
from itemise.references.edges import EdgeFinder
from itemise.references.model import CALL, Edge, Occurrence, Symbol
from itemise.references.occurrences import OccurrenceFinder
from itemise.references.ranking import Ranks, rank
from itemise.references.resolver import Resolver
from itemise.references.store import FactStore
from itemise.references.symbols import Symbols
from itemise.workspace.snapshot import Snapshot


class Graph:
    def __init__(self, store: FactStore) -> None:
        """The store's files may be of any kind, documents too: `uses` looks for a name in all."""
        self._store = store
        self._emptied: dict[frozenset[str], Graph] = {}
        self._resolver = Resolver(store)
        self._symbols = Symbols(self._resolver)
        self._edges = EdgeFinder(self._resolver, self._symbols)
        self._occurrences = OccurrenceFinder(store, self._symbols, self._edges)

    @classmethod
    def of_files(cls, top: Path, given: Mapping[str, bytes | None]) -> "Graph":
        """A project of these files alone, but for a tsconfig.json or package.json that it lacks."""
        return cls(FactStore(top, [], Snapshot(None)).with_files(given))

    def with_files(self, given: Mapping[str, bytes | None]) -> "Graph":
        """The project with some files as they were, or would be. None takes a file away."""
        return Graph(self._store.with_files(given))

    @property
    def paths(self) -> list[str]:
        return self._store.paths

    def resolves(self, path: str) -> bool:
        """Whether references are resolved in the file's language."""
        return self._store.rules(path) is not None

    def extension(self, path: str) -> str | None:
        return self._store.extension(path)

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
        found: Ranks = self.remembered("ranks", None, lambda: rank(self.edges()))
        return found

    def remembered(self, part: str, question: object, answer: Callable[[], Any]) -> Any:
        """An answer that follows from the files alone, from the cache if none has changed."""
        return self._store.remembered(part, question, answer)

    def edges_from(self, path: str, first: int = 1, last: int | None = None) -> list[Edge]:
        """The edges from a file, or from some of its lines. Those within the file count too."""
        uses = self._store.facts(path).uses_between(first, last)
        return _in_order(edge for use in uses for edge in self._edges.of_use(path, use))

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
