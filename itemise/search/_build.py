"""Weighing the words of one file's sections."""

from collections import Counter, defaultdict

from itemise._model import Role
from itemise.operations._list import to_section
from itemise.operations._source import Source
from itemise.search._index import FULL_WEIGHT, WEIGHT_BITS, Record, pack
from itemise.search._words import exact, stem, words
from itemise.sidecars._dates import today


def build_index(source: Source) -> bytes:
    entries = source.plan_as_it_stands(today()).entries
    lines = source.document.plain.lines
    postings: dict[str, list[int]] = defaultdict(list)
    records, priors = [], bytearray()
    for place, entry in enumerate(entries):
        placed, section = entry.section, to_section(entry, source)
        span = placed.span
        rows = set(range(placed.start, placed.end + 1))
        for child in placed.children:
            if child.span.kind != "step":
                rows -= set(range(child.start, child.end + 1))
        parents, _, name = span.name.rpartition(".")
        written = section.description if section.state in ("written", "review") else ""
        body = "\n".join(lines[row] for row in rows)
        weights: dict[str, float] = defaultdict(float)
        fields = (written, 0.5), (name, 0.3), (parents, 0.1), (span.summary, 0.2), (body, 0.4)
        for text, share in fields:
            counts = Counter(map(stem, words(text)))
            for term, count in counts.items():
                weights[term] += share * count / (count + 0.7 + counts.total() / 300)
        if span.role is Role.DEFINITION:
            weights[exact(name)] = 1
        for term, weight in weights.items():
            postings[term].append(place << WEIGHT_BITS | round(min(1, weight) * FULL_WEIGHT))
        priors.append(100 if span.role is Role.DEFINITION else 70)
        records.append(Record(section, place, []))
    return pack(postings, bytes(priors), records)
