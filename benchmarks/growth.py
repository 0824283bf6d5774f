"""How many lines the first run adds to the files that it marks, by set-up. Needs pip.

Usage: python benchmarks/growth.py
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from _corpus import copy_standard_library, itemise, pypi_package

MOST_AFTER_INIT = 0.10


def fill(folder, project):
    if project == "standard library":
        copy_standard_library(folder, tests=False)
    else:
        name, version = project.split()
        shutil.copytree(pypi_package(name, version) / name, folder / name)


def first_run(project, *, init):
    """The share of lines added, and each section's address and name."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        fill(folder, project)
        before = {path: path.read_bytes().count(b"\n") for path in folder.rglob("*.py")}
        for arguments in [["init"]] * init + [["."], ["check"]]:
            if (done := itemise(*arguments, cwd=folder)).returncode:
                sys.exit(done.stdout + done.stderr)
        marked = [path for path in before if Path(f"{path}.index.md").exists()]
        after = sum(path.read_bytes().count(b"\n") for path in marked)
        names = (path.relative_to(folder) for path in marked)
        files = json.loads(itemise("list", "--json", *names, cwd=folder).stdout)["files"]
    sections = {(f["path"], s["number"], s["name"]) for f in files for s in f["sections"]}
    return after / sum(before[path] for path in marked) - 1, sections


def main():
    failed = False
    for project in ("flask 3.1.0", "rich 13.9.4", "standard library"):
        full, all_sections = first_run(project, init=False)
        sparse, sections = first_run(project, init=True)
        failed |= sparse > MOST_AFTER_INIT or sections != all_sections
        print(
            f"{project}: {full:.1%} with no settings, {sparse:.1%} after init; "
            f"{len(sections & all_sections):,} of {len(all_sections):,} addresses are the same",
            flush=True,
        )
    return failed


if __name__ == "__main__":
    sys.exit(main())
