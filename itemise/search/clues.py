"""What each clue in a pasted text says of each section, as far as the index can tell."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from heapq import nlargest
from itertools import pairwise
from math import log, sqrt
from typing import TypeVar

from itemise.search.frames import Frame, PathFinder
from itemise.search.index_format import WEIGHT_UNIT, WHOLE_FILE, Hits, SectionRecord, read_record
from itemise.search.pasted import PastedText
from itemise.search.words import identifiers, member_term, name_terms, stem, words
from itemise.workspace.ignore import is_product

Place = tuple[str, int]  # a file's path, and a section's place in its index

_Key = TypeVar("_Key")

_TITLE = 4  # a word of the title is worth this many of the body
_MOST_WORDS = 250
_MOST_FILES = 3  # that a path or a name may mean, and still point at a function
_ONLY_LINE = 4  # the strength of a line where no person has described the fault
_SATURATION = 0.8
_FILE_SATURATION, _FILE_DILUTION = 0.6, 0.6
_SHARES = [(weight * WEIGHT_UNIT) / (weight * WEIGHT_UNIT + _SATURATION) for weight in range(256)]


class Clues:
    """For each kind of clue, its strength in the sections or files that it points at."""

    def __init__(self, text: PastedText, files: Mapping[str, Hits]) -> None:
        self._text, self._files = text, files
        self._lines = cache(lambda path: files[path].record_lines())
        self.record = cache(self._record)
        self._holding: dict[str, list[str]] = defaultdict(list)
        self._holders: Counter[str] = Counter()
        for path, hits in files.items():
            for term, postings in hits.postings.items():
                self._holding[term].append(path)
                self._holders[term] += len(postings)
        self._total = sum(len(hits.priors) for hits in files.values())
        said = Counter(text.body) + Counter(dict.fromkeys(text.title.words, _TITLE))
        held = sorted(filter(self._holders.get, said))
        chosen = nlargest(_MOST_WORDS, held, key=lambda term: said[term] * self.rarity(term))
        self.words = {term: said[term] for term in chosen}

        self.rarest = log(1 + self._total)
        rarest_in_files = log(1 + len(files))
        in_file = scaled(self._file_words(), rarest_in_files * 3)
        named, members = self._named()
        qualified, modules = self._qualified()
        framed, lined, mentioned = self._pointed_at()
        # With no frame in the product, a program's output can point only at a line or at a test.
        self.failed_tests: list[Place] = []
        if (text.is_output or text.is_one_line) and not any(is_product(p) for p, _ in framed):
            self.failed_tests = [place for place in (*framed, *lined) if not is_product(place[0])]
            lined = {place: _ONLY_LINE * strength for place, strength in lined.items()}
        self.in_sections: dict[str, Mapping[Place, float]] = {
            "title": scaled(self._title(), self.rarest * 0.6),
            "body": scaled(self._body(), self.rarest * 1.5),
            "name": named,
            "class": members,
            "qualified name": qualified,
            "frame": framed,
            "line": lined,
        }
        self.in_files: dict[str, Mapping[str, float]] = {
            "file": {path: share**2 for path, share in in_file.items()},
            "path words": scaled(self._path_words(), rarest_in_files * 2),
            "path": modules | mentioned,
        }

    def rarity(self, term: str) -> float:
        return log(1 + (self._total + 1) / (self._holders[term] + 1))

    def _record(self, place: Place) -> SectionRecord:
        return read_record(self._lines(place[0])[place[1]])

    def place_at(self, path: str, line: int) -> Place | None:
        """The innermost section round a line. A step stands for its function."""
        for record in map(self.record, reversed(self._every(path))):
            if record.section.number and record.section.start <= line <= record.section.end:
                return path, record.owner
        return None

    def _every(self, path: str) -> list[Place]:
        count = len(self._files[path].priors) if path in self._files else 0
        return [(path, place) for place in range(1, count)]

    def _postings(self, term: str) -> Iterator[tuple[Place, float]]:
        for path in self._holding.get(term, ()):
            for posting in self._files[path].postings[term]:
                if posting >> 8 != WHOLE_FILE:
                    yield (path, posting >> 8), _SHARES[posting & 255]

    def _places(self, term: str) -> list[Place]:
        return [place for place, _ in self._postings(term)]

    def _title(self) -> dict[Place, float]:
        found: dict[Place, float] = defaultdict(float)
        for own, stand_ins in self._text.title.words.items():
            best: dict[Place, float] = {}
            for term, trust in stand_ins.items() if own[0] != "~" else ():
                worth = trust * min(self.rarity(own), self.rarity(term))
                for place, share in self._postings(term):
                    best[place] = max(best.get(place, 0), worth * share)
            for place, worth in best.items():
                found[place] += worth
        return found

    def _body(self) -> dict[Place, float]:
        found: dict[Place, float] = defaultdict(float)
        for term in filter(self._text.body.get, self.words):
            worth = self._text.body[term] * self.rarity(term)
            for place, share in self._postings(term):
                found[place] += worth * share
        return found

    def _file_words(self) -> dict[str, float]:
        """BM25, with each file as a document and its sections as its length."""
        found: dict[str, float] = defaultdict(float)
        for term, said in self.words.items():
            paths = self._holding[term]
            worth = said * log(1 + (len(self._files) - len(paths) + 0.5) / (len(paths) + 0.5))
            for path in paths:
                hits = self._files[path]
                uses = sum((p & 255) * (1 if p >> 8 else 3) for p in hits.postings[term])
                length = len(hits.priors) * len(self._files) / self._total
                half = _FILE_SATURATION * (1 - _FILE_DILUTION + _FILE_DILUTION * length)
                found[path] += worth * uses / (uses + half / WEIGHT_UNIT)
        return found

    def _path_words(self) -> dict[str, float]:
        paths = defaultdict(list)
        for path in self._files:
            for term in self.words.keys() & map(stem, words(path.rpartition(".")[0])):
                paths[term].append(path)
        found: dict[str, float] = defaultdict(float)
        for term in sorted(paths):
            for path in paths[term]:
                found[path] += self.words[term] * log(len(self._files) / len(paths[term]))
        return found

    def _named(self) -> tuple[dict[Place, float], dict[Place, float]]:
        """The definitions that the text names, and their members. Namesakes share the credit."""
        named: dict[Place, float] = {}
        members: dict[Place, float] = {}
        for name, strength in self._text.names.items():
            places = self._places(name_terms(name)[0])
            share = strength / sqrt(len(places) or 1)
            is_plain = name.islower() and "_" not in name
            named |= dict.fromkeys(places, share / 2 if is_plain else share)
            inside = self._places(member_term(name))
            sizes = Counter(path for path, _ in inside)
            members |= {place: share * 2 / sizes[place[0]] ** 0.4 for place in inside}
        return named, members

    def _qualified(self) -> tuple[dict[Place, float], dict[str, float]]:
        """What `Class.method` and `module.function` mean, and the files of `package.module`."""
        by_module = defaultdict(list)
        for path in self._files:
            folders = path.rpartition(".")[0].removesuffix("/__init__").split("/")
            for start in range(len(folders) - 1):
                by_module[tuple(folders[start:])].append(path)
        owners: dict[str, set[str]] = defaultdict(set)
        modules: dict[str, float] = {}
        for chain in self._text.chains:
            for owner, name in pairwise(chain):
                owners[name].add(owner)
            for end in range(min(len(chain), 12), 1, -1):
                if paths := by_module.get(tuple(chain[:end])):
                    modules |= dict.fromkeys(paths, 1 / len(paths))
                    break
        found = {}
        for name in self._text.names.keys() | owners.keys():
            for place in self._places(name_terms(name)[0]):
                file = place[0].rpartition("/")[2].partition(".")[0]
                holder = self.record(place).section.name.split(".")[-2:-1]
                if owners[name].intersection([file, *holder]):
                    found[place] = 1.0
                elif holder and holder[0] in self._text.names:
                    found[place] = 0.5
        return found, modules

    def _pointed_at(self) -> tuple[dict[Place, float], dict[Place, float], dict[str, float]]:
        """The frames' functions, the sections at mentioned lines, and the mentioned files."""
        finder = PathFinder(self._files)
        framed: dict[Place, float] = defaultdict(float)
        lined: dict[Place, float] = {}
        mentioned: dict[str, float] = {}
        resolve = cache(
            lambda frame: (paths := finder.files(frame.path), self._meant(frame, paths))
        )
        for frames in self._text.tracebacks:
            depth = 0
            for frame in dict.fromkeys(frames):
                paths, places = resolve(frame)
                if len(frames) == 1 and not frame.name:
                    mentioned |= dict.fromkeys(paths, 1 / (len(paths) or 1))
                    lined |= dict.fromkeys(places, 1 / (len(paths) or 1))
                    continue
                is_ours = any(is_product(path) for path, _ in places)
                # Where a person describes the fault, it is as often further up.
                is_decisive = self._text.is_output and is_ours
                strength = 6 / (1 + depth) if is_decisive else (1 + depth / 2) ** -0.5
                for place in places:
                    framed[place] = max(framed[place], strength / len(places))
                depth += is_ours
        for name in self._text.miscalled:
            places = self._places(name_terms(name)[0])
            for place in places if len(places) <= _MOST_FILES else ():
                framed[place] = max(framed[place], 1 / sqrt(len(places)))
        return framed, lined, mentioned

    def _meant(self, frame: Frame, paths: list[str]) -> list[Place]:
        """Its name and its code are trusted before its line, which may be another version's."""
        code = " ".join(identifiers(frame.code))

        def has_code(place: Place) -> bool:
            return " " in code and code in self.record(place).code

        def distance(place: Place) -> tuple[bool, bool, int]:
            section = self.record(place).section
            is_same = section.name.split(".")[-2:] == list(frame.name[-2:])
            lines = max(section.start - frame.line, frame.line - section.end, 0)
            return not is_same, not has_code(place), lines

        namesakes = self._places(name_terms(frame.name[-1])[0]) if frame.name else []
        choices = [[place for place in namesakes if place[0] == path] for path in paths]
        if not any(choices) and frame.line:
            choices = [
                list(filter(has_code, self._every(path)))
                or list(filter(None, [self.place_at(path, frame.line)]))
                for path in paths[:_MOST_FILES]
            ]
        return [min(places, key=distance) for places in choices if places]


def scaled(strengths: Mapping[_Key, float], least: float) -> dict[_Key, float]:
    """So that the strongest is 1, unless it is under `least`, as one stray word is."""
    most = max([least, *strengths.values()])
    return {key: strength / most for key, strength in strengths.items()}
