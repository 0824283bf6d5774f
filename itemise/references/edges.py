"""Turning uses into edges, from a file or towards a definition."""

from collections.abc import Iterator

from itemise.references import facts as f
from itemise.references import values as v
from itemise.references.declared.sorts import CONSTRUCTOR
from itemise.references.facts import Use
from itemise.references.guesses import Guesser
from itemise.references.lookup import Outcomes
from itemise.references.model import CALL, IMPORT, MENTION, Edge, Symbol
from itemise.references.resolver import Resolver
from itemise.references.symbols import Symbols
from itemise.references.values import Slot

_NOT_VALUES = ("interface", "type", "namespace")
_UNTOLD = {v.ANYTHING, v.MISSING, v.FOREIGN}


class EdgeFinder:
    def __init__(self, resolver: Resolver, symbols: Symbols) -> None:
        self._resolver, self._symbols, self._store = resolver, symbols, resolver.store
        self._guesser = Guesser(resolver, symbols)

    def meanings(self, path: str, use: Use) -> Outcomes:
        found = self._resolver.meanings(path, use.expression) or (v.ANYTHING,)
        if use.kind == CALL and self._resolver.rules(path).overloads:
            return found + self._resolver.declared.constructors(
                path, found, use.word, use.arguments
            )
        return found

    def of_use(self, path: str, use: Use) -> list[Edge]:
        if use.kind in (f.LOCAL, f.KEY):
            return []
        meanings = self.meanings(path, use)
        if self._resolver.rules(path).declared and any(isinstance(m, Slot) for m in meanings):
            return self._declared_edges(path, use, meanings)
        targets = self._symbols.among(meanings)
        is_sure = bool(targets)
        if use.kind == CALL and len(targets) > 1:
            targets = [t for t in targets if t.kind not in _NOT_VALUES] or targets
        if not targets and _is_untold(meanings):
            targets = self._guesser.guess(path, use)
        holder = self._symbols.at(path, use.holder) if targets else None
        return [Edge(path, use.line, use.column, t, holder, use.kind, is_sure) for t in targets]

    def _declared_edges(self, path: str, use: Use, meanings: Outcomes) -> list[Edge]:
        """A call that runs a constructor only mentions the class. Rivals make each other unsure."""
        made = [m for m in meanings if isinstance(m, Slot) and m.binding.flags & CONSTRUCTOR]
        named = [meaning for meaning in meanings if meaning not in made]
        holder, edges = self._symbols.at(path, use.holder), []
        is_known = v.ANYTHING not in meanings and v.FOREIGN not in meanings
        for group, kind in ((named, MENTION if made else use.kind), (made, use.kind)):
            targets = self._symbols.among(group)
            is_sure = is_known and (len(targets) == 1 or kind == IMPORT)
            others = (t for t in targets if (t.path, t.line, t.column) != (path, *use[1:3]))
            edges += [Edge(path, use.line, use.column, t, holder, kind, is_sure) for t in others]
        return edges

    def towards(self, target: Symbol) -> Iterator[tuple[Use, Edge]]:
        """Follows the definition from name to name, so only files that spell one are loaded."""
        pending = [(path, target.word) for path in self._spelling(target.word)]
        pending += self._default_importers(target.path) if self._is_default(target) else []
        seen = set(pending)
        while pending:
            batch, pending = pending, []
            self._store.load(dict.fromkeys(path for path, _ in batch))
            for path, word in batch:
                for use in self._store.facts(path).uses_of(word):
                    edges = [edge for edge in self.of_use(path, use) if edge.target == target]
                    yield from ((use, edge) for edge in edges)
                    is_own = (path, use.line, use.column) == (target.path, *target[4:6])
                    for alias in use.alias.split() if edges or is_own else ():
                        pending += (more := set(self._under_alias(path, alias)) - seen)
                        seen |= more

    def _spelling(self, word: str) -> list[str]:
        return [path for path in self._store.holding(word) if self._store.rules(path)]

    def _is_default(self, target: Symbol) -> bool:
        facts = self._store.facts(target.path)
        names = facts.scopes[facts.exports].names if facts.exports else {}
        rows = (*names.get(f.DEFAULT, ()), *names.get(f.WHOLE, ()))
        slots = (Slot(target.path, f.Binding(*row)) for row in rows)
        return target in self._symbols.among(o for s in slots for o in self._resolver.followed(s))

    def _under_alias(self, path: str, alias: str) -> list[tuple[str, str]]:
        if alias in (f.DEFAULT, f.WHOLE):
            return self._default_importers(path)
        return [(other, alias) for other in self._spelling(alias)]

    def _default_importers(self, path: str) -> list[tuple[str, str]]:
        """Their imports, under whatever words they chose."""
        importers = list(self._resolver.modules(path).importers(path))
        self._store.load(importers)
        found = [(path, f.DEFAULT)]
        for importer in importers:
            uses = self._store.facts(importer).uses_between()
            words = {
                use.word for use in uses if use.kind == IMPORT or use.expression[0] == f.MODULE
            }
            found += [(importer, word) for word in sorted({f.DEFAULT, *words})]
        return found


def _is_untold(meanings: Outcomes) -> bool:
    """Nothing is known of it, not even that it came from outside."""
    values = {meaning for meaning in meanings if not isinstance(meaning, Slot)}
    is_found = any(isinstance(meaning, Slot) for meaning in meanings)
    return not is_found and values <= _UNTOLD and values != {v.FOREIGN}
