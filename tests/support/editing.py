"""Real-looking files, and the edits that people make to them, for the stateful test.

Each definition holds a line `uid = N`, which says what it is however it is renamed or moved.
Nothing here uses itemise: definitions are found by indentation.
"""

import re
from dataclasses import dataclass

UID = re.compile(r"\buid = (\d+)")
MARKER = re.compile(r"\s*(#|//) (end of )?\d+(\.\d+|\. SECTION:|$)")
VERBS = ("load", "save", "parse", "render", "merge", "check", "split", "send")
NOUNS = ("order", "user", "cart", "price", "token", "page", "queue", "batch")


@dataclass(frozen=True)
class Definition:
    uid: int
    name: str
    header: int
    first: int  # with its comment
    last: int
    parent: int | None  # the uid of its class
    is_class: bool


def indent_of(line):
    return len(line) - len(line.lstrip())


class Python:
    suffix, comment, closer, semicolon = ".py", "#", [], ""
    header = re.compile(r"\s*(def|class) (\w+)")
    head = ('"""Orders."""', "", "import json", "", "LIMIT = 10", "")

    def function(self, name, is_method):
        return f"def {name}({'self, ' * is_method}item):"

    def class_(self, name):
        return f"class {name}:"

    def condition(self, test):
        return f"if {test}:"


class JavaScript:
    suffix, comment, closer, semicolon = ".js", "//", ["}"], ";"
    header = re.compile(r"\s*(function |class |(?=\w+\(item\) \{))(\w+)")
    head = ('import json from "json";', "", "const LIMIT = 10;", "")

    def function(self, name, is_method):
        return f"{'' if is_method else 'function '}{name}(item) {{"

    def class_(self, name):
        return f"class {name} {{"

    def condition(self, test):
        return f"if ({test}) {{"


class Author:
    """Writes new code. No two definitions share a uid or a name."""

    def __init__(self, language, random):
        self.language = language
        self.random = random
        self.serial = 0

    def next(self):
        self.serial += 1
        return self.serial

    def name(self):
        return f"{self.random.choice(VERBS)}_{self.random.choice(NOUNS)}{self.next()}"

    def statement(self):
        return f'item.{self.random.choice(NOUNS)} = "{self.next()}"{self.language.semicolon}'

    def block(self, header, body):
        return [header, *(f"    {line}" if line else "" for line in body), *self.language.closer]

    def function(self, *, is_method):
        language, random = self.language, self.random
        body = [f"uid = {self.next()}{language.semicolon}", self.statement()]
        for _ in range(5 if random.random() < 0.1 else 0):
            steps = [self.statement() for _ in range(10)]
            body += self.block(language.condition(f"item.size > {self.next()}"), steps)
        comment = [f"{language.comment} Handles the {random.choice(NOUNS)}."] * random.randrange(2)
        return comment + self.block(language.function(self.name(), is_method), body)

    def class_(self):
        body = [f"uid = {self.next()}{self.language.semicolon}"]
        for _ in range(self.random.randint(2, 4)):
            body += ["", *self.function(is_method=True)]
        return self.block(self.language.class_(self.name().title()), body)

    def file(self):
        lines = list(self.language.head)
        for _ in range(self.random.randint(2, 4)):
            if self.random.random() < 0.5:
                lines += ["", *self.class_(), ""]
                continue
            if self.random.random() < 0.5:
                lines += ["", f"{self.language.comment} ---- {self.name()} ----", ""]
            for _ in range(self.random.randint(2, 4)):
                lines += ["", *self.function(is_method=False), ""]
        return lines


def definitions(lines, language):
    found = []
    for row, line in enumerate(lines):
        if not (header := language.header.match(line)):
            continue
        last = row
        for below in range(row + 1, len(lines)):
            text = lines[below].strip()
            if text and not text.startswith(language.comment):
                if indent_of(lines[below]) <= indent_of(line):
                    last = below if text == "}" else last
                    break
                last = below
        uid = next(filter(None, map(UID.search, lines[row : last + 1])), None)
        first = row - (row > 0 and "Handles the" in lines[row - 1])
        parent = next((d.uid for d in found if d.is_class and d.header < row <= d.last), None)
        is_class = header[1].strip() == "class"
        found.append(Definition(uid and int(uid[1]), header[2], row, first, last, parent, is_class))
    return found


def with_markers(lines, definition):
    """The rows of the definition and, where they still hug it, its own two markers."""
    above = lines[definition.first - 1]
    number = MARKER.match(above) and above.split()[1].rstrip(".")
    for row in range(definition.last + 1, len(lines)):
        if number and lines[row].endswith(f" end of {number}") and definition.name in above:
            return definition.first - 1, row
        if lines[row].strip() and not MARKER.match(lines[row]):
            break
    return definition.first, definition.last


def code_of(lines):
    return [line for line in lines if line.strip() and not MARKER.match(line)]
