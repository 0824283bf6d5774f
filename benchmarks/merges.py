"""What markers and sidecars do to merges that would be clean without them. Needs git.

Two branches each make one to three seeded edits in a file of the standard library, and run itemise.
`git merge-file` joins them, once as a host's merge button does and once with `merge=union`. Only
pairs whose plain code merges cleanly are counted.

Usage: python benchmarks/merges.py [--pairs N] [--seed N] [--near] [SET-UP...]
"""

import argparse
import ast
import subprocess
import sys
import sysconfig
import tempfile
from collections import Counter
from pathlib import Path
from random import Random
from typing import NamedTuple

from _corpus import SET_UPS

import itemise

FILES = ("calendar", "ftplib", "gzip", "optparse", "pprint", "tempfile", "textwrap", "zipapp")
NEIGHBOURS = 5  # with --near, all edits fall among this many successive functions
CONFLICTS = ("source conflict", "not mended", "sidecar conflict without union")
FAULTS = ("red", "red after a run", "other code", "address changed its meaning")


class Edit(NamedTuple):
    """It replaces the plain rows `first` to `last`, or with no `first` goes under `last`."""

    first: int | None
    last: int
    lines: list[str]


def functions(text):
    """Those at the top level and in its classes, in order."""
    nodes = ast.parse(text).body
    nodes += [member for node in nodes if isinstance(node, ast.ClassDef) for member in node.body]
    found = (node for node in nodes if isinstance(node, ast.FunctionDef))
    return sorted((f for f in found if f.body[0].lineno > f.lineno), key=lambda f: f.lineno)


def invent(random, lines, function, others, tag):
    margin, header, last = " " * function.col_offset, function.lineno - 1, function.end_lineno - 1
    statement = random.choice(function.body).end_lineno - 1
    callee = f"{'self.' * bool(margin)}{random.choice(others).name}"
    filler = [f"{margin}        {tag}_{n} = {n}\n" for n in range(random.choice((1, 1, 16)))]
    block = [f"{margin}    if {tag}:\n", *filler]
    first = min(node.lineno for node in (function, *function.decorator_list)) - 1
    edits = [
        Edit(None, statement, [f"{margin}    {callee}({tag!r})\n"]),
        Edit(None, statement, block),
        Edit(None, last, ["\n", f"{margin}def new_{tag}({tag}):\n", *block]),
        Edit(first, last, []),
        Edit(header, header, [lines[header].replace("(", f"__{tag}(", 1)]),
        Edit(None, header, [f'{margin}    """Does {tag}."""\n']),
        Edit(None, last, ["\n", f"{margin}{tag.upper()} = 1\n"]),
    ]
    return random.choices(edits, weights=(4, 2, 3, 1, 1, 1, 1))[0]


def applied(edits, plain, marked):
    """The edits made in a file that has lines added, by someone who pays those no heed."""
    remaining = iter(enumerate(marked))
    rows = [next(row for row, line in remaining if line == own) for own in plain]
    lines = list(marked)
    for edit in sorted(edits, key=lambda edit: -edit.last):
        stop = rows[edit.last] + 1
        lines[stop if edit.first is None else rows[edit.first] : stop] = edit.lines
    return "".join(lines)


def merge(folder, base, ours, theirs, *options):
    """The merged text, and whether it is free of conflicts."""
    paths = [folder / name for name in ("ours", "base", "theirs")]
    for path, text in zip(paths, (ours, base, theirs), strict=True):
        path.write_text(text, "utf-8")
    command = ["git", "merge-file", "--stdout", *options, *paths]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    return done.stdout, done.returncode == 0


def draw_pair(random, folder, *, near):
    """A file's lines, each branch's edits, and the syntax tree of their clean merge."""
    while True:
        path = Path(sysconfig.get_path("stdlib"), f"{random.choice(FILES)}.py")
        text = path.read_text("utf-8")
        plain, pool = text.splitlines(keepends=True), functions(text)
        if near:
            pool = pool[random.randrange(len(pool) - NEIGHBOURS + 1) :][:NEIGHBOURS]
        sides = [
            [
                invent(random, plain, function, pool, f"{side}{index}")
                for index, function in enumerate(random.sample(pool, random.randint(1, 3)))
            ]
            for side in ("left", "right")
        ]
        texts = [applied(edits, plain, plain) for edits in sides]
        merged, is_clean = merge(folder, text, *texts)
        try:
            trees = [ast.dump(ast.parse(each)) for each in (*texts, merged)]
        except SyntaxError:
            continue
        if is_clean:
            return plain, sides, trees[-1]


class Copy:
    """A working copy of one file."""

    def __init__(self, folder):
        self.path, self.sidecar = folder / "file.py", folder / "file.py.index.md"

    def write(self, source, sidecar):
        self.path.write_text(source, "utf-8")
        self.sidecar.write_text(sidecar, "utf-8")

    def read(self):
        return self.path.read_text("utf-8"), self.sidecar.read_text("utf-8")

    def update(self):
        return itemise.update(self.path, cache=False).ok

    def passes(self):
        return itemise.check(self.path, cache=False).ok

    def meanings(self):
        """The function that each number stands for, under the name that it began with."""
        sections = itemise.list_sections(self.path).files[0].sections
        named = (s for s in sections if s.kind in ("function", "method"))
        return {s.number: s.name.partition("__left")[0].partition("__right")[0] for s in named}


def outcomes(folder, plain, sides, tree):
    """What went wrong in one merge, as the names that the table has."""
    copy = Copy(folder)
    copy.write("".join(plain), "")
    copy.update()
    base, branches, handed_out = copy.read(), [], set()
    for edits in sides:
        copy.write(applied(edits, plain, base[0].splitlines(keepends=True)), base[1])
        if not (copy.update() and copy.passes()):
            sys.exit(f"a branch does not pass by itself: {edits}")
        branches.append(copy.read())
        handed_out |= copy.meanings().items()
    sources, sidecars = zip(base, *branches, strict=True)
    source, is_clean = merge(folder, *sources)
    if not is_clean:  # in a repository, itemise would ask git for the ancestor
        source = merge(folder, *sources, "--diff3")[0]
    if not merge(folder, *sidecars)[1]:
        yield "sidecar conflict without union"
    copy.write(source, merge(folder, *sidecars, "--union")[0])
    if not is_clean:
        yield "source conflict"
    elif not copy.passes():
        yield "red"
    if not copy.update():
        yield "red after a run" if is_clean else "not mended"
        return
    if itemise.check(copy.path, cache=False, ignore=["review"]).findings:
        yield "red after a run"
    if ast.dump(ast.parse(copy.read()[0])) != tree:
        yield "other code"
    now = copy.meanings()
    if any(now.get(number, name) != name for number, name in handed_out):
        yield "address changed its meaning"


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("set_ups", nargs="*", default=list(SET_UPS))
    parser.add_argument("--pairs", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--near", action="store_true")
    options = parser.parse_args()
    random, failed = Random(options.seed), False
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        pairs = [draw_pair(random, folder, near=options.near) for _ in range(options.pairs)]
        for set_up in options.set_ups:
            (folder / "itemise.toml").write_text(SET_UPS[set_up], "utf-8")
            counts = Counter(what for pair in pairs for what in outcomes(folder, *pair))
            failed |= any(counts[fault] for fault in FAULTS)
            print(f"{set_up}, {len(pairs)} pairs")
            for what in (*CONFLICTS, *FAULTS):
                print(f"  {what}: {counts[what]}", flush=True)
    return failed


if __name__ == "__main__":
    sys.exit(main())
