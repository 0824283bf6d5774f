"""Starting a watcher that outlives the terminal."""

import subprocess
import sys
import time

from itemise.core.errors import UsageError
from itemise.watching.state_files import StateFiles, Status

_POLL_SECONDS = 0.05


def start(state_files: StateFiles, arguments: list[str]) -> Status:
    """Run `itemise watch` with these arguments, and return once it hears file events."""
    if state_files.status():
        raise state_files.taken()
    state_files.prepare()
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    with state_files.errors.open("wb") as errors:
        # Without -P, a project's own `click.py` or `itemise/` would be imported and run.
        child = subprocess.Popen(
            [sys.executable, "-P", "-m", "itemise", "watch", *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=errors,
            start_new_session=True,
            creationflags=flags,
        )
    while child.poll() is None:
        time.sleep(_POLL_SECONDS)
        if (status := state_files.status()) and status.state != Status().state:
            return status
    said = state_files.errors.read_text("utf-8", "replace").strip().rpartition("\n")[2]
    raise UsageError(said or f"the watcher ended as it started; see {state_files.log}")
