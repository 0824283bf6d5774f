"""Adoption in a team: the manual's recipes and the advice of `init`, tried with the real tools."""

import json
import os
import re
import shlex
import subprocess
import sys
import zipfile

import pytest
import yaml
from conftest import require
from project import BANK, COMMAND, GOLDEN

ROOT = GOLDEN.parent
LONG = BANK + "\n" * 200


@pytest.fixture
def shell(project, tmp_path, monkeypatch):
    """Runs a script that can call `itemise` and commit."""
    program = tmp_path / "bin/itemise"
    program.parent.mkdir()
    program.write_text(f'#!/bin/sh\nexec {shlex.join(COMMAND)} "$@"\n')
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.environ['PATH']}")
    project.git("init")
    project.git("config", "user.name", "Test")
    project.git("config", "user.email", "test@example.com")

    def run(script, status=0, **variables):
        command = ["bash", "-eo", "pipefail", "-c", script]
        env = os.environ | variables
        done = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    return run


def recipe(name):
    page = (ROOT / "docs/teams.md").read_text("utf-8")
    return re.search(rf"(?s)<!-- recipe: {name} -->\n```sh\n(.*?)```", page)[1]


def adopt(project):
    project.run("init")
    project.commit()
    project.run(".")
    project.commit()
    project.git("tag", "itemised")


def test_an_open_branch_comes_over_with_no_conflict(project, shell):
    project.write("itemise.toml", "")
    project.write("bank.py", LONG)
    project.commit()
    project.git("checkout", "-b", "open")
    project.edit("bank.py", "def transfer(", "def fee():\n    return 1\n\n\ndef transfer(")
    project.edit("bank.py", "def require(self, amount)", "def require(self, amount=0)")
    project.commit()
    ours = project.read("bank.py")
    project.git("checkout", "main")
    adopt(project)
    numbers = project.numbers("bank.py")
    project.git("checkout", "open")
    assert project.git("merge", "main", check=False).returncode == 1
    project.git("merge", "--abort")
    shell(recipe("open branch"))
    assert "Already up to date" in project.git("merge", "main").stdout
    assert numbers.items() < project.numbers("bank.py").items()
    assert project.findings("--strict", "--parse", status=0) == []
    project.run("strip", ".")
    assert project.read("bank.py") == ours


def test_blame_names_the_author_of_each_line_of_code(project, shell):
    project.write("bank.py", LONG)
    project.commit()
    first = project.git("rev-parse", "HEAD").stdout.strip()
    adopt(project)
    shell(recipe("blame"))
    blamed = re.findall(r"(\w{40}) .*?\) (.*)", shell("git blame --root -l bank.py"))
    code = [commit for commit, line in blamed if line.strip() and "#" not in line]
    assert code == [first] * len([line for line in BANK.splitlines() if line])


@pytest.mark.parametrize("hook", ["itemise-update", "itemise-check"])
def test_a_hook_fails_until_the_sidecar_is_added(project, shell, hook):
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_bytes())
    entry = next(each["entry"] for each in hooks if each["id"] == hook).split()[1:]
    project.write("-notes.txt", "")
    project.write("-bank.py", LONG)
    project.git("add", "-A")
    project.run(".")
    project.git("add", "-u")
    arguments = [*entry, "-v", "-bank.py", "-notes.txt"]
    said = project.run(*arguments, status=1).stderr
    shell(re.search(r"its sidecar is untracked; run `(.*)`", said)[1])
    assert "-notes.txt: is not in a supported language" in project.run(*arguments).stderr


def test_outside_a_commit_an_untracked_sidecar_is_no_failure(project, shell, monkeypatch):
    project.write("bank.py", LONG)
    project.commit()
    project.run("--as-walked", "--no-markers", "bank.py")
    monkeypatch.setenv("PRE_COMMIT", "1")  # as under `pre-commit run --all-files`
    assert "untracked" in project.run("check", "--as-walked", "bank.py", status=1).stderr
    project.write(".gitignore", "*.index.md")
    project.run("check", "--as-walked", "bank.py")


