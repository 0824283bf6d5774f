"""The comments and quoted text of a shell script. Pygments misreads too many real ones."""

import re
from collections.abc import Iterator

from itemise.parsers.language import Lexeme

_EXPANSIONS = r"\\.|\$\(\(|\$\(|\$\{|`"
_CODE = re.compile(
    rf"""(?s){_EXPANSIONS}|\$'(?:\\.|[^'\\])*'?|'[^']*'?|"|(?<![^\s;&|()])#[^\n]*|<<<|\(\(|[()\n]"""
    r"""|<<-?[ \t]*(?P<word>(?:\\.|"[^"\n]*"|'[^'\n]*'|[^\s;&|<>()])+)"""
    r"|(?<![^\s;&|(])(?:case(?=\s+\S+.*?\sin\s)|esac)(?![\w=-])"
)
_TOKENS = {
    '"': re.compile(rf'(?s){_EXPANSIONS}|"'),
    "${": re.compile(rf"""(?s){_EXPANSIONS}|["}}]|'[^'\n"]*'|'["]'"""),
    "`": re.compile(r"(?s)\\.|`"),
    "((": re.compile(r"[()]"),
}
_CLOSERS = {'"': '"', "${": "}", "`": "`", "$(": ")", "(": ")", "((": ")", "case": "esac"}


def lex(source: str) -> Iterator[Lexeme]:
    """Everything inside an expansion counts as text, since no marker goes there."""
    stack: list[str] = []
    heredocs: list[re.Match[str]] = []
    brackets: list[int] = []
    offset = start = 0
    while token := _TOKENS.get(stack[-1] if stack else "", _CODE).search(source, offset):
        text, offset = token[0], token.end()
        start = start if stack else token.start()
        if stack and text == _CLOSERS[stack[-1]]:
            stack.pop()
        elif text in ("((", "$((") and _is_arithmetic(source, offset):
            stack += ("((", "((")
        elif text == "(" and stack and stack[-1] == "((":
            stack.append("((")
        elif text in ("((", "$(("):
            stack += ("$(", "(") if stack or text == "$((" else ()
        elif text in _CLOSERS and (stack or text not in ("(", "case")):
            stack.append(text)
        elif token.lastgroup == "word":
            heredocs.append(token)
        elif text == "\n" and heredocs:
            offset = _end_of_heredocs(source, offset, heredocs)
            heredocs = []
        if not stack and source[start:offset] not in ("\n", "(", ")", "((", "case", "esac"):
            yield start, offset, text[0] == "#"
        elif not stack and text[0] == "(":
            brackets += [start] * len(text)
        elif not stack and text == ")":
            del brackets[-1:]  # a case's pattern closes one that was never opened
    if stack or brackets:
        yield start if stack else brackets[-1], len(source), False


def _is_arithmetic(source: str, offset: int) -> bool:
    """`((` may also open two subshells."""
    return bool(re.compile(r"(?:[^()]|\((?:[^()]|\([^()]*\))*\))*+\)\)").match(source, offset))


def _end_of_heredocs(source: str, offset: int, heredocs: list[re.Match[str]]) -> int:
    for heredoc in heredocs:
        word = re.escape(re.sub(r"""["'\\]""", "", heredoc["word"]))
        tabs = r"\t*" * heredoc[0].startswith("<<-")
        end = re.compile(rf"(?m)^{tabs}{word}$").search(source, offset)
        offset = end.end() if end else len(source)
    return offset
