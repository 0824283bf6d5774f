"""JavaScript, TypeScript and Vue: where their modules are found."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from itemise.references.facts import DEFAULT, WHOLE
from itemise.references.languages.javascript_projects import (
    ProjectFiles,
    folders_above,
    joined,
    split_package,
)
from itemise.references.rules import Modules, Rules, Sources
from itemise.references.values import FOREIGN, OUTSIDE_MODULE, Value

_ENDINGS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".vue", ".d.ts")
_SCRIPT_ENDING = re.compile(r"\.[cm]?jsx?$")
_SPECIFIER = re.compile(rb"""(?:from|require|import)[\s(]*["'`]([^"'`\n]+)""")
_ASSET = re.compile(r"\.(json|css|scss|less|svg|png|jpe?g|html|node|wasm)$")
_NODE = """assert async_hooks buffer child_process cluster crypto dgram diagnostics_channel dns
    events fs http http2 https module net os path perf_hooks process querystring readline stream
    string_decoder timers tls tty url util v8 vm worker_threads zlib"""


class JavaScriptModules(Modules):
    def __init__(self, sources: Sources, family: str) -> None:
        super().__init__(sources, family)
        self._project = ProjectFiles(sources, list(self.paths))
        self._found: dict[tuple[str, str], Value] = {}

    def find(self, specifier: str, importer: str) -> Value:
        key = specifier.partition("?")[0], posixpath.dirname(importer)
        if key not in self._found:
            self._found[key] = self._find(*key)
        return self._found[key]

    def _find(self, specifier: str, folder: str) -> Value:
        for place in self._places(specifier, folder):
            if path := self._file_at(place):
                return self.module(path)
        name = split_package(specifier)[0]
        if _ASSET.search(specifier) or specifier.startswith("node:") or name in _NODE.split():
            return OUTSIDE_MODULE
        if specifier.startswith("."):
            return self.module(joined(folder, specifier))  # which has no members
        is_outside = name not in self._project.packages and self._project.depends_on(folder, name)
        return OUTSIDE_MODULE if is_outside else FOREIGN

    def _places(self, specifier: str, folder: str) -> Iterator[str]:
        if specifier.startswith("."):
            place = joined(folder, specifier)
            if not specifier.endswith((".", "/")):
                yield place
            yield from self._project.entries(place, "")
            return
        for place in self._project.aliased(specifier, folder):
            yield from (place, joined(place, "index"))
        name, subpath = split_package(specifier)
        if name in self._project.packages and name not in _NODE.split():
            for place in self._project.entries(self._project.packages[name], subpath):
                yield from (place, joined(place, "index"))
        elif specifier.startswith(("@/", "~/")):  # set in a bundler's config, which is code
            for above in folders_above(folder):
                place = joined(above, f"src/{specifier[2:]}")
                yield from (place, joined(place, "index"))

    def _file_at(self, place: str) -> str | None:
        stem = _SCRIPT_ENDING.sub("", place)
        options = (place, *(start + ending for start in (place, stem) for ending in _ENDINGS))
        return next((path for path in options if path in self.paths), None)

    def importers(self, path: str) -> Iterable[str]:
        return self._importers.get(path, ())

    @cached_property
    def _importers(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self.paths:
            for specifier in set(_SPECIFIER.findall(self.sources.data(path).replace(b"\0", b""))):
                found[self.find(specifier.decode(errors="replace"), path).name].append(path)
        return found


_GLOBALS = """
    AbortController ArrayBuffer Atomics BigInt Blob Boolean Buffer DataView Date Error Event
    EventTarget FormData Function Headers Infinity Intl JSON Math NaN Number RangeError Reflect
    RegExp Request Response Symbol SyntaxError TextDecoder TextEncoder TypeError URL URLSearchParams
    Uint8Array __dirname __filename arguments clearInterval clearTimeout console document fetch
    isFinite isNaN module navigator parseFloat parseInt performance process queueMicrotask require
    setImmediate setInterval setTimeout"""
_COMMON = """
    add addEventListener apply at bind call catch charAt charCodeAt clear concat delete emit
    end endsWith entries error every exec fill filter finally find findIndex flat flatMap forEach
    get has hasOwnProperty includes indexOf join keys lastIndexOf log map match next off on once
    pipe pop push reduce removeEventListener removeListener repeat replace reverse search set shift
    slice some sort splice split startsWith substr substring test then toJSON toLowerCase toString
    toUpperCase trim unshift valueOf values warn write"""

JAVASCRIPT = Rules(
    family="javascript",
    reader="javascript_reader:JavaScriptReader",
    modules=JavaScriptModules,
    prelude="javascript.ts",
    builtins=frozenset(_GLOBALS.split()),
    constructors=("constructor",),
    common_members=frozenset(_COMMON.split()),
    statics_apart=True,
    defining=r"{0}(?:(?<!\.{0})|\s*[|?]*=)",
    passes_star=lambda word: word not in (DEFAULT, WHOLE),
)
VUE = replace(JAVASCRIPT, reader="javascript_reader:VueReader")
