"""The addresses in a request to `context`, and the sections that they name."""

import re

from itemise.analysis.addresses import is_file
from itemise.analysis.reader import Reader
from itemise.core.errors import AddressError, UsageError
from itemise.core.strings import shorten
from itemise.operations.context_code import Candidate
from itemise.operations.show import sections_at
from itemise.parsers.registry import EXTENSIONS
from itemise.search.pasted import is_pasted
from itemise.search.synonyms import FILLER
from itemise.search.words import words

# Of a range of lines, as GitHub writes one, the first line is the address.
_ADDRESS = re.compile(
    r"""(?<![^\s`'"(\[<,])(?P<address>(?P<path>[^\s`'"(\[<,]{1,300}?)"""
    r"#(?:L\d+(?=-L?\d)|[\w$#.-]*[\w$]))(?:-L?\d+)?"
)
# Forms that are an address only as the whole request, since reports are full of them.
_ALONE = re.compile(r"(?P<path>[^#\n]{1,300}?)(?:#[\w$#.]+|::\w+|:\d+)")
_NUMBERED = re.compile(r"[\w./-]+\.[a-z]{1,4}#\d{1,3}(\.\d+)+")
_NAMED = re.compile(r"[\w./-]+(?P<extension>\.\w+)#(?!\d{3})\S+")  # but not chart.js#4021
_LINE = re.compile(r"(?:#[Ll]|:)(\d{1,9})$")
_MOST_ADDRESSES = 50


def split_addresses(request: str) -> tuple[list[str], str]:
    """The addresses in a request, and the rest of it unless that only joins them."""
    whole = request.strip("\ufeff \t\r\n")
    if (alone := _ALONE.fullmatch(whole)) and is_file(alone["path"]):
        return [whole], ""
    is_typed = not is_pasted(whole)
    found = [
        match["address"]
        for match in _ADDRESS.finditer(whole)
        if is_file(match["path"]) or _is_mistyped(match["address"], is_typed)
    ]
    if len(addresses := list(dict.fromkeys(found))) > _MOST_ADDRESSES:
        raise UsageError(f"the request has too many addresses: the limit is {_MOST_ADDRESSES}")
    if not addresses:
        return [], request
    rest = _ADDRESS.sub(lambda match: "" if match["address"] in addresses else match[0], whole)
    return addresses, rest if any(word not in FILLER for word in words(rest)) else ""


def _is_mistyped(address: str, is_typed: bool) -> bool:
    """In a pasted text, `name.js#word` is as likely to be part of a link."""
    named = _NAMED.fullmatch(address) if is_typed else None
    return bool(_NUMBERED.fullmatch(address) or (named and named["extension"] in EXTENSIONS))


def asked_for(addresses: list[str], reader: Reader) -> tuple[list[Candidate], list[str]]:
    """The sections, and what is wrong with each address that names none."""
    given, errors = [], []
    for address in addresses:
        line = int(at[1]) if (at := _LINE.search(address)) else 0
        try:
            for target, place, _ in sections_at(address, reader):
                excerpt, places = reader.excerpt(target, place, 0), reader.places(target)
                given.append(Candidate(target, place, excerpt, places, "asked for", True, line))
        except AddressError as error:
            errors.append(shorten(str(error), 300))
    return given, errors
