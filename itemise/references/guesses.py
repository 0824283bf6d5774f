"""What a method may be when the type of its receiver is not known. No guess is ever sure."""

from itertools import islice

from itemise.references import facts as f
from itemise.references.facts import Expression, Use
from itemise.references.model import CALL, Symbol
from itemise.references.resolver import Resolver
from itemise.references.symbols import Symbols

_SHORTEST_HINT = 3
# A receiver with such a name is more likely the language's own than a project's.
_BUILT_IN = {"array", "buffer", "data", "dict", "file", "list", "map", "name", "object", "path"}
_BUILT_IN |= {"result", "set", "stream", "string", "text", "type", "value"}


class Guesser:
    def __init__(self, resolver: Resolver, symbols: Symbols) -> None:
        self._resolver, self._symbols = resolver, symbols
        self._methods: dict[tuple[str, str], list[tuple[str, Symbol]]] = {}
        self._guesses: dict[tuple[str, str, str], list[Symbol]] = {}

    def guess(self, path: str, use: Use) -> list[Symbol]:
        if use.expression[0] != f.MEMBER or use.kind != CALL:
            return []
        key = self._resolver.rules(path).family, use.word, _spelling(use.expression[1])
        if key not in self._guesses:
            self._guesses[key] = self._choose(path, *key[1:])
        return self._guesses[key]

    def _choose(self, path: str, word: str, receiver: str) -> list[Symbol]:
        """The method of the class that the receiver is named after, or else the only one."""
        is_common = word in self._resolver.rules(path).common_members
        is_hint = len(receiver) >= _SHORTEST_HINT and receiver not in _BUILT_IN
        if is_common and not is_hint:
            return []
        methods = self._called(path, word)
        choices = [[method for owner, method in methods if owner.lower() == receiver]]
        if is_hint:
            choices.append([method for owner, method in methods if _ends_in(owner, receiver)])
        if not is_common:
            choices.append([method for _, method in methods])
        for choice in filter(None, choices):
            among = set(choice)
            roots = (m for m in choice if among.isdisjoint(self._symbols.overridden(m)))
            if len(firsts := list(islice(roots, 2))) == 1:
                return firsts
        return []

    def _called(self, path: str, word: str) -> list[tuple[str, Symbol]]:
        """The methods of that name, each after the name of its class."""
        rules = self._resolver.rules(path)
        if (rules.family, word) not in self._methods:
            self._methods[rules.family, word] = [
                (symbol.name.replace(".prototype.", ".").split(".")[-2].strip("_"), symbol)
                for symbol in self._symbols.namesakes(word, rules.defining)
                if symbol.kind == "method" and "." in symbol.name
                if self._resolver.rules(symbol.path).family == rules.family
            ]
        return self._methods[rules.family, word]


def _spelling(receiver: Expression) -> str:
    word = {f.NAME: 1, f.MEMBER: 2}.get(receiver[0])
    return str(receiver[word]).replace("_", "").strip("#$").lower() if word else ""


def _ends_in(owner: str, receiver: str) -> bool:
    """As `TemplateLookup` does in `lookup`."""
    return owner.lower().endswith(receiver) and owner[-len(receiver)].isupper()
