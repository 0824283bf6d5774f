"""Files in which no marker is safe get a sidecar alone. Their own readers are the judges."""

import shutil

import pytest
from agents import claude, send
from project import BANK, BANK_NUMBERS, GOLDEN
from watching import function

import itemise

RELEASED = GOLDEN / "released/unsafe"
FUNCTIONS = "def total(days):\n    return sum(days)\n", "def wettest(days):\n    return max(days)\n"
HELP = (
    '#!/bin/sh\n# Usage: greet NAME\nusage() {\n  grep "^#" "$0"\n}\n\ngreet() {\n  :\n}\nusage\n'
)
QUERIES = "{}\nselect title\nfrom books;\n\n{}\nselect name\nfrom authors;\n"
PUGSQL = QUERIES.format("-- :name titles :many", "-- :name names :many")
AIOSQL = QUERIES.format("-- name: titles()\n-- Every title.", "--name:names()")
PERCENT = "# %% [markdown]\n# Rain\n\n# %%\n{}\n# %% [markdown]\n# Next\n\n# %%\n{}".format(
    *FUNCTIONS
)


def pugsql_queries(path):
    import pugsql

    return {query.name: query.sql for query in pugsql.module(str(path.parent))}


def aiosql_queries(path):
    import aiosql

    queries = aiosql.from_path(path.parent, "sqlite3")
    loaded = (getattr(queries, name) for name in queries.available_queries)
    return {query.__name__: (query.sql, query.__doc__) for query in loaded}


def cells(path):
    import jupytext

    return [(cell.cell_type, cell.source) for cell in jupytext.read(path).cells]


def assert_sidecar_alone(project, name, content, cause):
    original = project.write(name, content).read_bytes()
    [report] = itemise.update(name, cache=False).files
    assert report.written == (f"{name}.index.md",)
    assert [cause in message.text for message in report.messages] == [True]
    assert project.bytes(name) == original
    assert itemise.check(name, parse=True).findings == ()


@pytest.mark.parametrize(
    ("name", "content", "reader", "cause"),
    [
        ("q/books.sql", PUGSQL, pugsql_queries, "holds named queries"),
        ("q/books.sql", AIOSQL, aiosql_queries, "holds named queries"),
        ("rain.py", PERCENT, cells, "is a script in cells"),
        ("rain.py", "# Rain\n\n# +\n{}\n\n{}# -\n".format(*FUNCTIONS), cells, "in cells"),
        ("rain.py", "# Rain\n\n# + Sums\n{}\n\n{}# -\n".format(*FUNCTIONS), cells, "in cells"),
        ("rain.py", "# In[1]:\n\n{}\n# In[ ]:\n\n{}".format(*FUNCTIONS), cells, "in cells"),
        ("rain.js", "// %% [md]\n// Rain\n\n// %%\nfunction f() {\n}\n", cells, "in cells"),
    ],
)
def test_the_reader_finds_what_it_found_before(project, name, content, reader, cause):
    before = reader(project.write(name, content))
    assert len(before) > 1
    assert_sidecar_alone(project, name, content, cause)
    assert reader(project.folder / name) == before


@pytest.mark.parametrize(
    "line",
    [
        "-- name: GetBook :one",
        "/* name: GetBook :one */",
        "# name: GetBook :one",
        "-- name: save-book!",
        "-- :name- hidden :? :*",
        "-- :snip columns",
        "/* :name titles :many */",
        "/* @name FindBooks */",
        "/*\n  @name FindBooks\n*/",
        "/*\n  Finds the books.\n  @name FindBooks\n*/",
        "/**\n * @param ids -> (...)\n * @name FindBooks\n */",
        "/*\n:name titles :many\n*/",
        "--! titles",
        "-- query: Titles",
    ],
)
def test_other_spellings_of_a_named_query(project, line):
    assert_sidecar_alone(project, "books.sql", QUERIES.format(line, ""), "holds named queries")


