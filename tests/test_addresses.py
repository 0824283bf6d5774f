"""A number goes on meaning the same code, and takes its written description along."""

import re

import pytest
from project import BANK, BANK_NUMBERS

NEW = "def fee(amount):\n    return amount / 100\n\n\n"


@pytest.fixture(params=["markers", "no markers"])
def bank(request, project):
    project.write("itemise.toml", f"markers = {str(request.param == 'markers').lower()}")
    project.itemise("bank.py")
    project.run("describe", "bank.py#2.3", "Pays in")
    return project


@pytest.fixture
def marked(project):
    project.itemise("bank.py")
    project.run("describe", "bank.py#2.3", "Pays in")
    return project


def changed_rows(project, **options):
    before = project.rows("bank.py")
    project.run("bank.py", days_later=1, **options)
    after = project.rows("bank.py")
    return sorted(n for n in before.keys() | after.keys() if before.get(n) != after.get(n))


def test_editing_one_function_changes_one_row(bank):
    bank.edit("bank.py", "-= amount\n", "-= amount\n        self.count += 1\n")
    assert changed_rows(bank) == ["2.1"]
    assert bank.rows("bank.py")["2.1"].date == "26/12/26"


@pytest.mark.parametrize("before", ["def transfer", "def audit"])
def test_adding_a_function_changes_no_other_functions_row(bank, before):
    bank.edit("bank.py", before, NEW + before)
    assert set(changed_rows(bank)) - {"3"} == {"3.3"}
    assert bank.numbers("bank.py") == BANK_NUMBERS | {"fee": "3.3"}


def test_a_rename_keeps_number_and_text(bank):
    bank.edit("bank.py", "def deposit", "def credit")
    bank.edit("bank.py", "class Account:", "class Wallet:")
    bank.run("bank.py")
    assert bank.numbers("bank.py")["Wallet.credit"] == "2.3"
    assert bank.rows("bank.py")["2.3"].description == "Pays in"


def test_a_reformat_keeps_everything(bank):
    bank.edit("bank.py", "    ", "\t")
    bank.edit("bank.py", "(self, amount)", "(\n\t\tself,\n\t\tamount,\n\t)")
    bank.run("bank.py")
    assert bank.numbers("bank.py") == BANK_NUMBERS


def test_a_deleted_number_is_never_given_out_again(bank):
    bank.write("bank.py", re.sub(r"(?s)def audit.*LIMIT\n", "", bank.read("bank.py")))
    bank.run("bank.py")
    assert "3.2" not in bank.rows("bank.py")
    bank.append("bank.py", f"\n\n{NEW}")
    bank.run("bank.py")
    assert bank.numbers("bank.py")["fee"] == "3.3"


@pytest.mark.parametrize("pattern", [r"(end of )?\d", r"end of", r"\d", r"2\.3|end of 2$"])
def test_deleted_markers_come_back(marked, pattern):
    before = marked.files()
    marked.write("bank.py", re.sub(rf"(?m)^ *# ({pattern}).*\n", "", marked.read("bank.py")))
    marked.run("bank.py", days_later=1)
    assert marked.bytes("bank.py.index.md") == before["bank.py.index.md"]
    assert marked.read("bank.py").split() == before["bank.py"].decode().split()


def test_reordering_keeps_numbers_and_sorts_rows(marked):
    deposit = marked.cut("bank.py", "2.3")
    marked.edit("bank.py", "    # 2.1 ", f"{deposit}\n    # 2.1 ")
    assert changed_rows(marked) == []
    assert list(marked.rows("bank.py"))[2:5] == ["2.3", "2.1", "2.2"]


def test_a_copy_gets_a_new_number(marked):
    deposit = marked.cut("bank.py", "2.3")
    copy = deposit.replace("def deposit", "def refund")
    marked.edit("bank.py", "# end of 2.2\n", f"# end of 2.2\n\n{copy}\n{deposit}")
    marked.run("bank.py")
    assert marked.numbers("bank.py") == BANK_NUMBERS | {"Account.refund": "2.4"}
    assert marked.rows("bank.py")["2.3"].description == "Pays in"


def test_a_move_to_another_parent_takes_the_text(marked):
    deposit = marked.cut("bank.py", "2.3")
    marked.append("bank.py", f"\n\nclass Safe:\n{deposit}")
    assert marked.run("bank.py").stdout == "bank.py#2.3 → 4.1\n"
    assert marked.rows("bank.py")["4.1"].description == "Pays in"


