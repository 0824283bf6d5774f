"""The faults that a write adds. It can be denied for them, so doubt counts in its favour."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property

from itemise.memory.lint.finding import LintFinding
from itemise.memory.lint.rules import MAX_CHARACTERS, TOO_LARGE, faults_in
from itemise.memory.lint.suggestions import Suggestions

# Scripts without spaces may be wrapped anywhere, so each of their characters is a word.
_WORD = re.compile(r"[^\W_\u2e80-\U0010ffff]+|[^\W_]")
_NEARBY = 40  # how many old passages a new one is compared with, either way; it keeps this linear
_TYPO, _RESPELLING = 2, 12  # the letters that a correction may add, with new words and without


def added_faults(before: str, after: str) -> list[LintFinding]:
    """The faults of `after` that `before` did not have in any form."""
    if max(len(before), len(after)) > MAX_CHARACTERS:
        refusal = LintFinding(1, "oversized", f"the file {TOO_LARGE}; split it", "", range(1, 2))
        return [refusal] if len(after) > len(before) else []
    if Counter(_words(after)) <= Counter(_words(before)):
        return []
    old_lines, new_lines = _lines(before), _lines(after)
    edits, suggestions = _Edits(old_lines, new_lines), Suggestions()
    # Of two copies of a fault, the one on an old line is the old one.
    new, gone = _unmatched(sorted(faults_in(new_lines), key=edits.touch), faults_in(old_lines))
    # A deletion can bring a fault to light: that of a fence, a blank line or the word "if".
    added = filter(edits.touch, _not_reworded(new, gone))
    return [suggestions.add_to(fault) for fault in sorted(added, key=lambda fault: fault.line)]


def _lines(text: str) -> list[str]:
    return re.split(r"\r\n?|\n", text.removeprefix("\ufeff"))


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text.lower()))


def _unmatched(
    new: list[LintFinding], old: list[LintFinding]
) -> tuple[list[LintFinding], list[LintFinding]]:
    def beyond(these: list[LintFinding], those: list[LintFinding]) -> Iterator[LintFinding]:
        known = Counter(map(_identity, those))
        for fault in these:
            known[identity := _identity(fault)] -= 1
            if known[identity] < 0:
                yield fault

    return list(beyond(new, old)), list(beyond(old, new))


def _identity(fault: LintFinding) -> tuple[str, str]:
    return fault.code, fault.name or "".join(_words(fault.passage))


class _Passage:
    def __init__(self, fault: LintFinding) -> None:
        self.fault = fault
        words = _words(fault.passage)
        self.words, self.letters = len(words), sum(map(len, words))
        self.room = self.letters  # what is left of it for shorter passages to be made from

    @cached_property
    def _triples(self) -> set[str]:
        """Runs of letters outlast typos and changes of tense. Any two may share "currently"."""
        fault = self.fault
        text = " ".join(_words(fault.passage.replace(fault.match, "", bool(fault.signs))))
        return {text[at : at + 3] for at in range(len(text) - 2)}

    def likeness(self, other: "_Passage") -> float:
        """0 if it is about something else."""
        if bool(self.fault.signs) != bool(other.fault.signs):
            return 0
        shared = len(self._triples & other._triples)
        fewer, more = sorted((len(self._triples), len(other._triples)))
        return (shared + 1) / (more + 1) if shared >= 0.4 * fewer - 1 else 0

    def covers(self, new: "_Passage") -> bool:
        if new.letters < self.room:
            return True
        if self.room < self.letters:
            return False
        if new.fault.signs:
            return new.fault.signs <= self.fault.signs
        return new.letters - self.letters <= (_TYPO if new.words > self.words else _RESPELLING)


def _not_reworded(new: list[LintFinding], gone: list[LintFinding]) -> Iterator[LintFinding]:
    old = [_Passage(fault) for fault in gone if fault.passage]
    lines = [passage.fault.line for passage in old]
    for fault in new:
        passage, at = _Passage(fault), bisect_left(lines, fault.line)
        nearby = old[max(0, at - _NEARBY) : at + _NEARBY] if fault.passage else []
        free = [o for o in nearby if o.room == o.letters or o.covers(passage)]
        origin = max(free, key=passage.likeness, default=None)
        if origin and passage.likeness(origin) and origin.covers(passage):
            origin.room -= passage.letters
        else:
            yield fault


class _Edits:
    def __init__(self, old: list[str], new: list[str]) -> None:
        self._new = list(map(_words, new))
        before, after = Counter(map(_words, old)), Counter(self._new)
        self._added = after - before
        self._is_new = cache(self._judge)
        self._removed = [(Counter(words), " ".join(words)) for words in before - after]

    def touch(self, fault: LintFinding) -> bool:
        return any(map(self._is_new, fault.lines))

    def _judge(self, line: int) -> bool:
        """Whether the line is neither an old one nor what is left of an old one."""
        words = self._new[line - 1]
        if not words or words not in self._added:
            return False
        needed, text = Counter(words), " ".join(words)
        at = line * len(self._removed) // len(self._new)
        nearby = self._removed[max(0, at - _NEARBY) : at + _NEARBY]
        return self._added[words] > sum(text in old or needed <= had for had, old in nearby)
