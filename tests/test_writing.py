"""Writes are atomic and polite."""

import os
import subprocess
import sys

import pytest
from project import BANK, BANK_NUMBERS, COMMAND

import itemise
from itemise.workspace import files

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX")

# Runs the command and kills it just before its Nth audited step on the project's files.
KILLER = """
import os, runpy, signal, sys
left = int(sys.argv.pop(1))
def count(event, arguments):
    global left
    if event in ("open", "os.rename", "os.remove", "os.chmod") and "bank" in str(arguments[0]):
        left -= 1
        if not left:
            os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(count)
runpy.run_module("itemise", run_name="__main__")
"""


@posix
def test_mode_and_symlink_are_kept(project):
    real = project.write("lib/bank.py", BANK)
    real.chmod(0o750)
    (project.folder / "link.py").symlink_to(real)
    project.run("link.py")
    assert (project.folder / "link.py").is_symlink()
    assert real.stat().st_mode & 0o777 == 0o750
    assert "# 2.1 withdraw()" in real.read_text()
    assert project.findings(status=0) == []


@posix
def test_a_sidecar_is_never_written_through_a_symlink(project):
    project.write("bank.py", BANK)
    (project.folder / "bank.py.index.md").symlink_to(project.folder.parent / "outside")
    assert "symlink" in project.run("bank.py", status=1).stderr
    assert not (project.folder.parent / "outside").exists()


def test_an_edit_made_meanwhile_is_not_overwritten(project, monkeypatch):
    path, stage = project.write("bank.py", BANK), files._stage
    saves = []

    def stage_then_save(*arguments):
        saves.append(f"SAVE_{len(saves)} = 1\n")
        project.append("bank.py", saves[-1])
        return stage(*arguments)

    monkeypatch.setattr(files, "_stage", stage_then_save)
    (report,) = itemise.update(path).files
    assert "changed while itemise was working" in report.messages[0].text
    assert project.files() == {"bank.py": (BANK + "".join(saves)).encode()}


def prepare_work(project):
    """An itemised file with written text, then edited so that both files must change."""
    project.itemise("bank.py")
    project.run("describe", "bank.py#2.2", "Raises if funds are short")
    project.run("describe", "bank.py#3.1", "Pays one account from another")
    for number in ("2.1", "2.3", "3.2"):
        project.run("note", "add", f"bank.py#{number}", f"First on {number}")
    project.cut("bank.py", "2.1")
    project.edit("bank.py", "def transfer", "def first():\n    pass\n\n\ndef transfer")
    project.edit("bank.py", "ValueError", "ArithmeticError")
    return project.files()


@posix
@pytest.mark.parametrize(
    "arguments",
    [
        ["bank.py"],
        pytest.param(["--renumber", "bank.py"], marks=pytest.mark.slow),
        pytest.param(["strip", "bank.py"], marks=pytest.mark.slow),
        pytest.param(["note", "add", "bank.py#2", "A"], marks=pytest.mark.slow),
    ],
)
def test_a_kill_at_any_step_loses_nothing(project, arguments):
    before = prepare_work(project)
    project.run(*arguments)
    after = project.files()
    between = 0
    for step in range(1, 100):
        for name, data in before.items():
            project.write(name, data)
        command = [sys.executable, "-c", KILLER, str(step), *arguments]
        if subprocess.run(command, capture_output=True, check=False).returncode == 0:
            break
        left = {name: project.bytes(name) for name in before}
        assert all(left[name] in (before[name], after[name]) for name in left)
        between += left not in (before, after)
        project.run(*arguments)
        assert project.files() == after
    assert 3 < step < 99
    assert between or arguments[0] == "note"
    assert after["bank.py.index.md"].count(b"First on") == 3


@posix
@pytest.mark.parametrize("room", [0, 100, 1500])
def test_a_full_disk_changes_nothing(project, room):
    import resource

    prepare_work(project)
    project.append("bank.py.index.md", "\nA long note. " * 200)  # so that the second write fails
    before = project.files()
    done = project.run(
        "bank.py",
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert "bank.py: cannot be written" in done.stderr
    assert project.files() == before
    project.run("bank.py")
    assert project.rows("bank.py")["2.2"].description == "Raises if funds are short"


def test_runs_at_once_agree(project):
    names = [f"bank{number}.py" for number in range(12)]
    for name in names:
        project.write(name, BANK)
    runs = [subprocess.Popen([*COMMAND, "-j1", *names], stderr=subprocess.PIPE) for _ in range(3)]
    assert [(run.communicate()[1], run.returncode)[1] for run in runs] == [0, 0, 0]
    assert len(project.files()) == 2 * len(names)
    assert len({project.bytes(name) for name in names}) == 1
    assert project.numbers(names[0]) == BANK_NUMBERS
    assert project.findings(status=0) == []


@pytest.mark.slow
def test_descriptions_written_at_once_are_all_kept(project):
    project.itemise("bank.py")
    texts = {number: f"About {name}" for name, number in BANK_NUMBERS.items()}
    runs = [subprocess.Popen([*COMMAND, "describe", f"bank.py#{n}", t]) for n, t in texts.items()]
    assert [run.wait() for run in runs] == [0] * len(texts)
    assert {number: project.rows("bank.py")[number].description for number in texts} == texts
