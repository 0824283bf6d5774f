"""The watcher's delay, idle cost and memory, and the saves that a write can lose. Linux only.

Usage: python benchmarks/watching.py [delay] [idle] [memory] [race]
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

failures = []

# Rewrites a file as fast as it can, through the code that writes every source.
REWRITER = """
import sys
from pathlib import Path
from itemise import _files, _swap
from itemise.core.errors import RefusedError
if sys.argv[2] == "rename":
    _swap.replace = lambda path, before, staged, after: staged.replace(path)
path = Path(sys.argv[1])
while not path.with_name("done").exists():
    before = path.read_bytes()
    try:
        _files.commit([_files.Change(path, before, before + b"#\\n")])
    except RefusedError:
        pass
"""


def report(title, value, *, ok=True):
    print(f"  {title}: {value}{'' if ok else '  <-- FAILED'}", flush=True)
    if not ok:
        failures.append(title)


@contextmanager
def watching(project, *arguments):
    """Gives the process, once it has caught up."""
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", "itemise", "watch", "--json", *arguments],
        cwd=project,
        env=os.environ | {"XDG_STATE_HOME": str(project.parent / "state")},
        stdout=subprocess.PIPE,
    )
    try:
        assert any(json.loads(line)["event"] == "watching" for line in process.stdout)
        threading.Thread(target=process.stdout.read, daemon=True).start()
        yield process
    finally:
        process.terminate()
        process.wait()


def module(functions):
    body = "    total = 0\n" + "    total += len(items) * 2\n" * 6 + "    return total\n\n\n"
    return "".join(f"def step_{n}(items):\n{body}" for n in range(functions))


def save(path, text, *, by_rename):
    written = path.with_suffix(".new") if by_rename else path
    written.write_text(text)
    if by_rename:
        written.replace(path)


def cpu_seconds(process):
    """To the nanosecond, over all its threads."""
    threads = Path(f"/proc/{process.pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def megabytes(process):
    pages = int(Path(f"/proc/{process.pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def delay(project):
    path, sidecar = project / "arguments.py", project / "arguments.py.index.md"
    path.write_text(Path(argparse.__file__).read_text())
    lines, delays = path.read_text().count("\n"), []
    with watching(project):
        for edit in range(30):
            time.sleep(random.uniform(0.3, 1.5))
            before = sidecar.read_bytes()
            header = "\n    def format_help(self):\n"
            text = path.read_text().replace(header, f"{header}        edit = {edit}\n", 1)
            start = time.perf_counter()
            save(path, text, by_rename=edit % 2)
            while sidecar.read_bytes() == before:
                assert time.perf_counter() < start + 60
                time.sleep(0.003)
            delays.append(time.perf_counter() - start)
    median = statistics.median(delays)
    figures = f"median {median:.3f} s, longest {max(delays):.3f} s"
    report(f"save to sidecar, {lines:,} lines, 30 saves", figures, ok=median <= 0.3)


def idle(project):
    for number in range(10_000):
        path = project / f"top_{number % 20}" / f"sub_{number % 1000}" / f"file_{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(module(3 if number % 20 else 25))
    for arguments, seconds in (((), 30), (("--poll",), 10)):
        start = time.perf_counter()
        with watching(project, *arguments) as process:
            caught_up = time.perf_counter() - start
            time.sleep(3)
            before = cpu_seconds(process)
            time.sleep(seconds)
            share = (cpu_seconds(process) - before) / seconds
            figures = f"{share:.2%} of a core, {megabytes(process):.0f} MB, up in {caught_up:.1f} s"
            title = " ".join(("idle with 10,000 files", *arguments))
            report(title, figures, ok=share < 0.005 or bool(arguments))


def memory(project):
    """Each edit replaces a function, so that both the sidecar and the markers are written."""
    paths = [project / f"file_{number}.py" for number in range(50)]
    for path in paths:
        path.write_text(module(4) + "def edit_0():\n    return 0\n")
    (project / "itemise.toml").write_text("min-lines = 20\n")
    sizes = []
    with watching(project, "--settle=0.1") as process:
        for edit in range(1, 201):
            for path in paths:
                text = path.read_text().replace(f"def edit_{edit - 1}(", f"def edit_{edit}(")
                save(path, text.replace(f"return {edit - 1}\n", f"return {edit}\n"), by_rename=True)
            deadline = time.monotonic() + 60
            while any(path.read_text().count(f"edit_{edit}(") < 2 for path in paths):
                assert time.monotonic() < deadline
                time.sleep(0.05)
            if edit % 20 == 0:
                sizes.append(megabytes(process))
    figures = ", ".join(f"{size:.1f}" for size in sizes)
    # It takes the first half to level off, so the second is what is judged.
    report("MB after each 1,000 of 10,000 edits", figures, ok=sizes[-1] < sizes[4] * 1.05)


def race(project):
    saves = 10_000
    for way in ("rename", "exchange"):
        path = project / way / "log.py"
        path.parent.mkdir()
        path.touch()
        with subprocess.Popen([sys.executable, "-c", REWRITER, path, way]):
            for number in range(saves):
                with path.open("a") as file:
                    file.write(f"{number}\n")
                time.sleep(random.uniform(0, 0.003))
            path.with_name("done").touch()
        lines = path.read_text().split()
        lost = saves - (len(lines) - lines.count("#"))
        figures = f"{lost} of {saves:,}, against {lines.count('#'):,} rewrites"
        report(f"saves lost with {way}", figures, ok=way == "rename" or not lost)


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (delay, idle, memory, race)}
    for name in sys.argv[1:] or measures:
        print(name)
        with tempfile.TemporaryDirectory() as scratch:
            (folder := Path(scratch).resolve() / "project").mkdir()
            measures[name](folder)
    sys.exit(bool(failures))
