"""What a member may be when the type of its receiver is not known. No guess is ever sure."""

from itemise.references import facts as f
from itemise.references.facts import Use
from itemise.references.model import CALL, Symbol
from itemise.references.resolver import Resolver
from itemise.references.symbols import Symbols


class Guesser:
    def __init__(self, resolver: Resolver, symbols: Symbols) -> None:
        self._resolver, self._symbols, self._store = resolver, symbols, resolver.store
        self._roots: dict[tuple[str, str], list[Symbol]] = {}

    def guess(self, path: str, use: Use) -> list[Symbol]:
        rules = self._resolver.rules(path)
        if use.expression[0] != f.MEMBER or use.kind != CALL or use.word in rules.common_members:
            return []
        roots = self._first_definitions(rules.family, use.word)
        return roots if len(roots) == 1 else []

    def _first_definitions(self, family: str, word: str) -> list[Symbol]:
        """The methods of that name that override no other."""
        if (family, word) not in self._roots:
            self._roots[family, word] = [
                symbol
                for symbol in self._symbols.namesakes(word)
                if symbol.kind == "method"
                and self._resolver.rules(symbol.path).family == family
                and not self._symbols.overridden(symbol)
            ]
        return self._roots[family, word]
