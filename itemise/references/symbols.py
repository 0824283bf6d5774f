"""Definitions as the graph names them, and how they stand to each other in their classes."""

from collections.abc import Iterable
from functools import cached_property

from itemise.references import facts as f
from itemise.references import values as v
from itemise.references.facts import Binding
from itemise.references.model import Symbol
from itemise.references.resolver import Resolver
from itemise.references.store import PRELUDE
from itemise.references.values import Outcome, Slot, Value, Values


class Symbols:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._store = resolver.store
        self._by_path: dict[str, list[Symbol]] = {}

    def in_file(self, path: str) -> list[Symbol]:
        if path not in self._by_path:
            declarations = self._store.facts(path).all_declarations()
            self._by_path[path] = [Symbol(path, *row[:8]) for row in declarations]
        return self._by_path[path]

    def at(self, path: str, index: int) -> Symbol | None:
        if index < 0 or path.startswith(PRELUDE):
            return None
        return Symbol(path, *self._store.facts(path).declarations[index][:8])

    def among(self, outcomes: Iterable[Outcome]) -> list[Symbol]:
        found = (self.at(o.path, o.binding.definition) for o in outcomes if isinstance(o, Slot))
        return list(dict.fromkeys(filter(None, found)))

    def called(self, word: str, path: str) -> list[Symbol]:
        declarations = self._store.facts(path).declarations_of(word).values()
        return [Symbol(path, *row[:8]) for row in declarations]

    def home(self, symbol: Symbol) -> int:
        declarations = self._store.facts(symbol.path).declarations_of(symbol.word).values()
        return next((row.home for row in declarations if row[:5] == symbol[1:6]), 0)

    def owners(self, symbol: Symbol) -> Values:
        """The types of which it is a member."""
        owners = self._resolver.owners(symbol.path, self.home(symbol))
        return tuple(o for o in owners if o.kind in (v.AN_INSTANCE, v.AN_OBJECT, v.A_FUNCTION))

    def is_structural(self, symbol: Symbol) -> bool:
        return any(self._resolver.scope_of(owner).structural for owner in self.owners(symbol))

    def as_type(self, symbol: Symbol) -> Value | None:
        facts = self._store.facts(symbol.path)
        for definition, row in facts.declarations_of(symbol.word).items():
            if row[:5] == symbol[1:6] and (index := facts.scope_defined_by(definition)) is not None:
                return Value(v.AN_INSTANCE, symbol.path, index)
        return None

    def overridden(self, symbol: Symbol) -> list[Symbol]:
        resolver = self._resolver
        types = (base for base in self._bases(symbol) if base.kind in (v.AN_INSTANCE, v.AN_OBJECT))
        slots = [
            slot._replace(arguments=base.arguments)
            for base in types
            for slot in resolver.own_members(base, symbol.word)
        ]
        if slots and resolver.rules(symbol.path).declared:
            slots = resolver.declared.overridden(self._slot(symbol), slots)
        return [found for found in self.among(slots) if found != symbol]

    def _bases(self, symbol: Symbol) -> list[Value]:
        resolver = self._resolver
        if not self._implements_in_blocks(symbol):
            return [base for owner in self.owners(symbol) for base in resolver.ancestors(owner)[1:]]
        # The block may be for a type from outside, which is no owner.
        scope = self._store.facts(symbol.path).scopes[self.home(symbol)]
        named = scope.bases if scope.kind == f.EXTENSION else ()
        return [base for each in named for base in resolver.evaluate(symbol.path, each)]

    def _implements_in_blocks(self, symbol: Symbol) -> bool:
        rules, declared = self._store.rules(symbol.path), self._resolver.declared
        return bool(
            rules and rules.declared and declared.namespaces(symbol.path).implements_in_blocks
        )

    def implements(self, symbol: Symbol, other: Symbol) -> bool:
        """Whether its type has all the methods of the other's, which needs no declaration in Go."""
        resolver, rules = self._resolver, self._store.rules(symbol.path)
        if not (rules and rules.declared and self.is_structural(other)):
            return False
        scopes = map(resolver.scope_of, self.owners(other))
        words = [w for scope in scopes for w, rows in scope.names.items() if rows[0][1] >= 0]
        return any(
            all(self.among(resolver.find_member(owner, word)) for word in words)
            for owner in self.owners(symbol)
        )

    def could_override(self, symbol: Symbol, other: Symbol) -> bool:
        """Whether they are alike enough that one would override the other in a subclass."""
        if self._implements_in_blocks(symbol):
            return False
        if not self._resolver.rules(symbol.path).declared or not (slot := self._slot(other)):
            return True
        return bool(self._resolver.declared.overridden(self._slot(symbol), [slot]))

    def _slot(self, symbol: Symbol) -> Slot | None:
        rows = self._store.facts(symbol.path).scopes[self.home(symbol)].names.get(symbol.word, ())
        slots = (Slot(symbol.path, Binding(*row)) for row in rows)
        return next((slot for slot in slots if self.among([slot]) == [symbol]), None)

    def redeclared(self, symbol: Symbol) -> set[Symbol]:
        """It, and the prototype, body, other part or variant that its own name leads to."""
        return {symbol, *self._meant_by_name(symbol)}

    def main_declaration(self, symbol: Symbol) -> Symbol:
        meant = self._meant_by_name(symbol)
        return meant[0] if meant and symbol not in meant else symbol

    def _meant_by_name(self, symbol: Symbol) -> list[Symbol]:
        uses = self._store.facts(symbol.path).uses_of(symbol.word)
        own = next((use for use in uses if use[1:3] == (symbol.line, symbol.column)), None)
        meanings = self._resolver.meanings(symbol.path, own.expression) if own else ()
        return self.among(meanings)

    def namesakes(self, word: str, defining: str = "") -> list[Symbol]:
        """Files that do not match `defining`, a pattern as in `Rules`, may be passed over."""
        if self._store.is_all_loaded:
            return self._by_word.get(word, [])
        paths = self._store.holding(word, defining)
        self._store.load(paths)
        return [symbol for path in paths for symbol in self.called(word, path)]

    @cached_property
    def _by_word(self) -> dict[str, list[Symbol]]:
        found: dict[str, list[Symbol]] = {}
        for path in self._store.paths:
            for symbol in self.in_file(path):
                found.setdefault(symbol.word, []).append(symbol)
        return found

    def mixed_with(self, symbol: Symbol) -> list[Symbol]:
        """Its namesakes in the other bases of its subclasses, where one stands in for the other."""
        resolver, found = self._resolver, []
        family = list(self.owners(symbol))
        known = {owner[1:3] for owner in family}
        for parent in family:
            named = self.at(parent.path, resolver.scope_of(parent).definition)
            self._store.load(paths := self._store.holding(named.word) if named else [])
            for child in (value for path in paths for value in self._derived(path)):
                bases = resolver.ancestors(child) if child[1:3] not in known else ()
                if any(base[1:3] == parent[1:3] for base in bases):
                    known.add(child[1:3])
                    family.append(child)
                    types = (base for base in bases if base.kind == v.AN_INSTANCE)
                    found += [s for base in types for s in resolver.own_members(base, symbol.word)]
        return self.among(found)

    def _derived(self, path: str) -> list[Value]:
        return [Value(v.AN_INSTANCE, path, i) for i in self._store.facts(path).derived_classes]

    def overrides(self, symbol: Symbol) -> list[Symbol]:
        if not self.owners(symbol):
            return []
        return [other for other in self.namesakes(symbol.word) if symbol in self.overridden(other)]
