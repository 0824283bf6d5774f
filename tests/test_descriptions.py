"""Generated, written and to-review descriptions, and the `describe` command."""

import json
import shlex
import sys

import pytest
from project import BANK

SIDECAR = "bank.py.index.md"
GENERATED = "withdraw(): Take money out, refusing an overdraft"
LONG = "\n\ndef settle(x):\n" + "    x += 1\n" * 50 + "    return '$(touch owned) `touch owned`'\n"


@pytest.fixture
def bank(project):
    project.itemise("bank.py", BANK + LONG)
    return project


def described(project, number):
    section = next(s for s in project.sections("bank.py") if s["number"] == number)
    return section["description"], section["state"]


def python(code):
    return shlex.join([sys.executable, "-c", code])


def test_a_generated_description_follows_the_code(bank):
    bank.edit("bank.py", "Take money out, refusing an overdraft", "Pay out")
    bank.run("bank.py")
    assert described(bank, "2.1") == ("withdraw(): Pay out", "generated")


def test_a_long_section_with_no_prose_is_blank(bank):
    assert bank.rows("bank.py")["3.3"].description == "settle(): _(blank, fill on first edit)_"


def test_an_edit_in_the_table_counts_as_written(bank):
    bank.edit(SIDECAR, GENERATED, "Pays *out*, see [terms](terms.md)")
    bank.run("bank.py")
    bank.edit("bank.py", "Take money out", "Debit")
    bank.run("bank.py")
    assert bank.rows("bank.py")["2.1"].description == "Pays *out*, see [terms](terms.md)"


def test_a_cell_and_its_code_edited_together_are_written(bank):
    bank.edit(SIDECAR, GENERATED, "Pays out double")
    bank.edit("bank.py", "-= amount", "-= 2 * amount")
    bank.run("bank.py")
    assert described(bank, "2.1") == ("Pays out double", "written")


def test_emptying_a_cell_brings_back_the_generated_text(bank):
    bank.run("describe", "bank.py#2.1", "Pays out")
    bank.edit(SIDECAR, "Pays out", "")
    bank.run("bank.py")
    assert described(bank, "2.1") == (GENERATED, "generated")


@pytest.mark.parametrize("cure", [["--confirm"], ["Pays out double"]])
def test_review_lasts_until_a_person_ends_it(bank, cure):
    bank.run("describe", "bank.py", "2.1", "Pays out")
    bank.edit("bank.py", "-= amount", "-= 2 * amount")
    for arguments in ([], [], ["--renumber"], ["strip"], []):
        bank.run(*arguments, "bank.py")
        assert described(bank, "2.1") == ("Pays out", "review")
    assert bank.findings(status=0) == [("review", "2.1")]
    bank.run("describe", "bank.py#2.1", *cure)
    assert described(bank, "2.1")[1] == "written"
    assert bank.findings(status=0) == []


def test_describing_one_section_does_not_vouch_for_another(bank):
    bank.run("describe", "bank.py#2.1", "Pays out")
    bank.edit("bank.py", "-= amount", "-= 2 * amount")
    source = bank.bytes("bank.py")
    bank.run("describe", "bank.py#2.2", "Raises if short")
    assert described(bank, "2.1") == ("Pays out", "review")
    assert bank.bytes("bank.py") == source


def test_pending_lists_blank_and_review_rows_and_can_be_fed_back(bank):
    bank.run("describe", "bank.py#2.1", "Pays out")
    bank.edit("bank.py", "-= amount", "-= 2 * amount")
    assert "withdraw() (to review: Pays out)" in bank.run("describe", "--pending").stdout
    pending = bank.json("describe", "--pending")
    states = {section["number"]: section["state"] for section in pending["sections"]}
    assert states == {"2.1": "review", "3": "blank", "3.3": "blank"}
    pending["sections"][2]["description"] = "Counts up"
    bank.run("describe", "--from", "-", stdin=json.dumps(pending))
    assert described(bank, "3.3") == ("Counts up", "written")
    assert described(bank, "2.1") == ("Pays out", "review")


@pytest.mark.parametrize(
    "batch",
    [
        b"bank.py#2.1\tPays out\nbank.py#audit\tSums \xc3\xa9\n",
        "Address\tDescription\r\nbank.py#2.1\tPays out\r\n\r\nbank.py#3.2\tSums é".encode("utf-16"),
        'bank.py#2.1 Pays out\nbank.py\t3.2\t"Sums é"\n'.encode("utf-8-sig"),
        '{"bank.py#2.1": "Pays out", "bank.py#3.2": "Sums é"}'.encode(),
    ],
    ids=["tabs", "spreadsheet", "typed", "json"],
)
def test_a_batch_from_a_file(bank, batch):
    bank.write("batch.txt", batch)
    assert bank.run("describe", "--from", "batch.txt").stderr == "2 descriptions written\n"
    assert (described(bank, "2.1")[0], described(bank, "3.2")[0]) == ("Pays out", "Sums é")


def test_a_bad_address_in_a_batch_does_not_stop_the_rest(bank):
    done = bank.run("describe", "--from", "-", stdin="bank.py#9\tNo\nbank.py#2.1\tYes\n", status=1)
    assert "bank.py#9: no such section" in done.stderr
    assert described(bank, "2.1")[0] == "Yes"


def test_a_program_describes_the_pending_sections(bank):
    command = python("import sys; print(len(sys.stdin.readlines()), 'lines | <b>'); print('more')")
    assert bank.run("describe", "--with", command).stderr == "2 descriptions written\n"
    assert described(bank, "3.3") == ("52 lines | <b>", "written")
    assert not bank.exists("owned")
    assert bank.run("describe", "--pending").stdout == ""


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("import time; time.sleep(600)", "timed out after 2 s"),
        ("print('half'); raise SystemExit('no model')", "exited with 1: no model"),
        ("pass", "answer was empty or too long"),
    ],
)
def test_a_failing_program_stores_nothing(bank, code, said):
    before = bank.files()
    assert said in bank.run("describe", "--with", python(code), "--timeout", 2, status=1).stderr
    assert bank.files() == before


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["bank.py#2.1"], 2, "ADDRESS and its TEXT"),
        (["bank.py#2.1", " "], 2, "is empty"),
        (["bank.py#2.1", "--confirm"], 1, "no written description"),
        (["bank.py#9", "Text"], 1, "no such section"),
        (["--with", "no-such-program"], 2, "no such program"),
    ],
)
def test_wrong_requests(bank, arguments, status, said):
    assert said in bank.run("describe", *arguments, status=status).stderr


def test_a_batch_does_not_vouch_for_code_that_changed_after_it_was_listed(bank):
    pending = bank.json("describe", "--pending")
    pending["sections"][-1]["description"] = "Counts up"
    bank.edit("bank.py", "x += 1", "x -= 1")
    done = bank.run("describe", "--from", "-", stdin=json.dumps(pending), status=1)
    assert "changed while it was being described" in done.stderr