@pytest.mark.parametrize(
    ("name", "top"),
    [
        ("a.py", "#%%"),
        ("a.py", "# %% Load the data"),
        ("a.py", "# %%% A cell inside a cell"),
        ("a.py", "# <codecell>"),
        ("a.py", '# + tags=["parameters"]'),
        ("a.py", "# + Notes [markdown]"),
        ("a.py", "# ---\n# jupyter:\n#   jupytext:\n#     formats: ipynb,py:light\n# ---"),
        ("a.py", "# Databricks notebook source"),
        ("a.py", "x = 1\n\n# COMMAND ----------"),
        ("a.py", f'"""\nRain\n====\n"""\nimport os\n\n{"#" * 70}\n# Some text.'),
        ("a.sql", "-- Databricks notebook source"),
        ("a.sql", "select 1;\n\n-- COMMAND ----------"),
        ("a.ts", "//%%"),
        ("a.sh", "# %%"),
    ],
)
def test_other_spellings_of_a_cell(project, name, top):
    code = {"a.py": FUNCTIONS[0], "a.sql": QUERIES.format("", "")}.get(
        name, "function f() {\n  g\n}\n"
    )
    assert_sidecar_alone(project, name, f"{top}\n\n{code}", "is a script in cells")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.py", 'TEMPLATE = """\n# %%\nx = 1\n"""\n'),
        ("a.py", f"# {'%' * 40}\n# + one item\n# +----+\n# 100 %% sure\nx = 1\n"),
        ("a.py", f'"""Rain."""\nimport os\n\n{"#" * 70}\n# Helpers\nx = 1\n'),
        ("a.sql", "create procedure greet\n  @name varchar(9)\nas select @name;\ngo\n"),
        ("a.sql", "/* Hi */\ncreate procedure greet\n  @name varchar(9)\nas select 1;\ngo\n"),
        ("a.sql", QUERIES.format("-- Name: books; Type: TABLE", "-- the name: a string")),
    ],
)
def test_what_only_looks_like_a_cell_or_a_name_is_marked(project, name, content):
    project.itemise(name, content)
    assert "end of 1" in project.read(name)


@pytest.mark.parametrize(
    ("name", "content"), [("a.sh", HELP), ("a.sql", PUGSQL), ("a.py", PERCENT)]
)
def test_a_file_saved_on_windows_is_known_too(project, name, content):
    saved = b"\xef\xbb\xbf" + content.rstrip().replace("\n", "\r\n").encode()
    assert_sidecar_alone(project, name, saved, "only its sidecar is written")


def test_the_reason_is_given_once_and_every_command_works(project):
    project.write("itemise.toml", "min-lines = 5")
    project.write("greet.sh", HELP)
    assert project.run(".").stderr.splitlines()[0] == (
        "greet.sh:4: may read its own text, so markers could change what it does; "
        "only its sidecar is written"
    )
    assert project.run(".", "--markers", "--no-cache").stderr.startswith("0 files updated")
    project.run("describe", "greet.sh#greet", "Says nothing yet")
    project.run("note", "add", "greet.sh#greet", "It is silent because tests read its output")
    assert "greet() {\n  :\n}" in project.run("show", "greet.sh#1.2").stdout
    assert project.findings("--strict", status=0) == []

    project.edit("greet.sh", "greet() {", "part() {\n  echo bye\n}\n\ngreet() {")
    edited = project.bytes("greet.sh")
    assert "`itemise greet.sh`" in project.run("check", status=1).stdout
    send(project, claude(project, "PostToolUse", "Edit", "greet.sh"))
    send(project, claude(project, "Stop"))
    assert project.numbers("greet.sh") == {"usage": "1.1", "part": "1.3", "greet": "1.2"}
    assert project.findings("--strict", status=0) == []

    project.write("bin/hello.sh", project.bytes("greet.sh"))
    (project.folder / "greet.sh").unlink()
    project.run("bin/hello.sh")
    assert project.rows("bin/hello.sh")["1.2"].description == "Says nothing yet"
    assert project.bytes("bin/hello.sh") == edited


def test_markers_come_once_the_cells_are_gone(project):
    project.itemise("bank.py", f"# %%\n{BANK}")
    project.edit("bank.py", "# %%\n", "")
    project.run("bank.py")
    assert "# 2.1 withdraw()" in project.read("bank.py")


