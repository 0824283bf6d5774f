"""SQL: each statement, and each named query of a WITH clause."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache

from sqlparse.engine import StatementSplitter
from sqlparse.lexer import tokenize

from itemise.core.errors import RefusedError
from itemise.core.model import Comment
from itemise.parsers.hazards import CELLS, NAMED_QUERIES
from itemise.parsers.language import NEVER, STARS, Block, Language, Offsets, Scanned, broken
from itemise.parsers.languages.sql_batches import without_semicolons
from itemise.parsers.lexers import blanked
from itemise.parsers.limits import SizeLimit

_TOKEN = (
    r"(?sm)(?P<comment>--[^\n]*|%s)|(?P<block>/\*)"
    r"|(?P<text>%s|(?<!\w)[eE]'(?:\\.|[^'\\])*'|\"[^\"]*\"|`[^`]*`|"
    r"\{\{(?:(?!\{\{).)*?\}\}|\{[%%#](?:(?!\{[%%#]).)*?[%%#]\}"
    r"|(?<![\w$])(?P<tag>\$(?:[^\W\d]\w*)?\$).*?(?P=tag))"
    r"|(?P<copy>(?i:\bfrom\s+stdin\b)[^;\n]*(?:;|$)).*?^\\\.$"
    r"|(?P<command>^[ \t]*(?:\\[^\n]*|\.[a-z]+\b[^\n]*"
    r"|(?i:delimiter) +(?P<delimiter>\S+)|(?i:go)|/)[ \t]*$)"
    r"|(?P<open>['\"`]|(?<![\w$])\$(?:[^\W\d]\w*)?\$(?!\s*$\n*\Z))"
)
# Dialects disagree about a backslash before a quote, about `#` and about square brackets.
_STANDARD = r"(?<!\b[eE])'[^']*'"
_ESCAPING = r"'(?:\\.|[^'\\])*'"
_DIALECTS = (
    (r"^#(?: [^\n]*)?$", _STANDARD),
    (r"^#(?: [^\n]*)?$", _ESCAPING),
    (r"#[^\n]*", _ESCAPING),
    (NEVER, rf"{_STANDARD}|\[[^\]\n]*\]"),
)
_ROUTINE = re.compile(
    r"(?i)(create|alter)\s+(or\s+\w+\s+)?(proc|function|trigger|package|type\s+body)"
)
_END_OF_BATCH = re.compile(r"(?im)^[ \t]*(go|/)[ \t]*$")
_TEMPLATE_LINE = re.compile(r"(?m)^[ \t]*(?:\{%[^%]*%\}|\{\{\s*config\b[^}]*(?:\}[^}]+)*\}\})")
_WORD = re.compile(
    r"(?i)(?:end\s+(?:if|loop|while|case|for)|create\s+or\s+replace|if\s+(?:not\s+)?exists)\b"
    r"|[.@]?\w+|\S"
)
_NAME = r"""(?:[\w$#@]+|"[^"]*"|`[^`]*`|\[[^\]]*\])"""
_QUALIFIED = rf"{_NAME}(?:\.{_NAME})*"
_NOISE = r"(?:or replace|or alter|if not exists|if exists|only|temp|temporary|unique|concurrently)"
_SUBJECTS = re.compile(
    rf"(?i)((?:create|alter|drop|comment on)(?: {_NOISE}| definer ?= ?\S+)*"
    r"(?: materialized| foreign| constraint| virtual| event| text search)?"
    r" \w+(?: class| family| body)?"
    rf"|insert(?: \w+){{0,2}}? into|delete from|merge into|update|copy|call|truncate(?: table)?)"
    rf"(?: {_NOISE})* ({_QUALIFIED})"
)
_FROM = re.compile(rf"(?i)\b(from|on(?: table| function)?) ({_QUALIFIED})")
_CTE = re.compile(
    rf"(?i)(?:\bwith(?:\s+recursive)?|,)\s*({_NAME})\s*(?:\([^()]*\)\s*)?as\s*(?:(?:not\s+)?materialized\s*)?\("
)
_USE = re.compile(
    rf"(?i)\b(?:from|join|into|update|references|call|exec|function|procedure)\s+({_QUALIFIED})|({_QUALIFIED})\s*\("
)


def _scan(source: str) -> Scanned:
    readings: list[tuple[Scanned, str, list[Offsets]]] = []
    refusals = []
    for dialect in _DIALECTS:
        # Both readings of a backslash are heeded, and the others only if those fail.
        if not readings or (dialect == _DIALECTS[1] and "\\'" in source):
            try:
                scanned, bare = _read(source, dialect)
                readings.append((scanned, bare, list(_split(bare))))
            except RefusedError as error:
                refusals.append(error)
    if not readings:
        raise refusals[0]
    scanned, bare, statements = readings[0]
    for other, _, _ in readings[1:]:
        scanned.closed += other.closed
    code = blanked(source, scanned.comments)
    untemplated = blanked(code, (found.span() for found in _TEMPLATE_LINE.finditer(code)))
    statements = list(without_semicolons(statements, bare, code))
    scanned.blocks = [
        _statement(untemplated, bare, *each) for each in _whole_routines(statements, code)
    ]
    last = scanned.blocks[-1] if scanned.blocks else None
    if last and bare[last.stop - 1] != ";" and last.title.lower().startswith("create"):
        scanned.closed.append((last.start, len(source) + 1))  # SQLite would store what follows
    _cover_the_rest(scanned, code)
    _link(scanned, code)
    return scanned


def _whole_routines(statements: list[Offsets], code: str) -> Iterator[Offsets]:
    """Where `GO` or `/` ends a batch, a routine runs up to it, whatever semicolons it holds."""
    ends, done = [found.end() for found in _END_OF_BATCH.finditer(code)], 0
    for start, stop in statements:
        if start >= done:
            if _ROUTINE.match(code, start) and ends and ends[-1] >= stop:
                stop = ends[bisect_left(ends, stop)]
            done = stop
            yield start, stop


def _read(source: str, dialect: tuple[str, str]) -> tuple[Scanned, str]:
    """Also gives the source with only its bare words and punctuation, for sqlparse to split."""
    scanned, pattern = Scanned(), re.compile(_TOKEN % dialect)
    parts: list[str] = []
    offset, delimiter = 0, ";"
    while token := pattern.search(source, offset):
        start, stop = token.span()
        fill = "_"
        if token["open"] and token["open"] == delimiter:
            fill = ";"
        elif token["open"]:
            raise broken(source, start, "a string is never closed")
        elif token["block"]:
            stop = _end_of_comment(source, start)
        elif token["text"] and token["tag"] == delimiter:
            stop, fill = start + len(delimiter), ";"
        if token["comment"] or (token["block"] and source[start + 2] not in "!+"):
            scanned.comments.append((start, stop))
            fill = ""
        else:
            scanned.closed.append((start, stop))
        piece = blanked(source[start:stop], [(0, stop - start)], fill)
        if token["copy"] or token["command"]:
            piece = blanked(source[start : stop - 1], [(0, stop - start - 1)]) + ";"
        parts += (_with_semicolons(source[offset:start], delimiter), piece)
        offset, delimiter = stop, token["delimiter"] or delimiter
    return scanned, "".join(parts) + _with_semicolons(source[offset:], delimiter)


def _end_of_comment(source: str, start: int) -> int:
    """PostgreSQL nests comments and MySQL does not. The longer reading is the safe one."""
    depth, first = 0, 0
    for mark in re.compile(r"/\*|\*/").finditer(source, start):
        depth += 1 if mark[0] == "/*" else -1
        first = first or (mark.end() if mark[0] == "*/" else 0)
        if not depth:
            return mark.end()
    if not first:
        raise broken(source, start, "a comment is never closed")
    return first


def _with_semicolons(text: str, delimiter: str) -> str:
    """Under MySQL's `DELIMITER //`, only that ends a statement."""
    if delimiter == ";":
        return text
    words = re.sub(r"(?i)\b(begin|declare|end)\b|;", lambda found: "_" * len(found[0]), text)
    return words.replace(delimiter, ";".rjust(len(delimiter)))


def _split(bare: str) -> Iterator[Offsets]:
    """sqlparse knows which semicolons end a statement. Its slow lexer sees each word once."""
    words = list(_WORD.finditer(bare))
    classify = cache(lambda word: (next(iter(tokenize(word)))[0], word))  # type: ignore[no-untyped-call]
    done = 0
    for statement in StatementSplitter().process(classify(word[0]) for word in words):  # type: ignore[no-untyped-call]
        own = words[done : done + len(statement.tokens)]
        done += len(own)
        start, stop = next((word.start() for word in own if word[0] != ";"), -1), own[-1].end()
        if start >= 0:
            if bare.count("(", start, stop) != bare.count(")", start, stop):
                raise broken(bare, start, "this statement's brackets do not match")
            yield start, stop


def _statement(code: str, bare: str, start: int, stop: int) -> Block:
    text = " ".join(code[start : min(stop, start + 1000)].split())
    queries = list(_queries(code, bare, start, stop))
    if subject := _SUBJECTS.match(text):
        verb = re.sub(rf"(?i) {_NOISE}\b| definer ?= ?\S+", "", subject[1])
        word = _unquoted(subject[2])
        block = Block(start, stop, "statement", f"{verb} {word}", word)
    elif verb_only := re.match(
        r"(?i)select|with|grant|revoke|do|begin|declare|values|explain", text
    ):
        main = code[queries[-1].stop : stop] if queries else code[start:stop]
        source = _FROM.search(" ".join(main.split()))
        verb = "select" if queries and source else verb_only[0]
        title = (
            f"{verb.lower()} {source[1].lower()} {_unquoted(source[2])}"
            if source
            else text.rstrip(" ;")[:60]
        )
        block = Block(start, stop, "statement", title, least_lines=1 if source else 2)
    else:
        block = Block(start, stop, "statement", text.rstrip(" ;")[:60], least_lines=2)
    block.title = block.title or "template"
    for query in queries:
        # SQLite and SQL Server store a definition's text, comments and all.
        query.markable = not text.lower().startswith(("create", "alter"))
    block.children = queries
    return block


def _queries(code: str, bare: str, start: int, stop: int) -> Iterator[Block]:
    opening = re.compile(r"(?i)\bwith\b").search(bare, start, stop)
    found = opening and _CTE.match(code, opening.start(), stop)
    while found:
        depth, end = 1, stop
        for bracket in re.compile(r"[()]").finditer(bare, found.end(), stop):
            depth += 1 if bracket[0] == "(" else -1
            if not depth:
                end = bracket.end()
                break
        # A query takes whole lines, though `), next as (` shares one with the query before.
        first = code.rfind("\n", 0, found.start(1)) + 1
        last = (
            end if not code[end : code.index("\n", end)].strip(" \t,") else code.rfind("\n", 0, end)
        )
        if first < last:
            name = _unquoted(found[1])
            yield Block(max(first, start), last, "query", f"with {name}", name, least_lines=2)
        comma = re.compile(r"\s*(?=,)").match(code, end)
        found = comma and _CTE.match(code, comma.end(), stop)


def _cover_the_rest(scanned: Scanned, code: str) -> None:
    """`GO`, `/` and psql's commands are no statements, but they stay with the one above."""
    blocks: list[Block] = []
    offset = 0
    for block in (*scanned.blocks, Block(len(code), len(code))):
        if text := code[offset : block.start].strip():
            start = code.index(text, offset)
            ending = re.match(r"(?i)(go|/|;)[ \t]*(?=\n|$)", text)
            if ending and blocks:
                blocks[-1].stop = start + ending.end()
            if not (ending and blocks) or ending.end() < len(text):
                blocks.append(Block(start, start + len(text)))
        blocks.append(block)
        offset = block.stop
    scanned.blocks = blocks[:-1]


def _link(scanned: Scanned, code: str) -> None:
    created = (
        b for b in reversed(scanned.blocks) if b.word and b.title.lower().startswith("create")
    )
    defined = {block.word.lower(): block for block in created}
    for block in scanned.blocks:
        local = {query.word.lower(): query for query in block.children}
        for use in _USE.finditer(code, block.start, block.stop):
            name = _unquoted(use[1] or use[2]).lower()
            if target := local.get(name) or defined.get(name):
                scanned.calls.append((use.start(), target))


def _unquoted(name: str) -> str:
    return re.sub(r'["`\[\]]', "", name)


SQL = Language(
    name="sql",
    comments=(Comment("--"), STARS),
    structure=_scan,
    size_limit=SizeLimit(3_500_000),
    pragma=r"noqa|sqlfluff:|name: |\+(goose|migrate)|migrate:|changeset |Name: .*; Type: ",
    unsafe_in_label=r"\*/|/\*|['\"`;$]|noqa",
    opens_with_children=True,
    members="Statements",
    hazards=(NAMED_QUERIES, CELLS),
)
