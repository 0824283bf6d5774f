"""Parsing a file with the engine that its language needs."""

from functools import partial

from itemise.core.errors import conflict_error
from itemise.parsers.language import Grammar, Language
from itemise.parsers.syntax import Syntax


def parse(
    lines: list[str], language: Language, *, final_newline: bool = True, any_size: bool = False
) -> Syntax:
    if not language.is_document:  # one may well show a conflict, as an example
        _refuse_conflict(lines)
    if isinstance(language.structure, Grammar):
        from itemise.parsers.treesitter.tree import parse_tree

        return parse_tree(lines, language, language.structure, any_size=any_size)
    from itemise.parsers.scanner import ScannedFile

    if not any_size:
        language.size_limit.enforce(lines)
    parse_inner = partial(parse, any_size=True)
    return ScannedFile(lines, language, language.structure, final_newline, parse_inner)


def _refuse_conflict(lines: list[str]) -> None:
    if "=======" not in lines:
        return
    opening = next((row for row, line in enumerate(lines) if line[:8].rstrip() == "<" * 7), None)
    if opening is not None and "=======" in lines[opening:]:
        below = lines[lines.index("=======", opening) :]
        if any(line[:8].rstrip() == ">" * 7 for line in below):
            raise conflict_error(opening + 1)
