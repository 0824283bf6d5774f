"""Saves that land in the instant between the last check of a file and its replacement."""

import subprocess
import sys
import time
from pathlib import Path

import pytest
from project import BANK

import itemise
from itemise.workspace import atomic_replace

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can tell")


def save_in_place(path, text):
    path.write_text(text)


def save_by_rename(path, text):
    path.with_suffix(".new").write_text(text)
    path.with_suffix(".new").replace(path)


def before_calls(monkeypatch, name, *actions):
    """Run one action before each of the first calls of a function in `_swap`."""
    real, waiting = getattr(atomic_replace, name), list(actions)

    def late(*arguments):
        if waiting:
            waiting.pop(0)()
        return real(*arguments)

    monkeypatch.setattr(atomic_replace, name, late)


@pytest.mark.parametrize(
    ("step", "save"), [("replace", save_in_place), ("_exchange", save_by_rename)]
)
def test_a_save_after_the_last_check_is_kept(project, monkeypatch, step, save):
    path = project.write("bank.py", BANK)
    before_calls(monkeypatch, step, lambda: save(path, BANK + "SAVED = 1\n"))
    assert itemise.update(path).ok
    itemise.strip(path)
    assert project.files() == {"bank.py": (BANK + "SAVED = 1\n").encode()}


def test_a_second_save_during_the_putting_back_wins(project, monkeypatch):
    path = project.write("bank.py", BANK)
    saves = [lambda n=n: save_by_rename(path, f"{BANK}SAVED = {n}\n") for n in (1, 2)]
    before_calls(monkeypatch, "_exchange", *saves)
    assert itemise.update(path).ok
    assert "SAVED = 2" in project.read("bank.py")


def test_a_file_deleted_after_the_last_check_stays_deleted(project, monkeypatch):
    path = project.write("bank.py", BANK)
    before_calls(monkeypatch, "_exchange", path.unlink)
    report = itemise.update(path)
    assert not report.ok
    assert report.files[0].messages[0].text == "does not exist"
    assert project.files() == {}


def test_a_writer_that_opens_the_file_at_the_last_moment_keeps_its_save(project, monkeypatch):
    path, writers = project.write("bank.py", BANK), []

    def start_writer():
        writers.append(subprocess.Popen(["sh", "-c", "echo 'SAVED = 1' >> bank.py"]))
        deadline = time.monotonic() + 30
        while f":{path.stat().st_ino} " not in "".join(
            line for line in Path("/proc/locks").read_text().splitlines() if "BREAKING" in line
        ):
            assert time.monotonic() < deadline
            time.sleep(0.01)

    before_calls(monkeypatch, "_exchange", start_writer)
    itemise.update(path)
    assert writers[0].wait(30) == 0
    assert "SAVED = 1" in project.read("bank.py")


def test_a_file_that_is_open_for_writing_is_not_replaced(project):
    with project.write("bank.py", BANK).open("a") as held:
        assert "has bank.py open for writing" in project.run("bank.py", status=1).stderr
        held.write("SAVED = 1\n")
    assert project.files() == {"bank.py": (BANK + "SAVED = 1\n").encode()}


def test_a_file_system_with_no_leases_and_no_exchange_is_still_written(project, monkeypatch):
    def no_lease(_descriptor):
        raise BlockingIOError

    monkeypatch.setattr(atomic_replace, "_lease", no_lease)
    monkeypatch.setattr(atomic_replace, "_renameat2", lambda: None)
    assert itemise.update(project.write("bank.py", BANK)).ok
    assert "# 2.1 withdraw()" in project.read("bank.py")
