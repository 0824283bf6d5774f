import compileall
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from project import CHRISTMAS, GOLDEN, Project
from watching import watch  # noqa: F401  (a fixture)

import itemise

NODE_MODULES = Path(__file__).parent / "node" / "node_modules"


def pytest_configure(config):
    """Under PYTHONDONTWRITEBYTECODE, every new interpreter would compile the package again."""
    if not hasattr(config, "workerinput"):
        compileall.compile_dir(Path(itemise.__file__).parent, quiet=2)


@pytest.fixture(autouse=True)
def cache_folder(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's own cache."""
    folder = tmp_path_factory.mktemp("cache")
    for name in ("XDG_CACHE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(folder))
    return folder


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty folder to work in, on a fixed date and with none of the user's git settings."""
    folder = tmp_path.resolve() / "project"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(CHRISTMAS))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    for name in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "CLAUDE_PROJECT_DIR"):
        monkeypatch.delenv(name, raising=False)
    return Project(folder)


def require(found, what):
    """CI must have the tools that judge our output; a contributor need not."""
    if not found:
        (pytest.fail if os.environ.get("ITEMISE_REQUIRE_TOOLS") else pytest.skip)(f"needs {what}")
    return found


@pytest.fixture
def node_modules():
    found = shutil.which("node") and NODE_MODULES.is_dir()
    require(found, "node and `npm install --prefix tests/node`")
    return NODE_MODULES


@pytest.fixture
def tool(project):
    """Runs another program in the project, and gives what it printed."""

    def run(program, *arguments, **options):
        command = [require(shutil.which(program), program), *arguments]
        done = subprocess.run(
            command, capture_output=True, encoding="utf-8", check=False, **options
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture
def node(project, node_modules, tool):
    (project.folder / "node_modules").symlink_to(node_modules, target_is_directory=True)
    project.write("package.json", '{"type": "module"}')
    return lambda script, *arguments: tool("node", f"node_modules/{script}", *arguments)


@pytest.fixture
def holds(project):
    """Asserts that `judge` says the same of a hazard before and after it is itemised."""

    def check(hazard, judge):
        original = (GOLDEN / "hazards" / hazard).read_bytes()
        name = project.write(hazard.partition("/")[2], original).name
        before = judge(name)
        project.run(name)
        assert project.bytes(name) != original
        assert judge(name) == before
        return project.bytes(name)

    return check
