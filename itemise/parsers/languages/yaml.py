"""YAML: each top-level key or item, and the large ones inside. libyaml scans and validates."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import yaml

from itemise.core.errors import syntax_error
from itemise.core.model import Role
from itemise.parsers.language import HASH, LARGE_BLOCK, Block, Language, Scanned
from itemise.parsers.lexers import blanked
from itemise.parsers.limits import MAX_NESTING, SizeLimit, too_deep

_NAMING_KEYS = ("name", "id", "title", "key", "job", "alert", "uses", "repo", "hosts", "path")
_NAMED_LINES = 4  # a job or a service is a section sooner than any other nested block


@dataclass(slots=True)
class _Node:
    start: int
    stop: int
    value: str | None = None  # of a scalar
    is_mapping: bool = False
    children: list["_Node"] = field(default_factory=list)

    def get(self, key: str) -> "_Node":
        pairs = zip(self.children[::2], self.children[1::2], strict=False)
        found = (value for name, value in pairs if self.is_mapping and name.value == key)
        return next(found, _Node(0, 0))


def _events(source: str) -> Iterator[yaml.Event]:
    # YAML 1.1 breaks lines at these too, and libyaml does not count a BOM.
    text = re.sub("[\x85\u2028\u2029\ufeff]", "?", source)
    depth = 0
    try:
        for event in yaml.parse(text, yaml.CSafeLoader):
            assert event.start_mark is not None
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_NESTING:
                raise too_deep(event.start_mark.line)
            yield event
    except yaml.MarkedYAMLError as error:
        # A quote, bracket or key that is never finished is noticed only further down.
        is_unfinished = error.context_mark and source.startswith(
            ("[", "{"), error.context_mark.index
        )
        is_unfinished = is_unfinished or isinstance(error, yaml.scanner.ScannerError)
        mark = (error.context_mark if is_unfinished else None) or error.problem_mark
        line = mark.line + 1 if mark else None
        raise syntax_error(str(error.problem), line) from None
    except yaml.YAMLError as error:
        raise syntax_error(str(error).splitlines()[0]) from None


def _scan(source: str) -> Scanned:
    scanned = Scanned()
    stack: list[tuple[_Node, bool]] = [(_Node(0, 0), False)]
    for event in _events(source):
        assert event.start_mark is not None and event.end_mark is not None
        node = _Node(event.start_mark.index, event.end_mark.index)
        if isinstance(event, yaml.CollectionEndEvent):
            last, (node, is_flow) = node, stack.pop()
            node.stop = last.stop if is_flow else max(child.stop for child in node.children)
            if is_flow:
                scanned.closed.append((node.start, node.stop))
                node.children = []
        elif isinstance(event, yaml.NodeEvent):
            stack[-1][0].children.append(node)
        if isinstance(event, yaml.CollectionStartEvent):
            node.is_mapping = isinstance(event, yaml.MappingStartEvent)
            stack.append((node, bool(event.flow_style)))
        elif isinstance(event, yaml.ScalarEvent):
            node.value = event.value
            if event.style in ("|", ">"):
                _close_block_scalar(node, source, scanned)
            scanned.closed.append((node.start, node.stop))
    bare = blanked(source, sorted(scanned.closed, key=lambda span: (span[0], -span[1])), "_")
    scanned.comments = [found.span() for found in re.finditer(r"(?<!\S)#.*", bare)]
    documents = [node for node in stack[0][0].children if node.stop > node.start]
    # A marker under a last `...` would stand outside the document, so that line is not code.
    if ending := re.search(r"(?m)^\.\.\.(?=\s*\Z)", blanked(bare, scanned.comments)):
        scanned.comments = sorted([*scanned.comments, ending.span()])
    code = blanked(bare, scanned.comments)
    scanned.blocks = _top_blocks(documents, code)
    # A comment above the first `---` is a document of its own to tools that split at those.
    if opening := re.match(r"\s*(?:%.*\s+)*(---)", code):
        scanned.blocks.insert(0, Block(*opening.span(1), "head"))
    return scanned


def _close_block_scalar(node: _Node, source: str, scanned: Scanned) -> None:
    text = source[node.start : node.stop]
    scanned.ends_in_text = node.stop == len(source)
    keeps_blank_lines = re.match(r"[^|>]*[|>]\d?\+", text)
    if keeps_blank_lines and scanned.ends_in_text:
        scanned.closed.append((node.start, len(source) + 1))
    node.stop = node.start + len(text.rstrip(" ") if keeps_blank_lines else text.rstrip())
    if not keeps_blank_lines and (node.value or "").rstrip("\n") != (node.value or "").rstrip():
        node.stop = node.start + len(text.rstrip("\n"))


def _top_blocks(documents: list[_Node], code: str) -> list[Block]:
    blocks = []
    for document in documents:
        entries = _entries(document, code, top=len(documents) == 1)
        if len(documents) == 1:
            return entries or [Block(document.start, document.stop)]
        kind, name = document.get("kind").value, document.get("metadata").get("name").value
        title = " ".join(filter(None, (kind, name))) or _item_name(document) or "document"
        start = min([document.start, *(entry.start for entry in entries)])
        blocks.append(Block(start, document.stop, "block", title, top=True, children=entries))
    return blocks


def _entries(parent: _Node, code: str, *, top: bool, least: int = LARGE_BLOCK) -> list[Block]:
    blocks = []
    keys = parent.children[::2] if parent.is_mapping else parent.children
    values = parent.children[1::2] if parent.is_mapping else parent.children
    for key, value in zip(keys, values, strict=True):
        start = key.start if parent.is_mapping else code.rfind("-", parent.start, value.start)
        start = max(start, parent.start)
        title = (key.value or "?") if parent.is_mapping else _item_name(value) or "item"
        block = Block(start, max(key.stop, value.stop, start + 1), "block", title)
        block.summary = value.get("name").value or value.get("description").value or ""
        block.role, block.least_lines = (
            (Role.DEFINITION, 2) if top else (Role.PART, least if value.is_mapping else LARGE_BLOCK)
        )
        block.top = top and parent.is_mapping
        inner_least = (
            _NAMED_LINES if top and value.is_mapping and parent.is_mapping else LARGE_BLOCK
        )
        block.children = _entries(value, code, top=False, least=inner_least)
        if "\n" in code[block.start : block.stop]:
            blocks.append(block)
        elif top:
            blocks.append(Block(block.start, block.stop, word=title))
    return blocks


def _item_name(node: _Node) -> str | None:
    named = (node.get(key).value for key in _NAMING_KEYS)
    return next(filter(None, named), None) or (node.children[0].value if node.children else None)


class _Loader:
    def validate(self, source: str) -> None:
        """The scan has done so."""

    def fingerprint(self, source: str) -> object:
        return "\n".join(map(repr, _events(source)))


YAML = Language(
    name="yaml",
    comments=(HASH,),
    structure=_scan,
    pragma=r"yamllint |prettier-ignore|yaml-language-server:|renovate:|noqa|@schema",
    next_line_pragma=r"disable-line|prettier-ignore|renovate:",
    head_pragma=r"^#\S|yaml-language-server:|yamllint |^## ?template:",
    unsafe_in_label=r"\$|yamllint|noqa",
    head=r"(?<![^\n])---(?=\s)",
    indented=True,
    pads_last_end=True,
    members="Settings",
    plain="Settings",
    validator=_Loader(),
    size_limit=SizeLimit(3_500_000),
)