def test_a_move_to_another_file_takes_the_text(marked):
    marked.write("safe.py", "class Safe:\n" + marked.cut("bank.py", "2.3"))
    assert "went with its code to safe.py" in marked.run("bank.py", "safe.py").stderr
    number = marked.numbers("safe.py")["Safe.deposit"]
    assert marked.rows("safe.py")[number].description == "Pays in"
    assert "Pays in" not in marked.read("bank.py.index.md")
    assert "2.3" not in marked.read("safe.py")


@pytest.mark.parametrize("given", [".", "money/ledger.py"])
def test_a_renamed_file_takes_its_sidecar(bank, given):
    bank.write("money/ledger.py", bank.bytes("bank.py").replace(b"100", b"200"))
    (bank.folder / "bank.py").unlink()
    bank.run(given)
    assert not bank.exists("bank.py.index.md")
    assert bank.rows("money/ledger.py")["2.3"].description == "Pays in"
    assert bank.read("money/ledger.py.index.md").startswith("# Index of ledger.py\n")


def test_cut_save_paste(marked):
    deposit = marked.cut("bank.py", "2.3")
    assert "set aside the text written for 2.3" in marked.run("bank.py").stderr
    assert "2.3" not in marked.rows("bank.py")
    marked.edit("bank.py", "# end of 2.1\n", f"# end of 2.1\n\n{deposit}")
    marked.run("bank.py", days_later=1)
    assert marked.rows("bank.py")["2.3"][:2] == ("Pays in", "25/12/26")
    assert "Set aside" not in marked.read("bank.py.index.md")


def test_set_aside_text_goes_only_with_prune(marked):
    marked.cut("bank.py", "2.3")
    for arguments in ([], ["--renumber"], ["strip"], []):
        marked.run(*arguments, "bank.py")
        assert "Pays in" in marked.read("bank.py.index.md")
    marked.run("--prune", "bank.py")
    assert "Pays in" not in marked.read("bank.py.index.md")


def test_an_ambiguous_match_is_reported_and_the_text_kept(project):
    body = "(x):\n    return x + 1\n\n\n"
    project.write("twins.py", f"def one{body}")
    project.run("--no-markers", "twins.py")
    project.run("describe", "twins.py#one", "Adds one")
    project.write("twins.py", f"def left{body}def right{body}")
    assert "ambiguous" in project.run("--no-markers", "twins.py").stderr
    assert "Adds one" in project.read("twins.py.index.md")
    assert "Adds one" not in [row.description for row in project.rows("twins.py").values()]


def test_renumber_keeps_text_and_dates(bank):
    bank.edit(
        "bank.py", "    def withdraw", "    def open(self):\n        pass\n\n    def withdraw"
    )
    bank.run("bank.py")
    printed = bank.run("--renumber", "bank.py", days_later=1).stdout.splitlines()
    assert printed == [f"bank.py#2.{old} → 2.{old % 4 + 1}" for old in (4, 1, 2, 3)]
    assert bank.rows("bank.py")["2.4"][:2] == ("Pays in", "25/12/26")
    assert bank.findings(status=0) == []


def test_no_markers_leaves_the_source_alone_and_gives_lines(project):
    project.write("bank.py", BANK).chmod(0o444)
    project.run("--no-markers", "bank.py")
    assert project.read("bank.py") == BANK
    assert "| Sum | Lines |" in project.read("bank.py.index.md")
    assert " | 11-14 |\n" in project.read("bank.py.index.md")
    assert project.findings(status=0) == []


def test_a_lost_sidecar_is_rebuilt_with_the_markers_numbers(marked):
    marked.edit("bank.py", "def transfer", NEW + "def transfer")
    marked.run("bank.py")
    (marked.folder / "bank.py.index.md").unlink()
    marked.run("bank.py")
    assert marked.numbers("bank.py") == BANK_NUMBERS | {"fee": "3.3"}


def test_text_follows_code_that_was_edited_on_its_way_to_another_file(marked):
    marked.cut("bank.py", "2.3")
    marked.write("safe.py", "def deposit(safe, amount):\n    safe.balance += amount\n")
    marked.run("bank.py", "safe.py")
    section = marked.sections("safe.py")[1]
    assert (section["description"], section["state"]) == ("Pays in", "review")


