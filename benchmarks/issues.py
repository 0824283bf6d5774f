"""From a bug report to the functions that its fix changed: itemise beside grep and BM25.

Usage: python benchmarks/issues.py CASES.jsonl [--budget BYTES] [--misses]

Each line of the file is a case:

    {"id": "...", "release": "flask==2.2.0", "query": "the issue, title first",
     "gold": [{"path": "flask/cli.py", "name": "routes_command", "lines": [990, 1034]}]}

`release` is a wheel on PyPI that still has the fault, or the path of a checkout.
"""

import argparse
import gc
import json
import os
import re
import tempfile
from collections import Counter, defaultdict
from contextlib import chdir
from itertools import groupby
from math import log
from pathlib import Path
from typing import NamedTuple

from _corpus import pypi_package

import itemise
from itemise.reports.context import context_lines, numbered, printed_size
from itemise.search.synonyms import FILLER
from itemise.search.words import identifiers, parts, words

COLUMNS = ("file in first 5", "function in first 5", "in first 10", "code in budget")
RESULTS = 50


class Function(NamedTuple):
    path: str
    section: itemise.Section
    lines: list[str]


class Rivals:
    """Both are given the functions that itemise finds."""

    def __init__(self, folders):
        self.functions = []
        for file in itemise.list_sections(folders, jobs=os.cpu_count()).files:
            lines, end = Path(file.path).read_text("utf-8", "replace").split("\n"), 0
            for section in file.sections:
                if section.kind in ("function", "method") and section.start > end:
                    end = section.end
                    self.functions.append(
                        Function(file.path, section, lines[section.start - 1 : end])
                    )
        self.by_word, self.by_identifier, self.lengths = defaultdict(dict), defaultdict(list), []
        for index, (path, section, lines) in enumerate(self.functions):
            text = "\n".join(lines)
            found = words(f"{path} {section.name} {text}")
            self.lengths.append(len(found))
            for word, count in Counter(found).items():
                self.by_word[word][index] = count
            for identifier in set(identifiers(text)):
                self.by_identifier[identifier].append(index)

    def bm25(self, query):
        total, scores = len(self.lengths), Counter()
        mean = sum(self.lengths) / total
        for word, asked in Counter(word for word in words(query) if word not in FILLER).items():
            counts = self.by_word.get(word, {})
            worth = asked * log(1 + (total - len(counts) + 0.5) / (len(counts) + 0.5))
            for index, count in counts.items():
                half = 1.2 * (0.25 + 0.75 * self.lengths[index] / mean)
                scores[index] += worth * count / (count + half)
        return [self.functions[index] for index, _ in scores.most_common(RESULTS)]

    def grep(self, query):
        """`grep -w` for each name in the report, reading the shortest answers first."""
        called = set(re.findall(r"(\w+)\(", query))
        names = [name for name in identifiers(query) if name in called or len(parts(name)) > 1]
        asked = dict.fromkeys(names or identifiers(query.partition("\n")[0]))
        answers = sorted((self.by_identifier.get(name, []) for name in asked), key=len)
        order = dict.fromkeys(index for answer in answers for index in answer)
        return [self.functions[index] for index in order][:RESULTS]


def is_in(path, section, gold):
    """A step or a local function counts for the function round it, but a class does not."""
    first, last = gold["lines"]
    if path != gold["path"] or section.kind in ("class", "group"):
        return False
    if section.name == gold["name"]:
        return section.start <= last and first <= section.end
    return first <= (section.start + section.end) / 2 <= last and section.end <= last + 2


def marks(gold, ranked, shown):
    files = list(dict.fromkeys(each.path for each in ranked))[:5]

    def has_all(found):
        return all(any(is_in(f.path, f.section, g) for f in found) for g in gold)

    def shows(g):
        """Ten of its lines, or all, as a first line alone tells nothing."""
        first, last = g["lines"]
        spans = (s.section for s in shown if s.path == g["path"])
        seen = sum(max(0, min(last, s.end) - max(first, s.start) + 1) for s in spans)
        return seen >= min(10, last - first)

    has_files = all(g["path"] in files for g in gold)
    return has_files, has_all(ranked[:5]), has_all(ranked[:10]), all(map(shows, gold))


def filling(ranked, budget):
    """Whole functions with a heading and line numbers, passing over those that do not fit."""
    for function in ranked:
        heading = f"{function.path} {function.section.name}"
        size = printed_size([heading, *numbered(function.lines, function.section.start)])
        if size <= budget:
            budget -= size
            yield function


def judge(case, folders, rivals, budget):
    query, gold = case["query"].strip(), case["gold"]
    found = itemise.find(query, folders, limit=RESULTS, jobs=os.cpu_count())
    context = itemise.context(query, folders, budget=budget)
    assert printed_size(context_lines(context)) <= budget
    shown = [entry for entry in context.sections if entry.text]
    yield "itemise", marks(gold, found.results, shown)
    for name, ranked in (("BM25", rivals.bm25(query)), ("grep", rivals.grep(query))):
        yield name, marks(gold, ranked, list(filling(ranked, budget)))


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--budget", type=int, default=16_000)
    parser.add_argument("--misses", action="store_true", help="name the cases that we miss")
    options = parser.parse_args()
    cases = [json.loads(line) for line in options.cases.read_text("utf-8").splitlines()]
    cases.sort(key=lambda case: case["release"])
    results = defaultdict(list)
    gc.set_threshold(50_000)  # as the command does
    with tempfile.TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = os.environ["WIN_PD_OVERRIDE_LOCAL_APPDATA"] = cache
        for release, own in groupby(cases, lambda case: case["release"]):
            tree = pypi_package(*release.split("==")) if "==" in release else Path(release)
            packages = sorted(path.parent.name for path in tree.glob("*/__init__.py"))
            with chdir(tree):
                rivals = Rivals(folders := packages if "==" in release else ["."])
                for case in own:
                    for name, hits in judge(case, folders, rivals, options.budget):
                        results[name].append(hits)
                    missed = [
                        c for c, hit in zip(COLUMNS, results["itemise"][-1], strict=True) if not hit
                    ]
                    if options.misses and missed:
                        print(f"{case['id']} misses: {', '.join(missed)}", flush=True)
    print(f"{len(cases)} cases", *(f"{column:>21}" for column in COLUMNS), sep="")
    for name, rows in results.items():
        shares = (sum(column) / len(rows) for column in zip(*rows, strict=True))
        print(f"{name:9}", *(f"{share:21.1%}" for share in shares), sep="")


if __name__ == "__main__":
    main()
