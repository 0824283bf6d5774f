"""Reading JavaScript's expressions, and the names that they are given to."""

import re

from tree_sitter import Node

from itemise.parsers.language import Language
from itemise.references import facts as f
from itemise.references.builder import code_children
from itemise.references.facts import Expression
from itemise.references.languages.javascript_types import (
    AWAITED,
    ELEMENT,
    INDEX,
    TypeScriptTypeReader,
)
from itemise.references.languages.jsdoc import DocTag, DocType, doc_comments, doc_tags
from itemise.references.model import CALL, IMPORT, INHERIT, MENTION

OWN_MODULE: Expression = (f.MODULE, "")
FUNCTIONS = {"arrow_function", "function_expression", "generator_function"}
_WRAPPERS = {"parenthesized_expression", "non_null_expression", "as_expression"}
_WRAPPERS |= {"satisfies_expression", "await_expression"}
_INTEROP = ("__importDefault", "__importStar", "_interopRequireDefault", "_interopRequireWildcard")
_is_browser_type = re.compile(
    rb"(?<![\w.])(HTML|SVG|WebGL|Canvas|DOM|CSS|(Mouse|Key\w*|Pointer|Touch|Drag|UI)Event|Element\b)"
).search
# By custom, the names of symbols that serve as keys.
is_symbol = re.compile(r"k[A-Z]\w*|\$\w+|\w+(Symbol|_SYMBOL)").fullmatch


def bare(node: Node) -> Node:
    """Without the brackets and casts round it."""
    while node.type in _WRAPPERS and (inner := code_children(node)):
        node = inner[0]
    return node