def test_the_sidecar_follows_a_change_of_sidecar_dir(bank):
    settings = bank.read("itemise.toml")
    for folder in ("index", "docs/index", "."):
        bank.write("itemise.toml", f'{settings}\nsidecar-dir = "{folder}"')
        bank.run("bank.py")
        assert bank.rows(f"{folder}/bank.py")["2.3"].description == "Pays in"
        assert sum(name.endswith(".index.md") for name in bank.files()) == 1


@pytest.mark.parametrize(("name", "state"), [("Account", "written"), ("Socket", "review")])
def test_text_that_returns_in_another_class_is_to_review(marked, name, state):
    code = re.sub(r"(?m)^ *# .*\n", "", marked.cut("bank.py", "2"))
    marked.run("bank.py")
    marked.append("bank.py", "\n\n" + code.replace("Account", name))
    marked.run("bank.py")
    section = next(s for s in marked.sections("bank.py") if s["name"] == f"{name}.deposit")
    assert (section["description"], section["state"]) == ("Pays in", state)
    assert "Set aside" not in marked.read("bank.py.index.md")


def test_shifted_lines_are_reported_once(project):
    project.write("itemise.toml", "markers = false")
    project.itemise("bank.py")
    project.edit("bank.py", "class Account", "\n\nclass Account")
    assert project.findings(status=0) == [("stale-lines", "2")]


def test_words_in_a_calls_list_are_a_persons(marked):
    marked.edit("bank.py", "# 2.3 deposit()", "# 2.3 deposit() [calls: the database, slow!]")
    marked.edit("bank.py", "+= decimal", "-= decimal")
    marked.run("bank.py")
    assert "[calls: the database, slow!]" in marked.read("bank.py")


def test_an_indented_table_keeps_its_number(project):
    project.itemise("a.toml", "[a]\nx = 1\n\n[b]\ny = 2\n\n[c]\nz = 3\n")
    numbers = project.numbers("a.toml")
    project.edit("a.toml", "[b]\ny", "  [b]\n  y")
    project.run("a.toml")
    assert project.numbers("a.toml") == numbers


@pytest.mark.parametrize("flags", [[], ["--no-markers"]])
def test_a_blank_line_in_a_paragraph_renumbers_no_step(project, flags):
    work = "".join(f"        x{n} = {n}\n" for n in range(12))
    rest = "".join(f"    y{n} = {n}\n" for n in range(40))
    setup = "    a = 1\n    b = 2\n    c = 3\n    d = 4\n"
    project.write("a.py", f"def f():\n    # Read it all\n{setup}    while a:\n{work}\n{rest}")
    project.run(*flags, "a.py")
    rows = project.rows("a.py")
    assert list(rows) == ["1", "1.1", "1.1.1", "1.1.1.1"]
    project.edit("a.py", "d = 4\n", "d = 4\n\n")
    assert {code for code, _ in project.findings(status=0)} <= {"stale-lines"}
    project.run(*flags, "a.py", days_later=1)
    assert project.rows("a.py") == rows


def test_a_paragraph_does_not_take_in_the_next_step_when_a_blank_line_goes(project):
    calls = "".join(f"    prepare({index});\n" for index in range(20))
    source = (
        f"function run() {{\n  // Get ready\n{calls}\n  if (ready) {{\n{calls}  }}\n\n{calls}}}\n"
    )
    project.itemise("run.js", source.replace("\n    p", "\n  p"))
    before = project.rows("run.js")
    assert {"1.1.1", "1.1.2"} <= set(before)
    project.edit("run.js", "// end of 1.1.1\n\n", "// end of 1.1.1\n")
    assert project.findings("--parse", status=0) == []
    project.run("run.js", days_later=1)
    assert project.rows("run.js") == before


def test_a_lost_sidecar_comes_back_the_same_for_groups_under_banners(project):
    rules = "".join(f"// ---- {n} ----\n\n.{n} {{\n  color: red;\n}}\n\n" for n in ("one", "two"))
    project.itemise("site.scss", rules)
    before = project.files()
    (project.folder / "site.scss.index.md").unlink()
    project.run("site.scss")
    assert project.files() == before
