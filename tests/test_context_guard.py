"""Taking over files that Context Guard numbered."""

import os
import re

import pytest
from project import BANK, GOLDEN

SOURCE = (GOLDEN / "legacy/rota.py").read_text("utf-8")
SIDECAR = (GOLDEN / "legacy/rota.py.index.md").read_text("utf-8")


def keeps_every_line(before, after):
    remaining = iter(after.splitlines())
    return all(line in remaining for line in before.splitlines())


@pytest.fixture
def rota(project):
    os.utime(project.write("rota.py", SOURCE.encode()), (0, 0))
    project.write("rota.py.index.md", SIDECAR.encode())
    return project


@pytest.mark.parametrize("dates", ["02/05/26", "2/5/2026", "2026-05-02"])
def test_a_plain_run_takes_over_and_changes_nothing_written(rota, dates):
    old = rota.rows("rota.py")
    rota.edit("rota.py.index.md", "02/05/26", dates)
    rota.run("rota.py")
    new, source = rota.rows("rota.py"), rota.read("rota.py")
    assert keeps_every_line(SOURCE, source)
    assert {number: new[number][:2] for number in old} == {n: row[:2] for n, row in old.items()}
    assert all(row.sum for row in new.values())
    assert all(re.search(rf"# end of {re.escape(number)}(\. |\n)", source) for number in new)
    assert rota.numbers("rota.py")["overtime"] == "2.4"
    assert "Keep this table in step with rota.py." in rota.read("rota.py.index.md")
    assert rota.findings(status=0) == []
    assert "1 unchanged" in rota.run("rota.py", days_later=1).stderr


def test_old_addresses_can_be_read_before_the_takeover(rota):
    (section,) = rota.json("show", "rota.py#2.3")["sections"]
    assert section["description"] == "is_free() — checks leave (half | whole days)"
    assert section["text"].startswith("def is_free")
    assert rota.findings(status=0) == []


def test_an_unclosed_step_ends_with_its_block(rota):
    rota.run("rota.py")
    assert "return rota" not in rota.run("show", "rota.py#2.1.2.1").stdout


def test_taken_over_text_is_flagged_and_kept_like_any_other(rota):
    rota.run("rota.py")
    rota.edit("rota.py", "person.leave", "person.holidays")
    rota.run("rota.py")
    assert rota.findings(status=0) == [("review", "2.3")]
    assert "# 2.3 Say whether a person can work a day\n" in rota.read("rota.py")
    rota.run("strip", "rota.py")
    assert "# 0.5 days of leave count as a whole day" in rota.read("rota.py")
    assert "Say whether a person can work a day" in rota.read("rota.py.index.md")


def test_with_no_sidecar_unclosed_comments_need_adopt(project):
    said = project.itemise("plain/rota.py", SOURCE).stderr
    assert "--adopt" in said
    assert keeps_every_line(SOURCE, project.read("plain/rota.py"))
    assert "2.1.2.1" not in project.rows("plain/rota.py")

    project.write("rota.py", SOURCE)
    project.run("--adopt", "rota.py")
    assert keeps_every_line(SOURCE, project.read("rota.py"))
    assert {"1.1", "1.2", "2.1.1", "2.1.2.1", "2.3"} <= project.rows("rota.py").keys()
    assert "0.5" not in project.rows("rota.py")
    assert project.findings(status=0) == []


def test_adopt_still_works_after_a_plain_run(project):
    project.itemise("rota.py", SOURCE)
    project.run("--adopt", "rota.py")
    assert keeps_every_line(SOURCE, project.read("rota.py"))
    assert "2.1.2.1" in project.rows("rota.py")
    assert project.findings(status=0) == []


@pytest.mark.parametrize("command", [[], ["strip"], ["--no-markers"]])
def test_the_off_switch_stops_all_writing(project, command):
    project.git("init")
    project.itemise("src/bank.py")
    project.append("src/bank.py", BANK)
    project.write("CLAUDE.md", "# Rules\r\n\r\nITEMISATION: disabled\r\n")
    before = project.files()
    assert "ITEMISATION: disabled" in project.run(*command, "src").stderr
    assert "ITEMISATION: disabled" in project.run("describe", "src/bank.py#2", "x", status=1).stderr
    assert project.files() == before


def test_prose_about_the_switch_is_not_the_switch(project):
    project.write("CLAUDE.md", "To switch it off, write `ITEMISATION: disabled` here.\n")
    assert "1 file updated" in project.itemise("bank.py").stderr


def test_a_persons_label_is_kept_even_if_it_reads_like_code(project):
    labels = ["for each order", "if in doubt, ask", "Imports"]
    steps = "".join(f"# 1.{n} {x}\nx = {n}\n# end of 1.{n}\n" for n, x in enumerate(labels, 1))
    source = f"# 1. SECTION: Orders\n{steps}# end of 1\n"
    project.itemise("orders.py", source)
    assert project.read("orders.py") == source


def test_strip_sets_every_label_aside(rota):
    rota.run("rota.py")
    rota.run("strip", "rota.py")
    for label in ("Set-up", "Hours in a shift", "Skip people on leave", "Total the hours worked"):
        assert label in rota.read("rota.py.index.md")


def test_a_table_split_by_headings(rota):
    heading = "\n## Planning\n\n| # | Description | Last edit |\n|---|---|---|\n| 2.1 "
    old = rota.rows("rota.py")
    rota.edit("rota.py.index.md", "| 2.1     ", heading)
    rota.run("rota.py")
    assert all(rota.rows("rota.py")[number][:2] == row[:2] for number, row in old.items())
    assert "## Planning" in rota.read("rota.py.index.md")


def test_describing_is_no_takeover(rota):
    rota.run("describe", "rota.py#2.2", "Adds up")
    assert rota.rows("rota.py")["2.2"][:2] == ("Adds up", "02/05/26")
    assert rota.findings(status=0) == []


def test_block_comment_markers_are_read_and_closed_in_kind(project):
    source = "/* 1. SECTION: Tools */\n/* 1.2 Helper */\nfunction h() {\n}\n/* end of 1 */\n"
    project.write(
        "a.js.index.md", "| # | Description | Last edit |\n|-|-|-|\n| 1.2 | Helps | 2/5/26 |\n"
    )
    project.itemise("a.js", source)
    assert project.read("a.js") == source.replace("}\n", "}\n/* end of 1.2 */\n")
    assert project.rows("a.js")["1.2"].description == "Helps"


def test_a_shell_script_with_no_sidecar(project):
    source = (GOLDEN / "legacy/deploy.sh").read_text("utf-8")
    project.write("deploy.sh", source)
    project.run("--adopt", "deploy.sh")
    assert keeps_every_line(source, project.read("deploy.sh"))
    assert {"1.1", "2.1", "2.1.1", "2.2"} <= project.rows("deploy.sh").keys()
    assert "# 2. Tell the team\nSTEPS\n# end of 2.2\n" in project.read("deploy.sh")