class JavaScriptValueReader(TypeScriptTypeReader):
    def __init__(self, lines: list[str], language: Language) -> None:
        super().__init__(lines, language)
        self.is_typed = language.name == "typescript"
        self.facts.exports = self.new_scope(f.NAMESPACE)
        self._comments = {} if self.is_typed else doc_comments(self.tree.data)
        # What is known of a node from the code round it, by the node's id.
        self.expected: dict[int, Expression] = {}
        self.aliases: dict[int, tuple[str, ...]] = {}
        self.kinds: dict[int, tuple[str, tuple[Expression, ...] | None]] = {}

    def add_alias(self, node: Node, word: str) -> None:
        self.aliases[node.id] = (*self.aliases.get(node.id, ()), word)

    def _use(
        self, node: Node, name: Node, value: Expression, word: str | None = None
    ) -> Expression:
        kind, arguments = self.kinds.get(node.id, (MENTION, None))
        alias = " ".join(self.aliases.get(node.id, ()))
        return self.use(name, value, kind, alias=alias, arguments=arguments, word=word)

    def read_as(
        self, node: Node, kind: str, arguments: tuple[Expression, ...] | None = None
    ) -> Expression:
        inner = bare(node)
        if inner.type == "sequence_expression":  # (0, module.f)()
            inner = inner.named_children[-1]
        self.kinds[inner.id] = kind, arguments
        return self.visit(node)

    def doc_type(self, tag: DocTag) -> Expression:
        """Nothing checks a comment, so the value may always be something else."""
        value = DocType(self, tag, self.this).read()
        is_told = value is f.UNKNOWN or _is_browser_type(tag.found[2])
        return value if is_told else f.union(value, f.UNKNOWN)

    def tags_above(self, node: Node, *, touching: bool = False) -> list[DocTag]:
        """Those of the comment before the line's code, or of one just before the node."""
        for start, stop, code in self._comments.get(node.start_point[0], ())[::-1]:
            if code == node.start_byte or (code < node.start_byte and not touching):
                return list(doc_tags(self.tree.root.descendant_for_byte_range(start, stop)))
        return []

    def documented_type(self, node: Node) -> Expression:
        tag = next((tag for tag in self.tags_above(node) if tag.tag == "type"), None)
        return self.doc_type(tag) if tag else f.UNKNOWN

    def on_identifier(self, node: Node) -> Expression:
        word = self.text(node)
        return OWN_MODULE if word == "exports" else self._use(node, node, self.name(word, node))

    def on_member_expression(self, node: Node) -> Expression:
        whole, name = node.children[0], node.children[-1]
        word = self.text(name)
        if word == "exports" and self.text(whole) == "module":
            return OWN_MODULE
        receiver = self.visit(whole)
        if word == "prototype":
            return f.INSTANCE, receiver, ()
        member = self._use(node, name, (f.MEMBER, receiver, word))
        return (f.CLASS_OF, receiver) if word == "constructor" else member

    def on_subscript_expression(self, node: Node) -> Expression:
        whole, key = self.field(node, "object"), node.child_by_field_name("index")
        if name := self.string_in(key):
            return self._use(node, name, (f.MEMBER, whole, self.text(name)))
        self.visit(key)
        item, place = (f.MEMBER, whole, INDEX), self.text(key)
        if is_symbol(place):
            return f.MEMBER, whole, f"[{place}]"
        return (f.ITEM, whole, int(place), item) if len(place) == 1 and place.isdecimal() else item

    def required(self, node: Node) -> Node | None:
        """The specifier, if the node is a `require` of one."""
        is_require = node.type == "call_expression" and self.text(node.children[0]) == "require"
        arguments = code_children(node.children[-1]) if is_require else []
        return self.string_in(arguments[0]) if arguments else None

    def on_call_expression(self, node: Node) -> Expression:
        function, listed = node.children[0], node.children[-1]
        if specifier := self.required(node):
            self.kinds.setdefault(node.id, (IMPORT, None))
            return self._use(node, specifier, (f.MODULE, self.text(specifier)), word="")
        if listed.type != "arguments":  # a tagged template
            return f.RESULT, self.visit(function), (self.visit(listed),)
        nodes = code_children(listed)
        if function.type == "import" and nodes and (specifier := self.string_in(nodes[0])):
            module = (f.MODULE, self.text(specifier))
            self.use(specifier, (f.MEMBER, module, f.DEFAULT), IMPORT, word="")
            # As a type, it is the module itself.
            is_type = node.parent is not None and node.parent.type.startswith(("member", "type"))
            is_type = is_type and not self.text(node.parent).endswith((".then", ".catch"))
            return module if is_type else f.builtin("Promise", module)
        callee, values = self._called(node, function, nodes)
        if callee[0] == f.MEMBER and callee[2] in ("bind", "call", "apply"):
            forwarded = callee[1] if callee[2] == "bind" else (f.RESULT, callee[1], values[1:])
            return forwarded if nodes and nodes[0].type in ("this", "null") else f.UNKNOWN
        if callee[0] in (f.NAME, f.MEMBER) and values and self.text(function).endswith(_INTEROP):
            return values[0]
        return self.special_call(function, nodes, values) or (f.RESULT, callee, values)

    def special_call(
        self, function: Node, nodes: list[Node], values: tuple[Expression, ...]
    ) -> Expression | None:
        raise NotImplementedError

    def _called(
        self, node: Node, function: Node, nodes: list[Node]
    ) -> tuple[Expression, tuple[Expression, ...]]:
        """Functions and objects are read last, since the callee says what they must be."""
        late = [bare(each).type in FUNCTIONS or each.type == "object" for each in nodes]
        values = [
            f.UNKNOWN if waits else self.visit(n) for n, waits in zip(nodes, late, strict=True)
        ]
        callee = self.read_as(function, CALL, tuple(values))
        self.field(node, "type_arguments")
        for place, argument in enumerate(nodes):
            if late[place]:
                self.expected[bare(argument).id] = (f.PARAMETER, callee, place)
                values[place] = self.visit(argument)
        return callee, tuple(values)

    def on_new_expression(self, node: Node) -> Expression:
        nodes = code_children(node.child_by_field_name("arguments"))
        given = tuple(map(self.visit, code_children(node.child_by_field_name("type_arguments"))))
        callee, values = self._called(node.children[0], node.named_children[0], nodes)
        return (f.INSTANCE, callee, given) if given else (f.NEW, callee, values)

    def on_this(self, node: Node) -> Expression:
        return self.this

    def on_super(self, node: Node) -> Expression:
        return f.SUPER, self.this

    def on_string(self, node: Node) -> Expression:
        return f.LITERAL

    on_number = on_regex = on_true = on_false = on_string

    def on_template_string(self, node: Node) -> Expression:
        self.visit_children(node)
        return f.LITERAL

    def on_null(self, node: Node) -> Expression:
        return f.NOTHING

    on_undefined = on_null

    def on_parenthesized_expression(self, node: Node) -> Expression:
        values = [self.visit(child) for child in code_children(node)] or [f.UNKNOWN]
        is_cast = node.type == "parenthesized_expression"
        tag = next(iter(self.tags_above(node, touching=True)), None) if is_cast else None
        return self.doc_type(tag) if tag and tag.tag == "type" else values[-1]

    on_non_null_expression = on_sequence_expression = on_parenthesized_expression

    def on_as_expression(self, node: Node) -> Expression:
        value, *cast = code_children(node)
        if not cast:  # as const
            return self.visit(value)
        self.expected[bare(value).id] = declared = self.visit(cast[0])
        actual = self.visit(value)
        return declared if node.type == "as_expression" else actual

    on_satisfies_expression = on_as_expression

    def on_type_assertion(self, node: Node) -> Expression:
        self.visit(node.children[-1])
        return f.union(*map(self.visit, code_children(node.children[0])))

    def on_await_expression(self, node: Node) -> Expression:
        return f.UNWRAP, self.visit(node.children[-1]), AWAITED

    def on_spread_element(self, node: Node) -> Expression:
        return f.MEMBER, self.visit(node.children[-1]), ELEMENT

    def on_array(self, node: Node) -> Expression:
        children = code_children(node)
        if expected := self.expected.get(node.id):
            self.expected |= dict.fromkeys((c.id for c in children), (f.MEMBER, expected, ELEMENT))
        items = [self.visit(child) for child in children] or [f.UNKNOWN]
        array = f.builtin("Array", f.union(*items))
        return (f.TUPLE, array, tuple(items)) if 1 < len(items) < 5 else array

    def on_binary_expression(self, node: Node) -> Expression:
        operands, operators = [], set()
        while node.type == "binary_expression":
            operator = node.child_by_field_name("operator")
            operators.add(operator.type if operator else "")
            if operator and operator.type == "&&":
                self.narrow_by(node.children[0], node.end_byte, whole=False)
            operands.append(node.children[-1])
            node = node.children[0]
        values = [self.visit(operand) for operand in (node, *reversed(operands))]
        if operators == {"&&"}:
            return values[-1]
        return f.union(*values) if operators <= {"||", "??", "&&"} else f.LITERAL

    def on_ternary_expression(self, node: Node) -> Expression:
        test, *options = code_children(node)
        self.visit(test)
        self.narrow_by(test, options[0].end_byte if options else 0)
        with self.branching(0):
            return f.union(*map(self.visit, options))

    def narrow_by(self, test: Node, until: int, start: int = 0, *, whole: bool = True) -> None:
        """Records what each `instanceof` or guard in a conjunction shows, or only the last."""
        pending = [test]
        while pending:
            node = bare(pending.pop())
            operator = node.child_by_field_name("operator")
            if operator and operator.type == "&&":
                pending += [node.children[0], node.children[-1]] if whole else [node.children[-1]]
            elif node.type == "call_expression" and self.is_typed:
                guard, subject = node.children[0], code_children(node.children[-1])[:1]
                if subject and guard.type == subject[0].type == "identifier":
                    word = self.text(subject[0])
                    proven = (f.PROVEN, self.name(self.text(guard), guard), self.name(word, node))
                    self.narrow(word, proven, start or node.end_byte, until, self.scope)
            elif operator and operator.type == "instanceof":
                name, kind = node.children[0], node.children[-1]
                if name.type == kind.type == "identifier":
                    value = (f.INSTANCE, self.name(self.text(kind), kind), ())
                    self.narrow(self.text(name), value, start or node.end_byte, until, self.scope)

    def on_jsx_opening_element(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        is_native = name is None or (name.type == "identifier" and self.text(name)[:1].islower())
        props = f.LITERAL if is_native else (f.PARAMETER, self.visit(name), 0)
        for attribute in (child for child in node.named_children if child != name):
            if attribute.type != "jsx_attribute":
                self.visit(attribute)
                continue
            key, *given = code_children(attribute)
            expected = self.use(key, (f.MEMBER, props, self.text(key)), f.KEY)
            for value in (inner for part in given for inner in part.named_children):
                self.expected[value.id] = expected
            self.visit_all(given)

    on_jsx_self_closing_element = on_jsx_closing_element = on_jsx_opening_element

    def base(self, node: Node, given: Node | None = None) -> Expression:
        return f.INSTANCE, self.read_as(node, INHERIT), tuple(map(self.visit, code_children(given)))
