"""What a file has besides its bytes, and the limits and habits of each system."""

import errno
import os
import struct
import sys
from queue import Queue
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from agents import claude, send
from project import BANK, BANK_NUMBERS

import itemise
from itemise.workspace import atomic_replace, attributes, locks

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the others are simulated on Linux")
ACL = "system.posix_acl_access"
# As the kernel stores it: the owner, user 1234, the group, the mask and others.
ENTRIES = [(1, 6, -1), (2, 6, 1234), (4, 4, -1), (0x10, 6, -1), (0x20, 0, -1)]
SHARED = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in ENTRIES)


def set_attribute(path, name, value):
    try:
        os.setxattr(path, name, value)
    except OSError:
        pytest.skip(f"needs a file system with {name}")


def attributes_of(path):
    return {name: os.getxattr(path, name) for name in os.listxattr(path)}, path.stat().st_mode


@pytest.mark.parametrize(
    ("name", "value"), [("user.tag", b"red"), (ACL, SHARED)], ids=["tag", "acl"]
)
def test_attributes_outlive_each_write(project, name, value):
    project.itemise("bank.py")
    paths = [project.folder / "bank.py", project.folder / "bank.py.index.md"]
    for path in paths:
        set_attribute(path, name, value)
    before = list(map(attributes_of, paths))
    project.run("describe", "bank.py#2", "An account")
    for command in ("strip", "update"):
        assert len(project.json(command, "bank.py")["files"][0]["written"]) == 2
        assert list(map(attributes_of, paths)) == before


def test_a_file_does_not_gain_its_folders_default_acl(project):
    path = project.write("bank.py", BANK)
    before = attributes_of(path)
    set_attribute(project.folder, "system.posix_acl_default", SHARED)
    project.run("bank.py")
    assert attributes_of(path) == before
    assert ACL in os.listxattr("bank.py.index.md")


def test_a_write_that_would_drop_an_attribute_is_not_made(project, monkeypatch):
    set_attribute(project.write("bank.py", BANK), "user.tag", b"red")
    monkeypatch.setattr(os, "setxattr", Mock(side_effect=OSError(errno.ENOSPC, "No space")))
    (report,) = itemise.update("bank.py").files
    assert "its attribute user.tag would be lost (No space)" in report.messages[0].text
    assert project.files() == {"bank.py": BANK.encode()}


def test_a_hard_link_is_not_parted_in_silence(project):
    os.link(project.write("bank.py", BANK), "../copy.py")
    assert "bank.py: has other hard links" in project.run("bank.py").stderr
    assert project.read("../copy.py") == BANK


@pytest.mark.parametrize("name", ["x" * 247 + ".py", "銀" * 83 + ".py"], ids=["ascii", "wide"])
def test_a_name_too_long_for_a_sidecar_costs_one_file(project, name):
    project.git("init")
    project.write("itemise.toml", "min-lines = 10\n")
    project.write("bank.py", BANK)
    project.write(name, BANK)
    for flags in (["--dry-run"], []):
        said = project.run(".", *flags, status=1).stderr.splitlines()
        assert len(said) == 2
        assert f"{len(name.encode()) + 9} bytes, which is too long" in said[0]
    assert project.read(name) == BANK
    assert project.numbers("bank.py") == project.numbers(name) == BANK_NUMBERS
    project.commit()
    project.append(name, "MORE = 1\n")
    assert project.findings(status=None) == [("not-itemised", None)]
    for command in ("diff", "find money", "describe --pending", "note list", "handoff", "brief"):
        assert "too long" not in project.run(*command.split()).stderr
    project.edit("bank.py", "def audit", "def first():\n    pass\n\n\ndef audit")
    send(project, claude(project, "Stop"))
    assert "# 3.3 first()" in project.read("bank.py")
    project.run("strip", ".")
    assert not project.exists("bank.py.index.md")


def test_the_longest_name_that_has_room_for_a_sidecar(project):
    name = "銀" * 81 + ".py"
    project.itemise(name)
    assert sorted(project.files()) == [name, f"{name}.index.md"]


def test_the_watcher_names_a_name_too_long_and_goes_on(project, watch):
    name = project.write("x" * 250 + ".py", BANK).name
    watcher = watch()
    watcher.drain()
    assert "262 bytes, which is too long" in str(watcher.until_said("refused", name))


