"""Choosing the files to lint, and reading them."""

import os
from collections.abc import Iterator
from pathlib import Path

from itemise.core.errors import RefusedError
from itemise.core.settings import SUFFIX
from itemise.core.text import decode
from itemise.memory.lint.finding import LintFinding
from itemise.memory.lint.rules import MAX_CHARACTERS, TOO_LARGE, faults_in
from itemise.memory.lint.suggestions import Suggestions
from itemise.workspace import files, ignore

_SUFFIXES = (".md", ".mdc", ".txt")


def documents_at(given: str) -> Iterator[Path]:
    """Git's ignore rules do not apply, as memory is often kept out of the repository.

    A folder that cannot be listed is given as it is, to be refused by name.
    """
    if not Path(given).is_dir():
        yield Path(given)
        return
    errors: list[OSError] = []
    for folder, folders, names in os.walk(given, onerror=errors.append):
        folders[:] = sorted(f for f in folders if not ignore.folder_reason(Path(folder, f)))
        for path in (Path(folder, name) for name in sorted(names)):
            is_text = path.suffix.lower() in _SUFFIXES and not path.name.endswith(SUFFIX)
            if is_text and not path.is_symlink():
                yield path
    yield from (Path(error.filename) for error in errors)


def lint_file(path: Path, suggestions: Suggestions) -> list[LintFinding]:
    if path.is_dir():
        raise RefusedError("is a folder that cannot be read")
    data = files.read(path)
    if data is None:
        raise RefusedError("does not exist")
    return lint_bytes(data, suggestions, path.absolute().parent)


def lint_bytes(data: bytes, suggestions: Suggestions, *folders: Path) -> list[LintFinding]:
    """Pointers are followed from `folders`, then from the current folder and the project's top."""
    # No encoding takes more than four bytes to a character.
    lines = decode(data).lines if len(data) <= 4 * MAX_CHARACTERS else None
    if lines is None or sum(map(len, lines)) + len(lines) > MAX_CHARACTERS:
        raise RefusedError(TOO_LARGE)
    return [suggestions.add_to(fault, *folders) for fault in faults_in(lines)]
