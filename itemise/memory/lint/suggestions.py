"""The stable address that could stand in a pointer's place."""

import os
from functools import cached_property
from pathlib import Path

from itemise.analysis.addresses import is_file
from itemise.analysis.reader import Reader
from itemise.core.errors import ItemiseError
from itemise.memory.lint.finding import POINTER_FAULT, LintFinding
from itemise.parsers.registry import could_be_source
from itemise.workspace.project import is_inside, project_top
from itemise.workspace.walk import display, resolved, walk


def file_in_project(name: str, *folders: Path) -> Path | None:
    """Memory is other people's text, so nothing outside the project is opened for it."""
    top = project_top()
    paths = (os.path.normpath(folder / name) for folder in (*folders, Path.cwd(), top))
    found = (path for path in paths if not path.startswith(("//", "\\\\")) and is_file(path))
    return next((resolved(path) for path in found if is_inside(path, top)), None)


class Suggestions:
    """Reads each source once, however many pointers lead into it."""

    def __init__(self) -> None:
        self._reader = Reader()

    def add_to(self, fault: LintFinding, *folders: Path) -> LintFinding:
        if fault.pointer is None:
            return fault
        name, line = fault.pointer
        try:
            path = file_in_project(name, *folders) or self._only_file_ending(name)
            if path is None:
                return fault
            target, place = self._reader.find(f"{path}#L{line}")[0]
        except ItemiseError:
            return fault  # the pointer is at fault all the same
        if self._reader.unread(target) and not target.has_sidecar:
            return fault  # its numbers are a guess
        top = project_top()
        address = f"{path.relative_to(top).as_posix()}#{place.number}"
        message = f'"{fault.match}" {POINTER_FAULT}; write {address} ({place.name}) instead'
        if not target.has_sidecar:
            message += (
                f"; the file is not itemised yet, so that number is provisional"
                f" until you run `itemise {display(path)}`"
            )
        return fault._replace(message=message, address=address)

    def _only_file_ending(self, name: str) -> Path | None:
        """People leave out the folders."""
        if not could_be_source(Path(name)):
            return None
        found = [path for path in self._sources if path.endswith(f"/{name}")]
        return Path(found[0]) if len(found) == 1 else None

    @cached_property
    def _sources(self) -> list[str]:
        return [target.path.as_posix() for target in walk(project_top()).targets]
