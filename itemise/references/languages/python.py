"""Python: where its modules are found. The interpreter's path is not known, so it is inferred."""

import builtins
import io
import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate

from itemise.references.rules import Modules, Rules, Sources
from itemise.references.store import PRELUDE
from itemise.references.values import ANYTHING, FOREIGN, OUTSIDE_MODULE, Value
from itemise.references.word_index import AFTER_DEF

FIXTURE = "fixture "  # with a name after it, the specifier of the module that has that fixture
_IN_PRELUDE = {"typing", "typing_extensions", "collections", "collections.abc", "copy", "weakref"}
_IN_PRELUDE |= {"builtins", "queue", "contextlib", "dataclasses", "importlib", "abc"}
_SOURCE_FOLDERS = ("", "src", "lib", "python")
_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg", "conftest.py", "manage.py")
_APART = "\0"  # between the folders of a namespace package


class PythonModules(Modules):
    """A key is a path with no extension, and a package's is its folder."""

    def __init__(self, sources: Sources, family: str) -> None:
        super().__init__(sources, family)
        self._files: dict[str, str] = {}
        self._packages: set[str] = set()
        self._folders: set[str] = set()
        # A package outranks a module of its name, and code outranks its stub.
        for path in sorted(self.paths, key=lambda p: ("__init__." in p, not p.endswith(".pyi"))):
            self._files[key := _key_of(path)] = path
            folder, _, name = path.rpartition("/")
            if name.startswith("__init__."):
                self._packages.add(key)
            while folder and folder not in self._folders:
                self._folders.add(folder)
                folder = folder.rpartition("/")[0]
        self._by_word: dict[str, list[str]] = defaultdict(list)
        for key in self._files.keys() | self._folders:
            self._by_word[key.rpartition("/")[2] or sources.top_name].append(key)
        self._tops: dict[tuple[str, str], list[str]] = {}

    def own(self, path: str) -> Value:
        return self.module(_key_of(path))

    def files(self, key: str) -> Sequence[str]:
        return [self._files[key]] if key in self._files else []

    def child(self, key: str, word: str) -> Value | None:
        if key == PRELUDE:
            return self.module(PRELUDE) if word == "abc" else None
        found = self._children(key.split(_APART), word)
        return self._joined(found) if found else None

    def find(self, specifier: str, importer: str) -> Value:
        if specifier.startswith(FIXTURE):
            return self._fixture(specifier.removeprefix(FIXTURE), importer)
        dotted = specifier.lstrip(".")
        words = dotted.split(".") if dotted else []
        folder = importer.rpartition("/")[0]
        if dots := len(specifier) - len(dotted):
            keys = ["/".join(folder.split("/")[: 1 - dots or None])]
        else:
            first = words.pop(0)
            if (first, folder) not in self._tops:
                self._tops[first, folder] = self._top_level(first, folder)
            keys = [
                key
                for key in self._tops[first, folder]
                if self._files.get(key) != importer or key in self._packages
            ]
            if not keys or importer.startswith(PRELUDE):
                if specifier in _IN_PRELUDE:
                    return self.module(PRELUDE)
                may_be_ours = first in self._by_word and first not in sys.stdlib_module_names
                return FOREIGN if may_be_ours else OUTSIDE_MODULE
        for word in words:
            found = self._children(keys, word)
            if not found and not dots and not any(key in self._files for key in keys):
                return FOREIGN  # another distribution's part of a namespace package
            keys = found or [posixpath.join(keys[0], word)]
        return self._joined(keys)

    def _fixture(self, word: str, test: str) -> Value:
        """The test's own file or the nearest conftest.py, whichever defines the fixture."""
        folders = test.split("/")[:-1]
        above = ("/".join([*folders[:n], "conftest.py"]) for n in range(len(folders), -1, -1))
        pattern = re.compile(rb"fixture\b(?:(?!\bdef ).){0,500}\bdef %s\b" % word.encode(), re.S)
        for path in (test, *above):
            if path in self.paths and pattern.search(self.sources.data(path)):
                return self.own(path)
        return ANYTHING

    def _children(self, keys: list[str], word: str) -> list[str]:
        children = (posixpath.join(key, word) for key in keys)
        return [child for child in children if child in self._files or child in self._folders]

    def _joined(self, keys: list[str]) -> Value:
        return self.module(next((key for key in keys if key in self._files), _APART.join(keys)))

    def _top_level(self, word: str, folder: str) -> list[str]:
        """What `import word` may mean in a folder, the likeliest first."""
        ranked = []
        for key in self._by_word.get(word, ()):
            root = key.rpartition("/")[0]
            is_above = not root or f"{folder}/".startswith(f"{root}/")
            if self._is_importable(key, root, folder, is_above):
                shared = posixpath.commonprefix([folder.split("/"), root.split("/")])
                is_inner = root in self._packages
                ranked.append((is_inner, -len(shared), not is_above, key.count("/"), key))
        return [entry[-1] for entry in sorted(ranked)]

    def _is_importable(self, key: str, root: str, folder: str, is_above: bool) -> bool:
        """Whether `root`, which holds the module, is likely on the path of code in `folder`."""
        is_standard = key.rpartition("/")[2] in sys.stdlib_module_names
        if key and root in self._packages and root.rpartition("/")[2] != "src":
            # A script or a test in a package may still be run from its own folder.
            return root == folder and not is_standard and self._is_run_from(root)
        if is_standard:
            return is_above and key in self._files and not self._is_in_package(root)
        if is_above or self._is_on_path(root):
            return True
        return key in self._packages and not self._is_in_package(root)

    def _is_in_package(self, folder: str) -> bool:
        above = accumulate(folder.split("/"), "{}/{}".format)
        return not self._packages.isdisjoint(above)

    def _is_run_from(self, folder: str) -> bool:
        return not folder or folder.rpartition("/")[2] in ("test", "tests")

    def _is_on_path(self, folder: str) -> bool:
        return folder.rpartition("/")[2] in _SOURCE_FOLDERS or any(
            self.sources.data(f"{folder}/{name}") for name in _PROJECT_FILES
        )


def _key_of(path: str) -> str:
    folder, slash, name = path.rpartition("/")
    stem = name.rpartition(".")[0] or name
    return folder if stem == "__init__" else folder + slash + stem


_COMMON = (str, bytes, list, dict, set, int, type, io.StringIO)

PYTHON = Rules(
    family="python",
    reader="python_reader:PythonReader",
    modules=PythonModules,
    prelude="python.pyi",
    builtins=frozenset({*dir(builtins), "__file__", "__path__"}),
    constructors=("__init__",),
    common_members=frozenset(
        {word for kind in _COMMON for word in dir(kind)}
        | {"match", "search", "sub", "group", "groups", "groupdict", "findall", "finditer"}
        | {"debug", "info", "warning", "error", "exception", "critical"}
    ),
    defining=AFTER_DEF,
    passes_star=lambda word: not word.startswith("_"),
)
