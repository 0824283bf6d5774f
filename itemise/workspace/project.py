"""The project's top folder, and the bounds within which a hook or the server works."""

import os
from pathlib import Path

from itemise.workspace.git import repository_of
from itemise.workspace.settings_file import SettingsFinder, read_settings
from itemise.workspace.walk import Target, display, resolved, target_for

_MANIFESTS = ("pyproject.toml", "setup.py", "package.json", "go.mod", "Cargo.toml", "pom.xml")


def project_top(folder: Path | None = None) -> Path:
    here = folder or Path.cwd().resolve()
    return repository_of(here) or SettingsFinder().for_folder(here).root


def is_true_top(top: Path) -> bool:
    """As against a folder that is the top only because nothing marks another."""
    return bool(repository_of(top) or read_settings(top))


def wider_folder(top: Path) -> str | None:
    """A folder that looks more like the top, where `top` is only where the user stands."""
    if is_true_top(top):
        return None
    above = (folder for folder in top.parents if folder not in (Path.home(), *Path.home().parents))
    found = [f for f in above if any(os.path.isfile(f / name) for name in _MANIFESTS)]
    if not found and os.path.isfile(top / "__init__.py"):
        found = [f for f in top.parents if not os.path.isfile(f / "__init__.py")]
    return display(found[0]) if found else None


def is_inside(path: str | Path, top: Path) -> bool:
    return resolved(path).is_relative_to(top)


def targets_inside(paths: list[str]) -> list[Target]:
    """A hook runs before the client asks leave for a file elsewhere, so it keeps out of those."""
    top = project_top()
    return [target_for(display(resolved(path))) for path in paths if is_inside(path, top)]
