"""TOML and INI: each `[table]`, and the large values in it."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from itemise.core.errors import syntax_error
from itemise.core.model import Comment, Role
from itemise.parsers.language import HASH, LARGE_BLOCK, Block, Language, Scanned, broken
from itemise.parsers.lexers import blanked
from itemise.parsers.limits import MAX_NESTING, too_deep

_TOML_TOKEN = re.compile(
    r'''(?s)(?P<comment>#[^\n]*)|"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5}'''
    r"""|"(?:\\.|[^"\\\n])*"|'[^'\n]*'"""
)
# PHP lets a quoted value run over lines; configparser, any value whose next line is indented.
_INI_TOKEN = re.compile(r'(?m)(?P<comment>^[ \t]*[;#].*)|=[ \t]*"[^"]*"[ \t]*(?:;.*)?$')
_INI_ENTRY = re.compile(r"(?m)\[\S.*\]\s*([;#].*)?$|[^\n=:{}]+[=:]|!?[^\s{}]+( \S+)?$")
_HEADER = re.compile(r"\[.*\]")


def _scan(source: str, *, toml: bool) -> Scanned:
    scanned = Scanned()
    for token in (_TOML_TOKEN if toml else _INI_TOKEN).finditer(source):
        (scanned.comments if token["comment"] else scanned.closed).append(token.span())
    code = blanked(source, scanned.comments)
    bare = blanked(code, scanned.closed, "_")
    table = None
    for start, stop in (_toml_entries if toml else _ini_entries)(bare, code):
        text = code[start:stop]
        key = re.split(r"[=:]", text, maxsplit=1)[0].strip()
        scanned.closed.append((start, stop))
        if not (toml or _INI_ENTRY.match(text)):
            raise broken(source, start, "in INI, a line is a [section] or a setting")
        if header := _HEADER.match(text):
            table = Block(start, stop, "block", header[0], top=True)
            scanned.blocks.append(table)
        elif table is None:
            scanned.blocks.append(Block(start, stop, word=key))
        else:
            table.stop = stop
            if key == "name" and table.title.startswith("[["):
                table.title += " " + text.partition("=")[2].strip(" \"'")
            if text.count("\n") + 1 >= LARGE_BLOCK:
                table.children.append(Block(start, stop, "data", key, role=Role.PART))
    # With no header, a .cfg file could be anything, and `;` might not begin a comment in it.
    return scanned if toml or table else replace(scanned, blocks=[])


def _toml_entries(bare: str, code: str) -> Iterator[tuple[int, int]]:
    start = depth = 0
    for mark in re.finditer(r"[\[\]{}\n]", bare):
        depth += (mark[0] in "[{") - (mark[0] in "]}")
        if depth > MAX_NESTING:
            raise too_deep(bare.count("\n", 0, mark.start()))
        if mark[0] == "\n" and depth <= 0 and not _is_in_string(bare, code, mark.end()):
            if text := code[start : mark.start()].strip():
                start = code.index(text, start)
                yield start, start + len(text)
            start = mark.end()
    if depth:
        raise broken(bare, start, "a bracket is never closed")


def _is_in_string(bare: str, code: str, offset: int) -> bool:
    """Whether the first text after `offset` was blanked with no mark of a string's start."""
    text = re.compile(r"\S").search(code, offset)
    return text is not None and bare[text.start()] == " "


def _ini_entries(bare: str, code: str) -> Iterator[tuple[int, int]]:
    entry, margin = None, 0
    for line in re.finditer(r"(?m)^([ \t]*)\S(?:.*\S)?", code):
        is_header = entry and code[entry[0]] == "["
        continues = len(line[1]) > margin and not is_header
        if entry and (continues or bare[line.end(1)] == " " or code[entry[1] - 1] == "\\"):
            entry = entry[0], line.end()
            continue
        if entry:
            yield entry
        entry, margin = (line.end(1), line.end()), len(line[1])
    if entry:
        yield entry


class _Tomllib:
    def validate(self, source: str) -> None:
        self.fingerprint(source)

    def fingerprint(self, source: str) -> object:
        try:
            return repr(tomllib.loads(source))
        except tomllib.TOMLDecodeError as error:
            cause, _, place = str(error).rpartition(" (at ")
            line = re.match(r"line (\d+)", place)
            raise syntax_error(cause, int(line[1]) if line else None) from None


TOML = Language(
    name="toml",
    comments=(HASH,),
    structure=partial(_scan, toml=True),
    head_pragma=r"^#:",
    plain="Settings",
    validator=_Tomllib(),
)
# PHP rejects some comments that begin with #.
INI = replace(
    TOML,
    name="ini",
    comments=(Comment(";"), HASH),
    structure=partial(_scan, toml=False),
    validator=None,
)
