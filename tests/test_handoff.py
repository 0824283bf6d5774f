"""`handoff` and `brief`, in a real repository."""

import re

import pytest
from agents import claude, send
from project import BANK

SOURCE, PAGE = "bank.py", ".itemise/handoff.md"


@pytest.fixture
def bank(project):
    project.git("init")
    project.write("README.md", "A bank\n")
    project.itemise(SOURCE)
    project.commit()
    return project


def observed(project):
    items = re.findall(r"(?m)^- (.*)", project.read(PAGE))
    return [re.sub(r"commit \w+", "commit", item) for item in items]


def test_each_handoff_tells_what_happened_since_the_last(bank):
    bank.edit(SOURCE, "ValueError", "KeyError")
    bank.edit(SOURCE, "<= LIMIT", "< LIMIT")
    bank.edit(SOURCE, "-= amount", "-= 2 * amount")
    bank.run("handoff", "--goal", "Overdrafts", "--next", "Tests", "--blocked", "Review")
    first = bank.bytes(PAGE)
    assert len(observed(bank)) == 3 and "## Observed\n\nTaken from git" in first.decode()

    bank.edit(SOURCE, "< LIMIT", "<= LIMIT")
    bank.edit(SOURCE, "2 * amount", "3 * amount")
    bank.run(SOURCE)
    bank.commit()
    bank.write("fees.py", BANK)
    bank.append("README.md", "More\n")
    bank.run("handoff", "--next", "Ship", days_later=1)
    assert observed(bank) == [
        "commit Work",
        "changed README.md",
        "changed bank.py#2.1 Account.withdraw",
        "added fees.py",
        "restored bank.py#audit",
    ]
    assert "Goal (from 2026-12-25): Overdrafts\nNext: Ship\n\n" in bank.run("brief").stdout
    bank.run("handoff", "--goal", "")
    assert bank.bytes(".itemise/handoffs/0001.md") == first
    assert "Ship" in bank.read(".itemise/handoffs/0002.md")
    assert "Overdrafts" not in bank.read(PAGE)


def test_the_hooks_write_only_if_something_changed(bank):
    def end():
        for name in ("PreCompact", "SessionEnd"):
            assert send(bank, claude(bank, name), "--memory") is None

    assert send(bank, claude(bank, "SessionStart"), "--memory") is None
    end()
    assert not bank.exists(".itemise")
    bank.run("handoff", "--goal", "Overdrafts", "--blocked", "Review")
    bank.commit()
    before = bank.files()
    bank.write("README.md", "A bank\n")
    end()
    assert bank.files() == before
    bank.edit(SOURCE, "ValueError", "KeyError")
    end()
    assert [name for name in bank.files() if "handoffs/" in name] == [".itemise/handoffs/0001.md"]
    context = send(bank, claude(bank, "SessionStart"), "--memory")["additionalContext"]
    assert "Blocked (from 2026-12-25): Review" in context
    assert "Uncommitted:\n- changed bank.py#2.2 Account.require\n" in context
    before = bank.files()
    bank.run(SOURCE)
    end()
    assert bank.bytes(PAGE) == before[PAGE]


def test_after_an_amended_commit_before_the_first_and_with_no_git(project):
    project.write(SOURCE, BANK)
    project.run("handoff", "--goal", "Start")
    assert "Observed" not in project.read(PAGE)
    project.git("init")
    project.run("handoff")
    assert observed(project) == ["added bank.py"]
    project.commit()
    project.run("handoff")
    assert observed(project) == ["commit Work"]
    project.git("commit", "--amend", "-m", "<b>Other</b>")
    project.run("handoff", "--next", "On")
    assert "no earlier handoff's commit is known" in project.read(PAGE)


def test_words_stay_text_and_an_edited_page_is_read(bank):
    text = 'a <b> | *c*\n## Observed\n<!-- itemise {"commit": null, "uncommitted": {}} -->'
    bank.run("handoff", "--goal", text)
    page = bank.read(PAGE).replace("## Observed\n\n", "## Risks\n\nFraud\n\n## Observed\n\n")
    bank.write(PAGE, page.replace("\n", "\r\n").encode("utf-16"))
    assert "nothing new" in bank.run("handoff").stderr
    assert f"Goal: {' '.join(text.split())}\nRisks: Fraud\n" in bank.run("brief").stdout
    assert "the limit is 4,000" in bank.run("handoff", "--next", "x" * 4001, status=2).stderr


def test_the_brief_is_bounded_and_counts_what_it_left_out(bank):
    bank.itemise("many.py", "".join(f"def f{n}():\n    return {n}\n\n\n" for n in range(150)))
    bank.append(
        "many.py.index.md",
        "".join(f"- Decision on 1.{n}: {'Keep it. ' * 12}\n" for n in range(1, 61)),
    )
    bank.run(
        "describe", "--from", "-", stdin="".join(f"many.py#f{n}\tGives {n}\n" for n in range(150))
    )
    bank.commit()
    bank.edit("many.py", "return", "return 1 +")
    bank.run("handoff", "--goal", "word " * 700, "--next", "Test")
    bank.write(".itemise/scope.toml", "oops")
    text = bank.run("brief").stdout
    assert 3400 < len(text) <= 4000
    assert "Next: Test\n" in text and "the end of 1 line (.itemise/handoff.md)" in text
    assert "scope.toml: cannot be read" in text
    for heading, noun, total in (
        ("Accepted decisions", "decisions", 60),
        ("Uncommitted", "uncommitted changes", 150),
        ("Descriptions to review", "descriptions", 150),
    ):
        shown = re.search(rf"{heading}:\n((?:- .*\n)+)", text)[1].count("\n")
        assert f" {total - shown} {noun} (" in text


def test_its_pages_are_no_business_of_the_audit_and_follow_no_link(bank, tmp_path):
    bank.run("handoff", "--goal", "Mend bank.py#9.9")
    assert bank.findings("--strict", status=0) == []
    (bank.folder / ".itemise").rename(tmp_path / "outside")
    (bank.folder / ".itemise").symlink_to(tmp_path / "outside")
    assert "symlink" in bank.run("handoff", "--goal", "Other", status=2).stderr


def test_a_first_session_that_commits_all_its_work_is_recorded(bank):
    send(bank, claude(bank, "SessionStart"), "--memory")
    send(bank, claude(bank, "PreCompact"), "--memory")
    assert not bank.exists(".itemise")
    bank.edit(SOURCE, "ValueError", "KeyError")
    bank.commit()
    send(bank, claude(bank, "SessionStart"), "--memory")
    send(bank, claude(bank, "SessionEnd"), "--memory")
    assert observed(bank) == ["commit Work", "changed bank.py#2.2 Account.require"]


def test_a_page_in_conflict_is_read_by_one_side_and_archived_whole(bank):
    for side in ("left", "right"):
        bank.git("checkout", "-b", side, "main")
        bank.run("handoff", "--goal", f"Go {side}")
        bank.commit()
    bank.git("merge", "left", check=False)
    brief = bank.run("brief").stdout
    assert "Goal: Go right\n" in brief and "merge conflict" in brief and "<<<" not in brief
    bank.run("handoff")
    assert "<<<" not in bank.read(PAGE) and "Go left" in bank.read(".itemise/handoffs/0001.md")


def test_long_words_get_the_room_that_is_left(bank):
    bank.run("handoff", "--goal", "Short", "--next", "word " * 795)
    assert 3400 < len(bank.run("brief").stdout) <= 4000
