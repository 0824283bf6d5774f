"""`last-edit = false`: an edit of a body changes no sidecar, and fails no check."""

import pytest
from agents import claude, send
from project import BANK, BANK_NUMBERS

import itemise

TEAM = "min-section-lines = 5\ncalls = false\nlast-edit = false\n"
SET_UPS = [TEAM, "last-edit = false", "last-edit = false\nmarkers = false"]
BLOCK = "    if total > 9:\n" + "        total -= 1\n" * 55
REQUIRE = BANK[BANK.index("    def require") : BANK.index("    def deposit")]
TRANSFER = BANK[BANK.index("def transfer") : BANK.index("def audit")].rstrip() + "\n"


@pytest.fixture(params=SET_UPS, ids=["team", "all markers", "no markers"])
def bank(project, request):
    project.write("itemise.toml", request.param)
    project.itemise("bank.py")
    return project


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("-= amount", "-= amount + 1"),
        ("LIMIT = 100", "LIMIT = 100\nFLOOR = 0"),
        ("import decimal", "import decimal\nimport json"),
        ("    return total", f"{BLOCK}    return total"),
        ('balance."""\n', 'balance."""\n\n    balance = 0\n'),
    ],
)
def test_an_edit_of_a_body(bank, old, new):
    before = bank.read("bank.py.index.md")
    assert "Lines" not in before and "25/12/26" not in before
    bank.edit("bank.py", old, new)
    assert bank.findings(status=0) == []
    bank.run("bank.py", days_later=1)
    assert bank.read("bank.py.index.md") == before
    assert bank.findings("--parse", status=0) == []


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("Take money out", "Pay out", "stale"),
        ("def deposit(self, amount)", "def deposit(self, amount, day)", "stale"),
        ("def deposit", "def pay_in", "stale"),
        ("def transfer", "def send", "stale"),
        ("class Account:", "class Ledger:", "stale"),
        ("LIMIT = 100\n", "LIMIT = 100\n\n\ndef fee():\n    return 1\n", "unmarked"),
    ],
)
def test_a_row_that_is_no_longer_true_is_an_error(bank, old, new, code):
    bank.edit("bank.py", old, new)
    assert [found for found, _ in bank.findings(status=1)] == [code]
    bank.run("bank.py")
    assert set(bank.numbers("bank.py").values()) >= set(BANK_NUMBERS.values())
    assert bank.findings(status=0) == []


def test_other_code_in_the_same_place_gets_a_new_number(bank):
    bank.edit("bank.py", TRANSFER, 'def greet(name):\n    """Say hello."""\n    print(name)\n')
    bank.run("bank.py")
    assert bank.numbers("bank.py")["greet"] == "3.3"


def test_a_place_alone_does_not_hand_on_a_number(project):
    project.write("itemise.toml", TEAM)
    project.itemise("a.py", "class A:\n    def size(self):\n        return 1\n")
    project.edit("a.py", "size(self)", "send(self, mail)")
    project.run("a.py")
    assert project.numbers("a.py")["A.send"] == "1.2"


def test_a_deleted_number_is_kept_in_the_row_before_it(project):
    project.write("itemise.toml", TEAM)
    project.itemise("bank.py")
    project.edit("bank.py", REQUIRE, "")
    assert project.findings(status=1) == [("orphan-row", "2.2")]
    project.run("bank.py")
    assert project.rows("bank.py")["2.1"].sum.endswith(" retired 2.2")
    project.run("note", "add", "bank.py#2.1", "Check first")
    assert "0 files updated" in project.run("bank.py").stderr
    project.write("itemise.toml", "")
    project.run("bank.py")
    assert "- Retired numbers: 2.2\n" in project.read("bank.py.index.md")


def test_a_written_description_is_flagged_once(bank):
    bank.run("describe", "bank.py#2.1", "Pays out")
    assert bank.findings(status=0) == []
    bank.edit("bank.py", "-= amount", "-= amount + 1")
    assert bank.findings(status=0) == [("review", "2.1")]
    bank.run("bank.py")
    flagged = bank.read("bank.py.index.md")
    bank.edit("bank.py", "amount + 1", "amount + 2")
    bank.run("bank.py")
    assert bank.read("bank.py.index.md") == flagged
    assert bank.findings(status=0) == [("review", "2.1")]
    bank.run("describe", "bank.py#2.1", "--confirm")
    assert bank.findings(status=0) == []
    bank.edit("bank.py", "amount + 2", "amount + 3")
    assert bank.findings(status=0) == [("review", "2.1")]


def test_a_note_follows_its_code_to_another_file(bank):
    bank.run("note", "add", "bank.py#transfer", "Never negative")
    bank.edit("bank.py", TRANSFER, "")
    bank.write("moves.py", TRANSFER)
    bank.run(".")
    assert "Never negative" in bank.run("show", "moves.py#transfer").stdout
    assert bank.findings(status=0) == []


def test_groups_with_one_label_are_known_by_their_neighbours(bank):
    classes = [f"class {name}:\n    pass\n\n\n" for name in "ABC"]
    bank.itemise("a.py", f"{classes[0]}{classes[1]}X = 1\n\n\n{classes[2]}Y = 2\n")
    bank.write("a.py", f"{classes[0]}W = 0\n\n\n{classes[1]}X = 3\n\n\n{classes[2]}Y = 4\n")
    bank.run("a.py")
    assert list(bank.rows("a.py")) == ["1", "6", "2", "3", "4", "5"]


def test_diff_still_sees_an_edit(bank):
    bank.git("init")
    bank.commit()
    bank.edit("bank.py", "-= amount", "-= amount + 1")
    assert [change["number"] for change in bank.json("diff")["changes"]] == ["2.1"]


def test_the_hook_names_the_callers_of_an_edited_body(bank):
    bank.edit("bank.py", "ValueError", "KeyError")
    strings = {"old_string": "ValueError", "new_string": "KeyError"}
    answer = send(bank, claude(bank, "PostToolUse", "Edit", "bank.py", **strings))
    assert "2.2 Account.require is called by 2.1" in answer["additionalContext"]


def test_the_watcher_adds_only_the_new_row(project, watch):
    project.write("itemise.toml", "min-section-lines = 50\nlast-edit = false")
    project.itemise("bank.py")
    before = project.read("bank.py.index.md")
    watcher = watch()
    project.append("bank.py", "\n\ndef fee():\n    return 1\n")
    watcher.until_said("updated", "bank.py")
    watcher.until(lambda: project.read("bank.py.index.md").startswith(f"{before}| 3.3 | fee()"))


def test_lines_can_be_asked_for(project):
    project.write("itemise.toml", f"{SET_UPS[-1]}\nline-numbers = true")
    project.itemise("bank.py")
    assert "| 11-14 |" in project.read("bank.py.index.md")


def test_a_file_that_has_passed_is_not_parsed_again(project, monkeypatch):
    def parse(*_, **__):
        raise AssertionError("parsed")

    project.write("itemise.toml", TEAM)
    for name in ("updated.py", "checked.py"):
        project.itemise(name)
    project.edit("checked.py", "-= amount", "-= amount + 1")
    assert itemise.check("checked.py").ok and itemise.check(".").ok
    monkeypatch.setattr("itemise.markers.document.parse", parse)
    assert itemise.check(".").ok
    assert len(itemise.check(".", cache=False).refused) == 2
    project.edit("updated.py", "def audit", "def review")
    assert [message.path for message in itemise.check(".").refused] == ["updated.py"]
