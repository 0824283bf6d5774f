"""Checking a file that the grammar flags again, by its comments, strings and brackets."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, pairwise
from typing import Any

from itemise.core.errors import RefusedError, grammar_fault
from itemise.parsers.language import Grammar, Language, Lexeme

_DIRECTIVE = re.compile(r"\s*#\s*(if|el|endif|define|region|pragma|error|warning)")
_OPEN_QUOTE = re.compile(r"""(?s)(["'])(?:\\.|(?!\1)[^\\\n])*+\n""")
# No language that has a second lexer allows these, whatever its macros do.
_IMPOSSIBLE = re.compile(r"\s=\s+=\s|\w =\s*;")


def pygments_lexer(
    name: str, *, quotes_span_lines: bool = False
) -> Callable[[str], Iterator[Lexeme]]:
    def lex(source: str) -> Iterator[Lexeme]:
        from pygments.lexers import get_lexer_by_name
        from pygments.token import Comment, Error, String

        def kind(token: tuple[int, Any, str]) -> str:
            _, category, text = token
            if category in Comment and category not in Comment.Preproc:
                return "comment"
            if category is Error and text in "'\"":
                return "unclosed"
            return "string" if category in String else ""

        offset = 0
        for what, tokens in groupby(get_lexer_by_name(name).get_tokens_unprocessed(source), kind):
            texts = [text for _, _, text in tokens]
            for text in texts if what == "comment" and texts[0][:2] != "/*" else ["".join(texts)]:
                is_open = what == "unclosed" or (not quotes_span_lines and _OPEN_QUOTE.match(text))
                if what:
                    stop = len(source) if is_open else offset + len(text.rstrip("\n"))
                    yield offset, stop, what == "comment"
                offset += len(text)

    return lex


def blanked(source: str, ranges: Iterable[tuple[int, int]], fill: str = "") -> str:
    """`source` with each range replaced by `fill` and spaces. Line breaks stay."""
    parts: list[str] = []
    done = 0
    for start, stop in ranges:
        if start >= done and stop > start:
            spaces = re.sub(".", " ", source[start:stop])
            parts += (source[done:start], spaces.replace(" ", fill, 1) if fill else spaces)
            done = stop
    return "".join(parts) + source[done:]


class Lexed:
    def __init__(self, lines: list[str], language: Language, grammar: Grammar) -> None:
        assert grammar.lexer is not None
        # If a comment after the last line is not one, something was left open.
        probe = f"{language.comments[0].opener} probe {language.comments[0].closer}".rstrip()
        source = "\n".join([*lines, probe, ""])
        lexemes = sorted(grammar.lexer(source))
        self.closed: list[tuple[int, int]] = []
        self.comment_rows: set[int] = set()
        row = done = 0
        for start, stop, is_comment in lexemes:
            row += source.count("\n", done, start)
            done = start
            if breaks := source.count("\n", start, stop):
                self.closed.append((row, row + breaks))
            elif (
                is_comment and row < len(lines) and source[start:stop].strip() == lines[row].strip()
            ):
                self.comment_rows.add(row)
        self._open_at_end = next((first for first, last in self.closed if last >= len(lines)), None)
        code = blanked(source, (lexeme[:2] for lexeme in lexemes if lexeme[2]))
        # An empty line or a comment ends a statement that a backslash has continued.
        pairs = pairwise(["", *code.split("\n")[: len(lines)]])
        self.code = [line.rstrip() for above, line in pairs if line.strip() or _is_continued(above)]
        self._bare = blanked(code, (lexeme[:2] for lexeme in lexemes if not lexeme[2]), "_")
        unended = {row for first, last in self.closed for row in range(first, last)}
        bare_lines = self._bare.split("\n")[: len(lines)]
        self._depths = _depths(bare_lines, re.compile(grammar.brackets), unended)

    @property
    def fault(self) -> RefusedError | None:
        if self._open_at_end is not None:
            return _broken("a string, comment or bracket is never closed", self._open_at_end)
        depths = self._depths
        if min(depths) < 0:
            row = depths.index(max(depth for depth in depths if depth < 0)) - 1
            return _broken("a bracket or block is closed but not open", row)
        if depths[-1]:
            row = len(depths) - 1 - depths[::-1].index(0)
            return _broken("a bracket or block is never closed", row)
        if found := _IMPOSSIBLE.search(self._bare):
            return _broken("a value is missing", self._bare.count("\n", 0, found.start() + 1))
        return None

    def is_balanced(self, first: int, last: int) -> bool:
        depths = self._depths[first : last + 2]
        return depths[0] == depths[-1] == min(depths)


def _is_continued(line: str) -> bool:
    return (len(line) - len(line.rstrip("\\"))) % 2 == 1


def _broken(cause: str, row: int) -> RefusedError:
    return grammar_fault(row + 1, cause)


def _depths(lines: list[str], brackets: re.Pattern[str], unended: set[int]) -> list[int]:
    """How many brackets are open above each row. Of a `#if`'s branches, one counts.

    The `unended` rows end inside a comment or string, and so end no directive.
    """
    depths = [0]
    branches: list[list[int]] = []
    continued = False
    for row, line in enumerate(lines):
        depth, directive = depths[-1], _DIRECTIVE.match(line)
        if continued:
            pass
        elif not directive:
            depth += sum(1 if found["open"] else -1 for found in brackets.finditer(line))
        elif directive[1] == "if":
            branches.append([depth])
        elif branches and directive[1] == "el":
            branches[-1].append(depth)
            depth = branches[-1][0]
        elif branches and directive[1] == "endif":
            before, *ends = *branches.pop(), depth
            depth = next((end for end in ends if end != before), before)
        depths.append(depth)
        continued = bool(continued or directive) and (line.endswith("\\") or row in unended)
    return depths
