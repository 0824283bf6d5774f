"""Markdown and MDX, by heading."""

import re
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from markdown_it import MarkdownIt

from itemise.parsers.labels import doc_summary
from itemise.parsers.language import Scanned
from itemise.parsers.languages.documents import document, heading, line_starts, nested

_FRONT_MATTER = re.compile(r"(?s)(---|\+\+\+)[ \t]*\n(?=\S).*?\n(\1|\.\.\.)[ \t]*\n")
_HEADING_ID = re.compile(r"\s*\\?\{(#[^{}]*|/\*.*\*/)\}$")
_INDENT_IN_TAG = re.compile(r"(?m)^[ \t]+(?=#|```|~~~)")
_LONGEST_INLINE = 600


class Heading(NamedTuple):
    row: int
    level: int
    title: str
    summary: str


@cache
def _parser(*, mdx: bool) -> MarkdownIt:
    """In MDX, an indent makes no block of code, and a tag does not hide the Markdown inside it."""
    parser = MarkdownIt("commonmark").enable("table")
    parser.core.ruler.disable("inline")
    return parser.disable(["code", "html_block"]) if mdx else parser


@cache
def _inline_parser() -> MarkdownIt:
    return MarkdownIt("commonmark")


def headings(text: str, *, mdx: bool = False) -> Iterator[Heading]:
    """Those in a quotation or a list belong to it, and are left out."""
    text = _INDENT_IN_TAG.sub("", text) if mdx else text
    tokens = _parser(mdx=mdx).parse(text.replace("\r", " "))
    for index, token in enumerate(tokens):
        if token.type == "heading_open" and not token.level and token.map:
            title = _plain(_HEADING_ID.sub("", tokens[index + 1].content[:_LONGEST_INLINE]))
            below = tokens[index + 3 : index + 5]
            has_prose = below and below[0].type == "paragraph_open" and below[1].content[:2] != "[!"
            summary = doc_summary(_plain(below[1].content[:_LONGEST_INLINE])) if has_prose else ""
            yield Heading(token.map[0], int(token.tag[1]), title, summary)


def _plain(inline: str) -> str:
    # A link's definition is elsewhere in the file, so its reference would be left as text.
    inline = re.sub(r"(?<![`\w!])\[([^\[\]]+)\]\[[^\[\]]*\]", r"\1", inline)
    parts = _inline_parser().parseInline(inline)[0].children or []
    words = (
        " "
        if part.type.endswith("break")
        else part.content * (part.type in ("text", "code_inline"))
        for part in parts
    )
    return "".join(words).strip() or " ".join(p.content for p in parts if p.type == "image")


def _scan(source: str, *, mdx: bool) -> Scanned:
    matter = _FRONT_MATTER.match(source)
    body = "\n" * matter[0].count("\n") + source[matter.end() :] if matter else source
    starts = line_starts(source.split("\n"))
    found = headings(body, mdx=mdx)
    return nested(source, ((h.level, heading(starts[h.row], h.title, h.summary)) for h in found))


MARKDOWN = document("markdown", partial(_scan, mdx=False))
MDX = document("mdx", partial(_scan, mdx=True))
