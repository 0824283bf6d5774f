"""Starting a watcher that outlives the terminal."""

import subprocess
import sys
import time

from itemise._errors import UsageError
from itemise.watching._post import Post, Status

_GLANCE = 0.05


def start(post: Post, arguments: list[str]) -> Status:
    """Run `itemise watch` with these arguments, and return once it hears file events."""
    if post.status():
        raise post.taken()
    post.prepare()
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    with post.errors.open("wb") as errors:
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
        time.sleep(_GLANCE)
        if (status := post.status()) and status.state != Status().state:
            return status
    said = post.errors.read_text("utf-8", "replace").strip().rpartition("\n")[2]
    raise UsageError(said or f"the watcher ended as it started; see {post.log}")
