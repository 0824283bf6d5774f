"""The watcher while git works."""

from pathlib import Path

import pytest
from project import BANK, Project
from watching import function

import itemise

FILES = 500


def status(project):
    lines = project.git("status", "--porcelain").stdout.splitlines()
    return [line for line in lines if "probe_" not in line]


@pytest.mark.slow
def test_a_checkout_of_500_stale_files_ends_in_order(project, watch):
    project.git("init")
    itemise.update(project.write("model/a.py", function("one")))
    names = [f"part_{n % 10}/in_{n}/a.py" for n in range(FILES)]
    for name in names:
        for suffix in ("", ".index.md"):
            project.write(name + suffix, project.bytes(f"model/a.py{suffix}"))
    project.commit()
    project.git("checkout", "-b", "stale")
    for name in names:
        project.append(name, function("two"))
    project.commit()
    project.git("checkout", "main")
    watcher = watch()
    project.git("checkout", "stale")
    watcher.until(lambda: sum(e["path"] in e["written"] for e in watcher.events()) == FILES)
    assert project.findings(status=0) == []


@pytest.mark.slow
def test_switching_between_branches_in_parity_leaves_the_tree_clean(project, watch):
    project.git("init")
    for name in ("edited.py", "typed.py", "only_main/a.py", "old_name.py"):
        itemise.update(project.write(name, BANK))
    project.commit()
    project.git("checkout", "-b", "other")
    project.git("rm", "-r", "only_main")
    Path("old_name.py").rename("new_name.py")
    project.append("edited.py", function("new"))
    project.write("only_other/a.py", BANK)
    project.run(".", days_later=-5)
    # `check` accepts these, though `update` would rewrite their sums.
    for name in ("typed.py", "only_other/a.py"):
        project.edit(f"{name}.index.md", "Take money out", "Typed by hand")
    project.commit()
    assert project.findings(status=0) == []
    project.git("checkout", "main")
    watcher = watch()
    for branch in ["other", "main"] * 10 + ["other"]:
        project.git("checkout", branch)
    for branch in ("other", "main", "other"):
        project.git("checkout", branch)
        watcher.drain()
        assert status(project) == []
    assert [e for e in watcher.events() if e["path"] and "probe_" not in e["path"]] == []


@pytest.mark.parametrize("operation", ["merge", "rebase"])
@pytest.mark.slow
def test_it_holds_off_until_git_has_finished_even_in_a_linked_worktree(project, watch, operation):
    project.git("init")
    project.itemise("bank.py")
    project.write("notes.txt", "base\n")
    project.commit()
    tree = Project(project.folder.parent / "tree")
    project.git("worktree", "add", "-b", "other", str(tree.folder))
    project.append("bank.py", function("new"))
    for side in (project, tree):
        side.write("notes.txt", side.folder.name)
        side.commit()
    watcher = watch(cwd=tree.folder)
    assert tree.git(operation, "main", check=False).returncode == 1
    assert operation in watcher.until_said("paused")["message"]
    assert not watcher.events("updated")
    tree.git("add", "notes.txt")
    tree.git("-c", "core.editor=true", operation, "--continue")
    watcher.until(lambda: "# 3.3 new()" in tree.read("bank.py"))
    assert watcher.events("resumed")


def test_a_lock_that_git_left_behind_is_named(project, watch):
    project.git("init")
    lock = project.write(".git/index.lock", "")
    project.write("bank.py", BANK)
    watcher = watch()
    assert str(lock) in watcher.until_said("paused")["message"]
    assert project.read("bank.py") == BANK
    lock.unlink()
    watcher.until_in_order()


@pytest.mark.slow
def test_a_rename_made_while_git_was_busy_keeps_its_numbers(project, watch):
    project.git("init")
    project.append("itemise.toml", "markers = false\n")
    project.itemise("old.py")
    project.edit("old.py", "def transfer", "def first():\n    pass\n\n\ndef transfer")
    project.run("old.py", days_later=-9)
    rows = project.rows("old.py")
    watcher = watch()
    lock = project.write(".git/index.lock", "")
    for number in range(30):
        project.write(f"new_{number}.py", project.bytes("old.py") if number == 15 else b"")
    Path("old.py").unlink()
    watcher.until_said("paused")
    lock.unlink()
    watcher.until_said("renamed", "new_15.py")
    assert project.rows("new_15.py") == rows
