"""Starting, asking and stopping a watcher, and what it prints."""

import json
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from project import BANK, COMMAND
from watching import function, until

from itemise.watching.log import log_writer

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")


@pytest.fixture
def daemon(project, watch):
    yield lambda *arguments: project.json("watch", "--daemon", "--settle=0.1", *arguments)
    project.run("watch", "--stop")


@posix
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_it_prints_a_line_a_change_and_ends_cleanly(project, watch, ending):
    project.write("ba\x1b[2J\nnk.py", BANK)
    watcher = watch(plain=True)
    watcher.process.send_signal(ending)
    assert watcher.process.wait(60) == 0
    assert re.sub(r"(?m)^\d\d:\d\d:\d\d ", "", watcher.said()).splitlines()[-3:] == [
        "ba\ufffd[2J\\nnk.py: updated its markers and sidecar",
        f"watching 2 files in {project.folder}",
        "stopped",
    ]
    assert len(project.files()) == 3


def test_a_daemon_from_start_to_stop(project, daemon):
    project.write("src/bank.py", BANK)
    project.write("click.py", "raise SystemExit('the project was imported')\n")
    run = {"cwd": project.folder / "src"}
    assert project.json("watch", "--status", status=1, **run)["running"] is False
    starter = [sys.executable, "-P", *COMMAND[1:], "watch", "--daemon", "--settle=0.1"]
    said = subprocess.run(starter, capture_output=True, text=True, check=True).stdout
    Path("click.py").unlink()
    status = project.json("watch", "--status", **run)
    assert f"process {status['pid']}" in said
    until(lambda: "src/bank.py: updated its markers" in Path(status["log"]).read_text())
    for again in (["--daemon"], []):
        assert "has a watcher already" in project.run("watch", *again, status=2, **run).stderr
    project.write("itemise.toml", "broken")
    assert "stopped the watcher" in project.run("watch", "--stop", **run).stderr
    assert "not running" in project.run("watch", "--status", status=1).stdout
    assert project.json("watch", "--stop")["stopped"] is False
    assert set(project.files()) == {"itemise.toml", "src/bank.py", "src/bank.py.index.md"}


@pytest.mark.slow
def test_a_crash_neither_blocks_a_start_nor_gets_another_process_killed(project, watch, daemon):
    watch().end()
    (record,) = (project.folder.parent / "home").rglob("status.json")
    bystander = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    record.write_text(json.dumps(json.loads(record.read_text()) | {"pid": bystander.pid}))
    assert project.json("watch", "--stop")["stopped"] is False
    record.with_name("stop.request").touch()
    status = daemon()
    project.write("bank.py", BANK + function("new"))
    until(lambda: '"event": "updated"' in Path(status["log"]).read_text())
    bystander.communicate(b"\n")
    assert bystander.returncode == 0


def test_a_daemon_that_cannot_start_says_why(project, daemon):
    project.git("init")
    project.write("itemise.toml", "min-line = 1\n")
    assert "did you mean 'min-lines'" in project.run("watch", "--daemon", status=2).stderr


@pytest.mark.slow
def test_it_ends_when_its_project_is_gone_but_not_when_its_starting_place_is(project, watch):
    project.write("src/a.py", "")
    project.write("start/a.py", "")
    watcher = watch("../src", cwd=project.folder / "start")
    shutil.rmtree("start")
    watcher.drain("src")
    watcher.until_said("updated", "src/probe_0.py")
    shutil.rmtree(project.folder)
    assert watcher.process.wait(60) == 2
    assert "is gone" in watcher.said()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["missing"], "no such file"),
        (["--settle=nan"], "number of seconds"),
        (["--daemon", "--stop"], "only one"),
        ([".", "../other"], "separate projects"),
    ],
)
def test_wrong_usage(project, watch, arguments, said):
    project.write("../other/itemise.toml", "")
    assert said in project.run("watch", *arguments, status=2).stderr


def test_the_log_is_bounded(tmp_path):
    write = log_writer(tmp_path / "watch.log")
    for number in range(3000):
        write(f"100%s {number} {'x' * 1000}")
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) <= 2**20
    assert "100%s 2999 " in (tmp_path / "watch.log").read_text()
