"""Ranking sections against a pasted text. `benchmarks/issues.py` judges the numbers here."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from heapq import nlargest
from math import exp, log1p, sqrt

from itemise.core.find_results import Match
from itemise.core.show_results import Section
from itemise.search.clues import Clues, Place, scaled
from itemise.search.index_format import PRIOR_UNIT, Hits
from itemise.search.pasted import PastedText, runs
from itemise.search.words import parts, stem
from itemise.workspace.ignore import is_product

# The paths and lines of the definitions that a section calls.
Callees = Callable[[str, Section], Iterable[tuple[str, int]]]
Strengths = dict[str, Mapping[Place, float]]

# A section's score is the sum of its clues, each times its weight. One point more makes a section
# about e times as likely to be the one that a fix changes.
WEIGHTS = {
    "title": 3.2,
    "body": 4.0,
    "code": 2.9,
    "file": 3.0,
    "path words": 1.7,
    "name": 0.8,
    "class": 1.7,
    "qualified name": 2.4,
    "path": 3.1,
    "line": 2.0,
    "frame": 7.0,
    "quotation": 1.4,
    "callee": 0.6,
    "branches": 2.5,
    "prose": -2.6,
    "no function": -3.8,
    "no product": -2.6,
}
REASONS = {
    "frame": "in the traceback",
    "line": "at a line that the request gives",
    "qualified name": "named in the request",
    "name": "named in the request",
    "quotation": "has text that the request quotes",
    "class": "in a class that the request names",
    "path": "in a file that the request names",
    "callee": "called by a likely section",
    "tested": "called by a failing test",
}
_LEAST_REASON = 0.55  # points
_REPEAT = 0.4  # points lost to better sections of the same name, such as overrides
_CANDIDATES = 250
_FOLLOWED = 5
_TESTED = 12  # the strength of "callee" in what a failing test calls
_BRANCHES = frozenset(
    ["if", "elif", "else", "for", "while", "except", "catch", "case", "and", "or"]
)


def suspects(
    text: PastedText, files: Mapping[str, Hits], limit: int, callees: Callees
) -> list[Match]:
    """Equal scores are in order of path and line."""
    clues = Clues(text, files)
    weighed = {
        place: {kind: WEIGHTS[kind] * strength for kind, strength in own.items()}
        for place, own in evidence(text, files, clues, max(limit, _CANDIDATES), callees).items()
    }
    scores = {place: sum(weighed[place].values()) for place in sorted(weighed)}
    namesakes: Counter[str] = Counter()
    for place in sorted(scores, key=scores.__getitem__, reverse=True):
        name = clues.record(place).section.name.rpartition(".")[2]
        scores[place] -= _REPEAT * log1p(namesakes[name])
        namesakes[name] += 1
    best = nlargest(limit, scores, key=scores.__getitem__)
    return [
        Match(
            path=place[0],
            section=clues.record(place).section,
            score=float(f"{exp(scores[place] - scores[best[0]]):.3g}"),
            _clue=_best_clue(weighed[place]),
        )
        for place in best
    ]


def evidence(
    text: PastedText, files: Mapping[str, Hits], clues: Clues, count: int, callees: Callees
) -> dict[Place, dict[str, float]]:
    """The index picks the candidates, and then their code and their calls are looked at."""
    in_files = {**clues.in_files, "no product": {p: 1.0 for p in files if not is_product(p)}}
    standing = {p: sum(WEIGHTS[k] * s.get(p, 0) for k, s in in_files.items()) for p in files}
    rough: dict[Place, float] = defaultdict(float)
    for kind, strengths in clues.in_sections.items():
        for place, strength in strengths.items():
            rough[place] += WEIGHTS[kind] * strength

    def promise(place: Place) -> float:
        return rough[place] + standing[place[0]] + 3 * files[place[0]].priors[place[1]] * PRIOR_UNIT

    def strengths_of(places: list[Place]) -> dict[Place, dict[str, float]]:
        kinds = clues.in_sections | _in_code(text, clues, places)
        return {
            place: {kind: strengths.get(place, 0) for kind, strengths in kinds.items()}
            | {kind: strengths.get(place[0], 0) for kind, strengths in in_files.items()}
            for place in places
        }

    chosen = nlargest(count, sorted(rough), key=promise)
    chosen += [*clues.in_sections["frame"], *clues.in_sections["line"]]
    places = list(dict.fromkeys((place[0], clues.record(place).owner) for place in chosen))
    scores = {
        p: sum(WEIGHTS[k] * s for k, s in own.items()) for p, own in strengths_of(places).items()
    }
    called = _called(scores, clues, callees)
    found = strengths_of(list(dict.fromkeys([*places, *called])))
    return {place: own | {"callee": called.get(place, 0)} for place, own in found.items()}


def _in_code(text: PastedText, clues: Clues, places: list[Place]) -> Strengths:
    records = {place: clues.record(place) for place in places}
    codes = {place: record.code.split() for place, record in records.items()}
    quoted = {place: text.quotations & runs(code) for place, code in codes.items()}
    quoters = Counter(run for found in quoted.values() for run in found)
    asked = cache(lambda name: [t for t in map(stem, parts(name)) if t in clues.words])

    def bm25(code: list[str]) -> float:
        half = 0.3 + len(code) / 50
        uses = Counter(term for name in code for term in asked(name))
        return sum(clues.words[t] * clues.rarity(t) * n / (n + half) for t, n in uses.items())

    return {
        "code": scaled({place: bm25(code) for place, code in codes.items()}, clues.rarest * 3),
        "quotation": {
            place: log1p(sum(sorted(1 / quoters[run] ** 1.5 for run in found)))
            for place, found in quoted.items()
        },
        # Faults live in logic, whereas a long comment holds many of the words by chance.
        "branches": {p: log1p(sum(map(_BRANCHES.__contains__, c))) / 3 for p, c in codes.items()},
        "prose": {place: log1p(record.prose) / 5 for place, record in records.items()},
        "no function": {place: not record.is_function for place, record in records.items()},
    }


def _called(scores: dict[Place, float], clues: Clues, callees: Callees) -> dict[Place, float]:
    """The likeliest sections pass some suspicion on to what they call, and failing tests much."""
    best = nlargest(_FOLLOWED, sorted(scores), key=scores.__getitem__)
    found: dict[Place, float] = defaultdict(float)
    for place in best:
        lines = callees(place[0], clues.record(place).section)
        called = sorted({each for line in lines if (each := clues.place_at(*line))} - {place})
        for each in called:
            found[each] += exp((scores[place] - scores[best[0]]) / 2) / sqrt(len(called))
    tested = (
        each
        for path, place in clues.failed_tests[:_FOLLOWED]
        for line in callees(path, clues.record((path, place)).section)
        if (each := clues.place_at(*line)) and is_product(each[0])
        if clues.record(each).is_function
    )
    return {place: sqrt(share) for place, share in found.items()} | dict.fromkeys(tested, _TESTED)


def _best_clue(points: dict[str, float]) -> str:
    if points["callee"] >= _TESTED * WEIGHTS["callee"]:
        return "tested"
    kind = max(filter(points.__contains__, REASONS), key=points.__getitem__)
    return kind if points[kind] >= _LEAST_REASON else ""
