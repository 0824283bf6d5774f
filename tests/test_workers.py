"""Runs over several processes, when one dies or the user stops them."""

import os
import signal
import subprocess
import sys
import time
from functools import partial

import pytest
from agents import long_source
from project import BANK, COMMAND
from sizes import slow_after

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and process groups")

DYING = """
import os, runpy, sys
sys.addaudithook(
    lambda event, arguments: event == "open" and str(arguments[0]).endswith(".20.py.itemise.tmp")
    and os._exit(9)
)
runpy.run_module("itemise", run_name="__main__")
"""


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.slow
def test_a_worker_that_dies_costs_its_one_file(project):
    names = [project.write(f"{index}.py", BANK).name for index in range(60)]
    command = [sys.executable, "-c", DYING, "--jobs=2", *names]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert done.stderr.count("died") == 1 and "20.py: the process that was" in done.stderr
    assert project.findings(*names, status=0) == [("not-itemised", None)]
    assert project.read("20.py") == BANK


@pytest.mark.parametrize("jobs", slow_after(1, [2, 1]))
@pytest.mark.parametrize(
    "stop", slow_after(1, ["ctrl-c", "interrupt the parent", "kill the parent"])
)
def test_a_stopped_run_leaves_whole_pairs_and_no_process(project, jobs, stop):
    for index in range(400):
        project.write(f"{index}.py", long_source())
    command = [*COMMAND, f"--jobs={jobs}", "."]
    # A shell makes its background jobs ignore Ctrl-C, and their children inherit that.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, start_new_session=True, preexec_fn=heed
    ) as process:
        wait_until(lambda: len(list(project.folder.glob("*.index.md"))) > 3)
        sent = signal.SIGTERM if stop == "kill the parent" else signal.SIGINT
        (os.killpg if stop == "ctrl-c" else os.kill)(process.pid, sent)
        # The pipe closes only when the workers have gone too.
        assert b"Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode != 0
    assert not list(project.folder.glob(".*"))
    assert set(project.findings(status=0)) == {("not-itemised", None)}
