"""Calls across files: itemise beside grep and codegraph, judged by jedi and the TypeScript
compiler. Needs node and npm; fetches the rest.

Usage: python benchmarks/references.py [--mistakes] [--rename] [PACKAGE | FOLDER]...
"""

import argparse
import json
import os
import re
import resource
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from collections import defaultdict
from contextlib import closing
from pathlib import Path

from _calls import Call, Truth
from _corpus import (
    CODEGRAPH_OFFLINE,
    install_codegraph,
    itemise,
    npm_package,
    pypi_package,
)
from _rename import rename_is_complete

# name: (how to fetch it, version, the folder that holds its code). The resolver was tuned on the
# first three. Do not tune it on the last two, which show what to expect of unseen, untyped code.
PACKAGES = {
    "rich": (pypi_package, "14.0.0", "rich"),
    "scrapy": (pypi_package, "2.11.2", "scrapy"),
    "rxjs": (npm_package, "7.8.1", "src"),
    "pyramid": (pypi_package, "2.0.2", "pyramid"),
    "exceljs": (npm_package, "4.4.0", "lib"),
}
NOT_SOURCE = shutil.ignore_patterns(".*", "node_modules", "venv", "__pycache__", "build", "dist")
# A line of comment is matched whole, so that the calls in it are passed over.
GREP_PATTERN = r"^\s*(#\s|//|/?\*\s).*|[[:alnum:]_$]+(<[^()]*>)?\("

# Its `heuristic` edges stand for callbacks and overrides, which the judges do not count as calls.
# Its own viewer calls an edge uncertain below a confidence of 0.6.
CODEGRAPH_CALLS = """
    SELECT caller.file_path, coalesce(edges.line, caller.start_line),
           callee.file_path, callee.start_line, callee.name,
           coalesce(json_extract(edges.metadata, '$.confidence'), 1) >= 0.6
    FROM edges
    JOIN nodes AS caller ON caller.id = edges.source
    JOIN nodes AS callee ON callee.id = edges.target
    WHERE edges.kind IN ('calls', 'instantiates') AND edges.provenance IS NOT 'heuristic'
"""


def by_itemise(root, _):
    done = itemise("graph", "--json", cwd=root)
    if done.returncode:
        sys.exit(done.stderr)
    return [
        Call(
            *(edge[key] for key in ("path", "line", "to_path", "to_line")),
            name=edge["name"].rpartition(".")[2],
            sure=edge["sure"],
        )
        for edge in json.loads(done.stdout)["edges"]
        if edge["kind"] == "call"
    ]


def by_grep(root, truth):
    """Each `name(` calls every definition of that name, unless it is one of them."""
    named = defaultdict(list)
    for definitions in truth.definitions.values():
        for definition in definitions:
            named[definition.name].append(definition)
    command = ["grep", "-aHnoE", GREP_PATTERN, "--", *truth.definitions]
    found = subprocess.check_output(command, cwd=root, encoding="utf-8", errors="replace")
    return [
        Call(path, int(line), target.path, target.line, name)
        for path, line, name in re.findall(r"(?m)^(.+?):(\d+):([\w$]+)", found)
        if not any(each[:2] == (path, int(line)) for each in named[name])
        for target in named[name]
    ]


def by_codegraph(root, _):
    with tempfile.TemporaryDirectory() as home:
        environment = CODEGRAPH_OFFLINE | {"HOME": home, "PATH": os.environ["PATH"]}
        command = [install_codegraph(), "init", "--yes"]
        subprocess.check_output(command, cwd=root, env=environment, stdin=subprocess.DEVNULL)
    with closing(sqlite3.connect(root / ".codegraph/codegraph.db")) as database:
        return [Call(*row) for row in database.execute(CODEGRAPH_CALLS)]


# codegraph is last, because it writes into the project.
TOOLS = {"itemise": by_itemise, "grep by name": by_grep, "codegraph": by_codegraph}


def copy_project(name, root):
    if name in PACKAGES:
        fetch, version, folder = PACKAGES[name]
        shutil.copytree(fetch(name, version) / folder, root / folder)
    else:
        shutil.copytree(name, root, ignore=NOT_SOURCE, ignore_dangling_symlinks=True)


def cpu_of_children():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def print_mistakes(score):
    for label, edges in (("wrong", score.wrong), ("missed", score.missed)):
        for edge in sorted(edges):
            print(f"    {label:7}", " -> ".join("{}:{} {}".format(*end) for end in edge))


def compare(name, root, *, mistakes):
    copy_project(name, root)
    truth = Truth(root)
    print(f"{name}: {len(truth.definitions)} files, {len(truth.edges)} edges across files")
    if not truth.edges:
        return
    print(f"{'':16}{'precision':>10}{'recall':>10}{'sure':>10}{'CPU':>10}")
    for tool, find_calls in TOOLS.items():
        start = cpu_of_children()
        score = truth.score(find_calls(root, truth))
        shares = "".join(f"{'-':>10}" if each is None else f"{each:10.1f}" for each in score[:3])
        print(f"  {tool:14}{shares}{cpu_of_children() - start:8.2f} s", flush=True)
        if mistakes and find_calls is by_itemise:
            print_mistakes(score)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*", help=f"{', '.join(PACKAGES)}, or a folder")
    parser.add_argument("--mistakes", action="store_true", help="list itemise's mistakes")
    parser.add_argument("--rename", action="store_true", help="rename a method of Flask instead")
    arguments = parser.parse_args()
    for project in arguments.projects:
        if project not in PACKAGES and not Path(project).is_dir():
            parser.error(f"{project} is neither a folder nor one of {', '.join(PACKAGES)}")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        os.environ["XDG_CACHE_HOME"] = str(scratch / "cache")
        if arguments.rename:
            sys.exit(not rename_is_complete(scratch))
        install_codegraph()  # before its time is taken
        for number, project in enumerate(arguments.projects or PACKAGES):
            compare(project, scratch / str(number), mistakes=arguments.mistakes)
