"""A file that cannot be handled gets one line, is left alone and stops no other."""

import os

import pytest
from project import BANK

import itemise
from itemise.core.errors import RefusedError
from itemise.parsers.limits import SizeLimit
from itemise.parsers.registry import language_for

CASES = {
    "syntax.py": ("def fine():\n    pass\n\ndef broken(:\n    pass\n", ":4: syntax error"),
    "indent.py": ("def f():\n        a = 1\n    b = 2\n", ":3: syntax error"),
    "python2.py": ("def f():\n    print 'hello'\n", ":2: syntax error"),
    "syntax.js": ("function fine() {\n  return 1;\n}\nlet = = 2;\n", ":4: our grammar cannot"),
    "unclosed.ts": ("function f() {\n  return 'a;\n}\n", ":2: our grammar cannot read line 2"),
    "binary.py": (b"\x7fELF\x00\x01\x02", ": is binary"),
    "no_bom.py": (BANK.encode("utf-16-le"), ": is binary, or UTF-16 with no byte-order mark"),
    "coding.py": (b"# coding: utf-8\nNAME = '\xe9'\n", ": is not the utf-8 text"),
    "conflict.py": ("a = 0\n<<<<<<< HEAD\na = 1\n=======\na = 2\n>>>>>>> b\n", ":2: holds merge"),
    "deep.py": (
        "".join(f"{' ' * depth}if x:\n" for depth in range(600)) + " " * 600 + "pass\n",
        ":202: is nested more than 200 deep",
    ),
    "deep.js": ("function f() {\n" * 5000 + "}\n" * 5000, ":201: is nested more than 200 deep"),
    "brackets.py": ("x = " + "[" * 50000 + "]" * 50000 + "\n", ":1: is nested more than 200 deep"),
    "open.js": ("x = " + "[" * 50000 + "\n", ":1: is nested more than 200 deep"),
    "chain.js": ("x = 1" + " + 1" * 100000 + ";\n", ":1: has an expression of more than"),
    "data.csv": ("a,b\n", ": is in a format that has no comments"),
    "notes.txt": ("Some notes\n", ": is not in a supported language"),
}


def assert_refused(project, name, said):
    project.write("itemise.toml", "")  # so that nothing is said of what the markers added
    before = project.files()
    project.write("good.py", BANK)
    message, summary = project.run(name, "good.py", status=1).stderr.splitlines()
    assert message.startswith(name + said)
    assert summary == "1 file updated (8 sections), 1 refused"
    assert {n: data for n, data in project.files().items() if "good" not in n} == before


@pytest.mark.parametrize("name", CASES)
def test_refused(project, name):
    content, said = CASES[name]
    project.write(name, content)
    assert_refused(project, name, said)


@pytest.mark.parametrize("name", ["conflict.py", "binary.py", "deep.py"])
def test_readers_refuse_too(project, name):
    content, said = CASES[name]
    project.write(name, content)
    assert project.run("list", name, status=1).stderr.startswith(name + said)
    assert project.run("show", f"{name}#1", status=1).stderr.startswith(name + said)


def test_too_large(project):
    project.write("large.py", b"x = 1\n" * 6_000_000)
    assert_refused(project, "large.py", ": is too large: 34.3 MB, and the limit is 32 MB")


TOO_LARGE = {
    "dense.py": ("DATA = [" + "1," * 1_250_000 + "]\n", "2,500,000 tokens"),
    "long.js": ("a\n" * 500_001, "500,000 lines"),
    "dense.dart": ("var a = [" + "1," * 750_000 + "];\n", "1,500,000 tokens"),
    "long.yaml": ("- a\n" * 500_001, "500,000 lines"),
}


@pytest.mark.parametrize("name", TOO_LARGE)
def test_too_much_to_parse(project, name):
    content, limit = TOO_LARGE[name]
    project.write(name, content)
    said = f": is too large: the limit is {limit}"
    assert_refused(project, name, said)
    for command in (("check", name), ("list", name), ("show", f"{name}#1")):
        assert name + said in project.run(*command, status=1).stderr
    project.run("check")


