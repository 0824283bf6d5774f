"""How many addresses survive the real history of a large file. Needs pip.

Each release is applied to an itemised copy as line edits, the way a person would make them, and
itemise is run once. Definitions are identified by qualified name, as `ast` gives it.

Usage: python benchmarks/releases.py [PACKAGE...]
"""

import ast
import difflib
import json
import sys
import tempfile
import tokenize
from collections import Counter, defaultdict
from pathlib import Path

from _corpus import SET_UPS, itemise, pypi_package

TARGET = 0.99
HISTORIES = {
    "click": (
        "click/core.py",
        "6.0 6.1 6.2 6.3 6.4 6.6 6.7 7.0 7.1 7.1.1 7.1.2 8.0.0 8.0.1 8.0.2 8.0.3 8.0.4 8.1.0 "
        "8.1.1 8.1.2 8.1.3 8.1.4 8.1.5 8.1.6 8.1.7 8.1.8 8.2.0 8.2.1 8.2.2 8.3.0",
    ),
    "more-itertools": (
        "more_itertools/more.py",
        "7.0.0 7.1.0 7.2.0 8.0.0 8.0.1 8.0.2 8.1.0 8.2.0 8.3.0 8.4.0 8.5.0 8.6.0 8.7.0 8.8.0 8.9.0 "
        "8.10.0 8.11.0 8.12.0 8.13.0 8.14.0 9.0.0 9.1.0 10.0.0 10.1.0 10.2.0 10.3.0 10.4.0 10.5.0 "
        "10.6.0 10.7.0 10.8.0",
    ),
    "typing-extensions": (
        "typing_extensions.py",
        "4.0.0 4.0.1 4.1.0 4.1.1 4.2.0 4.3.0 4.4.0 4.5.0 4.6.0 4.6.1 4.6.2 4.6.3 4.7.0 4.7.1 4.8.0 "
        "4.9.0 4.10.0 4.11.0 4.12.0 4.12.1 4.12.2 4.13.0 4.13.1 4.13.2 4.14.0 4.14.1 4.15.0",
    ),
}


def definitions(source):
    """The qualified names that belong to exactly one definition, of two or more lines."""
    found, pending = [], [(ast.parse(source), "")]
    while pending:
        node, scope = pending.pop()
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            scope = f"{scope}.{node.name}".lstrip(".")
            found.append((scope, node))
        pending += [(child, scope) for child in ast.iter_child_nodes(node)]
    names = Counter(name for name, _ in found)
    return {name for name, node in found if names[name] == 1 and node.end_lineno > node.lineno}


def edited(marked, old, new):
    """`marked` with its code changed from `old` to `new`, line by line and blind to structure.

    A marker stays above the line that it stood above. It is lost if it was inside a replaced
    hunk, or if it would land inside a string.
    """
    known, code, above, waiting = set(old), [], defaultdict(list), []
    for line in marked:
        waiting.append(line)
        if line not in known:
            if not line.lstrip().startswith("# end of "):  # only an end marker has padding
                code, waiting = code + waiting[:-1], [line]
            above[len(code)] += waiting
            waiting = []
        elif line.strip():
            code, waiting = code + waiting, []
    code += waiting
    moved = defaultdict(list)
    matcher = difflib.SequenceMatcher(None, code, new, autojunk=False)
    for first, new_first, size in matcher.get_matching_blocks():
        for offset in range(size + 1):
            moved[new_first + offset] += above.pop(first + offset, [])
    for token in tokenize.generate_tokens(iter(new).__next__):
        for row in range(token.start[0], token.end[0]):
            moved.pop(row, None)
    return [line for row, own in enumerate([*new, ""]) for line in (*moved[row], own)]


def replay(sources, folder, settings):
    """For each definition that persists from one release to the next, its two addresses."""
    path = folder / "file.py"
    (folder / "itemise.toml").write_text(settings, "utf-8")
    lines, previous, before = [], [], {}
    for version, source in sources.items():
        current = source.splitlines(keepends=True)
        path.write_text("".join(edited(lines, previous, current)), "utf-8")
        done = itemise(path, cwd=folder)
        if done.returncode or itemise("check", path, cwd=folder).returncode:
            sys.exit(f"{version}: {done.stderr}")
        lines, previous = path.read_text("utf-8").splitlines(keepends=True), current
        if ast.dump(ast.parse("".join(lines))) != ast.dump(ast.parse(source)):
            sys.exit(f"{version}: the replayed file is not the release")
        sections = json.loads(itemise("list", "--json", path, cwd=folder).stdout)["files"][0]
        numbers = {s["name"]: s["number"] for s in sections["sections"] if s["kind"] != "group"}
        after = {name: numbers.get(name) for name in definitions(source)}
        for name in sorted(before.keys() & after.keys()):
            yield version, name, before[name], after[name]
        before = after


def main(packages):
    short = False
    for package in packages or HISTORIES:
        member, versions = HISTORIES[package]
        sources = {
            version: (pypi_package(package, version) / member).read_text("utf-8")
            for version in versions.split()
        }
        for set_up, settings in SET_UPS.items():
            with tempfile.TemporaryDirectory() as scratch:
                pairs = list(replay(sources, Path(scratch), settings))
            lost = [pair for pair in pairs if pair[2] != pair[3] or pair[2] is None]
            kept = 1 - len(lost) / len(pairs)
            short |= kept < TARGET
            print(
                f"{member}, {len(sources)} releases, {set_up}: "
                f"{len(pairs) - len(lost)} of {len(pairs)} kept ({kept:.2%})",
                flush=True,
            )
            for version, name, old, new in lost:
                print(f"  {version} {name}: {old} → {new}")
    return short


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
