"""Real branches and real merges, mended by one run."""

import re

import pytest
from project import BANK_NUMBERS


def branch(project, name, before, description):
    project.git("checkout", "-b", name, "main")
    method = f"    def {name}(self):\n        return '{name}'\n\n"
    project.edit("bank.py", before, method + before)
    project.run("bank.py")
    project.run("describe", f"bank.py#{name}", f"The {name} side")
    project.run("describe", "bank.py#audit", description)
    project.commit()
    assert project.numbers("bank.py")[f"Account.{name}"] == "2.4"


@pytest.mark.parametrize("markers", ["true", "false"])
@pytest.mark.parametrize("style", ["merge", "diff3", "union"])
def test_both_sides_took_the_same_number(project, style, markers):
    project.git("init")
    project.write("itemise.toml", f"markers = {markers}")
    project.write(".gitattributes", "*.index.md merge=union\n" * (style == "union"))
    project.itemise("bank.py")
    project.commit()
    first, second = ("    # 2.1 ", "    # 2.3 ")
    if markers == "false":
        first, second = "    def withdraw", "    def deposit"
    branch(project, "left", first, "Sums the balances")
    branch(project, "right", second, "Checks the limit")
    conflict_style = f"merge.conflictStyle={'diff3' if style == 'diff3' else 'merge'}"
    project.git("-c", conflict_style, "merge", "left", check=False)
    assert ("<<<<<<<" in project.read("bank.py.index.md")) == (style != "union")
    codes = {code for code, _ in project.findings(status=int(style != "union"))}
    assert ("merged" if style == "union" else "bad-row") in codes

    project.run("bank.py")
    numbers, rows = project.numbers("bank.py"), project.rows("bank.py")
    assert numbers.items() >= BANK_NUMBERS.items()
    assert {numbers["Account.left"], numbers["Account.right"]} == {"2.5", "2.6"}
    for side in ("left", "right"):
        assert rows[numbers[f"Account.{side}"]].description == f"The {side} side"
    sidecar = project.read("bank.py.index.md")
    assert sidecar.count("Sums the balances") == sidecar.count("Checks the limit") == 1
    assert "<<<" not in sidecar
    assert project.findings(status=0) == [("review", "3.2")]


def test_the_side_that_rewrote_a_description_wins_where_the_ancestor_is_known(project):
    project.git("init")
    project.itemise("bank.py")
    project.run("describe", "bank.py#audit", "Old")
    project.commit()
    for name, address in (("left", "audit"), ("right", "transfer")):
        project.git("checkout", "-b", name, "main")
        project.run("describe", f"bank.py#{address}", "New")
        project.commit()
    project.git("-c", "merge.conflictStyle=diff3", "merge", "left", check=False)
    project.run("bank.py")
    assert [project.rows("bank.py")[number].description for number in ("3.1", "3.2")] == ["New"] * 2
    assert project.findings(status=0) == []


SET_UPS = {
    "default": "",
    "init": "min-section-lines = 15\ncalls = false",
    "team": "min-section-lines = 15\ncalls = false\nlast-edit = false",
    "no markers": "markers = false",
}
SOURCE = "".join(
    f"def {name}(x):\n    a = '{name}'\n    b = 2\n    c = 3\n    return a\n\n\n"
    for name in ("one", "two", "three", "four")
)


class Team:
    """Branches of a.py, each of which passes `check`."""

    def __init__(self, project, settings, source=SOURCE):
        self.project = project
        project.git("init")
        project.write("itemise.toml", settings)
        project.write(".gitattributes", "*.index.md merge=union\n")
        project.itemise("a.py", source.encode() if isinstance(source, str) else source)
        project.commit()

    def branch(self, name, *edits):
        self.project.git("checkout", "-b", name, "main")
        for pattern, new in edits:
            text, found = re.subn(pattern, new, self.project.read("a.py"), count=1)
            assert found
            self.project.write("a.py", text.encode())
        self.project.run("a.py")
        self.project.run("check")
        self.project.commit()

    def merge(self, left, right, *options):
        self.branch("left", *left)
        self.branch("right", *right)
        return self.project.git(*options, "merge", "--no-edit", "left", check=False).returncode


def after(name, code):
    return rf"(?s)def {name}\(.*?return a\n", rf"\g<0>\n\n{code}"


