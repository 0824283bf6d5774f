"""The caches of `show` and `update` change the time and nothing else."""

import os
import subprocess
import sys

import pytest
from project import BANK

SOURCE = "bank.py"
LONG = BANK + "".join(f"\n\ndef step_{n}(x):\n    return x + {n}\n" for n in range(250))
IMPORTED = """
import runpy, sys
try:
    runpy.run_module("itemise", run_name="__main__")
finally:
    print(*sys.modules, file=sys.stderr)
"""


@pytest.fixture
def warm(project):
    project.itemise(SOURCE, LONG)
    project.run("show", f"{SOURCE}#2.1")
    return project


def modules(*arguments, stdin=""):
    command = [sys.executable, "-c", IMPORTED, *arguments]
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, check=True)
    return set(done.stderr.split())


def edit_unseen(project, name, old, new):
    """Keeps the size and the mtime."""
    status = (project.folder / name).stat()
    project.edit(name, old, new)
    os.utime(project.folder / name, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert (project.folder / name).stat().st_size == status.st_size


def shown(project, *words):
    cached, fresh = (project.json("show", SOURCE, *words, *f) for f in ([], ["--no-cache"]))
    assert cached == fresh
    return cached["sections"][0]


def test_a_warm_run_loads_no_parser(warm):
    for arguments in (["show", f"{SOURCE}#2.3"], ["update", SOURCE]):
        assert "tree_sitter" not in modules(*arguments)
        assert "tree_sitter" in modules(*arguments, "--no-cache")


def test_a_hook_with_nothing_to_say_loads_next_to_nothing(warm):
    event = '{"hook_event_name": "PreToolUse", "tool_name": "Read", "tool_input": {"path": "a.py"}}'
    assert not {"click", "dataclasses", "itemise.workspace.walk"} & modules("hook", stdin=event)


def test_every_form_of_address_is_answered_alike(warm):
    assert shown(warm, "2.2", "withdraw", "L20", "3")["called_by"]


def test_an_edit_that_keeps_size_and_mtime_fools_nothing(warm):
    edit_unseen(warm, SOURCE, "self.require(amount)", "self.deposit(amount)")
    assert shown(warm, "2.1")["calls"] == ["2.3"]
    assert warm.findings(status=1) == [("stale", "2.1")]
    assert warm.json("update", SOURCE)["files"][0]["status"] == "changed"
    edit_unseen(warm, f"{SOURCE}.index.md", "Take money", "Draw money")
    assert shown(warm, "2.1")["state"] == "written"
    assert warm.json("update", SOURCE)["files"][0]["status"] == "changed"


@pytest.mark.parametrize(
    "setting", ['date-format = "iso"', "line-numbers = true", "line-length = 40"]
)
def test_a_changed_setting_is_seen(warm, setting):
    warm.edit(SOURCE, "x + 0", "step_1(x) + step_2(x) + step_3(x) + step_4(x)")
    warm.run(SOURCE)
    warm.write("itemise.toml", setting)
    assert warm.json("update", SOURCE)["files"][0]["status"] == "changed"


def test_sidecars_alone_do_not_pass_for_markers(project):
    project.write(SOURCE, LONG)
    for _ in range(2):
        project.run("--no-markers", SOURCE)
    project.run(SOURCE)
    assert "# end of 2.1" in project.read(SOURCE)


@pytest.mark.slow
@pytest.mark.parametrize("damage", ["junk", "cut", "no folder"])
def test_a_broken_cache_changes_nothing(warm, cache_folder, monkeypatch, damage):
    expected = warm.json("update", SOURCE, "--no-cache"), shown(warm, "2.1")
    files = list(cache_folder.rglob("*.sqlite"))
    assert len(files) == 2
    for file in files:
        file.write_bytes(b"junk" * 9999 if damage == "junk" else file.read_bytes()[:20_000])
    if damage == "no folder":
        monkeypatch.setenv("XDG_CACHE_HOME", str(files[0]))
    assert (warm.json("update", SOURCE), shown(warm, "2.1")) == expected
