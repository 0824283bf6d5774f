"""C and C++ declarations made simple enough for the grammar, whatever macros they hold.

Macros derail the grammar in most headers. Brackets do not lie, so this finds each declaration by
them and rewrites its head as `T name()` or `class name`, leaving names and bodies where they are.
"""

import re
from bisect import bisect_left

from tree_sitter import Parser

from itemise.parsers.languages.c_preprocessor import (
    DIRECTIVE,
    pieces,
    rival_branches,
    unused_branches,
    with_comments_joined,
)
from itemise.parsers.lexers import blanked
from itemise.parsers.treesitter.reading import load_grammar

_MARKS = re.compile(r"[{};(]|\b(?:public|private|protected|signals|Q_SIGNALS)(?: \w+)?\s*:(?!:)")
_MACRO = re.compile(r"_*[A-Z][A-Z0-9_]+\b")
_LOOSE_MACROS = re.compile(r"\s*(?:_*[A-Z][A-Za-z0-9_]+(?:[ \t]*\( *\))?[ \t]*\n\s*)+\n")
# A macro's call or a half-typed heading, with a blank line between it and a function.
_LOOSE_CALL = re.compile(
    r"(?!template)[^=]*(?:\) *\n *|\n)\n(?=\s*\w[\w\s:*&<>]*[\s*&][\w:]+\([^()]*\)[\w\s]*$)"
)
_TYPE = re.compile(
    r"\b(namespace|class|struct|union|enum)\b([^=]*?)(?:\bfinal\s*)?(?:(?<!:):(?!:)|$)"
)
_NAME = re.compile(
    r"(?:\b\w++\s*(?:<\s*>\s*)?::\s*)*(?:operator\b\s*(?:\(\s*\)|[^(]+?)|(?:~\s*)?\b\w++)(?=\s*(?:<\s*>\s*)?\()"
)
_NOT_NAMES = re.compile(
    r"\s*(?:noexcept|throw|decltype|__decltype|requires|alignas|sizeof|explicit|__attribute\w*"
    r"|__declspec|_Pragma|_Alignas|__typeof__|typeof|void|int|char)$"
)
_INITIALISERS = re.compile(r"\)[\w\s()]*(?<!:)(:)(?!:)")
_ASSIGNED = re.compile(r"(?<![=!<>+*/%&|^-])=(?!=)")
_MORE = re.compile(r"\s*(?:[,{]|\.\.\.)")
_OLD_PARAMETERS = re.compile(r"\w\s*\([\w\s,]+\)\s*\w[^{}()]*;\s*\{")
_CPP_WORDS = re.compile(
    r"\b(?:new|delete|class|this|template|private|public|try|typename|namespace)\b"
)


def simplified(data: bytes, *, plain_c: bool = False) -> bytes:
    source = data.decode("latin-1")  # so that offsets are in bytes
    lexemes = list(pieces(source))
    bare = blanked(source, (lexeme[:2] for lexeme in lexemes))
    joined = with_comments_joined(bare, lexemes)
    unused = sorted([*unused_branches(joined), *rival_branches(joined)])
    directives = list(DIRECTIVE.finditer(joined))
    bare = blanked(bare, sorted([*unused, *(found.span() for found in directives)]))
    if plain_c:
        source = _CPP_WORDS.sub(lambda word: word[0].upper(), source)
        bare = _CPP_WORDS.sub(lambda word: word[0].upper(), bare)
    conditionals = [found.span() for found in directives if found[1] not in ("include", "define")]
    rewriter = _Rewriter(blanked(source, sorted([*unused, *conditionals])), bare)
    rewriter.run()
    rewriter.contain_faults()
    # The grammar ends a macro at its first comment.
    macros = [
        (d.start(), d.start() + len(d[0].rstrip()) + 1) for d in directives if d[1] == "define"
    ]
    for start, stop, is_comment in lexemes:
        index = bisect_left(macros, (start, 0))
        if is_comment and index and stop < macros[index - 1][1]:
            spaces = re.sub(".", " ", source[start:stop])
            rewriter.text[start:stop] = spaces.replace(" \n", "\\\n")
        elif is_comment:
            rewriter.text[start:stop] = source[start:stop]
    return "".join(rewriter.text).encode("latin-1")


