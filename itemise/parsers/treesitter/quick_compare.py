"""A quick way to show that two trees differ only by added comment lines.

It says "yes" or "compare them in full", so any doubt may end it.
"""

from collections.abc import Sequence
from itertools import accumulate

from tree_sitter import Tree


def only_comments_added(plain: Tree, marked: Tree, data: bytes, rows: Sequence[int]) -> bool:
    """`data` is the source of `marked`, and each of its `rows` is blank or one comment."""
    lines = data.split(b"\n")
    comments = sum(bool(lines[row].strip()) for row in rows)
    before, after = plain.root_node, marked.root_node
    if before.has_error or after.has_error:
        return False
    if after.descendant_count != before.descendant_count + comments:
        return False
    lengths = [0, *accumulate(map(len, lines))]
    shifted = plain.copy()
    for row in rows:
        start, point = lengths[row] + row, (row, 0)
        shifted.edit(start, start, start + len(lines[row]) + 1, point, point, (row + 1, 0))
    # Outside these ranges, tree-sitter finds every character under the same nodes in both trees.
    added = set(rows)
    for changed in shifted.changed_ranges(marked):
        pieces = data[changed.start_byte : changed.end_byte].split(b"\n")
        for row, piece in enumerate(pieces, changed.start_point[0]):
            if row not in added and piece.strip():
                return False
    return True
