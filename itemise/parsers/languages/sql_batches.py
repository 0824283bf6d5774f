"""The statements of T-SQL, which needs no semicolons between them."""

import re
from collections.abc import Iterator

from itemise.parsers.language import Offsets

_SIGN = re.compile(r"(?im)^\s*(?:go\s*$|declare\s+@|set\s+nocount\b|print\s+N?')|\bdbo\]?\.")
_WORD = re.compile(r"[@#.]?\w+|\S")
_OBJECT = r"table|view|index|proc|procedure|function|trigger|database|schema|type|sequence|synonym"
_OPENING = re.compile(
    rf"(?i)(?:create\s+\w+|(?:alter|drop)\s+(?:{_OBJECT})|update\s+(?!set\b)\S*|truncate\s+table"
    r"|insert|delete|merge|select|exec|execute|declare|print|use|if|while|grant|deny|raiserror"
    r"|set(?=\s+(?:@|\w+\s+(?:\S+\s+)?o(?:n|ff)\b))|with(?=\s+\w+\s*(?:\([^()]*\)\s*)?as\b)"
    r"|begin\s+(?:tran|transaction|try)|commit|rollback)(?!\w)"
)
# Each of these must be alone in its batch, so it holds whatever follows.
_ROUTINE = re.compile(
    r"(?i)(?:create|alter)\s+(?:or\s+\w+\s+)?(?:proc|function|trigger|view|package|rule|type\s+body)"
)
_CONTINUED = re.compile(
    r"as|then|else|do|for|on|of|after|before|or|instead|union|all|except|intersect|grant|revoke"
    r"|deny|explain|analyze|,"
)
_QUERIES = {"select", "insert", "update", "delete", "merge"}
_BODIES = _QUERIES | {
    "begin",
    "exec",
    "execute",
    "drop",
    "create",
    "alter",
    "set",
    "print",
    "return",
}
# The statement that a word opens goes on at least until one of these.
_AWAITS = {
    "insert": {"select", "values", "exec", "execute"},
    "update": {"set"},
    "with": _QUERIES,
    "if": _BODIES,
    "while": _BODIES,
}


def without_semicolons(statements: list[Offsets], bare: str, code: str) -> Iterator[Offsets]:
    """Parts each statement again at the lines that can only begin another."""
    is_batch, is_template = _SIGN.search(code), re.search(r"\{[{%]", code)
    for start, stop in statements:
        if not is_template and (is_batch or bare[stop - 1] != ";"):
            yield from _parted(bare, code, start, stop)
        else:
            yield start, stop


def _parted(bare: str, code: str, start: int, stop: int) -> Iterator[Offsets]:
    margin = start - bare.rfind("\n", 0, start)
    depth, previous, end = 0, "", start
    awaited: set[str] = set()
    for found in _WORD.finditer(bare, start, stop):
        word, at = found[0].lower(), found.start()
        is_level = "\n" in bare[end:at] and at - bare.rfind("\n", 0, at) <= margin
        if is_level and not (depth or awaited) and _OPENING.match(bare, at):
            is_free = not _ROUTINE.match(bare, start) or _ROUTINE.match(bare, at)
            is_option = previous == "on" and bare[start : start + 3].lower() == "set"
            if is_free and (is_option or not _CONTINUED.fullmatch(previous)):
                yield start, start + len(code[start:at].rstrip())
                start = at
        if not depth and (at == start or word in awaited):
            awaited = _AWAITS.get(word, set())
        is_block = word == "begin" and not re.match(
            r"(?i)\s+(?:tran|distr)", bare[at + 5 : at + 25]
        )
        depth += (is_block or word in ("(", "case")) - (word in (")", "end"))
        previous, end = word, found.end()
    yield start, stop
