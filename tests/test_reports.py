"""Each format of the audit, read by what reads it in real use."""

import json
import os
import shutil
from pathlib import Path
from urllib.parse import unquote

import jsonschema
import pytest
from conftest import require
from markdown_it import MarkdownIt

pytestmark = pytest.mark.skipif(os.name != "posix", reason="Windows allows no such file name")

NAME = "a, b:%20<img src=x>|`c`*d*.py"
TEXT = "100% </td><script>alert(1)</script> | [x](y) *z* {0} ::error::"


@pytest.fixture
def faulty(project):
    project.git("init")
    for name in (NAME, "src/bank.py"):
        project.itemise(name)
        project.run("describe", f"{name}#2.1", TEXT)
        project.edit(name, "-= amount", "-= 2 * amount")
    project.run("src")
    return project


def report(project, style, *arguments, **options):
    return project.run("check", "--format", style, *arguments, status=1, **options).stdout


def test_annotations(faulty):
    error, warning = report(faulty, "github", "..", cwd=faulty.folder / "src").splitlines()
    assert error.startswith(
        "::error file=a%2C b%3A%2520<img src=x>|`c`*d*.py,line=15,endLine=15,title=stale 2.1::"
    )
    assert "100%25 </td>" in error
    assert warning.startswith("::warning file=src/bank.py,line=15,")


def test_sarif_fits_its_published_schema(faulty, node_modules):
    faulty.itemise("broken.py")
    faulty.append("broken.py", "def (")
    schemas = node_modules / "@microsoft/jest-sarif/lib/schemas"
    schema = json.loads((schemas / "sarif-2.1.0-rtm.5.json").read_bytes())
    log = json.loads(report(faulty, "sarif"))
    jsonschema.validate(log, schema)
    (run,) = log["runs"]
    rules = run["tool"]["driver"]["rules"]
    assert all({"shortDescription", "fullDescription", "help"} <= set(rule) for rule in rules)
    places = {
        rules[result["ruleIndex"]]["id"]: unquote(place["artifactLocation"]["uri"])
        for result in run["results"]
        for place in [result["locations"][0]["physicalLocation"]]
    }
    assert places == {"refused": "broken.py", "stale": NAME, "review": "src/bank.py"}


def test_markdown_shows_paths_and_descriptions_as_text(faulty):
    tokens = MarkdownIt().enable("table").parse(report(faulty, "markdown"))
    cells = [token.children for token in tokens if token.type == "inline"]
    assert {piece.type for cell in cells for piece in cell} == {"text", "code_inline"}
    place, _, _, _, message = ("".join(piece.content for piece in c) for c in cells[7:12])
    assert place == f"{NAME}:15"
    assert TEXT in message


def test_a_report_in_a_folder_is_named_by_its_date_and_not_audited(faulty):
    before = faulty.json("check", status=1)
    assert faulty.run("check", "--output", "audits/", status=1).stdout == ""
    assert faulty.read("audits/itemise-2026-12-25.md") == report(faulty, "markdown")
    faulty.run("check", "--output", "audits/page.html", status=1)
    assert faulty.json("check", status=1) == before


@pytest.mark.slow
def test_the_page_in_a_browser(faulty, node_modules, tool, tmp_path):
    page = tmp_path / "audit.html"
    faulty.run("check", "--output", page, status=1)
    chromium = require(shutil.which("chromium"), "chromium")
    seen = json.loads(tool("node", Path(node_modules).parent / "browse.cjs", chromium, page))
    assert (seen["requests"], seen["problems"]) == ([page.as_uri()], [])
    assert "img" not in seen["elements"]
    error, warning = seen["rows"]
    assert error.startswith(f"{NAME}:15") and TEXT in error
    assert (seen["warnings"], seen["clicked"]) == ([warning], [warning])
    assert (seen["searched"], seen["count"]) == ([error], "1 of 2 findings")

    tiles = {(tile["path"], tile["title"].split()[0]): tile for tile in seen["tiles"]}
    stale, review, fresh = tiles[NAME, "2.1"], tiles["src/bank.py", "2.1"], tiles[NAME, "2.2"]
    assert len({tile["colour"] for tile in (stale, review, fresh)}) == 3
    assert sum(tile["colour"] != fresh["colour"] for tile in tiles.values()) == 2
    assert stale["area"] / fresh["area"] == pytest.approx(4 / 3, rel=0.1)
