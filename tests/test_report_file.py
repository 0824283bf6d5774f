"""`check --output` replaces only an earlier report."""

import os
import shutil
import subprocess

import pytest
from project import BANK, COMMAND, GOLDEN

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX")
FORMATS = ["text", "json", "github", "sarif", "markdown", "html"]


@pytest.fixture
def stale(project):
    project.itemise("bank.py")
    project.edit("bank.py", "ValueError", "KeyError")
    return project


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.py", BANK, "is a source file"),
        ("pkg/__init__.py", "", "is a source file"),
        ("pkg/__init__.py", "\n", "is a source file"),
        ("pkg/__init__.py", b"\xef\xbb\xbf\r\n", "is a source file"),
        ("README.md", "# Bank\n", "is not an earlier report"),
        ("index.html", "<!doctype html>\n<p>Bank</p>\n", "is not an earlier report"),
        ("data.json", '{"findings": [], "author": "us"}', "is not an earlier report"),
        ("build.log", "a.c:1:2: error: no such name\n", "is not an earlier report"),
        ("todo.txt", "a.py:1: error stale 1: changed\nAsk about this.\n", "is not an earlier"),
        ("logo.png", b"\x89PNG\0", "is not an earlier report"),
    ],
)
def test_any_other_file_is_left_and_nothing_is_checked(project, name, content, cause):
    project.write(name, content)
    before = project.files()
    said = project.run("check", "-o", name, "missing.py", status=2).stderr
    assert f"{name}: {cause}" in said
    assert project.files() == before


@pytest.mark.parametrize("style", FORMATS)
def test_each_format_replaces_and_is_replaced(stale, style):
    stale.run("check", "--format", style, "-o", "report", status=1)
    stale.run("check", "--format", style, "--ignore", "stale", "-o", "report")
    stale.run("check", "-o", "report", status=1)
    assert " error stale 2.2: " in stale.read("report")


@pytest.mark.parametrize("style", FORMATS)
def test_a_report_from_the_first_release_is_replaced(stale, style):
    shutil.copyfile(GOLDEN / f"released/reports/{style}.report", "report")
    stale.run("check", "-o", "report", status=1)
    assert stale.read("report").startswith("bank.py:")


@posix
@pytest.mark.parametrize(
    ("link", "leads_to", "output"),
    [
        ("report.txt", "outside/old.txt", "report.txt"),
        ("report.txt", "outside/new.txt", "report.txt"),
        ("audits", "outside", "audits/"),
        ("audits", "outside", "audits/deep/report.txt"),
        ("audits", "outside", "audits/../report.txt"),
        ("audits/itemise-2026-12-25.md", "outside/old.txt", "audits/"),
    ],
)
def test_no_symlink_is_followed_out_of_the_project(stale, tmp_path, link, leads_to, output):
    stale.write("../outside/old.txt", "")
    (stale.folder / link).parent.mkdir(exist_ok=True)
    (stale.folder / link).symlink_to(tmp_path / leads_to)
    stale.git("init")
    for arguments, folder in (
        (["-o", output], stale.folder),
        (["-o", f"../project/{output}", "../project"], tmp_path / "outside"),
    ):
        said = stale.run("check", *arguments, cwd=folder, status=2).stderr
        assert "a symlink that leads out of the project" in said
    assert [(p.name, p.read_text()) for p in tmp_path.glob("outside/*")] == [("old.txt", "")]


@posix
def test_harmless_places_take_a_report(stale, tmp_path, monkeypatch):
    stale.write("../tmp.x7Kq2", "")
    stale.write("../summary", "## Tests\n")
    stale.write("kept/old.txt", "")
    (stale.folder / "inner").symlink_to("kept")
    (tmp_path / "own").symlink_to(tmp_path)
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary"))
    for name in ("../tmp.x7Kq2", "../new/a.html", "../own/b.txt", "inner/old.txt", "../summary"):
        stale.run("check", "-o", name, status=1)
        assert "stale" in stale.read(name)
    assert stale.read("../summary").startswith("## Tests\nbank.py:")
    with stale.write("../log", "Earlier\n").open("a") as log:
        subprocess.run([*COMMAND, "check", "-o", "/dev/stdout"], stdout=log, check=False)
    assert stale.read("../log").startswith("Earlier\nbank.py:")
    stale.run("check", "-o", os.devnull, status=1)


@posix
@pytest.mark.parametrize(
    ("output", "cause"), [("bank.py/report", "Not a directory"), ("x" * 300, "File name too long")]
)
def test_a_place_that_cannot_be_written_is_refused_first(stale, output, cause):
    said = stale.run("check", "-o", output, "missing.py", status=2).stderr
    assert f"cannot be written: {cause}" in said
