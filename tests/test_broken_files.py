"""A file with errors is read all the same, and what could not be made out is named."""

import json
from random import Random

import pytest
from project import GOLDEN

# A method that is being typed stands at the `@`, between two that are whole.
CLASSES = {
    "a.py": "class A:\n    def one(self):\n        return 1\n\n@\n    def two(self):\n"
    "        return 2\n",
    "a.js": "class A {\n  one() {\n    return 1;\n  }\n\n@\n  two() {\n    return 2;\n  }\n}\n",
    "a.ts": "class A {\n  one() {\n    return 1;\n  }\n\n@\n  two() {\n    return 2;\n  }\n}\n",
    "a.rb": "class A\n  def one\n    return 1\n  end\n\n@\n  def two\n    return 2\n  end\nend\n",
    "A.java": "class A {\n  int one() {\n    return 1;\n  }\n\n@\n  int two() {\n"
    "    return 2;\n  }\n}\n",
    "a.cpp": "struct A {\n  int one() {\n    return 1;\n  }\n\n@\n  int two() {\n"
    "    return 2;\n  }\n};\n",
    "a.rs": "impl A {\n  fn one() {\n    return 1;\n  }\n\n@\n  fn two() {\n    return 2;\n"
    "  }\n}\n",
    "a.php": "<?php\nclass A\n{\n  function one()\n  {\n    return 1;\n  }\n\n@\n"
    "  function two()\n  {\n    return 2;\n  }\n}\n",
}
WHOLE = {
    ".py": "    def half(self, a):\n        if a:\n            go(a, 'text')\n",
    ".rb": "  def half(a)\n    if a\n      go(a, 'text')\n    end\n  end\n",
}
BRACED = '  {}half({}a) {{\n    if (a) {{\n      go(a, "text");\n    }}\n  }}\n'
WHOLE |= dict.fromkeys((".js", ".ts"), BRACED.format("", ""))
WHOLE |= dict.fromkeys((".java", ".cpp"), BRACED.format("void ", "int "))
WHOLE |= {".rs": BRACED.format("fn ", "b: "), ".php": BRACED.format("function ", "$")}
NEW_SYNTAX = "export function total(rows) {\n  return rows |> sum(%);\n}\n\nfunction sum() {\n}\n"


def shown(project, *addresses):
    done = project.run("show", "--json", *addresses)
    return [section["text"] for section in json.loads(done.stdout)["sections"]], done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("name", CLASSES)
def test_the_neighbours_are_shown_at_every_stage_of_typing(project, name):
    suffix = name[name.index(".") :]
    typed, margin = WHOLE[suffix], WHOLE[suffix].index("half")
    project.write(name, CLASSES[name].replace("@", typed).encode())
    expected, _ = shown(project, f"{name}#A.one", f"{name}#A.two")
    stages = [f"{length}{suffix}" for length in range(margin + 4, len(typed))]
    for length, stage in enumerate(stages, margin + 4):
        project.write(stage, CLASSES[name].replace("@", typed[:length] + "\n").encode())
    texts, _ = shown(project, *(f"{stage}#A.{each}" for stage in stages for each in ("one", "two")))
    assert texts == expected * len(stages)


def test_every_reader_names_the_line(project):
    project.write("a.py", CLASSES["a.py"].replace("@", "    def half(self, two=\n").encode())
    for command in (("list", "a.py"), ("show", "a.py#two"), ("refs", "a.py#A.two")):
        assert "a.py:5: " in project.run(*command).stderr
    assert "could not make out line 5" in project.run("show", "a.py#half", status=1).stderr
    assert project.run("find", "two").stdout.startswith("a.py#1.2 ")


def test_the_line_is_named_from_the_cache_too(project):
    project.write("a.js", NEW_SYNTAX + "// padding\n" * 1000)
    said = [shown(project, "a.js#sum")[1] for _ in range(2)]
    assert said[0] == said[1]
    assert said[0].startswith("a.js:2: our grammar cannot read line 2")


def test_a_marked_file_keeps_its_numbers_while_a_string_is_open(project):
    source = CLASSES["A.java"].replace("@", WHOLE[".java"])
    project.itemise("A.java", source.encode())
    numbers = project.numbers("A.java")
    project.edit("A.java", '"text"', '"text')
    assert project.numbers("A.java") == numbers


