"""`scope` and `diff --scope`."""

import json

import pytest
from project import BANK

import itemise

SOURCE = "src/bank.py"


@pytest.fixture(params=["itemised", "plain"])
def bank(project, request):
    project.git("init")
    project.write("README.md", "A bank\n")
    project.write("src/other.py", BANK)
    project.write(SOURCE, BANK)
    if request.param == "itemised":
        project.run(SOURCE)
    project.commit()
    return project


def strays(project, *revision):
    done = project.run("diff", *revision, "--scope", "--json", status=None)
    changes = json.loads(done.stdout)["changes"]
    assert done.returncode == bool(changes)
    return [f"{change['change']} {change['name'] or change['path']}" for change in changes]


def test_a_plan_names_the_sections_and_their_callers_and_records_nothing(bank):
    listed = bank.json("scope", "plan", "raise ValueError if over the balance", SOURCE, "-n", 1)
    found = [(section["name"], section["caller_of"]) for section in listed["sections"]]
    assert found == [("Account.require", None), ("Account.withdraw", f"{SOURCE}#2.2")]
    assert "no scope is set" in bank.run("diff", "--scope", status=2).stderr


def test_a_plan_has_the_first_callers_from_other_files(bank):
    (bank.folder / "src/other.py").unlink()
    bank.write("a_guess.py", "def spend(account):\n    account.require(1)\n")
    caller = "def pay_{}():\n    Account().require(1)\n\n\n"
    for sure, unsure in ((2, ["spend"]), (8, [])):
        bank.write(
            "shop.py", "from bank import Account\n" + "".join(map(caller.format, range(sure)))
        )
        listed = bank.json("scope", "plan", "raise ValueError over the balance", SOURCE, "-n", 1)
        assert [(section["name"], section["sure"]) for section in listed["sections"][2:]] == [
            *((f"pay_{index}", True) for index in range(sure)),
            *((name, False) for name in unsure),
        ]


def test_sections_files_and_globs(bank):
    bank.run(
        "scope",
        "set",
        "bank.py",
        "2",
        "bank.py#audit",
        "../tests/",
        "*.sql",
        cwd=bank.folder / "src",
    )
    bank.edit(SOURCE, "ValueError", "KeyError")
    bank.edit(SOURCE, "def audit", "def review")
    bank.edit(SOURCE, '"""Holds one customer\'s balance."""', "def close(self):\n        pass")
    bank.write("tests/deep/test_bank.py", BANK)
    bank.write("src/db/schema.sql", "select 1;\n")
    bank.run("src/other.py")
    bank.write("README.md", "A bank\n")
    assert strays(bank) == []

    bank.edit(SOURCE, "A small bank", "A bank")
    bank.edit(SOURCE, "source.withdraw(amount)", "pass")
    bank.write("schema.sql", "-- Nothing yet\n")
    (bank.folder / "README.md").unlink()
    expected = ["removed README.md", "added schema.sql", f"changed {SOURCE}", "changed transfer"]
    assert strays(bank) == expected
    assert f"changed {SOURCE}#3.1 transfer\n" in bank.run("diff", "--scope", status=1).stdout
    bank.commit()
    assert "also checks what was committed" in bank.run("diff", "--scope").stderr
    assert strays(bank, "HEAD~1") == expected


def test_an_amendment_counts_once_it_is_approved(bank):
    bank.run("scope", "set", f"{SOURCE}#2.1")
    bank.append("README.md", "More\n")
    assert "Missing option '--why'" in bank.run("scope", "amend", "README.md", status=2).stderr
    bank.run("scope", "amend", "README.md", "--why", 'say "so"\n[[allowed]]')
    assert strays(bank) == ["changed README.md"]
    assert bank.json("scope")["proposed"][0]["why"] == 'say "so" [[allowed]]'
    bank.run("scope", "approve")
    assert strays(bank) == []
    assert "nothing has been proposed" in bank.run("scope", "approve", status=1).stderr
    bank.run("scope", "clear")
    assert not bank.exists(".itemise")


