"""Turning code, prose and questions into the same terms."""

import re
import unicodedata
from functools import lru_cache

from Stemmer import Stemmer

from itemise.core.strings import ONLY_WORDS

_IDENTIFIER = re.compile(r"\w+")
_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_A-Za-z]+")
# These two are slow to compile, and most text needs neither.
_ACCENT = "[\u0300-\u036f]"
_UNSPACED = "[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]"
_BRITISH_S = re.compile(r"(?<=\w{3}[iy])s(?=e[sdr]?$|ing$|ation)")
_BRITISH_U = re.compile(r"(?<=\w{3}o)u(?=r(?:s?$|ed|ing))")
_LONGEST = 64


def identifiers(text: str) -> list[str]:
    if text.isascii():  # three times as fast
        return text.encode().translate(ONLY_WORDS).decode().split()
    text = re.sub(_ACCENT, "", unicodedata.normalize("NFKD", text))
    text = unicodedata.normalize("NFC", text)
    # Scripts that put no spaces between words are taken a character at a time.
    text = re.sub(_UNSPACED, r" \g<0> ", text)
    return _IDENTIFIER.findall(text)


@lru_cache(maxsize=50_000)
def parts(identifier: str) -> tuple[str, ...]:
    """`parseHTTPHeader2` is parse, http, header and 2."""
    return tuple([part.casefold() for part in _PART.findall(identifier) if len(part) <= _LONGEST])


def words(text: str) -> list[str]:
    return [part for identifier in identifiers(text) for part in parts(identifier)]


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    american = _BRITISH_U.sub("", _BRITISH_S.sub("z", word))
    # A stemmer has state, so threads may not share one.
    return str(Stemmer("english", 0).stemWord(american))


def name_terms(name: str) -> tuple[str, str]:
    """The terms for a whole name, as it is spelt and in any case. No word looks like them."""
    name = " ".join(name.encode(errors="replace").decode().split())
    return f"={name}", f"~{name.casefold()}"


def member_term(owner: str) -> str:
    """The term that every member of a class of this name has."""
    return f"<{name_terms(owner)[0]}"
