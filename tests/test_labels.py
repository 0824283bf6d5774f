"""Generated labels and descriptions, and what becomes of those that the first release wrote."""

import shutil

import pytest
from project import GOLDEN


def functions(*names, lines=2):
    return "".join(f"\n\ndef {name}(x):\n" + "    x += 1\n" * (lines - 1) for name in names)


def groups(project, name="a.py"):
    return [s["label"] for s in project.sections(name) if s["kind"] == "group"]


@pytest.mark.parametrize(
    ("name", "source", "label"),
    [
        ("a.py", functions("load"), "Functions (load)"),
        ("a.py", functions("_big", lines=9) + functions("a", "b", "c"), "Functions (a, b, c)"),
        ("a.py", functions("a", "b") + functions("c", "d", lines=5), "Functions (a, c, d)"),
        ("a.py", functions("read_a", "read_b", "read_c", "main"), "Functions (read_*, main)"),
        ("a.py", functions("get_a", "get_b", "get_c"), "Functions (get_a, get_b, get_c)"),
        ("a.py", functions("test_pay_a", "test_pay_b", "test_pay_c"), "Tests (test_pay_*)"),
        ("a.py", functions("x" * 60), "Functions"),
        ("a.ts", "interface A {\n  a: 1;\n}\n\ntype B = {\n  b: 1;\n};\n", "Types (A, B)"),
        ("a.css", "h1, h2 {\n  top: 0;\n}\n\n.card {\n  top: 0;\n}\n", "Rules (h1, .card)"),
        ("a.py", "import os\n\n# The header factory #\n" + functions("a"), "The header factory"),
        ("a.py", "import os\n\n# -- Ported to C# --\n" + functions("a"), "Ported to C#"),
        ("a.py", "import os\n\n# end of the imports\n" + functions("a"), "Functions (a)"),
    ],
    ids=lambda value: value[:30],
)
def test_a_group_is_named_for_what_it_holds(project, name, source, label):
    project.itemise(name, source)
    assert groups(project, name)[-1] == label
    assert project.findings("--strict", "--parse", status=0) == []


@pytest.mark.parametrize("markers", ["true", "false"])
def test_a_label_changes_only_when_a_member_that_it_names_goes(project, markers):
    project.write("itemise.toml", f"markers = {markers}")
    project.itemise("a.py", functions("load", "save"))
    project.edit("a.py", "def save", functions("merge", lines=9).lstrip() + "\n\ndef save")
    project.append("a.py", functions("split", lines=5))
    project.run("a.py")
    assert groups(project) == ["Functions (load, save)"]
    project.edit("a.py", "def load(x):\n    x += 1\n", "")
    project.run("a.py")
    assert groups(project) == ["Functions (merge, save)"]
    project.run("a.py", "--renumber")
    assert groups(project) == ["Functions (merge, save, split)"]


def test_a_label_follows_a_rename_but_a_persons_label_of_the_same_shape_stays(project):
    project.itemise("a.py", functions("load", "save"))
    project.edit("a.py", "load", "read")
    project.run("a.py")
    assert project.rows("a.py")["1"].description == "Functions (read, save)"
    project.edit("a.py", "(read, save)", "(storage)")
    project.run("a.py")
    assert "# 1. SECTION: Functions (storage)\n" in project.read("a.py")


@pytest.mark.parametrize(
    ("doc", "summary"),
    [
        ("Pack a file (eg. zip or tar). It is big.", "Pack a file (eg. zip or tar)"),
        ("Match it, ie. find it, cf. Knuth. Slow.", "Match it, ie. find it, cf. Knuth"),
        ("Wait max. 5 s. Then fail.", "Wait max. 5 s"),
        ("Return the max. It may be None.", "Return the max"),
        ("Sort tabs, spaces, etc. Nothing else.", "Sort tabs, spaces, etc"),
        ("As by Donald E. Knuth. Slow.", "As by Donald E. Knuth"),
        ("Use Plan B. It is safe.", "Use Plan B"),
        ("Sync the links\n    This is slow.", "Sync the links"),
        ("Read the tag of\n    The wheel.", "Read the tag of The wheel"),
        ("Make a :class:`~web.Reply` or ``None``.", "Make a Reply or None"),
        ("**DEPRECATED**\n\n    Load it.", "Deprecated: Load it"),
        ("f(a : int,\n      b : int)\n    -> int\n\n    Add them.", "Add them"),
    ],
)
def test_a_description_has_the_whole_first_sentence(project, doc, summary):
    project.write("a.py", f'def f():\n    """{doc}"""\n'.encode())
    assert project.sections("a.py")[1]["description"] == f"f(): {summary}"


@pytest.mark.parametrize(
    ("name", "source", "description"),
    [
        ("a.py", "def _stat(fn):\n    pass\n", "_stat(fn)"),
        ("a.js", "const f = x => {\n  return x;\n};\n", "f(x)"),
        ("a.js", "class A {\n  // Private\n  f(x) {\n  }\n}\n", "f(x)"),
        ("a.ts", "function f(): string {\n  return '';\n}\n", "f() -> string"),
        ("a.rb", "def f a, b\n  a\nend\n", "f(a, b)"),
        ("a.rs", "fn f<T>(x: T)\nwhere\n    T: Eq,\n{\n}\n", "f<T>(x: T) where T: Eq"),
        ("a.go", "package a\n\n// Close ends it.\nfunc Close() {\n}\n", "Close(): Ends it"),
    ],
)
def test_a_function_is_described_as_one_would_write_it(project, name, source, description):
    project.itemise(name, source)
    assert project.sections(name)[-1]["description"] == description
    if ": Ends" not in description:
        assert project.run("list", name).stdout.endswith(" _stat()\n" if "py" in name else " f()\n")


def test_twin_blocks_keep_their_rows_though_one_has_a_rule_above_it(project):
    block = "impl A {{\n    fn {}() {{\n    }}\n}}\n"
    project.write("a.rs", f"use b;\n\n////////\n\n{block.format('f')}\n{block.format('g')}")
    project.run("a.rs", "--no-markers")
    assert project.findings("--strict", "--parse", status=0) == []


@pytest.mark.parametrize("folder", ["marked", "bare"])
def test_labels_from_the_first_release_pass_and_are_then_mended(project, folder):
    shutil.copytree(GOLDEN / "released/labels" / folder, project.folder, dirs_exist_ok=True)
    assert project.findings("--strict", status=0) == []
    assert project.findings("--strict", "--parse", status=0) == []
    before = project.rows("archive.py")
    project.run("archive.py")
    after = project.rows("archive.py")
    assert {n: row.date for n, row in after.items()} == {n: row.date for n, row in before.items()}
    assert [after[number].description for number in ("2", "4.2.1", "4.2.2")] == [
        "The archive factory",
        "Add the small parts, eg. the manifest",
        "Adds the large parts",
    ]
    sidecar = project.read("archive.py.index.md")
    assert "Decision on 4 Functions (_stat, pack) (" in sidecar
    assert "on 4.2.1 Add the small parts, eg. the manifest (" in sidecar
    assert "Set aside" not in sidecar
    assert project.findings("--strict", "--parse", status=0) == []
