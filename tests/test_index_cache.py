"""The index that all questions share: what it spares them, and what may go wrong with it."""

import asyncio
import json
import os
import re
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from itertools import pairwise

import pytest
from mcp import Client, StdioServerParameters
from project import COMMAND
from sizes import slow_after

import itemise

TICK = 0.06  # a file's stamp is trusted once it is this old
QUESTIONS = (
    ["find", "pay the porter"],
    ["refs", "transfer"],
    ["map"],
    ["list"],
    ["context", "pay the porter"],
    ["show", "bank.py#transfer"],
)
ALIAS = '{"compilerOptions": {"baseUrl": ".", "paths": {"@lib/*": ["%s/*"]}}}'
BAR = r"(Indexing|Reading) +\[[#-]+\] +\d+/\d+"
OPENED = """
import json, runpy, sys
opened = set()
sys.addaudithook(lambda event, given: event == "open" and opened.add(str(given[0])))
try:
    runpy.run_module("itemise", run_name="__main__")
finally:
    print(json.dumps(list(opened)), file=sys.stderr)
"""

pytestmark = pytest.mark.skipif(os.name != "posix", reason="stamps are trusted only on POSIX")


def add_payers(project, numbers):
    for n in numbers:
        code = f'from bank import transfer\n\n\ndef pay_{n}(a, b):\n    """Pay the porter."""\n'
        project.write(f"payers/payer_{n}.py", f"{code}    transfer(a, b, {n})\n")


@pytest.fixture
def bank(project):
    """It has enough files for a segment, and they are all old enough to be trusted."""
    project.git("init")
    project.itemise("bank.py")
    add_payers(project, range(20))
    time.sleep(TICK)
    return project


def said(done):
    return done.stdout, done.stderr, done.returncode


def answers(project, *flags):
    return [said(project.run(*question, *flags)) for question in QUESTIONS]


def database(cache_folder):
    (file,) = cache_folder.rglob("index-*.sqlite")
    return closing(sqlite3.connect(file, isolation_level=None))


