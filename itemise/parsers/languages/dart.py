"""Dart."""

from itemise.parsers.hazards import CELLS, opens_own_file
from itemise.parsers.language import SLASHES, STARS, Grammar, Language, Padding
from itemise.parsers.limits import SizeLimit
from itemise.parsers.nesting_lexer import nesting_lexer

_OPENERS = r"/\*|(?:(?<![\w$])r)?(?:'{3}|\"{3}|['\"])"


def _tokens_in(opener: str) -> str:
    if not opener:
        return rf"//.*|\A#!.*|(?P<open>{_OPENERS})"
    if opener.endswith("{"):
        return rf"//.*|(?P<open>{_OPENERS}|[{{])|(?P<close>[}}])"
    if opener == "/*":
        return r"(?P<open>/\*)|(?P<close>\*/)"
    quote = opener.removeprefix("r")
    escapes = r"\\.|(?P<open>\$\{)|" * (quote == opener)
    return rf"{escapes}(?P<close>{quote})" + r"|(?P<lost>\n)" * (len(quote) == 1)


_OPENS_ITSELF = opens_own_file(
    path=r"Platform\.script(?:\.path)?",
    wrappers="File|fromUri|toFilePath",
    reads=r"PATH\s*\.(?:readAs|open)",
)
_TOOLS = r"ignore(?:_for_file)?:|dart format |coverage:ignore|@dart ?=|#(?:end)?docregion"

DART = Language(
    name="dart",
    comments=(SLASHES, STARS),
    structure=Grammar(
        "tree_sitter_dart:language",
        queries=("dart",),
        top_kinds=("class", "enum", "trait", "impl"),
        receivers=("this",),
        implicit_receiver=True,
        lexer=nesting_lexer(_tokens_in, comment=r"/[/*]|#!"),
    ),
    pragma=_TOOLS,
    next_line_pragma=r"// *ignore:",
    head_pragma=r"@dart ?=|ignore_for_file:|dart format width|coverage:ignore-file",
    unsafe_in_label=rf"\*/|/\*|{_TOOLS}|\b(?:TODO|FIXME|HACK|UNDONE)\b",
    detached_doc=r"///(?!/)|/\*\*(?![*/])",
    size_limit=SizeLimit(1_500_000),
    padding=Padding(1, 1, after_import=1, before_comment=False),
    hazards=(_OPENS_ITSELF, CELLS),
)