def test_searches_pass_over_a_file_that_is_too_large(project):
    project.write("bank.py", BANK)
    project.write("long.py", "deposit\n" * 500_001)
    assert "long.py" not in project.run("find", "deposit").stdout
    said = project.run("refs", "bank.py#Account.deposit")
    assert "the limit is 500,000 lines" in said.stdout + said.stderr


def test_the_limit_counts_tokens_and_lines_that_are_not_empty():
    limit = SizeLimit(tokens=9, lines=2)
    limit.enforce(["long_name = 10", "", "\tf()"])
    for lines, unit in ((["a", "b", "c"], "2 lines"), (["a = 10", "", "f();"], "9 tokens")):
        with pytest.raises(RefusedError, match=unit):
            limit.enforce(lines)


def lower_the_limit(monkeypatch, lines):
    monkeypatch.setitem(vars(language_for(".py")), "size_limit", SizeLimit(lines=lines))


def test_markers_may_not_take_a_file_over_the_limit(project, monkeypatch):
    lower_the_limit(monkeypatch, BANK.count("\n") - BANK.count("\n\n"))
    (report,) = itemise.update(project.write("bank.py", BANK)).files
    assert report.messages[0].text.startswith("with its markers it is too large")
    assert project.files() == {"bank.py": BANK.encode()}


def test_a_file_marked_before_the_limit_passes_check_and_can_be_stripped(project, monkeypatch):
    project.itemise("bank.py")
    path = project.folder / "bank.py"
    lower_the_limit(monkeypatch, 10)
    assert itemise.check(path).checked == 1
    audit = itemise.check(path, parse=True)
    assert not (audit.findings or audit.refused)
    assert "was not checked, as it is too large" in audit.notes[0]
    itemise.strip(path)
    assert project.files() == {"bank.py": BANK.encode()}


def test_read_only(project):
    project.write("locked.py", BANK).chmod(0o444)
    assert_refused(project, "locked.py", ": is read-only")


@pytest.mark.skipif(os.name != "posix", reason="needs symlinks and named pipes")
def test_unreadable(project):
    (project.folder / "loop.py").symlink_to("loop.py")
    assert_refused(project, "loop.py", ": cannot be read")
    os.mkfifo(project.folder / "pipe.py")
    assert "is not a regular file" in project.run("pipe.py", status=1).stderr


def test_someone_elses_index_file_is_not_overwritten(project):
    project.write("bank.py", BANK)
    project.write("bank.py.index.md", "# My notes\n\n| a | b |\n|---|---|\n| 1 | 2 |\n")
    assert_refused(project, "bank.py", ": the file in its sidecar's place")
    assert "in its sidecar's place" in project.run("strip", "--force", "bank.py", status=1).stderr
    assert project.read("bank.py.index.md").startswith("# My notes")


def test_a_broken_file_keeps_its_markers_and_rows(project):
    project.itemise("bank.py")
    project.edit("bank.py", "def deposit(self, amount):", "def deposit(self, amount")
    assert_refused(project, "bank.py", ":30: syntax error")


def test_nesting_within_the_limit_is_accepted(project):
    source = "".join(f"function f{depth}() {{\n" for depth in range(150)) + "}\n" * 150
    project.itemise("nested.js", source)
    assert len(project.numbers("nested.js")) == 150


def test_python_newer_than_the_interpreter(project):
    source = (
        "type Pair[T] = tuple[T, T]\n\n\ndef first[T = int](pair: Pair[T]):\n    return pair[0]\n"
    )
    project.itemise("new.py", source + "\n\ndef last(pair):\n    return pair[-1]\n")
    assert {"first", "last"} <= project.numbers("new.py").keys()
    assert "first()\ndef first" in project.read("new.py")


def test_force_strips_a_file_that_does_not_parse(project):
    project.itemise("a.js", "function f() {\n  return 1;\n}\n")
    project.edit("a.js", "return 1", "return 1 2")
    assert "a.js:4: our grammar cannot read line 4" in project.run("strip", "a.js", status=1).stderr
    project.run("strip", "--force", "a.js")
    assert project.files() == {"a.js": b"function f() {\n  return 1 2;\n}\n"}
