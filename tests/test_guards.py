"""The hook before an edit: of code that has a decision, and of the agent's memory."""

import pytest
from agents import claude, copilot, send
from project import BANK

SOURCE = "bank.py"


@pytest.fixture(params=["", "markers = false", 'sidecar-dir = "index"'])
def bank(project, request):
    project.write("itemise.toml", request.param)
    project.itemise(SOURCE, BANK.replace("\n", "\r\n").encode())
    project.run(
        "note", "add", "bank.py#audit", "Sum exactly", "--kind=decision", "--why=cents", "-y"
    )
    project.run("note", "add", "bank.py#transfer", "Only a wish", "--kind=proposal")
    return project


def edit(project, old, new, file=SOURCE, flags=(), **more):
    event = claude(project, "PreToolUse", "Edit", file, old_string=old, new_string=new, **more)
    return send(project, event, *flags)


def write(project, content, file=SOURCE, flags=()):
    return send(project, claude(project, "PreToolUse", "Write", file, content=content), *flags)


def test_it_asks_only_if_the_section_would_change(bank):
    before = bank.files()
    answer = edit(bank, "<= LIMIT", "< LIMIT")
    assert answer["permissionDecision"] == "ask"
    assert "bank.py#3.2 audit(): Sum exactly (why: cents)" in answer["permissionDecisionReason"]
    last = "    return total <= LIMIT\n"
    assert edit(bank, last, last + "    print(total)\n")
    assert edit(bank, "def audit", "@cache\ndef audit")
    assert edit(bank, "LIMIT", "CAP", replace_all=True)
    assert edit(bank, "total <= LIMIT", "(total")
    assert write(bank, BANK[: BANK.index("def audit")])
    assert edit(bank, last, last + "\n\ndef more():\n    pass\n") is None
    assert edit(bank, "target.deposit(amount)", "target.deposit(-amount)") is None
    assert edit(bank, "LIMIT = 100", "LIMIT = (") is None
    assert edit(bank, "not in the file", "x") is None
    assert write(bank, BANK.replace("100", "200")) is None
    assert bank.files() == before


def test_other_forms_of_edit(bank):
    pairs = [("100", "200"), ("<= LIMIT", "< LIMIT")]
    edits = [{"old_string": old, "new_string": new} for old, new in pairs]
    assert send(bank, claude(bank, "PreToolUse", "MultiEdit", SOURCE, edits=edits))
    assert send(bank, claude(bank, "PreToolUse", "MultiEdit", SOURCE, edits=edits[:1])) is None
    event = copilot(bank, "edit", SOURCE, arguments={"old_str": "<= LIMIT", "new_str": ""})
    assert send(bank, event)["permissionDecision"] == "ask"


def test_it_holds_while_the_file_does_not_parse(bank):
    bank.edit(SOURCE, "LIMIT = 100", "\r\n" * 6 + "LIMIT = (")
    assert edit(bank, "target.deposit(amount)", "pass") is None
    assert edit(bank, "<= LIMIT", "< LIMIT")
    assert edit(bank, "LIMIT = (", "LIMIT = 1") is None


def test_a_decision_covers_what_is_inside_until_it_is_superseded(bank):
    bank.run("note", "add", "bank.py#Account", "No floats", "--kind=decision", "-y")
    assert "No floats" in edit(bank, "ValueError", "KeyError")["permissionDecisionReason"]
    bank.run("note", "supersede", "bank.py#Account", "-y")
    assert edit(bank, "ValueError", "KeyError") is None


def test_an_edit_of_the_decision_itself(bank):
    sidecar = next(name for name in bank.files() if name.endswith(".index.md"))
    assert edit(bank, "Sum exactly", "Sum roughly", sidecar)["permissionDecision"] == "ask"
    assert write(bank, "Gone", sidecar)
    assert edit(bank, "- Proposal", "- Decision on 2: Mine\n- Proposal", sidecar)
    assert edit(bank, "Only a wish", "A wish", sidecar) is None


@pytest.mark.parametrize(
    "folder", ["home/.claude/projects/-bank/memory", "project/.claude/agent-memory/a", "chosen"]
)
def test_only_a_write_that_adds_a_fault_to_memory_is_denied(project, tmp_path, monkeypatch, folder):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.delenv("CLAUDE_CONFIG_DIR", raising=False)
    project.write("../home/.claude/settings.json", '{"autoMemoryDirectory": "~/../chosen"}')
    project.itemise(SOURCE)
    file, flags = f"../{folder}/MEMORY.md", ["--memory"]
    pointer = "- The overdraft check is at bank.py:23\n"
    answer = write(project, pointer, file, flags)
    assert answer["permissionDecision"] == "deny"
    assert "bank.py#2.2" in answer["permissionDecisionReason"]
    assert write(project, pointer, file) is None
    assert write(project, pointer, "NOTES.md", flags) is None

    project.write(file, f"{pointer}- Next step: fix the login page\n")
    assert edit(project, pointer, "", file, flags) is None
    assert edit(project, " the login page", " login", file, flags) is None
    assert edit(project, pointer, f"{pointer}- The API is on localhost:8080\n", file, flags) is None
    assert edit(project, pointer, f"{pointer}- Fixed in PR #412\n", file, flags)
