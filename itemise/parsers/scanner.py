"""Languages whose sections are blocks that a small scanner finds: styles, markup, SQL, settings."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, groupby

from itemise.core.errors import RefusedError, grammar_fault
from itemise.core.message_codes import Code
from itemise.core.model import Span
from itemise.core.strings import one_line, without_brackets
from itemise.parsers.labels import comment_summary, safe_label
from itemise.parsers.language import Block, Language, Scanned
from itemise.parsers.lexers import blanked
from itemise.parsers.lines import Extent, Lines, runs_of
from itemise.parsers.outline import Detail, LabelWidth, Outline, make_outline
from itemise.parsers.syntax import Syntax
from itemise.parsers.top_level import Statement, with_unread

# A marker round each of so many one-line blocks in a row would bury them.
_LONG_RUN = 10
_TEMPLATE_LINE = re.compile(r"\s*\{[{%].*[%}]\}\s*$")
_MOST_RESCANNED = 2_000_000  # characters, after which the rest of a broken file is given up


def _scan_leniently(
    lines: list[str], scan: Callable[[str], Scanned], stand_ins: dict[int, str]
) -> tuple[Scanned, str, set[int], RefusedError | None]:
    """Blanks each row that the scanner blames. Also gives the text, those rows and the fault."""
    lines = [stand_ins.get(row, line) for row, line in enumerate(lines)]
    unread, scanned = set(stand_ins), 0
    first_fault = grammar_fault(min(unread) + 1, "a tag is missing here") if unread else None
    while True:
        source = "\n".join(lines) + "\n"
        try:
            return scan(source), source, unread, first_fault
        except RefusedError as fault:
            filled = [row for row, line in enumerate(lines) if line.strip()]
            if fault.code is not Code.SYNTAX_ERROR or not filled:
                raise
            first_fault, scanned = first_fault or fault, scanned + len(source)
            blamed = max(0, bisect_right(filled, (fault.line or len(lines)) - 1) - 1)
        # The line of a template's tag derails a scanner further down, where it is not to blame.
        rows = [row for row in filled if _TEMPLATE_LINE.match(lines[row])] or [filled[blamed]]
        if scanned > _MOST_RESCANNED:
            rows = filled[blamed:] if scanned < 2 * _MOST_RESCANNED + 4 * len(source) else filled
        for row in rows:
            lines[row] = " " * len(lines[row])
            unread.add(row)


class ScannedFile:
    is_suspect = True

    def __init__(
        self,
        lines: list[str],
        language: Language,
        scan: Callable[[str], Scanned],
        final_newline: bool,
        parse: Callable[[list[str], Language], Syntax],  # for code in another language
    ) -> None:
        self._lines = lines
        self._language = language
        stand_ins = language.stand_ins(lines) if language.stand_ins else {}
        found = _scan_leniently(lines, scan, stand_ins)
        self._scanned, self._source, self._unread, self._fault = found
        self._saved = self._source if final_newline else self._source[:-1]
        if self._scanned.ends_in_text and not final_newline:
            self._scanned.closed.append((len(self._saved), len(self._source) + 1))
        self._starts = [0, *accumulate(len(stand_ins.get(*row)) + 1 for row in enumerate(lines))]
        self._code = blanked(self._source, sorted(self._scanned.comments))
        self._comment_rows = {
            row
            for start, stop in self._scanned.comments
            if self._source[start:stop].strip() == lines[row := self._row(start)].strip()
        }
        self._embedded: list[tuple[range, Block, Language, Syntax]] = []
        for block in self._scanned.blocks:
            if block.content:
                start, stop, inner = block.content
                rows = range(self._row(start) + 1, self._row(stop))
                own = [""] * rows.start + lines[rows.start : rows.stop]
                self._embedded.append((rows, block, inner, parse(own, inner)))

    @property
    def doubtful_rows(self) -> list[range]:
        inner = (
            row for *_, syntax in self._embedded for run in syntax.doubtful_rows for row in run
        )
        return runs_of({*self._unread, *inner}, self._lines)

    @property
    def is_sound(self) -> bool:
        flagged = [syntax for *_, syntax in self._embedded if syntax.doubtful_rows]
        return bool(flagged) and not self._fault and all(syntax.is_sound for syntax in flagged)

    def is_comment_line(self, row: int) -> bool:
        inner = next((syntax for rows, *_, syntax in self._embedded if row in rows), None)
        return inner.is_comment_line(row) if inner else row in self._comment_rows

    def validate(self) -> None:
        if self._fault:
            raise self._fault
        if self._language.validator:
            self._language.validator.validate(self._source)
        for *_, syntax in self._embedded:
            syntax.validate()

    def same_program(self, other: Syntax, added_rows: Sequence[int] = ()) -> bool:
        assert isinstance(other, ScannedFile)
        pairs = zip(self._embedded, other._embedded, strict=False)
        return self._fingerprint() == other._fingerprint() and all(
            ours[-1].same_program(theirs[-1]) for ours, theirs in pairs
        )

    def release(self) -> None:
        for *_, syntax in self._embedded:
            syntax.release()

    def _fingerprint(self) -> object:
        code = [
            line
            for row, line in enumerate(self._code.split("\n"))
            if line.strip() and not any(row in rows for rows, *_ in self._embedded)
        ]
        validator = self._language.validator
        return code, validator and validator.fingerprint(self._saved)

    def outline(self, detail: Detail) -> Outline:
        layout, width = self._layout(), detail.label_width
        spans = dict(self._spans(self._scanned.blocks, None, layout, width))
        calls = [
            (self._row(at), spans[block]) for at, block in self._scanned.calls if block in spans
        ]
        found = list(spans.values())
        for _, _, language, syntax in self._embedded:
            inner = syntax.outline(detail)
            for span in inner.spans:
                span.top, span.comment = False, language.comments[0]
            found += inner.spans
            calls += inner.calls
        tops = list(self._scanned.blocks)
        # If no marker can follow the last block, the blocks inside it can still have theirs.
        while tops and tops[-1].children and not layout.is_open(self._row(tops[-1].stop - 1) + 1):
            tops[-1:] = [Block(tops[-1].start, tops[-1].start + 1), *tops[-1].children]
        statements = (
            Statement(self._extent(block, layout), block.kind, "" if block.title else block.word)
            for block in tops
        )
        unread = runs_of(self._unread, self._lines)
        return make_outline(layout, width, found, with_unread(statements, unread, layout), calls)

    def _row(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1

    def _layout(self) -> Lines:
        coded = [bool(line.strip()) for line in self._code.split("\n")]
        for row in self._unread:
            coded[row] = True
        closed = [(self._row(start), self._row(stop - 1)) for start, stop in self._scanned.closed]
        for first, last in closed:  # even a blank line is part of a string
            coded[first + 1 : last + 1] = [True] * (last - first)
        comments = [(self._row(a), self._row(b - 1)) for a, b in self._scanned.comments]
        layout = Lines(self._lines, self._language, coded, comments)
        for first, last in closed:
            layout.bar(first, last)
        for start, stop in self._scanned.bound:
            layout.bar(self._row(start), self._row(stop - 1))
        layout.needs_blank_below.update(map(self._row, self._scanned.spaced))
        if not self._fault:  # else it gets no markers, and its numbers are only for reading
            layout.bar_beside_template_tags()
        if self._scanned.ends_in_text:
            layout.needs_blank_below.add(self._row(len(self._source.rstrip()) - 1))
        return layout

    def _extent(self, block: Block, layout: Lines) -> Extent:
        first, last = self._row(block.start), self._row(block.stop - 1)
        before = self._code[self._starts[first] : block.start]
        after = self._code[block.stop : self._starts[last + 1]]
        alone = block.markable and not before.strip() and not after.strip(" \t\f\n;,")
        return layout.extent_of(first, last, alone=alone)

    def _spans(
        self, blocks: list[Block], parent: Span | None, layout: Lines, width: LabelWidth
    ) -> Iterator[tuple[Block, Span]]:
        extents = {block: self._extent(block, layout) for block in blocks if block.title}
        runs = groupby(extents, key=lambda b: extents[b].code_start == extents[b].code_end)
        for one_line_each, members in runs:
            run = list(members)
            for block in run:
                span = self._span(block, extents[block], parent, width)
                span.wanted &= not (
                    one_line_each and len(run) >= _LONG_RUN and block.kind != "heading"
                )
                yield block, span
                yield from self._spans(block.children, span, layout, width)

    def _span(self, block: Block, extent: Extent, parent: Span | None, width: LabelWidth) -> Span:
        title = one_line(block.title[:300])
        word = without_brackets(one_line(block.word[:200]) or title)
        comment = self._lines[extent.start : extent.code_start]
        summary = comment_summary(comment, self._language, past_headings=True)
        is_framed = block.content and block.content[0] < block.start
        return Span(
            block.role,
            block.kind,
            re.sub(r"(?<=.)\.\.(?=\w)", " .", f"{parent.name}.{word}") if parent else word,
            safe_label(title, self._language, width(extent.indent)),
            *extent[:5],
            title=title,
            word=word,
            summary=summary or one_line(block.summary[:200]),
            top=block.top,
            comment=block.content[2].comments[0] if block.content and is_framed else None,
            markable=extent.markable,
            wanted=extent.code_end - extent.code_start + 1 >= block.least_lines,
        )
