"""A real watcher in a scratch project, and ways to wait for it."""

import json
import subprocess
import time
from itertools import count

import pytest
from project import BANK, COMMAND

import itemise

DEADLINE = 120
LONG = 3600  # a settle time that no test outlasts


def until(condition, explain=lambda: ""):
    deadline = time.monotonic() + DEADLINE
    while True:
        try:
            if found := condition():
                return found
        except FileNotFoundError:
            pass
        assert time.monotonic() < deadline, explain()
        time.sleep(0.02)


def function(name, body="return 1"):
    return f"\n\ndef {name}():\n    value = {name!r}\n    {body}\n"


class Watcher:
    def __init__(self, project, *arguments, command=COMMAND, cwd=None):
        self.project = project
        self.output = project.folder.parent / f"output-{time.monotonic_ns()}"
        self._probes = count()
        with self.output.open("wb") as output:
            self.process = subprocess.Popen(
                [*command, "watch", *map(str, arguments)],
                cwd=cwd or project.folder,
                stdout=output,
                stderr=subprocess.STDOUT,
            )

    def said(self):
        return self.output.read_text("utf-8")

    def events(self, event=None, path=None):
        records = map(json.loads, self.said().split("\n")[:-1])
        return [r for r in records if event in (None, r["event"]) and path in (None, r["path"])]

    def until(self, condition):
        def while_alive():
            assert self.process.poll() is None, self.said()
            return condition()

        return until(while_alive, self.said)

    def until_said(self, event, path=None, times=1):
        return self.until(lambda: self.events(event, path)[times - 1 :])[0]

    def until_holds(self, name, text):
        self.until(lambda: text in self.project.read(name))

    def until_in_order(self):
        """Until `check` finds no error, and `update` nothing to do."""

        def in_order():
            files = itemise.update(self.project.folder, dry_run=True).files
            is_done = all(file.status in ("unchanged", "skipped") for file in files)
            return is_done and itemise.check(self.project.folder).ok

        self.until(in_order)

    def drain(self, folder="."):
        """Wait out all that was done so far, with a new file, which takes the longest way."""
        name = f"{folder}/probe_{next(self._probes)}.py"
        self.project.write(name, BANK)
        self.until_holds(name, "# end of 3")

    def end(self):
        if self.process.poll() is None:
            self.process.kill()
        self.process.wait()


@pytest.fixture
def watch(project, monkeypatch):
    """Starts watchers, with their state in a scratch home, and leaves none running."""
    home = project.folder.parent / "home"
    for name in ("HOME", "USERPROFILE", "XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(home))
    project.write("itemise.toml", "min-lines = 10\n")
    watchers = []

    def start(*arguments, settle=0.1, plain=False, wait=True, **options):
        flags = ["--settle", settle, *["--json"] * (not plain)]
        watchers.append(watcher := Watcher(project, *flags, *arguments, **options))
        if wait:
            watcher.until(lambda: "watching " in watcher.said())
        return watcher

    yield start
    for watcher in watchers:
        watcher.end()
    for watcher in watchers:
        assert "Traceback" not in watcher.said()
        assert "a fault in itemise" not in watcher.said()
