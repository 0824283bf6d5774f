"""Choosing the best sections of all the files, without repeats."""

import heapq
from collections.abc import Iterator
from functools import lru_cache

from itemise.core.find_results import Match
from itemise.search.index_format import Hits, SectionRecord, read_record
from itemise.search.query import Query
from itemise.search.score import Scorer

_UNASKED_NAME = 0.12  # lost by a section whose name has none of the question's words
_REPEAT = 0.6  # kept by a copy of a better section, or another definition of its name
_UNSCORED = -1


def rank(query: Query, files: dict[str, Hits], limit: int) -> list[Match]:
    """`files` is by path. Equal scores are in order of path and line."""
    paths = sorted(files)
    every = [files[path] for path in paths]
    lines = lru_cache(maxsize=32)(lambda file: every[file].record_lines())
    asked = {term for stand_ins in query.words.values() for term in stand_ins}
    best: list[tuple[float, int, int, SectionRecord]] = []  # a heap, with the worst on top
    seen: set[tuple[object, object]] = set()
    for score, file, place in _best_first(Scorer(query, every), every):
        # What follows can only lower a score.
        if len(best) == limit and score < best[0][0]:
            break
        record = read_record(lines(file)[place])
        section = record.section
        if record.owner != place and (file, record.owner) in seen:
            continue  # a step says nothing new after its function, or after another step
        marks = [(file, section.name), (section.name, section._code or file)]
        factor = _REPEAT if seen.intersection(marks) else 1
        seen.update([(file, record.owner), *marks])
        unasked = sum(term not in asked for term in record.name) / (len(record.name) or 1)
        factor *= 1 - _UNASKED_NAME * (unasked if record.name else 1)
        # What a name earned is left whole.
        score = int(score) + score % 1 * factor
        heapq.heappush(best, (score, -file, -place, record))
        if len(best) > limit:
            heapq.heappop(best)
    return [
        Match(path=paths[-file], section=record.section, score=round(score, 4))
        for score, file, _, record in sorted(best, reverse=True)
    ]


def _best_first(scorer: Scorer, files: list[Hits]) -> Iterator[tuple[float, int, int]]:
    """Score, file and place. A file is scored only when it could hold the next best."""
    queue = [(-scorer.ceiling(hits), file, _UNSCORED) for file, hits in enumerate(files)]
    heapq.heapify(queue)
    while queue:
        negated, file, place = heapq.heappop(queue)
        if place != _UNSCORED:
            yield -negated, file, place
        elif negated:
            for each, score in scorer.scores(files[file]).items():
                heapq.heappush(queue, (-score, file, each))
