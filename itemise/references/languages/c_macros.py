"""Blanking the macros that decorate C and C++ declarations, so that the grammar can read those.

The outline's own rewriting is more thorough, but it drops types and parameters.
"""

import re

from itemise.parsers.languages.c_preprocessor import DIRECTIVE, lex, unused_branches
from itemise.parsers.lexers import blanked

_MACRO = r"(?:_*[A-Z][A-Z0-9_]+\b|__(?:attribute__|declspec)\b)"
_ARGUMENTS = r"(?:[ \t]*\((?:[^()]|\([^()]*\))*\))?"
_QUALIFIER = r"(?:static|extern|inline|virtual|explicit|friend|const|constexpr|typedef)\b"
_NO_TYPE = r"(?:return|else|case|new|struct|union|enum|class|volatile)\b"
_DECORATIONS = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        # class EXPORT Card {
        rf"\b(?:class|struct)\s+({_MACRO}{_ARGUMENTS})\s+(?!final\b)\w+(?:<.*>)?"
        rf"\s*(?:final\s*)?[:{{]",
        # EXPORT int pay(
        rf"^[ \t]*(?:{_QUALIFIER}\s+)*({_MACRO}{_ARGUMENTS})\s+"
        rf"(?=:*\w[\w:]*(?:\s*[<*&]|\s+[\w:]))",
        # int EXPORT pay(
        rf"^[ \t]*(?:{_QUALIFIER}\s+)*(?!{_QUALIFIER}|{_NO_TYPE})\w+[\s*]+"
        rf"({_MACRO})\s+(?=\w+\s*\()",
        # int pay() LOCKED(mutex) {
        rf"\)\s*(?:const\s+)?({_MACRO}{_ARGUMENTS}(?=\s*\{{)|{_MACRO}(?=\s*;))",
        # The grammar joins this `::` to the `template <...>` above it.
        r"^[ \t]*(::)(?=std\b)",
        # BEGIN_DECLARATIONS, alone on its line
        rf"^({_MACRO}{_ARGUMENTS})[ \t]*\n(?=\s*\n|\s*\}}|\Z)",
    )
]
_CPP_WORDS = re.compile(r"\b(?:new|delete|class|this|template|private|public|try|namespace)\b")


def undecorated(data: bytes, *, plain_c: bool) -> bytes:
    source = data.decode("latin-1")  # so that offsets are in bytes
    bare = blanked(source, (lexeme[:2] for lexeme in lex(source)))
    directives = list(DIRECTIVE.finditer(bare))
    hidden = unused_branches(bare)
    bare = blanked(bare, sorted([*hidden, *(found.span() for found in directives)]))
    hidden += [found.span() for found in directives if found[1] != "define"]
    for pattern in _DECORATIONS:
        spans = [found.span(1) for found in pattern.finditer(bare)]
        bare, hidden = blanked(bare, spans), hidden + spans
    source = blanked(source, sorted(hidden))
    return (_CPP_WORDS.sub(lambda word: word[0].upper(), source) if plain_c else source).encode(
        "latin-1"
    )
