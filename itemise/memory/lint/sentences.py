"""The parts of an entry's text, and what the words before a match say about it."""

import re
from collections.abc import Iterator

_URL = re.compile(r"(?<![a-z])[a-z]{2,12}://[^\s<>)\]`]++", re.IGNORECASE)
# Code, link targets and quotations mention words without saying them.
_MENTION = re.compile(
    r"""``.{1,200}?``|`[^`]{1,300}+`|"[^"]{1,120}+"|“[^“”]{1,120}+”|(?<!\w)'[^']{1,60}+'(?!\w)"""
    r"|(?<=\])\([^()\s]{1,300}+\)|\[\[[^\[\]]{1,120}+\]\]"
)
_EMPHASIS = re.compile(r"(?<!\w)[_*]{1,2}(?=\w)|(?<=[^\W_])[_*]{1,2}(?!\w)")
_BREAK = re.compile(r"(?<!e\.g)(?<!i\.e)(?<!\bvs)[.!?;] |\||。")
_EXAMPLE = re.compile(
    r"(?i)\b(?:e\.?g\b|for (?:example|instance)|examples?\b|such as|the form(?:at)?\b"
    r"|(?<!looks )(?<!seems )like\b(?=:? ?[`\"]?$)|format:|template:|instead of|rather than"
    r"|(?:never|don't|do not) (?:write|cite|say|record))"
)
_REACH = 120  # looking no further back keeps every rule linear


def _blank(match: re.Match[str]) -> str:
    return "¤" * len(match[0])


def without_urls(text: str) -> str:
    """Every offset stays as it was."""
    return _URL.sub(_blank, text)


def spoken(text: str) -> str:
    """Only what the author says in their own voice. Every offset stays as it was."""
    said = _MENTION.sub(_blank, without_urls(text)).replace("\u2019", "'")
    return _EMPHASIS.sub(lambda match: " " * len(match[0]), said)


def sentences(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for gap in _BREAK.finditer(text):
        yield start, gap.start()
        start = gap.end()
    yield start, len(text)


def before(text: str, at: int) -> str:
    """The sentence so far."""
    return _BREAK.split(text[max(0, at - _REACH) : at])[-1]


def is_example(text: str, at: int) -> bool:
    return bool(_EXAMPLE.search(before(text, at)))
