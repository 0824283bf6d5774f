"""JavaScript with Flow's types, rewritten so that the TypeScript grammar can read it.

The two spell types differently, so the types are blanked. Names, bodies and comments stay.
"""

import re

_TOKEN = re.compile(
    r"(?s)(?P<comment>//[^\n]*|/\*.*?\*/)"
    r"""|"(?:\\.|[^"\\\n])*"|(?<!\w)'(?:\\.|[^'\\\n])*'"""
    r"|`(?:\\.|\$\{(?:[^{}`]|`[^`]*`|\{[^{}]*\})*+\}|[^`\\])*+`"
    r"|(?:(?<=[(=,:!&|?\s])(?<![\w)] ))/(?![\s>])(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n])+/"
    r"|[\w$#]+|=>|\?[?.]|[=!]==?|\S"
)
_OPENERS, _CLOSERS = frozenset("([{<"), frozenset(")]}>")
_BEFORE_A_TYPE = frozenset((":", "|", "&", "?", "=>", "typeof", "interface", "is"))
_NOT_IN_TYPES = frozenset(("/", "!", "==", "===", "!=", "!=="))
_DECLARED = frozenset(("type", "interface", "class", "function"))


def without_types(data: bytes) -> bytes:
    eraser = _Eraser(data.decode("latin-1"))  # so that offsets are in bytes
    eraser.run()
    return "".join(eraser.text).encode("latin-1")


