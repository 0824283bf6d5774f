"""Reading Python's definitions and imports."""

import re

from tree_sitter import Node

from itemise.parsers.language import Language
from itemise.references import facts as f
from itemise.references.builder import code_children, own_instance
from itemise.references.facts import Expression
from itemise.references.languages.python import FIXTURE
from itemise.references.languages.python_arguments import pass_arguments
from itemise.references.languages.python_flow import PythonFlowReader
from itemise.references.languages.python_values import element_of
from itemise.references.model import IMPORT, INHERIT

_ON_THE_CLASS = {"__new__", "__init_subclass__", "__class_getitem__"}
_BASES_WITHOUT_MEMBERS = {"object", "Generic", "Protocol", "ABC"}


class PythonReader(PythonFlowReader):
    def __init__(self, lines: list[str], language: Language) -> None:
        super().__init__(lines, language)
        self.shared = {}
        self._results: list[Expression] = []
        self._yields: list[Expression] = []
        self._is_public_known = True

    def read(self) -> f.FileFacts:
        pass_arguments(facts := super().read())
        return facts

    def on_import_statement(self, node: Node) -> None:
        for imported in node.children_by_field_name("name"):
            alias = imported.child_by_field_name("alias")
            dotted = self._module_name(imported.child_by_field_name("name") or imported)
            first = dotted.partition(".")[0]
            word, module = (self.text(alias), dotted) if alias else (first, first)
            self.bind(word, (f.MODULE, module), start=node.end_byte, flags=f.IMPORTED)
            if alias:
                self.use(alias, f.UNKNOWN, f.LOCAL)

    def on_import_from_statement(self, node: Node) -> None:
        module = (f.MODULE, self._module_name(node.child_by_field_name("module_name")))
        if any(child.type == "wildcard_import" for child in node.children):
            self.scopes[self.scope].opens += (module,)
            self.scopes[self.scope].bases += (module,)
        for imported in node.children_by_field_name("name"):
            name = imported.child_by_field_name("name") or imported
            alias = imported.child_by_field_name("alias")
            value = (f.MEMBER, module, self.text(name))
            self.use(name, value, IMPORT, alias=self.text(alias))
            if alias and self.text(alias) == self.text(name):
                self.use(alias, value, IMPORT)
            elif alias:
                self.use(alias, f.UNKNOWN, f.LOCAL)
            word = self.text(alias or name)
            home = self.shared.get(word, self.scope)
            start = node.end_byte if home == self.scope else 0
            self.bind(word, value, start=start, flags=f.IMPORTED, scope=home)

    def _module_name(self, node: Node | None) -> str:
        dotted = node.named_children[-1] if node and node.type == "relative_import" else node
        for name in code_children(dotted):
            self.use(name, f.UNKNOWN, f.LOCAL)
        return "".join(self.text(node).replace("\\", "").split())

    def on_future_import_statement(self, node: Node) -> None:
        return

    def read_public(self, node: Node, listed: Node | None) -> None:
        is_list = listed is not None and listed.type in ("list", "tuple", "expression_list")
        items = code_children(listed) if is_list else []
        names = [i.named_children[1] for i in items if i.type == "string" and i.child_count == 3]
        for name in names:
            self.use(name, (f.MEMBER, (f.MODULE, ""), self.text(name)))
        if not is_list or len(names) < len(items):
            self._is_public_known = False
            self.visit(listed)
        words = (*(self.facts.public or ()), *map(self.text, names))
        self.facts.public = words if self._is_public_known else None

    def on_call(self, node: Node) -> Expression:
        if self.scope == 0 and self.text(node.children[0]).startswith("__all__."):
            self._is_public_known, self.facts.public = False, None
        return super().on_call(node)

    def on_decorated_definition(self, node: Node) -> None:
        inner = node.child_by_field_name("definition")
        if inner and inner.type == "class_definition":
            self.on_class_definition(inner, node)
        elif inner:
            self.on_function_definition(inner, node)

    def _decorators(self, whole: Node) -> list[Node]:
        return [child.named_children[0] for child in whole.children if child.type == "decorator"]

    def _read_decorators(self, whole: Node, definition: int) -> None:
        with self.inside(self.scope, definition):
            for decorator in self._decorators(whole):
                self.reference(decorator)

    def on_function_definition(self, node: Node, whole: Node | None = None) -> None:
        whole, name = whole or node, node.child_by_field_name("name")
        listed = node.child_by_field_name("parameters")
        returns = node.child_by_field_name("return_type")
        if name is None:
            return
        marks = {self.text(d).partition("(")[0].rpartition(".")[2] for d in self._decorators(whole)}
        word, is_method = self.text(name), self.scopes[self.scope].kind == f.CLASS
        is_getter = is_method and any(m.lower().endswith(("property", "reify")) for m in marks)
        is_setter = bool(marks & {"setter", "deleter"})
        kind = "property" if is_getter or is_setter else "method" if is_method else "function"
        signature = self.signature(listed, returns)
        is_overload = "overload" in marks
        definition = self.define(name, whole, kind, signature=signature, is_overload=is_overload)
        self._read_decorators(whole, definition)
        outer = self.this, self.receiver, self.owner, self.shared, self._results, self._yields
        home, parameters, first = self.scope, code_children(listed), None
        if is_method:
            self.this, self.owner, self.receiver = own_instance(home), home, ""
            if parameters and "staticmethod" not in marks and "splat" not in parameters[0].type:
                first = parameters.pop(0)
        self.shared, self._results, self._yields = {}, [], []
        with self.inside(self._type_parameters(node), definition):
            index = self.new_scope(f.FUNCTION, definition)
            declared, documented = self.annotation(returns), self.documented_types(node)
            if first:
                self._receive(first, index, "classmethod" in marks or word in _ON_THE_CLASS)
                declared = self.this if returns and self._is_own_type(first, returns) else declared
            self._parameters(parameters, index, None, documented)
            if word.startswith("test") or "fixture" in marks:
                self._fixtures(whole, parameters, index)
            with self.inside(index) as scope:
                self.field(node, "body")
                if declared is f.UNKNOWN:
                    declared = f.union(documented.get("return", f.NOTHING), self._inferred_result())
                is_yielded = "fixture" in marks and self._yields
                scope.value = element_of(declared) if is_yielded else declared
        self.this, self.receiver, self.owner, self.shared, self._results, self._yields = outer
        if not is_setter:
            flags = f.GETTER * is_getter
            start = whole.end_byte
            self.bind(word, (f.SCOPE, index), start=start, flags=flags, definition=definition)

    def _inferred_result(self) -> Expression:
        if self._yields:
            return f.builtin("Iterable", f.union(*self._yields))
        return f.union(*self._results) if self._results else f.UNKNOWN

    def _receive(self, parameter: Node, function: int, is_class: bool) -> None:
        name = parameter if parameter.type == "identifier" else parameter.children[0]
        self.receiver = self.text(name)
        self.annotation(parameter.child_by_field_name("type"))
        self.bind(self.receiver, (f.CLASS_OF, self.this) if is_class else self.this, scope=function)

    def _is_own_type(self, receiver: Node, returns: Node) -> bool:
        """As in `def copy(self: T) -> T` and `def make(cls: type[T]) -> T`."""
        own = self.text(receiver.child_by_field_name("type")).rpartition("[")[2]
        return own.strip("]'\"") == self.text(returns).strip("'\"")

    def _fixtures(self, whole: Node, parameters: list[Node], function: int) -> None:
        """pytest fills in a parameter from the fixture of its name, unless a decorator does."""
        marks = " ".join(map(self.text, self._decorators(whole)))
        if "patch" in marks or "given" in marks:
            return
        for parameter in parameters:
            name = parameter.children[0] if parameter.type == "typed_parameter" else parameter
            if name.type == "identifier" and (word := self.text(name)) not in re.findall(
                r"\w+", marks
            ):
                value = self.use(name, (f.MEMBER, (f.MODULE, FIXTURE + word), word))
                self.bind(
                    word, value, start=name.end_byte, flags=f.IMPORTED | f.GETTER, scope=function
                )

    def _parameters(
        self,
        parameters: list[Node],
        function: int,
        expected: Expression | None,
        documented: dict[str, Expression],
    ) -> None:
        """Annotations and defaults belong to the scope round the function."""
        scope = self.scopes[function]
        for parameter in parameters:
            if parameter.type.endswith("separator"):
                continue
            name = parameter.children[0] if parameter.type.endswith("parameter") else parameter
            declared = self.annotation(parameter.child_by_field_name("type"))
            default, place = parameter.child_by_field_name("value"), len(scope.parameters)
            value = (f.PARAMETER, expected, place) if expected else f.UNKNOWN
            value = f.union(documented.get(self.text(name), f.NOTHING), value)
            value = f.union(value, self.visit(default)) if default else value
            flags = 0 if declared is f.UNKNOWN else f.DECLARED
            value = declared if flags else value
            if "splat" in name.type:
                is_list, name = name.type == "list_splat_pattern", name.children[-1]
                value = (
                    f.builtin("list", declared)
                    if is_list
                    else f.builtin("dict", f.LITERAL, declared)
                )
            scope.parameters += ((self.text(name), declared),)
            with self.inside(function):
                self.bind_local(name, value, start=name.end_byte, flags=flags)

    def _type_parameters(self, node: Node) -> int:
        """The scope in which the `[T]` of a definition is bound."""
        listed = node.child_by_field_name("type_parameters")
        if listed is None:
            return self.scope
        with self.inside(index := self.new_scope(f.BLOCK)) as scope:
            for parameter in code_children(listed):
                inner = parameter.named_children[0] if parameter.named_child_count else parameter
                name, *bound = code_children(inner) or [inner]
                limit = self.annotation(bound[0]) if bound else f.NOTHING
                self.bind_local(name, (f.VARIABLE, self.text(name), limit))
                scope.variables += (self.text(name),)
        return index

    def read_lambda(self, node: Node, expected: Expression | None = None) -> Expression:
        index = self.new_scope(f.FUNCTION)
        self._parameters(code_children(node.child_by_field_name("parameters")), index, expected, {})
        with self.inside(index) as scope:
            scope.value = self.field(node, "body")
        return f.SCOPE, index

    on_lambda = read_lambda

    def on_return_statement(self, node: Node) -> None:
        self._results += map(self.visit, code_children(node))

    def on_yield(self, node: Node) -> None:
        for value in map(self.visit, code_children(node)):
            is_from = node.children[1].type == "from"
            self._yields.append(element_of(value) if is_from else value)

    def on_class_definition(self, node: Node, whole: Node | None = None) -> None:
        whole, name = whole or node, node.child_by_field_name("name")
        if name is None:
            return
        listed = node.child_by_field_name("superclasses")
        definition = self.define(name, whole, "class", signature=self.signature(listed, None))
        self._read_decorators(whole, definition)
        outer = self.this, self.shared
        with self.inside(self._type_parameters(node), definition) as round_it:
            scope = self.scopes[index := self.new_scope(f.CLASS, definition)]
            scope.variables = round_it.variables if round_it.kind == f.BLOCK else ()
            for base in code_children(listed):
                self._base(base, scope)
            self.this, self.shared = own_instance(index), {}
            with self.inside(index):
                self.field(node, "body")
        self.this, self.shared = outer
        self.bind(self.text(name), (f.SCOPE, index), start=whole.end_byte, definition=definition)

    def _base(self, base: Node, scope: f.ScopeFacts) -> None:
        if base.type == "keyword_argument":
            self.visit(base)
            return
        named = base.children[0] if base.type == "subscript" else base
        given, word = base.children_by_field_name("subscript"), self.text(named).rpartition(".")[2]
        value = (f.INSTANCE, self.reference(named, INHERIT), tuple(map(self.annotation, given)))
        words = tuple(self.text(each) for each in given if each.type == "identifier")
        if word in _BASES_WITHOUT_MEMBERS:
            scope.variables = words or scope.variables
            scope.structural |= word == "Protocol"
        else:
            scope.variables = tuple(dict.fromkeys(scope.variables + words))
            scope.bases += (value,)

    def on_type_alias_statement(self, node: Node) -> None:
        name = node.named_children[0]
        while name.named_child_count:
            name = name.named_children[0]
        definition = self.define(name, node, "type")
        with self.inside(self.scope, definition):
            value = self.read_alias(node.child_by_field_name("right"))
        self.bind(self.text(name), value, definition=definition)
