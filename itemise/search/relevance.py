"""How much of a request a piece of text holds, for what the index is too coarse to say."""

from collections import Counter
from collections.abc import Iterable
from math import log

from itemise.search.compounds import CompoundSplitter
from itemise.search.index_format import Hits
from itemise.search.pasted import PastedText
from itemise.search.query import Query

_LEAST_TRUST = 0.5  # a synonym counts, but the first letters of a word do not
_BODY = 0.4  # what a word of the body is worth beside one of the title
# The share of its words that a good match holds, and how much more if none is in the project.
# A report's title has more words to spare than a question, and more slips of the pen.
_GOOD_FOR_QUESTION, _GOOD_FOR_TITLE = (0.35, 0.7), (0.15, 0.35)


class Relevance:
    def __init__(self, request: Query | PastedText, files: Iterable[Hits]) -> None:
        holders: Counter[str] = Counter()
        total = 1
        for hits in files:
            total += len(hits.priors)
            holders.update({term: len(postings) for term, postings in hits.postings.items()})
        title = request if isinstance(request, Query) else request.title
        body = {} if isinstance(request, Query) else request.body
        tracebacks = [] if isinstance(request, Query) else request.tracebacks
        self.frames = {frame for frames in tracebacks for frame in frames}
        rarity = {term: log(1 + total / (holders[term] + 1)) for term in (*title.words, *body)}
        self._title = [
            (rarity[own], {term for term, trust in terms.items() if trust >= _LEAST_TRUST})
            for own, terms in title.words.items()
            if not own.startswith("~") and not own.isdigit()
        ]
        self._body = {term: _BODY * said * rarity[term] for term, said in body.items()}
        # Words that the project never uses are the best sign that the request is about another.
        unknown = 1 - self._share(set(holders))
        least, more = _GOOD_FOR_QUESTION if isinstance(request, Query) else _GOOD_FOR_TITLE
        self._needed = least + more * unknown

    def worth(self, text: str) -> float:
        held = _terms(text)
        in_title = sum(worth for worth, terms in self._title if terms & held)
        return in_title + sum(self._body[term] for term in sorted(held & self._body.keys()))

    def is_good(self, text: str) -> bool:
        """Whether it holds enough of the question or title, where rare words count for more."""
        return self._share(_terms(text)) >= self._needed

    def _share(self, held: set[str]) -> float:
        whole = sum(worth for worth, _ in self._title)
        return sum(worth for worth, terms in self._title if terms & held) / (whole or 1)


def _terms(text: str) -> set[str]:
    return set(CompoundSplitter(text).terms(text))
