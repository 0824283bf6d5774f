"""A pasted text, such as an issue, a traceback or a log line, as the clues that it holds."""

import re
from collections import Counter
from math import log

from itemise.search.frames import tracebacks
from itemise.search.query import Query
from itemise.search.synonyms import FILLER
from itemise.search.words import identifiers, member_term, name_terms, parts, stem, words

_LONGEST_QUESTION = 30  # words
_LONGEST_TITLE = 300  # characters
_MOST_CLUES = 3000  # of each kind, since each is looked up in every file
_RUN = 3  # this many identifiers in a row are taken as a quotation

_COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_LOG_LINE = re.compile(
    r"\b(?:\d\d:\d\d:\d\d|ERROR|WARN(?:ING)?|FATAL|CRITICAL)\b|(?:Error|Exception|Warning|panic): "
    r"""|\w\.\w{1,4}(?::|", line )\d"""
)
_ERROR_LINE = re.compile(
    r"(?m)^(?:E |Caused by: |Uncaught |Exception in thread \"[^\"\n]*\")?[ \t]*"
    r"((?:[\w.$]*(?:Error|Exception|Warning)|panic)\b[^\n]*)"
)
_OUTPUT = re.compile(
    r"\W*Traceback \(|[=_-]{3}|```|\$ |>>> |File \"|\S+:\d+\n|.*\[ *\d+%\]|.*\n\s+at .*:\d"
    r"|panic: .*\n(?:.*\n){0,3}goroutine "
    r"|[.EFsxu]+\n={20}|(?:ERROR|FAIL): \w+ \([\w.]+\).*\n-{20}"  # unittest
    r"|(?:FAIL|PASS) +\S+\.[cm]?[jt]sx?\b|RUN +v\d|TAP version \d|[●✔✖▶] |> \S+@\S+ \S+\n"
    r"|\[(?:INFO|ERROR)\] .*\n\[(?:INFO|ERROR|WARNING)\]|> Task :"  # Maven and Gradle
)
_MOCHA = re.compile(r"(?m)^  \d+ failing\r?$")
# What every report has, whatever it is about.
_FORM = re.compile(
    r"(?m)^#+ [A-Z].{0,40}$|^\*\*.{0,40}\*\*:?[ \t]*$|^Description[ \t]*$"  # a form's headings
    r"|^[^\w\n]{0,9}[\w.-]{1,60}(?: version)?[:= \t]{1,40}"  # the versions of other packages
    r"v?(?:\d+\.\d[\w.+-]{0,40}|None)[^\w\n]{0,9}$"
    r"|<!--[^<]{0,3000}?-->|Traceback \(most recent call last\):"
)
# The frames speak for themselves, and the code on the way to an error is mostly innocent.
_FRAME_LINES = re.compile(
    r'(?m)^.{0,40}File "[^"\n]+", line \d+.*\n(?:.{0,40}?    .*\n)?'
    r"|^[ \t>-]{0,20}\d+ {2,}.*$"
    r"|^\S+\.py in .*$|^[ \t]*at .*:\d+\)?$"
)
_MISCALLED = re.compile(r"TypeError: (?:[\w.<>]{1,200}\.)?(\w+)\(\) (?:got|missing|takes) ")
_URL = re.compile(r"\bhttps?://\S+")
_CHAIN = re.compile(r"(?<!\w)\w+(?:(?:\(\))?(?:\.|::|#)\w+)+")
_AS_CODE = re.compile(r"(?<!\w)(\w+)\(|[.`](\w+)")


def is_pasted(text: str) -> bool:
    """As against a question that someone has typed."""
    longest = _LONGEST_QUESTION // 2 if text.strip().splitlines()[1:] else _LONGEST_QUESTION
    return len(text.split()) > longest or len(text) > _LONGEST_TITLE or bool(_LOG_LINE.search(text))


class PastedText:
    def __init__(self, text: str) -> None:
        text = _COLOUR.sub("", text)
        # Mocha starts with the name of a suite, which only its indent tells from a title.
        is_mocha = text.lstrip("\ufeff\r\n").startswith("  ") and _MOCHA.search(text)
        text = "\n".join(text.strip("\ufeff \t\r\n").splitlines())
        self.tracebacks = list(tracebacks(text))
        # A program's, alone.
        self.is_output = bool(is_mocha or _OUTPUT.match(text[: 2 * _LONGEST_TITLE]))
        self.is_one_line = "\n" not in text and len(text.split()) <= _LONGEST_QUESTION
        title, body = _title_and_body(text, self.is_output)
        body = _FRAME_LINES.sub("", _FORM.sub("", body + "\n"))
        self.title = Query(title)
        # For each stem, how much the body dwells on it.
        self.body = {
            term: 1 + log(count)
            for term, count in _stems(_URL.sub("", body)).most_common(_MOST_CLUES)
        }
        said = f"{title}\n{body}"
        self.quotations = runs(identifiers(said))
        self.names = _names(said, set(identifiers(title)))
        self.chains = [identifiers(c) for c in dict.fromkeys(_CHAIN.findall(text))][:_MOST_CLUES]
        # Python gives no frame for a function that was called with the wrong arguments.
        self.miscalled = set(_MISCALLED.findall(text))
        framed = {frame.name[-1] for frames in self.tracebacks for frame in frames if frame.name}
        named = {
            *self.names,
            *framed,
            *self.miscalled,
            *(word for chain in self.chains for word in chain),
        }
        self.terms = self.title.terms.union(
            self.body, (name_terms(name)[0] for name in named), map(member_term, self.names)
        )


def runs(names: list[str]) -> set[tuple[str, ...]]:
    lowered = [name.lower() for name in names]
    return set(zip(*(lowered[start:] for start in range(_RUN)), strict=False))


def _title_and_body(text: str, is_output: bool) -> tuple[str, str]:
    """A program's output has no title, so its last error stands for one."""
    first, _, rest = text.partition("\n")
    if is_output and (errors := _ERROR_LINE.findall(text)):
        return errors[-1][:_LONGEST_TITLE], text
    if len(first) > _LONGEST_TITLE or (not rest and len(first.split()) > _LONGEST_QUESTION):
        return re.split(r"(?<=[.?!]) ", first[:_LONGEST_TITLE])[0], text
    return first, rest or first


def _stems(text: str) -> Counter[str]:
    return Counter(stem(word) for word in words(text) if word not in FILLER and not word.isdigit())


def _names(text: str, in_title: set[str]) -> dict[str, float]:
    """How likely each identifier is to be meant as a name, and not as a word of English."""
    as_code = {called or quoted for called, quoted in _AS_CODE.findall(text)}
    found = {}
    for name, _ in Counter(identifiers(text)).most_common(_MOST_CLUES):
        is_code = name in as_code or "_" in name or len(parts(name)) > 1
        found[name] = (1 if is_code else 0.6 if name[0].isupper() else 0.3) * (
            1 + (name in in_title)
        )
    return found
