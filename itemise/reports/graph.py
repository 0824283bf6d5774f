"""The graph as text, as JSON and as a Mermaid diagram."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from itemise.core.reference_results import GraphEdge
from itemise.core.show_results import Message
from itemise.core.strings import count
from itemise.reports.json import dump, public_fields

# Mermaid refuses a diagram of over 500 edges or 50,000 characters, and no one could read it.
_MOST_ARROWS = 200


def edge_lines(edges: Sequence[GraphEdge]) -> Iterator[str]:
    for edge in edges:
        line = f"{edge.path}:{edge.line} {edge.kind} {edge.to_path}:{edge.to_line} {edge.name}"
        yield line.replace("\n", "\\n") + " (unsure)" * (not edge.sure)


def edges_json(edges: Sequence[GraphEdge], unparsed: Sequence[Message]) -> str:
    listed = [edge._asdict() for edge in edges]
    return dump(edges=listed, unparsed=list(map(public_fields, unparsed)))


def files_diagram(edges: Sequence[GraphEdge]) -> Iterator[str]:
    """Files are joined into their folders until the diagram is small enough."""
    pairs = Counter((e.path, e.to_path) for e in edges if e.sure and e.path != e.to_path)
    depth = max((path.count("/") for pair in pairs for path in pair), default=0)
    is_joined = False
    while len(pairs) > _MOST_ARROWS and depth:
        joined: Counter[tuple[str, str]] = Counter()
        for pair, uses in pairs.items():
            user, used = (
                "/".join(p.split("/")[:depth]) + "/" * (p.count("/") >= depth) for p in pair
            )
            if user != used:
                joined[user, used] += uses
        if len(joined) < _MOST_ARROWS // 20:
            break
        pairs, depth, is_joined = joined, depth - 1, True
    yield from _diagram({pair: f"-->|{uses}|" for pair, uses in pairs.most_common()})
    if is_joined:
        yield "  %% Folders stand for their files. Give a folder to see inside it."


def definition_diagram(edges: Sequence[GraphEdge]) -> Iterator[str]:
    """A dotted arrow is a guess. An import is drawn only where nothing else in its file is."""
    users = {edge.path for edge in edges if edge.kind != "import"}
    arrows: dict[tuple[str, str], str] = {}
    for edge in sorted(edges, key=lambda edge: (not edge.sure, edge.kind)):
        if edge.kind != "import" or edge.path not in users:
            ends = f"{edge.holder}\n{edge.path}".lstrip("\n"), f"{edge.name}\n{edge.to_path}"
            arrows.setdefault(ends, f"{'-->' if edge.sure else '-.->'}|{edge.kind}|")
    return _diagram(arrows)


def _diagram(arrows: dict[tuple[str, str], str]) -> Iterator[str]:
    drawn = sorted(list(arrows)[:_MOST_ARROWS])
    nodes = {label: f"n{n}" for n, label in enumerate(sorted({x for ends in drawn for x in ends}))}
    yield "flowchart LR"
    yield from (f'  {node}["{_label(label)}"]' for label, node in nodes.items())
    yield from (f"  {nodes[start]} {arrows[start, end]} {nodes[end]}" for start, end in drawn)
    if len(arrows) > len(drawn):
        yield f"  %% Left out: {count(len(arrows) - len(drawn), 'weaker arrow')}."


def _label(text: str) -> str:
    """Entity codes keep a name from being read as Mermaid, HTML or Markdown."""
    escaped = re.sub(r"[^\w ./\n-]|(?<![^\W_])_|_(?![^\W_])", lambda c: f"#{ord(c[0])};", text)
    return escaped.replace("\n", "<br>")
