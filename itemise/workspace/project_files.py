"""Every file of a project in which a name could be used.

This is wider than a walk, since the settings say which files to number and not which may use a
name. It is also much quicker, as `show` asks for it on every call.
"""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path

from itemise.core.message_codes import Code
from itemise.core.settings import SUFFIX
from itemise.parsers.registry import DOCUMENTS, EXTENSIONS
from itemise.workspace import ignore
from itemise.workspace.cache import digest
from itemise.workspace.folder_signs import gist_of_sign, signs_in
from itemise.workspace.git import GitError, fields, git, repository_of
from itemise.workspace.snapshot import Snapshot

_UNREADABLE = re.compile(r"(?i)[.-](min|bundle)\.(c|m)?(js|css)$|[.-]lock\.(json|ya?ml)$")
_NOT_TEXT = (
    r"(?i)\.(png|jpe?g|gif|ico|webp|pdf|woff2?|[ot]tf|eot|mp[34]|wav|zip|t?gz|xz|jar|whl|mo|pyc|so"
    r"|map|lock)$"
)


def project_files(top: Path) -> Iterator[str]:
    """Posix paths from `top`, without dependencies, build output, links and what git ignores."""
    return _files(top, _asked_of_git(top), [])


def kept_project_files(
    top: Path, snapshot: Snapshot, *, texts: bool, most: int | None
) -> tuple[list[str], bool]:
    """The sorted source files, or text files, and False with none if there are too many files."""
    listed = _asked_of_git(top)

    def answer() -> tuple[tuple[list[str], bool], Callable[[], list[str]] | None]:
        consulted: list[Path] = []
        names = list(islice(_files(top, listed, consulted), most and most + 1))
        is_whole = most is None or len(names) <= most
        wanted = (
            sorted(filter(is_text_name if texts else is_source_name, names)) if is_whole else []
        )
        # What git would say of a repository inside this one is not part of the question.
        is_kept = not (listed and any(folder.name == ".git" for folder in consulted))
        return (wanted, is_whole), (lambda: signs_in(consulted)) if is_kept else None

    name = f"{'text' if texts else 'source'} files{', if few' * bool(most)}"
    return snapshot.remembered(str(top), name, (digest(listed), most), answer, gist_of_sign)


def _asked_of_git(top: Path) -> bytes:
    with suppress(GitError):
        if repository_of(top):
            return git(top, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    return b""


def _files(top: Path, listed: bytes, consulted: list[Path]) -> Iterator[str]:
    """`consulted` gets the folders whose contents counted."""
    # Git lists nothing in a folder that it ignores.
    names = list(_known_to_git(top, fields(listed), consulted)) or _on_disk(top, "", (), consulted)
    return (name for name in names if not (name.endswith(SUFFIX) or _UNREADABLE.search(name)))


def sources_here() -> list[str]:
    """The source files under the current folder, as paths from it."""
    here = Path.cwd().resolve()
    return sorted(name for name in project_files(here) if is_source_name(name))


def is_source_name(name: str) -> bool:
    _, dot, suffix = name.rpartition("/")[2].rpartition(".")
    return not dot or f".{suffix.lower()}" in EXTENSIONS


def is_document_name(name: str) -> bool:
    return f".{name.rpartition('.')[2].lower()}" in DOCUMENTS


def is_text_name(name: str) -> bool:
    return not re.search(_NOT_TEXT, name)


def would_be_listed(top: Path, name: str) -> bool:
    """Whether `project_files` would give a file that git knows, if it were on disk."""
    folders = (top / folder for folder in Path(name).parents if _is_suspect(folder.name))
    return not (name.endswith(SUFFIX) or _UNREADABLE.search(name) or any(map(_is_foreign, folders)))


def _is_foreign(folder: Path) -> bool:
    """A folder such as src/build is source unless git ignores it. dist is often committed."""
    reason = ignore.folder_reason(folder)
    return reason is not None and (reason.code is not Code.BUILD_OUTPUT or folder.name == "dist")


def _known_to_git(top: Path, listed: list[str], consulted: list[Path]) -> Iterator[str]:
    @cache
    def is_left_out(folder: str) -> bool:
        above, _, name = folder.rpartition("/")
        if folder and is_left_out(above):
            return True
        consulted.append(top / folder)
        is_suspect = _is_suspect(name) or folder in environments
        return is_suspect and _is_foreign(top / folder)

    def files(names: list[str]) -> Iterator[str]:
        for name in (name for name in names if not is_left_out(name.rpartition("/")[0])):
            if os.path.islink(path := f"{top}/{name}"):
                continue
            if os.path.isfile(path):
                yield name
            elif os.path.isdir(path):  # a repository, or a submodule that is not checked out
                consulted.append(Path(path))
                if os.path.lexists(f"{path}/.git") and not ignore.folder_reason(Path(path)):
                    consulted.append(Path(path, ".git"))
                    yield from (f"{name}/{inner}" for inner in project_files(Path(path)))

    environments = {name.rpartition("/")[0] for name in listed if name.endswith("/pyvenv.cfg")}
    return files([name.rstrip("/") for name in dict.fromkeys(listed)])


def _on_disk(top: Path, folder: str, rules: ignore.Rules, consulted: list[Path]) -> Iterator[str]:
    """`folder` is empty or ends in a slash."""
    consulted.append(top / folder)
    try:
        entries = {entry.name: entry for entry in os.scandir(f"{top}/{folder}")}
    except OSError:
        return
    has_sign = not entries.keys().isdisjoint(("pyvenv.cfg", "conda-meta", ".git"))
    if folder and has_sign and ignore.folder_reason(top / folder):
        return
    if ".gitignore" in entries:
        rules = ignore.rules_in(top / folder, rules, users_rules=False)
    for name, entry in entries.items():
        is_folder = entry.is_dir(follow_symlinks=False)
        if rules and ignore.git_reason(top / folder / name, rules, is_folder=is_folder):
            continue
        if entry.is_file(follow_symlinks=False):
            yield folder + name
        elif is_folder:
            reason = ignore.folder_reason(top / folder / name) if _is_suspect(name) else None
            if not reason:
                yield from _on_disk(top, f"{folder}{name}/", rules, consulted)
            elif ignore.may_turn_on_contents(name, reason):
                consulted.append(top / folder / name)


def _is_suspect(name: str) -> bool:
    """Whether it is worth the system calls that `folder_reason` makes."""
    return name in ignore.FOLDER_NAMES or name.endswith(".egg-info")
