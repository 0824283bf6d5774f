"""Git's ignore rules from outside the working tree."""

import pytest
from agents import claude, send
from project import BANK, Project
from watching import function

RULES = "scratch/\n*.local.py\n"
NAMES = ["bank.py", "a.local.py", "lib/b.local.py", "scratch/c.py"]


@pytest.fixture
def repository(project, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.delenv("GIT_CONFIG_GLOBAL")
    project.git("init")
    project.write("itemise.toml", "min-lines = 10\n")
    project.commit()
    return project


def itemised(project):
    return sorted(name.removesuffix(".index.md") for name in project.files() if ".index" in name)


@pytest.mark.parametrize(
    "files",
    [
        {"../config/git/ignore": RULES},
        {"../home/.gitconfig": "[core]\nexcludesFile = ~/my rules\n", "../home/my rules": RULES},
        {
            "../home/.gitconfig": "[include]\npath = more\n",
            "../home/more": "[core]\nexcludesfile = ../rules\n",
            "../rules": RULES,
            "../config/git/ignore": "bank.py\n",
        },
        {"../config/git/ignore": RULES + "bank.py\n", ".gitignore": "!bank.py\n"},
    ],
    ids=["default", "set", "included", "overruled"],
)
def test_what_git_ignores_is_not_marked(repository, files):
    for name, content in (files | dict.fromkeys(NAMES, BANK)).items():
        repository.write(name, content)
    assert repository.git("check-ignore", *NAMES).stdout.split() == NAMES[1:]
    assert "a.local.py: is ignored by git" in repository.run(".", "-v").stderr
    repository.run("lib")
    repository.run("--as-walked", *NAMES)
    assert itemised(repository) == ["bank.py"]


def test_the_default_file_with_no_xdg_folder(repository, monkeypatch):
    monkeypatch.delenv("XDG_CONFIG_HOME")
    repository.write("../home/.config/git/ignore", RULES)
    repository.write("a.local.py", BANK)
    assert "a.local.py: is ignored by git" in repository.run(".", "-v").stderr


def test_a_linked_worktree_shares_the_repositorys_rules(repository):
    repository.write(".git/info/exclude", RULES)
    repository.git("worktree", "add", "../linked")
    linked = Project(repository.folder.parent / "linked")
    for name in NAMES:
        linked.write(name, BANK)
    linked.run(".")
    assert itemised(linked) == ["bank.py"]


def test_an_itemised_file_is_kept_in_sight(repository, watch):
    known = ["a.local.py", "scratch/c.py"]
    for name in known:
        repository.itemise(name)
        repository.edit(name, "ValueError", "KeyError")
    repository.write("../config/git/ignore", RULES)
    assert repository.findings(status=1) == [("stale", "2.2")] * 2
    watcher = watch()
    for name in ("new.local.py", "scratch/new.py"):
        repository.write(name, BANK)
    for name in known:
        repository.append(name, function("later"))
        watcher.until_holds(name, " later()\ndef")
    watcher.drain()
    assert itemised(repository) == ["a.local.py", "probe_0.py", "scratch/c.py"]


def test_show_and_the_hooks_do_not_ask_git_for_them(repository, tmp_path, monkeypatch):
    repository.itemise("bank.py")
    repository.append("bank.py", function("later"))
    monkeypatch.setenv("GIT_TRACE", str(repository.write("../trace", "")))
    repository.run("show", "bank.py#2.1", "audit")
    send(repository, claude(repository, "PostToolUse", "Edit", "bank.py"))
    send(repository, claude(repository, "Stop"))
    assert " later()\ndef" in repository.read("bank.py")
    assert "excludesFile" not in repository.read("../trace")
    repository.run(".")
    assert repository.read("../trace").count("excludesFile") == 1
