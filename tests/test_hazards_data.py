"""Where a comment line is not harmless in styles, markup, SQL and settings."""

import configparser
import os
import re
import shutil
import sqlite3
import tempfile
import tomllib
from contextlib import closing
from pathlib import Path
from xml.etree import ElementTree

import html5lib
import pytest
import yaml

MOUNT = """
const { JSDOM } = require("jsdom");
const { window } = new JSDOM("<div id=app></div>");
for (const name of ["document", "Element", "SVGElement"]) global[name] = window[name];
const source = require("fs").readFileSync(process.argv[1], "utf8");
const { descriptor } = require("vue/compiler-sfc").parse(source);
const options = new Function(descriptor.script.content.replace("export default", "return"))();
const app = require("vue").createApp({ ...options, template: descriptor.template.content });
console.log(app.mount("#app").$el.outerHTML);
"""


@pytest.mark.slow
def test_css_comment_end_in_selector(holds, project, node):
    project.write(".stylelintrc.json", '{"rules": {"selector-max-id": 0}}')

    def judge(name):
        node("stylelint/bin/stylelint.mjs", name)
        return node("sass/sass.js", "--style=compressed", name)

    assert holds("css/comment_end_in_selector.css", judge).startswith(b"@charset")


@pytest.mark.parametrize(
    ("name", "compiler"), [("scss", "sass/sass.js"), ("less", "less/bin/lessc")]
)
@pytest.mark.slow
def test_compiled_css_is_unchanged(holds, node, name, compiler):
    holds(f"css/loud_comment.{name}", lambda name: node(compiler, name))


def test_html_raw_text_elements(holds, project):
    def texts(name):
        page = html5lib.parse(project.bytes(name), namespaceHTMLElements=False)
        raw = [e for tag in ("pre", "textarea", "script") for e in page.iter(tag)]
        return ["".join(e.itertext()) for e in raw], [e.attrib for e in page.iter("a")]

    holds("html/raw_text_elements.html", texts)


def test_xml_declaration_and_double_hyphen(holds):
    def texts(name):
        return [
            (e.tag, e.attrib, "".join(e.itertext()).split()) for e in ElementTree.parse(name).iter()
        ]

    marked = holds("xml/declaration_and_double_hyphen.xml", texts)
    assert marked.startswith(b"<?xml")
    assert b"<![CDATA[\n<group>\n  <name>Not markup</name>\n</group>\n    ]]>" in marked
    assert b"<note>\n      Read <b>this</b> first.\n    </note>" in marked


@pytest.mark.slow
def test_vue_root_comment(holds, node, tool):
    def mounted(name):
        root = tool("node", "--input-type=commonjs", "-e", MOUNT, name)
        assert root.startswith('<section class="panel shown"><p><b>Ready')
        return root

    holds("vue/root_comment.vue", mounted)


@pytest.mark.parametrize("name", ["block_scalars.yaml", "scalar_at_end_of_file.yaml"])
def test_yaml_loads_the_same(holds, project, name):
    marked = holds(f"yaml/{name}", lambda name: yaml.load(project.bytes(name), yaml.SafeLoader))
    assert marked.startswith(b"#cloud-config\n") == ("end_of_file" in name)


@pytest.mark.parametrize(("ending", "jobs"), [("\n", ["lint", "test"]), ("", ["lint"])])
def test_a_workflow_that_ends_in_a_script(project, node, ending, jobs):
    job = "    runs-on: linux\n    steps:\n      - run: |\n          make"
    source = f"jobs:\n  lint:\n{job}\n  test:\n{job}{ending}"
    project.itemise("ci.yml", source)
    if ending:
        node("prettier/bin/prettier.cjs", "--check", "ci.yml")
    assert yaml.safe_load(project.read("ci.yml")) == yaml.safe_load(source)
    assert [name for name in project.numbers("ci.yml") if "." in name] == [
        f"jobs.{j}" for j in jobs
    ]


def test_toml_multiline_string(holds, project):
    holds("toml/multiline_string.toml", lambda name: tomllib.loads(project.read(name)))


def test_ini_comment_character(holds, tool):
    def judge(name):
        parser = configparser.ConfigParser()
        parser.read(name)
        php = tool("php", "-r", "var_dump(parse_ini_file($argv[1], true));", name)
        return php, {section: dict(values) for section, values in parser.items()}

    holds("ini/comment_character.ini", judge)


def test_sqlite_stores_the_same_schema(holds, project):
    def schema(name):
        with closing(sqlite3.connect(":memory:")) as database:
            database.executescript(project.read(name))
            return database.execute("select sql from sqlite_master").fetchall()

    holds("sql/view_with_ctes.sql", schema)


@pytest.fixture
def psql(tool):
    """A PostgreSQL of the test's own, on a socket in a scratch folder."""
    installed = sorted(Path("/usr/lib/postgresql").glob("*/bin"))
    initdb, pg_ctl = (
        str(installed[-1] / name) if installed else name for name in ("initdb", "pg_ctl")
    )
    owner = {"user": "nobody"} if hasattr(os, "geteuid") and os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as folder:
        if owner:  # it will not run as root
            shutil.chown(folder, **owner)
        tool(initdb, "--no-sync", "-U", "test", "data", cwd=folder, **owner)
        server = [pg_ctl, "-D", "data", "-l", "log", "-o", f"-k {folder} -p 5432 -h ''"]
        tool(*server, "start", cwd=folder, **owner)
        yield ["psql", "-X", "-h", folder, "-p", "5432", "-U", "test", "-d", "postgres"]
        tool(*server, "stop", "-m", "immediate", cwd=folder, **owner)


@pytest.mark.slow
def test_postgresql_dollar_quote_and_copy(holds, tool, psql):
    def judge(name):
        printed = tool(*psql, "-v", "ON_ERROR_STOP=1", "-c", "begin", "-f", name, "-c", "rollback")
        assert re.search(r"2 \| +5", printed)
        return printed

    holds("sql/dollar_quote_and_copy.sql", judge)


@pytest.mark.parametrize("rest", ["", "c:\n  - d\n", "# The end.\n"])
def test_blank_lines_that_a_scalar_keeps_are_never_padding(project, rest):
    source = f"z:\n  - y\na:\n  b: |+\n    x\n\n\n{rest}"
    project.itemise("keep.yml", source)
    assert yaml.safe_load(project.read("keep.yml")) == yaml.safe_load(source)
    project.run("strip", "keep.yml")
    assert project.read("keep.yml") == source


@pytest.mark.parametrize("last", ["  d: e\n", "  d: |\n    e\n"])
def test_the_last_marker_stays_inside_the_yaml_document(project, last):
    source = f"---\na:\n  - b\nc:\n{last}...\n"
    project.itemise("ended.yml", source)
    assert project.read("ended.yml").endswith("# end of 2\n...\n")
    assert yaml.safe_load(project.read("ended.yml")) == yaml.safe_load(source)
    project.run("strip", "ended.yml")
    assert project.read("ended.yml") == source
