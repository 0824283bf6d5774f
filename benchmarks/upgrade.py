"""Whether files that an earlier release itemised still pass `check`. Needs Debian.

Usage: python benchmarks/upgrade.py FOLDER_OF_THAT_RELEASE [--files N]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

from _corpus import debian_package, itemise, npm_package
from broken_files import sources
from hard_code import copies


def samples(count):
    completions = debian_package("bash-completion") / "usr/share/bash-completion"
    groups = {paths[0].suffix: paths for paths in map(sorted, sources().values())}
    groups[".c"] = sorted(debian_package("zlib1g-dev").rglob("*.[ch]"))
    groups[".vue"] = sorted(npm_package("primevue", "3.53.0").rglob("*.vue"))
    groups[".bash"] = sorted(completions.glob("completions/*"))
    for suffix, paths in groups.items():
        yield suffix, Random(0).sample(paths, min(count, len(paths)))
    yield ".sh", [completions / "bash_completion"]
    yield ".cjs", npm_package("commander", "12.1.0").glob("lib/*.js")


def troubles(folder, *flags):
    done = itemise("check", "--strict", "-j", 1, *flags, ".", cwd=folder)
    return [*done.stdout.splitlines(), *done.stderr.splitlines()] if done.returncode else []


def measure(release, count, folder, *, markers):
    (folder / "itemise.toml").write_text(f"min-lines = 0\nmarkers = {str(markers).lower()}\n")
    for suffix, paths in samples(count):
        copies(paths, folder, suffix)
    old = [sys.executable, "-P", "-m", "itemise", "-j", "1", "."]
    subprocess.run(old, cwd=folder, env=os.environ | {"PYTHONPATH": release}, capture_output=True)
    for path in folder.glob("[0-9]*"):
        if path.suffix != ".md" and not Path(f"{path}.index.md").exists():
            path.unlink()
    found = {"check": troubles(folder), "check --parse": troubles(folder, "--parse")}
    reports = json.loads(itemise("--json", "-j", 1, ".", cwd=folder).stdout)["files"]
    found["update"] = [str(r["messages"]) for r in reports if r["status"] == "refused"]
    found["check after the update"] = troubles(folder, "--parse")
    print(f"markers = {markers}: {dict(Counter(report['status'] for report in reports))}")
    for step, lines in found.items():
        print(f"  {step}: {len(lines)}", *lines[:25], sep="\n    ", flush=True)
    return not any(found.values())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=os.path.abspath)
    parser.add_argument("--files", type=int, default=30, help="of each language")
    arguments, passed = parser.parse_args(), []
    for markers in (True, False):
        with tempfile.TemporaryDirectory() as scratch:
            passed += [measure(arguments.release, arguments.files, Path(scratch), markers=markers)]
    sys.exit(not all(passed))
