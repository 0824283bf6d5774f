"""The watcher leaves what `strip` has stripped, until it is itemised again."""

import pytest
from project import BANK
from watching import function


@pytest.mark.parametrize("arguments", [["."], ["--force", "plain.py", "described.py"]])
def test_stripped_files_stay_so_until_they_are_itemised(project, watch, arguments):
    names = ["plain.py", "described.py"]
    for name in names:
        project.itemise(name)
    project.run("describe", "described.py#2", "An account")
    watcher = watch()
    project.run("strip", *arguments)
    sidecars = {name: data for name, data in project.files().items() if name.endswith(".md")}
    for name in names:
        project.append(name, function("later"))
    project.append("itemise.toml", "max-depth = 3\n")
    watcher.drain()
    assert [project.read(name) for name in names] == [BANK + function("later")] * 2
    assert {n: d for n, d in project.files().items() if ".md" in n and "probe" not in n} == sidecars

    project.run(*names)
    for name in names:
        project.write(name, BANK + function("last"))  # from a buffer that never had the markers
    for name in names:
        watcher.until_holds(name, " last()\ndef")


def test_being_stripped_follows_a_rename_and_ends_with_the_file(project, watch):
    project.itemise("bank.py")
    watcher = watch()
    project.run("strip", "bank.py")
    (project.folder / "bank.py").rename("till.py")
    for _ in range(3):  # longer than a file may be away in the middle of a save
        watcher.drain()
    project.write("bank.py", BANK)
    watcher.until_holds("bank.py", "# end of 3")
    assert project.read("till.py") == BANK


def test_a_new_watcher_leaves_only_a_file_whose_sidecar_says_stripped(project, watch):
    for name in ("plain.py", "described.py"):
        project.itemise(name)
    project.run("describe", "described.py#2", "An account")
    first = watch()
    project.run("strip", ".")
    first.end()
    watcher = watch()
    watcher.until_holds("plain.py", "# end of 3")
    watcher.drain()
    assert project.read("described.py") == BANK
