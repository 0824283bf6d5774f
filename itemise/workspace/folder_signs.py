"""The paths that decide which files a search of some folders takes, and what it sees of each."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from itemise.core.settings import SUFFIX
from itemise.parsers.registry import document_extension, extension_of
from itemise.workspace.cache import digest
from itemise.workspace.ignore import is_large_document

RULE_FILES = (".gitignore", "itemise.toml", "pyproject.toml")


def signs_in(folders: Iterable[Path], *, contents: bool = False) -> list[str]:
    """The folders and their rule files. `contents` adds what a walk judges by more than a name."""
    found = []
    for folder in dict.fromkeys(map(str, folders)):
        found.append(folder)
        with suppress(OSError):
            for entry in os.scandir(folder):
                is_judged = contents and entry.is_file() and _is_judged(Path(entry.name))
                is_judged = is_judged or (entry.name.endswith(SUFFIX) and entry.is_symlink())
                if is_judged or entry.name in RULE_FILES or entry.name == ".git":
                    found.append(entry.path)
    return found


def _is_judged(name: Path) -> bool:
    return not name.suffix or document_extension(name) is not None


def gist_of_sign(name: str) -> bytes:
    """Saving a source file changes none of these, even if it is saved under another name first."""
    path = Path(name)
    try:
        if path.is_dir():
            entries = () if path.name == ".git" else os.scandir(path)
            seen: object = sorted((e.name, e.is_symlink(), e.is_dir()) for e in entries)
        elif document_extension(path):
            seen = path.exists(), is_large_document(path)
        else:
            seen = (path.suffix == "" and extension_of(path)) or gist_of_rules(path)
    except OSError as error:
        seen = error.errno
    return digest(repr(seen).encode())


def gist_of_rules(path: Path) -> bytes:
    """A file of rules is never long."""
    with suppress(OSError):
        if path.is_file() and path.stat().st_size < 1 << 20:
            return digest(path.read_bytes())
    return b""
