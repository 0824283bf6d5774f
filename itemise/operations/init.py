"""`init`: the settings and git attributes that a project wants. It adds and never overwrites."""

import os
import re
from fnmatch import fnmatch
from pathlib import Path

from itemise.core.text import decode
from itemise.operations.init_settings import settings_change
from itemise.workspace import files
from itemise.workspace.files import FileWrite
from itemise.workspace.ignore import folder_reason
from itemise.workspace.settings_file import SettingsFinder
from itemise.workspace.walk import display

_PATTERN = "*.index.md"
_ATTRIBUTES = ("merge=union", "linguist-generated")
_PUBLISHERS = {
    "astro.config.*": "Astro",
    ".vitepress": "VitePress",
    ".vuepress": "VuePress",
    ".eleventy.js": "Eleventy",
    "eleventy.config.*": "Eleventy",
    "_config.yml": "Jekyll",
    "_config.yaml": "Jekyll",
    "mkdocs.y*ml": "MkDocs",
    "docusaurus.config.*": "Docusaurus",
    "hugo.[tyj]*": "Hugo",
    "AndroidManifest.xml": "Android's build",
}
_SEARCH_DEPTH = 3


def basic_changes(top: Path, *, team: bool = False) -> tuple[list[FileWrite], list[str]]:
    """The writes, and advice on what they leave to the user."""
    settings, advice = settings_change(top, team=team)
    return [settings, _attributes(top / ".gitattributes")], advice


def _attributes(path: Path) -> FileWrite:
    """Leaves out an attribute that the project has set for sidecars itself, either way."""
    before = files.read_to_edit(path)
    text = decode(before or b"")
    rules = [line.split() for line in text.lines]
    ours = (rule[1:] for rule in rules if rule[:1] in ([_PATTERN], [f"**/{_PATTERN}"]))
    present = {re.sub(r"^[-!]|=.*", "", word) for words in ours for word in words}
    added = [f"{_PATTERN} {a}" for a in _ATTRIBUTES if a.partition("=")[0] not in present]
    return FileWrite(path, before, text.appended(added).encode() if added else before)


def publishing_warning(top: Path) -> str | None:
    if SettingsFinder().for_folder(top).sidecar_dir:
        return None
    folders = [top]
    for folder in folders:
        for path in sorted(folder.glob("*")):
            if name := next(
                (n for glob, n in _PUBLISHERS.items() if fnmatch(path.name, glob)), None
            ):
                return (
                    f"{display(path)}: {name} may publish a sidecar as a page, or fail on it; "
                    'set sidecar-dir = ".itemise" in the settings to keep them apart'
                )
            is_shallow = len(path.relative_to(top).parts) <= _SEARCH_DEPTH
            if (
                is_shallow
                and os.path.isdir(path)
                and not path.is_symlink()
                and not folder_reason(path)
            ):
                folders.append(path)
    return None
