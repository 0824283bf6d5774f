"""What `init` says when a project's wheel or npm package would hold the sidecars."""

import json
import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from itemise.core.errors import RefusedError, UsageError
from itemise.core.settings import SUFFIX
from itemise.core.text import decode
from itemise.workspace import files, ignore
from itemise.workspace.settings_file import SettingsFinder
from itemise.workspace.walk import display, walk

_PATTERN = f"*{SUFFIX}"
_ANY_SIDECAR = f"src/package/module.py{SUFFIX}"
_MOST_PACKAGES = 5
_APART = 'set sidecar-dir = ".itemise" in the settings of itemise'
_WHOLE_FOLDER = re.compile(
    r"(?m)^(?:graft +(\S+)|(?:recursive-include +(\S+)|global-include).* \*(?:\.md|\.\*)?(?!\S))"
)
# Each backend's keys for what to leave out. Of those that a project has, the first one counts.
_EXCLUDE_KEYS = {
    "hatchling": ("tool.hatch.build.targets.wheel.exclude", "tool.hatch.build.exclude"),
    "poetry": ("tool.poetry.exclude",),
    "pdm": ("tool.pdm.build.excludes",),
    "uv_build": ("tool.uv.build-backend.wheel-exclude", "tool.uv.build-backend.source-exclude"),
}


def packaging_advice(top: Path) -> list[str]:
    """One line for each package in the project that would ship sidecars."""
    sidecars: dict[Path, list[Path]] = defaultdict(list, {top: []})
    with suppress(UsageError):  # the first update names a bad settings file in a subfolder
        for target in walk(top).targets:
            if not ignore.is_test_data(target.path, top):
                for folder in target.path.relative_to(top).parents:
                    sidecars[top / folder].append(target.sidecar)
    finder = SettingsFinder()
    advice: list[str] = []
    for folder, paths in sorted(sidecars.items()):
        if not finder.for_folder(folder).sidecar_dir:
            advice += _for_wheel(folder)
        advice += _for_npm(folder, paths)
    if more := advice[_MOST_PACKAGES:]:
        return [*advice[:_MOST_PACKAGES], f"the same goes for {len(more):,} more"]
    return advice


def _for_wheel(folder: Path) -> Iterator[str]:
    path = folder / "pyproject.toml"
    project = _parsed(path, tomllib.loads)
    backend = str(_at(project, "build-system.build-backend") or "setuptools").partition(".")[0]
    if backend == "setuptools":
        yield from _for_setuptools(folder, project)
    elif backend not in _EXCLUDE_KEYS:
        yield f"{display(path)}: {backend} may put the sidecars in the wheel; {_APART}"
    elif _at(project, "tool.poetry.package-mode") is not False:
        keys = _EXCLUDE_KEYS[backend]
        key = next((key for key in keys if _at(project, key) is not None), keys[-1])
        if not _matcher(_strings(_at(project, key)))(_ANY_SIDECAR):
            table, _, name = key.rpartition(".")
            mend = f'add "**/{_PATTERN}" to the list {name} under [{table}]'
            yield f"{display(path)}: the wheel would hold the sidecars; {mend}"


def _for_setuptools(folder: Path, project: dict[str, Any]) -> Iterator[str]:
    """It takes only Python files, unless it is told to take a whole folder or all that git has."""
    pyproject, *others = (folder / name for name in ("pyproject.toml", "setup.cfg", "setup.py"))
    setup, manifest = "\n".join(map(_text, others)), _text(folder / "MANIFEST.in")
    data = _at(project, "tool.setuptools.package-data")
    patterns = (
        [p for each in data.values() for p in _strings(each)] if isinstance(data, dict) else []
    )
    excluded = str(_at(project, "tool.setuptools.exclude-package-data")) + setup
    if SUFFIX in excluded:
        return
    if any(re.fullmatch(r"(\*\*/)?\*+(\.md|\.\*)?", pattern) for pattern in patterns):
        mend = f'add "*" = ["{_PATTERN}"] under [tool.setuptools.exclude-package-data]'
        yield f"{display(pyproject)}: the wheel would hold the sidecars; {mend}"
        return
    takes_data = re.search(r"include.package.data\s*=\s*[Tt1]", setup) or (
        "project" in project and _at(project, "tool.setuptools.include-package-data") is not False
    )
    folders = (found[1] or found[2] or "" for found in _WHOLE_FOLDER.finditer(manifest))
    takes_all = re.search(r"setuptools.scm", f"{_at(project, 'build-system')}{setup}") or any(
        not re.match(r"(docs?|tests?|examples?)\b", name) for name in folders
    )
    if takes_data and takes_all and not re.search(r"(?m)^global-exclude.*(index|\*)\.md", manifest):
        mend = f"end it with the line `global-exclude {_PATTERN}`"
        yield f"{display(folder / 'MANIFEST.in')}: the wheel would hold the sidecars; {mend}"


def _for_npm(folder: Path, sidecars: list[Path]) -> Iterator[str]:
    path = folder / "package.json"
    package = _parsed(path, json.loads)
    if "name" not in package or package.get("private"):
        return
    inside = [s.relative_to(folder).as_posix() for s in sidecars if s.is_relative_to(folder)]
    if "files" in package:
        anchored = [re.sub(r"^(!?)(\.?/)?", r"\1/", each) for each in _strings(package["files"])]
        ships = any(map(_matcher(anchored), inside))
        mend = f'end the list "files" with "!**/{_PATTERN}"'
    else:
        has_own = (folder / ".npmignore").exists()
        is_ignored = _matcher(
            _text(folder / (".npmignore" if has_own else ".gitignore")).split("\n")
        )
        ships = not all(map(is_ignored, inside if sidecars else [_ANY_SIDECAR]))
        mend = f"add the line `{_PATTERN}` to .npmignore"
        if not has_own and (folder / ".gitignore").exists():
            mend += ", after copying .gitignore there, as npm reads only one of the two"
    if ships:
        yield f"{display(path)}: the npm package would hold the sidecars; {mend}"


def _matcher(patterns: list[str]) -> Callable[[str], bool]:
    return ignore.git_patterns(tuple(patterns)).match_file


def _text(path: Path) -> str:
    try:
        return "\n".join(decode(files.read(path) or b"").lines)
    except RefusedError:
        return ""


def _parsed(path: Path, loads: Callable[[str], object]) -> dict[str, Any]:
    """A broken file builds no package, and its own tool will say why."""
    try:
        value = loads(_text(path))
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


def _at(value: object, key: str) -> object:
    for part in key.split("."):
        value = value.get(part) if isinstance(value, dict) else None
    return value


def _strings(value: object) -> list[str]:
    return [each for each in value if isinstance(each, str)] if isinstance(value, list) else []
