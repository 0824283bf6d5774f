"""Settings from `itemise.toml` or `[tool.itemise]`, found from the file upwards."""

import os
from functools import lru_cache
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

from itemise.core.dates import FORMATS
from itemise.core.errors import UsageError
from itemise.core.finding_codes import parse_codes
from itemise.core.settings import Settings

_LEAST = {"min-lines": 0, "min-section-lines": 0, "max-depth": 1, "line-length": 40}
_PERCENTS = dict.fromkeys(("save-at-percent", "handoff-at-percent"), 0)
_LEAST |= _PERCENTS
_TYPES = {
    "include": list,
    "exclude": list,
    "select": list,
    "ignore": list,
    "markers": bool,
    "calls": bool,
    "last-edit": bool,
    "line-numbers": bool,
    "sidecar-dir": str,
    "date-format": str,
    "read-hook": str,
} | dict.fromkeys(_LEAST, int)
_TYPE_NAMES = {
    list: "a list of strings",
    bool: "true or false",
    str: "a string",
    int: "a whole number",
}
_DATE_ALIASES = {"yyyy-mm-dd": "iso"}


class SettingsFinder:
    """Looks up the nearest settings for each folder, reading each file once."""

    def __init__(self) -> None:
        self._found: dict[Path, Settings | None] = {}

    def for_folder(self, folder: Path) -> Settings:
        return self._nearest(folder) or _defaults(folder)

    def _nearest(self, folder: Path) -> Settings | None:
        if folder not in self._found:
            settings = read_settings(folder)
            if settings is None and os.path.lexists(folder / ".git"):
                settings = Settings(folder)
            elif settings is None and folder.parent != folder:
                settings = self._nearest(folder.parent)
            self._found[folder] = settings
        return self._found[folder]


def _defaults(folder: Path) -> Settings:
    here = _defaults_in(os.getcwd())  # noqa: PTH109  (a Path for each file would be slow)
    is_inside = folder.is_relative_to(here.root) and len(here.root.parts) > 1
    return here if is_inside else Settings(folder)


@lru_cache(maxsize=1)
def _defaults_in(current_folder: str) -> Settings:
    return Settings(Path(current_folder).resolve())


def read_settings(folder: Path) -> Settings | None:
    for path in (folder / "itemise.toml", folder / "pyproject.toml"):
        if not os.path.isfile(path):
            continue
        import tomllib

        try:
            data = path.read_bytes()
            if path.name == "pyproject.toml" and b"itemise" not in data:
                continue
            table = tomllib.loads(data.decode("utf-8-sig"))
        except (OSError, ValueError) as error:
            raise UsageError(f"{path}: cannot be read as TOML, which is UTF-8: {error}") from None
        tool = table.get("tool")
        if isinstance(tool, dict) and isinstance(tool.get("itemise"), dict):
            return _validate(tool["itemise"], path)
        if path.name == "itemise.toml":
            return _validate(table, path)
    return None


def _validate(table: dict[str, Any], path: Path) -> Settings:
    values: dict[str, Any] = {}
    for key, value in table.items():
        try:
            values[key.replace("-", "_")] = _value(key, value, path.parent)
        except ValueError as error:
            raise UsageError(f"{path}: {error}") from None
    return Settings(path.parent, file=path, **values)


def _value(key: str, value: Any, root: Path) -> Any:
    if key not in _TYPES:
        import difflib

        nearest = difflib.get_close_matches(key.lower(), _TYPES, n=1, cutoff=0)[0]
        raise ValueError(f"unknown setting {key!r}; did you mean {nearest!r}?")
    wanted = _TYPES[key]
    if not _has_type(value, wanted):
        raise ValueError(f"{key} must be {_TYPE_NAMES[wanted]}, not {value!r}")
    if key in _LEAST and value < _LEAST[key]:
        raise ValueError(f"{key} must be at least {_LEAST[key]}, not {value}")
    if key in _PERCENTS and value > 100:
        raise ValueError(f"{key} must be at most 100, not {value}")
    if key == "date-format":
        value = _DATE_ALIASES.get(value.lower(), value.lower())
        if value not in FORMATS:
            raise ValueError(f"date-format must be 'dd/mm/yy' or 'iso', not {value!r}")
    if key == "read-hook" and (value := value.lower()) not in ("outline", "advice", "off"):
        raise ValueError(f"read-hook must be 'outline', 'advice' or 'off', not {value!r}")
    if key in ("select", "ignore"):
        return parse_codes(value)
    if key == "sidecar-dir":
        return _inner_folder(value, root)
    return tuple(value) if wanted is list else value


def _has_type(value: object, wanted: type) -> bool:
    items = value if isinstance(value, list) else []
    return type(value) is wanted and all(isinstance(item, str) for item in items)


def _inner_folder(value: str, root: Path) -> str | None:
    """Settings arrive with a clone, so they may not aim a write outside the project or at .git."""
    folder = PurePosixPath(value.replace("\\", "/"))
    target = (root / folder).resolve()
    if (
        PureWindowsPath(value).anchor
        or value.startswith("~")
        or not target.is_relative_to(root)
        or ".git" in (part.lower() for part in target.relative_to(root).parts)
    ):
        raise ValueError(f"sidecar-dir must be a folder inside the project, not {value!r}")
    return None if target == root else target.relative_to(root).as_posix()
