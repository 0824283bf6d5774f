"""CSS, SCSS and Less. The grammars flag most real SCSS and Less, so this scans for braces."""

import re
from dataclasses import replace
from functools import partial

from itemise.core.model import Role
from itemise.parsers.language import LARGE_BLOCK, SLASHES, STARS, Block, Language, Scanned, broken
from itemise.parsers.lexers import blanked
from itemise.parsers.limits import MAX_NESTING, too_deep

_INTERPOLATION = r"[#@$]\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_TEXT = (
    rf"""\\.|(?i:url)\(\s*[^\s"'()]*\s*\)|{_INTERPOLATION}"""
    rf"""|(?P<quote>["'])(?:\\.|\#\{{[^{{}}\n]*\}}|(?!(?P=quote))[^\n])*(?P=quote)"""
)
_TOKEN = r"(?s)(?P<comment>/\*.*?\*/%s)|(?P<text>%s)|(?P<open>/\*|[\"'])|[(){};]"
_FRONT_MATTER = re.compile(r"---\n(?:.*\n)*?---(?=\n)")
_DEFINES = re.compile(r"@(?:mixin|function) ([\w-]+)|([.#%][\w-]+)(?: ?\(.*)?$")
_USES = re.compile(r"@(?:include|extend) +([.%]?[\w-]+)|^\s*([.#][\w-]+) *[(;]|([\w-]+)\(", re.M)
_NAME = re.compile(r"[@$-][\w-]+(?=\s*:)")


def _scan(source: str, *, line_comments: bool) -> Scanned:
    scanned = Scanned()
    offset = 0
    if front := _FRONT_MATTER.match(source):
        offset = front.end()
        scanned.blocks.append(Block(0, offset, "head"))
    tokens = re.compile(_TOKEN % (r"|//[^\n]*" * line_comments, _TEXT))
    marks = []
    for token in tokens.finditer(source, offset):
        if token["comment"]:
            scanned.comments.append(token.span())
        elif token["text"]:
            scanned.closed.append(token.span())
        elif token["open"]:
            raise broken(source, token.start(), "a string or comment is never closed")
        else:
            marks.append(token.start())
    code = blanked(source, scanned.comments)
    scanned.blocks += _blocks(code, offset, marks)
    _link(scanned, blanked(code, scanned.closed))
    return scanned


def _blocks(code: str, start: int, marks: list[int]) -> list[Block]:
    stack = [Block(0, 0)]
    brackets: list[int] = []  # open round ones, and any braces inside them
    for at in marks:
        mark, siblings = code[at], stack[-1].children
        if mark == "(" or (brackets and mark == "{"):
            brackets.append(at)
        elif brackets:
            if mark != ";":
                brackets.pop()
        elif mark == ")" or (mark == "}" and len(stack) == 1):
            raise broken(code, at, f"{mark} closes nothing")
        else:
            text = code[start:at]
            first, start = at - len(text.lstrip()), at + 1
            if mark == "{":
                stack.append(_opened(first, " ".join(text.split()), stack[-1]))
                if len(stack) > MAX_NESTING + 1:
                    raise too_deep(code.count("\n", 0, at))
            elif mark == "}":
                stack.pop().stop = start
            elif text.strip():
                siblings.append(_statement(first, start, text.strip()))
    if brackets or len(stack) > 1:
        raise broken(code, (brackets or [stack[-1].start])[-1], "a bracket is never closed")
    if rest := code[start:].strip():
        first = code.index(rest, start)
        stack[0].children.append(_statement(first, first + len(rest), rest))
    return stack[0].children


def _opened(start: int, header: str, parent: Block) -> Block:
    if header.startswith("@else") and parent.children:
        return parent.children[-1]
    named = _DEFINES.match(header)
    block = Block(start, start, "rule", header, (named and (named[1] or named[2])) or "")
    # Keyframes and nested or custom properties are parts of one thing, and not rules.
    block.markable = parent.markable and not (header.endswith(":") or "keyframes" in parent.title)
    parent.children.append(block)
    return block


def _statement(start: int, stop: int, text: str) -> Block:
    if text.startswith("@charset"):
        return Block(start, stop, "head")
    if imported := re.match(r"""@(?:import|use|forward)\b[^"']*["']?([^"']*)""", text):
        return Block(start, stop, "import", word=imported[1])
    name = _NAME.match(text)
    if name and text.count("\n") + 1 >= LARGE_BLOCK:
        return Block(start, stop, "assignment", name[0], role=Role.PART)
    return Block(start, stop, "assignment", word=name[0]) if name else Block(start, stop)


def _link(scanned: Scanned, bare: str) -> None:
    defined = {block.word: block for block in reversed(scanned.blocks) if block.kind == "rule"}
    starts = {block.start for block in scanned.blocks}
    for use in _USES.finditer(bare):
        target = defined.get(use[1] or use[2] or use[3])
        if target and use.start(use.lastindex or 0) not in starts:
            scanned.calls.append((use.end(), target))


CSS = Language(
    name="css",
    comments=(STARS,),
    structure=partial(_scan, line_comments=False),
    pragma=r"stylelint-|prettier-ignore|rtl:|autoprefixer|purgecss|scss-(docs|lint)|@noflip",
    next_line_pragma=r"disable-next-line|prettier-ignore|rtl:(ignore|remove)|ignore next|@noflip",
    head_pragma=r"^/\*!|Theme Name:|==UserStyle==",
    unsafe_in_label=r"\*/|/\*|</style|[#@]\{|sourceMappingURL",
    head=r"@charset [^;\n]*;",
    members="Rules",
)
# A block comment would reach the compiled CSS.
SCSS = replace(
    CSS, name="scss", comments=(SLASHES, STARS), structure=partial(_scan, line_comments=True)
)
LESS = replace(SCSS, name="less")
