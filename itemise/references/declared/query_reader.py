"""A reader for a language that declares its names, which needs little but a query.

Subclass it and set `query` to the name of a `.scm` file in `languages/`. Each pattern captures one
node with a role from the first column, and that node's parts with the names in the second. Several
patterns may add parts to one node. Other children are read as code; a node with two roles has the
one that is listed first. A name that no role reads is an unsure use of all that bear it.

    @skip                  nothing in it is a use
    @import                @value (a path) @alias, or @all for all its members
    @namespace             @name @body; with no body it takes the rest of the file
    @definition.class      @name @base (@first if it outranks the rest) @variable (a type
                           parameter) @bound @partial @structural; also .interface and .enum
    @definition.alias      @name @type @variable
    @definition.function   @name @parameters @type (its result) @variable @static @constructor
                           @prototype @owner (the type that it is defined outside of)
    @definition.variable   @name @type @array @value @static; inside a function it is a local
    @extension             @owner @base @variable: a block that adds to a type, as Rust's `impl`
    @function              @parameters @type @value (a body that is its result): one with no name
    @parameter             @name @type, and @optional, @rest or @extended on any of its nodes
    @local                 @name @type @value, or @iterable for a loop's variable
    @assignment            @name @value: where assigning is what declares a local
    @new                   @type @arguments, with a @key for each field that it fills in
    @call                  @callee, or else @name and @receiver; @arguments, each maybe a @keyword
    @member, @path         @name @receiver; a path's receiver is a type or a namespace, or @root
    @generic               @type @argument
    @sequence              @type, and @index for a map
    @tuple, @union         each @type or @value
    @element               @value: an item of it
    @cast                  @type
    @transparent           @value: brackets, a pointer, a wrapper of the grammar's
    @addition              parts for whatever other role the node has
    @parts                 the same for its parent. A pattern with any parent is slow to compile
    @scope @self @super @primitive @literal @null
    @typename, @reference  a bare name
"""

import re

from tree_sitter import Node

from itemise.parsers.language import Language
from itemise.references import facts as f
from itemise.references.builder import own_instance
from itemise.references.declared import sorts as s
from itemise.references.declared.expression_reader import Parts, first
from itemise.references.declared.namespaces import OWN, joined
from itemise.references.declared.variable_reader import OWNERS, VariableReader
from itemise.references.facts import Expression
from itemise.references.model import IMPORT, INHERIT


