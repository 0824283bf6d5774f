"""One fault gives one finding, and `itemise` mends it."""

import json
import os
import re
import shutil
import textwrap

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


def test_a_yaml_key_that_is_indented_under_its_sibling_has_moved(project):
    values = "".join(f"    key{n}: {n}\n" for n in range(40))
    project.itemise("jobs.yaml", f"jobs:\n  build:\n{values}  test:\n{values}  ship:\n{values}")
    above, moved, below = re.split(r"(?s)(  # 1\.2 .*end of 1\.2\n)", project.read("jobs.yaml"))
    project.write("jobs.yaml", above + textwrap.indent(moved, "  ") + below)
    assert project.findings(status=1) == [("bad-marker", "1.2")]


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
    assert "warning not-itemised" in project.run("check", "--strict", SOURCE, status=1).stdout


def test_a_renamed_source_is_named_as_the_cure_for_its_sidecar(project):
    project.itemise(SOURCE)
    project.run("describe", f"{SOURCE}#2.1", "Refuses an overdraft")
    (project.folder / SOURCE).rename(project.folder / "vault.py")
    findings = project.json("check", status=1)["findings"]
    assert {finding["mend"] for finding in findings} == {"itemise vault.py"}
    project.run("vault.py")
    assert project.findings(status=0) == []


@pytest.fixture
def faulty(project):
    project.itemise(SOURCE)
    project.run("describe", f"{SOURCE}#2.3", "Adds to the balance")
    project.edit(SOURCE, "+= decimal", "+= 2 * decimal")
    project.run(SOURCE)
    project.edit(SOURCE, "-= amount", "-= 2 * amount")
    return project


def test_select_and_ignore(faulty):
    stale, review = ("stale", "2.1"), ("review", "2.3")
    assert faulty.findings("--select", "stale, review", status=1) == [stale, review]
    assert faulty.findings("--select", "review", status=0) == [review]
    assert faulty.findings("--ignore", "review", status=1) == [stale]
    faulty.write("itemise.toml", 'ignore = ["stale"]')
    assert faulty.findings(status=0) == [review]
    assert faulty.findings("--select", "stale", status=1) == [stale]
    assert "did you mean 'stale'" in faulty.run("check", "--ignore", "stael", status=2).stderr


@pytest.mark.parametrize("content", [b"\0\x01\x02", b"Nothing but prose\n", b""])
def test_a_corrupt_sidecar_is_one_finding_and_the_audit_goes_on(faulty, content):
    faulty.itemise("abacus.py")
    faulty.write("abacus.py.index.md", content)
    assert faulty.findings(status=1) == [("bad-row", None), ("stale", "2.1"), ("review", "2.3")]


def test_the_verdict_is_the_same_in_every_kind_of_checkout(faulty, tmp_path, monkeypatch):
    faulty.git("init")
    faulty.commit()
    faulty.write("more.txt", "A later commit")
    faulty.commit()
    verdict = faulty.json("check", status=1)
    origin = faulty.folder.as_uri()
    faulty.git("clone", "--depth=1", origin, tmp_path / "shallow")
    faulty.git("clone", "--config", "core.autocrlf=true", origin, tmp_path / "crlf")
    assert b"\r\n" in (tmp_path / "crlf" / SIDECAR).read_bytes()
    faulty.git("worktree", "add", tmp_path / "worktree")
    faulty.git("archive", "-o", tmp_path / "archive.zip", "HEAD")
    shutil.unpack_archive(tmp_path / "archive.zip", tmp_path / "archive")
    zones = ("Pacific/Kiritimati", "Etc/GMT+12", "UTC", "Asia/Kathmandu")
    for name, zone in zip(("shallow", "crlf", "worktree", "archive"), zones, strict=True):
        monkeypatch.setenv("TZ", zone)
        assert faulty.json("check", status=1, cwd=tmp_path / name, days_later=400) == verdict
    outside = faulty.json("check", "project", status=1, cwd=tmp_path)
    assert json.dumps(outside).replace("project/", "") == json.dumps(verdict)


def test_a_touch_and_a_rebase_are_no_faults(project):
    project.git("init")
    project.itemise(SOURCE)
    project.commit()
    for branch, old in (("topic", "-= amount"), ("other", "<= LIMIT")):
        project.git("checkout", "-b", branch, "main")
        project.edit(SOURCE, old, f"{old} + 1")
        project.run(SOURCE, days_later=3)
        project.commit()
    project.git("rebase", "--ignore-date", "topic")
    os.utime(project.folder / SOURCE, (2**32, 2**32))
    assert project.findings("--strict", status=0) == []


