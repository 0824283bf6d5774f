"""`context`: the code for a request, and what surrounds it, within a budget."""

import json

import pytest
from project import BANK

import itemise
from itemise.reports.context import context_lines

REQUEST = "refuse an overdraft"


def long_function(name, special):
    steps = (
        f"    # Stage {n}\n    for row in rows:\n"
        + f"        row.größe_{n} = {special if n == 7 else 'plain'}(row)\n" * 8
        for n in range(12)
    )
    return f"def {name}(rows):\n" + "\n".join(steps) + "    return rows\n\n\n"


@pytest.fixture
def bank(project):
    project.write("bank.py", BANK)
    project.write(
        "tests/test_bank.py", "from bank import *\n\ndef test_it():\n    Account().withdraw(1)\n"
    )
    return project


def relations(answer):
    return {(each["name"], each["relation"]) for each in answer["sections"]}


def assert_true_to_the_files(project, sections):
    """Each text is its section's lines, and no line comes twice."""
    seen = []
    for each in (each for each in sections if each["text"] is not None):
        lines = project.read(each["path"]).splitlines()[each["start"] - 1 : each["end"]]
        assert each["text"].splitlines() == lines
        seen += [(each["path"], line) for line in range(each["start"], each["end"] + 1)]
    assert seen and len(seen) == len(set(seen))


def test_one_call_gives_the_code_its_callers_callees_and_tests(bank):
    answer = bank.json("context", REQUEST)
    assert relations(answer) == {
        ("Account.withdraw", "shown"),
        ("transfer", "caller"),
        ("test_it", "test"),
        ("Account.require", "callee"),
    }
    assert [each["text"] is None for each in answer["sections"]] == [False, True, True, True]
    assert_true_to_the_files(bank, answer["sections"])
    assert "\n13         self.require(amount)\n" in bank.run("context", REQUEST).stdout
    assert set(bank.files()) == {"bank.py", "tests/test_bank.py"}


def test_a_file_as_windows_saves_it_gives_the_same(bank):
    clean = bank.run("context", REQUEST).stdout
    bank.write("bank.py", b"\xef\xbb\xbf" + BANK.replace("\n", "\r\n").rstrip().encode())
    assert bank.run("context", REQUEST).stdout == clean


def test_addresses_are_taken_as_given(bank):
    answer = bank.json("context", f"compare `bank.py#3.2` with bank.py#deposit, and {REQUEST}")
    assert [(each["name"], each["why"]) for each in answer["sections"][:2]] == [
        ("audit", "asked for"),
        ("Account.deposit", "asked for"),
    ]
    alone = bank.json("context", "bank.py#2.2")
    assert relations(alone) == {("Account.require", "shown"), ("Account.withdraw", "caller")}


@pytest.mark.parametrize(
    ("address", "cause"), [("bank.py#9.9", "no such section"), ("bnak.py#2.1", "no such file")]
)
def test_a_wrong_address_is_named_and_the_rest_is_answered(bank, address, cause):
    printed = bank.run("context", f"{address} {REQUEST}", status=1).stdout
    assert printed.startswith(f"{address}: {cause}") and "def withdraw" in printed


@pytest.mark.parametrize("request_", ["bank.py#2 bank.py#2.1", "bank.py#2.1 bank.py#2"])
def test_nothing_is_shown_twice(bank, request_):
    assert_true_to_the_files(bank, bank.json("context", request_)["sections"])
    printed = bank.run("context", request_).stdout
    assert printed.count("def withdraw") == printed.count("def deposit") == 1


def test_decisions_and_notes_come_with_the_code_once(bank):
    bank.run("bank.py")
    bank.run("note", "add", "bank.py#2", "Money is exact", "--kind", "proposal", "--why", "audits")
    bank.run("note", "accept", bank.json("note", "list")["notes"][0]["id"], "--yes")
    bank.run("note", "add", "bank.py#2.1", "Called under a lock")
    printed = bank.run("context", "bank.py#2.1 bank.py#2.3").stdout
    assert printed.count("Money is exact (why: audits)") == 1 and "Called under a lock" in printed


def test_a_long_function_is_folded_to_the_steps_that_matter(project):
    project.write("rows.py", long_function("convert", "quarantine"))
    answer = project.json("context", "quarantine a row", "--budget", 1500)
    whole, *parts = answer["sections"]
    assert (whole["name"], whole["text"]) == ("convert", None)
    assert parts[0]["text"].startswith("def convert(rows):\n")
    [step] = [part for part in parts if "quarantine" in part["text"]]
    assert step["kind"] == "step" and step["text"].count("quarantine") == 8
    assert_true_to_the_files(project, parts)
    assert answer["left_out"] == [f"lines of 1 section; try `itemise show '{whole['address']}'`"]
    assert step["text"] in project.run("show", step["address"]).stdout


def test_the_budget_counts_all_that_is_printed(project):
    for n in range(12):
        source = long_function(f"convert_{n}", f"convert_{n + 1}")
        project.write(f"{'folder/' * n}rows{n}.py", source + long_function("other", "convert_0"))
    project.write("broken.js", b"\0")
    for budget in (500, 501, 777, 1500, 3000, 16_000):
        printed = "".join(
            f"{line}\n" for line in context_lines(itemise.context("convert rows", budget=budget))
        )
        assert budget / 2 < len(printed.encode()) <= budget
    done = project.run("context", "convert rows")
    assert (done.stdout, done.stderr) == (printed, "")
    assert "not in the range" in project.run("context", "x", "--budget", 499, status=2).stderr


