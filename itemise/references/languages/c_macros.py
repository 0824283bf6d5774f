"""Blanking the macros that decorate C and C++ declarations, so that the grammar can read those.

The outline's own rewriting is more thorough, but it drops types and parameters.
"""

import re
from collections.abc import Iterator

from itemise.parsers.languages.c_preprocessor import DIRECTIVE, lex, unused_branches
from itemise.parsers.lexers import blanked

_MACRO = r"(?:_*[A-Z][A-Z0-9_]+\b|__(?:attribute__|declspec)\b)"
_BRACKETS = r"\((?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+\)"
_ARGUMENTS = rf"(?:[ \t]*{_BRACKETS})?"
_NO_FUNCTION = r"(?:if|else|while|for|do|switch|case|return|throw|sizeof|constexpr)\b"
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
        rf"\)\s*(?:const\s+)?({_MACRO}{_ARGUMENTS})(?=\s*\{{)",
        # int pay() CHECKED NONNULL((1));  but not a cast, or the body of an `if`
        rf"(?:\boperator\W{{1,3}}?|\b(?!{_NO_FUNCTION})\w++|\))\s*{_BRACKETS}\s*(?:const\s+)?"
        rf"((?:{_MACRO}{_ARGUMENTS}\s*){{1,4}})(?=;|=\s*(?:default|delete|0)\s*;|override\b)",
        # int (WINAPI *pay)(
        rf"\(\s*({_MACRO})\s*\*\s*\w+\s*\)\s*\(",
        # The grammar joins this `::` to the `template <...>` above it.
        r"^[ \t]*(::)(?=std\b)",
        # BEGIN_DECLARATIONS, alone on its line
        rf"^({_MACRO}{_ARGUMENTS})[ \t]*\n(?=\s*\n|\s*\}}|\Z)",
    )
]
# for_each_card(card, cards) {  which is read as a call, with a `;` put after it
_LOOP = re.compile(rf"(?im)^[ \t]+\w*for_?each\w*\s*{_BRACKETS}\n*([ \t])(?=\s*[{{\w])")
# va_arg(list, const char *)  where the type is read as a number
_CALL = re.compile(
    rf"\busing\b[^;]*|(?:(?:=|\breturn\b)\s*(?!{_NO_FUNCTION})\w+|\bva_arg)\s*(?=({_BRACKETS}))"
)
_TYPE_ARGUMENT = re.compile(
    r"(?<=,)\s*((?:(?:const|struct|union|enum|unsigned|signed|long|short|char|float|double|bool"
    r"|int|s?size_t|u?int(?:\d+|ptr)_t)\b[\w ]*|\w+ *\*)[* ]*)(?=[,)])"
)
_AFTER_STRING = re.compile(r"[ \t]+([A-Z_]\w*)(?=\s*[,);])")  # "%" PRIu64
_CPP_WORDS = re.compile(r"\b(?:new|delete|class|this|template|private|public|try|namespace)\b")


def undecorated(data: bytes, *, plain_c: bool) -> bytes:
    source = data.decode("latin-1")  # so that offsets are in bytes
    lexemes = list(lex(source))
    bare = blanked(source, (lexeme[:2] for lexeme in lexemes))
    directives = list(DIRECTIVE.finditer(bare))
    hidden = unused_branches(bare)
    bare = blanked(bare, sorted([*hidden, *(found.span() for found in directives)]))
    hidden += [found.span() for found in directives if found[1] != "define"]
    for pattern in _DECORATIONS:
        spans = [found.span(1) for found in pattern.finditer(bare)]
        bare, hidden = blanked(bare, spans), hidden + spans
    after = (_AFTER_STRING.match(bare, end) for _, end, is_comment in lexemes if not is_comment)
    hidden += [found.span(1) for found in after if found]
    types = list(_type_arguments(bare))
    letters = list(blanked(source, sorted(hidden + types)))
    for start, _ in types:
        letters[start] = "0"
    for loop in _LOOP.finditer(bare):
        letters[loop.start(1)] = ";"
    source = "".join(letters)
    return (_CPP_WORDS.sub(lambda word: word[0].upper(), source) if plain_c else source).encode(
        "latin-1"
    )


def _type_arguments(bare: str) -> Iterator[tuple[int, int]]:
    for call in (found for found in _CALL.finditer(bare) if found[1]):
        for found in _TYPE_ARGUMENT.finditer(bare, *call.span(1)):
            before = bare[call.start(1) + 1 : found.start()]
            # Not a lambda's parameter, or a template's argument.
            if before.count("(") == before.count(")") and "<" not in before:
                yield found.span(1)