def new_function(name):
    return f"def {name}(y):\n    return '{name}'\n"


EDIT_ONE, EDIT_TWO = ("'one'", "'uno'"), ("'two'", "'dos'")
CLEAN = {
    "neighbours": ([EDIT_ONE], [EDIT_TWO]),
    "one function": ([EDIT_ONE], [("c = 3", "c = 4")]),
    "a rename and an edit": ([("def one", "def first")], [("c = 3", "c = 4")]),
    "a deletion and a new row": (
        [(r"(?s)(# 1.3 [^\n]*\n)?def three.*?return a\n(\s*# end of 1.3\n)?", "")],
        [("def two", f"{new_function('fresh')}\n\ndef two"), ("b = 2", "b = 5")],
    ),
    "a function that both lengthen": (
        [("    b = 2\n", "    b = 2\n" * 7)],
        [("    return a\n", "    d = 4\n" * 6 + "    return a\n")],
    ),
}


@pytest.fixture(params=SET_UPS)
def team(project, request):
    return Team(project, SET_UPS[request.param])


@pytest.mark.slow
@pytest.mark.parametrize("case", CLEAN)
def test_green_branches_give_a_green_merge(project, team, case):
    assert team.merge(*CLEAN[case]) == 0
    assert {code for code, _ in project.findings(status=0)} <= {"merged", "stale-lines"}
    project.run("a.py")
    assert project.findings(status=0) == []
    assert project.numbers("a.py")["two"] == "1.2"


@pytest.mark.parametrize("set_up", ["init", "team"])
def test_a_row_that_a_merge_brings_back_is_a_warning(project, set_up):
    deletion = r"(?s)def two.*?return a\n\n\n", ""
    insertion = "    return a\n", f"    return a\n\n\n{new_function('fresh')}"
    team = Team(project, SET_UPS[set_up], SOURCE.replace("def two", "X = 1\n\n\ndef two"))
    assert team.merge([deletion], [insertion]) == 0
    assert "| 1.2 | two" in project.read("a.py.index.md")
    assert project.findings(status=0) == [("merged", None)]


@pytest.mark.slow
@pytest.mark.parametrize("set_up", ["default", "init", "no markers"])
@pytest.mark.parametrize(("old", "number"), [("'uno'", "1.1"), ("'four'", "1.4")])
def test_an_edit_after_the_merge_is_still_an_error(project, set_up, old, number):
    Team(project, SET_UPS[set_up]).merge([EDIT_ONE], [EDIT_TWO])
    project.edit("a.py", old, "'later'")
    assert ("stale", number) in project.findings(status=1)
    project.commit()
    assert ("stale", number) in project.findings(status=1)


def test_a_number_that_two_branches_took_means_neither(project, team):
    team.branch("third", after("two", new_function("from_third")))
    team.merge(
        [after("one", new_function("from_left"))], [after("three", new_function("from_right"))]
    )
    project.write("NOTES.md", "See a.py#1.5")
    assert ("merged", "1.5") in project.findings(status=0)
    said = project.run("show", "a.py#1.5", status=1).stderr
    assert "from_left" in said and "from_right" in said

    done = project.run("a.py")
    assert done.stdout.split() == ["a.py#1.5", "→", "1.6", "a.py#1.5", "→", "1.7"]
    assert "two branches gave 1.5" in done.stderr
    assert project.findings(status=0) == [("broken-reference", "1.5")]
    project.commit()
    project.git("merge", "--no-edit", "third")
    project.run("check")
    project.run("a.py")
    assert project.numbers("a.py")["from_third"] == "1.8"
    assert "no such section" in project.run("show", "a.py#1.5", status=1).stderr


def test_describing_before_the_run_does_not_hand_the_number_back(project, team):
    team.merge(
        [after("one", new_function("from_left"))], [after("three", new_function("from_right"))]
    )
    project.run("describe", "a.py#from_right", "The right side")
    numbers = project.numbers("a.py")
    is_marked = "# 1.5 " in project.read("a.py")
    assert project.findings(status=0) == [("merged", "1.5")] * is_marked
    project.run("a.py")
    assert project.numbers("a.py") == numbers and "1.5" not in numbers.values()
    assert project.rows("a.py")[numbers["from_right"]].description == "The right side"


