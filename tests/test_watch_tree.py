"""The watcher while files and folders come, go and move, and the rules change."""

import os
import shutil
import signal
import sys
from pathlib import Path

import pytest
from project import BANK
from watching import function

import itemise

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs inotify")


def test_new_files_and_folders_are_taken_as_a_walk_takes_them(project, watch):
    project.write(".gitignore", "ignored/\n")
    project.write("src/short.py", "x = 1\n")
    project.write("../outside/deep/moved_in.py", BANK)
    linked = project.write("../elsewhere.py", BANK)
    watcher = watch()
    left = ["ignored/a.py", "src/node_modules/a.py", "src/build/deep/a.py", "src/a.min.py"]
    taken = ["top/deep/a.py", "src/new/deeper/a.py", "src/short.py"]
    for name in left + taken:
        project.write(name, BANK)
    (project.folder / "link.py").symlink_to(linked)
    (project.folder.parent / "outside").rename("outside")
    watcher.until_in_order()
    project.append("top/deep/a.py", function("new"))
    watcher.until_holds("top/deep/a.py", "# 3.3 new()")
    sidecars = {name.removesuffix(".index.md") for name in project.files() if ".index" in name}
    assert sidecars == {*taken, "outside/deep/moved_in.py"}
    assert linked.read_text() == BANK

    shutil.rmtree("top")
    project.write("top/again.py", BANK)
    watcher.until_holds("top/again.py", "# end of 3")
    watcher.drain("top")


@pytest.mark.slow
@pytest.mark.parametrize("settings", ["", 'sidecar-dir = ".index"\nmarkers = false\n'])
def test_a_sidecar_follows_renames_of_files_and_folders(project, watch, settings):
    project.append("itemise.toml", settings)
    moves = {"a/one.py": "a/uno.py", "a/two.py": "b/dos.py", "a/in/three.py": "a/out/three.py"}
    moves |= {"c/four.py": "d/four.py", "b/five.py": "b/copied.py"}
    for old in moves:
        name = Path(old).stem
        itemise.update(project.write(old, "".join(function(f"{name}_{n}") for n in range(3))))
        itemise.describe(f"{old}#1.1", f"Written for {old}")
    watcher = watch()
    for old, new in [*list(moves.items())[:2], ("a/in", "a/out"), ("c", "d")]:
        Path(old).rename(new)
    shutil.copy("b/five.py", "b/copied.py")
    Path("b/five.py").unlink()
    watcher.until_in_order()
    for old, new in moves.items():
        assert f"| Written for {old}" in project.read(f"{'.index/' * bool(settings)}{new}.index.md")
    project.append("d/four.py", function("new"))
    watcher.until_holds(f"{'.index/' * bool(settings)}d/four.py.index.md", "new()")


def test_a_deleted_source_takes_only_a_generated_sidecar_with_it(project, watch):
    for name in ("before", "generated", "described", "noted"):
        itemise.update(project.write(f"{name}.py", BANK))
    itemise.describe("described.py#2.1", "Pays out")
    project.append("noted.py.index.md", "\nAsk Ada first.\n")
    project.write("foreign.py.index.md", "Not a table\n")
    Path("before.py").unlink()
    watcher = watch()
    for name in ("generated", "described", "noted"):
        Path(f"{name}.py").unlink()
    watcher.until_said("removed", times=2)
    watcher.until_said("notice", times=2)
    kept = {f"{name}.py.index.md" for name in ("described", "noted", "foreign")}
    assert set(project.files()) == {"itemise.toml", *kept}
    assert project.findings(status=1) == [("orphan-sidecar", None)] * 2


@pytest.mark.slow
def test_rules_are_followed_from_above_the_watched_folder(project, watch):
    project.git("init")
    project.write(".gitignore", "/src/a/\n")
    project.write(".git/info/exclude", "b.py\n")
    for name in ("src/a/a.py", "src/b.py", "src/c.py", "beside.py"):
        project.write(name, BANK)
    watcher = watch(cwd=project.folder / "src")
    assert [event["path"] for event in watcher.events("updated")] == ["src/c.py"]
    project.write(".gitignore", "")
    watcher.until_said("updated", "src/a/a.py")
    project.write(".git/info/exclude", "")
    watcher.until_said("updated", "src/b.py")
    project.append("itemise.toml", 'date-format = "iso"\nsidecar-dir = "docs/index"\n')
    watcher.until_holds("docs/index/src/c.py.index.md", "2026-12-25")
    assert not project.exists("src/c.py.index.md")
    watcher.drain("src")
    Path("docs/index/src/c.py.index.md").unlink()
    watcher.until_holds("docs/index/src/c.py.index.md", "withdraw")
    assert project.read("beside.py") == BANK


@pytest.mark.parametrize(
    ("name", "stopping", "mended", "reason"),
    [
        ("itemise.toml", "min-line = 10\n", "min-lines = 10\n", "did you mean 'min-lines'"),
        (".claude/CLAUDE.md", "ITEMISATION: disabled\n", "Go on\n", "ITEMISATION: disabled"),
    ],
)
@pytest.mark.slow
def test_it_pauses_for_the_projects_own_word(project, watch, name, stopping, mended, reason):
    project.itemise("bank.py")
    watcher = watch()
    project.write(name, stopping)
    project.append("bank.py", function("new"))
    before = project.files()
    assert reason in watcher.until_said("paused")["message"]
    watcher.until(lambda: project.json("watch", "--status")["state"] == "paused")
    assert project.files() == before
    project.write(name, mended)
    watcher.until_holds("bank.py", "# 3.3 new()")
    assert [len(watcher.events(event)) for event in ("paused", "resumed")] == [1, 1]


