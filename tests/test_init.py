"""`itemise init` adds, and never overwrites."""

import tomllib

import pytest

FEWER = {"min-section-lines": 15, "calls": False}


def attributes(project):
    asked = project.git("check-attr", "merge", "linguist-generated", "--", "src/a.py.index.md")
    return [line.rpartition(": ")[2] for line in asked.stdout.splitlines()]


def test_a_new_project(project):
    project.git("init")
    project.write("src/a.py", "")
    assert "+*.index.md merge=union" in project.run("init", "--dry-run").stdout
    assert list(project.files()) == ["src/a.py"]
    project.run("init", cwd=project.folder / "src")
    assert attributes(project) == ["union", "set"]
    before = project.files()
    assert "already set up" in project.run("init").stderr
    assert project.files() == before


def test_the_settings_that_it_shows_are_valid(project):
    project.run("init")
    lines = project.read("itemise.toml").splitlines()
    project.write(
        "itemise.toml", "\n".join(line.removeprefix("# ") for line in lines if " = " in line)
    )
    project.itemise("bank.py")
    assert project.exists(".itemise/bank.py.index.md")


def test_what_is_there_stays(project):
    project.git("init")
    project.write("pyproject.toml", "[tool.itemise]\nmin-lines = 5\n")
    theirs = b"*.png binary\r\n*.index.md -linguist-generated"
    project.write(".gitattributes", theirs)
    project.run("init")
    assert not project.exists("itemise.toml")
    assert project.bytes(".gitattributes") == theirs + b"\r\n*.index.md merge=union\r\n"
    assert attributes(project) == ["union", "unset"]


@pytest.mark.parametrize("sign", ["astro.config.mjs", "docs/.vitepress/config.ts", "_config.yml"])
def test_a_site_generator_is_noticed(project, sign):
    project.write(sign, "")
    assert "sidecar-dir" in project.run("init").stderr
    project.write("itemise.toml", 'sidecar-dir = ".itemise"')
    assert "sidecar-dir" not in project.run("init").stderr


def test_a_link_is_not_written_through(project, tmp_path):
    (project.folder / ".gitattributes").symlink_to(tmp_path / "elsewhere")
    assert "symlink" in project.run("init", status=2).stderr
    assert not (tmp_path / "elsewhere").exists()


def settings(project, name="itemise.toml"):
    return tomllib.loads(project.bytes(name).decode("utf-8-sig"))


def test_a_new_project_gets_fewer_markers_and_a_team_gets_quiet_sidecars(project):
    project.run("init")
    assert settings(project) == FEWER
    project.run("init", "--team")
    assert settings(project) == FEWER | {"last-edit": False}
    assert "already set up" in project.run("init", "--team").stderr


def test_an_itemised_project_keeps_its_markers(project):
    project.itemise("bank.py")
    assert "`min-section-lines = 15`" in project.run("init", "--team").stderr
    assert settings(project) == {"last-edit": False}


def test_settings_are_added_to_their_table_and_none_is_overwritten(project):
    head, tail = (
        b"\xef\xbb\xbf[tool.itemise]\r\n",
        b"last-edit = true\r\ncalls = true\r\n[tool.z]\r\n",
    )
    project.write("pyproject.toml", head + tail)
    assert "left as it is" in project.run("init", "--team").stderr
    added = project.bytes("pyproject.toml").removeprefix(head).removesuffix(tail)
    assert added.startswith(b"min-section-lines = 15 ") and added.count(b"\r\n") == 1


def test_an_inline_table_is_left_to_the_user(project):
    project.write("pyproject.toml", "[tool]\nitemise = { min-lines = 5 }\n")
    assert "add `min-section-lines = 15` and `calls = false`" in project.run("init").stderr
    assert settings(project, "pyproject.toml") == {"tool": {"itemise": {"min-lines": 5}}}
