"""The watcher while files are saved."""

import os
import sys
import time
from random import Random

import pytest
from project import BANK, BANK_NUMBERS
from watching import LONG, function

import itemise


def in_place(path, text):
    path.write_text(text)


def by_rename(path, text):
    path.with_name("tmp1234.py").write_text(text)
    path.with_name("tmp1234.py").replace(path)


def by_backup(path, text):
    backup = path.rename(f"{path}~")
    path.write_text(text)
    backup.unlink()


def by_deleting(path, text):
    path.unlink()
    time.sleep(0.3)
    path.write_text(text)


def test_every_way_of_saving_ends_as_update_would(project, watch):
    ways = (in_place, by_rename, by_backup, by_deleting)
    for way in ways:
        project.write(f"{way.__name__}.py", BANK)
    watcher = watch()
    assert project.numbers("in_place.py") == BANK_NUMBERS
    edited = project.read("in_place.py").replace("self.require(", "self.deposit(") + function("new")
    expected = project.write("../expected/in_place.py", edited)
    project.write("../expected/in_place.py.index.md", project.bytes("in_place.py.index.md"))
    itemise.update(expected)
    for way in ways:
        way(project.folder / f"{way.__name__}.py", edited)
    watcher.until_in_order()
    for way in ways:
        assert project.bytes(f"{way.__name__}.py") == expected.read_bytes()
        assert project.rows(f"{way.__name__}.py") == project.rows("../expected/in_place.py")
    assert not watcher.events("removed")
    assert len(project.files()) == 1 + 2 * len(ways)


@pytest.mark.slow
def test_the_sidecar_does_not_wait_and_the_source_does(project, watch):
    project.itemise("bank.py")
    watcher = watch(settle=LONG)
    project.append("bank.py", function("first"))
    watcher.until_holds("bank.py.index.md", "| 3.3 | first()")
    project.edit("bank.py", "\ndef first", function("second") + "\n\ndef first")
    saved = project.bytes("bank.py")
    watcher.until_holds("bank.py.index.md", "| 3.4 | second()")
    assert "| 3.3 | first()" in project.read("bank.py.index.md")
    project.write("new.py", BANK)
    watcher.until_holds("new.py.index.md", "withdraw")
    assert (project.bytes("bank.py"), project.read("new.py")) == (saved, BANK)

    watcher.end()
    watch().until_in_order()
    assert project.numbers("bank.py") == BANK_NUMBERS | {"first": "3.3", "second": "3.4"}
    assert project.numbers("new.py") == BANK_NUMBERS


@pytest.mark.slow
def test_an_edit_that_moves_no_marker_is_one_write_of_the_sidecar(project, watch):
    project.itemise("bank.py")
    watcher = watch()
    by_rename(project.folder / "bank.py", project.read("bank.py").replace("Value", "Key"))
    saved = (project.folder / "bank.py").stat()
    watcher.drain()
    assert [event["written"] for event in watcher.events(path="bank.py")] == [["bank.py.index.md"]]
    assert (project.folder / "bank.py").stat().st_mtime_ns == saved.st_mtime_ns


@pytest.mark.parametrize("how", ["flag", "setting"])
def test_sidecars_alone(project, watch, how):
    project.write("bank.py", BANK)
    project.append("itemise.toml", "markers = false\n" * (how == "setting"))
    watcher = watch(*["--sidecars-only"] * (how == "flag"), settle=0)
    project.append("bank.py", function("new"))
    watcher.until_holds("bank.py.index.md", "new()")
    project.write("later.py", BANK)
    watcher.until_said("updated", "later.py")
    assert project.read("bank.py") == BANK + function("new")
    assert project.findings(status=0) == []


@pytest.mark.parametrize("settle", [0.1, LONG])
@pytest.mark.slow
def test_a_slow_save_costs_no_number_or_date(project, watch, settle):
    project.append("itemise.toml", "markers = false\n")
    project.write("bank.py", BANK)
    project.run("bank.py", days_later=-9)
    before = project.bytes("bank.py.index.md")
    watcher = watch(settle=settle)
    with (project.folder / "bank.py").open("w") as file:
        watcher.until(lambda: "withdraw" not in project.read("bank.py.index.md"))
        time.sleep(0.3)
        file.write(BANK)
    watcher.until(lambda: project.bytes("bank.py.index.md") == before)


def test_a_half_typed_file_is_left_with_one_line(project, watch):
    project.itemise("bank.py")
    whole, sidecar = project.read("bank.py"), project.bytes("bank.py.index.md")
    watcher = watch()
    for typed in ("def new(", "\n\ndef new(a,", "\n\n\ndef new(a, b"):
        project.write("bank.py", whole + typed)
        watcher.until_said("refused", "bank.py")
        time.sleep(0.1)
    watcher.drain()
    assert [event["event"] for event in watcher.events(path="bank.py")] == ["refused"]
    assert project.bytes("bank.py.index.md") == sidecar
    assert "syntax error" in project.json("watch", "--status")["problems"][0]
    project.write("bank.py", whole)
    watcher.until_said("recovered", "bank.py")
    project.append("bank.py", function("new"))
    watcher.until_holds("bank.py", "# 3.3 new()")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can tell")