@pytest.mark.parametrize("committed", [False, True])
def test_it_keeps_meaning_the_same_code(bank, committed):
    bank.run("scope", "set", f"{SOURCE}#2.2", f"{SOURCE}#2.1")
    bank.run(SOURCE)
    bank.commit()
    bank.cut(SOURCE, "2.1")
    bank.edit(SOURCE, "require", "insist")
    bank.run("--renumber", SOURCE)
    assert strays(bank) == []
    if committed:
        bank.commit()
    bank.edit(SOURCE, "ValueError", "KeyError")
    bank.edit(SOURCE, "return self.balance", "return 0")
    assert bank.numbers(SOURCE)["Account.deposit"] == "2.2"
    assert strays(bank) == ["changed Account.deposit"]


def test_renamed_and_broken_files(bank):
    bank.run("scope", "set", f"{SOURCE}#2.1", "lib/**")
    (bank.folder / "lib").mkdir()
    bank.git("mv", "src/other.py", "lib/other.py")
    bank.write("lib/broken.py", "def (")
    assert strays(bank) == ["changed lib/other.py"]
    bank.append(SOURCE, "def (")
    assert strays(bank) == ["changed lib/other.py", f"changed {SOURCE}"]


def test_what_cannot_be_recorded_or_read(project):
    project.git("init")
    project.write(SOURCE, BANK)
    assert "outside the project" in project.run("scope", "set", "../x.py", status=2).stderr
    assert "no such section" in project.run("scope", "set", f"{SOURCE}#9", status=1).stderr
    project.write(".itemise/scope.toml", b'\xef\xbb\xbf[[allowed]]\r\npath = "src"\r\n')
    assert strays(project) == []
    project.write(".itemise/scope.toml", f'[[allowed]]\npath = "{SOURCE}"\nnumber = 2.1\n')
    assert "number must be in quotes" in project.run("diff", "--scope", status=2).stderr


@pytest.mark.parametrize("committed", [False, True])
def test_a_number_that_is_given_out_again_brings_no_other_code_into_scope(bank, committed):
    bank.run(SOURCE, "src/other.py")
    bank.commit()
    bank.run("scope", "set", f"{SOURCE}#withdraw", f"{SOURCE}#require")
    bank.cut(SOURCE, "2.1")
    bank.edit(SOURCE, "def require", "def insist")
    bank.edit(SOURCE, "ValueError", "KeyError")
    bank.run(SOURCE)
    bank.run("--renumber", SOURCE)
    assert f"{SOURCE}#2.1 Account.insist" in bank.run("scope").stdout
    if committed:
        bank.commit()
    bank.edit(SOURCE, "KeyError", "OSError")
    bank.edit(SOURCE, "return self.balance", "return 0")
    assert strays(bank) == ["changed Account.deposit"]


def test_it_follows_a_renamed_file(bank):
    bank.run("scope", "set", f"{SOURCE}#audit")
    bank.git("mv", SOURCE, "src/money.py")
    assert strays(bank) == ["changed src/money.py"]
    bank.commit()
    bank.edit("src/money.py", "<= LIMIT", "< LIMIT")
    assert strays(bank) == []


def test_names_with_brackets_and_files_yet_to_come(project):
    project.git("init")
    names = ["app/[id]/page.tsx", "Makefile", ".env.example"]
    project.run("scope", "set", *names, "routes/[slug]/**")
    for name in (*names, "routes/[slug]/a.txt", "app/i/page.tsx"):
        project.write(name, "")
    assert strays(project) == ["added app/i/page.tsx"]
    for glob in ("src/*.{ts,tsx}", "!src/gen/**"):
        assert "list what is in it" in project.run("scope", "set", glob, status=2).stderr


@pytest.mark.parametrize("folder", [".", ".."])
def test_the_library_keeps_the_scope_on_its_code_when_it_renumbers(project, monkeypatch, folder):
    project.git("init")
    project.itemise(SOURCE)
    project.run("scope", "set", f"{SOURCE}#audit")
    project.edit(SOURCE, "# 3.1 transfer", "def first():\n    pass\n\n\n# 3.1 transfer")
    project.run(SOURCE)
    monkeypatch.chdir(folder)
    itemise.update(project.folder / SOURCE, renumber=True)
    (allowed,) = project.json("scope")["allowed"]
    assert (allowed["name"], allowed["number"]) == ("audit", "3.3")