def opened(project, *arguments):
    """The sources and sidecars that a command opens. It has one job, so that the hook sees all."""
    command = [sys.executable, "-c", OPENED, *arguments, "-j", "1"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.stdout, done.stderr
    paths = map(os.path.relpath, json.loads(done.stderr.splitlines()[-1]))
    return set(paths) & project.files().keys()


def edit_unseen(project, name, old, new):
    """Keeps the size, the mtime and the inode."""
    status = (project.folder / name).stat()
    project.edit(name, old, new)
    os.utime(project.folder / name, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert (project.folder / name).stat().st_size == status.st_size


ROWS = {
    "one bucket": "part GLOB 'terms * 0' OR part GLOB 'words * 0'",
    "records": "part = 'record'",
    "stamps": "part GLOB 'stamps for *'",
    "buckets and terms": "part GLOB 'terms *' OR part GLOB 'words *' OR path GLOB '*1.py'",
    "lists of segments": "part IN ('terms', 'words') AND path NOT GLOB '*.py'",
    "walks": "part GLOB 'walk for *' OR part GLOB 'source files*' OR part GLOB 'text files*'",
    "ranked lines": "part = 'ranked'",
    "facts": "part = 'facts'",
}
HARM = {
    "lost": "DELETE FROM files",
    "damaged": "UPDATE files SET data = substr(data, 1, length(data) - 1) || 'x'",
}


@pytest.mark.parametrize("rows", slow_after(1, ROWS))
def test_a_lost_or_damaged_row_changes_no_answer(bank, cache_folder, rows):
    expected = answers(bank)
    for harm in HARM.values():
        with database(cache_folder) as connection:
            assert connection.execute(f"{harm} WHERE {ROWS[rows]}").rowcount
        assert answers(bank) == expected
    assert not opened(bank, "find", "porter")


@pytest.mark.parametrize("fault", slow_after(1, ["read-only", "locked"]))
def test_a_cache_that_takes_no_new_segment_changes_no_answer(bank, cache_folder, fault):
    answers(bank)
    add_payers(bank, range(20, 40))
    edit_unseen(bank, "payers/payer_0.py", "porter", "pirate")
    with database(cache_folder) as connection:
        if fault == "locked":  # others can still read
            connection.execute("BEGIN IMMEDIATE")
        else:  # a later write version stops even root, whom modes do not
            with next(cache_folder.rglob("index-*.sqlite")).open("r+b") as file:
                file.seek(18)
                file.write(b"\3")
        for question in QUESTIONS[:2]:
            assert said(bank.run(*question)) == said(bank.run(*question, "--no-cache"))


@pytest.mark.parametrize("question", [["find", "porter"], ["list"]], ids=lambda q: q[0])
def test_a_warm_question_opens_only_what_has_changed(bank, question):
    bank.run(*question)
    assert opened(bank, *question) == set()
    edit_unseen(bank, "payers/payer_0.py", "porter", "pirate")
    assert opened(bank, *question) == {"payers/payer_0.py"}


def test_a_warm_map_opens_only_the_files_that_it_may_print(bank):
    add_payers(bank, range(20, 200))
    time.sleep(TICK)
    bank.run("map", "--budget", "300")
    assert len(opened(bank, "map", "--budget", "300")) < 100


def test_a_warm_refs_opens_only_the_files_that_hold_the_name(bank):
    bank.run("refs", "Account.require")
    assert opened(bank, "refs", "Account.require") <= {"bank.py", "bank.py.index.md"}


def test_list_with_no_cache_neither_writes_nor_reads_one(bank, cache_folder):
    bank.run("list", "--no-cache")
    assert not list(cache_folder.rglob("index-*.sqlite"))
    bank.run("list")
    assert opened(bank, "list", "--no-cache") == bank.files().keys()


def test_an_edit_that_keeps_size_and_mtime_fools_no_question(bank):
    before = answers(bank)
    edit_unseen(bank, "payers/payer_0.py", "    transfer(", "    transmit(")
    edit_unseen(bank, "payers/payer_0.py", "porter", "pirate")
    time.sleep(TICK)
    after = answers(bank)
    assert after == answers(bank, "--no-cache")
    assert all(old != new for old, new in zip(before, after, strict=True))


# The file, what it holds at first, and what is then written over that. None deletes it.
RULES = {
    "alias": ("tsconfig.json", ALIAS % "old", ALIAS % "new"),
    "gitignore": (".gitignore", "*_1.py\n", "*_2.py\n"),
    "settings": ("itemise.toml", 'exclude = ["*_1.py"]', 'exclude = ["*_2.py"]'),
    "new alias": ("web/tsconfig.json", None, ALIAS % "../new"),
    "inner gitignore": ("payers/.gitignore", "*_1.py\n", None),
    "pyproject": ("pyproject.toml", "[tool.other]\n", '[tool.itemise]\nexclude = ["payers"]\n'),
    "git's excludes": (".git/info/exclude", "*_1.py\n", "*_2.py\n"),
    "user's excludes": ("../config/git/ignore", None, "*_2.py\n"),
    "environment": ("payers/pyvenv.cfg", "", None),
    "package": ("build/__init__.py", None, ""),
    "shebang": (
        "pay",
        "#!/bin/unknown\ndef porter(): pass\n",
        "#!/bin/python3\ndef porter(): pass\n",
    ),
    "bulk data": ("pay.json", '{"porter": "%s"}' % ("x\\n" * 20_000), '{\n"porter": 1\n}'),
}


@pytest.mark.parametrize("rule", slow_after(3, RULES))
def test_a_change_to_no_source_but_to_how_they_are_read_is_seen(bank, rule):
    name, *contents = RULES[rule]
    for folder in ("old", "new"):
        bank.write(f"{folder}/draw.ts", "export function draw() {\n  return 1;\n}\n")
    bank.write("web/page.ts", 'import { draw } from "@lib/draw";\n\ndraw();\n')
    bank.write("build/porter.py", "def porter():\n    pass\n")
    seen = []
    for content in contents:
        if content is None:
            (bank.folder / name).unlink(missing_ok=True)
        else:
            bank.write(name, content)
        time.sleep(TICK)
        seen.append([said(bank.run(*question, "--json")) for question in QUESTIONS[:4]])
    fresh = [said(bank.run(*question, "--json", "--no-cache")) for question in QUESTIONS[:4]]
    assert seen[0] != seen[1] == fresh


def stop_the_clock(monkeypatch, changed, age):
    """Every file seems to have last changed at one moment, which stays `age` seconds ago."""
    real = os.stat

    def stat(*arguments, **options):
        fields, named = real(*arguments, **options).__reduce__()[1]
        return os.stat_result(fields, named | {"st_ctime_ns": changed})

    monkeypatch.setattr(os, "stat", stat)
    monkeypatch.setattr(time, "time_ns", lambda: changed + int(age * 1e9))


@pytest.mark.parametrize(
    ("changed", "age"),
    [(10**18 + 1234, 0.01), (10**18, 1.9), (10**18 + 1234, -60)],
    ids=["fine ticks", "whole seconds", "a clock that runs ahead"],
)
def test_an_edit_within_the_same_tick_is_seen(bank, monkeypatch, changed, age):
    stop_the_clock(monkeypatch, changed, age)
    assert not itemise.find("porcupine").results
    edit_unseen(bank, "bank.py", "overdraft", "porcupine")
    add_payers(bank, ["porcupine"])
    found = {result.section.name for result in itemise.find("porcupine").results}
    assert found == {"Account.withdraw", "pay_porcupine"}


def test_check_and_writes_read_the_bytes_whatever_the_stamps_say(bank, monkeypatch):
    stop_the_clock(monkeypatch, 10**18 + 1234, 60)
    assert not itemise.find("porcupine").results
    assert not itemise.check("bank.py").findings
    itemise.update("bank.py")
    edit_unseen(bank, "bank.py", "ValueError", "Porcupines")
    assert not itemise.find("porcupine").results  # so the stamp did stay the same
    assert [finding.number for finding in itemise.check("bank.py").findings] == ["2.2"]
    itemise.update("bank.py")
    assert "Porcupines" in bank.read("bank.py")
    assert bank.findings("bank.py", "--no-cache", status=0) == []


def on_a_terminal(*arguments):
    """What a command writes to its standard error, when that is a terminal."""
    ours, theirs = os.openpty()
    shown = b""
    with subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.DEVNULL, stderr=theirs) as run:
        os.close(theirs)
        with suppress(OSError):  # which is how Linux says that the other end is closed
            while data := os.read(ours, 65536):
                shown += data
    os.close(ours)
    assert run.returncode == 0, shown
    return shown.decode()


@pytest.mark.parametrize("question", slow_after(1, QUESTIONS), ids=lambda q: q[0])
def test_only_a_cold_run_on_a_terminal_shows_its_progress(bank, question):
    assert not re.search(BAR, bank.run(*question, "--no-cache").stderr)
    cold = on_a_terminal(*question)
    assert re.search(BAR, cold)
    assert cold.rindex("\033[?25h") > cold.rindex("\033[?25l")  # the cursor is shown again
    assert not re.search(BAR, on_a_terminal(*question))


def test_the_server_reports_progress_and_sees_an_edit_between_calls(bank):
    add_payers(bank, range(20, 110))
    time.sleep(TICK)
    server = StdioServerParameters(
        command=COMMAND[0], args=[*COMMAND[1:], "mcp"], cwd=bank.folder, env=dict(os.environ)
    )

    async def find(client):
        reports = []

        async def report(progress, _total, message):
            reports.append((progress, message))

        # With a callback, the client sends a progressToken.
        result = await client.call_tool("find", {"words": "pirate"}, progress_callback=report)
        return result.content[0].text, reports

    async def talk():
        async with Client(server) as client:
            cold, warm = await find(client), await find(client)
            edit_unseen(bank, "payers/payer_7.py", "porter", "pirate")
            time.sleep(TICK)
            return cold, warm, await find(client)

    (text, reports), warm, (edited, _) = asyncio.run(talk())
    assert len(reports) > 1 and all(one[0] < other[0] for one, other in pairwise(reports))
    assert all(message.endswith("of 111 files") for _, message in reports)
    assert warm == (text, []) and text == "nothing found"
    assert edited.startswith("payers/payer_7.py#")
