"""How many numbers survive pure renames in the standard library, with no markers to help.

In each file of a seeded sample, up to eight functions, methods and classes are renamed at once.
Half are renamed only where they are defined, and half wherever the name is used in the file. One
new name in four is a word that the body already holds. In every other file each description is
rewritten first, so that the sidecar no longer holds the old names.

Usage: python benchmarks/renames.py [SEED]
"""

import io
import json
import keyword
import random
import re
import sys
import tempfile
import tokenize
from itertools import pairwise
from pathlib import Path

from _corpus import copy_standard_library, itemise

TARGET = 0.99
FILES, RENAMES_IN_A_FILE = 150, 8


def definitions(folder):
    """For each file, its definitions by first line, which no rename changes."""
    files = json.loads(itemise("list", "--json", ".", cwd=folder).stdout)["files"]
    kinds = ("function", "method", "class")
    return {f["path"]: {s["start"]: s for s in f["sections"] if s["kind"] in kinds} for f in files}


def renamed(source, sections, chance):
    """The source after the renames, and the first lines of the definitions that got a new name."""
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    names = [token for token in tokens if token.type == tokenize.NAME]
    defining = [b for a, b in pairwise(names) if a.string in ("def", "class")]
    own = {
        start: next((token for token in defining if token.start[0] >= start), None)
        for start, section in sections.items()
    }
    own = {s: t for s, t in own.items() if t and sections[s]["name"].split(".")[-1] == t.string}
    taken, edits = {token.string for token in defining}, {}
    for start in chance.sample(sorted(own), min(len(own), RENAMES_IN_A_FILE)):
        body = {t.string for t in names if start < t.start[0] <= sections[start]["end"]}
        words = sorted(word for word in body - taken if not keyword.iskeyword(word))
        new = chance.choice(words) if words and chance.random() < 0.25 else f"name_{len(taken)}"
        taken.add(new)
        uses = [token for token in names if token.string == own[start].string]
        edits |= dict.fromkeys(uses if chance.random() < 0.5 else [own[start]], new)
    lines = source.split("\n")
    for token in sorted(edits, key=lambda token: token.start, reverse=True):
        (row, first), (_, stop) = token.start, token.end
        lines[row - 1] = lines[row - 1][:first] + edits[token] + lines[row - 1][stop:]
    return "\n".join(lines), {start for start, token in own.items() if token in edits}


def describe_all(sidecar):
    table = re.sub(
        r"(?m)^(\| [\d.]+ \| ).*?(?<!\\)(?= \| )", r"\1Written", sidecar.read_text("utf-8")
    )
    sidecar.write_text(table, "utf-8")


def main(seed):
    chance, touched = random.Random(seed), {}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        paths = copy_standard_library(folder, tests=False)
        long = [path for path in paths if path.read_bytes().count(b"\n") >= 200]
        for path in set(paths) - set(chance.sample(long, FILES)):
            path.unlink()
        (folder / "itemise.toml").write_text("markers = false\n")
        itemise(".", cwd=folder)
        before = definitions(folder)
        before = {name: before[name] for name in before if (folder / f"{name}.index.md").exists()}
        for index, (name, sections) in enumerate(sorted(before.items())):
            if index % 2:
                describe_all(folder / f"{name}.index.md")
            source, touched[name] = renamed((folder / name).read_text("utf-8"), sections, chance)
            (folder / name).write_text(source, "utf-8")
        done = itemise(".", cwd=folder)
        if done.returncode:
            sys.exit(done.stderr)
        after = definitions(folder)
    short = False
    for what, is_renamed in (("renamed", True), ("other", False)):
        pairs = [
            (name, section, after[name].get(start, {}))
            for name, sections in before.items()
            for start, section in sections.items()
            if (start in touched[name]) == is_renamed
        ]
        lost = [(name, old, new) for name, old, new in pairs if old["number"] != new.get("number")]
        kept = len(pairs) - len(lost)
        short |= kept < TARGET * len(pairs)
        share = f"{kept} of {len(pairs)} kept ({kept / len(pairs):.2%})"
        print(f"{what} definitions, {len(before)} files: {share}")
        for name, old, new in lost:
            print(f"  {name}#{old['number']} {old['name']} → {new.get('number')} {new.get('name')}")
    return short


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 1))
