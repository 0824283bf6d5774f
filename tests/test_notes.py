"""Notes: their commands, and all that they must live through."""

import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from project import BANK, COMMAND
from sizes import sizes

import itemise
from itemise.memory.notes import write as write_notes

SOURCE, SIDECAR = "bank.py", "bank.py.index.md"


def add(project, place, text, kind="decision", *more):
    done = project.json("note", "add", f"{SOURCE}#{place}", text, "--kind", kind, "--yes", *more)
    return done["notes"][0]["id"]


def notes(project, *arguments):
    """Each note's text, with its section's label, or None for an orphan."""
    listed = project.json("note", "list", *arguments)["notes"]
    assert len({note["text"] for note in listed}) == len(listed)
    return {note["text"]: None if note["orphan"] else note["label"] for note in listed}


@pytest.fixture(params=["true", "false"], ids=["markers", "no markers"])
def bank(project, request):
    project.git("init")
    project.write("itemise.toml", f"markers = {request.param}")
    project.itemise(SOURCE)
    return project


def cut(project, name, following):
    """Takes a definition out of the source with all that lies before the next."""
    text = project.read(SOURCE)
    if "# end of" in text:
        return project.cut(SOURCE, project.numbers(SOURCE)[name])
    start = text.rindex("\n", 0, text.index(f"def {name.rpartition('.')[2]}")) + 1
    taken = text[start : text.index(following, start) if following else None]
    project.edit(SOURCE, taken, "")
    return taken


def test_the_life_of_a_note(project):
    project.itemise(SOURCE)
    source = project.bytes(SOURCE)
    first = add(project, "2.1", "Check first", "proposal", "--why", "no overdrafts")
    assert add(project, "withdraw", "Check first", "proposal", "--why", "no overdrafts") == first
    project.run("note", "accept", first, stdin="y\n")
    new = project.json("note", "supersede", "bank.py#2.1", "Allow 10", "--yes")["notes"][0]["id"]
    project.run("note", "add", SOURCE, "2", "Holds cents")
    assert project.read(SIDECAR).splitlines()[-2:] == [
        f"- Superseded decision on 2.1 withdraw() (25/12/26, {first}, by {new}): Check first"
        " | Why: no overdrafts",
        f"- Decision on 2.1 withdraw() (25/12/26, {new}): Allow 10",
    ]
    shown = project.run("show", "bank.py#2.1").stdout
    assert f"decision {new}: Allow 10\n" in shown and f"replaced by {new}: Check first" in shown
    assert list(notes(project, "--kind", "observation")) == ["Holds cents"]
    assert list(notes(project, "bank.py#2.1")) == ["Check first", "Allow 10"]
    assert "is not a proposal" in project.run("note", "accept", new, "--yes", status=1).stderr
    project.run("note", "remove", "bank.py#2")
    assert "Holds cents" not in project.read(SIDECAR)
    assert project.bytes(SOURCE) == source
    assert project.run(SOURCE).stderr.startswith("0 files updated")
    assert project.findings("--strict", status=0) == []


def test_show_gives_the_decisions_above_and_the_notes_within(project):
    project.itemise(SOURCE, BANK + "# Long enough to be cached.\n" * 300)
    add(project, "2", "No floats")
    add(project, "2", "Old", "observation")
    add(project, "2.2", "Raises", "observation")
    for _ in range(2):
        seen = {
            n: [note.text for note in itemise.show(f"bank.py#{n}")[0].notes]
            for n in ("2", "2.1", "3")
        }
        assert seen == {"2": ["No floats", "Old", "Raises"], "2.1": ["No floats"], "3": []}
    note = project.json("show", "bank.py#2.1")["sections"][0]["notes"][0]
    assert (note["kind"], note["number"], note["added"]) == ("decision", "2", "2026-12-25")


@pytest.mark.parametrize("answer", ["", "\n", "no\n"])
def test_a_decision_needs_a_yes(project, answer):
    project.itemise(SOURCE)
    proposal, decision = add(project, "2.1", "A", "proposal"), add(project, "2.2", "B")
    before = project.files()
    for command in (
        ["add", "bank.py#2", "C", "--kind", "decision"],
        ["accept", proposal],
        ["supersede", decision, "D"],
        ["move", decision, "bank.py#2"],
        ["remove", decision],
    ):
        said = project.run("note", *command, stdin=answer, status=1).stderr
        assert "[y/N]" in said and ("--yes" in said) == (not answer)
    assert project.files() == before


def test_refusals_name_their_cause(project):
    project.write("plain.py", BANK)
    project.itemise(SOURCE)
    add(project, "2", "A")
    add(project, "2", "B")
    for words, status, cause in (
        (["add", "plain.py#2", "x"], 1, "run `itemise plain.py` first"),
        (["add", "bank.py#9", "x"], 1, "no such section"),
        (["add", "bank.py#2", " \n"], 2, "empty"),
        (["add", "bank.py#2", "x" * 1001], 2, "the limit is 1,000"),
        (["add", "bank.py#2"], 2, "ADDRESS and its TEXT"),
        (["remove", "abc123"], 1, "no such note"),
        (["remove", "bank.py#2"], 1, "is ambiguous: bank.py#"),
        (["accept", "bank.py#2"], 1, "has no proposal"),
    ):
        assert cause in project.run("note", *words, status=status).stderr


