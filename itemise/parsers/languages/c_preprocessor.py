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
    offset = 0
    while found := _PIECE.search(source, offset):
        start, offset = found.span()
        if found["open"] and _is_dead(source, start):
            offset = start + 1  # `#if 0` may hold prose
        else:
            yield start, offset, bool(found["comment"])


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
