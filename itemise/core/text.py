"""A file as lines that turn back into exactly the bytes they came from."""

import codecs
import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from itemise.core.errors import RefusedError

_BOMS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
# Not str.splitlines, which also splits at form feed and U+2028; parsers do not.
_LINE_END = re.compile(r"(\r?\n)")
# surrogateescape keeps a stray byte, one that is not in the encoding, as a code that is no
# character. Parsers, sums and readers need one, and get the character with that byte's number.
_STAND_INS = {0xDC00 + byte: byte for byte in range(0x80, 0x100)}
_STRAY = re.compile("[\udc80-\udcff]")


class _ReadLine(str):
    """A line that reads with stand-ins, and remembers its bytes wherever it is moved to."""

    escaped: str


@dataclass(frozen=True, slots=True)
class Text:
    lines: list[str]
    endings: list[str]  # one for each line; the last is empty without a final newline
    encoding: str = "utf-8"
    bom: bytes = b""
    has_stray_bytes: bool = False

    @property
    def newline(self) -> str:
        return (self.endings[0] if self.endings else "") or "\n"

    def with_lines(self, lines: list[str], endings: list[str]) -> "Text":
        """Other lines in the same form. A missing final newline belongs to the file, not a line."""
        newline = self.newline
        endings = [ending or newline for ending in endings] if "" in endings else [*endings]
        if endings and self.endings and not self.endings[-1]:
            endings[-1] = ""
        return replace(self, lines=lines, endings=endings)

    def appended(self, lines: list[str]) -> "Text":
        endings = [ending or self.newline for ending in (*self.endings, *[""] * len(lines))]
        return replace(self, lines=[*self.lines, *lines], endings=endings)

    def encode(self) -> bytes:
        lines, newline = self._escaped_lines() if self.has_stray_bytes else self.lines, self.newline
        if self.endings.count(newline) == len(lines):
            content = newline.join([*lines, ""])
        else:
            content = "".join(map(str.__add__, lines, self.endings))
        return self.bom + content.encode(self.encoding, "surrogateescape")

    def _escaped_lines(self) -> list[str]:
        """A new line spells a character as the file does, so a label has the bytes of its name."""
        held = set("".join(line.escaped for line in self.lines if isinstance(line, _ReadLine)))
        strays = {b: c for c, b in _STAND_INS.items() if chr(c) in held and chr(b) not in held}
        return [x.escaped if isinstance(x, _ReadLine) else _spelled(x, strays) for x in self.lines]

    def stray_byte(self, rows: range | None = None) -> tuple[int, str] | None:
        """The 1-based line of the first stray byte, and what to say of it."""
        for row in (rows or range(len(self.lines))) if self.has_stray_bytes else ():
            line = self.lines[row]
            if isinstance(line, _ReadLine) and (found := _STRAY.search(line.escaped)):
                byte = _STAND_INS[ord(found[0])]
                return row + 1, f"the byte 0x{byte:02X} is not valid {self.encoding.upper()}"
        return None


def decode(data: bytes, declared: Callable[[bytes], str | None] | None = None) -> Text:
    """Read `data` in the encoding that it declares, which is also the one to write it back in."""
    bom = next((mark for mark in _BOMS if data.startswith(mark)), b"")
    body = data[len(bom) :]
    encoding = _BOMS.get(bom) or (declared and declared(body)) or "utf-8"
    try:
        content = body.decode(encoding, "surrogateescape")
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
    if content.isascii() or not _STRAY.search(content):
        return Text(lines, endings, encoding, bom)
    return Text(list(map(_read_line, lines)), endings, encoding, bom, has_stray_bytes=True)


def _read_line(escaped: str) -> str:
    if escaped.isascii():
        return escaped
    line = _ReadLine(escaped.translate(_STAND_INS))
    line.escaped = escaped
    return line


def _spelled(line: str, strays: dict[int, int]) -> str:
    """With stray bytes for their stand-ins, unless two of them would join into a character."""
    escaped = line.translate(strays)
    again = escaped.encode("utf-8", "surrogateescape").decode("utf-8", "surrogateescape")
    return escaped if again == escaped else line


def indent_width(line: str) -> int:
    """How many characters of white space, of any kind, open the line."""
    return len(line) - len(line.lstrip())


def indent_of(line: str) -> str:
    """The leading white space, after any form feed."""
    margin = line[: len(line) - len(line.lstrip(" \t\f"))]
    return margin.rpartition("\f")[2] if "\f" in margin else margin
