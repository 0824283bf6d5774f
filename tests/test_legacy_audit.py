"""Context Guard's files, judged by its own rules until they are taken over."""

import os
import shutil
from datetime import UTC, datetime

import pytest
from project import GOLDEN

SOURCE, SIDECAR = "rota.py", "rota.py.index.md"


def saved_on(project, day):
    moment = datetime.fromisoformat(f"{day}T12:00").replace(tzinfo=UTC).timestamp()
    os.utime(project.folder / SOURCE, (moment, moment))


def commit_on(project, day):
    project.git("add", "-A")
    project.git("commit", "-m", "Work", f"--date={day}T23:30:00-0800")


@pytest.fixture
def rota(project):
    for name in (SOURCE, SIDECAR):
        shutil.copyfile(GOLDEN / "legacy" / name, project.folder / name)
    saved_on(project, "2026-06-11")
    return project


@pytest.fixture
def history(rota):
    rota.git("init")
    commit_on(rota, "2026-05-02")
    rota.edit(SOURCE, "SHIFT_HOURS = 8", "SHIFT_HOURS = 9")
    rota.edit(SOURCE, "person.leave", "person.absences")
    commit_on(rota, "2026-06-11")
    return rota


def test_open_markers_and_unnumbered_code_are_no_faults(rota):
    rota.edit(SOURCE, "def overtime", "# 2.2 hours are paid double\ndef overtime")
    saved_on(rota, "2026-06-11")
    assert rota.findings("--strict", status=0) == []


@pytest.mark.parametrize(
    ("name", "old", "new", "finding"),
    [
        (SOURCE, "    # 2.1.1 Start with nobody assigned\n", "", ("orphan-row", "2.1.1")),
        (SOURCE, "def overtime", "# 2.4 Overtime\ndef overtime", ("missing-row", "2.4")),
        (SOURCE, "def overtime", "# 2.2 Overtime\ndef overtime", ("bad-marker", "2.2")),
        (SIDECAR, "days)      | 11/06/26", "days)      | June", ("bad-row", "2.3")),
    ],
)
def test_parity(rota, name, old, new, finding):
    rota.edit(name, old, new)
    saved_on(rota, "2026-06-11")
    assert rota.findings(status=1) == [finding]


def test_history_blames_only_the_section_that_changed_after_its_date(history, monkeypatch):
    for zone in ("Pacific/Kiritimati", "Etc/GMT+12"):
        monkeypatch.setenv("TZ", zone)
        assert history.findings(status=0) == [("stale-date", "1.2")]
    assert "changed on 11/06/26" in history.run("check").stdout


def test_history_follows_a_rename(history):
    history.git("mv", SOURCE, "shifts.py")
    history.git("mv", SIDECAR, "shifts.py.index.md")
    commit_on(history, "2026-09-01")
    assert history.findings(status=0) == [("stale-date", "1.2")]


def test_an_uncommitted_edit_counts(history):
    history.edit(SOURCE, "rota = {}", "rota = dict()")
    saved_on(history, "2026-12-20")
    assert set(history.findings(status=0)) == {("stale-date", "1.2"), ("stale-date", "2.1.1")}


def test_a_shallow_clone_judges_no_date_and_says_so(history, tmp_path):
    history.git("clone", "--depth=1", history.folder.as_uri(), tmp_path / "shallow")
    done = history.run("check", "--strict", cwd=tmp_path / "shallow")
    assert done.stdout == ""
    assert "this is a shallow clone" in done.stderr


def test_outside_git_the_mtime_judges(rota):
    saved_on(rota, "2026-08-01")
    assert rota.findings(status=0) == [("stale-date", None)]
    rota.run(SOURCE)
    assert rota.findings("--strict", status=0) == []


def test_a_lost_marker_blames_no_neighbour(history):
    history.git("config", "log.showroot", "false")
    history.edit(SOURCE, "    # 2.1.1 Start with nobody assigned\n", "")
    assert history.findings(status=1) == [("orphan-row", "2.1.1"), ("stale-date", "1.2")]


def test_the_format_does_not_change_the_verdict(rota):
    rota.append(SOURCE, "def (")
    for style in ("text", "html"):
        rota.run("check", "--format", style, status=0)
