"""What git is doing in a working tree, read from its folder without running it."""

import os
from pathlib import Path

_UNDER_WAY = {
    "rebase-merge": "a rebase",
    "rebase-apply": "a rebase or `git am`",
    "MERGE_HEAD": "a merge",
    "CHERRY_PICK_HEAD": "a cherry-pick",
    "REVERT_HEAD": "a revert",
    "BISECT_LOG": "a bisection",
}


def reason_to_wait(repository: Path | None) -> str | None:
    if repository is None:
        return None
    folder = _git_folder(repository)
    for name, what in _UNDER_WAY.items():
        if os.path.lexists(folder / name):
            return f"git is in the middle of {what}"
    lock = folder / "index.lock"
    return f"git holds {lock}" if os.path.lexists(lock) else None


def may_have_written(repository: Path | None, files: tuple[Path, ...]) -> bool:
    """Git writes its index after the files, so a file that is newer is someone else's work."""
    if repository is None:
        return False
    try:
        indexed = (_git_folder(repository) / "index").stat().st_mtime_ns
        # A rename leaves the time of modification as it was.
        return all(max(s.st_mtime_ns, s.st_ctime_ns) <= indexed for s in map(Path.stat, files))
    except OSError:
        return False


def _git_folder(repository: Path) -> Path:
    """In a linked worktree or a submodule, `.git` is a file that says where the folder is."""
    try:
        pointer = (repository / ".git").read_bytes()
    except OSError:
        return repository / ".git"
    return repository / os.fsdecode(pointer.removeprefix(b"gitdir:").strip())
