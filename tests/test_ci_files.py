"""The pre-commit hooks, the action and the workflow, run by their own tools."""

import os
import shutil
import subprocess
import sys

import pytest
import yaml
from conftest import require
from project import BANK, GOLDEN

ROOT = GOLDEN.parent
PADDING = "\n" * 200


@pytest.fixture
def package(project, tmp_path):
    """A repository of the package as it is now, committed or not."""
    require(os.environ.get("ITEMISE_REQUIRE_TOOLS"), "a package index: set ITEMISE_REQUIRE_TOOLS")
    copy = tmp_path / "package"
    shutil.copytree(ROOT / "itemise", copy / "itemise", ignore=shutil.ignore_patterns("*.pyc"))
    for name in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml"):
        shutil.copy(ROOT / name, copy)
    for words in (["init"], ["add", "-A"], ["commit", "-m", "Release"], ["tag", "v1"]):
        project.git("-C", copy, *words)
    return copy


@pytest.mark.slow  # installs the package
def test_pre_commit(project, package, tmp_path, monkeypatch):
    def hook(name, add="-A"):
        project.git("add", add)
        command = [sys.executable, "-m", "pre_commit", "run", name]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "home"))
    hooks = [{"id": "itemise-update"}, {"id": "itemise-check"}]
    config = {"repos": [{"repo": str(package), "rev": "v1", "hooks": hooks}]}
    project.git("init")
    project.write(".pre-commit-config.yaml", yaml.dump(config))
    project.write("itemise.toml", 'exclude = ["old/"]')
    for name in ("bank.py", "old/bank.py", "vendor/bank.py", "-notes.txt"):
        project.write(name, BANK + PADDING)
    project.write("small.py", BANK)
    before = project.files()
    assert "files were modified" in hook("itemise-update").stdout
    changed = {name for name, data in project.files().items() if before.get(name) != data}
    assert changed == {"bank.py", "bank.py.index.md"}
    for name in ("itemise-update", "itemise-check"):
        assert "run `git add bank.py.index.md`" in hook(name, "-u").stdout
    assert [hook(name).returncode for name in ("itemise-update", "itemise-check")] == [0, 0]
    project.edit("bank.py", "-= amount", "-= 2 * amount")
    failed = hook("itemise-check")
    assert failed.returncode == 1 and "error stale 2.1" in failed.stdout


@pytest.mark.slow  # installs the package
def test_the_action(project, package, tool, tmp_path):
    step = yaml.safe_load((ROOT / "action.yml").read_bytes())["runs"]["steps"][-1]
    tool("shellcheck", "--shell=bash", "-", input=step["run"])
    project.itemise("my $(src)/bank.py")
    project.edit("my $(src)/bank.py", "-= amount", "-= 2 * amount")
    inputs = dict.fromkeys(step["env"], "") | {"PYTHON": sys.executable, "SARIF": "found.sarif"}
    runner = {
        "RUNNER_TEMP": tmp_path,
        "GITHUB_ACTION_PATH": package,
        "GITHUB_STEP_SUMMARY": tmp_path / "summary",
        "PLACES": "my $(src)\n",
    }
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
    env = os.environ | inputs | runner
    done = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 1, done.stderr
    assert "::error file=my $(src)/bank.py,line=15," in done.stdout
    assert "| 2.1 | error | stale |" in (tmp_path / "summary").read_text()
    assert '"ruleId": "stale"' in project.read("found.sarif")


def test_actionlint(project, tool):
    """The workflow uses the action, so actionlint reads both."""
    project.git("init")
    shutil.copytree(ROOT / ".github", project.folder / ".github")
    shutil.copy(ROOT / "action.yml", project.folder)
    assert tool("actionlint") == ""
