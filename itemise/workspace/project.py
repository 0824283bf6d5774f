"""The project's top folder, and the bounds within which a hook or the server works."""

from pathlib import Path

from itemise.workspace.git import repository_of
from itemise.workspace.settings_file import SettingsFinder
from itemise.workspace.walk import Target, display, resolved, target_for


def project_top(folder: Path | None = None) -> Path:
    here = folder or Path.cwd().resolve()
    return repository_of(here) or SettingsFinder().for_folder(here).root


def is_inside(path: str | Path, top: Path) -> bool:
    return resolved(path).is_relative_to(top)


def targets_inside(paths: list[str]) -> list[Target]:
    """A hook runs before the client asks leave for a file elsewhere, so it keeps out of those."""
    top = project_top()
    return [target_for(display(resolved(path))) for path in paths if is_inside(path, top)]
