"""What Rust's query cannot say: modules, `use` trees, patterns, and the arguments of macros."""

from tree_sitter import Node

from itemise.parsers.language import Language
from itemise.references import facts as f
from itemise.references.builder import code_children
from itemise.references.declared import sorts as s
from itemise.references.declared.expression_reader import Parts, first, member
from itemise.references.declared.query_reader import QueryReader
from itemise.references.facts import Expression
from itemise.references.languages.rust import CHILD, CRATE, SUPER
from itemise.references.model import CALL, IMPORT, MENTION

_DEEPEST_TOKENS = 40
_STARTS = ("crate", "super", "self")


class RustReader(QueryReader):
    query = "rust"
    roles = (
        *("module", "crate", "start", "variant", "positions", "matched"),
        *("macro", "invocation", "slice", "whole", "signature", "branch"),
        *QueryReader.roles,
    )
    called = s.FUNCTION | s.VARIABLE | s.TYPE
    valued = receiving = s.FUNCTION | s.VARIABLE | s.TYPE

    def __init__(self, lines: list[str], language: Language) -> None:
        super().__init__(lines, language)
        self.scopes[0].value = f.UNKNOWN
        self._modules = [0]

    def read_module(self, node: Node, parts: Parts) -> None:
        name = self.take(parts, "name")
        assert name is not None
        if not parts["body"]:
            self.bind(
                self.text(name), (f.MODULE, CHILD + self.text(name)), flags=f.IMPORTED | s.NAMESPACE
            )
            return
        index = self.new_scope(f.NAMESPACE)
        self.scopes[index].parent = -1  # it sees nothing of the module round it
        self._modules.append(index)
        with self.inside(
            index, self.declare(name, node, "namespace", (f.SCOPE, index), s.NAMESPACE)
        ):
            self.visit_children(node)
        self._modules.pop()

    def read_crate(self, node: Node, parts: Parts) -> None:
        word, alias = self.text(self.take(parts, "name")), self.text(self.take(parts, "alias"))
        crate = f.MODULE, CRATE if word == "self" else word
        self.bind(alias or word, crate, flags=f.IMPORTED | s.NAMESPACE)

    def read_start(self, node: Node, parts: Parts) -> Expression:
        """The start of a path: `crate`, `self`, or `super` any number of times."""
        return self._start(self.text(node).replace(" ", "").split("::"))

    def _start(self, words: list[str]) -> Expression:
        if words[0] == "crate":
            return f.MODULE, CRATE
        beyond = words.count("super") - len(self._modules) + 1
        return (f.MODULE, SUPER * beyond) if beyond > 0 else (f.SCOPE, self._modules[-beyond])

    def read_import(self, node: Node, parts: Parts) -> None:
        self._use_tree(self.take(parts, "value"), None)

    def _use_tree(self, node: Node | None, prefix: Expression | None) -> None:
        assert node is not None
        path = node.child_by_field_name("path")
        if node.type == "scoped_use_list":
            self._use_tree(node.child_by_field_name("list"), self._path(path, prefix, s.PATH))
        elif node.type == "use_list":
            for child in code_children(node):
                self._use_tree(child, prefix)
        elif node.type == "use_wildcard":
            source = self._path(next(iter(code_children(node)), None), prefix, s.PATH)
            self.scopes[self.scope].opens += (source,) if source else ()
        else:
            alias = node.child_by_field_name("alias")
            value = self._path(path if alias else node, prefix, s.ANY) or f.UNKNOWN
            if value[0] in (f.NAME, f.MEMBER):
                self.import_as(value, alias)
            elif alias:
                self.bind(self.text(alias), value, flags=f.IMPORTED | s.NAMESPACE)

    def _path(self, node: Node | None, prefix: Expression | None, sorts: int) -> Expression | None:
        if node is None or (node.type == "self" and prefix):
            return prefix
        if self.text(node).rpartition("::")[2] in _STARTS:
            return self._start(self.text(node).split("::"))
        if node.type == "scoped_identifier":
            prefix = self._path(node.child_by_field_name("path"), prefix, s.PATH)
            node = node.child_by_field_name("name") or node
        return self.reference(node, prefix, IMPORT, sorts, None)

    def read_variant(self, node: Node, parts: Parts) -> None:
        """It has its own fields, and its enum's methods."""
        name, index = self.take(parts, "name"), self.new_scope(f.CLASS)
        assert name is not None
        self.scopes[index].bases = ((f.INSTANCE, (f.SCOPE, self.scope), ()),)
        with self.inside(index, self.declare(name, node, "attribute", (f.SCOPE, index), s.TYPE)):
            self.visit_children(node)

    def read_positions(self, node: Node, parts: Parts) -> None:
        for place, each in enumerate(node.children_by_field_name("type")):
            self.bind(str(place), self.type_of(each), flags=s.VARIABLE)

    def read_slice(self, node: Node, parts: Parts) -> Expression:
        return f.builtin("Slice", self.declared(parts))

    def read_signature(self, node: Node, parts: Parts) -> Expression:
        """`Fn(&Card) -> bool`."""
        index = self.new_scope(f.FUNCTION)
        types = map(self.type_of, code_children(first(parts, "parameters")))
        self.scopes[index].parameters = tuple(("", declared) for declared in types)
        self.scopes[index].value = self.declared(parts)
        return f.SCOPE, index

    read_whole = QueryReader.read_transparent  # a range of a slice is a slice

    def read_key(self, node: Node, parts: Parts) -> None:
        """In `Point { x }` the name is the field's, and a variable's too."""
        super().read_key(node, parts)
        self.pass_over(*(x for x in node.named_children if not self.text(x).isupper()))

    def read_branch(self, node: Node, parts: Parts) -> None:
        """What `if let` binds is not seen after `else`."""
        with self.inside(self.new_scope(f.BLOCK)):
            self.visit_all(parts["test"] + parts["body"])

    def read_macro(self, node: Node, parts: Parts) -> None:
        self.declare(parts["name"][0], node, "function", f.UNKNOWN, s.MACRO)
        self.pass_over(*node.named_children)

    def read_parameter(self, node: Node, parts: Parts) -> None:
        pattern = self.take(parts, "pattern")
        super().read_parameter(node, parts)
        self._match(pattern, self.scopes[self.scope].parameters[-1][1], 0)

    def read_matched(self, node: Node, parts: Parts) -> None:
        """A pattern takes a value apart, in a `let`, a `for` or the arm of a `match`."""
        pattern = first(parts, "pattern")
        value = self.value_of(parts, "iterable" if parts["iterable"] else "value")
        value = member(value, s.EACH) if parts["iterable"] else value
        is_typed = parts["type"] and self.text(parts["type"][0]) != "_"
        start = 0 if node.id == parts["pattern"][0].id and not parts["iterable"] else 1
        self.visit(node.child_by_field_name("alternative"))
        value = self.declared(parts) if is_typed else value
        self._match(
            pattern,
            value,
            start
            and max(x.end_byte for x in parts["value"] + parts["iterable"] + parts["pattern"]),
        )
        self.pass_over(pattern)

    def _match(self, node: Node | None, value: Expression, start: int) -> None:
        if node is None:
            return
        named, inner = node.child_by_field_name("type"), code_children(node)
        if node.type == "identifier" and not self.text(node)[0].isupper():
            self.local(node, value, start)
        elif node.type == "tuple_struct_pattern":
            word, owner = self.text(named), self.type_of(named)
            for place, each in enumerate(inner[1:]):
                part = (
                    member(value, s.ELEMENT)
                    if word in ("Some", "Ok")
                    else member(owner, str(place))
                )
                is_placed = not any(x.type == "remaining_field_pattern" for x in inner[: place + 1])
                self._match(each, part if is_placed else f.UNKNOWN, start)
        elif node.type == "struct_pattern":
            owner = self.type_of(named)
            for each in inner[1:]:
                if name := each.child_by_field_name("name"):
                    part = self.use(name, member(owner, self.text(name)))
                    if pattern := each.child_by_field_name("pattern"):
                        self._match(pattern, part, start)
                    else:
                        self.bind(self.text(name), part, start=start, flags=s.VARIABLE)
        elif node.type == "tuple_pattern":
            items = [each for each in node.children[1:-1] if each.type != "," and not each.is_extra]
            is_placed = ".." not in self.text(node)
            for place, each in enumerate(items):
                self._match(
                    each, (f.ITEM, value, place, f.UNKNOWN) if is_placed else f.UNKNOWN, start
                )
        elif node.type.endswith("_pattern"):
            condition = node.child_by_field_name("condition")
            for each in (each for each in inner if each != condition):
                self._match(each, f.UNKNOWN if node.type == "slice_pattern" else value, start)
            self.visit(condition)
        else:
            self.visit(node)

    def read_call(self, node: Node, parts: Parts) -> Expression:
        """`clone` and `default` are often derived, and give the type that they are asked of."""
        result = super().read_call(node, parts)
        callee = result[1]
        if callee[0] == f.MEMBER and callee[2] in ("clone", "default", "from"):
            receiver: Expression = callee[1]
            is_named = callee[2] != "clone" and receiver[0] in (f.NAME, f.MEMBER)
            is_wrapped = callee[2] == "clone" and result[2]
            return (
                result[2][0] if is_wrapped else (f.INSTANCE, receiver, ()) if is_named else receiver
            )
        return result

    def read_member(self, node: Node, parts: Parts) -> Expression:
        if parts["place"]:
            whole, place = self.value_of(parts, "receiver"), self.text(parts["place"][0])
            return f.ITEM, whole, place, member(whole, place)
        kind, _, arguments = self.asked(node, s.VARIABLE)
        name, sorts = self.take(parts, "name"), s.FUNCTION if kind == CALL else s.VARIABLE
        assert name is not None
        return self.reference(name, self.value_of(parts, "receiver"), kind, sorts, arguments)

    def read_invocation(self, node: Node, parts: Parts) -> None:
        self.ask(parts["name"][0], s.MACRO, CALL)
        if self.scopes[self.scope].kind in (f.FUNCTION, f.BLOCK):
            with self.inside(self.new_scope(f.BLOCK)):
                self._tokens(parts["tokens"][0], 0)
        self.pass_over(*parts["tokens"])

    def _tokens(self, tree: Node, depth: int) -> None:
        """Follows paths, calls and members among the arguments of a macro, which are not parsed."""
        tokens = [token for token in tree.children if not token.is_extra]
        marks = ["", *map(_mark, tokens), ""]
        value: Expression = f.UNKNOWN
        for place, token in enumerate(tokens):
            before, after, word = (
                marks[place],
                marks[place + 2],
                self.text(token) if token.type != "token_tree" else "",
            )
            if token.type == "token_tree":
                if depth < _DEEPEST_TOKENS:
                    self._tokens(token, depth + 1)
                is_call = marks[place + 1] == "(" and before == "w"
                value = (f.RESULT, value, ()) if is_call else f.UNKNOWN
            elif word in _STARTS and after == "::" and before != "::":
                value = self._start([word])
            elif word in ("self", "Self"):
                value = self.this
            elif token.type != "identifier":
                value = (
                    value
                    if word in (".", "::")
                    else member(value, s.ELEMENT)
                    if word == "?"
                    else f.UNKNOWN
                )
            elif before in ("|", "let", "for") and after in ("|", ",", "=", "in", ":"):
                self.bind(word, f.UNKNOWN, start=token.start_byte, flags=s.VARIABLE)
            elif after in (":", "=", "|") and before != ".":
                value = f.UNKNOWN
            else:
                sorts = {"::": s.PATH, "!": s.MACRO}.get(after, self.valued)
                if before == ".":
                    sorts = s.FUNCTION if after in ("(", "::") else s.VARIABLE
                kind = CALL if after in ("(", "!") else MENTION
                value = self.reference(
                    token, value if before in (".", "::") else None, kind, sorts, None
                )


def _mark(token: Node) -> str:
    """Punctuation or a keyword as it is, a group as its bracket, and any other token as "w"."""
    if token.type == "token_tree":
        return token.children[0].type
    return "w" if token.is_named else token.type
