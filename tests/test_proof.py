"""Each check of the proof stops a write that no other check would stop.

The planner makes no such mistake on purpose, so most of these tests plant one in it.
"""

from dataclasses import replace
from itertools import count

import pytest
from project import BANK

import itemise
from itemise.planning import plan

FAILED = "left as it was, since the safety proof failed: "
SCRIPT = "greet() {\n  echo hello \\\n    world\n}\n"


def refusal(project, name="bank.py", source=BANK):
    """The reason that `update` gives, once it is seen to have written nothing."""
    (report,) = itemise.update(project.write(name, source)).files
    assert project.files() == {name: source.encode()}
    assert report.status == "refused"
    return report.messages[0].text.removeprefix(FAILED)


def spoil_lines(monkeypatch, spoil):
    splice = plan.splice

    def careless(*arguments):
        result = splice(*arguments)
        lines = spoil(list(result.text.lines))
        return replace(result, text=replace(result.text, lines=lines))

    monkeypatch.setattr(plan, "splice", careless)


def test_an_added_line_must_be_a_comment(project, monkeypatch):
    spoil_lines(monkeypatch, lambda lines: [x.replace("# end", "pass # end") for x in lines])
    assert refusal(project) == "a marker here would not be a comment"


@pytest.mark.parametrize(("old", "new"), [("end of", "finish"), ("100", "101")])
def test_stripping_must_give_the_original_bytes(project, monkeypatch, old, new):
    spoil_lines(monkeypatch, lambda lines: [line.replace(old, new) for line in lines])
    assert refusal(project) == "stripping the markers would not give the original bytes"


def misplace_an_end(monkeypatch, row):
    """Plan the end of the innermost section under this row, where a comment ends a statement."""
    splice = plan.splice

    def careless(document, outline, sections, *rest):
        sections[-1].end = row
        return splice(document, outline, sections, *rest)

    monkeypatch.setattr(plan, "splice", careless)


def test_the_program_must_stay_the_same(project, monkeypatch):
    misplace_an_end(monkeypatch, 1)
    assert refusal(project, "greet.sh", SCRIPT) == "with markers it would parse differently"


def test_the_program_must_stay_valid(project, monkeypatch):
    misplace_an_end(monkeypatch, 1)
    reason = refusal(project, "total.py", "def total():\n    return 1 + \\\n        2\n")
    assert reason.startswith("with markers it would not be valid")


@pytest.mark.parametrize(
    ("command", "cause"),
    [("update", "without its old markers"), ("strip", "without its markers")],
)
def test_a_marker_that_the_program_depends_on_stays(project, command, cause):
    project.itemise("greet.sh", "greet() {\n  echo hello\n}\necho one\n")
    # The last marker now ends this command, which without it would take in the next line.
    project.edit("greet.sh", "echo one", "echo one \\")
    project.append("greet.sh", "echo two\n")
    before = project.files()
    said = project.run(command, "greet.sh", status=1).stderr
    assert f"{FAILED}{cause} it would parse differently" in said
    assert project.files() == before


def test_a_second_pass_must_leave_the_markers(project, monkeypatch):
    passes = count(10)
    spoil_lines(
        monkeypatch,
        lambda lines: [x.replace("calls: 2.2", f"calls: {next(passes)}") for x in lines],
    )
    assert refusal(project) == "a second pass would move its markers"


def test_a_second_pass_must_leave_the_sidecar(project, monkeypatch):
    passes = count(100)
    monkeypatch.setattr(plan, "retired_numbers", lambda *_: [(next(passes),)])
    assert refusal(project) == "a second pass would change its sidecar"


def test_the_bytes_must_survive_their_encoding(project):
    # Two pairs of bytes stand for this character in cp932, and Python writes the other pair.
    source = b"# coding: cp932\ndef sign():\n    return '\x87\x90'\n"
    project.write("sign.py", source)
    said = project.run("sign.py", status=1).stderr
    assert f"{FAILED}its bytes would change if it were read and written as cp932" in said
    assert project.files() == {"sign.py": source}
