"""What differs between languages, and the table of those whose references are resolved.

To add a language, write a module in `languages/` that holds a `Rules`, and name it in `_RULES`.
Its reader may be `declared.query_reader.QueryReader`, which needs little but a query.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Protocol

from itemise.references.stored_facts import StoredFacts
from itemise.references.values import A_MODULE, Value

_RULES = {
    "go:GO": ".go",
    "java:JAVA": ".java",
    "csharp:CSHARP": ".cs",
    "rust:RUST": ".rs",
    "php:PHP": ".php",
    "ruby:RUBY": ".rb .rake .gemspec",
    "c:C": ".c .h .cc .cpp .cxx .c++ .hh .hpp .hxx .tcc .ipp",
    "python:PYTHON": ".py .pyw .pyi",
    "javascript:JAVASCRIPT": ".js .jsx .mjs .cjs .ts .mts .cts .tsx",
    "javascript:VUE": ".vue .svelte",
}
_BY_EXTENSION = {suffix: name for name, suffixes in _RULES.items() for suffix in suffixes.split()}


class Sources(Protocol):
    """The project, as the rules for modules see it."""

    top_name: str

    def paths_in(self, family: str) -> list[str]: ...

    def data(self, path: str) -> bytes:
        """The bytes of any file, such as a package.json. Empty if there is none."""

    def holds(self, path: str, word: str) -> bool: ...

    def holding(self, word: str, pattern: str = "") -> list[str]: ...

    def lines(self, path: str) -> list[str]: ...

    def facts(self, path: str) -> StoredFacts: ...


class Modules:
    """Finds the modules of one family of languages. Each has a key, which here is a file's path."""

    def __init__(self, sources: Sources, family: str) -> None:
        self.sources = sources
        self.family = family
        self.paths = dict.fromkeys(sources.paths_in(family))

    def module(self, key: str) -> Value:
        return Value(A_MODULE, self.family, name=key)

    def find(self, specifier: str, importer: str) -> Value:
        """A module; OUTSIDE_MODULE; or FOREIGN if it may be the project's by some unknown route."""
        raise NotImplementedError

    def own(self, path: str) -> Value:
        return self.module(path)

    def files(self, key: str) -> Sequence[str]:
        """The files whose exports are the module's members."""
        return [key] if key in self.paths else []

    def child(self, key: str, word: str) -> Value | None:
        return None

    def surroundings(self, path: str) -> Iterable[Value]:
        """The modules whose members a file may name with no import, the nearest first."""
        return ()

    def extenders(self, path: str, word: str, member: str | None) -> Iterable[str]:
        """The files that may add a member, or else a base, to the type `word` of `path`."""
        return ()

    def importers(self, path: str) -> Iterable[str]:
        """The files that may import this one's default export, under any name."""
        return ()


@dataclass(frozen=True, eq=False)
class Rules:
    family: str  # languages of one family import each other
    reader: str  # "module:class" in `languages/`. Only a file that must be parsed imports it
    modules: Callable[[Sources, str], Modules]
    # A file in `preludes/` that declares the containers and functions that pass types on.
    prelude: str = ""
    builtins: frozenset[str] = frozenset()  # other names that need no import
    constructors: tuple[str, ...] = ()
    common_members: frozenset[str] = frozenset()  # of the standard library, and so never guessed
    # What a file must match to define the method `{0}`. It spares the parsing of those that do not.
    defining: str = ""
    passes_star: Callable[[str], bool] = lambda word: True
    statics_apart: bool = False  # a class and its instances may each have a member of one name
    declared: bool = False  # names are looked up by `declared.lookup`
    overloads: bool = False  # functions of one name are told apart by their arguments


def rules_for(extension: str | None) -> Rules | None:
    name = _BY_EXTENSION.get(extension or "")
    return _load(name) if name else None


@cache
def _load(name: str) -> Rules:
    module, attribute = name.split(":")
    rules: Rules = getattr(import_module(f"itemise.references.languages.{module}"), attribute)
    return rules
