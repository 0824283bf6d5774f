"""Real branches and real merges, mended by one run."""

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
    assert "bad-row" in {code for code, _ in project.findings(status=1)}

    project.run("bank.py")
    numbers, rows = project.numbers("bank.py"), project.rows("bank.py")
    assert numbers.items() >= BANK_NUMBERS.items()
    assert {numbers["Account.left"], numbers["Account.right"]} == {"2.4", "2.5"}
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
