"""Whole processes, side by side with the peers. Needs universal-ctags; fetches the others.

Usage: python benchmarks/speed.py [--runs N] [PART...]
"""

import argparse
import codecs
import json
import os
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from itertools import count
from keyword import iskeyword
from pathlib import Path
from statistics import median
from typing import NamedTuple

from _corpus import (
    CODEGRAPH_OFFLINE,
    SET_UPS,
    copy_standard_library,
    install_codegraph,
    pypi_package,
    python_tools,
)
from _costs import ITEMISE, Cost, Server, run, together

PEERS = ("ast-outline==1.9.0", "ast-grep-cli==0.51.3")
CTAGS = ("ctags", "-R", "--languages=Python", "-f", "-", ".")
MOST_GROWTH, MOST_GROWTH_OF_A_QUESTION, MOST_MEGABYTES = 12, 3, 400
# About Django. What a question costs depends on how many files use the code that it leads to.
QUESTIONS = (
    "where the session cookie is set",
    "validate a password against common ones",
    "how migrations detect a renamed field",
    "escape html in templates",
    "parse a multipart upload",
)
ADDRESSES = (
    "django/db/models/query.py#QuerySet.select_related",
    "django/urls/base.py#reverse_lazy",
    "django/db/models/base.py#Model.save",
    "django/http/response.py#HttpResponseBase.set_cookie",
    "django/utils/safestring.py#mark_safe",
)
ASKED = {"find": QUESTIONS, "refs": ADDRESSES, "context": QUESTIONS, "map": (".",)}


class Row(NamedTuple):
    name: str
    ours: list[Callable[[], Cost]]  # one for each question
    peer_name: str
    peer: Callable[[], Cost]
    most: float | None  # None for a figure that is only reported
    clock: str = "cpu"


def compare(row, runs):
    """The two take turns, so that a busy machine slows both. The first turn warms the caches."""
    for ours in row.ours:
        ours()
    if row.peer().cpu < 1 and len(row.ours) == 1:
        runs *= 4
    turns = [[(ours(), row.peer()) for ours in row.ours] for _ in range(runs)]
    peer = median(getattr(theirs, row.clock) for turn in turns for _, theirs in turn)
    each = [median(getattr(ours, row.clock) for ours, _ in own) for own in zip(*turns, strict=True)]
    megabytes = max(ours.megabytes for turn in turns for ours, _ in turn)
    ratio = median(each) / peer
    print(
        f"{row.name:28} {median(each):6.3f} s {row.clock:4} {megabytes:4.0f} MB   "
        f"{row.peer_name:17}{peer:6.3f} s   ratio {ratio:.2f}"
        + f" ({min(each) / peer:.2f} to {max(each) / peer:.2f})" * (len(each) > 1)
        + f", at most {row.most}" * bool(row.most),
        flush=True,
    )
    return ratio <= (row.most or ratio) and megabytes <= MOST_MEGABYTES


def forget():
    shutil.rmtree(os.environ["XDG_CACHE_HOME"], ignore_errors=True)


def peer(name):
    return python_tools("peers", *PEERS) / name


def library(scratch, settings="min-lines = 0\n"):
    """The peers read every file, and so by default do we."""
    if not (scratch / "plain").exists():
        copy_standard_library(scratch / "plain", tests=False)
    (scratch / "plain/itemise.toml").write_text(settings)
    return scratch / "plain"


def django(scratch):
    if not (scratch / "django").exists():
        shutil.copytree(pypi_package("django", "5.1.1"), scratch / "django")
    return scratch / "django"


def first_update(plain, marked, path="."):
    shutil.rmtree(marked, ignore_errors=True)
    forget()
    shutil.copytree(plain, marked)
    return run(marked, ITEMISE, path)


def peers_on(plain):
    structure = ("outline", "--items", "structure", "--view", "expanded", ".")
    return (
        ("ast-grep outline", partial(run, plain, peer("ast-grep"), *structure)),
        ("ast-outline", partial(run, plain, peer("ast-outline"), ".")),
    )


def after_init(scratch, runs):
    plain, marked = library(scratch, SET_UPS["init"]), scratch / "marked"
    ast_grep, ast_outline = peers_on(plain)
    first = partial(first_update, plain, marked)
    check = partial(run, marked, ITEMISE, "check", "--no-cache")
    yield compare(Row("first update, after init", [first], *ast_outline, 1.0, "wall"), runs)
    yield compare(Row("cold check, after init", [check], *ast_grep, 1.0), runs)


def every_marker(scratch, runs):
    plain, marked = library(scratch), scratch / "marked"
    ast_grep, ast_outline = peers_on(plain)
    event = {"cwd": str(marked), "hook_event_name": "PreToolUse", "tool_name": "Read"}
    event["tool_input"] = {"file_path": str(marked / "bisect.py")}

    def ours(*words, folder=marked, **options):
        return [partial(run, folder, ITEMISE, *words, **options)]

    show = partial(run, plain, peer("ast-outline"), "show", "_pydecimal.py", "Decimal.quantize")
    nothing = "python -c pass", partial(run, plain, sys.executable, "-c", "pass")
    rows = (
        Row("first update", [partial(first_update, plain, marked)], *ast_outline, None, "wall"),
        Row("cold check", ours("check", "--no-cache"), *ast_grep, 0.7),
        Row("idle update", ours("."), *ast_grep, 0.5),
        Row("list --no-cache", ours("list", "--no-cache", folder=plain), *ast_outline, None),
        Row("warm list", ours("list", folder=plain), *ast_grep, 0.5),
        Row(
            "warm show",
            ours("show", "_pydecimal.py#Decimal.quantize"),
            "ast-outline show",
            show,
            0.5,
        ),
        Row("hook", ours("hook", stdin=json.dumps(event).encode()), *nothing, 3),
    )
    return [compare(row, runs) for row in rows]


