"""Reading JavaScript's functions, classes and object literals."""

from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from itemise.parsers.language import Language
from itemise.references import facts as f
from itemise.references.builder import code_children, own_instance
from itemise.references.facts import Expression
from itemise.references.languages.javascript_flow import JavaScriptFlowReader
from itemise.references.languages.javascript_types import AWAITED, INDEX
from itemise.references.languages.javascript_values import bare
from itemise.references.languages.jsdoc import DocTag, DocType
from itemise.references.model import INHERIT

Receiver = tuple[Expression, int]  # what `this` is, and the scope for what is assigned to it
NO_RECEIVER: Receiver = (f.UNKNOWN, -1)

_METHODS = {"method_definition", "method_signature", "abstract_method_signature"}
_FIELDS = {"field_definition", "public_field_definition", "property_signature"}
_MODIFIERS = {"accessibility_modifier", "readonly", "override_modifier"}


class JavaScriptMemberReader(JavaScriptFlowReader):
    def __init__(self, lines: list[str], language: Language) -> None:
        super().__init__(lines, language)
        self.owner = -1
        self.receivers: dict[int, Receiver] = {}  # for functions and objects, by the node's id
        self._results: list[Expression] = []
        self._declared_result: Expression = f.UNKNOWN

    @contextmanager
    def receiving(self, receiver: Receiver) -> Iterator[None]:
        outer = self.this, self.owner
        self.this, self.owner = receiver
        yield
        self.this, self.owner = outer

    def on_function_declaration(self, node: Node) -> None:
        name, is_overload = (
            node.child_by_field_name("name") or node,
            node.type.endswith("signature"),
        )
        signature = self.signature_of(node)
        definition = self.define(
            name, node, "function", signature=signature, is_overload=is_overload
        )
        self.bind(self.text(name), self.read_function(node, definition), definition=definition)

    on_generator_function_declaration = on_function_signature = on_function_declaration

    def on_arrow_function(self, node: Node) -> Expression:
        return self.read_function(node, self.named.get(node.id, -1))

    on_function_expression = on_generator_function = on_arrow_function

    def read_function(self, node: Node, definition: int = -1) -> Expression:
        index, tags = self.new_scope(f.FUNCTION, definition), self.tags_above(node)
        outer = self._results, self._declared_result, self.is_top
        self._results, self.is_top = [], False
        with (
            self.receiving(self._receiver_of(node, index)),
            self.inside(index, definition) as scope,
        ):
            scope.variables = self.type_parameters(node) + self.doc_variables(tags)
            self._parameters(node, tags)
            returns = next((tag for tag in tags if tag.tag in ("return", "returns")), None)
            declared = self.doc_type(returns) if returns else self.field(node, "return_type")
            expected = self.expected.get(node.id)
            is_implied = expected is not None and declared is f.UNKNOWN
            self._declared_result = (f.RESULT, expected, ()) if is_implied else declared
            body = node.child_by_field_name("body")
            if body and body.type == "statement_block":
                self.visit_children(body)
            elif body:
                self._returns(body)
            inferred = self._inferred_result(node)
            is_told = declared is not f.UNKNOWN
            scope.value = (
                f.union(declared, inferred) if returns else declared if is_told else inferred
            )
            if node.type in ("function_expression", "generator_function"):
                self.bind_own_name(node, index, definition)
        self._results, self._declared_result, self.is_top = outer
        return f.SCOPE, index

    def bind_own_name(self, node: Node, index: int, definition: int) -> None:
        """The name of a function or class expression is seen only inside it."""
        if (name := node.child_by_field_name("name")) is None:
            return
        declared = self.facts.declarations[definition] if definition >= 0 else None
        is_same = declared is not None and declared.word == self.text(name)
        if self.text(name) not in self.scopes[self.scope].names:
            self.bind(self.text(name), (f.SCOPE, index), definition=definition if is_same else -1)
        self.use(name, self.name(self.text(name), name), f.KEY)

    def _receiver_of(self, node: Node, index: int) -> Receiver:
        if node.type == "arrow_function" or node.type.endswith(("_type", "signature")):
            return self.this, self.owner
        definition = self.scopes[index].definition
        word = self.facts.declarations[definition].word if definition >= 0 else ""
        if word[:1].isupper() and node.type != "method_definition":  # a constructor
            return own_instance(index), self.members_of(word, (f.SCOPE, index))
        return self.receivers.get(node.id, NO_RECEIVER)

    def members_of(self, text: str, owner: Expression) -> int:
        """The scope for what is assigned to the members of something that is spelled `text`."""
        return self.extension((text.removesuffix(".prototype"), self.scope), owner)

    def _inferred_result(self, node: Node) -> Expression:
        marks = {child.type for child in node.children[:4]}
        value = f.union(*self._results) if self._results else f.UNKNOWN
        if "*" in marks:
            return f.builtin("Array", value)
        return f.builtin("Promise", (f.UNWRAP, value, AWAITED)) if "async" in marks else value

    def _returns(self, node: Node) -> None:
        if self._declared_result is not f.UNKNOWN:
            self.expected[bare(node).id] = (f.UNWRAP, self._declared_result, AWAITED)
        self._results.append(self.visit(node))

    def on_return_statement(self, node: Node) -> None:
        for value in code_children(node):
            self._returns(value)

    on_yield_expression = on_return_statement

    def doc_variables(self, tags: list[DocTag]) -> tuple[str, ...]:
        templates = [tag for tag in tags if tag.tag == "template" and tag.name]
        for tag in templates:
            self.bind(tag.name, (f.VARIABLE, tag.name, self.doc_type(tag)))
        return tuple(tag.name for tag in templates)

    def _parameters(self, node: Node, tags: list[DocTag]) -> None:
        scope, lone = self.scopes[self.scope], node.child_by_field_name("parameter")
        expected = self.expected.get(node.id)
        for whole in tags:
            if whole.tag == "this":
                self.this = self.doc_type(whole)
            elif whole.tag == "type":
                expected = expected or self.doc_type(whole)
        documented = {tag.name: tag for tag in tags if tag.tag in ("param", "arg", "argument")}
        fewest, most = 0, 0
        for parameter in [lone] if lone else code_children(node.child_by_field_name("parameters")):
            pattern = parameter.child_by_field_name("pattern") or parameter
            word = self.text(pattern.child_by_field_name("left") or pattern)
            tag = documented.get(word)
            declared = self.doc_type(tag) if tag else self.field(parameter, "type")
            if word == "this":
                self.this = declared
                continue
            place, default = len(scope.parameters), parameter.child_by_field_name("value")
            value = (f.PARAMETER, expected, place) if expected else f.UNKNOWN
            flags = f.DECLARED if declared is not f.UNKNOWN and not tag else 0
            if tag and declared is not f.UNKNOWN:
                value = f.union(declared, value) if expected else declared
            value = f.union(value, self.visit(default)) if default else value
            self.bind_pattern(
                pattern, declared if flags else value, self.scope, pattern.end_byte, flags
            )
            scope.parameters += ((word, declared),)
            is_rest = pattern.type == "rest_pattern"
            fewest += parameter.type == "required_parameter" and not default and not is_rest
            most = f.END if is_rest else most + 1
            self._parameter_property(parameter, pattern, declared if flags else value)
        if self.is_typed:
            scope.arity = fewest, most

    def _parameter_property(self, parameter: Node, name: Node, value: Expression) -> None:
        if self.is_typed and parameter.child_count > 1:
            self.visit_all(child for child in parameter.children if child.type == "decorator")
            if self.owner >= 0 and any(child.type in _MODIFIERS for child in parameter.children):
                definition = self.define(name, parameter, "attribute", scope=self.owner)
                self.bind(self.text(name), value, definition=definition, scope=self.owner)
                # The parameter and the property are renamed together.
                rows = self.scopes[self.scope].names.get(self.text(name), [])
                rows[:] = [(row[0], definition, *row[2:]) for row in rows]

    def on_class_declaration(self, node: Node) -> None:
        name = node.child_by_field_name("name") or node
        heritage = next((c for c in node.children if c.type == "class_heritage"), None)
        signature = self.signature(heritage, None)
        self.named[node.id] = definition = self.define(name, node, "class", signature=signature)
        self.bind(self.text(name), self.on_class(node), definition=definition)

    on_abstract_class_declaration = on_class_declaration

    def on_class(self, node: Node) -> Expression:
        definition, tags = self.named.get(node.id, -1), self.tags_above(node)
        with self.inside(self.new_scope(f.BLOCK), definition):
            scope = self.scopes[index := self.new_scope(f.CLASS, definition)]
            scope.variables = self.type_parameters(node) + self.doc_variables(tags)
            if node.type == "class":
                self.bind_own_name(node, index, definition)
            for child in node.children:
                if child.type == "class_heritage":
                    scope.bases += tuple(self._heritage(child))
                elif child.type == "decorator":
                    self.visit(child)
            for tag in (tag for tag in tags if tag.tag in ("extends", "augments")):
                if (base := DocType(self, tag, self.this).read())[0] == f.INSTANCE and scope.bases:
                    scope.bases = ((*scope.bases[0][:2], base[2]),)  # it adds type arguments
            with self.receiving((own_instance(index), index)):
                self.read_members(node.child_by_field_name("body"), index)
        return f.SCOPE, index

    def _heritage(self, node: Node) -> Iterator[Expression]:
        for clause in code_children(node):
            if clause.type == "implements_clause":
                yield from (self.type_named(each, INHERIT) for each in code_children(clause))
            else:
                extended = clause.child_by_field_name("value") if self.is_typed else clause
                yield self.base(extended or clause, clause.child_by_field_name("type_arguments"))

    def read_members(self, body: Node | None, index: int) -> None:
        for member in code_children(body):
            is_static = any(child.type == "static" for child in member.children[:4])
            this = (f.CLASS_OF, self.this) if is_static else self.this
            with self.receiving((this, self.owner)):
                if member.type in _METHODS:
                    self._method(member, index, f.STATIC * is_static)
                elif member.type in _FIELDS:
                    self._field(member, index, f.STATIC * is_static)
                elif member.type in ("call_signature", "construct_signature"):
                    self.bind(f.CALLED, self.read_function(member), scope=index)
                elif member.type == "index_signature":
                    self.bind(INDEX, self.field(member, "type"), scope=index)
                else:
                    self.visit(member)

    def key_of(self, member: Node) -> Node:
        key = member.child_by_field_name("name") or member.child_by_field_name("property")
        key = key or member.child_by_field_name("key") or member
        if key.type == "computed_property_name":
            self.visit(key)
        return self.string_in(key) or key

    def _method(self, node: Node, index: int, flags: int) -> None:
        name = self.key_of(node)
        marks = {child.type for child in node.children if not child.is_named}
        definition = self.define(
            name,
            node,
            "property" if marks & {"get", "set"} else "method",
            signature=self.signature_of(node),
            scope=index,
            is_overload=node.type == "method_signature",
        )
        self.receivers[node.id] = self.this, self.owner
        self.visit_all(child for child in node.children if child.type == "decorator")
        value = self.read_function(node, definition)
        if "set" not in marks:
            flags |= f.GETTER * ("get" in marks)
            self.bind(self.text(name), value, flags=flags, definition=definition, scope=index)
        elif self.text(name) not in self.scopes[index].names:
            self.bind(self.text(name), f.NOTHING, flags=flags, definition=definition, scope=index)

    def _field(self, node: Node, index: int, flags: int) -> None:
        name, given = self.key_of(node), node.child_by_field_name("value")
        definition = self.define_value(name, node, given, index, "attribute")
        if given:
            self.receivers[bare(given).id] = self.this, self.owner
        with self.inside(self.scope, definition):
            self.visit_all(child for child in node.children if child.type == "decorator")
            value, declared = self.typed_value(node, given)
        self.bind(
            self.text(name), value, flags=flags | declared, definition=definition, scope=index
        )

    def on_object(self, node: Node) -> Expression:
        index = self.new_scope(f.OBJECT, self.named.get(node.id, -1))
        receiver = self.receivers.get(node.id, ((f.SCOPE, index), index))
        expected = self.expected.get(node.id, f.UNKNOWN)
        for member in code_children(node):
            if member.type == "spread_element":
                scope = self.scopes[index]
                scope.bases = (self.visit(member.children[-1]), *scope.bases)
                continue
            key = member.child_by_field_name("name") or member.child_by_field_name("key") or member
            key = self.string_in(key) or key
            wanted = self.use(key, (f.MEMBER, expected, self.text(key)), f.KEY)
            given = member.child_by_field_name("value") or member
            if expected is not f.UNKNOWN:
                self.expected[bare(given).id] = wanted
            if member.type == "method_definition":
                with self.receiving(receiver):
                    self._method(member, index, 0)
            else:
                if bare(given).type != "object":
                    self.receivers[bare(given).id] = receiver
                is_exported = {f.WHOLE, f.DEFAULT} & set(self.aliases.get(node.id, ()))
                self.add_member(
                    self.key_of(member), member, given, index, "attribute" if is_exported else None
                )
        return f.SCOPE, index

    def on_shorthand_property_identifier(self, node: Node) -> Expression:
        return self.on_identifier(node)

    def add_member(
        self, name: Node, node: Node, given: Node, index: int, otherwise: str | None, flags: int = 0
    ) -> Expression:
        """A member that is given something with a name becomes another name for that."""
        word, final = self.text(name), self.final_value(given)
        is_name = final.type in ("identifier", "shorthand_property_identifier")
        is_alias = (
            is_name or self.is_import(final) or (self.is_top and final.type == "member_expression")
        )
        # A class's member keeps a name of its own, as `Parser.prototype.State = BlockState` does.
        if self.scopes[index].kind == f.EXTENSION and not self.is_import(final):
            is_alias = is_alias and self.text(final).rpartition(".")[2] == word
        definition = -1 if is_alias else self.define_value(name, node, given, index, otherwise)
        if is_alias and word != self.text(final):
            self.add_alias(final, word)
        with self.inside(self.scope, definition):
            value = self.visit(given)
        if is_alias and name != final and self.text(final).rpartition(".")[2] == word:
            self.use(name, value, f.KEY)
        self.bind(
            word, value, flags=flags | f.IMPORTED * is_alias, definition=definition, scope=index
        )
        return value