def test_they_follow_a_rename_a_move_and_a_renumbering(bank):
    add(bank, "require", "On require")
    add(bank, "audit", "On audit", "observation")
    bank.edit(SOURCE, "require", "insist")
    cut(bank, "Account.withdraw", "    def insist")
    bank.run(SOURCE)
    bank.run("--renumber", SOURCE)
    assert notes(bank, "bank.py#2.1") == {"On require": "insist()"}
    bank.write("books.py", cut(bank, "audit", ""))
    bank.run(SOURCE, "books.py")
    assert notes(bank, "books.py") == {"On audit": "audit()"}
    (bank.folder / SOURCE).rename(bank.folder / "vault.py")
    bank.run("vault.py")
    assert notes(bank) == {"On require": "insist()", "On audit": "audit()"}
    assert bank.findings("--strict", status=0) == []


def test_a_note_outlives_its_section_and_comes_back_with_it(bank):
    name = add(bank, "require", "Stays")
    bank.run("describe", "bank.py#require", "Described")
    cut(bank, "Account.require", "    def deposit")
    assert ("orphan-note", "2.2") in bank.findings(status=1)
    assert notes(bank) == {"Stays": None}
    bank.run(SOURCE)
    bank.commit()
    bank.run("--renumber", "--prune", SOURCE)
    assert bank.numbers(SOURCE)["Account.deposit"] == "2.2"
    assert "Described" not in bank.read(SIDECAR)
    assert notes(bank) == {"Stays": None}
    assert bank.findings(status=0) == [("orphan-note", "2.2")]
    assert "Stays" not in bank.run("show", "bank.py#2.2").stdout
    bank.run("note", "move", name, "bank.py#withdraw", "--yes")
    assert notes(bank) == {"Stays": "withdraw()"} and "Set aside" not in bank.read(SIDECAR)

    bank.git("checkout", ".")
    bank.write(SOURCE, BANK)
    bank.run(SOURCE)
    assert notes(bank, "bank.py#2.2") == {"Stays": "require()"}


def test_removing_an_orphan_leaves_its_number_spent(bank):
    name = add(bank, "audit", "Gone", "observation")
    cut(bank, "audit", "")
    bank.run(SOURCE)
    bank.run("note", "remove", name)
    assert bank.run(SOURCE).stderr.startswith("0 files updated")
    bank.append(SOURCE, "\n\ndef other():\n    pass\n")
    bank.run(SOURCE)
    assert bank.numbers(SOURCE)["other"] == "3.3"


def test_a_note_does_not_pass_to_an_old_twin(project):
    twins = "".join(
        f"class {c}:\n    n = '{c}'\n\n    def close(self):\n        pass\n\n\n" for c in "AB"
    )
    project.itemise(SOURCE, twins)
    add(project, "A.close", "Of A")
    project.cut(SOURCE, "1.1")
    project.run(SOURCE)
    assert notes(project) == {"Of A": None}


def test_strip_keeps_them_and_a_lost_table_does_too(project):
    project.itemise(SOURCE)
    add(project, "2.3", "Kept")
    lines = project.read(SIDECAR).splitlines(keepends=True)
    project.write(SIDECAR, "".join(line for line in lines if not line.startswith("| 2")))
    project.run(SOURCE)
    project.run("strip", SOURCE)
    project.run(SOURCE)
    assert notes(project) == {"Kept": "deposit()"}


def merge(project, style, left, right):
    project.write(".gitattributes", "*.index.md merge=union\n" * (style == "union"))
    project.commit()
    for name, work in (("left", left), ("right", right)):
        project.git("checkout", "-b", name, "main")
        work()
        project.run(SOURCE)
        project.commit()
    conflicts = f"merge.conflictStyle={'diff3' if style == 'diff3' else 'merge'}"
    project.git("-c", conflicts, "merge", "left", check=False)
    project.run(SOURCE)
    assert project.findings("--strict", status=0) == []


@pytest.mark.slow
@pytest.mark.parametrize("style", ["merge", "diff3", "union"])
def test_both_sides_noted_a_new_section_with_one_number(bank, style):
    proposal = add(bank, "audit", "Shared", "proposal")

    def side(name, number, before):
        before = f"    # {number} " if "# end" in bank.read(SOURCE) else before
        bank.edit(SOURCE, before, f"    def {name}(self):\n        return '{name}'\n\n{before}")
        bank.run(SOURCE)
        add(bank, name, f"On {name}")
        add(bank, "audit", f"From {name}")
        if name == "left":
            bank.run("note", "accept", proposal, "--yes")

    merge(
        bank,
        style,
        lambda: side("left", "2.1", "    def withdraw"),
        lambda: side("right", "2.3", "    def deposit"),
    )
    shared = dict.fromkeys(("Shared", "From left", "From right"), "audit()")
    assert notes(bank, "--kind", "decision") == shared | {
        "On left": "left()",
        "On right": "right()",
    }