def test_a_loop_of_symlinks_stops_no_command(project):
    project.git("init")
    project.itemise("bank.py")
    project.commit()
    project.edit("bank.py", "ValueError", "KeyError")
    (project.folder / "loop.py").symlink_to("loop.py")
    assert "bank.py#2.2" in project.run("diff").stdout
    project.run("handoff")
    assert "bank.py#2.2" in project.run("brief").stdout
    assert "Too many levels" in project.run("loop.py", status=1).stderr


def test_a_fault_of_the_system_on_one_path_is_one_line(project, monkeypatch):
    project.write("bank.py", BANK)
    fault = OSError(errno.EIO, "Input/output error", "bank.py")
    monkeypatch.setattr("itemise.refresh.pipeline.read_source", Mock(side_effect=fault))
    (report,) = itemise.update("bank.py").files
    assert (report.status, report.messages[0].text) == ("refused", "bank.py: Input/output error")


@pytest.fixture
def windows(project, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    for module in (locks, atomic_replace):
        monkeypatch.setattr(module, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(locks, "time", Mock())
    return project.write("bank.py", BANK)


def hold_up_replacing(monkeypatch, times, meanwhile=lambda: None):
    """As a virus scanner does on Windows."""
    replace, held = os.replace, iter(range(times))

    def blocked(*paths):
        if next(held, None) is None:
            return replace(*paths)
        meanwhile()
        error = PermissionError(errno.EACCES, "It is being used by another process")
        error.winerror = 32
        raise error

    monkeypatch.setattr(os, "replace", blocked)


def test_on_windows_a_write_holds_a_lock_and_outwaits_a_scanner(project, windows, monkeypatch):
    from filelock import FileLock, Timeout

    from itemise.workspace.user_state import state_path

    other, kept_out = FileLock(state_path("locks", project.folder), timeout=0), []

    def try_to_lock():
        with pytest.raises(Timeout), other:
            pass
        kept_out.append(True)

    hold_up_replacing(monkeypatch, 3, try_to_lock)
    assert itemise.update(windows).files[0].status == "changed"
    assert len(kept_out) == 3
    assert sorted(project.files()) == ["bank.py", "bank.py.index.md"]
    with other:
        assert other.is_locked


def test_on_windows_a_file_that_stays_in_use_is_left(project, windows, monkeypatch):
    hold_up_replacing(monkeypatch, 1000)
    assert "used by another process" in itemise.update(windows).files[0].messages[0].text
    assert project.files() == {"bank.py": BANK.encode()}


def test_on_windows_a_save_during_the_wait_is_kept(project, windows, monkeypatch):
    hold_up_replacing(monkeypatch, 1, lambda: project.append("bank.py", "SAVED = 1\n"))
    assert itemise.update(windows).files[0].status == "changed"
    assert "SAVED = 1" in project.read("bank.py")


def test_on_macos_attributes_that_cannot_be_copied_stop_the_write(project, monkeypatch):
    library = Mock(**{"copyfile.return_value": -1})
    monkeypatch.setattr(attributes, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr("ctypes.CDLL", Mock(return_value=library))
    path = project.write("bank.py", BANK)
    assert "its attributes would be lost" in itemise.update(path).files[0].messages[0].text
    assert library.copyfile.call_args.args[::3] == (bytes(path), 5)
    assert project.files() == {"bank.py": BANK.encode()}


@pytest.mark.parametrize("dropped", [False, True])
def test_on_macos_dropped_events_are_reported(project, monkeypatch, dropped):
    """watchdog's own emitter runs, and only its C module is a stand-in."""
    from watchdog.events import EventsLostEvent
    from watchdog.observers.api import ObservedWatch

    from itemise.watching import events

    def native_event(path, inode, flags, number):
        names = (
            "created removed modified renamed root_changed inode_meta_mod xattr_mod owner_change"
        )
        others = {f"is_{name}": False for name in names.split()}
        return SimpleNamespace(path=path, inode=inode, must_scan_subdirs=bool(flags & 1), **others)

    monkeypatch.setitem(sys.modules, "_watchdog_fsevents", Mock(NativeEvent=native_event))
    monkeypatch.delitem(sys.modules, "watchdog.observers.fsevents", raising=False)
    monkeypatch.setattr(events, "sys", SimpleNamespace(platform="darwin"))
    queue, watch = Queue(), ObservedWatch(str(project.folder), recursive=True)
    emitter = events._system_observer()._emitter_class(queue, watch, event_filter=events._WANTED)
    emitter.events_callback([str(project.folder)], [1], [int(dropped)], [1])
    assert [type(event) for event, _ in queue.queue] == [EventsLostEvent] * dropped
