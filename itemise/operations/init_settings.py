"""The settings that `init` writes. A key that the project has set stays as it is."""

import re
import tomllib
from pathlib import Path
from typing import Any

from itemise.core.text import Text, decode
from itemise.workspace import files
from itemise.workspace.files import FileWrite
from itemise.workspace.settings_file import read_settings
from itemise.workspace.walk import display, walk

_FEWER_MARKERS = (
    "min-section-lines = 15  # a shorter section has a number and a row, but no markers",
    "calls = false           # markers do not list what their section calls",
)
_TEAM = ("last-edit = false       # an edit of a body changes no sidecar",)
_OTHERS = """\
# Other settings for itemise, each with its default.

# include = []              # .gitignore-style patterns; none stands for every file
# exclude = []
# min-lines = 200           # a folder walk marks no shorter file
# markers = true            # false writes sidecars and leaves the source alone
# date-format = "dd/mm/yy"  # or "iso"
# read-hook = "outline"     # or "advice" or "off": an agent's whole read of a long file
# ignore = []               # codes that `itemise check` is not to report

# To keep sidecars in one folder instead of beside their sources:
# sidecar-dir = ".itemise"
"""
_TABLE = re.compile(r"\s*\[\s*tool\s*\.\s*itemise\s*\]").match


def settings_change(top: Path, *, team: bool) -> tuple[FileWrite, list[str]]:
    """The write, and advice on what it leaves to the user."""
    settings = read_settings(top)
    path = (settings and settings.file) or top / "itemise.toml"
    before = files.read_to_edit(path) if settings is None else files.read(path)
    text = decode(before or b"")
    present, advice = _table(text), []
    lines = [line for line in _FEWER_MARKERS if _key(line) not in present]
    # New settings would rewrite every marked file, which is for the project to decide.
    if lines and _has_sidecars(top):
        if settings is None:
            advice.append(f"for fewer markers, add {_spelled(lines)} to {display(path)}")
        lines = []
    lines += [line for line in _TEAM if team and _key(line) not in present]
    if team and present.get("last-edit"):
        advice.append(f"{display(path)} sets `last-edit = true`, which is left as it is")
    if settings is None:
        content = "".join(f"{line}\n" for line in (*lines, *[""] * bool(lines))) + _OTHERS
        return FileWrite(path, before, content.encode()), advice
    after = _with_lines(text, lines, present) if lines else text
    if after is None or (lines and path.is_symlink()):
        advice.append(f"add {_spelled(lines)} to itemise's settings in {display(path)}")
        return FileWrite(path, before, before), advice
    return FileWrite(path, before, after.encode()), advice


def _has_sidecars(top: Path) -> bool:
    found = walk(top)
    return any(target.has_sidecar for target in (*found.targets, *found.orphans))


def _with_lines(text: Text, lines: list[str], present: dict[str, Any]) -> Text | None:
    """None if the table is spelled so that lines cannot be added, as an inline one is."""
    row = next((row + 1 for row, line in enumerate(text.lines) if _TABLE(line)), 0)
    whole = text.appended([])
    edited = whole.with_lines(
        [*whole.lines[:row], *lines, *whole.lines[row:]],
        [*whole.endings[:row], *[""] * len(lines), *whole.endings[row:]],
    )
    return edited if _table(edited) == present | tomllib.loads("\n".join(lines)) else None


def _table(text: Text) -> dict[str, Any]:
    document = tomllib.loads("\n".join(text.lines))
    table: dict[str, Any] = document.get("tool", {}).get("itemise", document)
    return table


def _key(line: str) -> str:
    return line.partition(" ")[0]


def _spelled(lines: list[str]) -> str:
    return " and ".join(f"`{line.partition('#')[0].strip()}`" for line in lines)