class _Rewriter:
    def __init__(self, source: str, bare: str) -> None:
        self.text = list(source)
        self.bodies: list[tuple[int, int, str]] = []
        self._bare = bare
        self._closers: dict[int, int] = {}
        opened: list[int] = []
        for bracket in re.finditer(r"[(){}]", bare):
            if bracket[0] in "({":
                opened.append(bracket.start())
            elif opened:
                self._closers[opened.pop()] = bracket.start()

    def run(self) -> None:
        bare = self._bare
        start = offset = 0
        holders: list[str] = []
        closing = False  # what follows a type's or value's brace, up to the semicolon
        while mark := _MARKS.search(bare, offset):
            at, offset = mark.span()
            if mark[0] == "(":
                old = _OLD_PARAMETERS.match(bare, at - 1) if not holders else None
                offset = old.end() - 1 if old else self._closers.get(at, at) + 1
                continue
            if mark[0] == "{":
                kind = self._open(start, at)
                if kind in ("function", "value", "part"):
                    offset = self._closers.get(at, at) + 1
                    self.bodies += [(at, offset, kind)] * (kind != "part")
                else:
                    holders.append(kind)
                if kind == "part":
                    continue
                closing = kind == "value"
            elif mark[0] == ";":
                self._declare(start, at, closing=closing)
                closing = False
            else:
                self._blank(self._first(start, at), offset - (mark[0] == "}"))
                closing = mark[0] == "}" and bool(holders) and holders.pop() == "type"
            start = offset
        self._blank(self._first(start, len(bare)), len(bare))

    def contain_faults(self) -> None:
        """Empties each body that the grammar would run past the end of."""
        parser = Parser(load_grammar("tree_sitter_cpp:language"))
        for start, stop, kind in self.bodies:
            member = f"{'T f()' if kind == 'function' else 'T a='}{''.join(self.text[start:stop])}"
            root = parser.parse(f"class C{{{member};}};".encode("latin-1")).root_node
            node = root.named_descendant_for_byte_range(8, 8 + len(member))
            is_function = node is not None and node.type == "function_definition"
            if not is_function if kind == "function" else root.has_error:
                self._blank(start + 1, stop - 1)

    def _first(self, start: int, stop: int) -> int:
        return stop - len(self._bare[start:stop].lstrip())

    def _blank(self, start: int, stop: int) -> None:
        self.text[start:stop] = ["\n" if c == "\n" else " " for c in self._bare[start:stop]]

    def _write(self, at: int, word: str) -> None:
        self.text[at : at + len(word)] = word

    def _head(self, start: int, stop: int) -> tuple[int, str]:
        """Where a declaration begins, and its text with the insides of brackets blanked."""
        start, inside = self._first(start, stop), []
        for bracket in re.compile(r"[({]").finditer(self._bare, start, stop):
            inside.append(
                (bracket.end() - start, self._closers.get(bracket.start(), start) - start)
            )
        head = _without_arguments(blanked(self._bare[start:stop], inside))
        loose = _LOOSE_CALL.match(head) or _LOOSE_MACROS.match(head)
        skipped = len(head) - len(head[loose.end() if loose else 0 :].lstrip())
        self._blank(start, stop)
        return start + skipped, head[skipped:]

    def _declare(self, start: int, stop: int, *, closing: bool) -> None:
        start, head = self._head(start, stop)
        if closing and (name := re.match(r"\w+(?![\w(])", head)):
            self._write(start, name[0])
        elif not closing and re.match(r"\S..", head):
            self._write(start, "T a")

    def _open(self, start: int, at: int) -> str:
        """Rewrites the head of a brace, and says what the brace holds."""
        start, head = self._head(start, at)
        initialisers = _INITIALISERS.search(head)
        if re.search(r"(requires|&&|\|\|)\s*requires\s*(\(\s*\)\s*)?$", head):
            return "part"
        if initialisers and _MORE.match(self._bare, self._closers.get(at, at) + 1):
            return "part"
        signature = head[: initialisers.start(1)] if initialisers else head
        assigned = None if "operator" in signature else _ASSIGNED.search(signature)
        if assigned and (
            words := [*re.finditer(r"\w+", signature[: assigned.end()].split("[")[0])]
        ):
            self._name(start, words[-1])
            self._write(start + assigned.start(), "=")
            return "value"
        names = [name for name in _NAME.finditer(signature) if not _NOT_NAMES.match(name[0])]
        plain = [name for name in names if not _MACRO.fullmatch(name[0].strip())]
        declared = _TYPE.search(signature)
        if (
            declared
            and not plain
            and not (names and signature.rstrip().endswith(")") and declared[1] != "namespace")
        ):
            return self._open_type(start, head, declared)
        if head.strip() == "extern":
            self._write(start, 'extern"C"' if "\n" not in head[:9] and len(head) >= 9 else "")
            return "namespace"
        if not names:
            self._write(start, "T a" if re.match(r"\S..", head) else "")
            return "value"
        self._open_function(start, (plain or names)[0])
        return "function"

    def _name(self, start: int, name: re.Match[str]) -> None:
        self._write(start, "T" * (name.start() > 1))
        self._write(start + name.start(), re.sub("[<>](?=.*::)", " ", name[0], flags=re.DOTALL))

    def _open_function(self, start: int, name: re.Match[str]) -> None:
        self._name(start, name)
        if re.search(r"\boperator\s+(?!new\b|delete\b)[\w:]", name[0]) and name.start() > 1:
            # A conversion has no type before it, so another word must begin its line.
            fits = name.start() > 6 and "\n" not in self._bare[start : start + 6]
            self._write(start, "inline" if fits else " ")
        opening = self._bare.index("(", start + name.end())
        parameters = self._bare[opening : self._closers.get(opening, opening) + 1]
        simple = re.fullmatch(r"\((\s*(const )?[\w:]+[\s*&]*\w*\s*[,)])*", parameters)
        self._write(opening, parameters if simple else "(")
        self._write(self._closers.get(opening, opening), ")")

    def _open_type(self, start: int, head: str, declared: re.Match[str]) -> str:
        words = list(re.finditer(r"\w+(?:::\w+)*(?![\w(]|\s*\()", declared[2]))
        words = [word for word in words if word[0] not in ("class", "struct")]
        if head.startswith("typedef"):
            self._write(start, "typedef")
        # The keyword moves to the front, so that `template <...>` is part of the section.
        fits = "\n" not in head[: len(declared[1])] and not head.startswith("typedef")
        self._write(start if fits else start + declared.start(), declared[1])
        if words:
            self._write(start + declared.start(2) + words[-1].start(), words[-1][0])
        return {"namespace": "namespace", "enum": "value"}.get(declared[1], "type")


def _without_arguments(head: str) -> str:
    """Blanks what is between angle brackets."""
    spans, opened = [], []
    for mark in re.finditer(r"operator\s*[<>=-]+|->|<<|[<>]=(?!=)(?=\s)|[<>]", head):
        if mark[0] == "<":
            opened.append(mark.end())
        elif mark[0] == ">" and opened:
            spans.append((opened.pop(), mark.start()))
    return blanked(head, sorted(spans))