@pytest.mark.slow
@pytest.mark.parametrize("style", ["merge", "diff3", "union"])
@pytest.mark.parametrize("change", ["rename", "renumber"])
def test_one_side_added_a_note_while_the_other_changed_its_address(bank, style, change):
    cut(bank, "Account.withdraw", "    def require")
    bank.run(SOURCE)
    add(bank, "require", "Old")

    def left():
        if change == "rename":
            bank.edit(SOURCE, "require", "insist")
        bank.run(SOURCE, *["--renumber"] * (change == "renumber"))

    def right():
        add(bank, "require", "New")
        bank.run("describe", "bank.py#deposit", "Pays in")

    merge(bank, style, left, right)
    label = "insist()" if change == "rename" else "require()"
    assert notes(bank) == {"Old": label, "New": label}


def test_lines_as_people_type_and_formatters_leave_them(project):
    project.itemise(SOURCE)
    name = add(project, "2.1", "Check the balance first", "decision", "--why", "overdrafts")
    project.edit(SIDECAR, " balance first | Why", "\n  balance first\n  | Why")
    project.append(
        SIDECAR, "* decision on 3.1 transfer(): Typed | by hand\n\n- Decision 3: not a note\n"
    )
    project.write(SIDECAR, b"\xef\xbb\xbf" + project.bytes(SIDECAR).replace(b"\n", b"\r\n"))
    expected = {"Check the balance first": "withdraw()", "Typed | by hand": "transfer()"}
    project.run(SOURCE)
    assert notes(project) == expected
    assert project.json("note", "list")["notes"][0]["id"] == name
    assert "\r\n- Decision 3: not a note\r\n" in project.read(SIDECAR)


@pytest.mark.parametrize("examples", sizes(15, 100))
def test_any_text_stays_text(project, examples):
    project.itemise(SOURCE)
    clean = project.bytes(SIDECAR)
    pieces = st.sampled_from([*"|*_`<>&\\[]()#:é ", " | Why: ", "__x__", " (1, abcdef): ", "<b>"])
    texts = st.lists(pieces, max_size=8).map(lambda parts: " ".join(f"a{''.join(parts)}".split()))

    @settings(derandomize=True, deadline=None, max_examples=examples, database=None)
    @given(texts, texts)
    def check(text, why):
        project.write(SIDECAR, clean)
        write_notes.add("bank.py#2.1", write_notes.draft("observation", text, why))
        assert itemise.update(SOURCE, cache=False).files[0].status == "unchanged"
        assert [(note.text, note.why) for note in itemise.show("bank.py#2.1")[0].notes] == [
            (text, why)
        ]
        assert "<b>" not in MarkdownIt().render(project.read(SIDECAR))

    check()


@pytest.mark.slow
def test_writers_at_once_lose_nothing(project):
    project.itemise(SOURCE)
    commands = [[*COMMAND, "note", "add", "bank.py#2.1", f"Note {index}"] for index in range(6)]
    with ThreadPoolExecutor(6) as pool:
        assert {done.returncode for done in pool.map(subprocess.run, commands)} == {0}
    assert len(notes(project)) == 6


@pytest.mark.slow
@pytest.mark.parametrize("style", ["merge", "diff3", "union"])
@pytest.mark.parametrize("change", [("def audit", "def review"), ("<= LIMIT", "< LIMIT")])
def test_one_side_renumbered_while_the_other_changed_the_code(project, style, change):
    project.git("init")
    project.write("itemise.toml", "markers = false")
    project.itemise(SOURCE, BANK + "\n\ndef tax(amount):\n    return amount // 5\n")
    add(project, "audit", "Old")

    def left():
        project.edit(SOURCE, "def transfer", "def zero():\n    return 0\n\n\ndef transfer")
        project.run("--renumber", SOURCE)
        if change[0] == "<= LIMIT":
            add(project, "audit", "New")

    merge(project, style, left, lambda: project.edit(SOURCE, *change))
    assert set(notes(project).values()) == {"review()" if "def" in change[0] else "audit()"}


def test_the_notes_of_a_deleted_file(project):
    project.itemise(SOURCE)
    project.itemise("books.py", "def total(books):\n    return sum(books)\n")
    add(project, "audit", "Moved")
    add(project, "transfer", "Left")
    project.append("books.py", "\n\n" + BANK[BANK.index("def audit") :])
    (project.folder / SOURCE).unlink()
    project.run(".")
    assert notes(project) == {"Moved": "audit()", "Left": None}
    assert project.findings(status=1) == [("orphan-sidecar", None), ("orphan-note", "3.1")]


def test_a_worktree_inside_the_project_is_no_part_of_it(bank):
    name = add(bank, "audit", "Once")
    bank.commit()
    bank.git("worktree", "add", ".claude/worktrees/other")
    bank.run("scope", "set", SOURCE)
    bank.run("diff", "--scope")
    bank.run("note", "supersede", name, "--yes")
    assert notes(bank) == {"Once": "audit()"}
    inside = bank.json("note", "list", cwd=bank.folder / ".claude/worktrees/other")
    assert [note["kind"] for note in inside["notes"]] == ["decision"]