class QueryReader(VariableReader):
    roles: tuple[str, ...] = (
        *("skip", "import", "namespace", "definition.interface", "definition.enum"),
        *("definition.class", "definition.alias", "definition.function", "definition.variable"),
        *("extension", "function", "parameter", "local", "assignment", "new", "key", "keyword"),
        *("call", "member", "path", "generic", "sequence", "tuple", "literal", "union", "element"),
        *("cast", "transparent", "scope", "self", "super", "primitive", "null", "typename"),
        "reference",
    )

    def __init__(self, lines: list[str], language: Language) -> None:
        super().__init__(lines, language)
        self.scopes[0].value = f.MODULE, OWN
        self.callbacks: dict[int, Expression] = {}  # the type that each lambda's scope must fit

    def read_import(self, node: Node, parts: Parts) -> None:
        alias = self.take(parts, "alias")
        self.asks_for = s.DIRECT
        value = self.ask(parts["value"][0], s.PATH if parts["all"] and not alias else s.ANY, IMPORT)
        self.asks_for = 0
        if parts["all"] and not alias:
            self.scopes[self.scope].opens += (value,)
        else:
            self.import_as(value, alias)

    def import_as(self, value: Expression, alias: Node | None, sorts: int = s.ANY) -> None:
        """Binds the name that the last use, which is `value`, has just imported."""
        named = value[1] if value[0] == f.INSTANCE else value
        word = {f.NAME: named[1], f.MEMBER: named[-3]}[named[0]] if len(named) > 4 else ""
        if alias and word in self.facts.uses:
            row = self.facts.uses[word][-1]
            self.facts.uses[word][-1] = (*row[:6], self.text(alias), *row[7:])
        self.bind(self.text(alias) or word, named, flags=f.IMPORTED | sorts)

    def read_namespace(self, node: Node, parts: Parts) -> None:
        outer = self.scope
        if not parts["body"]:
            self.scope = 0
        for word in re.findall(r"\w+", self.text(self.take(parts, "name"))):
            key = joined(self.scopes[self.scope].value[-1].removeprefix(OWN), word)
            self.scope = self.new_scope(f.NAMESPACE)
            self.scopes[self.scope].value = f.MODULE, OWN + key
        self.visit_children(node)
        if parts["body"]:
            self.scope = outer

    def with_variables(self, index: int, parts: Parts) -> None:
        """Puts a scope's type parameters in a block round it, where its bases see them too."""
        scope = self.scopes[index]
        names = sorted(parts["variable"], key=lambda name: name.start_byte)
        scope.variables = tuple(map(self.text, names))
        if not names:
            return
        scope.parent = self.new_scope(f.BLOCK)
        self.pass_over(*names)
        bounds = sorted(parts["bound"], key=lambda bound: bound.start_byte)
        with self.inside(scope.parent):
            for word in scope.variables:
                self.bind(word, (f.VARIABLE, word, f.NOTHING), flags=s.TYPE)
            for name, word in zip(names, scope.variables, strict=True):
                self.use(name, f.UNKNOWN, f.LOCAL)
                own = [self.type_of(bound) for bound in bounds if self._bounded(bound) == word]
                self.scopes[self.scope].names[word] = [
                    ((f.VARIABLE, word, f.union(*own)), -1, s.TYPE)
                ]

    def _bounded(self, bound: Node) -> str:
        """A bound is written after its variable, as in `T: Shape` or `where T : Shape`."""
        clause = bound.parent and bound.parent.parent
        return self.text(clause.named_children[0]) if clause else ""

    def read_definition_class(self, node: Node, parts: Parts) -> Expression:
        index, definition = self.new_scope(f.CLASS), -1
        self.with_variables(index, parts)
        self.scopes[index].structural = bool(parts["structural"])
        made = f.INSTANCE, (f.SCOPE, index), ()
        if name := self.take(parts, "name"):
            flags = s.TYPE | (s.REOPENED if parts["partial"] else 0)
            kind = self.role_of(node).partition(".")[2]
            definition = self.declare(name, node, kind, (f.SCOPE, index), flags)
            if parts["partial"]:
                given = (f.UNKNOWN,) * len(self.scopes[index].variables)
                whole = f.INSTANCE, self.own_name(name, s.TYPE, given), ()
                parent, index = self.scopes[index].parent, self.extension(node.id, whole)
                self.scopes[index].parent = parent
        self.read_members(node, parts, index, definition)
        return made

    read_definition_interface = read_definition_enum = read_definition_class

    def read_extension(self, node: Node, parts: Parts) -> None:
        index = self.extension(node.id, f.UNKNOWN)
        self.with_variables(index, parts)
        with self.inside(self.scopes[index].parent):
            self.scopes[index].value = self.type_of(parts["owner"][0])
        self.read_members(node, parts, index, -1)

    def read_members(self, node: Node, parts: Parts, index: int, definition: int) -> None:
        scope = self.scopes[index]
        with self.inside(scope.parent, definition):
            bases = sorted(parts["base"], key=lambda x: (x not in parts["first"], x.start_byte))
            scope.bases += tuple(self.type_of(base, INHERIT) for base in bases)
        outer, self.this = self.this, own_instance(index)
        with self.inside(index, definition):
            self.visit_children(node)
        self.this = outer

    def read_definition_alias(self, node: Node, parts: Parts) -> None:
        index, name = self.new_scope(f.ALIAS), self.take(parts, "name")
        assert name is not None
        self.with_variables(index, parts)
        with self.inside(
            index, self.declare(name, node, "type", (f.SCOPE, index), s.TYPE)
        ) as scope:
            scope.value = self.declared(parts)

    def read_definition_function(self, node: Node, parts: Parts) -> Expression:
        outer, home = self.this, self.scope
        name = self.take(parts, "name")
        if parts["owner"]:
            home = self.owner_scope(parts)
            self.this = own_instance(home)
        with self.inside(home):
            index, definition = self.new_scope(f.FUNCTION), -1
            self.with_variables(index, parts)
            flags = s.CONSTRUCTOR if parts["constructor"] else s.FUNCTION
            flags |= (f.STATIC if parts["static"] else 0) | (
                s.BODILESS if parts["prototype"] else 0
            )
            if name:
                kind = "method" if self.scopes[home].kind in OWNERS else "function"
                last = max(
                    parts["parameters"] + parts["type"], key=lambda n: n.end_byte, default=None
                )
                signature = self.signature(first(parts, "parameters"), last)
                kind = s.PROTOTYPE if parts["prototype"] else kind
                definition = self.declare(name, node, kind, (f.SCOPE, index), flags, signature)
            with self.inside(index, definition) as scope:
                scope.arity, scope.value = (0, 0), self.declared(parts)
                if node.id in self.expected:
                    self.callbacks[index] = self.expected[node.id]
                self.visit_all(parts["parameters"])
                # A prototype may share its declaration with others.
                self.visit_all([] if parts["prototype"] else node.named_children)
                if (body := parts["value"] + parts["result"]) and not parts["type"]:
                    scope.value = self.visit(body[0])
            if name:
                self._redeclare(name, flags, tuple(declared for _, declared in scope.parameters))
            if name and parts["constructor"]:
                self.use(name, (*self.name(self.text(name), name), s.TYPE, None))
        self.this = outer
        return f.SCOPE, index

    read_function = read_definition_function

    def owner_scope(self, parts: Parts) -> int:
        owner = parts["owner"][0]
        return self.extension((self.scope, self.text(owner)), self.type_of(owner))

    def read_parameter(self, node: Node, parts: Parts) -> None:
        scope, declared = self.scopes[self.scope], self.declared(parts)
        if not parts["type"] and self.scope in self.callbacks:
            declared = f.PARAMETER, self.callbacks[self.scope], len(scope.parameters)
        self.take(parts, "name")
        for name in parts["name"]:
            self.local(name, f.builtin("Array", declared) if parts["rest"] else declared, 0)
        if parts["extended"]:
            self.bind(s.RECEIVER, declared)
            return
        for word in [*map(self.text, parts["name"])] or [""]:
            scope.parameters += ((word, declared),)
            fewest, most = scope.arity
            is_needed = not parts["optional"] and not parts["rest"]
            scope.arity = fewest + is_needed, f.END if parts["rest"] else most + 1
