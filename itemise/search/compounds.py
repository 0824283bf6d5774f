"""Splitting run-together names, such as `getproxies`, by the words that their file uses."""

from itertools import chain

from itemise.search.synonyms import FILLER, JOINERS, SPELLINGS, SYNONYMS
from itemise.search.words import identifiers, parts, stem, words

_COMMON = JOINERS | {word for group in SPELLINGS + SYNONYMS for word in group if len(word) > 2}
_SHORTEST, _LONGEST = 5, 30


class CompoundSplitter(dict[str, list[str]]):
    """Maps an identifier to its terms, which are worked out when it is first looked up.

    A cache on a method would refer back to the splitter, and keep it alive after its file is done.
    """

    def __init__(self, text: str) -> None:
        found = set(chain.from_iterable(map(parts, set(identifiers(text)))))
        self._known = _COMMON | {word for word in found if len(word) > 2}
        self._pieces: dict[str, list[str]] = {}

    def terms(self, text: str) -> list[str]:
        """The stem of each word, and of the pieces of one that is run together."""
        return self.terms_of(identifiers(text)) if text else []

    def terms_of(self, names: list[str]) -> list[str]:
        return list(chain.from_iterable(map(self.__getitem__, names)))

    def __missing__(self, identifier: str) -> list[str]:
        terms = self[identifier] = []
        for word in parts(identifier):
            terms.append(stem(word))
            if len(word) >= _SHORTEST and (pieces := self._split(word)):
                terms += map(stem, pieces)
        return terms

    def pieces(self, name: str) -> list[str]:
        """The terms that a question would have to hold to say all that a name does."""
        every = (piece for word in words(name) for piece in self._split(word) or [word])
        return [stem(piece) for piece in every if piece not in FILLER]

    def _split(self, word: str) -> list[str]:
        if word not in self._pieces:
            self._pieces[word] = self._cut(word) if _SHORTEST <= len(word) <= _LONGEST else []
        return self._pieces[word]

    def _cut(self, word: str) -> list[str]:
        known, size = self._known, len(word)
        cuts = [cut for cut in range(2, size - 1) if word[:cut] in known]
        halves = [cut for cut in cuts if word[cut:] in known and stem(word[:cut]) != stem(word)]
        if halves:
            cut = min(halves, key=lambda cut: abs(size - 2 * cut))
            left, right = word[:cut], word[cut:]
            return [left, right, *self._split(left), *self._split(right)]
        for cut in reversed(cuts):
            if rest := self._split(word[cut:]):
                return [word[:cut], *rest]
        return []
