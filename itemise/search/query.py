"""A question, as the terms that could stand for each of its words."""

import re
from collections import defaultdict
from functools import cache
from itertools import pairwise

from itemise.search.synonyms import FILLER, SPELLINGS, SYNONYMS
from itemise.search.words import identifiers, name_terms, parts, stem, words

# How far each kind of stand-in is trusted, where the word itself is 1.
_SPELLING = 0.85
_JOINED = 0.85
_DOER = 0.65
_SYNONYM = 0.5
_ROOT = 0.5
_PREFIX = 0.35

_PREFIXED = re.compile(r"(?:re|pre|sub|un|de)(\w{4,})")
_QUOTES = "`'\" "
_WHERE_IS = re.compile(r"(?i)where(?:'s| is) (\S+?)(?: defined| declared| set)?\??")
_DECLARATION = re.compile(
    r"(?:async )?(?:def|class|function|func|fn|struct|interface|enum|trait) ([\w$.]+)(?:\(.*|:)?"
)
_FRAME = re.compile(
    r"(?i)^\W*(?:(?:where|which|what|find|show|me|is|s|the)\W+)*"
    r"(?:code|function|method|logic|place)\s+(?:that|which|where)\s+(?=\w)"
)


class Query:
    def __init__(self, text: str) -> None:
        said = words(_FRAME.sub("", text))
        meant = [word for word in said if word not in FILLER] or said
        # For each word's stem, the terms that stand for it and how far each is trusted.
        self.words = {stem(word): stand_ins_for(word) for word in meant}
        for pair in pairwise(said):
            for stand_ins in filter(None, (self.words.get(stem(word)) for word in pair)):
                stand_ins.setdefault(stem("".join(pair)), _JOINED)
        for identifier in identifiers(text):
            if len(parts(identifier)) > 1:
                term = name_terms(identifier)[1]
                self.words[term] = {term: 1}
        self.names = _as_a_name(text)
        self.terms = set(self.names).union(*self.words.values())


def _as_a_name(text: str) -> dict[str, int]:
    """The terms that a definition has if the whole question is its name, with points for each."""
    asked = _WHERE_IS.fullmatch(text.strip())
    declared = _DECLARATION.fullmatch(text.strip(_QUOTES))
    name = (found[1] if (found := asked or declared) else text).strip(_QUOTES).removesuffix("()")
    dotted = name.replace("::", ".")
    # What stands before the last dot may be a module, which is in no section's name.
    points = {} if " " in name else {name_terms(dotted.rpartition(".")[2])[0]: 2}
    for spelt, in_any_case in map(name_terms, (name, dotted)):
        points |= {spelt: 12, in_any_case: 4}
    return points


def stand_ins_for(word: str) -> dict[str, float]:
    """Later kinds overwrite earlier ones, so the least trusted come first."""
    spellings, synonyms = _tables()
    own = stem(word)
    found = {stem(word[:length]): _PREFIX for length in range(3, len(word) - 1)}
    if prefixed := _PREFIXED.fullmatch(word):
        found[stem(prefixed[1])] = _ROOT
    same = spellings.get(own, {own})
    for synonym in {each for spelling in same for each in synonyms.get(spelling, ())}:
        found |= dict.fromkeys(spellings.get(synonym, [synonym]), _SYNONYM)
    # The stemmer keeps "parser" apart from "parse".
    doers = [own + "er", own + "or", own + own[-1] + "er"]
    if len(word) > 5 and word.endswith(("er", "or")):
        doers.append(word[:-2])
    found |= dict.fromkeys(map(stem, doers), _DOER)
    return found | dict.fromkeys(same, _SPELLING) | {own: 1}


@cache
def _tables() -> list[dict[str, set[str]]]:
    tables: list[dict[str, set[str]]] = [defaultdict(set), defaultdict(set)]
    for table, groups in zip(tables, (SPELLINGS, SYNONYMS), strict=True):
        for stems in (set(map(stem, group)) for group in groups):
            for each in stems:
                table[each] |= stems
    return tables
