"""Every file of a project in which a name could be used.

This is wider than a walk, since the settings say which files to number and not which may use a
name. It is also much quicker, as `show` asks for it on every call.
"""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from itemise.core.message_codes import Code
from itemise.core.settings import SUFFIX
from itemise.parsers.registry import EXTENSIONS
from itemise.workspace import ignore
from itemise.workspace.git import GitError, fields, git, repository_of

_UNREADABLE = re.compile(r"(?i)[.-](min|bundle)\.(c|m)?(js|css)$|[.-]lock\.(json|ya?ml)$")


def project_files(top: Path) -> Iterator[str]:
    """Posix paths from `top`, without dependencies, build output, links and what git ignores."""
    names = None
    if repository_of(top):
        with suppress(GitError):
            names = list(_known_to_git(top))
    # Git lists nothing in a folder that it ignores.
    for name in names or _on_disk(top, "", ()):
        if not (name.endswith(SUFFIX) or _UNREADABLE.search(name)):
            yield name


def sources_here() -> list[str]:
    """The source files under the current folder, as paths from it."""
    here = Path.cwd().resolve()
    return sorted(name for name in project_files(here) if is_source_name(name))


def is_source_name(name: str) -> bool:
    _, dot, suffix = name.rpartition("/")[2].rpartition(".")
    return not dot or f".{suffix.lower()}" in EXTENSIONS


def would_be_listed(top: Path, name: str) -> bool:
    """Whether `project_files` would give a file that git knows, if it were on disk."""
    folders = (top / folder for folder in Path(name).parents if _is_suspect(folder.name))
    return not (name.endswith(SUFFIX) or _UNREADABLE.search(name) or any(map(_is_foreign, folders)))


def _is_foreign(folder: Path) -> bool:
    """A folder such as src/build is source unless git ignores it. dist is often committed."""
    reason = ignore.folder_reason(folder)
    return reason is not None and (reason.code is not Code.BUILD_OUTPUT or folder.name == "dist")


def _known_to_git(top: Path) -> Iterator[str]:
    @cache
    def is_left_out(folder: str) -> bool:
        above, _, name = folder.rpartition("/")
        if above and is_left_out(above):
            return True
        is_suspect = _is_suspect(name) or folder in environments
        return is_suspect and _is_foreign(top / folder)

    def files(names: list[str]) -> Iterator[str]:
        for name in (name for name in names if not is_left_out(name.rpartition("/")[0])):
            if os.path.islink(path := f"{top}/{name}"):
                continue
            if os.path.isfile(path):
                yield name
            elif os.path.lexists(f"{path}/.git") and not ignore.folder_reason(Path(path)):
                yield from (f"{name}/{inner}" for inner in project_files(Path(path)))

    listed = fields(git(top, "ls-files", "-z", "--cached", "--others", "--exclude-standard"))
    environments = {name.rpartition("/")[0] for name in listed if name.endswith("/pyvenv.cfg")}
    return files([name.rstrip("/") for name in dict.fromkeys(listed)])


def _on_disk(top: Path, folder: str, rules: ignore.Rules) -> Iterator[str]:
    """`folder` is empty or ends in a slash."""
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
        elif is_folder and not (_is_suspect(name) and ignore.folder_reason(top / folder / name)):
            yield from _on_disk(top, f"{folder}{name}/", rules)


def _is_suspect(name: str) -> bool:
    """Whether it is worth the system calls that `folder_reason` makes."""
    return name in ignore.FOLDER_NAMES or name.endswith(".egg-info")
