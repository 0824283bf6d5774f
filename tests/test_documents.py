"""Markdown, reStructuredText, JSON and notebooks are read by section, and never written to."""

import json

import pytest
from agents import claude, send
from project import BANK

MARKDOWN = """\
---
title: Bank
---
# The `bank` [tool](https://example.com) {#top}

It keeps money, eg. coins. It is small.\\

## Install

```sh
# no heading
<<<<<<< ours
=======
>>>>>>> theirs
```

<!--
# hidden
-->
> # quoted

Limits
------

<!-- 1. SECTION: mine -->
No loans.
<!-- end of 1 -->

### 1.2.0
"""
RST = """\
====
Bank
====

It keeps *money*.

.. _install:

Install
=======

::

    No title
    ========

----

=====  =====
a      b
=====  =====

From :mod:`source`
------------------

Limits
======

No loans.
"""
JSON = """\
{
  "name": "bank",
  // How to run it
  "scripts": {
    "test": "a \\" } // b",
  },
  "rules": [
    {
      "id": "limits",
      "text": "No loans."
    },
    [
      1
    ]
  ]
}
"""


def notebook(output="first run", indent=1, split=True):
    def cell(kind, source):
        outputs = [{"output_type": "stream", "name": "stdout", "text": [f"{output}\n"] * 200}]
        run = {"execution_count": len(output), "outputs": outputs} if kind == "code" else {}
        lines = source.splitlines(keepends=True) if split else source
        return {"cell_type": kind, "metadata": {}, **run, "source": lines}

    cells = [
        cell("code", "# not a heading\nimport os"),
        cell("markdown", "# Bank\n\nIt keeps money.\n\n## Limits\nNo loans."),
        cell("code", 'def pay():\n    return "é"\n\n\npay()'),
    ]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4}, indent=indent)


DOCUMENTS = {"a.md": MARKDOWN, "a.rst": RST, "a.json": JSON, "a.ipynb": notebook()}
OUTLINES = {
    "a.md": [
        "1 1-3 Text",
        "2 4-29 The bank tool",
        "2.1 8-20 Install",
        "2.2 22-29 Limits",
        "2.2.1 29-29 1.2.0",
    ],
    "a.rst": ["1 1-29 Bank", "1.1 7-24 Install", "1.1.1 23-24 From source", "1.2 26-29 Limits"],
    "a.json": ["1 2-2 name", "2 3-6 scripts", "3 7-15 rules", "3.1 8-11 limits", "3.2 12-14 [1]"],
}


def outline(project, name):
    return [f"{s['number']} {s['start']}-{s['end']} {s['label']}" for s in project.sections(name)]


def limits(name):
    return f"{name}#limits"


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n").strip()])
@pytest.mark.parametrize("name", OUTLINES)
def test_the_sections(project, name, saved):
    project.write(name, saved(DOCUMENTS[name]).encode())
    assert outline(project, name) == OUTLINES[name]
    for section in project.sections(name):
        shown = project.run("show", f"{name}#{section['label']}").stdout
        assert shown.startswith(f"{name}#{section['number']} ")


def test_in_mdx_a_tag_hides_no_heading(project):
    project.write("a.mdx", b"import A from './a'\n\n<A>\n    ## Inside\n</A>\n")
    assert outline(project, "a.mdx") == ["1 1-3 Text", "2 4-5 Inside"]


@pytest.mark.parametrize(("indent", "split"), [(1, True), (1, False), (None, True)])
def test_a_notebook_shows_its_source_and_no_outputs(project, indent, split):
    project.write("a.ipynb", notebook(indent=indent, split=split).encode())
    labels = [(s["number"], s["label"]) for s in project.sections("a.ipynb")]
    assert labels == [("1", "not a heading"), ("2", "Bank"), ("2.1", "Limits"), ("2.1.1", "pay()")]
    shown = project.run("show", "a.ipynb#Limits").stdout.partition("\n\n")[2]
    source = '[code cell]\ndef pay():\n    return "é"\n\n\npay()\n'
    assert shown.replace("\n\n[", "\n[") == f"## Limits\nNo loans.\n{source}"


def test_a_notebooks_lines_are_the_files_and_a_new_run_changes_nothing(project):
    project.git("init")
    project.itemise("a.ipynb", notebook().encode())
    project.commit()
    cell, lines = project.sections("a.ipynb")[-1], project.read("a.ipynb").splitlines()
    assert "def pay" in lines[cell["start"]] and lines[cell["end"] - 1].strip() == '"pay()"'
    project.write("a.ipynb", notebook("second time").encode())
    assert project.findings("--strict", status=0) == []
    assert project.json("diff")["changes"] == []
    assert "a.ipynb" not in project.run("find", "second time", status=None).stdout


@pytest.mark.parametrize("name", DOCUMENTS)
def test_it_is_found_and_compared(project, name):
    project.git("init")
    project.write(name, DOCUMENTS[name].encode())
    project.commit()
    assert "imits" in project.run("find", "loans", "-n", "1").stdout
    project.edit(name, "No loans", "No credit")
    (change,) = project.json("diff")["changes"]
    assert change["change"] == "changed" and change["name"].lower().endswith("limits")
    project.commit()
    assert "No credit" in project.run("diff", "HEAD~..HEAD", "--patch").stdout


