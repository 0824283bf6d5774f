"""Small projects whose comments say where their references lead.

A project is one text, with a line `--- path` above each file. A comment `-> a.py:f, b.py:g?` lists
the calls on its line, with `?` for a guess. `=>` lists the edges of every other kind instead.
"""

import re
from pathlib import Path
from textwrap import dedent

from itemise.references.graph import Graph

_EXPECTED = re.compile(r" +(?:#|//) ([-=])> (.*)")


def files_in(text):
    _, *parts = re.split(r"(?m)^--- (.*)\n", dedent(text))
    return dict(zip(parts[::2], parts[1::2], strict=True))


def graph_of(text):
    files = {path: _EXPECTED.sub("", code).encode() for path, code in files_in(text).items()}
    return Graph.of_files(Path("/no/such/project"), files)


def symbol(graph, address):
    path, name = address.split(":")
    return next(found for found in graph.definitions(path) if found.name == name)


def assert_edges(text):
    """Also asserts that asking for a definition's edges finds what resolving every file does."""
    graph = graph_of(text)
    edges = list(graph.edges())
    expected, found = {}, {}
    for path, code in files_in(text).items():
        for line, source in enumerate(code.split("\n"), 1):
            if comment := _EXPECTED.search(source):
                place = f"{path}:{line}: {source[: comment.start()].strip()}"
                expected[place] = set(comment[2].split(", ")) - {"nothing"}
                found[place] = {
                    f"{edge.target.path}:{edge.target.name}{'' if edge.sure else '?'}"
                    for edge in edges
                    if edge[:2] == (path, line) and (edge.kind == "call") == (comment[1] == "-")
                }
    assert expected
    assert found == expected, {key: found[key] for key in found if found[key] != expected[key]}
    assert graph.unparsed() == []
    fresh = graph.with_files({})
    for target in {edge.target for edge in edges}:
        towards = {edge for edge in fresh.edges_to(target) if edge.target == target}
        assert towards == {edge for edge in edges if edge.target == target}, target


def uses_of(graph, address):
    found = graph.uses(symbol(graph, address))
    return [f"{use.path}:{use.line} {use.kind}{'' if use.sure else '?'}" for use in found]