def new_class(name):
    return f"class {name.title()}:\n    def go(self):\n        pass\n"


@pytest.mark.slow
@pytest.mark.parametrize("settings", SET_UPS.values(), ids=SET_UPS)
@pytest.mark.parametrize("other", [new_class, new_function])
@pytest.mark.parametrize("own", [new_class, new_function])
def test_two_new_top_level_sections_with_one_number(project, settings, own, other):
    team = Team(
        project, settings, "".join(f"class {name}:\n    x = '{name}'\n\n\n" for name in "ABC")
    )
    assert (
        team.merge(
            [("'A'\n", f"'A'\n\n\n{own('left')}")], [("'C'\n", f"'C'\n\n\n{other('right')}")]
        )
        == 0
    )
    project.run("check")
    project.run("a.py")
    assert [number for number in project.rows("a.py") if "." not in number] == list("15236")


CALLS = [("b = 2", "b = two(x)")], [("return a", "return three(a)")]


@pytest.mark.slow
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("style", ["merge", "diff3", "zdiff3"])
def test_a_conflict_in_markers_alone_is_resolved(project, style, newline):
    team = Team(project, "", SOURCE.replace("\n", newline).encode())
    assert team.merge(*CALLS, "-c", f"merge.conflictStyle={style}")
    assert "resolved 1 merge conflict" in project.run("a.py").stderr
    assert "# 1.1 one() [calls: 1.2, 1.3]" in project.read("a.py")
    assert project.findings(status=0) == []
    project.run("strip", "a.py")
    code = SOURCE.replace("b = 2", "b = two(x)", 1).replace("return a", "return three(a)", 1)
    assert project.read("a.py") == code.replace("\n", newline)


@pytest.mark.parametrize("theirs", [True, False])
def test_a_written_label_outlives_the_conflict(project, theirs):
    sides = [(r"1\.1 one\(\)", "1.1 The first")], CALLS[0]
    assert Team(project, "").merge(*sides[:: 1 if theirs else -1])
    project.run("a.py")
    assert "# 1.1 The first" in project.read("a.py")


def test_of_two_written_labels_one_is_set_aside(project):
    Team(project, "").merge(*([(r"1\.1 one\(\)", f"1.1 Said {side}")] for side in ("A", "B")))
    assert "set aside" in project.run("a.py").stderr
    assert "# 1.1 Said B" in project.read("a.py")
    assert "Label: Said A" in project.read("a.py.index.md")


@pytest.mark.parametrize("autocrlf", ["false", "true"])
def test_a_marker_beside_changed_code_is_resolved_by_the_ancestor(project, autocrlf):
    team = Team(project, "")
    project.git("config", "core.autocrlf", autocrlf)
    assert team.merge([("def one", "def first")], CALLS[1])
    newline = "\r\n" if autocrlf == "true" else "\n"
    project.run("a.py")
    assert f"# 1.1 first() [calls: 1.3]{newline}def first(x):" in project.read("a.py")
    assert project.read("a.py").count("\n") == project.read("a.py").count(newline)


def test_an_edit_made_during_the_merge_is_not_dropped(project):
    assert Team(project, "").merge([("def one", "def first")], CALLS[1])
    project.edit("a.py", "'four'", "'later'")
    before = project.files()
    assert "resolve the conflict" in project.run("a.py", status=1).stderr
    assert project.files() == before


@pytest.mark.parametrize(
    ("base", "left", "right"),
    [
        ("    z = 0\n", "    z = 1\n", "    z = 2\n"),
        ("    # 7.1 Of the law\n", "    # 7.2 Of the law\n", "    # 7.3 Of the law\n"),
        ('    """\n# 1.4 a\n"""\n', '    """\n# 1.4 b\n"""\n', '    """\n# 1.4 c\n"""\n'),
    ],
    ids=["code", "a comment", "a string"],
)
def test_a_conflict_in_the_users_lines_is_left(project, base, left, right):
    team = Team(project, "", SOURCE.replace("    a = 'four'\n", f"    a = 'four'\n{base}"))
    assert team.merge([*CALLS[0], (base, left)], [*CALLS[1], (base, right)])
    before = project.files()
    assert "resolve the conflict" in project.run("a.py", status=1).stderr
    assert project.files() == before