@pytest.mark.parametrize("name", DOCUMENTS)
def test_only_naming_it_gives_it_a_sidecar_and_nothing_writes_to_it(project, name):
    project.write("itemise.toml", "min-lines = 3")
    path = project.write(name, DOCUMENTS[name].encode())
    before, status = project.files(), path.stat()
    project.run(".")
    project.run("--as-walked", name)
    assert project.findings("--strict", ".", name, status=0) == []
    assert project.files() == before
    assert "only its sidecar is written" in project.run(name).stderr
    for flag in ("--markers", "--adopt", "--renumber", "--remove-markers"):
        project.run(name, flag)
        assert project.findings("--strict", "--parse", status=0) == []
    project.run("strip", ".")
    assert project.files() == before
    assert (path.stat().st_ino, path.stat().st_mtime_ns) == (status.st_ino, status.st_mtime_ns)


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_note_brings_a_sidecar_that_walks_keep_up_to_date(project, name):
    project.write(name, DOCUMENTS[name].encode())
    project.run("note", "add", limits(name), "Ask first")
    project.edit(name, "No loans", "No credit")
    assert [code for code, _ in project.findings(status=1)] == ["stale"]
    project.run(".")
    assert project.findings("--strict", status=0) == []
    (project.folder / name).rename(project.folder / f"new-{name}")
    assert ("orphan-sidecar", None) in project.findings(status=1)
    project.run(f"new-{name}")
    assert "Ask first" in project.run("show", limits(f"new-{name}")).stdout


def test_with_a_sidecar_a_heading_keeps_its_number(project):
    project.write("a.md", MARKDOWN.encode())
    project.run("describe", "a.md#Limits", "What we refuse")
    project.edit("a.md", "## Install", "## Why\n\nBecause.\n\n## Install")
    project.run(".")
    assert project.numbers("a.md")["The bank tool.Why"] == "2.3"
    assert project.rows("a.md")["2.2"].description == "What we refuse"


def test_a_walk_passes_over_bulk_data_and_what_it_cannot_read(project):
    project.write("bank.py", BANK)
    project.write("guide.md", "# Overdrafts\n\nTake money out, refusing an overdraft.\n")
    bulk = ["big.json", "package-lock.json", "fixtures/a.json", *(f"l/{n}.json" for n in range(21))]
    for name in bulk:
        size = 5000 if name == "big.json" else 1
        project.write(name, json.dumps({f"overdraft{n or ''}": n for n in range(size)}, indent=1))
    project.write("binary.md", b"\0")
    project.write("other.ipynb", "{}")
    found = project.json("find", "refuse an overdraft")["results"]
    assert list(dict.fromkeys(result["path"] for result in found)) == ["bank.py", "guide.md"]
    assert [file["path"] for file in project.json("list")["files"]] == ["bank.py", "guide.md"]
    assert '"overdraft7": 7' in project.run("show", "big.json#overdraft7").stdout
    assert "is not a Jupyter notebook" in project.run("list", "other.ipynb", status=1).stderr


def test_an_upgrade_finds_nothing_in_documents(project):
    project.write("a.md", "# A\n\nSee [step two](a.md#2.1).\n" + "\n" * 300)
    project.write("a.md.index.md", "| # | Description | Last edit |\n|-|-|-|\n| 4 | B | 01/01/26 |")
    project.write("a.json", JSON)
    project.write("a.json.index.md", "Another tool's page\n")
    before = project.files()
    assert project.findings("--strict", status=0) == []
    project.run(".")
    assert project.files() == before


def test_a_scope_can_hold_one_section(project):
    project.git("init")
    project.write("a.md", MARKDOWN.encode())
    project.commit()
    project.run("scope", "set", "a.md#Limits")
    project.edit("a.md", "No loans", "No credit")
    project.run("diff", "--scope")
    project.edit("a.md", "# no heading", "pip install")
    assert "Install" in project.run("diff", "--scope", status=1).stdout


@pytest.mark.parametrize("content", [b"", b"\n \n"])
@pytest.mark.parametrize("name", DOCUMENTS)
def test_an_empty_one_has_no_sections(project, name, content):
    project.write(name, content)
    assert "has no code that can take a number" in project.run(name).stderr
    assert (project.sections(name), project.files()) == ([], {name: content})


def test_the_read_hook_outlines_all_but_instructions(project):
    def read(name):
        return send(project, claude(project, "PreToolUse", "Read", name))

    for name in ("a.md", "AGENTS.md"):
        project.write(name, (MARKDOWN + "More.\n" * 500).encode())
    project.write("a.ipynb", notebook().replace('"first', '"",\n"first').encode())
    assert "\n2.1 8 13 Install\n" in read("a.md")["permissionDecisionReason"]
    assert "`itemise show a.ipynb NUMBER`" in read("a.ipynb")["permissionDecisionReason"]
    assert read("AGENTS.md") is None


def test_code_refers_to_no_part_of_a_document(project):
    project.write("a.md", MARKDOWN.encode())
    assert "is in a document" in project.run("refs", "a.md#Limits", status=1).stderr
