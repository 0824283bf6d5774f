"""`map` and `graph`."""

import inspect
import re
from email import _header_value_parser

import pytest

import itemise

CORE = '''\
def rare():
    pass


def common():
    """Does what all need."""
'''


@pytest.fixture
def parts(project):
    project.write("app/__init__.py", "")
    project.write("app/core.py", CORE)
    for number in range(40):
        use = f"from app.core import common\n\n\ndef part{number}():\n    common()\n"
        project.write(f"app/parts/part{number}.py", use)
    for number in range(50):
        project.write(f"tests/test_{number}.py", "from app.core import rare\n\nrare()\n")
    return project


@pytest.mark.parametrize("budget", [250, 700, 1500])
def test_the_map_keeps_to_its_budget_and_says_what_it_left_out(parts, budget):
    text, found = parts.run("map", "--budget", budget).stdout, itemise.project_map(budget=budget)
    assert budget - 80 < len(text.encode()) <= budget
    assert "app/\n" in text and "  #1.2 common() [40] Does what all need\n" in text
    left = 92 - len(found.files), 42 - len(found.definitions)
    assert f"Left out: {left[0]} files and {left[1]} definition" in text
    assert sum(files for _, files in found.folders) == 92


def test_a_use_in_the_source_outranks_more_in_tests(parts):
    first, second, *_ = parts.json("map")["definitions"]
    assert (first["name"], first["used_by"], first["address"]) == ("common", 40, "app/core.py#1.2")
    assert (second["name"], second["used_by"]) == ("rare", 50)


def test_a_map_of_one_file_counts_the_users_outside_it(parts):
    parts.run("app/core.py")
    parts.run("describe", "app/core.py#rare", "Seldom wanted: see the tests")
    assert parts.run("map", "app/core.py").stdout.split("\n")[2:] == [
        "app/",
        " core.py",
        "  #1.1 rare() [50] Seldom wanted: see the tests",
        "  #1.2 common() [40] Does what all need",
        "",
    ]


def test_the_cached_ranking_follows_the_sources_and_their_settings(project):
    def users():
        return {entry["name"]: entry["used_by"] for entry in project.json("map")["definitions"]}

    project.write("lib/one.ts", "export function one() {}\nexport function two() {}\n")
    project.write("main.ts", 'import { one } from "@lib/one";\n')
    assert users() == users() == {"one": 0, "two": 0}
    project.write("tsconfig.json", '{"compilerOptions": {"paths": {"@lib/*": ["./lib/*"]}}}')
    assert users() == users() == {"one": 1, "two": 0}
    project.edit("main.ts", "{ one }", "{ two }")
    assert users() == {"one": 0, "two": 1}


def test_too_small_a_budget_is_refused(parts):
    with pytest.raises(itemise.UsageError, match="at least 200 bytes"):
        itemise.project_map(budget=10)


def test_the_edges_of_one_file(parts):
    edge = {"path": "app/parts/part1.py", "to_path": "app/core.py", "to_line": 5, "name": "common"}
    assert parts.json("graph", "app/parts/part1.py")["edges"] == [
        edge | {"line": 1, "kind": "import", "sure": True, "holder": ""},
        edge | {"line": 5, "kind": "call", "sure": True, "holder": "part1"},
    ]
    assert "app/parts/part1.py:5 call app/core.py:5 common\n" in parts.run("graph").stdout


def test_a_file_that_does_not_parse_costs_only_its_own_edges(parts):
    before = parts.json("graph")["edges"]
    parts.write("app/half.py", "def half(:\n")
    done = parts.run("graph")
    assert done.stderr.startswith("app/half.py:1: ") and len(done.stdout.splitlines()) == len(
        before
    )


def test_an_edit_in_one_file_changes_no_other(parts):
    parts.run("app/core.py", "app/parts/part1.py")
    before = parts.bytes("app/core.py"), parts.bytes("app/core.py.index.md")
    parts.edit("app/parts/part1.py", "    common()", "    pass")
    parts.run("app")
    assert (parts.bytes("app/core.py"), parts.bytes("app/core.py.index.md")) == before
    assert "part1.py:7 call" not in parts.run("graph").stdout


def test_a_diagram_keeps_names_as_text(project):
    project.write("_core_.py", CORE)
    project.write('a"]<b>.py', "from _core_ import rare\nrare()\n")
    assert project.run("graph", "--format", "mermaid").stdout.splitlines() == [
        "flowchart LR",
        '  n0["#95;core#95;.py"]',
        '  n1["a#34;#93;#60;b#62;.py"]',
        "  n1 -->|2| n0",
    ]


def test_a_diagram_round_one_definition(parts):
    diagram = parts.run("graph", "common", "--format", "mermaid").stdout
    assert '  n0["common<br>app/core.py"]' in diagram
    assert len(re.findall(r"-->\|call\| n0", diagram)) == diagram.count("-->") == 40


def test_a_plain_use_keeps_its_edge_among_functions_that_all_call_each_other(project):
    project.write("parser.py", inspect.getsource(_header_value_parser))
    lines = project.read("parser.py").split("\n")
    edges = project.json("graph")["edges"]
    used = {lines[edge["line"] - 1].strip() for edge in edges if edge["name"] == "EncodedWord.cte"}
    assert "ew.cte = value" in used
