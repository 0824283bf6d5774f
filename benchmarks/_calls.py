"""The true calls across a project's files, and the score of a tool that claims to know them.

A judge prints a JSON object of four lists:

- `files`, the paths that it read;
- `definitions`, each as the fields of `Definition`;
- `calls`, each as the first five fields of `Call`;
- `unjudged`, the path, line and name of each call that it could not resolve.
"""

import hashlib
import json
import os
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from _corpus import CACHE, npm_package, pypi_package

JUDGES = Path(__file__).resolve().parent / "judges"
JEDI = ("jedi", "0.20.2"), ("parso", "0.8.8")
TYPESCRIPT = "typescript", "5.9.3"
PYTHON_SUFFIXES = {".py"}
SCRIPT_SUFFIXES = {".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"}
CONSTRUCTORS = {"__init__", "constructor"}


class Definition(NamedTuple):
    path: str
    line: int  # of its name, or of its implementation's name if it is an overload
    name: str
    kind: str  # class, function or property
    start: int
    end: int


class Call(NamedTuple):
    path: str
    line: int
    to_path: str
    to_line: int
    name: str
    sure: bool = False


class Score(NamedTuple):
    precision: float | None
    recall: float | None
    sure: float | None
    wrong: set
    missed: set


def ask(judge, command, root, suffixes, environment):
    """The judge's answer, which is kept until the judge or a file of the project changes."""
    contents = {
        path.relative_to(root).as_posix(): path.read_bytes()
        for path in sorted(root.rglob("*"))
        if path.is_file() and path.suffix in suffixes | {".json"}
    }
    files = [name for name in contents if not name.endswith((".json", ".d.ts"))]
    if not files:
        return {}
    key = repr((JEDI, TYPESCRIPT, judge.read_bytes(), contents))
    kept = CACHE / "calls" / f"{hashlib.sha256(key.encode()).hexdigest()}.json"
    if not kept.exists():
        answer = subprocess.check_output([*command, *files], cwd=root, env=os.environ | environment)
        kept.parent.mkdir(exist_ok=True)
        kept.write_bytes(answer)
    return json.loads(kept.read_bytes())


def ask_jedi(root):
    judge = JUDGES / "calls.py"
    # -S hides the installed packages, so that the truth is the same on every machine.
    command = sys.executable, "-S", "-P", judge
    libraries = os.pathsep.join(str(pypi_package(*release)) for release in JEDI)
    return ask(judge, command, root, PYTHON_SUFFIXES, {"PYTHONPATH": libraries})


def ask_typescript(root):
    judge = JUDGES / "calls.cjs"
    return ask(judge, ("node", judge, npm_package(*TYPESCRIPT)), root, SCRIPT_SUFFIXES, {})


def percent(part, whole):
    return 100 * len(part) / len(whole) if whole else None


class Truth:
    """An edge is a pair of a calling and a called definition, in different files."""

    def __init__(self, root):
        answers = ask_jedi(root), ask_typescript(root)

        def rows(key):
            return [row for answer in answers for row in answer.get(key, [])]

        self.definitions = {path: [] for path in rows("files")}
        innermost_first = sorted(
            map(Definition._make, rows("definitions")), key=lambda each: each.end - each.start
        )
        for definition in innermost_first:
            self.definitions[definition.path].append(definition)
        self.edges = set(self.edges_of(Call(*row) for row in rows("calls")))
        self.unjudged = {(self.caller(path, line), name) for path, line, name in rows("unjudged")}

    def around(self, path, line):
        return [each for each in self.definitions.get(path, []) if each.start <= line <= each.end]

    def caller(self, path, line):
        around = self.around(path, line)
        return around[0][:3] if around else (path, 0, "(top level)")

    def callee(self, call):
        """Tools give the line of a decorator, a name or an overload, so any line of it will do."""
        around = self.around(call.to_path, call.to_line)
        if call.name in CONSTRUCTORS:
            found = [each for each in around if each.kind == "class"]
        else:
            # Each tool has its own name for an export that has none.
            found = [each for each in around if each.name == call.name] or [
                each
                for each in around
                if each.name in ("default", "exports") and each.line == call.to_line
            ]
        return found[0][:3] if found and found[0].kind != "property" else None

    def edges_of(self, calls):
        """Each edge, with the names by which it was called."""
        edges = defaultdict(set)
        for call in calls:
            crosses = call.path != call.to_path and call.path in self.definitions
            if crosses and (callee := self.callee(call)):
                edges[self.caller(call.path, call.line), callee].add(call.name)
        return edges

    def score(self, calls):
        claimed = self.edges_of(calls)
        sure = set(self.edges_of(call for call in calls if call.sure))
        right = self.edges & claimed.keys()
        wrong = {
            edge
            for edge, names in claimed.items()
            if edge not in right and self.unjudged.isdisjoint((edge[0], name) for name in names)
        }
        return Score(
            precision=percent(right, right | wrong),
            recall=percent(right, self.edges),
            sure=percent(sure & right, sure),
            wrong=wrong,
            missed=self.edges - right,
        )
