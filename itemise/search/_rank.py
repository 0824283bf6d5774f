"""Scoring sections against a question."""

import heapq
from collections import defaultdict
from math import log

from itemise._results import Match
from itemise._walk import Target
from itemise.search._index import FULL_WEIGHT, WEIGHT_BITS, Hits
from itemise.search._query import Query


def rank(query: Query, files: list[tuple[Target, Hits]], limit: int) -> list[Match]:
    total = sum(len(hits.priors) for _, hits in files)
    scores: dict[tuple[int, int], float] = defaultdict(float)
    for term in query.stems:
        holders = sum(len(hits.postings.get(term, ())) for _, hits in files)
        rarity = log(1 + (total - holders + 0.5) / (holders + 0.5))
        for file, (_, hits) in enumerate(files):
            for posting in hits.postings.get(term, ()):
                place, weight = posting >> WEIGHT_BITS, (posting & FULL_WEIGHT) / FULL_WEIGHT
                scores[file, place] += rarity * weight * hits.priors[place] / 100
    return [
        Match(
            path=files[file][0].shown,
            section=files[file][1].records([place])[0].section,
            score=round(scores[file, place], 3),
        )
        for file, place in heapq.nlargest(limit, sorted(scores), key=scores.__getitem__)
    ]
