"""A file as lines that turn back into exactly the bytes they came from."""

import codecs
import re
from collections.abc import Callable
from dataclasses import dataclass

from itemise.core.errors import RefusedError

_BOMS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
# Not str.splitlines, which also splits at form feed and U+2028; parsers do not.
_LINE_END = re.compile(r"(\r?\n)")


@dataclass(frozen=True, slots=True)
class Text:
    lines: list[str]
    endings: list[str]  # one for each line; the last is empty without a final newline
    encoding: str = "utf-8"
    bom: bytes = b""

    @property
    def newline(self) -> str:
        return (self.endings[0] if self.endings else "") or "\n"

    def with_lines(self, lines: list[str], endings: list[str]) -> "Text":
        """Other lines in the same form. A missing final newline belongs to the file, not a line."""
        newline = self.newline
        endings = [ending or newline for ending in endings] if "" in endings else [*endings]
        if endings and self.endings and not self.endings[-1]:
            endings[-1] = ""
        return Text(lines, endings, self.encoding, self.bom)

    def appended(self, lines: list[str]) -> "Text":
        endings = [ending or self.newline for ending in (*self.endings, *[""] * len(lines))]
        return Text([*self.lines, *lines], endings, self.encoding, self.bom)

    def encode(self) -> bytes:
        parts = [""] * (2 * len(self.lines))
        parts[::2], parts[1::2] = self.lines, self.endings
        return self.bom + "".join(parts).encode(self.encoding)


def decode(data: bytes, declared: Callable[[bytes], str | None] | None = None) -> Text:
    """Read `data` in the encoding that it declares, which is also the one to write it back in."""
    bom = next((mark for mark in _BOMS if data.startswith(mark)), b"")
    body = data[len(bom) :]
    encoding = _BOMS.get(bom) or (declared and declared(body)) or _undeclared(body)
    try:
        content = body.decode(encoding)
    except (UnicodeError, LookupError) as error:
        raise RefusedError(f"is not the {encoding} text that it says it is ({error})") from None
    if "\0" in content:
        raise RefusedError("is binary, or UTF-16 with no byte-order mark: it holds a NUL byte")
    if "\r" in content:
        parts = (_LINE_END if "\n" in content else re.compile(r"(\r)")).split(content)
        lines, endings = parts[::2], [*parts[1::2], ""]
    else:
        lines = content.split("\n")
        endings = ["\n"] * (len(lines) - 1) + [""]
    if not lines[-1]:
        del lines[-1], endings[-1]
    return Text(lines, endings, encoding, bom)


def _undeclared(body: bytes) -> str:
    # Latin-1 gives every byte back unchanged, so a wrong guess cannot harm the file.
    is_utf8 = body.isascii() or body.decode("utf-8", "ignore").encode() == body
    return "utf-8" if is_utf8 else "latin-1"


def indent_of(line: str) -> str:
    """The leading white space, after any form feed."""
    margin = line[: len(line) - len(line.lstrip(" \t\f"))]
    return margin.rpartition("\f")[2] if "\f" in margin else margin
