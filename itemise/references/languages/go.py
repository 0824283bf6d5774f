"""Go: a package is a folder, and go.mod says what path imports it."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from itemise.references import facts as f
from itemise.references import values as v
from itemise.references.declared import sorts as s
from itemise.references.declared.namespaces import OWN, PRELUDE_FILE, Namespaces, words
from itemise.references.lookup import Lookup
from itemise.references.rules import Rules
from itemise.references.values import Outcome, Slot, Value, Values

UNNAMED = "import"  # the word that binds every import which does not say its package's name


class GoPackages(Namespaces):
    """A key is a folder and a package's name, since tests may be a second package there."""

    embeds = True
    lacking_member = v.FOREIGN

    @cached_property
    def _keys(self) -> dict[str, str]:
        clauses = {path: _PACKAGE.search(self.text(path)) for path in self.paths}
        return {p: f"{posixpath.dirname(p)}:{m[1] if m else ''}" for p, m in clauses.items()}

    @cached_property
    def _packages(self) -> dict[str, list[str]]:
        packages = defaultdict(list)
        for path, key in self._keys.items():
            packages[key].append(path)
        return packages

    @cached_property
    def _imports(self) -> dict[str, list[str]]:
        """The packages that each import path may mean."""
        found = defaultdict(list)
        for key in sorted(self._packages, key=lambda key: -len(self._packages[key])):
            folder, _, name = key.rpartition(":")
            if name != "main" and not name.endswith("_test"):
                found[self._import_path(folder)].append(key)
        return found

    def _import_path(self, folder: str) -> str:
        if "/vendor/" in f"/{folder}":
            return f"/{folder}".rpartition("/vendor/")[2]
        root, below = folder, list[str]()
        while not (module := _MODULE.search(self.text(posixpath.join(root, "go.mod")))) and root:
            root, _, last = root.rpartition("/")
            below.insert(0, last)
        if module is None:
            return "?/" + (folder or self.sources.top_name)
        return "/".join(below if module[1] == "std" else [module[1], *below])

    def find(self, specifier: str, importer: str) -> Value:
        if specifier == OWN:
            return self.module(self._keys[importer])
        keys, steps = self._imports.get(specifier), specifier.split("/")
        # With no go.mod, a path that starts with a host may end in one of the project's folders.
        for start in range(1, len(steps)) if "." in steps[0] else ():
            keys = keys or self._imports.get("/".join(["?", *steps[start:]]))
        if not keys:
            return v.OUTSIDE_MODULE
        folder = importer.rpartition("/")[0]
        return self.module(max(keys, key=lambda key: len(posixpath.commonprefix([key, folder]))))

    def declaring(self, path: str, key: str, word: str) -> Iterable[str]:
        return self.matching(_DECLARATION, word, self._packages[key], key)

    def extenders(self, path: str, word: str, member: str | None) -> Iterable[str]:
        key = self._keys[path]
        return self.matching(_RECEIVER, word, self._packages[key], key) if member else ()

    def is_visible(self, path: str, slot: Slot) -> bool:
        is_for_tests = slot.path.endswith("_test.go") and not path.endswith("_test.go")
        return not is_for_tests and super().is_visible(path, slot)

    def nearest(self, path: str, slots: list[Slot]) -> list[Slot]:
        """Files for different platforms may each define a name."""
        return [slot for slot in slots if slot.path == path] or slots

    def member(self, path: str, key: str, word: str, sorts: int) -> list[Outcome]:
        return super().member(path, key, word, sorts & ~s.NAMESPACE)

    def lacking(self, key: str, word: str) -> tuple[Outcome, ...]:
        return (v.MISSING,)

    def outermost(self, path: str, word: str, sorts: int) -> list[Outcome]:
        """A package whose name is not the end of its path."""
        rows = self.sources.facts(path).scopes[0].names.get(UNNAMED, ())
        packages = (self.find(row[0][1], path) for row in rows)
        return [package for package in packages if package.name.endswith(f":{word}")]

    def in_order(self, resolver: Lookup, ancestors: Values) -> Values:
        """The field that is embedded the least deeply wins."""
        depths = {ancestors[0][1:3]: 0}
        for owner in ancestors if len(ancestors) > 2 else ():
            for base in (
                resolver.scope_of(owner).bases if owner[1:3] in depths and owner.path else ()
            ):
                for value in resolver.evaluate(owner.path, base):
                    depth = depths[owner[1:3]] + 1
                    depths[value[1:3]] = min(depth, depths.get(value[1:3], depth))
        return tuple(sorted(ancestors, key=lambda value: depths.get(value[1:3], f.END)))


_PACKAGE = re.compile(r"(?m)^package\s+(\w+)\s*(?:$|;|/[/*])")
_MODULE = re.compile(r'(?m)^\s*module\s+"?([^\s"]+)')
_DECLARATION = (
    r"(?m)(?:^|;)\s*(?:func\s+(\w+)|(?:var|const|type)\s+(\w[\w, ]*))"
    r"|^(?:var|const|type)\s*\((?:(.*)\)|((?s:.*?))^\))"
)
_RECEIVER = r"(?m)^\s*func\s*\(([^)]*)\)"

GO = Rules(
    family="go",
    reader="go_reader:GoReader",
    modules=GoPackages,
    prelude=PRELUDE_FILE,
    declared=True,
    builtins=words("string error int bool byte len append copy panic close delete"),
    common_members=words(
        "Error String Read Write Close Len Lock Unlock Err Done Get Set Add Name Size Next Reset "
        "Bytes Wait Run Do Load Store Type Kind Value Flush WriteString Errorf Fatal Fatalf"
    ),
)