@pytest.mark.slow
def test_named_files_and_folders_are_taken_as_update_takes_them(project, watch):
    project.write("tiny.py", function("one"))
    project.write("vendor/lib.py", BANK)
    project.write("other.py", BANK)
    watcher = watch("tiny.py", "vendor")
    for name in ("other.py", "tiny.py", "vendor/lib.py"):
        project.append(name, function("new"))
    for name in ("tiny.py", "vendor/lib.py"):
        watcher.until_holds(name, " new()\ndef")
    assert not project.exists("other.py.index.md")


@pytest.mark.slow
def test_an_itemised_file_in_an_output_folder_is_followed(project, watch):
    project.itemise("build/tools/make.py")
    watcher = watch()
    project.append("build/tools/make.py", function("new"))
    watcher.until_holds("build/tools/make.py", "# 3.3 new()")


@pytest.mark.slow
def test_one_files_failure_ends_nothing(project, watch):
    watcher = watch()
    project.write("binary.py", b"\0\xff\n" * 20)
    project.write("taken.py.index.md", "Someone else's\n")
    project.write("taken.py", BANK)
    project.write("locked.py", BANK).chmod(0o444)
    watcher.until_said("refused", times=3)
    Path("locked.py").chmod(0o644)
    watcher.until_holds("locked.py", "# end of 3")


@pytest.mark.slow
def test_polling(project, watch):
    project.itemise("src/bank.py")
    itemise.describe("src/bank.py#2.1", "Pays out")
    watcher = watch("--poll")
    project.append("src/bank.py", function("new"))
    Path("src/bank.py").rename("moved.py")
    project.write("top/new.py", BANK)
    watcher.until_in_order()
    assert project.rows("moved.py")["2.1"].description == "Pays out"


@linux
def test_dependencies_and_ignored_folders_take_no_watch(project, watch):
    project.write(".gitignore", "data/\n")
    unwanted = ["node_modules/a", "data/a", "packages/app/node_modules/a", "dist/a"]
    for folder in (*unwanted, "packages/app/src"):
        project.write(f"{folder}/a.js", "")
    descriptors = Path(f"/proc/{watch().process.pid}/fdinfo").iterdir()
    watches = "".join(path.read_text() for path in descriptors if int(path.name) < 8)
    folders = (path for path in Path().rglob("*") if f" ino:{path.stat().st_ino:x} " in watches)
    assert sorted(map(str, folders)) == ["packages", "packages/app", "packages/app/src"]


@linux
@pytest.mark.slow
def test_it_scans_after_lost_events(project, watch):
    project.itemise("src/bank.py")
    noise = [project.write(f"src/{name}.log", "") for name in "ab"]
    room = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
    watcher = watch()
    watcher.process.send_signal(signal.SIGSTOP)
    os.waitpid(watcher.process.pid, os.WUNTRACED)
    for event in range(room + 100):
        os.utime(noise[event % 2])
    project.append("src/bank.py", function("new"))
    project.write("src/unheard/new.py", BANK)
    watcher.process.send_signal(signal.SIGCONT)
    watcher.until_in_order()
    watcher.drain("src/unheard")


# The real limit is the whole system's, so the refusal is made where watchdog asks for a watch.
LIMITED = """
import errno
from watchdog.observers.inotify_c import InotifyFD
real = InotifyFD.add_callback
def add_callback(self, path, *rest):
    if path.endswith(b"one_too_many"):
        raise OSError(errno.ENOSPC, "inotify watch limit reached")
    return real(self, path, *rest)
InotifyFD.add_callback = add_callback
from itemise.commands.main import main
main()
"""


@linux
@pytest.mark.slow
def test_at_the_watch_limit_it_names_the_setting(project, watch):
    project.write("src/short.py", "")
    running = watch(command=[sys.executable, "-c", LIMITED])
    Path("src/one_too_many").mkdir()
    assert "fs.inotify.max_user_watches" in running.until_said("notice")["message"]
    running.drain("src/one_too_many")
    running.end()
    starting = watch(command=[sys.executable, "-c", LIMITED], wait=False)
    assert starting.process.wait(60) == 2
    assert "raise fs.inotify.max_user_watches with sysctl, or use --poll" in starting.said()


@pytest.mark.slow
def test_two_files_that_swap_names_keep_their_own_sidecars(project, watch):
    project.itemise("a.py")
    project.itemise("b.py", "".join(map(function, "wxyz")))
    project.run("describe", "a.py#audit", "Of the bank")
    project.run("describe", "b.py#x", "Of the others")
    watcher = watch()
    for old, new in (("a.py", "t.py"), ("b.py", "a.py"), ("t.py", "b.py")):
        (project.folder / old).rename(project.folder / new)
    watcher.drain()
    watcher.until_in_order()
    assert project.rows("b.py")["3.2"].description == "Of the bank"
    assert project.rows("a.py")["1.2"].description == "Of the others"


@pytest.mark.slow
def test_a_watched_path_may_go_and_come_back(project, watch):
    project.git("init")
    project.itemise("src/bank.py")
    project.itemise("named.py")
    watcher = watch("src", "named.py")
    shutil.rmtree(project.folder / "src")
    (project.folder / "named.py").rename(project.folder / "other.py")
    watcher.until_said("notice", "named.py")
    assert project.exists("named.py.index.md")
    assert "src: is gone" in project.run("watch", "--status").stdout
    watcher.drain("src")