def test_a_stray_end_does_not_close_a_ruby_class(project):
    project.write("a.rb", CLASSES["a.rb"].replace("@", "    go\n  end\n").encode())
    assert project.numbers("a.rb").keys() == {"A", "A.one", "A.two"}
    assert "our grammar cannot read" in project.run("a.rb", status=1).stderr


@pytest.mark.parametrize(
    ("name", "source", "wanted"),
    [
        ("a.css", "a {\n  color: red;\n\nb {\n  color: blue;\n}\n", "b"),
        ("a.yaml", "a:\n  x: [1\nb:\n  y: 2\n", "b"),
        ("chart.yaml", "{{- if .Values.on }}\nb:\n  y: 2\n{{- end }}\n", "b"),
        ("a.toml", "[a]\nx = [1\n\n[b]\ny = 2\n", "b"),
        ("a.sql", "create table a (x int;\ncreate table b (\n  y int\n);\n", "b"),
        ("a.vue", "<script>\nfunction a( {\n\nfunction b() {\n}\n</script>\n", "b"),
    ],
)
def test_scanned_formats_are_read_too(project, name, source, wanted):
    project.write(name, source)
    assert wanted in project.numbers(name)
    assert project.run("list", name).stderr.startswith(f"{name}:")


def test_what_nothing_can_vouch_for_gets_its_sidecar_alone(project):
    said = project.itemise("a.js", NEW_SYNTAX).stderr.splitlines()
    assert said[0] == "a.js:2: our grammar cannot read line 2; only its sidecar is written"
    assert len(said) == 2
    assert project.read("a.js") == NEW_SYNTAX
    assert project.numbers("a.js") == {"total": "1.1", "sum": "1.2"}
    assert project.findings("--strict", "--parse", status=0) == []
    project.edit("a.js", "sum(%)", "sum(%, 0)")
    assert project.findings(status=1) == [("stale", "1.1")]
    assert "cannot read line 2" in project.run("a.js").stderr
    project.edit("a.js", "rows |> sum(%, 0)", "sum(rows)")
    project.run("a.js")
    assert "// 1.2 sum()" in project.read("a.js")


def test_markers_stay_as_they_are_when_new_syntax_comes(project):
    project.itemise("a.js", NEW_SYNTAX.replace("rows |> sum(%)", "sum(rows)"))
    project.edit("a.js", "sum(rows)", "rows |> sum(%)")
    edited = project.read("a.js")
    assert "its markers are left as they are" in project.run("a.js").stderr
    assert project.read("a.js") == edited
    assert project.findings("--strict", "--parse", status=0) == []


def test_a_row_is_not_lost_to_a_mistyped_heading(project):
    project.write("a.js", NEW_SYNTAX.replace("rows |> sum(%)", "sum(rows)"))
    project.run("--no-markers", "a.js")
    project.edit("a.js", "function sum", "functio sum")
    before = project.files()
    assert "section 1.2 no longer parses" in project.run("--no-markers", "a.js", status=1).stderr
    assert project.files() == before


def test_skipped_code_is_named_when_a_lexer_vouches_for_the_markers(project):
    source = "package a\n\nfunc one() {\n\ttry go() ? 1\n}\n\nfunc two() {\n}\n"
    said = project.itemise("a.go", source).stderr
    line = project.read("a.go").split("\n").index("\ttry go() ? 1") + 1
    assert f"a.go:{line}: our grammar cannot read line {line};" in said
    assert project.numbers("a.go").keys() == {"one", "two"}


@pytest.mark.slow
def test_random_damage_never_stops_a_reader_nor_harms_a_file(project):
    random = Random(0)
    folders = (path for path in sorted(GOLDEN.iterdir()) if path.name not in ("released", "legacy"))
    for path in (path for folder in folders for path in sorted(folder.glob("*.*"))):
        lines = path.read_bytes().split(b"\n")
        row = random.randrange(len(lines))
        lines[row] = lines[row][: random.randrange(len(lines[row]) + 1)]
        project.write(f"{path.parent.name}_{path.name}", b"\n".join(lines))
    before = project.files()
    project.run("list", *before)
    project.run(*before, status=None)
    project.run("strip", *before)
    assert project.files() == before


def test_a_missing_name_says_on_one_line_what_could_not_be_read(project):
    project.write("a.ts", "function a() {\n  return 1;\n}\n\nclass {{ ?\n")
    said = project.run("show", "a.ts#Missing", status=1).stderr
    assert "shows them; a.ts:5: " in said
