"""A user's comment is never taken for a marker, and a pasted marker never for a user's comment."""

import re

import pytest
from project import BANK, BANK_NUMBERS
from test_hook import edited, stop

LINE = "    source.withdraw(amount)\n"
COMMENTS = {
    "lone": f"    # 3.1 withdraw()\n{LINE}",
    "a section's own label": f"    # 3.2 audit()\n{LINE}",
    "closed": f"    # 3.1 withdraw()\n{LINE}    # end of 3.1\n",
}
BARE_COMMENTS = COMMENTS | {
    "closed prose": f"    # 3.2 Take it out\n{LINE}    # end of 3.2\n",
    "section": f"    # 3. SECTION: Main\n{LINE}    # end of 3\n",
    "end": f"{LINE}    # end of 3.1\n",
}


def markers(project, name):
    return re.findall(r"(?m)^ *(?:#|//) ((?:end of )?\d.*)", project.read(name))


@pytest.mark.parametrize("comment", BARE_COMMENTS)
@pytest.mark.parametrize("how", ["--no-markers", "stripped"])
def test_a_file_without_markers_keeps_every_comment(project, how, comment):
    project.write("bank.py", BANK)
    project.run(*[how] * (how != "stripped"), "bank.py")
    project.run("describe", "bank.py#2.3", "Pays in")
    if how == "stripped":
        project.run("strip", "bank.py")
    project.edit("bank.py", LINE, BARE_COMMENTS[comment])
    for commands in (["strip"], ["update", "strip"]):
        for command in commands:
            project.run(command, "bank.py")
        assert project.read("bank.py") == BANK.replace(LINE, BARE_COMMENTS[comment])


def test_with_markers_off_a_comment_that_was_there_first_stays(project):
    project.write("itemise.toml", "markers = false")
    source = "# 1.1 one()\ndef one():\n    return 1\n# end of 1.1\n"
    project.itemise("one.py", source)
    project.run("strip", "one.py")
    assert project.read("one.py") == source


@pytest.mark.parametrize("comment", COMMENTS)
def test_a_marked_file_keeps_a_comment_that_names_a_call(project, comment):
    project.itemise("bank.py")
    project.edit("bank.py", LINE, COMMENTS[comment])
    project.run("bank.py")
    assert project.numbers("bank.py") == BANK_NUMBERS
    assert project.findings("--strict", status=0) == []
    project.run("strip", "bank.py")
    assert project.read("bank.py") == BANK.replace(LINE, COMMENTS[comment])


def test_a_lone_comment_with_the_number_of_a_deleted_section_stays(project):
    project.itemise("bank.py")
    project.cut("bank.py", "2.3")
    project.edit("bank.py", LINE, f"    # 2.3 lower()\n{LINE}")
    project.run("bank.py")
    assert "# 2.3 lower()" in project.read("bank.py")


@pytest.mark.parametrize("name", ["audit", "inspect"])
@pytest.mark.parametrize("given", ["pasted.py", "."])
def test_markers_copied_into_a_short_file_are_replaced(project, given, name):
    project.itemise("bank.py")
    copy = re.search(r"(?s)# 3\.2 .*# end of 3\.2\n", project.read("bank.py"))[0]
    project.write("pasted.py", copy.replace("def audit", f"def {name}"))
    assert project.findings(status=0) == []
    project.run(given)
    top = f"1. SECTION: Functions ({name})"
    assert markers(project, "pasted.py") == [top, f"1.1 {name}()", "end of 1.1", "end of 1"]


def test_strip_removes_pasted_markers_from_a_file_with_no_sidecar(project):
    method = "  // 2.1 open()\n  open() {\n    return 1;\n  }\n  // end of 2.1\n"
    own = "// 4.1 start()\nstart();\n// end of 4.1\n"
    project.write("door.js", f"class Door {{\n{method}}}\n{own}")
    project.run("strip", ".")
    assert markers(project, "door.js") == ["4.1 start()", "end of 4.1"]


def move_audit(project, home, *, markers):
    project.write("itemise.toml", f"min-lines = 20\nmarkers = {str(markers).lower()}")
    project.itemise("bank.py")
    project.run("describe", "bank.py#audit", "Sums them")
    project.run("note", "add", "bank.py#audit", "Never rounds", "--kind", "decision", "--yes")

    def move():
        code = project.cut("bank.py", "3.2") if markers else BANK[BANK.index("def audit") :]
        project.write("bank.py", project.read("bank.py").replace(code, ""))
        project.write(home, code)

    return move


def has_arrived(project):
    sidecar = project.read("short.py.index.md")
    return "| 1.1 | Sums them |" in sidecar and "- Decision on 1.1 audit()" in sidecar


@pytest.mark.parametrize("markers", [True, False])
@pytest.mark.parametrize("how", ["update", "stop hook"])
def test_words_follow_code_into_a_short_file(project, how, markers):
    project.git("init")
    move_audit(project, "short.py", markers=markers)()
    project.write("other.py", "def other():\n    return 1\n")
    if how == "update":
        project.run(".")
    else:
        edited(project, "bank.py")
        stop(project)
    assert has_arrived(project)
    assert "Never rounds" not in project.read("bank.py.index.md")
    assert not project.exists("other.py.index.md")
    assert project.findings("--strict", status=0) == []


@pytest.mark.parametrize("markers", [True, False])
def test_the_watcher_follows_code_into_a_short_file(project, watch, markers):
    move = move_audit(project, "short.py", markers=markers)
    watcher = watch()
    move()
    watcher.until(lambda: has_arrived(project))


def test_a_committed_twin_in_a_short_file_takes_no_words(project):
    project.git("init")
    delete = move_audit(project, "twin.py", markers=False)
    project.write("twin.py", BANK[BANK.index("def audit") :])
    project.commit()
    delete()
    assert "set aside the text written for 3.2" in project.run(".").stderr
    assert not project.exists("twin.py.index.md")
