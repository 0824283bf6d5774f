"""Rust: `mod` items make a crate's tree of files, and Cargo.toml files name the crates."""

import posixpath
import re
import tomllib
from contextlib import suppress
from functools import cached_property
from typing import ClassVar

from itemise.references import facts as f
from itemise.references import values as v
from itemise.references.declared import sorts as s
from itemise.references.declared.namespaces import PRELUDE_FILE, Namespaces, words
from itemise.references.lookup import Outcomes
from itemise.references.rules import Rules
from itemise.references.values import Outcome, Slot, Value

CRATE, SUPER, CHILD = "crate", "super::", "mod "

_MOD_ITEM = re.compile(r'(?:#\[path\s*=\s*"([^"]+)"\][^;{}]*?)?\bmod\s+(?:r#)?(\w+)\s*;')
_MACRO = r"\bmacro_rules!\s*(\w+)"


class RustModules(Namespaces):
    """A module is a file's scope or that of a `mod` block, so none needs a key."""

    extension = r"(?m)(?:^|[;{}\]]|unsafe)\s*impl\b([^{;]*)\{"
    containers: ClassVar = {
        "Sequence": "Option Result Mutex RefCell HashSet BTreeSet Iter IntoIter",
        "Slice": "Vec VecDeque",
        "OptionalMap": "HashMap BTreeMap IndexMap",
        "Pointer": "Box Rc Arc Pin MutexGuard Ref RefMut",
    }
    extends_outside = implements_in_blocks = True
    lacking_member = v.FOREIGN  # it may be derived, or come through `Deref` or a blanket `impl`

    @cached_property
    def _children(self) -> dict[tuple[str, str], str]:
        """The file that each `mod name;` stands for. A macro's arguments may hold one too."""
        found = {}
        for path in self.paths:
            folder, own = posixpath.dirname(path), path.removesuffix(".rs")
            for written, word in _MOD_ITEM.findall(self.text(path)):
                is_head = posixpath.basename(own) in ("mod", "lib", "main")
                names = [written] if written else [f"{word}.rs", f"{word}/mod.rs"]
                homes = [folder] if is_head or written else [own, folder]
                places = (posixpath.normpath(posixpath.join(x, y)) for x in homes for y in names)
                if child := next((p for p in places if p in self.paths and p != path), None):
                    found[path, word] = child
        return found

    @cached_property
    def _parents(self) -> dict[str, str]:
        ordered = sorted(self._children.items(), key=lambda item: item[0][0].endswith("lib.rs"))
        return {child: parent for (parent, _), child in ordered}

    def _lineage(self, path: str) -> list[str]:
        """The file, its parent module's, and so on up to the crate's first."""
        found = [path]
        while (path := self._parents.get(path, path)) not in found:
            found.append(path)
        return found

    @cached_property
    def _crates(self) -> dict[str, str]:
        """Each library's first file, by the name that other crates know it by."""
        found, folders = {}, {""}
        for path in self.paths:
            while (path := posixpath.dirname(path)) not in folders:
                folders.add(path)
        for folder in sorted(folders, reverse=True):
            with suppress(tomllib.TOMLDecodeError, KeyError, TypeError, AttributeError):
                manifest = tomllib.loads(self.text(posixpath.join(folder, "Cargo.toml")))
                library = manifest.get("lib", {})
                name = library.get("name") or manifest["package"]["name"]
                root = posixpath.normpath(posixpath.join(folder, library.get("path", "src/lib.rs")))
                if root in self.paths:
                    found[name.replace("-", "_")] = root
        return found

    def find(self, specifier: str, importer: str) -> Value:
        if specifier == CRATE:
            path: str | None = self._lineage(importer)[-1]
        elif specifier.startswith(SUPER):
            path = importer
            for _ in range(specifier.count(SUPER)):
                path = self._parents.get(path or "")
        elif specifier.startswith(CHILD):
            path = self._children.get((importer, specifier.removeprefix(CHILD)))
        else:
            path = self._crates.get(specifier)
            return Value(v.AN_OBJECT, path) if path else v.OUTSIDE_MODULE
        return Value(v.AN_OBJECT, path) if path else v.FOREIGN

    def outermost(self, path: str, word: str, sorts: int) -> list[Outcome]:
        if sorts & s.NAMESPACE and (found := self._module(path, word) or self._crates.get(word)):
            return [Value(v.AN_OBJECT, found)]
        return self._macros(path, word) if sorts & s.MACRO else []

    def _module(self, path: str, word: str) -> str | None:
        return self._children.get((path, word))

    def _macros(self, path: str, word: str) -> list[Outcome]:
        """Those of the modules round a file, and those `macro_use` or `macro_export` spreads."""
        return [
            Slot(other, f.Binding(*row))
            for other in self.matching(_MACRO, word)
            if other in self._lineage(path) or self._spreads(other, path)
            for scope in self.sources.facts(other).all_scopes()
            for row in scope.names.get(word, ())
            if row[2] & s.MACRO and row[1] >= 0 and scope.kind == f.FILE
        ]

    def _spreads(self, path: str, user: str) -> bool:
        is_used = self.sources.holds(self._parents.get(path, path), "macro_use")
        is_near = self._lineage(path)[-1] == self._lineage(user)[-1]
        return is_near and (is_used or self.sources.holds(path, "macro_export"))

    def unlisted(self, module: Value, word: str, sorts: int) -> Outcomes:
        if sorts & s.NAMESPACE and (child := self._module(module.path, word)):
            return (Value(v.AN_OBJECT, child),)
        macros = self._macros(module.path, word) if sorts & s.MACRO else []
        return tuple(macros) or (v.MISSING,)


RUST = Rules(
    family="rust",
    reader="rust_reader:RustReader",
    modules=RustModules,
    prelude=PRELUDE_FILE,
    declared=True,
    overloads=True,  # one type may implement `From` for several others
    builtins=words("std core alloc String Some None Ok Err"),
    common_members=words(
        "new default from into clone fmt len is_empty iter iter_mut into_iter next map unwrap get "
        "get_mut push pop insert remove contains as_ref as_mut as_str as_bytes to_string eq cmp "
        "hash drop take expect collect extend write read flush lock clear is_some is_none start "
        "end min max first last find filter count poll send recv join parse is_ok is_err"
    ),
)
