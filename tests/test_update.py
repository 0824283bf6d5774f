"""The main job: mark, index, run again, undo."""

import os
import subprocess

import pytest
from project import BANK, BANK_NUMBERS, COMMAND

import itemise

LONG = "".join(f"def task_{n}(x):\n    return x + {n}\n\n\n" for n in range(50))


def test_marks_indexes_and_strips(project):
    done = project.itemise("bank.py")
    assert (done.stdout, done.stderr.splitlines()[1:]) == ("", ["1 file updated (8 sections)"])
    assert "    # 2.1 withdraw() [calls: 2.2]\n    def withdraw" in project.read("bank.py")
    row = project.rows("bank.py")["2.1"]
    assert row[:2] == ("withdraw(): Take money out, refusing an overdraft", "25/12/26")
    assert project.numbers("bank.py") == BANK_NUMBERS
    assert project.findings(status=0) == []
    project.run("strip", ".")
    assert project.files() == {"bank.py": BANK.encode()}


def test_a_second_run_writes_nothing(project):
    project.itemise("bank.py")
    before = {path: path.stat().st_ino for path in project.folder.iterdir()}
    assert project.run("bank.py", days_later=9).stderr == "0 files updated, 1 unchanged\n"
    assert {path: path.stat().st_ino for path in project.folder.iterdir()} == before


def test_dry_run_prints_the_diff_that_a_real_run_makes(project):
    project.write("bank.py", BANK)
    diff = project.run("--dry-run", "bank.py").stdout
    assert project.files() == {"bank.py": BANK.encode()}
    project.write("change.diff", diff.encode())
    project.git("apply", "change.diff")
    assert "1 unchanged" in project.run("bank.py").stderr


def test_workers_give_the_same_bytes_as_one_process(project):
    for folder in ("one", "many"):
        for number in range(10):
            project.write(f"{folder}/file{number}.py", LONG + f"LAST = {number}\n")
    project.run("one", "--jobs", 1)
    assert project.run("many", "--jobs", 2).stderr.endswith("10 files updated (510 sections)\n")
    files = project.files()
    assert all(files[name] == files[name.replace("many", "one")] for name in files)


def test_json_report(project):
    project.write("bank.py", BANK)
    (file,) = project.json("update", "bank.py")["files"]
    assert (file["status"], file["written"]) == ("changed", ["bank.py", "bank.py.index.md"])


def test_strip_keeps_written_text_unless_forced(project):
    project.itemise("bank.py")
    project.run("describe", "bank.py#2.1", "Pays out")
    assert "--force" in project.run("strip", "bank.py").stderr
    assert project.read("bank.py") == BANK
    project.run("bank.py")
    assert project.rows("bank.py")["2.1"].description == "Pays out"
    project.run("strip", "--force", "bank.py")
    assert project.files() == {"bank.py": BANK.encode()}


def test_a_file_with_no_code_gets_no_sidecar(project):
    assert "has no code" in project.itemise("notes.py", "# Nothing yet.\n").stderr
    assert list(project.files()) == ["notes.py"]


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        ([], 0, "Usage:"),
        (["--version"], 0, f"itemise {itemise.__version__}"),
        (["missing.py"], 2, "missing.py: no such file or folder"),
        (["shw", "x"], 2, "show"),
        (["--no-such-flag", "."], 2, "No such option"),
        (["update", "--jobs", "0", "."], 2, "--jobs"),
    ],
)
def test_usage(project, arguments, status, said):
    done = project.run(*arguments, status=status)
    assert said in done.stdout + done.stderr


def test_a_project_may_have_modules_named_like_ours(project):
    project.write("parsers/__init__.py", "raise SystemExit('shadowed')\n")
    project.itemise("bank.py")
    assert project.numbers("bank.py") == BANK_NUMBERS


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar(project):
    project.write("bank.py", BANK)
    ours, theirs = os.openpty()
    environment = {k: v for k, v in os.environ.items() if k != "CI"} | {"TERM": "xterm"}
    subprocess.run([*COMMAND, "bank.py"], stderr=theirs, env=environment, check=True)
    shown = os.read(ours, 65536).decode()
    os.close(ours)
    os.close(theirs)
    assert "Itemising" in shown
    assert shown.rstrip().endswith("1 file updated (8 sections)")


def test_a_closed_pipe_is_no_crash(project):
    project.write("long.py", LONG * 100)
    with subprocess.Popen(
        [*COMMAND, "list", "long.py"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
