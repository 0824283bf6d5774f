"""Renames a method of Flask by the output of one `itemise refs`, and lets Flask's tests judge."""

import json
import os
import re
import shutil
import subprocess
import sys

from _corpus import itemise, pypi_package, python_tools

OLD, NEW = "ensure_sync", "make_synchronous"
# The versions of April 2024. Flask's async tests are skipped without asgiref. Flask itself is
# installed only for its metadata, as the copy comes first on the path.
REQUIREMENTS = (
    "flask==3.0.3 werkzeug==3.0.2 jinja2==3.1.3 itsdangerous==2.1.2 click==8.1.7 blinker==1.7.0 "
    "markupsafe==2.1.5 asgiref==3.8.1 python-dotenv==1.0.1 pytest==8.1.1"
)


def rename(root, places):
    # From the right, so that an edit does not move the other columns of its line.
    spots = {(place["path"], place["line"], place["column"] - 1) for place in places}
    for path, number, column in sorted(spots, reverse=True):
        lines = (root / path).read_text("utf-8").split("\n")
        before, rest = lines[number - 1][:column], lines[number - 1][column:]
        if not rest.startswith(OLD):
            sys.exit(f"{path}:{number} does not have {OLD} at column {column + 1}")
        lines[number - 1] = before + NEW + rest.removeprefix(OLD)
        (root / path).write_text("\n".join(lines), "utf-8")


def outcomes_after(title, places, source, copy):
    """How many of Flask's tests pass, fail and are skipped once these places are renamed."""
    shutil.copytree(source, copy)
    rename(copy, places)
    python = python_tools("flask-tests", *REQUIREMENTS.split()) / "python"
    done = subprocess.run(
        [python, "-m", "pytest", "--quiet", "--tb=no"],
        cwd=copy,
        env=os.environ | {"PYTHONPATH": str(copy / "src")},
        capture_output=True,
        text=True,
        check=False,
    )
    summary = done.stdout.splitlines()[-1].partition(" in ")[0]
    left = sum(path.read_bytes().count(OLD.encode()) for path in copy.rglob("*.py"))
    print(f"{title:24}{len(places):3} renamed, {left:2} left in the code: {summary}", flush=True)
    return {outcome: int(count) for count, outcome in re.findall(r"(\d+) (\w+)", summary)}


def rename_is_complete(scratch):
    (release,) = pypi_package("flask", "3.0.3", source=True).iterdir()
    source = shutil.copytree(release, scratch / "flask")
    done = itemise("refs", f"Flask.{OLD}", "--json", cwd=source)
    if done.returncode:
        sys.exit(done.stderr)
    answer = json.loads(done.stdout)
    definitions, references = answer["definitions"], answer["references"]
    before = outcomes_after("Flask 3.0.3", [], source, scratch / "before")
    # This run must fail, or the tests are not running the copy.
    control = outcomes_after("the definition alone", definitions, source, scratch / "control")
    after = outcomes_after("all that refs lists", definitions + references, source, scratch / "all")
    return "failed" in control and "failed" not in before and after == before
