"""Sidecars that a commit would leave behind. pre-commit notices changes to tracked files only."""

import os
import shlex
from functools import cache
from pathlib import Path

from itemise.core.show_results import Message
from itemise.workspace.git import repository_of, statuses
from itemise.workspace.walk import Paths, display, walk


def untracked_sidecars(paths: Paths) -> list[Message]:
    """Those of the staged sources or, under pre-commit, of all that it was asked to look at."""
    status_in = cache(statuses)
    messages = []
    for target in walk(paths, as_walked=True).targets:
        if target.has_sidecar and (repository := repository_of(target.path.parent)):
            status = status_in(repository)
            is_staged = status.get(target.path, " ")[0] not in " ?"
            if status.get(target.sidecar) == "??" and (is_staged or "PRE_COMMIT" in os.environ):
                messages.append(
                    target.say(f"its sidecar is untracked; run `{_add(target.sidecar)}`")
                )
    return messages


def _add(path: Path) -> str:
    name = display(path)
    return shlex.join(["git", "add", *["--"] * name.startswith("-"), name])
