"""`context`: the code that a request is about, with what surrounds it, in one answer."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from itemise.analysis.reader import Reader
from itemise.core.context_results import Context, ContextEntry
from itemise.core.errors import ItemiseError, UsageError
from itemise.core.find_results import Match
from itemise.core.message_codes import Code
from itemise.core.strings import count
from itemise.operations.context_addresses import asked_for, split_addresses
from itemise.operations.context_code import Candidate, code_entries, size_of
from itemise.operations.context_neighbours import neighbour_entries
from itemise.operations.find import Search, require_words
from itemise.operations.show import with_ledger
from itemise.reports.context import context_lines, printed_size
from itemise.search.query import Query
from itemise.search.relevance import Relevance
from itemise.search.suspects import REASONS
from itemise.workspace.walk import Paths, Target
from itemise.workspace.workers import Progress

LEAST_BUDGET = 500
_BYTES_FOR_EACH = 1000  # so many bytes of the budget allow the code of one more section
_NAMED = 8  # candidates after those that are shown
_NEIGHBOURS, _CANDIDATES = 0.09, 0.05  # their shares of the budget, where it is short
_LAST_LINES = 400  # bytes, for the headings and for what was left out
_RAN = ("frame", "tested")  # the clues of code that ran on the way to the failure
_SURE_CLUES = (*_RAN, "line", "qualified name", "path")
_LIKELY_ANSWER, _LIKELY_SUSPECT = 0.3, 0.0001  # of the best score
_LONGEST_COMMAND = 200  # bytes of addresses


def context(
    request: str,
    paths: Paths = ".",
    *,
    budget: int = 16_000,
    cache: bool = True,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Context:
    """The likeliest sections for a request, with their notes, callers, callees and tests.

    As text, the answer is at most `budget` bytes. Addresses in the request come first.
    """
    require_words(request)
    if budget < LEAST_BUDGET:
        raise UsageError(f"budget must be at least {LEAST_BUDGET}, not {budget}")
    most = max(1, budget // _BYTES_FOR_EACH - 2)
    with _started(request, paths, most, cache, jobs, progress) as start:
        return _filled(*start, budget)


def starting_sections(request: str, paths: Paths, most: int) -> list[ContextEntry]:
    """The sections whose code `context` would print first, and none if no match is good."""
    with _started(request, paths, most, True, 1, None) as start:
        return [candidate.entry() for candidate in start.wanted[:most]]


class _Start(NamedTuple):
    answer: Context
    wanted: list[Candidate]
    others: list[Candidate]
    search: Search
    spellings: dict[str, str]
    relevance: Relevance


@contextmanager
def _started(
    request: str, paths: Paths, most: int, cache: bool, jobs: int, progress: Progress | None
) -> Iterator[_Start]:
    reader = Reader(cache=cache, jobs=jobs, progress=progress)
    addresses, words = split_addresses(request)
    given, errors = asked_for(addresses, reader)
    if not words.strip():  # so that nothing else is indexed
        paths = [candidate.target.shown for candidate in given]
    with Search(words, paths, cache=cache, jobs=jobs, progress=progress) as search:
        # One spelling for each file, so that nothing comes twice.
        spellings = {str(each.target.path): each.target.shown for each in given}
        spellings.update(zip(search.walked.paths, search.walked.shown, strict=True))
        given = [
            each._replace(target=replace(each.target, shown=spellings[str(each.target.path)]))
            for each in given
        ]
        relevance = Relevance(search.query, search.files.values())
        matches = search.best(most + _NAMED) if search.query.terms and words.strip() else []
        reader.load(targets := [search.target(match.path) for match in matches])
        found = [_candidate(*pair, reader) for pair in zip(matches, targets, strict=True)]
        fits = any(_is_good(*pair, relevance) for pair in zip(matches[:3], found, strict=False))
        least = _LIKELY_ANSWER if isinstance(search.query, Query) else _LIKELY_SUSPECT
        likely = [
            candidate
            for match, candidate in zip(matches, found, strict=True)
            if fits and (match.score >= least * matches[0].score or match._clue in _RAN)
        ]
        if given and isinstance(search.query, Query):
            del likely[1:]  # the other words mostly say what to do with the code
        wanted = _distinct([*given, *likely[: max(0, most - len(given))]])
        pinned = with_ledger([c.target for c in wanted], [c.excerpt for c in wanted], reader)
        wanted = [c._replace(excerpt=excerpt) for c, excerpt in zip(wanted, pinned, strict=True)]
        others = _distinct([*wanted, *found])[len(wanted) :][: _NAMED if fits else 3]
        answer = Context(
            sections=(),
            fits=fits or bool(addresses),
            errors=tuple(errors),
            refused=tuple(sorted(search.walked.refused, key=str)),
        )
        yield _Start(answer, wanted, others, search, spellings, relevance)


def _candidate(match: Match, target: Target, reader: Reader) -> Candidate:
    """A step stands for its function, which is folded to that step if it is long."""
    section, places = match.section, reader.places(target)
    around = [p for p in places if p.start <= section.start and section.end <= p.end]
    own = [p for p in around if p.name == section.name and p.kind != "step"]
    outer = [p for p in around if p.number and p.kind != "step"]
    if not around:
        raise ItemiseError(f"{target.shown}: changed while it was being read; ask again")
    place = (own or outer or around)[-1]
    excerpt = reader.excerpt(target, place, 0)
    why = REASONS.get("name" if match.score >= 2 else match._clue, "has words of the request")
    return Candidate(target, place, excerpt, places, why)


def _is_good(match: Match, candidate: Candidate, relevance: Relevance) -> bool:
    shown = candidate.excerpt
    notes = [f"{note.text} {note.why}" for note in shown.notes]
    said = " ".join([shown.path, shown.section.name, shown.section.description, *notes, shown.text])
    return match._clue in _SURE_CLUES or match.score >= 2 or relevance.is_good(said)


def _distinct(candidates: Sequence[Candidate]) -> list[Candidate]:
    first: dict[object, Candidate] = {}
    for each in candidates:
        first.setdefault((each.target.path, each.place.start, each.place.end), each)
    return list(first.values())


def _filled(
    answer: Context,
    wanted: list[Candidate],
    others: list[Candidate],
    search: Search,
    spellings: dict[str, str],
    relevance: Relevance,
    budget: int,
) -> Context:
    room = budget - printed_size(context_lines(answer)) - min(_LAST_LINES, budget // 4)
    code = code_entries(wanted, int(room * (1 - _NEIGHBOURS - _CANDIDATES)), relevance)
    room -= size_of(*code)
    headed = {entry.address for entry in code if entry.relation == "shown"}
    shown = [each for each in wanted if each.entry().address in headed]
    named: list[ContextEntry] = []
    for each in (*wanted, *others):
        entry = replace(each.entry(), text=None, relation="candidate", notes=())
        is_new = entry.address not in headed and not _is_printed(entry, code)
        if is_new and size_of(*named, entry) <= room * (0.4 if shown else 1):
            named.append(entry)
    room -= size_of(*named)
    near, unfinished = (
        neighbour_entries(shown, search.project, spellings, room) if shown else ([], [])
    )
    near = [entry for entry in near if not _is_printed(entry, code)]
    named = [entry for entry in named if all(entry.address != other.address for other in near)]
    answer = replace(
        answer,
        sections=(*code, *near, *named),
        left_out=tuple(_left_out(answer, code, wanted, unfinished, budget)),
    )
    # Only a long path or a small budget gets this far.
    while printed_size(context_lines(answer)) > budget:
        if answer.sections and answer.sections[-1].relation not in ("shown", "part"):
            answer = replace(answer, sections=answer.sections[:-1])
        elif answer.left_out not in ((), cut := ("more, which a larger --budget gives",)):
            answer = replace(answer, left_out=cut)
        elif answer.sections:
            answer = replace(answer, sections=answer.sections[:-1], left_out=cut)
        else:
            answer = replace(answer, errors=answer.errors[:-1], left_out=cut)
    return answer


def _is_printed(entry: ContextEntry, code: list[ContextEntry]) -> bool:
    return any(
        other.text is not None
        and other.path == entry.path
        and other.section.start <= entry.section.start
        and entry.section.end <= other.section.end
        for other in code
    )


def _left_out(
    answer: Context,
    code: list[ContextEntry],
    wanted: list[Candidate],
    unfinished: list[Candidate],
    budget: int,
) -> Iterator[str]:
    """Each command is for the likeliest sections that it applies to."""
    entries = (candidate.entry() for candidate in wanted)
    if cut := [entry.address for entry in entries if not _is_printed(entry, code)]:
        named = cut[:]
        while named[1:] and len(shlex.join(named)) > min(_LONGEST_COMMAND, budget // 30):
            named.pop()
        yield f"lines of {count(len(cut), 'section')}; try `itemise show {shlex.join(named)}`"
    if unfinished:
        address = shlex.quote(unfinished[0].entry().address)
        yield f"other uses of {count(len(unfinished), 'section')}; try `itemise refs {address}`"
    notices = (notice for candidate in wanted for notice in candidate.excerpt._notices)
    yield from {str(notice): None for notice in notices if notice._code is Code.UNREAD}
    if answer.refused:
        yield f"{count(len(answer.refused), 'file')} that could not be read; -v names them"
