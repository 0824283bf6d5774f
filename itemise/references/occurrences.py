"""Every place that a rename must look at, and what a rename or a removal has left behind."""

from collections.abc import Iterator

from itemise.parsers.registry import language_for
from itemise.references import facts as f
from itemise.references import values as v
from itemise.references.declared.sorts import PROTOTYPE
from itemise.references.doubts import Doubts
from itemise.references.edges import EdgeFinder
from itemise.references.facts import Use
from itemise.references.model import DEFINITION, MENTION, OVERRIDE, Occurrence, Symbol
from itemise.references.store import FactStore
from itemise.references.stored_facts import StoredFacts
from itemise.references.symbols import Symbols
from itemise.references.values import Slot
from itemise.references.word_index import word_pattern

_Verdict = tuple[str, bool] | None  # the kind and whether it is sure, or None if it is ruled out
_DOUBTS = (v.ANYTHING, v.FOREIGN, v.MISSING)


class OccurrenceFinder:
    def __init__(self, store: FactStore, symbols: Symbols, edges: EdgeFinder) -> None:
        self._store, self._symbols, self._edges = store, symbols, edges
        self._doubts = Doubts(store, symbols)

    def uses(self, target: Symbol) -> list[Occurrence]:
        family, member = self._family(target), target if self._symbols.owners(target) else None
        found = {
            occurrence[:3]: occurrence
            for path in self._store.holding(target.word)
            for occurrence in self._spelled_in(path, target.word, family, member)
        }
        lines: dict[str, list[str]] = {}
        for use, edge in self._edges.towards(target):
            if use.word != target.word and edge[:3] not in found:
                if edge.path not in lines:
                    lines[edge.path] = self._store.lines(edge.path)
                text = lines[edge.path][edge.line - 1]
                found[edge[:3]] = Occurrence(*edge[:3], use.word, *edge[4:], text)
        return [found[place] for place in sorted(found)]

    def _family(self, target: Symbol) -> dict[Symbol, tuple[str, bool]]:
        """The definitions that must or may be renamed with it."""
        symbols = self._symbols
        namesakes = symbols.namesakes(target.word)
        family = {target: (DEFINITION, True)}
        if (rules := self._store.rules(target.path)) and rules.declared:
            same = symbols.redeclared(target)
            for other in namesakes:
                if other != target and same & symbols.redeclared(other):
                    # Two bodies may be for two platforms, or belong to two programs.
                    is_one = PROTOTYPE in (other.kind, target.kind) or other.kind == "class"
                    family[other] = DEFINITION, is_one
        else:
            home = symbols.home(target)
            twins = (s for s in namesakes if s[:2] == target[:2] and symbols.home(s) == home)
            family |= dict.fromkeys(twins, (DEFINITION, True))
        if symbols.owners(target) or symbols.overridden(target):
            own, above = set(family), set(symbols.overridden(target))
            mixed = symbols.mixed_with(target) if len(namesakes) > 1 else ()
            above |= {other for other in mixed if symbols.could_override(target, other)} - own
            is_structural = symbols.is_structural(target)
            fitted = [other for other in namesakes if symbols.implements(target, other)]
            for other in (symbol for symbol in namesakes if symbol not in own):
                bases = set(symbols.overridden(other))
                if bases & own:
                    family[other] = OVERRIDE, True
                elif other in above or bases & above:
                    family[other] = OVERRIDE, False
                elif symbols.is_structural(other) or (is_structural and symbols.owners(other)):
                    family[other] = MENTION, False
                elif any(symbols.implements(other, each) for each in fitted):
                    family[other] = OVERRIDE, False
            family = (
                dict.fromkeys(self._stand_ins(target, namesakes, own), (MENTION, False)) | family
            )
        return family

    def _stand_ins(self, target: Symbol, namesakes: list[Symbol], own: set[Symbol]) -> list[Symbol]:
        """Unrelated members that a test passes in its place, or that share a use with it."""
        found = [other for other in namesakes if self._doubts.stands_in(other, target)]
        for path in self._store.holding(target.word) if len(namesakes) > len(own) else ():
            for use in self._store.facts(path).uses_of(target.word):
                meant = [edge.target for edge in self._edges.of_use(path, use) if edge.sure]
                if own.intersection(meant):
                    found += [other for other in meant if other.name != target.name]
        return found

    def _spelled_in(
        self, path: str, word: str, family: dict[Symbol, tuple[str, bool]], member: Symbol | None
    ) -> Iterator[Occurrence]:
        facts = self._store.facts(path)
        verdicts: dict[tuple[int, int], _Verdict] = {}
        for symbol in self._symbols.called(word, path):
            verdicts[symbol.line, symbol.column] = family.get(symbol)
        for use in facts.uses_of(word):
            earlier = verdicts.get(place := (use.line, use.column))
            verdict = self._verdict(path, use, family, member)
            # A place may have several meanings, as `{ name }` has. The first sure one is given.
            is_surer = verdict and (not earlier or (verdict[1] and not earlier[1]))
            verdicts[place] = verdict if is_surer else earlier
        verdicts = dict.fromkeys(_inside_other_names(facts, word)) | verdicts
        lines = self._store.lines(path)
        markers, pattern = self._marker_lines(path, lines), word_pattern(word)
        for line, text in enumerate(lines, 1):
            for match in pattern.finditer(text) if word in text and line not in markers else ():
                verdict = verdicts.get((line, match.start()), (MENTION, False))
                # Where the parser lost its way, scopes may be wrong, so nothing is ruled out.
                if verdict := verdict or ((MENTION, False) if facts.fault else None):
                    holder = self.holder(path, line)
                    yield Occurrence(path, line, match.start(), word, holder, *verdict, text)

    def _verdict(
        self, path: str, use: Use, family: dict[Symbol, tuple[str, bool]], member: Symbol | None
    ) -> _Verdict:
        if use.kind == f.LOCAL:
            holder = self._symbols.at(path, use.holder)
            is_overload = holder and holder.word == use.word and use.line < holder.line
            return family.get(holder) if holder and is_overload else None
        meanings = self._edges.meanings(path, use)
        related = [family[symbol] for symbol in self._symbols.among(meanings) if symbol in family]
        kind = MENTION if use.kind == f.KEY else use.kind
        if related:
            is_sure = any(is_sure for _, is_sure in related)
            if is_sure and (rules := self._store.rules(path)) and rules.declared:
                edges = self._edges.of_use(path, use)
                is_sure = all(edge.sure or edge.target in family for edge in edges)
                is_sure = is_sure and not any(doubt in meanings for doubt in _DOUBTS)
            return kind, is_sure
        if not member and (use.kind == f.KEY or use.expression[0] == f.LABEL):
            return None
        is_doubted = any(doubt in meanings for doubt in _DOUBTS)
        if is_doubted or (member and self._doubts.may_reach(path, use, member)):
            return kind, False
        return None

    def _marker_lines(self, path: str, lines: list[str]) -> set[int]:
        extension = self._store.extension(path)
        if not extension or not any("SECTION:" in line for line in lines):
            return set()
        from itemise.markers.grammar import marker_like, paired

        hits = list(marker_like(lines, language_for(extension).comments))
        pairs = paired(hits, lambda _: True, {}, adopt=False)
        return {pair.opens_at + 1 for pair in pairs if pair.closed and pair.opens_at is not None}

    def holder(self, path: str, line: int) -> Symbol | None:
        holders = (s for s in self._symbols.in_file(path) if s.first <= line <= s.last)
        return min(holders, key=lambda symbol: symbol.last - symbol.first, default=None)

    def unexplained(self, word: str) -> Iterator[Occurrence]:
        for path in self._store.holding(word):
            yield from self._spelled_in(path, word, {}, member=None)

    def unresolved(self, word: str) -> Iterator[Occurrence]:
        self._store.load(paths := self._store.holding(word))
        for path in paths:
            lines = self._store.lines(path)
            for use in self._store.facts(path).uses_of(word):
                if use.kind in (f.LOCAL, f.KEY) or use.expression[0] == f.LABEL:
                    continue
                meanings = self._edges.meanings(path, use)
                is_found = any(isinstance(outcome, Slot) for outcome in meanings)
                if not is_found and any(doubt in meanings for doubt in _DOUBTS):
                    holder, text = self._symbols.at(path, use.holder), lines[use.line - 1]
                    is_sure = set(meanings) == {v.MISSING}
                    yield Occurrence(path, *use[1:3], word, holder, use.kind, is_sure, text)


def _inside_other_names(facts: StoredFacts, word: str) -> Iterator[tuple[int, int]]:
    """Where a word is only part of a name, as `user` is of `user$`."""
    for name in facts.words_with("$") - {word}:
        if found := word_pattern(word).search(name):
            places = [(each.line, each.column) for each in facts.declarations_of(name).values()]
            places += [(use.line, use.column) for use in facts.uses_of(name)]
            yield from ((line, column + found.start()) for line, column in places)
