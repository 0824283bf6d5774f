"""`itemise diff`, in real repositories."""

import os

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


SHOP = "from bank import audit, transfer\n\n\ndef pay(a, b):\n    transfer(a, b, 1)\n"


def callers(project, *arguments):
    found = project.json("diff", *arguments)["changes"]
    return {c["name"]: [f"{k['address']} {k['name']}" for k in c["callers"]] for c in found}


@pytest.fixture
def shop(project):
    project.git("init")
    project.itemise(SOURCE)
    project.write("shop.py", SHOP)
    project.commit()
    return project


def test_ranges_take_no_notice_of_the_working_tree(shop):
    shop.git("checkout", "-b", "topic")
    shop.edit(SOURCE, "target.deposit(amount)", "target.deposit(+amount)")
    shop.git("mv", "shop.py", "store.py")
    shop.commit()
    shop.git("checkout", "main")
    shop.edit(SOURCE, "<= LIMIT", "< LIMIT")
    shop.commit()
    shop.write("untracked.py", SHOP)
    shop.append(SOURCE, "def (")
    assert callers(shop, "...topic") == {"transfer": ["store.py#2.1 pay"]}
    assert callers(shop, "topic...") == {"audit": []}
    assert list(callers(shop, "main..topic", SOURCE)) == ["transfer", "audit"]
    (moved,) = shop.json("diff", "main...topic", "store.py")["skipped"]
    assert moved["text"] == "was renamed from shop.py, but no section differs"
    shop.write("lib/empty.txt", "")
    assert changes(shop, "../untracked.py", cwd=shop.folder / "lib")[-1][2] == "pay"
    assert "tpoic: no such commit" in shop.run("diff", "main..tpoic", status=2).stderr
    assert "takes one commit" in shop.run("diff", "..topic", "--scope", status=2).stderr
    shop.git("checkout", "--orphan", "apart")
    shop.commit()
    assert "no merge base" in shop.run("diff", "main...", status=2).stderr


def test_only_those_that_still_use_a_lost_name_are_its_callers(shop):
    shop.write("mended.py", SHOP)
    shop.commit()
    shop.edit(SOURCE, "def transfer", "def wire")
    shop.edit("mended.py", "transfer", "wire")
    shop.cut(SOURCE, "3.2")
    found = callers(shop, SOURCE)
    assert found["wire"] == ["shop.py#2.1 pay"]
    assert found["audit"] == ["mended.py#1 top level", "shop.py#1 top level"]
    assert "(was transfer); old name still called by shop.py#2.1 pay" in shop.run("diff").stdout
    shop.write("books.py", BANK[BANK.index("def audit") :])
    for name in ("shop.py", "mended.py"):
        shop.edit(name, "from bank import audit,", "from books import audit\nfrom bank import")
    assert callers(shop, SOURCE)["audit"] == []


def test_the_callers_in_a_deleted_file_and_in_a_shell_script(shop):
    script = "greet() {\n  echo\n}\n\nmended() {\n  greet\n}\n\nbroken() {\n  greet\n}\n"
    shop.write("run.sh", script)
    shop.commit()
    shop.write("run.sh", script[script.index("mended") :].replace("greet", "echo", 1))
    (shop.folder / SOURCE).unlink()
    printed = shop.run("diff").stdout
    assert " transfer; still called by shop.py#2.1 pay\n" in printed
    assert " greet; still called by 1.2 broken (other files were not searched)\n" in printed


def test_a_patch_has_each_line_once_and_no_marker(bank):
    old = bank.read(SOURCE).splitlines()
    bank.edit(SOURCE, "A small bank", "A bank")
    bank.edit(SOURCE, "one customer's", "a")
    bank.edit(SOURCE, "ValueError", "KeyError")
    bank.append(SOURCE, "\n\nclass Vault:\n    def lock(self):\n\n        return 1\n")
    bank.run(SOURCE)
    versions = {"-": old, "+": bank.read(SOURCE).splitlines()}
    found = bank.json("diff", "--patch")["changes"]
    assert {c["name"]: [p["sign"] + p["text"].strip() for p in c["patch"]] for c in found} == {
        "": ['-"""A small bank."""', '+"""A bank."""'],
        "Account": ['-"""Holds one customer\'s balance."""', '+"""Holds a balance."""'],
        "Account.require": ["-raise ValueError(amount)", "+raise KeyError(amount)"],
        "Vault": ["+class Vault:"],
        "Vault.lock": ["+def lock(self):", "+return 1"],
    }
    lines = [line for change in found for line in change["patch"]]
    assert all(versions[line["sign"]][line["line"] - 1] == line["text"] for line in lines)
    last = f"+{lines[-1]['line']}         return 1\n"
    assert bank.run("diff", "--patch").stdout.endswith(last)
    assert bank.run("diff", "--patch", "--format", "markdown").stdout.endswith(f"{last}```\n")


def test_a_step_is_named_as_it_is_written(project):
    project.git("init")
    body = "    a = 1\n" * 45 + "    for key in sorted(env):\n" + "        b = 1\n" * 11
    project.write("env.py", f"def load(env):\n{body}")
    project.commit()
    project.edit("env.py", "b = 1", "b = 2")
    assert [name for _, _, name, _ in changes(project)] == ["load.for key in sorted(env)"]


def test_the_files_that_have_no_sections_are_named(shop):
    shop.write("itemise.toml", 'exclude = ["old/"]')
    for name in ("touched.png", "logo.png", "gone.txt"):
        shop.write(name, b"\0" + name.encode())
    shop.commit()
    os.utime(shop.folder / "touched.png", (1, 1))
    (shop.folder / "gone.txt").unlink()
    shop.write("logo.png", b"\0\1")
    shop.write("old/a.py", "a = 1\n")
    shop.write("made.py", "# Generated by a tool. DO NOT EDIT.\na = 1\n")
    shop.run("describe", f"{SOURCE}#2.1", "Pays out")
    expected = [
        "gone.txt: was removed, but is not in a supported language",
        "logo.png: has changed, but is not in a supported language",
        "made.py: was added, but says that it is generated",
        "old/a.py: was added, but is in a folder that is excluded by the settings",
        "no section has changed",
    ]
    assert shop.run("diff").stderr.splitlines() == expected
    shop.commit()
    assert shop.run("diff", "HEAD~..").stderr.splitlines() == expected
