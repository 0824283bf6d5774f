"""One fault gives one finding, and `itemise` mends it."""

import re

import pytest
from project import BANK

SOURCE, SIDECAR = "bank.py", "bank.py.index.md"
FAULTS = {
    "edit": (SOURCE, r"-= amount", "-= 2 * amount", ("stale", "2.1")),
    "row deleted": (SIDECAR, r"\| 2\.2 .*\n", "", ("missing-row", "2.2")),
    "section deleted": (SOURCE, r"(?s)    # 2\.3 .*end of 2\.3\n", "", ("orphan-row", "2.3")),
    "end marker deleted": (SOURCE, r"    # end of 2\.2\n", "", ("bad-marker", "2.2")),
    "start marker deleted": (SOURCE, r"    # 2\.2 req.*\n", "", ("bad-marker", "2.2")),
    "row doubled": (SIDECAR, r"(\| 2\.2 .*\n)", r"\1\1", ("bad-row", "2.2")),
    "bad date": (SIDECAR, r"(\| 2\.2 .*)25/12/26", r"\1someday", ("bad-row", "2.2")),
    "new function": (SOURCE, r"(# end of 3\.1\n)", r"\1def new():\n    pass\n", ("unmarked", None)),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_one_fault_one_finding(project, fault):
    name, pattern, replacement, finding = FAULTS[fault]
    project.itemise(SOURCE)
    project.write(name, re.sub(pattern, replacement, project.read(name), count=1))
    before = project.files()
    assert project.findings(status=1) == [finding]
    assert project.files() == before
    project.run(SOURCE)
    assert project.findings(status=0) == []


def test_a_finding_names_the_place_the_cause_and_the_cure(project):
    project.itemise(SOURCE)
    project.edit(SOURCE, "-= amount", "-= 2 * amount")
    done = project.run("check", status=1)
    assert done.stdout == (
        "bank.py:15: error stale 2.1: the code has changed since its row was written on 25/12/26: "
        '"withdraw(): Take money out, refusing an overdraft"; run `itemise bank.py`\n'
    )
    assert done.stderr == "1 file checked: 1 error\n"
    assert '"code": "stale"' in project.run("check", "--format", "json", status=1).stdout


@pytest.mark.parametrize(
    ("gone", "code"), [(SIDECAR, "missing-sidecar"), (SOURCE, "orphan-sidecar")]
)
def test_half_of_a_pair(project, gone, code):
    project.itemise(SOURCE)
    (project.folder / gone).unlink()
    assert project.findings(status=1) == [(code, None)]


def test_warnings_fail_only_when_strict(project):
    project.write(SOURCE, BANK)
    assert project.findings(SOURCE, status=0) == [("not-itemised", None)]
    project.run("check", "--strict", SOURCE, status=1)


def test_a_renamed_source_is_named_as_the_cure_for_its_sidecar(project):
    project.itemise(SOURCE)
    project.run("describe", f"{SOURCE}#2.1", "Refuses an overdraft")
    (project.folder / SOURCE).rename(project.folder / "vault.py")
    findings = project.json("check", status=1)["findings"]
    assert {finding["mend"] for finding in findings} == {"itemise vault.py"}
    project.run("vault.py")
    assert project.findings(status=0) == []