@pytest.fixture
def action(project, shell, tmp_path):
    """Runs the action's script, less the install, after a push that left a file to refresh."""
    step = yaml.safe_load((ROOT / "action.yml").read_bytes())["runs"]["steps"][-1]
    project.itemise("bank.py")
    project.edit("bank.py", "-= amount", "-= 2 * amount")
    project.write("new.py", LONG)
    project.commit()
    project.git("clone", "--bare", ".", tmp_path / "remote")
    project.git("remote", "add", "origin", tmp_path / "remote")
    runner = dict.fromkeys(step["env"], "") | {
        "COMMIT": "true",
        "GITHUB_EVENT_NAME": "push",
        "GITHUB_REF": "refs/heads/main",
        "GITHUB_SHA": project.git("rev-parse", "HEAD").stdout.strip(),
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary"),
    }
    script = step["run"].partition("\n\n")[2]
    return lambda status=0, **variables: shell(script, status, **runner | variables)


def pushed(project, tmp_path):
    log = project.git("-C", tmp_path / "remote", "log", "-1", "--name-only", "--format=%s", "main")
    return [line for line in log.stdout.splitlines() if line]


def test_the_action_pushes_the_refresh(project, action, tmp_path):
    action()
    assert pushed(project, tmp_path) == ["Refresh the markers and sidecars", "bank.py.index.md"]
    head = project.git("rev-parse", "HEAD").stdout.strip()
    action(GITHUB_SHA=head)
    assert project.git("rev-parse", "HEAD").stdout.strip() == head


@pytest.mark.slow
@pytest.mark.parametrize(
    "variables",
    [
        {"COMMIT": "false"},
        {"GITHUB_EVENT_NAME": "pull_request_target"},
        {"GITHUB_REF": "refs/tags/v1"},
        {"GITHUB_SHA": "0" * 40},
    ],
)
def test_otherwise_the_action_only_checks(project, action, tmp_path, variables):
    assert "::error file=bank.py" in action(1, **variables)
    assert pushed(project, tmp_path)[0] == "Work"


def test_the_action_commits_no_other_steps_change(project, action):
    project.append("new.py", "x = 1\n")
    assert "An earlier step has changed tracked files" in action(1)


def test_the_action_leaves_a_branch_that_has_moved_on(project, action, tmp_path):
    project.git("commit", "--allow-empty", "-m", "Newer")
    project.git("push", "origin", "main")
    project.git("reset", "--hard", "HEAD~")
    assert "::notice::The branch has moved on" in action()
    assert pushed(project, tmp_path) == ["Newer"]


def test_the_action_says_why_a_push_is_refused(action, tmp_path):
    hook = tmp_path / "remote/hooks/pre-receive"
    hook.write_text("#!/bin/sh\nexit 1\n")
    hook.chmod(0o755)
    assert "contents: write" in action(1)


def advice(project):
    return [line for line in project.run("init").stderr.splitlines() if " the sidecars" in line]


def follow(project, line):
    """Does what a line of advice says."""
    name, _, mend = re.match(r"(.*?): (.*?); (.*)", line).groups()
    if found := re.match(r'add (".*") to the list (\S+) under (\S+)', mend):
        project.append(name, f"\n{found[3]}\n{found[2]} = [{found[1]}]\n")
    elif found := re.match(r"add (.*) under (\S+)", mend):
        project.append(name, f"\n{found[2]}\n{found[1]}\n")
    elif found := re.match(r"end it with the line `(.*)`", mend):
        project.write(name, (project.read(name) if project.exists(name) else "") + f"\n{found[1]}")
    elif found := re.match(r'end the list "files" with "(.*)"', mend):
        package = json.loads(project.read(name))
        project.write(name, json.dumps(package | {"files": [*package["files"], found[1]]}))
    elif found := re.match(r"add the line `(.*)` to .npmignore", mend):
        project.write(".npmignore", found[1])
    else:
        project.run("strip", ".")
        project.append("itemise.toml", re.match(r"set (.*) in the settings", mend)[1])


