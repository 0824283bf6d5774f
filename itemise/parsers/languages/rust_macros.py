"""The items inside a Rust macro's block, such as `cfg_if!`, which the grammar takes for tokens."""

import re
from collections.abc import Iterator

from tree_sitter import Node, Parser

from itemise.parsers.treesitter.reading import load_grammar

_CANDIDATE = re.compile(rb"\w! ?[{(][ \t]*(?://.*)?\n")
_ITEM = re.compile(rb"\b(?:fn|struct|enum|trait|impl|mod|macro_rules)\b")


def items_exposed(root: Node, data: bytes) -> bytes:
    """Each such block becomes an `extern` block, which holds items and has no name."""
    lines = data.split(b"\n")
    for found in _CANDIDATE.finditer(data):
        mark = root.descendant_for_byte_range(found.start() + 1, found.start() + 2)
        macro = mark.parent if mark else None
        if macro is None or macro.type != "macro_invocation" or not _stands_alone(macro):
            continue
        tokens = macro.children[-1]
        branches = list(_branches(tokens))
        if not any(
            _holds_items(data[b.start_byte + 1 : b.end_byte - 1]) for b in branches or [tokens]
        ):
            continue
        (row, column), (last, end) = tokens.start_point, tokens.end_point
        lines[last] = lines[last][: end - 1] + b"}" + lines[last][end:]
        _end_line(lines, row, column, b"{}extern{")  # the macro is still called
        above = tokens.children[0]
        for branch in branches:
            _open_branch(lines, above, branch, is_first=branch == branches[0])
            above = branch
    return b"\n".join(lines)


def _stands_alone(macro: Node) -> bool:
    holder = macro.parent
    holder = holder.parent if holder and holder.type == "expression_statement" else holder
    if holder is not None and holder.type == "block":  # where `quote!` makes a value of its items
        return (macro.text or b"").startswith(b"cfg")
    return holder is not None and holder.type in ("source_file", "declaration_list")


def _branches(tokens: Node) -> Iterator[Node]:
    """The blocks of `if #[cfg(a)] { ... } else { ... }`."""
    words = [child.text for child in tokens.children[1:8] if not child.is_extra]
    if words[:2] == [b"if", b"#"]:
        yield from (child for child in tokens.children[1:-1] if (child.text or b"")[:1] == b"{")


def _open_branch(lines: list[bytes], above: Node, branch: Node, *, is_first: bool) -> None:
    """The condition goes. A branch on one line stays, as the tokens of a macro."""
    (first, start), (row, column) = above.end_point, branch.start_point
    for each in range(first + is_first, row + 1):
        line = lines[each]
        left, right = start * (each == first), column if each == row else len(line)
        if not line.lstrip().startswith(b"//"):
            lines[each] = line[:left] + b" " * (right - left) + line[right:]
    line = lines[row]
    if line[column + 1 :].strip()[:2] in (b"", b"//"):
        _end_line(lines, row, column, b"extern{")
    elif column >= 2:
        lines[row] = line[: column - 2] + b"m!" + line[column:]


def _end_line(lines: list[bytes], row: int, column: int, text: bytes) -> None:
    lines[row] = (lines[row][:column] + text).ljust(len(lines[row]))


def _holds_items(code: bytes) -> bool:
    """A macro may have a syntax of its own."""
    parser = Parser(load_grammar("tree_sitter_rust:language"))
    return bool(_ITEM.search(code)) and not parser.parse(code).root_node.has_error