def test_markers_wait_for_a_program_that_holds_the_file_open(project, watch):
    project.itemise("bank.py")
    watcher = watch()
    with (project.folder / "bank.py").open("a") as held:
        print(function("first"), file=held, flush=True)
        assert "open for writing" in watcher.until_said("refused")["message"]
        held.write(function("second"))
    watcher.until_holds("bank.py", "# 3.4 second()")


@pytest.mark.slow
def test_a_description_typed_into_the_sidecar_is_kept_and_then_reviewed(project, watch):
    project.itemise("bank.py")
    watcher = watch()
    project.edit("bank.py.index.md", project.rows("bank.py")["2.2"].description, "Guards it")
    watcher.until_said("updated", "bank.py")
    project.edit("bank.py", "ValueError", "KeyError")
    watcher.until_holds("bank.py.index.md", "-review")
    assert project.rows("bank.py")["2.2"].description == "Guards it"
    (project.folder / "bank.py.index.md").unlink()
    watcher.until_holds("bank.py.index.md", "| 2.2 | require(")


@pytest.mark.slow
def test_a_sidecar_is_not_rewritten_under_someone_who_is_editing_it(project, watch):
    project.itemise("bank.py")
    project.itemise("other.py")
    long_ago = time.time() - 2 * LONG
    for name in project.files():
        os.utime(name, (long_ago, long_ago))
    watcher = watch(settle=LONG)
    project.edit("bank.py.index.md", project.rows("bank.py")["2.2"].description, "")
    typed = project.bytes("bank.py.index.md")
    project.write("new.py", BANK)
    watcher.until_said("updated", "new.py")
    assert project.bytes("bank.py.index.md") == typed


@pytest.mark.slow
def test_a_description_survives_cut_save_paste_save(project, watch):
    project.itemise("bank.py")
    project.itemise("other.py", function("one") + function("two"))
    for number, text in (("2.3", "Stays home"), ("3.1", "Cut first"), ("3.2", "Pasted first")):
        itemise.describe(f"bank.py#{number}", text)
    watcher = watch()

    def described(name):
        sections = itemise.list_sections(name).files[0].sections
        return {section.name: section.description for section in sections}

    method = project.cut("bank.py", "2.3")
    watcher.until_said("notice", "bank.py")
    project.edit("bank.py", "    # 2.1 ", method + "\n    # 2.1 ")
    watcher.until_holds("bank.py.index.md", "| 2.3 | Stays home")

    cut = project.cut("bank.py", "3.1")
    watcher.until_said("notice", "bank.py", times=2)
    project.append("other.py", f"\n\n{cut}")
    watcher.until(lambda: described("other.py").get("transfer") == "Cut first")
    watcher.until_in_order()
    assert "3.1" not in project.read("other.py")

    project.write("new.py", "import os\n" * 10 + BANK[BANK.index("\n\ndef audit") :])
    watcher.until_holds("new.py", "# end of")
    (project.folder / "new.py").rename("renamed.py")
    watcher.until_said("renamed")
    project.cut("bank.py", "3.2")
    watcher.until(lambda: described("renamed.py")["audit"] == "Pasted first")
    project.append(
        "renamed.py", "\n\n" + project.cut("other.py", project.numbers("other.py")["transfer"])
    )
    watcher.until(lambda: described("renamed.py").get("transfer") == "Cut first")
    watcher.until(lambda: " first" not in project.read("bank.py.index.md"))
    watcher.until_in_order()


@pytest.mark.slow
def test_a_change_after_midnight_has_the_new_date(project, watch):
    project.itemise("bank.py")
    clock = (
        "import datetime, os; from itemise.core import dates;"
        "dates.today = lambda: datetime.date(2026, 12, 25 + os.path.exists('../midnight'));"
        "from itemise.commands.main import main; main()"
    )
    watcher = watch(command=[sys.executable, "-c", clock])
    project.write("../midnight", "")
    project.edit("bank.py", "ValueError", "KeyError")
    watcher.until(lambda: project.rows("bank.py")["2.2"].date == "26/12/26")
    assert project.rows("bank.py")["2.1"].date == "25/12/26"


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a race remains")
@pytest.mark.slow
def test_a_thousand_saves_around_the_settle_time_are_all_kept(project, watch):
    """Each save needs new markers, and builds on the file as it is, so a lost one stays lost."""
    random, settle, files = Random(1), 0.06, 20
    paths = [project.write(f"file_{n}.py", BANK) for n in range(files)]
    watcher = watch(settle=settle)
    moments = []
    for path in paths:
        moment = 0
        for save in range(1000 // files):
            moment += random.uniform(0.5, 3) * settle
            moments.append((moment, path, f"saved_{save}"))
    start = time.monotonic()
    for moment, path, name in sorted(moments):
        time.sleep(max(0, start + moment - time.monotonic()))
        way = random.choice((in_place, by_rename, by_backup, None))
        if way:
            way(path, path.read_text() + function(name))
        else:
            with path.open("a") as file:
                file.write(function(name))
    rewrites = sum(event["path"] in event["written"] for event in watcher.events("updated"))
    watcher.until_in_order()
    assert [(p.name, name) for _, p, name in moments if f"def {name}(" not in p.read_text()] == []
    assert rewrites > files, "no markers were written between the saves, so nothing was tested"
