"""The uses that `refs` found, as text and as JSON."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import groupby

from itemise.core.reference_results import Reference, Uses
from itemise.core.strings import count
from itemise.reports.json import dump, public_fields

_WIDEST = 160


def uses_json(uses: Uses) -> str:
    return dump(
        references=list(map(asdict, uses.references)),
        definitions=list(map(asdict, uses.definitions)),
        unparsed=list(map(public_fields, uses.unparsed)),
        stopped_at=uses.stopped_at,
        undefined=uses.undefined,
        unsearched=uses.unsearched,
    )


def uses_lines(uses: Uses) -> Iterator[str]:
    """The sure ones first, each under the address of its section."""
    several = len({reference.target for reference in uses.definitions}) > 1
    yield from _by_section(uses.definitions, names_target=False)
    ordered = sorted(uses.references, key=lambda each: (each.depth, not each.sure))
    for (depth, is_sure), same in groupby(ordered, key=lambda each: (each.depth, each.sure)):
        title = "uses" if depth == 1 else f"callers at depth {depth}"
        yield f"-- {title}" if is_sure else f"-- unsure {title}, so check each"
        yield from _by_section(same, names_target=several or depth > 1)


def _by_section(references: Iterable[Reference], *, names_target: bool) -> Iterator[str]:
    ordered = sorted(references, key=lambda each: (each.path, each.line, each.column))
    for (place, name), same in groupby(ordered, key=lambda r: (r.address or r.path, r.name)):
        yield f"{place} {name}".rstrip().replace("\n", "\\n")
        for line, on_line in groupby(same, key=lambda each: each.line):
            first, *others = on_line
            kinds = (r.kind + f" of {r.target}" * names_target for r in (first, *others))
            yield f"  {line} {', '.join(dict.fromkeys(kinds))}: {_code(first)}"


def _code(reference: Reference) -> str:
    text = reference.text.strip()
    if len(text) <= _WIDEST:
        return text
    start = max(0, text.find(reference.target.rpartition(".")[2]) - _WIDEST // 3)
    return (
        "..." * bool(start) + text[start : start + _WIDEST] + "..." * (start + _WIDEST < len(text))
    )


def uses_summary(uses: Uses, *, tests: bool) -> Iterator[str]:
    for message in uses.unparsed:
        yield f"{message}; no use in it is ruled out"
    if uses.unsearched:
        yield f"only this folder was searched, as it is not in git; run this in {uses.unsearched}"
    for name in uses.undefined:
        yield f"these uses of {name} lead to no definition"
    if uses.stopped_at is not None:
        yield f"stopped at depth {uses.stopped_at}, as the callers are so many; --depth goes on"
    found, noun = uses.references, "test file" if tests else "file"
    unsure = sum(not reference.sure for reference in found)
    total = f"{count(len(found), 'use')} in {count(len({r.path for r in found}), noun)}"
    yield total + f", {unsure:,} of them unsure" * bool(unsure)
