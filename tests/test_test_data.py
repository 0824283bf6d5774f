"""A walk that writes leaves test data, and `check` does not ask for it."""

import pytest
from agents import claude, send
from project import BANK

FOLDERS = [
    "testdata",
    "fixtures",
    "__fixtures__",
    "__snapshots__",
    "golden",
    "Fixtures",
    "test_data",
]


@pytest.fixture(autouse=True)
def small_files_count(project):
    project.write("itemise.toml", "min-lines = 10")


def itemised(project):
    return {name.removesuffix(".index.md") for name in project.files() if ".index" in name}


def test_a_walk_leaves_test_data_but_reading_commands_see_it(project):
    names = [f"tests/{folder}/case/bank.py" for folder in FOLDERS]
    for name in names:
        project.write(name, BANK)
    before = project.files()
    assert project.run(".", "--verbose").stderr.count("is test data") == len(names)
    project.run("--as-walked", *names)
    send(project, claude(project, "PostToolUse", "Edit", names[0]))
    send(project, claude(project, "Stop"))
    assert project.files() == before
    assert project.findings("--strict", status=0) == []
    assert project.findings("--strict", "--as-walked", *names, status=0) == []
    assert {file["path"] for file in project.json("list", "tests")["files"]} == set(names)
    assert "/case/bank.py#" in project.run("find", "overdraft").stdout


def test_test_data_that_was_itemised_by_name_is_kept_up(project):
    project.itemise("testdata/bank.py")
    project.edit("testdata/bank.py", "def deposit", "def pay_in")
    assert project.findings(status=1) == [("stale", "2.3")]
    project.run(".")
    assert "# 2.3 pay_in()" in project.read("testdata/bank.py")
    project.run("strip", ".")
    assert "end of" not in project.read("testdata/bank.py")


@pytest.mark.parametrize("paths", [["tests/golden"], [".", "tests/golden/new"]])
def test_a_named_folder_is_done_whatever_its_name(project, paths):
    project.write("tests/golden/new/bank.py", BANK)
    project.write("tests/golden/new/testdata/bank.py", BANK)
    project.run(*paths)
    assert itemised(project) == {"tests/golden/new/bank.py"}


def test_a_project_may_have_such_a_name_or_lie_in_such_a_folder(project):
    names = {"golden/bank.py", "fixtures/shop/bank.py"}
    for name in names:
        project.write(name, BANK + "\n" * 200)
    project.git("init", "golden")
    project.git("init", "fixtures/shop")
    project.run(".")
    assert itemised(project) == names


def test_a_python_package_called_fixtures_is_source(project):
    for name in ("fixtures/bank.py", "fixtures/sample/bank.py", "testdata/bank.py"):
        project.write(name, BANK)
    project.write("fixtures/__init__.py", "")
    project.write("testdata/__init__.py", "")
    project.write("fixtures/rows.yaml", "".join(f"row{n}:\n  a: 1\n" for n in range(9)))
    project.run(".")
    assert itemised(project) == {"fixtures/bank.py"}
