"""Splitting run-together names, such as `getproxies`, by the words that their file uses."""

from functools import cache
from itertools import chain

from itemise.search.synonyms import FILLER, JOINERS, SPELLINGS, SYNONYMS
from itemise.search.words import identifiers, parts, stem, words

_COMMON = JOINERS | {word for group in SPELLINGS + SYNONYMS for word in group if len(word) > 2}
_SHORTEST, _LONGEST = 5, 30


class CompoundSplitter:
    def __init__(self, text: str) -> None:
        found = set(chain.from_iterable(map(parts, set(identifiers(text)))))
        self._known = _COMMON | {word for word in found if len(word) > 2}
        self._terms = cache(self._terms_in)
        self._pieces: dict[str, list[str]] = {}

    def terms(self, text: str) -> list[str]:
        """The stem of each word, and of the pieces of one that is run together."""
        return self.terms_of(identifiers(text)) if text else []

    def terms_of(self, names: list[str]) -> list[str]:
        return list(chain.from_iterable(map(self._terms, names)))

    def _terms_in(self, identifier: str) -> list[str]:
        return [stem(each) for word in parts(identifier) for each in (word, *self._split(word))]

    def pieces(self, name: str) -> list[str]:
        """The terms that a question would have to hold to say all that a name does."""
        every = (piece for word in words(name) for piece in self._split(word) or [word])
        return [stem(piece) for piece in every if piece not in FILLER]

    def _split(self, word: str) -> list[str]:
        if word not in self._pieces:
            self._pieces[word] = self._cut(word) if _SHORTEST <= len(word) <= _LONGEST else []
        return self._pieces[word]

    def _cut(self, word: str) -> list[str]:
        known = self._known
        for cut in sorted(range(2, len(word) - 1), key=lambda cut: abs(len(word) - 2 * cut)):
            left, right = word[:cut], word[cut:]
            if left in known and right in known and stem(left) != stem(word):
                return [left, right, *self._split(left), *self._split(right)]
        for cut in range(len(word) - _SHORTEST, 1, -1):
            if word[:cut] in known and (rest := self._split(word[cut:])):
                return [word[:cut], *rest]
        return []
