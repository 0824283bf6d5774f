"""The marker grammar: writing a marker, and reading the lines that have the shape of one."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

from itemise.core.model import (
    Comment,
    Marker,
    Number,
    Row,
    format_number,
    label_digest,
    parse_number,
)

_NUMBER = r"[0-9]{1,9}(?:\.[0-9]{1,9})*"
_BREAK = re.compile(r"[\r\u2028\u2029]").search
_CALLS = re.compile(r" \[calls: [0-9., ]*\]$")
_NAME_LABEL = re.compile(
    r'\S+\(\)$|[\w.$]+ ".*("|\.{3})$|impl \S+ for \S+$'
    r"|(class|interface|enum|type|namespace|module|struct|union|trait|impl|record|macro) \S+$"
)
_GROUP_LABEL = re.compile(
    r"(Imports|Constants|Imports and constants|Statements|Settings|Markup|Main|Module wrapper)$"
    r"|(Functions|Definitions|Rules|Statements|Settings) from .+( on|\.{3})$"  # as 0.1 wrote them
)
_MEMBERS_LABEL = re.compile(
    r"(?:Functions|Tests|Types|Macros|Definitions|Rules|Statements|Settings) \(([^()]+)\)$"
)
_MORE_CALLS = "..."


@dataclass(slots=True)
class Hit:
    """A line that has the shape of a marker."""

    row: int
    number: Number
    indent: str
    is_end: bool
    is_section: bool
    text: str
    comment: Comment


def start_line(comment: Comment, indent: str, number: Number, label: str) -> str:
    keyword = ". SECTION:" if len(number) == 1 else ""
    return _line(comment, indent, f"{format_number(number)}{keyword} {label}")


def end_line(comment: Comment, indent: str, number: Number) -> str:
    return _line(comment, indent, f"end of {format_number(number)}")


def _line(comment: Comment, indent: str, text: str) -> str:
    return f"{indent}{comment.opener} {text} {comment.closer}".removesuffix(" ")


def calls_suffix(numbers: list[Number], room: int) -> str:
    """As many of the numbers as fit in `room` characters."""
    names = [format_number(number) for number in numbers[:room]] if room > 0 else []
    for count in range(len(names), 0, -1):
        shown = names[:count] + ([_MORE_CALLS] if count < len(numbers) else [])
        suffix = f" [calls: {', '.join(shown)}]"
        if len(suffix) <= room:
            return suffix
    return ""


def renumber_calls(suffix: str, changes: dict[Number, Number]) -> str:
    def changed(old: re.Match[str]) -> str:
        return format_number(changes.get(number := parse_number(old[0]), number))

    return re.sub(rf"(?<=[ ,]){_NUMBER}(?=[,\]])", changed, suffix)


def is_bare_name(label: str) -> bool:
    return bool(_NAME_LABEL.match(label))


def looks_generated(number: Number, label: str) -> bool:
    """A step's label is left out, since nothing tells it from a person's sentence."""
    is_group = len(number) == 1 and (_GROUP_LABEL.match(label) or _MEMBERS_LABEL.match(label))
    return is_bare_name(label) or bool(is_group)


def names_in_title(label: str) -> list[str]:
    """The members that a group's label names, as in `Functions (load, save)`."""
    found = _MEMBERS_LABEL.match(label)
    return found[1].split(", ") if found else []


def has_candidates(lines: list[str], comments: tuple[Comment, ...]) -> bool:
    return any(marker_like(lines, comments))


def has_section_marker(lines: list[str], comments: tuple[Comment, ...]) -> bool:
    hits = list(marker_like(lines, comments))
    ends = {hit.number for hit in hits if hit.is_end}
    return any(hit.is_section and not hit.is_end and hit.number in ends for hit in hits)


def paired(
    hits: list[Hit],
    is_comment: Callable[[int], bool],
    rows: dict[Number, list[Row]],
    *,
    adopt: bool,
) -> Iterator[Marker]:
    """What the comments among `hits` would be as markers, closed or not."""
    by_number: dict[Number, list[Hit]] = defaultdict(list)
    for hit in hits:
        if (hit.is_end or hit.is_section or len(hit.number) > 1) and is_comment(hit.row):
            by_number[hit.number].append(hit)
    for number, same in by_number.items():
        yield from _pair(same, rows.get(number, []), adopt)


def position(marker: Marker) -> int:
    """The row on disk of the marker's first surviving line."""
    return (marker.closes_at or 0) if marker.opens_at is None else marker.opens_at


def marker_like(lines: list[str], comments: tuple[Comment, ...]) -> Iterator[Hit]:
    if not comments:
        return
    # One search of the whole text costs far less than one of each line.
    text, styles = "\n".join(["", *lines, ""]), {comment.opener: comment for comment in comments}
    row, offset = -1, 0
    for found in _marker_line(comments).finditer(text):
        margin, opener, end, number, keyword, rest = found.groups()
        row += text.count("\n", offset, offset := found.start() + 1)
        comment = styles[opener]
        if comment.closer:
            rest, closer, after = rest.partition(comment.closer)
            if not closer or after.strip():
                continue
        is_section = keyword == ". SECTION:"
        # A lone carriage return or U+2028 would end the comment and start a line of code.
        if (is_section or not rest or rest[0] == " ") and not (rest and _BREAK(rest)):
            indent = margin.rpartition("\f")[2]
            yield Hit(
                row, parse_number(number), indent, bool(end), is_section, rest.strip(), comment
            )


@cache
def _marker_line(comments: tuple[Comment, ...]) -> re.Pattern[str]:
    openers = "|".join(re.escape(comment.opener) for comment in comments)
    return re.compile(rf"\n([ \t\f]*+)({openers}) ?(end of )?({_NUMBER})(\. SECTION:|\.|)(.*)")


def _pair(hits: list[Hit], rows: list[Row], adopt: bool) -> Iterator[Marker]:
    """Join the starts and ends of one number. Some may be the user's, or a copy."""
    if (
        len(hits) == 2
        and hits[0].text
        and not hits[0].is_end
        and hits[1].is_end
        and not hits[1].text
    ):
        yield _marker(hits[0], hits[1].row)
        return
    labels = {row.sum.label for row in rows if row.sum}
    loosely = adopt or any(row.sum is None or row.sum.adopted for row in rows)
    waiting: list[Hit] = []
    for index, hit in enumerate(hits):
        if not hit.is_end:
            if hit.text:
                waiting.append(hit)
            continue
        start = max(reversed(waiting), key=lambda s: _likelihood(s, hit, labels), default=None)
        if hit.text and not (hit.is_section or (start and (loosely or _repeats(hit, start)))):
            continue
        following = hits[index + 1] if index + 1 < len(hits) else None
        if start is None:
            yield Marker(hit.number, closes_at=hit.row)
        elif not (
            following and following.is_end and following.indent == start.indent != hit.indent
        ):
            waiting.remove(start)
            yield _marker(start, hit.row)
    for start in waiting:
        yield _marker(start, None)


def split_label(text: str) -> tuple[str, str]:
    calls = _CALLS.search(text) if text.endswith("]") else None
    return (text[: calls.start()], calls[0]) if calls else (text, "")


def _marker(start: Hit, closes_at: int | None) -> Marker:
    return Marker(start.number, *split_label(start.text), start.row, closes_at, start.comment)


def _likelihood(start: Hit, end: Hit, labels: set[str]) -> tuple[bool, bool, bool]:
    label = split_label(start.text)[0]
    return label_digest(label) in labels, start.indent == end.indent, is_bare_name(label)


def _repeats(end: Hit, start: Hit) -> bool:
    return start.text.startswith(end.text)