def test_references_in_markdown(project):
    project.itemise("src/bank.py")
    project.write(
        "docs/guide.md",
        """\
        Fine: `src/bank.py#2.1`, bank.py#3.2, [a link](../src/bank.py#2), and next.js#123.
        Not ours: https://example.com/bank.py#9.9, page.html#1.2, and bank.py#L9.
        Broken: `src/bank.py#2.9`.
        Gone: src/vault.py#1.1.
        """,
    )
    found = project.json("check")["findings"]
    assert [(f["code"], f["path"], f["line"], f["number"]) for f in found] == [
        ("broken-reference", "docs/guide.md", 3, "2.9"),
        ("broken-reference", "docs/guide.md", 4, "1.1"),
    ]


@pytest.mark.parametrize(
    "block",
    [
        "````md\n```\n{}\n```\n````",
        "````md\n```sh\n{}\n````",
        "```\n~~~\n{}\n```",
        "> ```\n> {}\n> ```",
        "- ```\n  {}\n  ```",
        "<details>\n```\n{}\n```\n</details>",
        "```inline``` code\n\n    {}",
    ],
)
def test_a_missing_file_is_an_example_only_in_a_block_of_code(project, block):
    text = block.format("example.py#1.1") + "\n\nSee gone.py#2.2.\n"
    project.write("notes.md", text.replace("\n", "\r\n").encode())
    assert project.findings(status=0) == [("broken-reference", "2.2")]


def test_punctuation_beside_a_reference_is_not_part_of_it(project):
    project.itemise(SOURCE)
    forms = ["“{}”", "—{}", "@{}", "~~{}~~", "{{{}}}", "bank.py#2/{}", "見る{}を", "_{}_", "see:{}"]
    for number, broken in (("2.1", []), ("2.9", [("broken-reference", "2.9")] * len(forms))):
        project.write("notes.md", "\n".join(form.format(f"bank.py#{number}") for form in forms))
        assert project.findings(status=0) == broken


def test_a_script_named_like_a_command_is_mended_as_a_path(project):
    project.write("init", "#!/bin/sh\nrun() {\n  echo 1\n}\n")
    project.run("./init")
    project.edit("init", "echo 1", "echo 2")
    assert project.json("check", status=1)["findings"][0]["mend"] == "itemise ./init"


def test_the_folder_of_sidecars_stands_for_their_sources(project):
    project.write("itemise.toml", 'sidecar-dir = ".itemise"')
    project.itemise("src/bank.py")
    project.edit("src/bank.py", "-= amount", "-= 2 * amount")
    assert project.findings(".itemise", status=1) == [("stale", "2.1")]


def test_a_report_never_replaces_a_sidecar(faulty):
    before = faulty.files()
    assert "is for sidecars" in faulty.run("check", "--output", SIDECAR, status=2).stderr
    assert faulty.files() == before


def test_a_go_function_keeps_its_number_when_it_touches_its_neighbour(project):
    project.itemise("a.go", 'package p\n\nimport "os"\n\nfunc A() {\n\tos.Exit(1)\n}\n')
    before = project.rows("a.go")
    project.edit("a.go", "// end of 1\n\n", "// end of 1\n")
    project.run("a.go", days_later=1)
    assert project.rows("a.go") == before


class TestWithoutMarkers:
    @pytest.fixture(autouse=True)
    def bank(self, project):
        project.write("itemise.toml", "markers = false")
        project.itemise(SOURCE, BANK.replace("    def require", "    # Raises.\n    def require"))

    def test_a_blank_line_under_a_comment_is_no_edit(self, project):
        project.run("describe", f"{SOURCE}#2.2", "Mine")
        project.edit(SOURCE, "# Raises.\n", "# Raises.\n\n")
        assert project.findings("--ignore=stale-lines", status=0) == []
        project.run(SOURCE)
        assert project.findings(status=0) == []

    @pytest.mark.parametrize(
        ("line", "number"), [("class Account", "2"), ("    def deposit", "2.3"), ("import d", "1")]
    )
    def test_a_new_comment_is_one(self, project, line, number):
        project.edit(SOURCE, line, f"{' ' * (line[0] == ' ') * 4}# Some new words\n{line}")
        assert project.findings(status=1) == [("stale", number)]

    def test_a_corrupt_sidecar_is_found(self, project):
        project.write(SIDECAR, project.bytes(SIDECAR)[:60])
        assert project.findings(status=1) == [("bad-row", None)]

    def test_markers_that_are_not_kept_up_are_not_judged(self, project):
        project.run("--markers", SOURCE)
        project.edit(SOURCE, "    # end of 2.1\n", "")
        project.run(SOURCE)
        assert project.findings(status=0) == []
