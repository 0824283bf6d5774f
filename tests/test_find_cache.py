"""`find`: its cache changes the time and nothing else."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from project import BANK

import itemise

QUESTION = "move money to an account"


@pytest.fixture
def bank(project):
    project.itemise("bank.py")
    return project


@pytest.fixture
def database(bank, cache_folder):
    bank.run("find", QUESTION)
    (file,) = cache_folder.rglob("index-*.sqlite")
    return file


def found(project, question=QUESTION):
    """What `find` says, once it is seen to be the same with and without the cache."""
    cached, fresh = (project.run("find", question, "--json", *f) for f in ([], ["--no-cache"]))
    assert (cached.stdout, cached.stderr) == (fresh.stdout, fresh.stderr)
    return json.loads(cached.stdout)["results"]


def parses(project, folder="."):
    command = [sys.executable, "-X", "importtime", "-m", "itemise", "find", QUESTION]
    done = subprocess.run(command, cwd=project.folder / folder, capture_output=True, text=True)
    assert done.stdout
    return "tree_sitter" in done.stderr or "itemise.planning" in done.stderr


def sql(database, statement):
    with closing(sqlite3.connect(database)) as connection, connection:
        return connection.execute(statement).fetchall()


def test_a_warm_run_parses_nothing_and_the_tree_is_untouched(bank):
    bank.git("init")
    bank.write("sub/bank.py", BANK)
    bank.write("broken.py", "def broken(:\n")
    before = bank.files()
    assert [parses(bank), parses(bank), parses(bank, "sub")] == [True, False, False]
    assert bank.files() == before


def test_no_cache_writes_none(bank, cache_folder):
    assert bank.run("find", QUESTION, "--no-cache").stdout
    assert not list(cache_folder.rglob("index-*.sqlite"))


@pytest.mark.parametrize("name", ["bank.py", "bank.py.index.md"])
def test_an_edit_that_keeps_size_and_time_is_seen(bank, name):
    assert found(bank, "porcupine") == []
    before = (bank.folder / name).stat()
    bank.edit(name, "overdraft", "porcupine")
    os.utime(bank.folder / name, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (bank.folder / name).stat().st_size == before.st_size
    assert found(bank, "porcupine")[0]["name"] == "Account.withdraw"


def test_follows_a_sidecar_that_is_deleted(bank):
    bank.run("describe", "bank.py#audit", "Looks for fraud")
    assert found(bank, "fraud")[0]["name"] == "audit"
    (bank.folder / "bank.py.index.md").unlink()
    assert found(bank, "fraud") == []


def test_follows_renames_and_deletions(bank, database):
    bank.write("old.py", "def launder(x):\n    return x\n")
    assert found(bank, "launder")[0]["path"] == "old.py"
    (bank.folder / "old.py").rename("new.py")
    assert [result["path"] for result in found(bank, "launder")] == ["new.py"]
    assert sql(database, "SELECT count(*) FROM files WHERE part = 'record'") == [(2,)]
    (bank.folder / "new.py").unlink()
    assert found(bank, "launder") == []


def test_follows_settings(project):
    project.write(
        "a.sql", "CREATE TABLE customers_who_have_asked_for_an_overdraft (\n  id int\n);\n"
    )
    wide = found(project, "overdraft")[0]["label"]
    project.write("itemise.toml", "line-length = 40\n")
    narrow = found(project, "overdraft")[0]["label"]
    assert narrow == project.sections("a.sql")[-1]["label"] != wide


DAMAGE = {
    "garbage": lambda file: file.write_bytes(b"not a database" * 999),
    "emptied": lambda file: file.write_bytes(b""),
    "cut short": lambda file: file.write_bytes(file.read_bytes()[:20000]),
    "pages zeroed": lambda file: file.write_bytes(file.read_bytes()[:16384].ljust(49152, b"\0")),
    "value changed": lambda file: sql(file, "UPDATE files SET data = substr(data, 1, 600)"),
    "value lost": lambda file: sql(file, "UPDATE files SET data = NULL"),
    "other columns": lambda file: sql(file, "ALTER TABLE files DROP COLUMN checksum"),
    "deleted": lambda file: file.unlink(),
}


@pytest.mark.slow
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_is_rebuilt(bank, database, damage):
    before = bank.run("find", QUESTION)
    DAMAGE[damage](database)
    after = bank.run("find", QUESTION)
    assert (after.stdout, after.stderr) == (before.stdout, "")
    assert not parses(bank)


def test_a_cache_folder_that_cannot_be_made(bank, cache_folder):
    shutil.rmtree(cache_folder)
    cache_folder.write_text("a file")
    assert found(bank)[0]["name"] == "transfer"


def test_no_home_folder(bank, monkeypatch):
    def no_home(*_arguments, **_options):
        raise RuntimeError("could not determine the home directory")

    monkeypatch.setattr("itemise.workspace.user_state.user_cache_path", no_home)
    assert itemise.find(QUESTION).results[0].section.name == "transfer"


def test_a_cache_that_cannot_be_written(bank, database):
    # A later write version makes it read-only to SQLite even for root, whom modes do not stop.
    data = bytearray(database.read_bytes())
    data[18] = 3
    database.write_bytes(data)
    assert not parses(bank)
    bank.edit("bank.py", "overdraft", "porcupine")
    assert found(bank, "porcupine")[0]["name"] == "Account.withdraw"
    assert database.read_bytes() == data


def test_a_cache_that_another_process_holds(bank, database):
    with closing(sqlite3.connect(database)) as connection:
        connection.execute("BEGIN EXCLUSIVE")
        assert bank.json("find", QUESTION)["results"][0]["name"] == "transfer"
    assert not parses(bank)


@pytest.mark.slow
def test_runs_at_once_agree(project):
    for number in range(12):
        project.write(f"bank{number}.py", BANK.replace("audit", f"audit{number}"))
    expected = project.run("find", QUESTION, "--no-cache", "-j", 1).stdout
    with ThreadPoolExecutor(4) as pool:
        runs = list(pool.map(lambda _: project.run("find", QUESTION, "-j", 2), range(4)))
    assert {(run.stdout, run.stderr) for run in runs} == {(expected, "")}
    assert not parses(project)


def test_caches_long_unused_are_removed(bank, database):
    def search_a_new_project(name):
        bank.write(f"{name}/itemise.toml", "")
        bank.write(f"{name}/bank.py", BANK)
        bank.run("find", QUESTION, name)

    search_a_new_project("one")
    assert database.exists()
    os.utime(database, (0, 0))
    search_a_new_project("two")
    assert not database.exists()


def test_markers_change_no_score(project):
    project.write("bank.py", BANK)
    before = [(each["name"], each["score"]) for each in found(project)]
    project.run("bank.py")
    assert [(each["name"], each["score"]) for each in found(project)] == before
