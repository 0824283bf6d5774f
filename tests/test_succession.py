"""Which code a number and its words stay with, when a name changes or comes to be shared."""

import pytest
from project import BANK_NUMBERS

DEPOSIT = """def deposit(self, amount):
        self.balance += decimal.Decimal(amount)
        return self.balance
"""
WIPE = "def wipe(self, folder):\n        shutil.rmtree(folder)\n"


def decide(project, address):
    project.run("note", "add", address, "Keep it so", "--kind", "decision", "--yes")


@pytest.fixture
def bank(project):
    project.itemise("bank.py")
    decide(project, "bank.py#2.3")
    return project


@pytest.mark.parametrize("label", ["deposit", "wipe"])
def test_other_code_between_the_markers_is_a_new_section(bank, label):
    bank.edit("bank.py", DEPOSIT, WIPE)
    bank.edit("bank.py", "2.3 deposit", f"2.3 {label}")
    assert "set aside the text written for 2.3" in bank.run("bank.py").stderr
    assert bank.numbers("bank.py")["Account.wipe"] == "2.4"
    assert bank.findings("--strict", status=1) == [("orphan-note", "2.3")]


def test_a_rename_with_an_edit_keeps_its_decision_until_that_is_confirmed(bank):
    bank.edit("bank.py", "def deposit", "def credit")
    bank.edit("bank.py", "decimal.Decimal(amount)", "amount")
    assert "credit() is taken for the former 2.3" in bank.run("bank.py").stderr
    assert "- Decision on 2.3 credit()" in bank.read("bank.py.index.md")
    assert bank.findings("--strict", status=1) == [("review", "2.3")]
    bank.run("describe", "bank.py#2.3", "--confirm")
    assert bank.findings("--strict", status=0) == []
    assert {s["state"] for s in bank.sections("bank.py")} == {"generated"}


def test_a_written_description_hides_the_evidence_so_it_is_flagged(bank):
    bank.run("describe", "bank.py#2.3", "Pays in")
    bank.edit("bank.py", DEPOSIT, WIPE)
    assert "it may be other code; review" in bank.run("bank.py").stderr
    assert bank.findings("--strict", status=1) == [("review", "2.3")]


def test_renaming_a_function_and_its_parameter_raises_no_doubt(bank):
    bank.edit("bank.py", DEPOSIT, DEPOSIT.replace("deposit", "credit").replace("amount", "cash"))
    bank.run("bank.py")
    assert bank.numbers("bank.py")["Account.credit"] == BANK_NUMBERS["Account.deposit"]
    assert bank.findings("--strict", status=0) == []


CLOSE = "def {}(handle):\n    handle.flush()\n    handle.close()\n"
PARITY = (
    "def {0}(n):\n    return n == 0 or {1}(n - 1)\n\n\ndef {1}(n):\n    return n and {0}(n - 1)\n"
)
RENAMES = {
    "old name in the body": ("a.py", CLOSE, ["close"], ["finish"]),
    "both in the body": ("a.py", CLOSE, ["close"], ["flush"]),
    "new name in the body": ("a.py", CLOSE, ["finish"], ["flush"]),
    "recursive": ("a.py", "def {0}(t):\n    return t.walk + {0}(t.up)\n", ["walk"], ["visit"]),
    "mutual": ("a.py", PARITY, ["even", "odd"], ["is_even", "is_odd"]),
    "under a banner": (
        "a.py",
        "import io\n\n### Files\n\nclass {}(io.File):\n    pass\n",
        ["File"],
        ["Log"],
    ),
    "javascript": ("a.js", "function {}(h) {{\n  h.close();\n}}\n", ["close"], ["finish"]),
    "go": ("a.go", "package a\n\nfunc (t T) {}() {{\n\tt.f.Close()\n}}\n", ["Close"], ["End"]),
}


@pytest.mark.parametrize("case", RENAMES)
def test_a_pure_rename_without_markers_keeps_number_and_description(project, case):
    name, source, old, new = RENAMES[case]
    project.write("itemise.toml", "markers = false")
    project.itemise(name, source.format(*old))
    numbers = list(project.numbers(name).values())
    project.run("describe", f"{name}#{numbers[0]}", "Written")
    project.itemise(name, source.format(*new))
    assert list(project.numbers(name).values()) == numbers
    assert project.rows(name)[numbers[0]].description == "Written"


NAMESAKES = {
    "a.py": (
        "class Tank:\n    @property\n    def level(self):\n        return 1\n",
        "return 1\n",
        "return 2\n\n    @level.setter\n    def level(self, to):\n        self.to = to\n",
        ["1.1", "1.2"],
    ),
    "a.js": (
        "class Tank {\n  get level() {\n    return 1;\n  }\n}\n",
        "get level() {\n    return 1;",
        "set level(to) {\n    this.to = to;\n  }\n\n  get level() {\n    return 2;",
        ["1.2", "1.1"],
    ),
    "A.java": (
        "class Tank {\n  int level(int unit) {\n    return 1;\n  }\n}\n",
        "int level(int unit) {\n    return 1;",
        "int level(Gauge g) {\n    return 0;\n  }\n\n  int level(long unit) {\n    return 2;",
        ["1.2", "1.1"],
    ),
}


@pytest.mark.parametrize("markers", ["true", "false"])
@pytest.mark.parametrize("name", NAMESAKES)
def test_one_edited_as_a_namesake_is_added_keeps_its_notes(project, name, markers):
    source, old, new, numbers = NAMESAKES[name]
    project.write("itemise.toml", f"markers = {markers}")
    project.itemise(name, source)
    decide(project, f"{name}#1.1")
    project.edit(name, old, new)
    project.run(name)
    assert list(project.rows(name))[1:] == numbers
    assert "- Decision on 1.1 level()" in project.read(f"{name}.index.md")
    assert project.findings("--strict", status=0) == []


def test_of_two_classes_with_one_name_the_old_one_is_known_by_its_methods(project):
    source = "if new:\n{}else:\n    class Spec:\n        size = {}\n\n"
    source += "        def f(self):\n            pass\n"
    project.write("itemise.toml", "markers = false")
    project.itemise("a.py", source.format("    pass\n", 1))
    number = project.numbers("a.py")["Spec.f"]
    project.itemise("a.py", source.format("    class Spec:\n        size = 3\n", 2))
    assert project.numbers("a.py")["Spec.f"] == number


def test_git_revert_frees_a_number_unless_the_sidecar_is_kept(project):
    project.git("init")
    project.itemise("bank.py")
    project.commit()
    start = project.git("rev-parse", "HEAD").stdout.strip()

    def add(name):
        project.append("bank.py", f"\n\ndef {name}():\n    return {name!r}\n")
        project.run("bank.py")
        project.commit()
        return project.numbers("bank.py")[name]

    assert add("fee") == "3.3"
    project.git("revert", "--no-edit", "HEAD")
    assert add("tax") == "3.3"
    project.git("revert", "--no-commit", "HEAD")
    project.git("checkout", "HEAD", "--", "*.index.md")
    project.run("bank.py")
    project.commit()
    assert project.git("diff", start, "--", "bank.py").stdout == ""
    assert add("toll") == "3.4"
