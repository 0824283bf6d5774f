"""SQL's dialects."""

import pytest

CASES = {
    "t-sql": (
        "CREATE PROCEDURE dbo.GetX\nAS\nSET NOCOUNT ON;\nSELECT * FROM T;\nGO\n"
        "CREATE TABLE [Bob's] (\n  id int\n);\nGO\n",
        [("dbo.GetX", 1, 5), ("Bob's", 6, 9)],
    ),
    "oracle": (
        "CREATE PACKAGE BODY p AS\n  PROCEDURE a IS v NUMBER;\n  BEGIN NULL; END;\nEND p;\n/\n",
        [("p", 1, 5)],
    ),
    "mysql": (
        "CREATE TABLE a (\n  id int, # the user's id\n  b text DEFAULT 'it\\'s;'\n);\n",
        [("a", 1, 4)],
    ),
    "a standard backslash": (
        "INSERT INTO a VALUES ('\\');\nINSERT INTO b VALUES ('x');\n",
        [("a", 1, 1), ("b", 2, 2)],
    ),
    "dbt": (
        "{{ config(materialized='table') }}\n\nwith a as (\n  select 1\n),\n"
        "{% if x %}\nb as (\n  select 2\n),\n{% endif %}\nc as (\n  select 3\n)\nselect * from c\n",
        [("c", 1, 14), ("a", 3, 5), ("b", 7, 9), ("c", 11, 13)],
    ),
}


@pytest.mark.parametrize("dialect", CASES)
def test_statements(project, dialect):
    source, expected = CASES[dialect]
    project.write("a.sql", source)
    sections = [section for section in project.sections("a.sql") if section["kind"] != "group"]
    assert [(s["label"].split()[-1][:3], s["start"], s["end"]) for s in sections] == [
        (name[:3], start, end) for name, start, end in expected
    ]
    project.run("a.sql")
    assert project.findings(status=0) == []


def test_nothing_follows_a_last_definition_that_has_no_semicolon(project):
    project.itemise("a.sql", "CREATE TABLE a (x int);\nCREATE VIEW v AS\nSELECT x FROM a\n")
    assert project.read("a.sql").endswith("-- end of 1\nCREATE VIEW v AS\nSELECT x FROM a\n")


def test_a_template_tag_that_eats_white_space_gets_no_marker_beside_it(project):
    project.itemise("a.sql", "select 1 from a;\n{%- if x %}\nselect 2 from b;\n{% endif %}\n")
    assert "select 1 from a;\n{%- if" in project.read("a.sql")


def test_a_long_run_of_one_line_statements_is_not_buried_in_markers(project):
    project.itemise("a.sql", "create table a (\n  x int\n);\n" + "insert into a values (1);\n" * 50)
    assert list(project.rows("a.sql")) == ["1", "1.1"]
