"""Harm, coverage and size on real code. Needs the `test` extra, node and npm.

Usage: python benchmarks/real_code.py [library] [library-tests] [javascript] [formatters]
"""

import ast
import json
import shutil
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

from _corpus import copy_standard_library, itemise, npm_package

failures = []


def report(title, value, *, ok=True):
    print(f"  {title}: {value}{'' if ok else '  <-- FAILED'}", flush=True)
    if not ok:
        failures.append(title)


def report_none(title, found):
    found = sorted(map(str, found))
    report(title, f"{len(found)} {' '.join(found[:8])}".strip(), ok=not found)


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def syntax_tree(data):
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(data)
    except (SyntaxError, ValueError):
        return None


def sections_by_file(folder, files):
    listed = json.loads(itemise("list", "--json", *files, cwd=folder).stdout)["files"]
    return {Path(file["path"]): file["sections"] for file in listed}


def round_trip(folder, files):
    """Itemise every file by name, whatever its size. Returns the bytes before and after."""
    before = snapshot(folder)
    first = itemise(*files, cwd=folder)
    after = snapshot(folder)
    refused = json.loads(itemise("--json", *files, cwd=folder).stdout)["files"]
    refused = [file for file in refused if file["status"] == "refused"]
    report("first run", first.stderr.splitlines()[-1])
    for file in refused:
        path = Path(file["path"])
        invalid = path.suffix == ".py" and syntax_tree(before[path]) is None
        report(f"refused {path.relative_to(folder)}", file["messages"][0]["text"], ok=invalid)
    report_none(
        "written by a second run", (p for p, d in snapshot(folder).items() if after[p] != d)
    )
    audit = itemise("check", cwd=folder)
    report("check", audit.stderr.splitlines()[-1], ok=audit.returncode == 0)
    itemise("strip", ".", *files, cwd=folder)
    stripped = snapshot(folder)
    report_none("different after strip", (p for p in stripped if before.get(p) != stripped[p]))
    return before, after


def changed_trees(files, before, after):
    for path in files:
        if before[path] != after[path]:
            old, new = syntax_tree(before[path]), syntax_tree(after[path])
            if (old and ast.dump(old)) != (new and ast.dump(new)):
                yield path


def missed_definitions(path, sections):
    lines = path.read_bytes().split(b"\n")
    for node in ast.walk(syntax_tree(path.read_bytes()) or ast.Module([], [])):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            if node.end_lineno == node.lineno:
                continue
            # A section also takes the comments that are indented under its last line.
            yield (
                f"{path.name}:{node.lineno}",
                not any(
                    section["name"].rpartition(".")[2] == node.name
                    and section["start"] <= node.lineno
                    and section["end"] >= node.end_lineno
                    and all(x.strip()[:1] in b"#" for x in lines[node.end_lineno : section["end"]])
                    for section in sections
                ),
            )


def python_library(folder, *, tests):
    files = copy_standard_library(folder, tests=tests)
    listed = sections_by_file(folder, files)
    verdicts = [v for path in listed for v in missed_definitions(path, listed[path])]
    missed = [where for where, is_missed in verdicts if is_missed]
    report("multi-line definitions", len(verdicts))
    report(
        "without a section with the right end",
        f"{len(missed)} {missed[:3]}",
        ok=tests or not missed,
    )
    printed = len(itemise("list", ".", cwd=folder).stdout.encode())
    before, after = round_trip(folder, files)
    report_none("changed syntax trees", changed_trees(files, before, after))
    size = sum(len(before[path]) for path in files)
    added = sum(len(after[path]) for path in files) - size
    sidecars = sum(len(data) for path, data in after.items() if path not in before)
    report("source", f"{len(files)} files, {size / 1e6:.1f} MB")
    report("markers add", f"{added / size:.1%}", ok=tests or added <= size / 10)
    large = [path for path in files if before[path].count(b"\n") >= 200]
    share = sum(len(after[path]) for path in large) / sum(len(before[path]) for path in large) - 1
    report("markers add, in files of 200 lines or more", f"{share:.1%}", ok=tests or share <= 0.1)
    report("list prints", f"{printed / size:.1%}", ok=tests or printed <= size / 10)
    report("sidecars", f"{sidecars / size:.1%}")


def copy_javascript(folder):
    shutil.copy(npm_package("lodash", "4.17.21") / "lodash.js", folder)
    shutil.copytree(npm_package("rxjs", "7.8.2") / "src", folder / "rxjs")
    return sorted([*folder.rglob("*.ts"), *folder.rglob("*.js")])


def javascript(folder):
    files = copy_javascript(folder)
    typescript = npm_package("typescript", "5.9.3")
    listed = sections_by_file(folder, files)
    script = Path(__file__).parent / "judges" / "named_functions.cjs"
    lodash = folder / "lodash.js"
    named = json.loads(subprocess.check_output(["node", script, typescript, lodash]))
    report("named multi-line functions in lodash.js", len(named))
    functions = [s for s in listed[lodash] if s["kind"] in ("function", "method")]
    missed = [
        function
        for function in named
        if not any(
            s["start"] <= function["start"] and s["end"] == function["end"] for s in functions
        )
    ]
    report_none(
        "without a section with the right end", (f"{f['name']}:{f['start']}" for f in missed)
    )
    round_trip(folder, files)
    started = time.perf_counter()
    large = itemise("list", typescript / "lib" / "typescript.js", cwd=folder)
    took = f"{len(large.stdout.splitlines()) - 1} sections in {time.perf_counter() - started:.1f} s"
    report("list typescript.js", took, ok=large.returncode == 0)


def formatters(folder):
    """Make the code clean under each tool, itemise it, and ask the tool again."""
    module = [sys.executable, "-m"]
    prettier = ["node", npm_package("prettier", "3.6.2") / "bin" / "prettier.cjs", "--write", "."]
    sort = [*module, "ruff", "check", "--isolated", "--no-cache", "--select", "I001", "--fix", "."]
    tools = {
        "ruff format": [*module, "ruff", "format", "--isolated", "--no-cache", "."],
        "ruff I001": sort,
        "black": [*module, "black", "--quiet", "--fast", "."],
        "prettier": prettier,
    }
    for name, command in tools.items():
        copy = folder / name
        copy.mkdir()
        javascript = name == "prettier"
        files = copy_javascript(copy) if javascript else copy_standard_library(copy, tests=False)

        def rewritten(command=command, copy=copy, files=files):
            before = snapshot(copy)
            subprocess.run(command, cwd=copy, capture_output=True, check=False)
            return {path for path in files if path.read_bytes() != before[path]}

        if not rewritten():
            report(name, "changed nothing, so it did not run", ok=False)
        clean = set(files) - rewritten()
        itemise(*clean, cwd=copy)
        dirty = (path.relative_to(copy) for path in rewritten() & clean)
        report_none(f"of {len(clean)} files clean under {name}, no longer clean", dirty)


PARTS = {
    "library": lambda folder: python_library(folder, tests=False),
    "library-tests": lambda folder: python_library(folder, tests=True),
    "javascript": javascript,
    "formatters": formatters,
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        print(part, flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            PARTS[part](Path(scratch).resolve())
    sys.exit(bool(failures))
