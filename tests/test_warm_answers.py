"""Through random edits, renames and checkouts, each warm answer is that of `--no-cache`.

`ITEMISE_SEEDS=200 pytest -m slow` runs more of them.
"""

import asyncio
import os
import time

import pytest
from changing_project import WORDS, ChangingProject
from mcp import Client, StdioServerParameters
from project import COMMAND
from sizes import slow_after

SEEDS = range(int(os.environ.get("ITEMISE_SEEDS", "3")))
TICK = 0.06  # a file's stamp is trusted once it is this old
CHANGES_PER_STEP = 3


def steps(changing):
    """Makes every kind of change once, a few at a time, and yields what has been done so far."""
    random, done = changing.random, []
    changes = random.sample(changing.CHANGES, len(changing.CHANGES))
    while True:
        if not done or random.random() < 0.6:
            time.sleep(TICK)
        yield ", ".join(done)
        if not changes:
            return
        for _ in range(min(random.randint(1, CHANGES_PER_STEP), len(changes))):
            (change := changes.pop())(changing)
            done.append(change.__name__)


def name_in(changing, file):
    """Mostly that of the file's own function, so that it is seldom missing or ambiguous."""
    path = changing.project.folder / file
    verb = {".py": "load", ".go": "Send", ".js": "click"}.get(path.suffix, "draw")
    names = (f"{verb}_{word}" for word in (path.stem, *WORDS))
    return next((name for name in names if f" {name}(".encode() in path.read_bytes()), "Store")


def questions(changing, folder):
    random, file = changing.random, changing.source()
    name, path = name_in(changing, file), os.path.relpath(file, folder)
    words = f"{changing.word()} {changing.word()} stock page"
    return [
        ["find", words, *random.choice([[], ["-n", "99", "--json", "-v"]])],
        ["refs", *random.choice([[name], [f"{path}#{name}"], [f"{path}#{name}", "--depth", "2"]])],
        ["context", random.choice([words, f"{name} fails"])],
        ["map", *random.choice([[], ["--json", "-v"]])],
        ["list", *random.choice([[], ["--json", "-v"], ["--full", path, "."]])],
        ["show", f"{path}#{name}"],
    ]


def answer(project, *arguments, folder="."):
    done = project.run(*arguments, status=None, cwd=project.folder / folder)
    return done.stdout, done.stderr, done.returncode


@pytest.mark.parametrize("seed", slow_after(1, SEEDS))
def test_a_warm_answer_is_that_of_no_cache(project, seed):
    changing = ChangingProject(project, seed)
    random, answered = changing.random, set()
    for done in steps(changing):
        folder = changing.folder() if done and random.random() < 0.25 else "."
        # A question that is left out meets several steps at once when it is next asked.
        asked = random.sample(questions(changing, folder), 4 if done else 6)
        # These come first, while the changed files may still be too young to trust.
        warm = [answer(project, *question, folder=folder) for question in asked]
        for question, said in zip(asked, warm, strict=True):
            fresh = answer(project, *question, "--no-cache", folder=folder)
            assert said == fresh, f"{question} in {folder} after: {done}"
            answered |= {question[0]} if said[0] else set()
    assert len(answered) == 6


def calls(changing):
    """Each tool with its one argument, which the command of that name takes too."""
    file = changing.source()
    address = f"{file}#{name_in(changing, file)}"
    return [
        ("find", "words", f"{changing.word()} {changing.word()} stock"),
        ("refs", "address", address),
        ("context", "request", f"{changing.word()} on the page"),
        ("map", "path", "."),
        ("list", "path", file),  # of a folder, only the server names the files with no sections
        ("show", "address", address),
    ]


@pytest.mark.slow
@pytest.mark.parametrize("seed", [f"server {seed}" for seed in SEEDS[::3]])
def test_a_server_that_stays_open_answers_as_no_cache_does(project, seed):
    changing = ChangingProject(project, seed)
    server = StdioServerParameters(
        command=COMMAND[0], args=[*COMMAND[1:], "mcp"], cwd=project.folder, env=dict(os.environ)
    )

    async def history():
        found = []
        async with Client(server) as client:
            for done in steps(changing):
                for tool, key, value in changing.random.sample(calls(changing), 4):
                    if changing.random.random() < 0.2:  # a command writes to the same cache
                        answer(project, tool, value)
                    result = await client.call_tool(tool, {key: value})
                    fresh = answer(project, tool, value, "--no-cache")
                    found.append((result, *fresh, f"{tool} {value} after: {done}"))
        return found

    for result, stdout, stderr, status, where in asyncio.run(history()):
        text = result.content[0].text
        if result.is_error:
            # The command escapes a line break inside a message.
            assert status and text.replace("\n", "\\n").endswith(stderr.splitlines()[0]), where
        else:
            # The server has one stream, and says only some of the notices.
            notices = ["", "nothing found", *stderr.splitlines()]
            lines = [line for line in text.splitlines() if line not in notices]
            assert lines == list(filter(None, stdout.splitlines())), where
