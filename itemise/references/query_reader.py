"""A reader for a language with declared types, which needs nothing but a query.

Subclass it and set `query` to the name of a `.scm` file in `languages/`. Each pattern captures one
node with a role from the first column, and that node's parts with the names in the second. Several
patterns may add parts to one node. Other children are read as code; a node with two roles has the
one that is listed first.

    @skip                  nothing in it is a use
    @import                @module, and @name for one member of it, @alias
    @import.all            @module
    @definition.class      @name @base @variable (a type parameter); also .interface and .enum
    @definition.namespace  @name
    @definition.alias      @name @type
    @definition.function   @name @parameters @type (its result) @variable @static
                           @owner (the type that it is defined outside of)
    @definition.variable   @name @type @value @static; inside a function it is a local
    @extension             @owner @base: a block that adds to a type, as Rust's `impl` does
    @function              @value (a body that is its result): one with no name
    @parameter             @name @type, and @optional, @rest or @receiver on any of its nodes
    @local                 @name @type @value, or @iterable for a loop's variable
    @assignment            @name @value: where assigning is what declares a local
    @return                @value
    @new                   @type @arguments
    @call                  @name @receiver @arguments
    @member                @name @receiver
    @generic               @type @argument
    @sequence              @type: an array of it, which is the prelude's `Sequence`
    @index                 @value
    @cast                  @type @value
    @transparent           @value: brackets, a pointer, `await`
    @scope @self @super @literal @null
    @reference             a bare name
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from tree_sitter import Node, Query, QueryCursor

from itemise.parsers.language import Language
from itemise.parsers.treesitter.tree import load_grammar
from itemise.references import facts as f
from itemise.references.builder import FactsBuilder, code_children, own_instance
from itemise.references.facts import Expression
from itemise.references.model import CALL, IMPORT, INHERIT, MENTION

Parts = dict[str, list[Node]]
Arguments = tuple[Expression, ...] | None

ELEMENT = "element"  # the member of a prelude's container that has the type of what it holds
_TYPES = ("definition.class", "definition.interface", "definition.enum")
_ROLES = (
    *("skip", "import", "import.all", *_TYPES, "definition.namespace", "definition.alias"),
    *("definition.function", "definition.variable", "extension", "function", "parameter", "local"),
    *("assignment", "return", "new", "call", "member", "generic", "sequence", "index", "cast"),
    *("transparent", "scope", "self", "super", "literal", "null", "reference"),
)


@cache
def _compiled(wheel: str, name: str) -> Query:
    source = (Path(__file__).with_name("languages") / f"{name}.scm").read_text("utf-8")
    return Query(load_grammar(wheel), source)


class QueryReader(FactsBuilder):
    query: str

    def __init__(self, lines: list[str], language: Language) -> None:
        super().__init__(lines, language)
        self.this: Expression = f.UNKNOWN
        self._results: list[Expression] = []
        self._kinds: dict[int, tuple[str, Arguments]] = {}  # of the use that a node will make
        self._consumed: set[int] = set()
        self._roles: dict[int, dict[str, Parts]] = defaultdict(dict)
        cursor = QueryCursor(_compiled(self.tree.grammar.wheel, self.query))
        for _, match in cursor.matches(self.tree.root):
            for role in match.keys() & _ROLES:
                parts = self._roles[match[role][0].id].setdefault(role, defaultdict(list))
                for part in match.keys() - _ROLES:
                    parts[part] += [node for node in match[part] if node not in parts[part]]

    def handler_for(self, node: Node) -> Callable[[Any, Node], Expression | None] | None:
        if node.id in self._consumed:
            return lambda *_: None
        own = super().handler_for(node)
        return own or (QueryReader._read_role if node.id in self._roles else None)

    def _read_role(self, node: Node) -> Expression | None:
        role = min(self._roles[node.id], key=_ROLES.index)
        method = "definition.class" if role in _TYPES else role
        read = getattr(self, f"read_{method.replace('.', '_')}")
        value: Expression | None = read(node, self._roles[node.id][role])
        if role != "skip":
            self.visit_children(node)  # those that are left
        self._consumed.add(node.id)
        return value

    def take(self, parts: Parts, part: str) -> Node | None:
        """A part that is not to be read as code."""
        self._consumed.update(node.id for node in parts[part])
        return next(iter(parts[part]), None)

    def value_of(self, parts: Parts, part: str = "value") -> Expression:
        return self.visit(next(iter(parts[part]), None))

    def type_of(
        self, node: Node | None, kind: str = MENTION, given: Arguments = None
    ) -> Expression:
        if node is None:
            return f.UNKNOWN
        self._kinds[node.id] = kind, given
        value = self.visit(node)
        return (f.INSTANCE, value, ()) if value[0] in (f.NAME, f.MEMBER) else value

    def _declared(self, parts: Parts) -> Expression:
        return self.type_of(next(iter(parts["type"]), None))

    def _use_of(self, node: Node, name: Node, value: Expression) -> Expression:
        kind, arguments = self._kinds.get(node.id, (MENTION, None))
        return self.use(name, value, kind, arguments=arguments)

    def read_skip(self, node: Node, parts: Parts) -> None:
        return

    def read_import(self, node: Node, parts: Parts) -> None:
        specifier = self.text(self.take(parts, "module")).strip("\"'`<>")
        name, alias = self.take(parts, "name"), self.take(parts, "alias")
        value: Expression = (f.MODULE, specifier)
        if name:
            value = self.use(
                name, (f.MEMBER, value, self.text(name)), IMPORT, alias=self.text(alias)
            )
        word = self.text(alias or name) or specifier.replace("/", ".").rpartition(".")[2]
        self.bind(word, value, flags=f.IMPORTED)

    def read_import_all(self, node: Node, parts: Parts) -> None:
        specifier = self.text(self.take(parts, "module")).strip("\"'`<>")
        self.scopes[self.scope].opens += ((f.MODULE, specifier),)

    def _open(self, node: Node, parts: Parts, kind: str, what: str) -> tuple[int, int]:
        """Defines and binds what has a scope of its own. Gives that scope, and the definition."""
        name, definition = self.take(parts, "name"), -1
        if name:
            last = max(parts["parameters"] + parts["type"], key=lambda n: n.end_byte, default=None)
            signature = self.signature(next(iter(parts["parameters"]), None), last)
            definition = self.define(name, node, what, signature=signature)
        index = self.new_scope(kind, definition)
        if name:
            flags = f.STATIC if parts["static"] else 0
            self.bind(self.text(name), (f.SCOPE, index), flags=flags, definition=definition)
        self.scopes[index].variables = tuple(map(self.text, parts["variable"]))
        for word in self.scopes[index].variables:
            self.bind(word, (f.VARIABLE, word, f.NOTHING), scope=index)
        return index, definition

    def read_definition_class(self, node: Node, parts: Parts) -> None:
        what = min(self._roles[node.id], key=_ROLES.index).partition(".")[2]
        index, definition = self._open(node, parts, f.CLASS, what)
        self._read_type(node, parts, index, definition)

    def read_extension(self, node: Node, parts: Parts) -> None:
        self._read_type(node, parts, self.extension(node.id, self.type_of(parts["owner"][0])), -1)

    def _read_type(self, node: Node, parts: Parts, index: int, definition: int) -> None:
        # The bases are named from outside the class, but may use its type parameters.
        with self.inside(self.new_scope(f.BLOCK), definition) as outside:
            outside.names = dict(self.scopes[index].names)
            self.scopes[index].bases = tuple(self.type_of(base, INHERIT) for base in parts["base"])
        outer, self.this = self.this, own_instance(index)
        with self.inside(index, definition):
            self.visit_children(node)
        self.this = outer

    def read_definition_namespace(self, node: Node, parts: Parts) -> None:
        with self.inside(*self._open(node, parts, f.NAMESPACE, "namespace")):
            self.visit_children(node)

    def read_definition_alias(self, node: Node, parts: Parts) -> None:
        with self.inside(*self._open(node, parts, f.ALIAS, "type")) as scope:
            scope.value = self._declared(parts)

    def read_definition_function(self, node: Node, parts: Parts) -> Expression:
        outer, home = (self.this, self._results), self.scope
        if parts["owner"]:
            home = self.extension(node.id, self.type_of(parts["owner"][0]))
            self.this = own_instance(home)
        self._results = []
        with self.inside(home):
            is_method = self.scopes[home].kind in (f.CLASS, f.EXTENSION)
            opened = self._open(node, parts, f.FUNCTION, "method" if is_method else "function")
            with self.inside(*opened) as scope:
                scope.arity, declared = (0, 0), self._declared(parts)
                self.visit_all(parts["parameters"])
                self._results += map(self.visit, parts["value"])
                self.visit_children(node)
                scope.value = declared if parts["type"] else f.union(*self._results)
        self.this, self._results = outer
        return f.SCOPE, opened[0]

    read_function = read_definition_function

    def read_parameter(self, node: Node, parts: Parts) -> None:
        scope, declared = self.scopes[self.scope], self._declared(parts)
        self.take(parts, "name")
        for name in parts["name"]:
            value = f.builtin("Sequence", declared) if parts["rest"] else declared
            self.bind_local(name, value, flags=f.DECLARED)
        for word in [] if parts["receiver"] else [*map(self.text, parts["name"])] or [""]:
            scope.parameters += ((word, declared),)
            fewest, most = scope.arity
            is_needed = not parts["optional"] and not parts["rest"]
            scope.arity = fewest + is_needed, f.END if parts["rest"] else most + 1

    def read_definition_variable(self, node: Node, parts: Parts) -> None:
        kind = self.scopes[self.scope].kind
        if kind in (f.FUNCTION, f.BLOCK):
            self.read_local(node, parts)
            return
        self.take(parts, "name")
        what = "attribute" if kind in (f.CLASS, f.EXTENSION) else "variable"
        definitions = [self.define(name, node, what) for name in parts["name"]]
        with self.inside(self.scope, definitions[0]):
            value, flags = self._typed(parts)
        for name, definition in zip(parts["name"], definitions, strict=True):
            self.bind(self.text(name), value, flags=flags, definition=definition)

    def _typed(self, parts: Parts) -> tuple[Expression, int]:
        declared, value = self._declared(parts), self.value_of(parts)
        if parts["iterable"]:
            value = (f.MEMBER, self.value_of(parts, "iterable"), ELEMENT)
        return (value, 0) if declared is f.UNKNOWN else (declared, f.DECLARED)

    def read_local(self, node: Node, parts: Parts) -> None:
        self.take(parts, "name")
        value, flags = self._typed(parts)
        for place, name in enumerate(parts["name"]):
            is_unpacked = len(parts["name"]) > 1 and not flags
            bound = (f.ITEM, value, place, f.UNKNOWN if place else value) if is_unpacked else value
            start = max(part.end_byte for part in (name, *parts["value"], *parts["iterable"]))
            self.bind_local(name, bound, start=start, flags=flags)

    def read_assignment(self, node: Node, parts: Parts) -> None:
        with self.branching(0):  # which branch it is in is not known, so it replaces nothing
            self.read_local(node, parts)

    def read_return(self, node: Node, parts: Parts) -> None:
        self._results.append(self.value_of(parts))

    def _arguments(self, parts: Parts) -> tuple[Expression, ...]:
        return tuple(map(self.visit, code_children(next(iter(parts["arguments"]), None))))

    def read_new(self, node: Node, parts: Parts) -> Expression:
        return self.type_of(next(iter(parts["type"]), None), CALL, self._arguments(parts))

    def read_call(self, node: Node, parts: Parts) -> Expression:
        arguments = self._arguments(parts)
        self._kinds[node.id] = CALL, arguments
        return f.RESULT, self.read_member(node, parts), arguments

    def read_member(self, node: Node, parts: Parts) -> Expression:
        if not (name := self.take(parts, "name")):
            return f.UNKNOWN
        if not parts["receiver"]:
            return self._use_of(node, name, self.name(self.text(name), name))
        return self._use_of(
            node, name, (f.MEMBER, self.value_of(parts, "receiver"), self.text(name))
        )

    def read_generic(self, node: Node, parts: Parts) -> Expression:
        named = self.type_of(parts["type"][0], *self._kinds.get(node.id, (MENTION, None)))
        arguments = tuple(map(self.type_of, sorted(parts["argument"], key=lambda n: n.start_byte)))
        return (f.INSTANCE, named[1], arguments) if named[0] == f.INSTANCE else named

    def read_sequence(self, node: Node, parts: Parts) -> Expression:
        return f.builtin("Sequence", self._declared(parts))

    def read_index(self, node: Node, parts: Parts) -> Expression:
        return f.MEMBER, self.value_of(parts), ELEMENT

    def read_cast(self, node: Node, parts: Parts) -> Expression:
        return self._declared(parts)

    def read_transparent(self, node: Node, parts: Parts) -> Expression:
        for inner in parts["value"] if node.id in self._kinds else ():
            self._kinds[inner.id] = self._kinds[node.id]
        return self.value_of(parts)

    def read_scope(self, node: Node, parts: Parts) -> None:
        with self.inside(self.new_scope(f.BLOCK)):
            self.visit_children(node)

    def read_self(self, node: Node, parts: Parts) -> Expression:
        return self.this

    def read_super(self, node: Node, parts: Parts) -> Expression:
        return f.SUPER, self.this

    def read_literal(self, node: Node, parts: Parts) -> Expression:
        return f.LITERAL

    def read_null(self, node: Node, parts: Parts) -> Expression:
        return f.NOTHING

    def read_reference(self, node: Node, parts: Parts) -> Expression:
        return self._use_of(node, node, self.name(self.text(node), node))
