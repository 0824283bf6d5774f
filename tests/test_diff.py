"""`itemise diff`, in real repositories."""

import pytest
from project import BANK

import itemise

SOURCE = "bank.py"


@pytest.fixture(params=["plain", "markers", "no markers"])
def bank(project, request):
    project.git("init")
    project.write(SOURCE, BANK)
    if request.param != "plain":
        project.run(SOURCE, *["--no-markers"] * (request.param == "no markers"))
    project.commit()
    return project


def changes(project, *arguments, **options):
    found = project.json("diff", *arguments, **options)["changes"]
    return [(c["change"], c["number"], c["name"], c["called_by"]) for c in found]


def test_added_changed_and_removed(bank):
    bank.edit(SOURCE, "ValueError(amount)", "KeyError(amount)")
    bank.edit(SOURCE, "def audit(accounts):\n", "")
    bank.edit(SOURCE, "    total = sum(account.balance for account in accounts)\n", "")
    bank.edit(SOURCE, "    return total <= LIMIT\n", "")
    bank.append(SOURCE, "\n\nclass Vault:\n    locked = True\n")
    before = bank.files()
    assert sorted(changes(bank)) == [
        ("added", "4", "Vault", []),
        ("changed", "2.2", "Account.require", ["2.1"]),
        ("removed", "3.2", "audit", []),
    ]
    assert bank.files() == before
    line = "changed bank.py#2.2 Account.require; called by 2.1 Account.withdraw"
    assert line in bank.run("diff").stdout.splitlines()
    row = "| changed | `bank.py#2.2` | Account.require | 2.1 Account.withdraw |"
    assert row in bank.run("diff", "--format", "markdown").stdout.splitlines()


@pytest.mark.parametrize("words", [["update"], ["update", "--renumber"], ["strip"]])
def test_markers_alone_are_no_change(bank, words):
    bank.run(*words, SOURCE)
    assert changes(bank) == []


def test_line_endings_and_blank_lines_are_no_change(bank):
    bank.write(SOURCE, bank.bytes(SOURCE).replace(b"\n\n", b"\n\n\n").replace(b"\n", b"\r\n"))
    assert changes(bank) == []


def test_a_revision_a_rename_and_paths(bank):
    bank.edit(SOURCE, "<= LIMIT", "< LIMIT")
    bank.git("mv", SOURCE, "vault.py")
    bank.write("lib/new.py", "def new():\n    pass\n")
    bank.commit()
    assert changes(bank) == []
    assert changes(bank, "HEAD~", "vault.py") == [("changed", "3.2", "audit", [])]
    assert changes(bank, "HEAD~", ".", cwd=bank.folder / "lib") == [("added", "1.1", "new", [])]
    assert [change.name for change in itemise.diff("HEAD~").changes] == ["new", "audit"]


def test_a_deleted_file_loses_every_section(bank):
    (bank.folder / SOURCE).unlink()
    assert {change for change, *_ in changes(bank)} == {"removed"}


def test_a_broken_file_does_not_stop_the_rest(bank):
    bank.append(SOURCE, "def (")
    bank.write("new.py", "def new():\n    pass\n")
    assert changes(bank, status=1) == [("added", "1.1", "new", [])]
    (refusal,) = bank.json("diff", status=1)["refused"]
    assert refusal["path"] == SOURCE and "syntax error" in refusal["text"]


def test_what_cannot_be_compared(project):
    assert "not in a repository" in project.run("diff", status=2).stderr
    project.git("init")
    assert "no such commit" in project.run("diff", "--", "--output=x", status=2).stderr
    project.write("new.py", "def new():\n    pass\n")
    assert changes(project) == [("added", "1.1", "new", [])]


def test_a_renamed_function_names_the_callers_that_it_has_left_behind(bank):
    bank.edit(SOURCE, "def require", "def insist")
    assert changes(bank) == [("changed", "2.2", "Account.insist", ["2.1"])]


def test_a_file_moved_out_of_sight_is_removed_and_one_in_its_place_is_new(bank):
    bank.git("mv", SOURCE, "bank.txt")
    assert {change for change, *_ in changes(bank)} == {"removed"}
    bank.git("mv", "bank.txt", "vault.py")
    bank.write(SOURCE, "def new():\n    pass\n")
    assert [(change, name) for change, _, name, _ in changes(bank)] == [("added", "new")]


def test_a_mistyped_path_and_a_corrupt_sidecar(bank):
    assert "no such file" in bank.run("diff", "HEAD", "bnak.py", status=2).stderr
    bank.write(f"{SOURCE}.index.md", "Junk")
    bank.edit(SOURCE, "<= LIMIT", "< LIMIT")
    assert changes(bank) == [("changed", "3.2", "audit", [])]
