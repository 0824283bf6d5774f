"""Scoring a file's sections against a question. `benchmarks/finding.py` judges the numbers here."""

from collections import Counter
from collections.abc import Sequence
from math import log, sqrt
from typing import NamedTuple

from itemise.search.index_format import PRIOR_UNIT, WEIGHT_UNIT, WHOLE_FILE, Hits
from itemise.search.query import Query

_SATURATION = 0.8  # the weight at which a section has half of what one word can give
_TOPIC = 0.12  # the weight that every section gets from a word that fills its file
_COVERED = 0.25  # the share of a word's worth at which the section counts as holding it
_COVERAGE = 1.4  # how much holding every word matters, beside holding some of them well
_RARITY = 0.9
_LEADING_WORD = 0.75  # it is mostly a verb, and code has many verbs for one act


class _Word(NamedTuple):
    worth: float
    shares: dict[str, float]  # for each term that stands for it, the most that the term can give


class Scorer:
    """Words earn less than 1. A definition that is asked for by name gets a whole number more."""

    def __init__(self, query: Query, files: Sequence[Hits]) -> None:
        self._names = query.names
        total = sum(len(hits.priors) for hits in files)
        holders: Counter[str] = Counter()
        for hits in files:
            for term, postings in hits.postings.items():
                holders[term] += len(postings)

        def rarity(term: str) -> float:
            # One is added so that a word that is nowhere is worth no more than the rarest.
            return float(log(1 + (total + 1) / (holders[term] + 1)) ** _RARITY)

        words = []
        for index, (own, stand_ins) in enumerate(query.words.items()):
            worth = rarity(own)
            shares = {
                term: trust * min(1, rarity(term) / worth)
                for term, trust in stand_ins.items()
                if holders[term]
            }
            leads = index == 0 and len(query.words) > 2
            words.append(_Word(worth * (_LEADING_WORD if leads else 1), shares))
        whole = sum(word.worth for word in words)
        self._words = [_Word(word.worth / whole, word.shares) for word in words if word.shares]

    def ceiling(self, hits: Hits) -> float:
        """No section of this file scores more, so most files need no closer look."""
        postings, total, covered = hits.postings, 0.0, 0.0
        if not postings.keys().isdisjoint(self._names):
            return float("inf")
        for worth, shares in self._words:
            best = 0.0
            for term in shares.keys() & postings.keys():
                found = postings[term]
                weight = _background(found, hits) + (found[0] & 255) * WEIGHT_UNIT
                if (share := shares[term] * weight / (weight + _SATURATION)) > best:
                    best = share
            total += worth * best
            covered += best / _COVERED if best < _COVERED else 1
        return self._combine(total, covered, max(hits.priors)) if total else 0

    def scores(self, hits: Hits) -> dict[int, float]:
        """By place, for each section that holds some word."""
        # Every section starts from what its file says, and gains where its own text says more.
        totals, covered = [0.0] * len(hits.priors), [0.0] * len(hits.priors)
        base_total = base_covered = 0.0
        places: set[int] = set()
        for worth, shares in self._words:
            base, best = _shares_held(shares, hits)
            base_cover = min(1, base / _COVERED)
            base_total += worth * base
            base_covered += base_cover
            places.update(best)
            for place, share in best.items():
                if share > base:
                    totals[place] += worth * (share - base)
                    covered[place] += (share / _COVERED if share < _COVERED else 1) - base_cover
        if WHOLE_FILE in places:
            places.remove(WHOLE_FILE)
            # The first section stands for a file that has the word only in its path or head.
            places = places or set(range(1, len(hits.priors))[:1])
        scores = {
            p: self._combine(base_total + totals[p], base_covered + covered[p], hits.priors[p])
            for p in places
        }
        for name, points in self._names.items():
            for posting in hits.postings.get(name, ()):
                place, weight = posting >> 8, (posting & 255) * WEIGHT_UNIT
                scores[place] = scores.get(place, 0) + round(points * weight)
        return scores

    def _combine(self, total: float, covered: float, prior: int) -> float:
        return float(total * (covered / len(self._words)) ** _COVERAGE * prior * PRIOR_UNIT)


def _shares_held(shares: dict[str, float], hits: Hits) -> tuple[float, dict[int, float]]:
    """How much of one word the whole file holds, and each section that has a term for it."""
    base = 0.0
    best: dict[int, float] = {}
    for term in shares.keys() & hits.postings.keys():
        postings, most = hits.postings[term], shares[term]
        background = _background(postings, hits)
        base = max(base, most * background / (background + _SATURATION))
        for posting in postings:
            place, weight = posting >> 8, background + (posting & 255) * WEIGHT_UNIT
            share = most * weight / (weight + _SATURATION)
            if share > best.get(place, 0):
                best[place] = share
    return base, best


def _background(postings: Sequence[int], hits: Hits) -> float:
    """The weight that a term has throughout a file: in its path, its head or many sections."""
    last = postings[-1]
    stated = last * WEIGHT_UNIT if last >> 8 == WHOLE_FILE else 0
    return stated + _TOPIC * sqrt(len(postings) / (len(hits.priors) + 3))
