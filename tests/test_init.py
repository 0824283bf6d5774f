"""`itemise init` adds, and never overwrites."""

import pytest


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
    project.write("itemise.toml", "\n".join(line[2:] for line in lines if " = " in line))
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
