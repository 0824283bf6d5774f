"""Prints where jedi sends the calls of some Python files, as the JSON that `_calls.py` describes.

Usage: python calls.py FILE...   (in the project's root, with jedi importable)
"""

import ast
import json
import sys
from pathlib import Path

import jedi

ROOT = Path.cwd()
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def last_name(node):
    return getattr(node, "attr", None) or getattr(node, "id", None)


def members(scope):
    """The definitions of a module or class, also those under `if` and `try`."""
    for child in ast.iter_child_nodes(scope):
        yield from [child] if isinstance(child, DEFINITIONS) else members(child)


def definitions_in(path, scope):
    """Pairs of the line where a definition is written, and its record."""
    nodes = list(members(scope))
    for node in nodes:
        decorators = {last_name(decorator) for decorator in node.decorator_list}
        line, kind = node.lineno, "function"
        if "overload" in decorators:
            line = max(other.lineno for other in nodes if other.name == node.name)
        if decorators & {"property", "cached_property", "setter", "deleter"}:
            kind = "property"
        if isinstance(node, ast.ClassDef):
            kind = "class"
            yield from definitions_in(path, node)
        start = min(part.lineno for part in [node, *node.decorator_list])
        yield node.lineno, (path, line, node.name, kind, start, node.end_lineno)


def second_names(tree):
    """The line, new name and old name of each `import old as new` and `new = thing.old`."""
    for node in ast.walk(tree):
        if isinstance(node, ast.alias) and node.asname:
            yield node.lineno, node.asname, node.name
        elif isinstance(node, ast.Assign):
            for target in node.targets:
                yield node.lineno, last_name(target), last_name(node.value)


def places(script, lines, callee):
    """Where jedi finds the called name. A path is None outside the project."""
    column = len(lines[callee.end_lineno - 1].encode()[: callee.end_col_offset].decode())
    try:
        answers = script.goto(callee.end_lineno, column - 1, follow_imports=True)
    except Exception:  # jedi raises errors of many kinds on code that it cannot follow
        return
    for answer in answers:
        inside = answer.module_path and answer.module_path.is_relative_to(ROOT)
        path = answer.module_path.relative_to(ROOT).as_posix() if inside else None
        yield path, answer.line, answer.type


def parsed(paths):
    for path in paths:
        try:
            text = Path(path).read_text("utf-8-sig")
            yield path, (text, ast.parse(text))
        except (SyntaxError, ValueError) as error:
            print(f"{path} is not judged: {error}", file=sys.stderr)


def judge(paths):
    files = dict(parsed(paths))
    defined = {
        (path, line): record
        for path, (_, tree) in files.items()
        for line, record in definitions_in(path, tree)
    }
    names = {record[2] for record in defined.values()}
    renamed = {
        (path, line, new): old
        for path, (_, tree) in files.items()
        for line, new, old in second_names(tree)
        if new and old in names
    }
    # jedi is slow, and a call by any other name cannot reach one of the definitions.
    worth_asking = names | {new for _, _, new in renamed}
    project = jedi.Project(ROOT, added_sys_path=[ROOT, ROOT / "src"], smart_sys_path=False)
    environment = jedi.InterpreterEnvironment()
    calls, unjudged = set(), set()
    for path, (text, tree) in files.items():
        script = jedi.Script(text, path=ROOT / path, project=project, environment=environment)
        lines = text.split("\n")
        for callee in (node.func for node in ast.walk(tree) if isinstance(node, ast.Call)):
            name, site = last_name(callee), (path, callee.end_lineno)
            if name not in worth_asking:
                continue
            found = list(places(script, lines, callee))
            if not found:
                unjudged.add((*site, name))
            for to_path, line, kind in found:
                record = defined.get((to_path, line)) if kind in ("function", "class") else None
                if record and record[3] != "property":
                    calls.add((*site, *record[:3]))
                elif to_path and (record or to_path != path or kind not in ("function", "class")):
                    # A variable, parameter or property may hold any function.
                    unjudged |= {(*site, name), (*site, renamed.get((to_path, line, name), name))}
    return {
        "files": list(files),
        "definitions": list(defined.values()),
        "calls": sorted(calls),
        "unjudged": sorted(unjudged),
    }


if __name__ == "__main__":
    print(json.dumps(judge(sys.argv[1:])))
