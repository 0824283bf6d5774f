"""What git is doing in a working tree, and where it keeps its files."""

import os
from contextlib import suppress
from pathlib import Path

from itemise.workspace.git import GitError, fields, git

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


def outer_exclude_files(repository: Path) -> tuple[Path, Path]:
    """`core.excludesFile`, then the `info/exclude` that all of a repository's worktrees share."""
    home = os.environ.get("XDG_CONFIG_HOME") or "~/.config"
    name = os.path.expanduser(f"{home}/git/ignore")  # noqa: PTH111  (pathlib's may raise)
    with suppress(GitError):  # which is git's answer too where the setting is not made
        name = fields(git(repository, "config", "--path", "-z", "--get", "core.excludesFile"))[0]
    folder = _git_folder(repository)
    with suppress(OSError):
        folder /= os.fsdecode((folder / "commondir").read_bytes().strip())
    return repository / name, folder / "info" / "exclude"


def _git_folder(repository: Path) -> Path:
    """In a linked worktree or a submodule, `.git` is a file that says where the folder is."""
    try:
        pointer = (repository / ".git").read_bytes()
    except OSError:
        return repository / ".git"
    return repository / os.fsdecode(pointer.removeprefix(b"gitdir:").strip())
