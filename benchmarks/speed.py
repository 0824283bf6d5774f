"""Whole processes, side by side with the peers. Needs universal-ctags; fetches the others.

Usage: python benchmarks/speed.py [--runs N] [ROW...]
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from _corpus import copy_standard_library, python_tools

PEERS = ("ast-outline==1.9.0", "ast-grep-cli==0.51.3")
ITEMISE = Path(sys.executable).with_name("itemise")
QUESTION = "where the log file next rotates"
MOST_GROWTH, MOST_MEGABYTES = 12, 300


class Cost(NamedTuple):
    cpu: float  # with its workers
    wall: float
    megabytes: float  # of its largest process


class Row(NamedTuple):
    ours: Callable[[], Cost]
    peer: Callable[[], Cost]
    peer_name: str
    most: float
    clock: str = "cpu"


def run(folder, *command, stdin=b""):
    start = time.perf_counter()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=folder, **pipes) as process:
        process.stdin.write(stdin)
        process.stdin.close()
        _, status, used = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{command} failed with status {process.returncode}")
    megabytes = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(used.ru_utime + used.ru_stime, time.perf_counter() - start, megabytes)


def first_update(plain, marked, *paths):
    shutil.rmtree(marked, ignore_errors=True)
    shutil.rmtree(os.environ["XDG_CACHE_HOME"], ignore_errors=True)
    shutil.copytree(plain, marked)
    return run(marked, ITEMISE, *(paths or ["."]))


def rows(plain, marked):
    peers = python_tools("peers", *PEERS)
    structure = ("outline", "--items", "structure", "--view", "expanded")
    event = {"cwd": str(marked), "hook_event_name": "PreToolUse", "tool_name": "Read"}
    event["tool_input"] = {"file_path": str(marked / "bisect.py")}

    def ours(*words, folder=marked, **options):
        return lambda: run(folder, ITEMISE, *words, **options)

    def theirs(*command):
        return lambda: run(plain, *command)

    ast_grep = theirs(peers / "ast-grep", *structure, "."), "ast-grep outline"
    outline = theirs(peers / "ast-outline", "."), "ast-outline"
    show = theirs(peers / "ast-outline", "show", "_pydecimal.py", "Decimal.quantize")
    nothing = theirs(sys.executable, "-c", "pass")
    return {
        "first": Row(lambda: first_update(plain, marked), *outline, 1.0, "wall"),
        "check": Row(ours("check", "--no-cache"), *ast_grep, 0.7),
        "update": Row(ours("."), *ast_grep, 0.5),
        "list": Row(ours("list", "--no-cache", folder=plain), *outline, 0.6),
        "show": Row(ours("show", "_pydecimal.py#Decimal.quantize"), show, "ast-outline show", 0.5),
        "hook": Row(ours("hook", stdin=json.dumps(event).encode()), nothing, "python -c pass", 3),
        "find": Row(ours("find", QUESTION), theirs("ctags", "-R", "-f", "-", "."), "ctags", 1.0),
    }


def compare(name, row, runs):
    """The two take turns, so that a busy machine slows both. The first turn warms the caches."""
    turns = [(row.ours(), row.peer())]
    turns = [(row.ours(), row.peer()) for _ in range(runs * (1 if turns[0][1].cpu > 1 else 4))]
    ours, theirs = (statistics.median(getattr(t[i], row.clock) for t in turns) for i in (0, 1))
    megabytes = max(cost.megabytes for cost, _ in turns)
    print(
        f"{name:7} {ours:6.3f} s {row.clock:4} {megabytes:4.0f} MB   {row.peer_name:17}"
        f"{theirs:6.3f} s   ratio {ours / theirs:.2f}, at most {row.most}",
        flush=True,
    )
    return ours / theirs <= row.most and megabytes < MOST_MEGABYTES


def costs_of_work(plain, marked, path):
    costs = {"first": first_update(plain, marked, path)}
    for command in ("check", "update", "list"):
        costs[command] = run(
            marked, ITEMISE, command, path, *["--no-cache"] * (command != "update")
        )
    return costs


def growth(title, small, large):
    for name in small:
        print(
            f"{title}, {name:6} {small[name].cpu:6.2f} s to {large[name].cpu:6.2f} s of CPU, "
            f"{large[name].cpu / small[name].cpu:4.1f} times; "
            f"{small[name].megabytes:.0f} to {large[name].megabytes:.0f} MB",
            flush=True,
        )
    return all(large[name].cpu <= MOST_GROWTH * small[name].cpu for name in small)


def ten_times_the_tree(plain, scratch):
    for index in range(10):
        shutil.copytree(plain, scratch / "ten" / str(index))
    # The short runs stand on both sides of the long one, as a shared machine's speed drifts.
    trees = plain, plain, scratch / "ten", plain, plain
    costs = [costs_of_work(tree, scratch / "work", ".") for tree in trees]
    large = costs.pop(2)
    small = {
        name: Cost(*map(statistics.median, zip(*(each[name] for each in costs), strict=True)))
        for name in large
    }
    return growth("ten times the tree", small, large)


def ten_times_the_sections(_, scratch):
    costs = []
    for count in (5_000, 50_000):
        (scratch / "one").mkdir(exist_ok=True)
        code = (f"def step_{n}(x):\n    return step_{n // 2}(x) + {n}\n\n\n" for n in range(count))
        (scratch / "one/long.py").write_text("".join(code))
        costs.append(costs_of_work(scratch / "one", scratch / "work", "long.py"))
    return growth("ten times the sections", *costs)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help="a row's name, `tree` or `sections`")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        os.environ["XDG_CACHE_HOME"] = str(scratch / "cache")
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        plain, marked = scratch / "plain", scratch / "marked"
        copy_standard_library(plain, tests=False)
        (plain / "itemise.toml").write_text("min-lines = 0\n")  # the peers read every file too
        first_update(plain, marked)
        passed = [
            compare(name, row, arguments.runs)
            for name, row in rows(plain, marked).items()
            if name in (arguments.rows or [name])
        ]
        for name, measure in (("tree", ten_times_the_tree), ("sections", ten_times_the_sections)):
            if name in (arguments.rows or [name]):
                passed.append(measure(plain, scratch))
    sys.exit(not all(passed))