@pytest.mark.parametrize(
    "request_",
    [
        "rotate the TLS certificates of an account nightly",
        "Video stutters\nOn my phone the player drops frames when I move between two streams, and"
        " the total length of the film is shown wrongly.",
    ],
)
def test_when_nothing_fits_it_says_so_and_shows_no_code(bank, request_):
    printed = bank.run("context", request_).stdout
    assert printed.startswith("no section is a good match") and len(printed) < 500
    answer = bank.json("context", request_)
    assert not answer["fits"] and not any(each["text"] for each in answer["sections"])


def test_paths_narrow_the_search_but_not_the_callers(bank):
    bank.write("copy/bank.py", BANK)
    sections = bank.json("context", REQUEST, "bank.py")["sections"]
    assert {each["path"] for each in sections if each["text"]} == {"bank.py"}
    assert "tests/test_bank.py" in {each["path"] for each in sections}


@pytest.mark.parametrize(
    "request_",
    [
        "bank.py:13",
        "bank.py::withdraw",
        "bank.py#L13-L14",
        "bank.py#withdraw and bank.py#L13.",
        "my bank.py#withdraw",
    ],
)
def test_the_other_ways_to_write_an_address(bank, request_):
    if request_.startswith("my "):
        bank.write("my bank.py", BANK)
    first, *rest = bank.json("context", request_)["sections"]
    assert (first["name"], first["why"]) == ("Account.withdraw", "asked for")
    assert {each["relation"] for each in rest} <= {"caller", "callee", "test"}


def test_a_link_to_a_heading_is_an_address(project):
    project.write("guide.md", "# Guide\n\n## First steps\n\nWalk.\n\n## First\n\nRun.\n")
    printed = project.run("context", "guide.md#first-steps").stdout
    assert "Walk." in printed and "Run." not in printed


def test_a_mistyped_file_is_an_error_unless_it_may_be_a_link(bank):
    assert "no such file" in bank.run("context", "bnak.py#withdraw", status=1).stdout
    for request in (f"{REQUEST} as in chart.js#4021", f"{REQUEST}\nsee chart.js#usage" + " a" * 20):
        assert bank.json("context", request)["errors"] == []


def test_words_beside_an_address_do_not_fill_the_budget(bank):
    bank.write("docs.py", "".join(f"def add_docstring_{n}():\n    pass\n\n\n" for n in range(9)))
    sections = bank.json("context", "add a docstring to bank.py#deposit")["sections"]
    assert [each["path"] for each in sections if each["text"]] == ["bank.py", "docs.py"]


def test_a_file_has_one_spelling_however_it_is_reached(bank, monkeypatch):
    bank.git("init")
    monkeypatch.chdir("tests")
    request = f"{bank.folder / 'bank.py'}#withdraw {REQUEST}"
    for path in ("..", "../tests/..", bank.folder):
        sections = itemise.context(request, path).sections
        assert len({each.path for each in sections if each.path.endswith("/bank.py")}) == 1
        assert [each.section.name for each in sections].count("Account.withdraw") == 1


def test_a_file_in_place_of_the_request_or_one_that_cannot_be_read(bank):
    bank.write("issue.txt", REQUEST)
    assert "`itemise context - < issue.txt`" in bank.run("context", "issue.txt", status=2).stderr
    refused = bank.run("context", REQUEST, "bank.py", "issue.txt", status=1)
    assert "issue.txt: is not in a supported" in refused.stderr and "def withdraw" in refused.stdout


@pytest.mark.parametrize(
    "request_",
    [
        "rows.py#L82",
        'File "/srv/rows.py", line 82, in convert',
        'File "/srv/rows.py", line 9, in convert\n    rows += 82',
    ],
)
def test_folding_keeps_the_line_that_the_request_points_at(project, request_):
    body = "".join(f"    rows += {line}\n" for line in range(2, 200))
    project.write("rows.py", f"def convert(rows):\n{body}")
    assert "\n82     rows += 82\n" in project.run("context", request_, "--budget", 800).stdout


@pytest.mark.parametrize("name", ["convert", "#convert"])
def test_folding_keeps_the_signature_below_a_long_comment(project, name):
    comment = "  /**\n" + "   * It takes a while.\n" * 9 + "   */\n"
    body = "    rows = quarantine(rows);\n" * 30 + "    wait(1000, 2000, 3000);\n" * 30
    project.write("rows.js", f"class A {{\n{comment}  {name}(all) {{\n{body}  }}\n}}\n")
    printed = project.run("context", "quarantine rows", "--budget", 700).stdout
    assert f"13   {name}(all) {{\n" in printed and "\n...\nleft out" in printed


def test_the_command_for_what_was_left_out_gets_every_section(project):
    project.write("rows.py", long_function("convert", "a") + long_function("revert", "b"))
    [line] = project.json("context", "rows.py#1.1 rows.py#1.2", "--budget", 3000)["left_out"]
    assert line.endswith("`itemise show 'rows.py#1.1' 'rows.py#1.2'`")


def test_a_notebooks_outputs_take_no_room(project):
    output = {"output_type": "stream", "name": "stdout", "text": ["noise\n"] * 200}
    cells = [
        {"cell_type": "markdown", "source": ["# Census"]},
        {"cell_type": "code", "outputs": [output], "source": ["count(zebras)"]},
    ]
    project.write("census.ipynb", json.dumps({"cells": cells, "nbformat": 4}, indent=1))
    printed = project.run("context", "census.ipynb#1").stdout
    assert "count(zebras)" in printed and printed.count("\n") < 15


@pytest.mark.parametrize("command", ["find", "context"])
def test_a_half_typed_file_is_searched_and_its_broken_line_is_named(bank, command):
    bank.edit("bank.py", "if amount > self.balance:", "if amount > :")
    for _ in ("cold", "cached"):
        done = bank.run(command, REQUEST)
        assert "Account.withdraw" in done.stdout and "bank.py:17: " in done.stdout + done.stderr
