"""What PHP's query cannot say: qualified names, `$` variables, and types in doc comments."""

import re

from tree_sitter import Node

from itemise.parsers.language import Language
from itemise.references import facts as f
from itemise.references.declared import sorts as s
from itemise.references.declared.expression_reader import Parts, first, member
from itemise.references.declared.namespaces import OWN
from itemise.references.declared.query_reader import QueryReader
from itemise.references.facts import Expression
from itemise.references.model import CALL, IMPORT, INHERIT

_TAG = r"@(?:phpstan-|psalm-)?%s\s+((?:[^\s<]|<[^>]*>)+)"
_LIST = re.compile(r"(.+)\[\]|(?:array|list|iterable)<(?:[^,]*,\s*)?(.*)>")
_SCALARS = ("string", "int", "bool", "float", "array", "void", "null", "false", "true")


class PhpReader(QueryReader):
    query = "php"
    roles = ("qualified", "relative", "promoted", "stored", "shared", *QueryReader.roles, "dollar")
    called = s.FUNCTION
    valued = s.VARIABLE
    receiving = s.TYPE | s.VARIABLE

    _parent: Expression = f.UNKNOWN

    def __init__(self, lines: list[str], language: Language) -> None:
        super().__init__(lines, language)
        self._promoted: dict[int, list[str]] = {}  # by constructor; a rename needs their uses too

    def _qualified(self, node: Node, written: str, sorts: int, is_absolute: bool) -> Expression:
        """The lookup of a name such as `Bank\\Card`."""
        *path, word = written.split("\\")
        if not path and not is_absolute:
            return *self.name(word, node), sorts, None
        if is_absolute or not path[0]:
            return member((f.MODULE, OWN + ".".join(filter(None, path))), word, sorts)
        spaces = (x for x in self._around() if self.scopes[x].kind in (f.NAMESPACE, f.FILE))
        space = self.scopes[next(spaces)]
        if imported := [row for row in space.names.get(path[0], ()) if row[2] & f.IMPORTED]:
            _, (_, key), head, *_ = imported[0][0]
            path[:1] = key, head
        else:
            path[: path[0] == "namespace"] = [space.value[1]]
        return member((f.MODULE, OWN + ".".join(filter(None, path)).strip(".")), word, sorts)

    def _around(self) -> list[int]:
        found = [self.scope]
        while found[-1]:
            found.append(self.scopes[found[-1]].parent)
        return found

    def read_qualified(self, node: Node, parts: Parts) -> Expression:
        kind, sorts, arguments = self.asked(node, self.valued)
        self.pass_over(*node.named_children)
        value = self._qualified(node, self.text(node), sorts, is_absolute=False)
        return self.use(node.named_children[-1], value, kind, arguments=arguments)

    def read_namespace(self, node: Node, parts: Parts) -> None:
        """Unlike C#'s, it sees nothing of the namespaces that it lies in."""
        words = re.findall(r"\w+", self.text(self.take(parts, "name")))
        self.scope = 0
        self.scope = self.new_scope(f.NAMESPACE)
        self.scopes[self.scope].value = f.MODULE, OWN + ".".join(words)

    def read_import(self, node: Node, parts: Parts) -> None:
        name, alias = self.take(parts, "value"), self.take(parts, "alias")
        assert name is not None
        written = "\\".join(map(self.text, [*parts["prefix"], name]))
        value = self._qualified(node, written, s.ANY, is_absolute=True)
        self.use((name.named_children or [name])[-1], value, IMPORT)
        self.import_as(value, alias)

    def read_relative(self, node: Node, parts: Parts) -> Expression:
        return self._parent if self.text(node) == "parent" else self.this

    def read_members(self, node: Node, parts: Parts, index: int, definition: int) -> None:
        """`parent` passes over the class's traits, though they outrank its base."""
        outer = self._parent
        with self.inside(self.scope, definition):
            self._parent = self.type_of(first(parts, "parent"), INHERIT)
        super().read_members(node, parts, index, definition)
        self._parent = outer

    def read_dollar(self, node: Node, parts: Parts) -> Expression:
        """A variable. A function sees none but its own, and a closure also those round it."""
        self.pass_over(*node.named_children)
        if self.text(node) in self._promoted.get(self.holder, ()):
            name = node.named_children[0]
            self.use(name, member(self.this, self.text(name)))
        else:
            self.use(node.named_children[0], f.UNKNOWN, f.LOCAL)
        if (word := self.text(node)) == "$this":
            return self.this
        for index in self._around():
            if word in self.scopes[index].names:
                return *self.name(word, node), s.VARIABLE, None
            if self.scopes[index].definition >= 0:
                break
        return f.UNKNOWN

    def local(self, name: Node, value: Expression, start: int) -> None:
        self.use(name.named_children[-1], f.UNKNOWN, f.LOCAL)
        self.bind(self.text(name), value, flags=s.VARIABLE | s.ASSIGNED)

    def assign(self, name: Node, value: Expression) -> None:
        self.local(name, value, 0)

    def read_shared(self, node: Node, parts: Parts) -> None:
        """After `use (&$card)`, the closure and the code round it may each assign to it."""
        with self.inside(self.scopes[self.scope].parent):
            self.local(node, f.UNKNOWN, 0)
        self.pass_over(*node.named_children)

    def read_promoted(self, node: Node, parts: Parts) -> None:
        """A constructor's parameter that is a property too."""
        self.read_parameter(node, parts)
        self._promoted.setdefault(self.holder, []).append(self.text(parts["name"][0]))
        declared = self.scopes[self.scope].parameters[-1][1]
        with self.inside(self.scopes[self.scope].parent):
            name = parts["name"][0].named_children[-1]
            self.declare(name, node, "attribute", declared, s.VARIABLE | f.DECLARED)

    def read_stored(self, node: Node, parts: Parts) -> Expression:
        """`$this->card = ...` tells the type of a property that declares none."""
        value, word = self.value_of(parts), self.text(parts["name"][0])
        for index in self._around():
            rows = (
                self.scopes[index].names.get(word, []) if self.scopes[index].kind == f.CLASS else []
            )
            if any(row[2] & s.VARIABLE for row in rows):
                self.bind(word, value, flags=s.VARIABLE, scope=index)
        return value

    def values_for(self, parts: Parts) -> list[Expression]:
        """A property that declares no type has those of the values that are stored in it."""
        values = super().values_for(parts)
        return [f.NOTHING] if parts["stored.in"] and values == [f.UNKNOWN] else values

    def declared(self, parts: Parts) -> Expression:
        written = super().declared(parts)
        if not parts["doc"] or (
            parts["type"] and self.text(parts["type"][0]) not in ("array", "iterable")
        ):
            return written
        comment = self.text(parts["doc"][0])
        if parts["parameters"]:
            pattern = _TAG % "return"
        elif parts["among"]:
            pattern = _TAG % "param" + rf"\s+{re.escape(self.text(parts['name'][0]))}\b"
        else:
            pattern = _TAG % "var"
        tag = re.search(pattern, comment)
        return self._documented(parts["doc"][0], tag[1]) if tag else written

    def _documented(self, node: Node, written: str) -> Expression:
        if listed := _LIST.fullmatch(written) if "|" not in written else None:
            return f.builtin("Array", self._documented(node, listed[1] or listed[2]))
        options = [x.lstrip("?") for x in written.split("|") if x not in ("null", "false")]
        if len(options) != 1:
            return f.union(*(self._documented(node, option) for option in options))
        word = options[0].partition("<")[0]
        if word in ("$this", "self", "static"):
            return self.this
        if not re.fullmatch(r"[\\A-Z][\w\\]+", word):
            return f.LITERAL if word in _SCALARS else f.UNKNOWN
        return f.INSTANCE, self._qualified(node, word, s.TYPE, is_absolute=False), ()

    def read_new(self, node: Node, parts: Parts) -> Expression:
        return self.type_of(parts["type"][0], CALL, ())
