import os
import shutil
from pathlib import Path

import pytest
from project import CHRISTMAS, Project

NODE_MODULES = Path(__file__).parent / "node" / "node_modules"


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty folder to work in, on a fixed date and with none of the user's git settings."""
    folder = tmp_path.resolve() / "project"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(CHRISTMAS))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    for name in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"):
        monkeypatch.delenv(name, raising=False)
    return Project(folder)


@pytest.fixture
def node_modules():
    """The JavaScript tools that judge our output. CI must have them; a contributor need not."""
    if not (shutil.which("node") and NODE_MODULES.is_dir()):
        reason = "needs node and `npm install --prefix tests/node`"
        (pytest.fail if os.environ.get("ITEMISE_REQUIRE_TOOLS") else pytest.skip)(reason)
    return NODE_MODULES