def assert_advice_is_right(project, built, ships):
    lines = advice(project)
    project.run(".")
    project.commit()
    assert any(name.endswith(".index.md") for name in built()) == ships == bool(lines)
    if ships:
        follow(project, *lines)
        project.run(".")
        names = built()
        assert any("bank" in name for name in names)
        assert not any(name.endswith(".index.md") for name in names)
        assert advice(project) == []


SETUPTOOLS = "setuptools.build_meta"


@pytest.mark.slow  # installs each backend
@pytest.mark.parametrize(
    ("requires", "backend", "table", "manifest", "ships"),
    [
        ("hatchling", "hatchling.build", "", "", True),
        ("poetry-core", "poetry.core.masonry.api", "", "", True),
        ("pdm-backend", "pdm.backend", "", "", True),
        ("uv_build", "uv_build", "", "", True),
        ("flit_core", "flit_core.buildapi", "", "", True),
        ("setuptools", SETUPTOOLS, "", "", False),
        ("setuptools", SETUPTOOLS, "", "graft docs", False),
        ("setuptools", SETUPTOOLS, "", "graft src", True),
        ("setuptools", SETUPTOOLS, "", "recursive-include src *.txt *.md", True),
        ("setuptools", SETUPTOOLS, '[tool.setuptools.package-data]\nshop = ["**/*"]', "", True),
        ("setuptools setuptools-scm", SETUPTOOLS, "[tool.setuptools_scm]", "", True),
    ],
)
def test_a_wheel(project, tool, tmp_path, requires, backend, table, manifest, ships):
    def built():
        options = ("--quiet", "--no-deps", "--wheel-dir", tmp_path / "wheels")
        project.git("clean", "-fdX")  # setuptools would take the last build's files again
        tool(sys.executable, "-m", "pip", "wheel", *options, ".")
        return zipfile.ZipFile(next((tmp_path / "wheels").iterdir())).namelist()

    require(os.environ.get("ITEMISE_REQUIRE_TOOLS"), "a package index: set ITEMISE_REQUIRE_TOOLS")
    system = f'[build-system]\nrequires = {requires.split()}\nbuild-backend = "{backend}"'
    about = '[project]\nname = "shop"\nversion = "1"\ndescription = "A shop"'
    project.write("pyproject.toml", f"{system}\n{about}\n{table}\n")
    project.write("MANIFEST.in", manifest)
    project.write(".gitignore", "build\n*.egg-info\n")
    project.write("src/shop/__init__.py", "")
    project.write("src/shop/bank.py", LONG)
    project.git("init")
    assert_advice_is_right(project, built, ships)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "ships"),
    [
        (None, True),
        (["lib"], True),
        (["./lib/"], True),
        (["lib/**/*"], True),
        (["lib/*.js"], False),
        (["dist", "lib/bank.js"], False),
    ],
)
def test_an_npm_package(project, tool, files, ships):
    def built():
        (packed,) = json.loads(tool("npm", "pack", "--dry-run", "--json"))
        return [file["path"] for file in packed["files"]]

    package = {"name": "shop", "version": "1.0.0"} | ({"files": files} if files else {})
    project.write("package.json", json.dumps(package))
    project.write("lib/bank.js", "function pay() {\n  return 1;\n}\n" + "\n" * 200)
    project.git("init")
    assert_advice_is_right(project, built, ships)


def test_each_published_package_of_a_workspace_is_named(project):
    project.write("package.json", '{"name": "all", "private": true}')
    project.write("broken/package.json", '{"name": ')
    project.write("web/package.json", b'\xef\xbb\xbf{\r\n"name": "web"\r\n}')
    project.write("api/pyproject.toml", '[build-system]\nbuild-backend = "hatchling.build"')
    for name in ("broken/a.js", "web/a.js"):
        project.write(name, "")
    named = [line.partition(":")[0] for line in advice(project)]
    assert named == ["api/pyproject.toml", "web/package.json"]
