"""`list`, `show` and the Python API."""

from datetime import date

import pytest
from project import BANK

import itemise

WITHDRAW = '''\
    def withdraw(self, amount):
        """Take money out, refusing an overdraft."""
        self.require(amount)
        self.balance -= amount
'''


def test_list_works_on_a_plain_file_and_writes_nothing(project):
    project.write("bank.py", BANK)
    assert project.run("list", "bank.py").stdout.splitlines() == [
        "bank.py (not itemised)",
        "1 3-5 Imports and constants: decimal, LIMIT",
        "2 8-22 class Account: Holds one customer's balance",
        "2.1 11-14 withdraw(): Take money out, refusing an overdraft",
        "2.2 16-18 require()",
        "2.3 20-22 deposit()",
        "3 25-33 Functions (transfer, audit)",
        "3.1 25-28 transfer(): Move money between accounts",
        "3.2 31-33 audit()",
    ]
    assert len(project.run("list", "--depth", 1).stdout.splitlines()) == 4
    assert project.files() == {"bank.py": BANK.encode()}


def test_list_json(project):
    project.itemise("bank.py")
    (file,) = project.json("list", "bank.py")["files"]
    assert (file["path"], file["language"], file["itemised"]) == ("bank.py", "python", True)
    section = file["sections"][2]
    assert section == {
        "number": "2.1",
        "name": "Account.withdraw",
        "kind": "method",
        "start": 15,
        "end": 18,
        "description": "withdraw(): Take money out, refusing an overdraft",
        "last_edit": "2026-12-25",
        "calls": ["2.2"],
        "label": "withdraw()",
        "state": "generated",
    }
    assert "".join(project.read("bank.py").splitlines(True)[14:18]) == WITHDRAW


@pytest.mark.parametrize(
    "address",
    [
        ["bank.py#2.1"],
        ["bank.py", "2.1"],
        ["bank.py#Account.withdraw"],
        ["bank.py", "withdraw"],
        ["bank.py#withdraw()"],
        ["bank.py#L18"],
        ["bank.py:18"],
        ["bank.py.index.md#2.1"],
        ["Account.withdraw"],
    ],
    ids=" ".join,
)
def test_every_form_of_address(project, address):
    project.itemise("bank.py")
    (section,) = project.json("show", *address)["sections"]
    assert (section["path"], section["number"], section["text"]) == ("bank.py", "2.1", WITHDRAW)


def test_show_prints_lines_calls_and_callers(project):
    project.itemise("bank.py")
    shown = project.run("show", "bank.py", "2.1", "2.2").stdout
    assert shown.startswith(
        "bank.py#2.1 Account.withdraw, lines 15-18\ncalls: 2.2 Account.require\n"
    )
    assert f"\n\n{WITHDRAW}" in shown
    assert "called by: 2.1 Account.withdraw\n" in shown
    wider = project.json("show", "bank.py#2.1", "--context", 1)["sections"][0]
    assert wider["text"] == f"    # 2.1 withdraw() [calls: 2.2]\n{WITHDRAW}\n"


def test_reads_come_from_the_file_as_it_is_now(project):
    project.itemise("bank.py")
    project.edit("bank.py", "LIMIT = 100\n", "LIMIT = 100\nFEE = 1\n")
    project.edit("bank.py", "-= amount", "-= amount + FEE")
    (section,) = project.json("show", "bank.py#2.1")["sections"]
    assert (section["start"], section["text"].split()[-1]) == (16, "FEE")


def test_code_with_no_marker_is_found_by_name(project):
    project.itemise("tiny.js", "const a = 1;\nconst twice = (x) => 2 * x;\n")
    (section,) = project.json("show", "tiny.js#twice")["sections"]
    assert section["number"] is None
    assert section["text"] == "const twice = (x) => 2 * x;\n"


def test_a_bad_address_is_named_and_the_others_are_shown(project):
    project.itemise("bank.py", BANK + "\n\nclass Safe:\n    def deposit(self):\n        pass\n")
    done = project.run("show", "bank.py#9.9", "bank.py#deposit", "no.py#1", "bank.py#2.1", status=1)
    assert WITHDRAW in done.stdout
    missing, ambiguous, no_file = done.stderr.splitlines()
    assert "bank.py#9.9: no such section" in missing
    assert "bank.py#2.3 (Account.deposit), bank.py#4.1 (Safe.deposit)" in ambiguous
    assert "no such file" in no_file


def test_the_api_does_what_the_command_does(project):
    path = project.write("bank.py", BANK)
    assert itemise.update([path]).files[0].sections == 8
    itemise.describe("bank.py#2.1", "Pays out")
    (excerpt,) = itemise.show("bank.py#2.1")
    assert (excerpt.text, excerpt.section.description) == (WITHDRAW, "Pays out")
    assert itemise.list_sections(path).files[0].sections[0].last_edit == date(2026, 12, 25)
    project.edit("bank.py", "-= amount", "-= abs(amount)")
    assert [finding.code for finding in itemise.check().findings] == ["stale"]
    assert [section.number for section in itemise.pending().files[0].sections] == ["2.1"]
    itemise.confirm("bank.py#2.1")
    assert itemise.check().ok
    with pytest.raises(itemise.AddressError, match="no such section"):
        itemise.show("bank.py#7")
    with pytest.raises(itemise.UsageError, match="no such file or folder"):
        itemise.update("nowhere")
    assert itemise.strip(path, force=True).ok
    assert list(project.files()) == ["bank.py"]


def test_every_public_name_exists():
    assert all(getattr(itemise, name) for name in itemise.__all__)