class _Eraser:
    """A number is an index into the tokens. Each method that takes one gives the next to read."""

    def __init__(self, source: str) -> None:
        self.text, self._source = list(source), source
        self._tokens = [token for token in _TOKEN.finditer(source) if not token["comment"]]
        self._words = [token[0] for token in self._tokens] + [""] * 4

    def run(self) -> None:
        words, at = self._words, 0
        # For each open bracket: what it is, the token before it, and its `?`s that await a `:`.
        stack: list[tuple[str, str, list[int]]] = [("", "", [])]
        opens_class, callee = False, ""
        while at < len(self._tokens):
            word, (holder, _, choices), after = words[at], stack[-1], at + 1
            if word in ("declare", "opaque", "type", "interface", "component"):
                after = self._declaration(at)
            elif word == "<":
                after = self._type_arguments(at)
            elif word in ("(", "[", "{"):
                is_class = word == "{" and opens_class
                stack.append(("class" if is_class else word, self._word_before(at), []))
                opens_class &= not is_class
            elif word in (")", "]", "}") and len(stack) > 1:
                callee = stack.pop()[1]
            elif word == "class" and words[at - 1] != "." and words[after] not in (":", "="):
                opens_class = True
            elif word in ("+", "-") and holder == "class" and ":" in words[at + 2 : at + 4]:
                self._write(at, "")
            elif (word == "?" and words[after] not in (":", ",", ")")) or word == "case":
                choices.append(at)
            elif word == ":" and choices and not self._is_arrow_result(at):
                choices.pop()
            elif (
                word == ":"
                and words[at - 1] == ")"
                and (holder != "(" or self._is_arrow_result(at))
            ):
                is_method = re.fullmatch(r"(?!async$|return$|default$)[\w$#]+|[\]*]", callee)
                after = self._erase(at, self._end_of_type(at, arrows=bool(is_method)))
            elif word == ":" and (holder in ("(", "class") or self._is_variable(at)):
                after = self._erase(at - (words[at - 1] == "?"), self._end_of_type(at, arrows=True))
            elif word == "as" and holder != "{" and words[after] in ("{", "(", "?", "interface"):
                after = self._erase(at, self._end_of_type(at, arrows=True))
            at = after

    def _declaration(self, at: int) -> int:
        words, start = self._words, at
        if not (self._begins_line(at) or words[at - 1] in ("export", "default")):
            return at + 1
        while words[at] in ("declare", "opaque", "export", "default"):
            at += 1
        keyword, is_declared = words[at], words[start] == "declare"
        if not re.match(r"""[\w$'"]""", words[at + 1]) and not (is_declared and at > start + 1):
            return start + 1
        if keyword == "component" and not is_declared:
            self._write(at, "function")
            return at + 1
        if not is_declared and keyword not in ("type", "interface"):
            return start + 1
        if keyword == "type" and not is_declared and words[at + 2] not in ("=", "<", ":"):
            return start + 1  # a name in an import
        stop = self._end_of_statement(start)
        if keyword in _DECLARED and words[at + 1] not in ("extends", "{") and stop > at + 3:
            self._erase(start + is_declared, at)
            self._write(start, words[start] if is_declared or start == at else "")
            self._erase(at + 2, stop)
            opening = {"type": "=_", "function": "()"}.get(keyword, "{")
            self._put(self._tokens[stop - 1].end() - 1, "}" if opening == "{" else ";")
            for index, character in enumerate(opening, at + 2):
                self._put(self._tokens[index].start(), character)
        else:
            self._erase(start + 1, stop)
            self._put(self._tokens[stop - 1].end() - 1, ";" * (stop > start + 1))
        return stop

    def _end_of_statement(self, start: int) -> int:
        depth = 0
        for at in range(start, len(self._tokens)):
            word = self._words[at]
            depth += (word in _OPENERS) - (word in _CLOSERS)
            if depth < 0:
                return at
            if not depth and (word == ";" or self._ends_with_line(at)):
                return at + 1
        return start + 1

    def _ends_with_line(self, at: int) -> bool:
        goes_on = self._words[at] in {*_BEFORE_A_TYPE, "=", ",", "extends"}
        goes_on |= self._words[at + 1] in (
            "|",
            "&",
            "=>",
            "=",
            "?",
            ":",
            "{",
            "extends",
            "implements",
        )
        return not goes_on and self._begins_line(at + 1)

    def _type_arguments(self, start: int) -> int:
        """Those of a call, a class or a function, which no element of JSX is taken for."""
        words, depth = self._words, 0
        for at in range(start, min(start + 600, len(self._tokens))):
            depth += (words[at] in _OPENERS) - (words[at] in _CLOSERS)
            if not depth or words[at] in _NOT_IN_TYPES:
                break
        is_attached = start and self._tokens[start - 1].end() == self._tokens[start].start()
        if is_attached and re.match(r"[\w$]", words[start - 1]):
            fits = words[at + 1] == "(" or words[start - 1][0] in "$ABCDEFGHIJKLMNOPQRSTUVWXYZ"
        else:
            fits = words[at + 1] == "(" and self._is_parameters(at + 1)
        return self._erase(start, at + 1) if fits and not depth and words[at] == ">" else start + 1

    def _is_parameters(self, start: int) -> bool:
        depth = 0
        for at in range(start, len(self._tokens)):
            depth += (self._words[at] == "(") - (self._words[at] == ")")
            if not depth:
                return self._words[at + 1] in (":", "=>", "{")
        return False

    def _is_arrow_result(self, colon: int) -> bool:
        """`(a): B => c`, which a cast and the second half of a choice also begin like."""
        is_attached = self._tokens[colon - 1].end() == self._tokens[colon].start()
        if self._words[colon - 1] != ")" or not is_attached:
            return False
        return self._words[self._end_of_type(colon, arrows=False)] in ("=>", "{")

    def _is_variable(self, colon: int) -> bool:
        at, depth = colon - 1, 0
        while at > 0 and (depth := depth + (self._words[at] in "]}") - (self._words[at] in "[{")):
            at -= 1
        return self._words[at - 1] in ("const", "let", "var")

    def _end_of_type(self, colon: int, *, arrows: bool) -> int:
        """`arrows` says whether a bare `=>` is part of the type."""
        depth, words = 0, self._words
        for at in range(colon + 1, len(self._tokens)):
            word, is_due = words[at], at == colon + 1 or words[at - 1] in _BEFORE_A_TYPE
            if not depth and not is_due:
                ends = word in (",", ";", "=", "{", "of", "in", *_CLOSERS) or (
                    word == "=>" and not arrows
                )
                if ends or self._ends_with_line(at - 1):
                    return at
            depth += (word in _OPENERS) - (word in _CLOSERS)
        return colon + 1

    def _word_before(self, at: int) -> str:
        """The nearest that has not been erased."""
        kept = (n for n in range(at - 1, -1, -1) if self.text[self._tokens[n].start()] != " ")
        return self._words[next(kept, -1)]

    def _begins_line(self, at: int) -> bool:
        if not 0 < at < len(self._tokens):
            return True
        return "\n" in self._source[self._tokens[at - 1].end() : self._tokens[at].start()]

    def _erase(self, start: int, stop: int) -> int:
        for at in range(start, stop):
            if "\n" not in self._words[at]:  # a string of several lines must stay one
                self._write(at, "")
        return stop

    def _write(self, at: int, word: str) -> None:
        self._put(self._tokens[at].start(), word.ljust(len(self._words[at])))

    def _put(self, offset: int, text: str) -> None:
        if "\n" not in self._source[offset : offset + len(text)]:
            self.text[offset : offset + len(text)] = text