def warm_questions(scratch, runs):
    tree = django(scratch)
    for command, asked in ASKED.items():
        ours = [partial(run, tree, ITEMISE, command, each) for each in asked]
        yield compare(Row(f"warm {command}", ours, "ctags", partial(run, tree, *CTAGS), 1.5), runs)


def after_an_edit(scratch, runs):
    tree, edits = django(scratch), count()

    def edited(ask, *arguments):
        """As an editor saves it, by a rename. The file has 700 lines, as few of Django's do."""
        file, draft = tree / "django/http/response.py", tree / "django/http/draft"
        draft.write_text(f"{file.read_text()}\n\ndef added_{next(edits)}():\n    return None\n")
        draft.replace(file)
        return ask(*arguments)

    ctags = "ctags", partial(run, tree, *CTAGS)
    with closing(Server(tree)) as server:
        tools = ("find", "words", 0.5), ("refs", "address", None), ("context", "request", None)
        for tool, key, most in tools:
            time.sleep(0.1)  # a folder that changed within the clock's tick is not remembered
            server.call(tool, {key: ASKED[tool][0]})
            ours = [partial(edited, server.call, tool, {key: each}) for each in ASKED[tool]]
            yield compare(Row(f"MCP {tool} after an edit", ours, *ctags, most), runs)
    ours = [partial(edited, run, tree, ITEMISE, "map")]
    yield compare(Row("map after an edit", ours, *ctags, None), 1)


def cold_questions(scratch, runs):
    tree = django(scratch)

    def ours():
        forget()
        asked = ("find", QUESTIONS[0]), ("refs", ADDRESSES[0]), ("list",)
        return together(*(run(tree, ITEMISE, *words) for words in asked))

    def codegraph():
        with tempfile.TemporaryDirectory() as home:
            copy = shutil.copytree(tree, Path(home, "django"))  # since it writes into the project
            env = CODEGRAPH_OFFLINE | {"HOME": home, "PATH": os.environ["PATH"]}
            return run(copy, install_codegraph(), "init", "--yes", env=env)

    yield compare(Row("first find, refs and list", [ours], *peers_on(tree)[1], 2.0), runs)
    yield compare(Row("first find, refs and list", [ours], "codegraph init", codegraph, 1.0), runs)


def ten_copies(tree, scratch):
    shutil.rmtree(scratch / "ten", ignore_errors=True)
    for index in range(10):
        shutil.copytree(tree, scratch / "ten" / str(index))
    return scratch / "ten"


def questions_at_ten_times(scratch, runs):
    """Plain copies use each name ten times as often. Renamed ones stand for unrelated code."""
    one = django(scratch)
    ten = ten_copies(one, scratch)

    def asked_of(title, commands):
        for command in commands:
            asked = ASKED[command][0]
            ours = [partial(run, ten, ITEMISE, command, "0/" * (command == "refs") + asked)]
            on_one = "one copy", partial(run, one, ITEMISE, command, asked)
            row = Row(f"warm {command}, {title}", ours, *on_one, MOST_GROWTH_OF_A_QUESTION)
            yield compare(row, runs)

    yield from asked_of("ten copies", ASKED)
    for file in ten.glob("[1-9]/**/*.py"):
        file.write_text(re.sub(r"\b[A-Za-z_]\w{2,}", renamed, file.read_text("utf-8")), "utf-8")
    yield from asked_of("nine renamed", ("refs", "context"))


def renamed(word):
    return word[0] if iskeyword(word[0]) else codecs.encode(word[0], "rot13")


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
        is_small_enough = large[name].megabytes <= MOST_MEGABYTES
        yield is_small_enough and large[name].cpu <= MOST_GROWTH * small[name].cpu


def ten_times_the_tree(scratch, _):
    plain = library(scratch)
    # The short runs stand on both sides of the long one, as a shared machine's speed drifts.
    trees = plain, plain, ten_copies(plain, scratch), plain, plain
    costs = [costs_of_work(tree, scratch / "work", ".") for tree in trees]
    large = costs.pop(2)
    small = {
        name: Cost(*map(median, zip(*(each[name] for each in costs), strict=True)))
        for name in large
    }
    return growth("ten times the tree", small, large)


def ten_times_the_sections(scratch, _):
    costs = []
    for size in (5_000, 50_000):
        (scratch / "one").mkdir(exist_ok=True)
        code = (f"def step_{n}(x):\n    return step_{n // 2}(x) + {n}\n\n\n" for n in range(size))
        (scratch / "one/long.py").write_text("".join(code))
        costs.append(costs_of_work(scratch / "one", scratch / "work", "long.py"))
    return growth("ten times the sections", *costs)


PARTS = {
    "warm": warm_questions,
    "edit": after_an_edit,
    "cold": cold_questions,
    "init": after_init,
    "markers": every_marker,
    "copies": questions_at_ten_times,
    "tree": ten_times_the_tree,
    "sections": ten_times_the_sections,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - PARTS.keys():
        parser.error(f"there is no part called {min(unknown)}")
    with tempfile.TemporaryDirectory() as name:
        os.environ["XDG_CACHE_HOME"] = f"{name}/cache"
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        parts = (PARTS[part](Path(name), arguments.runs) for part in arguments.parts or PARTS)
        passed = [verdict for part in parts for verdict in part]
    sys.exit(not all(passed))
