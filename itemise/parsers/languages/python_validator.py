"""Checking a file's syntax with Python, or with libcst if it is newer than the interpreter."""

import ast
import io
import re
import symtable
import tokenize
import warnings
from contextlib import suppress
from typing import TYPE_CHECKING

from itemise.core.errors import RefusedError, syntax_error
from itemise.parsers.limits import SizeLimit

if TYPE_CHECKING:
    import libcst

# PEP 263. tokenize.detect_encoding cannot say that nothing was declared.
_CODING = re.compile(rb"(?:[ \t\f]*(?:#.*)?\r?\n)??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)")
_NEWER_LIMIT = SizeLimit(1_000_000)  # libcst needs more memory than Python does
_PIECE = 100_000  # characters
_LIKELY_STATEMENT = re.compile(r"\n(?=(?!el(?:se|if)\b|except\b|finally\b)[A-Za-z_@])")


def declared_encoding(data: bytes) -> str | None:
    if not _CODING.match(data):
        return None
    head = io.BytesIO(data[:4096].decode("ascii", "ignore").encode())
    try:
        return tokenize.detect_encoding(head.readline)[0]
    except SyntaxError as error:
        raise RefusedError(f"has a coding line that Python rejects ({error.msg})") from None


class PythonValidator:
    def validate(self, source: str) -> None:
        """Valid modules make a valid one when joined, and a piece needs far less memory."""
        start, size = 0, _PIECE
        while start < len(source):
            border = _LIKELY_STATEMENT.search(source, start + size)
            stop = border.end() if border else len(source)
            if _is_valid(source[start:stop]):
                start, size = stop, _PIECE
            elif border:  # which may lie inside a statement
                size = 2 * (stop - start)
            else:
                _parse("\n" * source.count("\n", 0, start) + source[start:])
                return

    def fingerprint(self, source: str) -> object:
        module = _parse(source)
        if isinstance(module, ast.AST):
            return [_describe(node) for node in ast.walk(module)]
        return _tokens(module)


def _is_valid(source: str) -> bool:
    """This parses without making the tree's objects. It is stricter, so it may only pass a file."""
    with suppress(SyntaxError, RecursionError, MemoryError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        symtable.symtable(source, "", "exec")
        return True
    return False


def _parse(source: str) -> "ast.Module | libcst.Module":
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(source)
    except RecursionError:
        raise RefusedError("is nested too deeply for Python to compile") from None
    except MemoryError:  # which the parser raises for deep nesting too
        cause = "needs more memory than there is, or is nested too deeply for Python to compile"
        raise RefusedError(cause) from None
    except SyntaxError as error:
        refusal = syntax_error(error.msg, error.lineno)

    try:
        _NEWER_LIMIT.enforce(source.split("\n"))
    except RefusedError as error:
        cause = f"{refusal.cause}; if it is newer Python, it {error.cause}"
        raise RefusedError(cause, refusal.line, error.code) from None

    import libcst

    try:
        return libcst.parse_module(source)
    except (libcst.ParserSyntaxError, SyntaxError, RecursionError, libcst.CSTLogicError):
        raise refusal from None


def _describe(node: ast.AST) -> tuple[object, ...]:
    values = (value for _, value in ast.iter_fields(node) if not isinstance(value, ast.AST))
    return type(node), *(len(value) if isinstance(value, list) else value for value in values)


def _tokens(module: "libcst.Module") -> list[object]:
    import libcst

    trivia = (libcst.EmptyLine, libcst.TrailingWhitespace, libcst.BaseParenthesizableWhitespace)
    found: list[object] = []
    pending: list[libcst.CSTNode] = [module]
    while pending:
        node = pending.pop()
        children = [child for child in node.children if not isinstance(child, trivia)]
        value = getattr(node, "value", None)
        found.append((type(node), len(children), value if isinstance(value, str) else None))
        pending.extend(children)
    return found
