"""Reasons, outside the files themselves, not to write."""

import re
from functools import cache
from pathlib import Path

from itemise.core.errors import UsageError
from itemise.workspace.git import dirty_files, repository_of
from itemise.workspace.walk import Target, display

_DISABLED = re.compile(
    r"(?im)^[\s>#*_`-]*ITEMISATION[*_`]*:[\s*_`]*disabled[\s*_`.]*(<!--.*|[#(].*)?$"
)
_DISABLED_REASON = "says 'ITEMISATION: disabled', so nothing is written"


class WriteGuards:
    """Holds what it has looked up for the length of one run."""

    def __init__(self, *, skip_dirty: bool = False) -> None:
        self._skip_dirty = skip_dirty
        self._switch = cache(self._find_switch)
        self._dirty = cache(dirty_files)

    def disabled(self, target: Target) -> str | None:
        file = self._switch(
            target.path.parent, repository_of(target.path.parent) or target.settings.root
        )
        return f"{display(file)} {_DISABLED_REASON}" if file else None

    def dirty(self, target: Target) -> str | None:
        if not self._skip_dirty:
            return None
        repository = repository_of(target.path.parent)
        if repository is None:
            raise UsageError(f"--skip-dirty needs git, and {target.shown} is not in a repository")
        is_dirty = target.path in self._dirty(repository)
        return "--skip-dirty found uncommitted changes" if is_dirty else None

    def _find_switch(self, folder: Path, top: Path) -> Path | None:
        for file in (folder / "CLAUDE.md", folder / ".claude" / "CLAUDE.md"):
            try:
                if file.is_file() and _DISABLED.search(file.read_text("utf-8-sig", "replace")):
                    return file
            except OSError:
                continue
        return self._switch(folder.parent, top) if top in folder.parents else None
