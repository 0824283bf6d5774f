"""`itemise hook`, on the events that the clients send."""

import json
import re
import shutil

import pytest
from agents import claude, copilot, long_source, send
from project import BANK, GOLDEN

SOURCE = "bank.py"


def read(project, file="long.py", **arguments):
    return send(project, claude(project, "PreToolUse", "Read", file, **arguments))


def edited(project, file=SOURCE):
    return send(project, claude(project, "PostToolUse", "Edit", file))


def stop(project):
    assert send(project, claude(project, "Stop")) is None


def places(outline):
    return [tuple(map(int, pair)) for pair in re.findall(r"(?m)^[\d.-]+ (\d+) (\d+) ", outline)]


@pytest.mark.parametrize("is_itemised", [False, True])
def test_a_whole_read_gets_the_outline_once(project, is_itemised):
    project.write("long.py", long_source())
    if is_itemised:
        project.run("long.py")
    before = project.files()
    answer = read(project)
    assert (answer["hookEventName"], answer["permissionDecision"]) == ("PreToolUse", "deny")
    outline = answer["permissionDecisionReason"]
    ((offset, limit),) = places(re.search(r"(?m)^3\.5 .*step_4\(\): Does step 4$", outline)[0])
    lines = project.read("long.py").splitlines()[offset - 1 : offset - 1 + limit]
    assert (lines[0], lines[-1]) == ("    def step_4(self):", "        return 4")
    assert [read(project), read(project)] == [None, None]
    assert read(project, session="two") is not None
    helper = claude(project, "PreToolUse", "Read", "long.py") | {"agent_id": "helper"}
    assert send(project, helper) is not None
    assert project.files() == before


@pytest.mark.parametrize(("classes", "methods"), [(30, 30), (1, 2000), (2000, 1), (200, 8)])
def test_an_outline_folds_to_fit_and_leaves_no_code_out(project, classes, methods):
    source = long_source(classes, methods).replace("Stage", "Ступень")
    project.write("long.py", source)
    event = json.dumps(claude(project, "PreToolUse", "Read", "long.py"))
    printed = project.run("hook", stdin=event).stdout
    assert 4000 < len(printed.encode()) < 10_000
    covered = {
        offset + row
        for offset, limit in places(printed.replace("\\n", "\n"))
        for row in range(limit)
    }
    assert covered >= {row for row, line in enumerate(source.splitlines(), 1) if line}


def test_what_always_passes(project, tmp_path):
    project.write("long.py", long_source())
    project.write("short.py", BANK + "\n" * (499 - BANK.count("\n")))
    project.write("long.txt", long_source())
    project.write("broken.py", long_source() + "def (")
    (tmp_path / "outside.py").write_text(long_source())
    (project.folder / "link.py").symlink_to(tmp_path / "outside.py")
    for bounds in ({"limit": 2000}, {"offset": 30}, {"offset": 1, "limit": 40}):
        assert read(project, **bounds) is None
    for name in ("short.py", "long.txt", "broken.py", "gone.py", ".", "../outside.py", "link.py"):
        assert read(project, name) is None
    project.append("short.py", "\n")
    assert read(project, "short.py") is not None


def test_advice_and_off(project):
    project.write("long.py", long_source())
    project.write("itemise.toml", 'read-hook = "off"')
    assert read(project) is None
    project.write("itemise.toml", 'read-hook = "advice"')
    assert set(read(project)) == {"hookEventName", "additionalContext"}


def test_no_read_is_refused_if_that_cannot_be_remembered(project, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(project.write("long.py", long_source())))
    event = json.dumps(claude(project, "PreToolUse", "Read", "long.py"))
    assert project.run("hook", stdin=event).stdout == ""


def test_copilot_is_answered_in_its_own_form(project):
    project.write("long.py", long_source())
    bounded = copilot(project, "view", "long.py", arguments={"view_range": [1, 40]})
    assert send(project, bounded) is None
    answer = json.loads(
        project.run("hook", stdin=json.dumps(copilot(project, "view", "long.py"))).stdout
    )
    assert set(answer) == {"permissionDecision", "permissionDecisionReason"}


@pytest.mark.parametrize("settings", ["", 'sidecar-dir = ".itemise"', "markers = false"])
def test_an_edit_refreshes_the_sidecar_and_names_what_it_touches(project, settings):
    project.write("itemise.toml", settings)
    project.itemise(SOURCE)
    project.run("describe", f"{SOURCE}#2.2", "Raises ValueError")
    project.edit(SOURCE, "ValueError", "KeyError")
    source = project.bytes(SOURCE)
    context = edited(project)["additionalContext"]
    assert "bank.py#2.2 Account.require is called by 2.1 Account.withdraw." in context
    assert 'described as "Raises ValueError"' in context
    assert project.bytes(SOURCE) == source
    assert project.findings(status=0) == [("review", "2.2")]
    assert edited(project) is None


def test_markers_wait_until_the_agent_stops(project):
    project.itemise(SOURCE)
    project.itemise("shell.py")
    project.append(SOURCE, "\n\ndef report(accounts):\n    return audit(accounts)\n")
    project.edit(SOURCE, "def deposit", "def pay_in")
    source = project.bytes(SOURCE)
    assert edited(project) is None
    assert project.bytes(SOURCE) == source
    project.edit("shell.py", "-= amount", "-= 2 * amount")
    (project.folder / "shell.py").rename(project.folder / "moved.py")
    stop(project)
    assert " report() [calls: 3.2]" in project.read(SOURCE)
    assert "# 2.3 pay_in()" in project.read(SOURCE)
    assert project.findings("--strict", status=0) == []


def test_files_that_nobody_itemised_are_left(project):
    project.write("long.py", long_source())
    project.write(SOURCE, BANK)
    project.run("--no-markers", SOURCE)
    for name in ("rota.py", "rota.py.index.md"):
        shutil.copyfile(GOLDEN / "legacy" / name, project.folder / name)
    before = project.files()
    for name in ("long.py", SOURCE, "rota.py"):
        assert edited(project, name) is None
    stop(project)
    assert project.files() == before


def test_a_half_typed_or_disabled_file_is_left(project):
    project.itemise(SOURCE)
    project.append(SOURCE, "def (")
    project.itemise("off/bank.py")
    project.edit("off/bank.py", "ValueError", "KeyError")
    project.write("off/CLAUDE.md", "ITEMISATION: disabled\n")
    before = project.files()
    assert [edited(project), edited(project, "off/bank.py")] == [None, None]
    stop(project)
    assert project.files() == before


def test_an_unknown_flag_or_broken_settings_do_not_fail(project):
    project.write("long.py", long_source())
    project.write("itemise.toml", "oops")
    event = json.dumps(claude(project, "PreToolUse", "Read", "long.py"))
    done = project.run("hook", "--new-flag", stdin=event)
    assert done.stdout + done.stderr == ""
