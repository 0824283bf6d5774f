"""The words that stand where a long section has no description yet."""

import re

BLANK = "_(blank, fill on first edit)_"
_ANY_BLANK = re.compile(r"[_*]\(blank\W+fill on first edit\)[_*]", re.IGNORECASE)
_ONLY_BLANK = re.compile(rf"(.*(: |[\u2014\u2013-] ))?{_ANY_BLANK.pattern}", re.IGNORECASE)


def is_blank(cell: str) -> bool:
    return not cell or (cell[-1] in "_*" and bool(_ONLY_BLANK.fullmatch(cell)))


def without_blank(description: str) -> str:
    rest = _ANY_BLANK.sub("", description)
    return rest if rest == description else rest.rstrip(": ")
