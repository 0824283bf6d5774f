"""Reading C and C++ without running the preprocessor."""

import re
from collections.abc import Iterator
from itertools import pairwise

from itemise.parsers.language import Lexeme
from itemise.parsers.lexers import blanked

_PIECE = re.compile(
    r"(?P<comment>//(?:\\\n|[^\n])*|/\*.*?(?:\*/|\Z))"
    r"|(?:(?<=#error)|(?<=#warning)|(?<=# error)|(?<=#pragma mark)|(?<=#include <))"
    r"(?:\\\n|[^\n/]|/(?![*/]))+"
    r'|\b(?:u8|[uUL])?R"(?P<end>[^\s()\\]{0,16})\(.*?(?:\)(?P=end)"|\Z)'
    r"""|"(?:\\.|[^"\\\n])*"|(?<![0-9a-fA-F])'(?:\\.|[^'\\\n])*'|(?P<open>".*)""",
    re.DOTALL | re.MULTILINE,
)
DIRECTIVE = re.compile(r"(?m)^[ \t]*#[ \t]*(\w*)((?:.*\\\n)*.*)")


def lex(source: str) -> Iterator[Lexeme]:
    """A branch that cannot be compiled with its neighbour counts as text."""
    lexemes = list(pieces(source))
    yield from lexemes
    if any(source.count(opener) != source.count(closer) for opener, closer in ("{}", "()")):
        bare = with_comments_joined(blanked(source, (each[:2] for each in lexemes)), lexemes)
        yield from ((start + 1, stop - 1, False) for start, stop in rival_branches(bare))


def pieces(source: str) -> Iterator[Lexeme]:
    offset = 0
    while found := _PIECE.search(source, offset):
        start, offset = found.span()
        if found["open"] and _is_dead(source, start):
            offset = start + 1  # `#if 0` may hold prose
        else:
            yield start, offset, bool(found["comment"])


def with_comments_joined(bare: str, lexemes: list[Lexeme]) -> str:
    """A line break inside a comment does not end a directive."""
    parts: list[str] = []
    done = 0
    for start, stop, is_comment in lexemes:
        if is_comment and "\n" in bare[start:stop]:
            parts += (bare[done:start], " " * (stop - start))
            done = stop
    return "".join(parts) + bare[done:]


def rival_branches(bare: str) -> list[tuple[int, int]]:
    """Brackets may balance only without a `#if 0`, or one of two `#if`s that open the same."""
    unused = unused_branches(bare)
    lone: list[tuple[int, int, bool]] = []  # each `#if` that has no `#else`, and if it is `#if 0`
    opened: list[re.Match[str] | None] = []
    for directive in DIRECTIVE.finditer(bare):
        if directive[1].startswith("if"):
            opened.append(directive)
        elif directive[1].startswith("el") and opened:
            opened[-1] = None
        elif directive[1] == "endif" and opened and (first := opened.pop()):
            lone.append((first.end(), directive.start(), first[2].strip() == "0"))
    code = blanked(bare, sorted([*unused, *(found.span() for found in DIRECTIVE.finditer(bare))]))
    excess, rivals, previous = _excess(code), [], 0
    for start, stop, is_dead in lone:
        own = _excess(code[start:stop])
        if is_dead and _excess(bare[start:stop]):
            rivals.append((start, stop))
        elif own and own == previous and own * excess > 0:
            rivals.append((start, stop))
            excess -= own
        previous = own or previous
    return rivals


def _excess(code: str) -> int:
    return sum(map(code.count, "{(")) - sum(map(code.count, "})"))


def _is_dead(source: str, offset: int) -> bool:
    conditionals = re.findall(r"(?m)^[ \t]*#[ \t]*(if +0\b|if|el|endif)", source[:offset])
    return bool(conditionals) and conditionals[-1].endswith("0")


def unused_branches(bare: str) -> list[tuple[int, int]]:
    """Where the branches of a `#if` each hold part of one declaration, all but one of them."""
    unused: list[tuple[int, int]] = []
    open_chains: list[list[re.Match[str]]] = []
    for directive in DIRECTIVE.finditer(bare):
        if directive[1].startswith("if"):
            open_chains.append([directive])
        elif directive[1].startswith("el") and open_chains:
            open_chains[-1].append(directive)
        elif directive[1] == "endif" and open_chains:
            chain = [*open_chains.pop(), directive]
            branches = [(one.end(), other.start()) for one, other in pairwise(chain)]
            if chain[0][2].strip() == "0" and not _is_whole(bare, branches[0], unused):
                unused.append(branches.pop(0))
            partial = [each for each in branches if not _is_whole(bare, each, unused)]
            if partial and len(branches) > 1:
                unused += [each for each in branches if each != partial[0]]
    return sorted(unused, key=lambda span: (span[0], -span[1]))


def _is_whole(bare: str, branch: tuple[int, int], unused: list[tuple[int, int]]) -> bool:
    start, stop = branch
    inner = sorted((first - start, last - start) for first, last in unused if first >= start)
    code = DIRECTIVE.sub("", blanked(bare[start:stop], inner)).strip()
    balanced = all(code.count(opener) == code.count(closer) for opener, closer in ("{}", "()"))
    return balanced and (not code or code[-1] in ";}")
