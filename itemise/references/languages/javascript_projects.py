"""What tsconfig.json, jsconfig.json and package.json say about where a specifier leads."""

import json
import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from itemise.references.rules import Sources

Json = dict[str, Any]

_NOT_JSON = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
_LAST_COMMA = re.compile(r'("(?:\\.|[^"\\])*")|,(?=\s*[\]}])')
_CONFIGS = ("tsconfig.json", "jsconfig.json")
_DEPENDENCIES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_BUILT = re.compile(r"^(?:(?:dist|build|lib|out|esm?|cjs|umd|types|typings)(?:[-.]\w+)?/)+")
_BUILT_ENDING = re.compile(r"(\.(d|esm?|cjs|umd|min))*\.[cm]?[jt]sx?$")


def joined(folder: str, path: str) -> str:
    path = posixpath.normpath(posixpath.join(folder, path))
    return "" if path == "." else path


def folders_above(folder: str) -> Iterator[str]:
    """It, and each folder that holds it."""
    while folder:
        yield folder
        folder = posixpath.dirname(folder)
    yield ""


class ProjectFiles:
    def __init__(self, sources: Sources, paths: list[str]) -> None:
        self._sources, self._paths = sources, paths
        self._read: dict[str, Json] = {}
        self._options: dict[str, list[Json]] = {}

    def _json(self, path: str) -> Json:
        """These files may have comments and trailing commas. A broken one says nothing."""
        if path not in self._read:
            data = b"" if path.startswith(("../", "/")) else self._sources.data(path)
            text = _NOT_JSON.sub(r"\1", data.decode("utf-8-sig", "replace"))
            try:
                self._read[path] = _table(json.loads(_LAST_COMMA.sub(r"\1", text) or "{}"))
            except (ValueError, RecursionError):
                self._read[path] = {}
        return self._read[path]

    def manifest(self, folder: str) -> Json:
        return self._json(joined(folder, "package.json"))

    @cached_property
    def packages(self) -> dict[str, str]:
        """The folder of each package that has code here, whether or not a workspace lists it."""
        parents = {posixpath.dirname(path) for path in self._paths}
        folders = {above for folder in parents for above in folders_above(folder)}
        named = (
            (self.manifest(f).get("name"), f) for f in sorted(folders, key=lambda f: (-len(f), f))
        )
        return {name: folder for name, folder in named if isinstance(name, str)}

    def depends_on(self, folder: str, name: str) -> bool:
        manifests = map(self.manifest, folders_above(folder))
        return any(name in _table(m.get(key)) for m in manifests for key in _DEPENDENCIES)

    def aliased(self, specifier: str, folder: str) -> Iterator[str]:
        """Where `paths`, `baseUrl` and a package's `imports` send a specifier."""
        for options in self._options_for(folder):
            base = str(options.get("baseUrl", options.get("pathsFolder", "")))
            for target in _mapped(_table(options.get("paths")), specifier):
                yield joined(base, target)
            if "baseUrl" in options:
                yield joined(base, specifier)
        for above in folders_above(folder) if specifier.startswith("#") else ():
            for target in _mapped(_table(self.manifest(above).get("imports")), specifier):
                yield from _with_sources(above, target)

    def _options_for(self, folder: str) -> list[Json]:
        """Those of the nearest config, and of the configs that it refers to."""
        if folder not in self._options:
            path = next((p for name in _CONFIGS if self._json(p := joined(folder, name))), None)
            if path is None:
                found = self._options_for(posixpath.dirname(folder)) if folder else []
            else:
                parts = _texts(self._json(path).get("references"))
                paths = [path, *(joined(folder, part) for part in parts if part.endswith(".json"))]
                found = [self._compiler_options(each, ()) for each in paths]
            self._options[folder] = found
        return self._options[folder]

    def _compiler_options(self, path: str, extending: tuple[str, ...]) -> Json:
        folder, config = posixpath.dirname(path), self._json(path)
        options: Json = {}
        for base in _texts(config.get("extends")) if path not in extending else ():
            name, rest = split_package(base)
            is_package = not base.startswith(".") and name in self.packages
            base = (
                joined(self.packages[name], rest or _CONFIGS[0])
                if is_package
                else joined(folder, base)
            )
            options |= self._compiler_options(
                base.removesuffix(".json") + ".json", (*extending, path)
            )
        own = _table(config.get("compilerOptions"))
        if isinstance(own.get("baseUrl"), str):
            options["baseUrl"] = joined(folder, own["baseUrl"])
        if "paths" in own:
            options |= {"paths": own["paths"], "pathsFolder": folder}
        return options

    def entries(self, folder: str, subpath: str) -> Iterator[str]:
        """Where a package's entry may be, the likeliest first."""
        manifest = self.manifest(folder)
        exports = manifest.get("exports")
        if not any(key.startswith(".") for key in _table(exports)):
            exports = {".": exports}
        targets = list(_mapped(_table(exports), f"./{subpath}" if subpath else "."))
        if not subpath:
            targets += _texts([manifest.get(key) for key in ("source", "module", "main", "types")])
        for target in (*targets, subpath or "index"):
            yield from _with_sources(folder, target)


def split_package(specifier: str) -> tuple[str, str]:
    parts, count = specifier.split("/"), 2 if specifier.startswith("@") else 1
    return "/".join(parts[:count]), "/".join(parts[count:])


def _with_sources(folder: str, target: str) -> Iterator[str]:
    """A manifest often names a built file, which stands for the source of the same name."""
    source = _BUILT_ENDING.sub("", _BUILT.sub("", joined("", target)))
    if not target.endswith((".d.ts", ".d.mts", ".d.cts")):
        yield joined(folder, target)
    yield from (joined(folder, path) for path in (f"src/{source}", f"lib/{source}", source))


def _mapped(table: Json, specifier: str) -> Iterator[str]:
    """The targets of an exact key, and then of keys with a `*`, the longest prefix first."""
    yield from _texts(table.get(specifier))
    for key in sorted((key for key in table if "*" in key), key=lambda key: -key.index("*")):
        before, _, after = key.partition("*")
        if specifier.startswith(before) and specifier.endswith(after):
            middle = specifier[len(before) : len(specifier) - len(after)]
            yield from (target.replace("*", middle) for target in _texts(table[key]))


def _table(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def _texts(value: object) -> list[str]:
    """Every string in it, through any lists and conditions."""
    if isinstance(value, list | dict):
        parts = value.values() if isinstance(value, dict) else value
        return [text for part in parts for text in _texts(part)]
    return [value] if isinstance(value, str) else []
