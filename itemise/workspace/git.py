"""Asking git. Nothing here writes, not even to the index."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from itemise.core.errors import UsageError


class GitError(UsageError):
    """Git is missing, or would not answer."""


def repository_of(folder: Path) -> Path | None:
    """The top of the working tree that holds `folder`."""
    return next((f for f in (folder, *folder.parents) if os.path.lexists(f / ".git")), None)


def git(repository: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    import subprocess

    command = ["git", "--no-optional-locks", "--literal-pathspecs", *arguments]
    try:
        done = subprocess.run(command, cwd=repository, input=stdin, capture_output=True, check=True)
    except OSError as error:
        raise GitError(f"git cannot be run: {error.strerror}") from None
    except subprocess.CalledProcessError as error:
        said = error.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise GitError(f"git says: {said}") from None
    return done.stdout


def fields(output: bytes) -> list[str]:
    """The output of a command that was given -z."""
    return os.fsdecode(output).split("\0")[:-1]


def statuses(repository: Path) -> dict[Path, str]:
    """Git's two letters for each file that differs from HEAD: in the index, and on disk."""
    status = git(repository, "status", "--porcelain", "-z", "-uall", "--no-renames")
    return {repository / entry[3:]: entry[:2] for entry in fields(status)}


def dirty_files(repository: Path) -> set[Path]:
    return set(statuses(repository))


def commit_of(repository: Path, revision: str) -> str | None:
    """The commit's id, or None if the name stands for no commit."""
    if "\n" in revision:
        return None
    name = os.fsencode(f"{revision}^{{commit}}\n")
    answer = os.fsdecode(git(repository, "cat-file", "--batch-check", stdin=name)).split()
    return answer[0] if answer[1:2] == ["commit"] else None


def blobs(repository: Path, names: Sequence[tuple[str, Path]]) -> Iterator[bytes | None]:
    """The content of each file at its commit, or None if it was not there."""
    asked = (f"{commit}:{path.relative_to(repository).as_posix()}" for commit, path in names)
    lines = b"".join(os.fsencode(_on_one_line(repository, name)) + b"\n" for name in asked)
    output, offset = git(repository, "cat-file", "--batch", stdin=lines), 0
    for _ in names:
        start = output.index(b"\n", offset) + 1
        *_, kind, size = output[offset:start].split()
        offset = start + int(size) + 1 if size.isdigit() else start
        yield output[start : offset - 1] if size.isdigit() and kind == b"blob" else None


def merged_with_base(repository: Path, path: Path) -> bytes | None:
    """The unfinished merge of a file, made again so that its conflicts show their ancestor."""
    import subprocess
    import tempfile

    ours, base, theirs = blobs(repository, [(f":{stage}", path) for stage in (2, 1, 3)])
    if ours is None or base is None or theirs is None:
        return None
    with tempfile.TemporaryDirectory() as scratch:
        for name, data in (("ours", ours), ("base", base), ("theirs", theirs)):
            Path(scratch, name).write_bytes(data)
        # Its exit status is the number of conflicts.
        command = ["git", "merge-file", "--stdout", "--diff3", "ours", "base", "theirs"]
        return subprocess.run(command, cwd=scratch, capture_output=True, check=False).stdout


def _on_one_line(repository: Path, name: str) -> str:
    """A batch is read by lines, so such a file is asked for by its id."""
    try:
        return git(repository, "rev-parse", name).decode().strip() if "\n" in name else name
    except GitError:
        return name.replace("\n", "?")