def from_the_release(project, name):
    for path in RELEASED.glob(f"{name}*"):
        shutil.copy(path, project.folder)
    assert project.findings("--strict", status=0) == []
    assert project.findings("--strict", "--parse", status=0) == []


def words(project, name):
    notes = project.run("note", "list", name).stdout
    assert "weekly report" in notes
    # An update words the label of a group afresh.
    rows = project.rows(name).items()
    return [(number, "." in number and row.description) for number, row in rows], notes


@pytest.mark.parametrize(
    ("name", "reader", "found"),
    [
        ("books.sql", pugsql_queries, "book_by_id"),
        ("rain.py", cells, ("markdown", "# Rainfall")),
    ],
)
def test_the_markers_that_the_release_wrote_are_taken_out(project, name, reader, found):
    from_the_release(project, name)
    before = words(project, name)
    assert "its markers are taken out" in project.run(name).stderr
    assert found in reader(project.folder / name)
    assert words(project, name) == before
    assert project.findings("--strict", "--parse", status=0) == []
    assert project.run(name, "--no-cache").stderr.startswith("0 files updated")


def test_a_script_that_the_release_marked_keeps_its_markers_until_asked(project, tool):
    from_the_release(project, "deploy.sh")
    before, script = words(project, "deploy.sh"), project.bytes("deploy.sh")
    assert "`itemise --remove-markers deploy.sh` takes them out" in project.run("deploy.sh").stderr
    assert project.bytes("deploy.sh") == script
    project.run("--remove-markers", "deploy.sh")
    assert tool("bash", "deploy.sh") == "# Usage: deploy.sh STAGE\n#   Sends the build to STAGE.\n"
    assert words(project, "deploy.sh") == before
    assert project.findings("--strict", "--parse", status=0) == []
    assert project.run("deploy.sh").stderr.startswith("0 files updated")


def test_a_marked_script_that_comes_to_count_its_lines_is_not_written_again(project, tool):
    project.itemise("greet.sh", "#!/bin/sh\ngreet() {\n  :\n}\n")
    line = len(project.read("greet.sh").splitlines()) + 1
    project.append("greet.sh", f'# Usage: greet\nusage() {{\n  sed -n {line}p "$0"\n}}\nusage\n')
    edited = project.bytes("greet.sh")
    assert "are left as they are" in project.run("greet.sh").stderr
    assert project.bytes("greet.sh") == edited
    assert tool("sh", "greet.sh") == "# Usage: greet\n"
    assert project.numbers("greet.sh") == {"greet": "1.1", "usage": "1.2"}
    assert project.findings("--strict", status=0) == []
    assert "0 files updated" in project.run("greet.sh").stderr


def test_a_marker_that_a_person_wrote_goes_only_on_request(project):
    project.itemise("bank.py")
    project.edit("bank.py", "# 3.2 audit()", "# 3.2 The yearly check")
    assert "contradict" in project.run("--markers", "--remove-markers", ".", status=2).stderr
    project.append("bank.py", "# %%\n")
    assert "are left as they are" in project.run("bank.py").stderr
    assert "the label of a marker" in project.run("--remove-markers", "bank.py").stderr
    assert project.read("bank.py") == f"{BANK}# %%\n"
    assert "The yearly check" in project.read("bank.py.index.md")
    assert project.numbers("bank.py") == BANK_NUMBERS
    assert project.findings("--strict", status=0) == []


def test_the_watcher_writes_the_sidecar_alone_and_leaves_test_data(project, watch):
    project.itemise("bank.py")
    watcher = watch()
    project.write("testdata/bank.py", BANK)
    project.write("rain.py", PERCENT)
    project.append("bank.py", "\n\n# %%" + function("report"))
    watcher.until(lambda: "end of" not in project.read("bank.py"))
    watcher.until_said("notice", "rain.py")
    watcher.drain()
    assert project.read("rain.py") == PERCENT
    assert project.numbers("bank.py").items() > BANK_NUMBERS.items()
    assert not project.exists("testdata/bank.py.index.md")
    assert project.findings("--strict", status=0) == []
