"""The title of a group that has no banner: the sort of thing that it holds, and its main members.

A title keeps the members that it has named for as long as they are there, so adding one to the
group changes no marker and no row.
"""

import re
from collections import Counter, defaultdict
from itertools import takewhile

from itemise.core.model import PreviousSection, Span, Unit
from itemise.markers.grammar import names_in_title
from itemise.parsers.outline import Outline
from itemise.sidecars.blanks import without_blank
from itemise.sidecars.descriptions import is_written, unescape

_WRAPPER_MEMBERS = 3
_MOST_NAMES = 3
_LEAST_FAMILY = 3
_TYPES = {"class", "interface", "struct", "union", "enum", "type", "trait", "record", "impl"}
_TEST = re.compile(r"test_|(test|Test|Benchmark|Example|Fuzz)[A-Z_]|(describe|it|test)\S* \"")
_WORDS = re.compile(r"[\W_]+|[A-Z]+(?![a-z])|[A-Z]?[^\W_A-Z]+").findall
# A verb as common as `get` says too little, so the word after it counts too.
_FAMILY = re.compile(r"[\W_]*(?:(?i:test|get|set|is)(?:_|(?=[A-Z])))?+[^\W_][a-z0-9]+")


def default_title(
    units: list[Unit], definitions: list[Span], outline: Outline, previous: PreviousSection | None
) -> str:
    language = outline.layout.language
    kinds = {unit.kind for unit in units}
    if units[0].kind == "main":
        return "Main"
    if len(units) == 1 and sum(bool(span.indent) for span in definitions) >= _WRAPPER_MEMBERS:
        return "Module wrapper"
    if definitions:
        return _with_names(_noun(definitions, language.members), definitions, outline, previous)
    if language.plain:
        return language.plain
    if "import" in kinds:
        return "Imports" if len(kinds) == 1 else "Imports and constants"
    return "Constants" if "assignment" in kinds else "Statements"


def names_members(label: str, outline: Outline) -> bool:
    """False for a title of our shape that names something else, and so is a person's."""
    known = [_name(span) for span in outline.spans]
    return all(any(_covers(name, each) for each in known) for name in names_in_title(label))


def _noun(definitions: list[Span], otherwise: str) -> str:
    kinds = {span.kind for span in definitions}
    tests = [span for span in definitions if _TEST.match(span.title)]
    if 2 * sum(map(_size, tests)) > sum(map(_size, definitions)):
        return "Tests"
    if kinds <= {"function", "method"}:
        return "Functions"
    if kinds == {"macro"}:
        return "Macros"
    return "Types" if kinds <= _TYPES else otherwise


def _with_names(
    noun: str, definitions: list[Span], outline: Outline, previous: PreviousSection | None
) -> str:
    members = [(name, span) for span in definitions if (name := _name(span))]
    earlier = names_in_title(_earlier_title(previous))
    kept = [name for name in earlier if any(_covers(name, each) for each, _ in members)]
    others = [m for m in members if not any(_covers(name, m[0]) for name in kept)]

    def title(names: list[str]) -> str:
        return f"{noun} ({', '.join(names)})" if names else noun

    def place(name: str) -> int:
        return next(index for index, (each, _) in enumerate(members) if _covers(name, each))

    chosen: list[str] = []
    for name in (*kept, *_main_names(others)):
        is_whole = outline.group_label(longer := title([*chosen, name])) == longer
        if is_whole and (name in kept or name not in chosen):
            chosen.append(name)
        if len(chosen) == (len(earlier) or _MOST_NAMES):
            break
    return title(chosen if chosen == kept else sorted(chosen, key=place))


def _earlier_title(previous: PreviousSection | None) -> str:
    if previous and previous.label and not previous.own_label:
        return previous.label
    row = previous.row if previous else None
    return without_blank(unescape(row.cell)) if row and not is_written(row) else ""


def _main_names(members: list[tuple[str, Span]]) -> list[str]:
    """Public before private, and then by size. Names that begin alike count as one: `read_*`."""
    families: dict[str, list[str]] = defaultdict(list)
    for name in dict(members):
        if found := _FAMILY.match(name):
            families[found[0]].append(name)
    patterns: dict[str, str] = {}
    for names in families.values():
        columns = zip(*map(_WORDS, names), strict=False)
        stem = "".join(words[0] for words in takewhile(lambda c: len(set(c)) == 1, columns))
        if len(names) >= _LEAST_FAMILY and any(map(str.isalpha, stem)):
            patterns |= dict.fromkeys(names, f"{stem}*")
    sizes: Counter[str] = Counter()
    for name, span in members:
        sizes[patterns.get(name, name)] += _size(span)
    return sorted(sizes, key=lambda name: (name.startswith("_"), -sizes[name]))


def _size(span: Span) -> int:
    return span.code_end - span.code_start + 1


def _name(span: Span) -> str:
    """With no comma or bracket, so that a title can be read back."""
    name = span.word if span.title.endswith('"') else span.name
    return re.split(r"[,()]", name)[0].strip()


def _covers(name: str, member: str) -> bool:
    return name == member or (name.endswith("*") and member.startswith(name[:-1]))
