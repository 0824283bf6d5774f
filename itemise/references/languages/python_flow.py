"""Reading Python's assignments, branches and loops: what each name is bound to, and where."""

from collections.abc import Iterator

from tree_sitter import Node

from itemise.references import facts as f
from itemise.references.builder import code_children
from itemise.references.facts import Expression
from itemise.references.languages.python_values import PythonValueReader, element_of

_SEQUENCES = {"pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list"}
_EXITS = {"return_statement", "raise_statement", "continue_statement", "break_statement"}


class PythonFlowReader(PythonValueReader):
    receiver = ""  # what the method being read calls `self`
    owner = -1  # the scope of its class
    shared: dict[str, int]  # the scope of each name that is `global` or `nonlocal` here

    def assign(
        self, target: Node, value: Expression, node: Node, start: int, flags: int = 0
    ) -> int:
        """Gives the definition that the target makes or repeats, or -1."""
        if target.type == "identifier":
            return self._assign_name(target, value, node, start, flags)
        name = target.child_by_field_name("attribute")
        if name and self.owner >= 0 and self.text(target.children[0]) == self.receiver:
            self._assign_attribute(name, value, node, flags)
        elif target.type in _SEQUENCES:
            for place, part in enumerate(code_children(target)):
                self.assign(part, (f.ITEM, value, place, element_of(value)), node, start)
        elif target.type in ("as_pattern_target", "parenthesized_expression", "list_splat_pattern"):
            for part in code_children(target):
                is_rest = target.type == "list_splat_pattern"
                self.assign(part, f.builtin("list", value) if is_rest else value, node, start)
        else:
            self.visit(target)
        return -1

    def _assign_name(
        self, name: Node, value: Expression, node: Node, start: int, flags: int
    ) -> int:
        word = self.text(name)
        home = self.shared.get(word, self.scope)
        kind, definition = self.scopes[home].kind, self.defined(word, home)
        if definition >= 0:
            self.use(name, (f.NAME, word, home, start))
        elif kind in (f.FILE, f.CLASS) and node.type == "assignment":
            what = "variable" if kind == f.FILE else "attribute"
            definition = self.define(name, node, what, scope=home)
        elif any(row[2] & f.IMPORTED for row in self.scopes[home].names.get(word, ())):
            self.use(name, self.name(word, name))
        else:
            self.use(name, f.UNKNOWN, f.LOCAL)
        start = start if home == self.scope else 0
        self.bind(word, value, start=start, flags=flags, definition=definition, scope=home)
        return definition

    def _assign_attribute(self, name: Node, value: Expression, node: Node, flags: int) -> None:
        word = self.text(name)
        home = self.extension(self.owner, (f.SCOPE, self.owner))
        self.scopes[home].definition = self.scopes[self.owner].definition
        definition = max(self.defined(word, self.owner), self.defined(word, home))
        if definition >= 0:
            self.use(name, (f.MEMBER, self.this, word))
        else:
            definition = self.define(name, node, "attribute", scope=home)
        self.bind(word, value, flags=flags, definition=definition, scope=home)

    def on_assignment(self, node: Node) -> Expression:
        left, right = node.children[0], node.child_by_field_name("right")
        annotation, word = node.child_by_field_name("type"), self.text(left)
        if word == "__all__":
            self.read_public(node, right)
            return f.UNKNOWN
        is_top = self.scopes[self.scope].kind in (f.FILE, f.CLASS) and left.type == "identifier"
        is_alias = self.text(annotation).endswith("TypeAlias") or (
            is_top and not annotation and _looks_like_alias(word, right)
        )
        # The target is recorded first, since it holds the uses in its value.
        holder = self.assign(left, f.NOTHING, node, node.end_byte) if is_top else -1
        rows = self.scopes[self.shared.get(word, self.scope)].names.get(word, [])
        pending = rows.pop() if is_top else ()
        with self.inside(self.scope, holder):
            declared = self.annotation(annotation)
            value = self.read_alias(right) if is_alias else self.visit(right)
        is_declared = declared is not f.UNKNOWN and not is_alias
        bound, flags = (declared, f.DECLARED) if is_declared else (value, 0)
        if is_top:
            rows.append((bound, holder, flags, *pending[3:]))
        else:
            self.assign(left, bound, node, node.end_byte, flags)
        return value

    def read_alias(self, node: Node | None) -> Expression:
        index = self.new_scope(f.ALIAS)
        self.scopes[index].value = self.annotation(node)
        return f.SCOPE, index

    def read_public(self, node: Node, listed: Node | None) -> None:
        raise NotImplementedError

    def on_augmented_assignment(self, node: Node) -> None:
        if self.text(node.children[0]) == "__all__":
            self.read_public(node, node.child_by_field_name("right"))
        else:
            self.visit_children(node)

    def on_named_expression(self, node: Node) -> Expression:
        value = self.field(node, "value")
        outer = self.scope
        while self.scopes[outer].kind == f.BLOCK:
            outer = self.scopes[outer].parent
        with self.inside(outer):
            self.assign(node.children[0], value, node, node.end_byte)
        return value

    def on_global_statement(self, node: Node) -> None:
        for name in code_children(node):
            word, home = self.text(name), self.scopes[self.scope].parent
            while home > 0 and (node.type[0] == "g" or word not in self.scopes[home].names):
                home = self.scopes[home].parent
            self.shared[word] = max(home, 0)
            self.visit(name)

    on_nonlocal_statement = on_global_statement

    def on_block(self, node: Node) -> None:
        parent = node.parent
        if parent is None or parent.type.endswith(("definition", "with_statement")):
            self.visit_children(node)
            return
        whole = parent.parent if parent.type == "elif_clause" and parent.parent else parent
        resumes = whole.end_byte if whole.type == "if_statement" else 0
        if node.named_child_count and node.named_children[-1].type in ("return_statement",):
            resumes = f.END
        is_loop = parent.type in ("for_statement", "while_statement")
        with self.branching(node.end_byte, resumes, parent.start_byte if is_loop else 0):
            self.visit_children(node)

    def on_if_statement(self, node: Node) -> None:
        test, body = node.child_by_field_name("condition"), node.child_by_field_name("consequence")
        if test and body:
            self._narrow_by(test, body.end_byte)
            last = code_children(body)[-1:]
            if test.type == "not_operator" and last and last[0].type in _EXITS:
                self._narrow_by(test.children[-1], self.branch[0], body.end_byte)
        self.visit_children(node)

    on_elif_clause = on_if_statement

    def on_assert_statement(self, node: Node) -> None:
        for test in code_children(node)[:1]:
            self._narrow_by(test, self.branch[0])
        self.visit_children(node)

    def _narrow_by(self, test: Node, until: int, start: int = 0) -> None:
        for call in self._conjuncts(test):
            arguments = code_children(call.child_by_field_name("arguments"))
            if self.text(call.child_by_field_name("function")) != "isinstance":
                continue
            if len(arguments) == 2 and arguments[0].type == "identifier":
                kinds = (
                    code_children(arguments[1]) if arguments[1].type == "tuple" else arguments[1:]
                )
                value = f.union(*(self.annotation(kind, record=False) for kind in kinds))
                word = self.text(arguments[0])
                if word != self.receiver:
                    self.narrow(word, value, start or call.end_byte, until, self.scope)

    def _conjuncts(self, test: Node) -> Iterator[Node]:
        pending = [test]
        while pending:
            node = pending.pop()
            operator = node.child_by_field_name("operator")
            if node.type == "parenthesized_expression" or (operator and operator.type == "and"):
                pending += code_children(node)
            elif node.type == "call":
                yield node

    def on_boolean_operator(self, node: Node) -> Expression:
        operands = []
        while node.type == "boolean_operator":
            operands.append(node.children[-1])
            node = node.children[0]
        return f.union(*map(self.visit, [node, *reversed(operands)]))

    def on_conditional_expression(self, node: Node) -> Expression:
        parts = code_children(node)
        if len(parts) == 3:
            self._narrow_by(parts[1], parts[0].end_byte, parts[0].start_byte)
        return f.union(*[self.visit(part) for part in parts][::2])

    def on_for_statement(self, node: Node) -> None:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if left and right:
            with self.branching(node.end_byte):
                self.assign(left, element_of(self.visit(right)), node, right.end_byte)
        self.visit_all(child for child in node.named_children if child not in (left, right))

    def on_list_comprehension(self, node: Node) -> Expression:
        body, *clauses = code_children(node)
        with self.inside(index := self.new_scope(f.BLOCK)):
            for clause in clauses:
                left = clause.child_by_field_name("left")
                if left is None:
                    self._narrow_by(clause.children[-1], body.end_byte, body.start_byte)
                    self.visit(clause)
                    continue
                # The first iterable is worked out before the new names exist.
                with self.inside(self.scopes[index].parent if clause == clauses[0] else index):
                    items = self.field(clause, "right")
                self.assign(left, element_of(items), clause, 0)
            if body.type == "pair":
                return f.builtin("dict", *self.pair(body))
            return f.builtin("list", self.visit(body))

    on_set_comprehension = on_dictionary_comprehension = on_list_comprehension
    on_generator_expression = on_list_comprehension

    def on_as_pattern(self, node: Node) -> None:
        parts = code_children(node)
        source, target = parts[0], parts[-1]
        holder = node.parent.type if node.parent else ""
        if holder.startswith("except"):
            kinds = code_children(source) if source.type == "tuple" else [source]
            value = f.union(*((f.INSTANCE, self.visit(kind), ()) for kind in kinds))
            with self.branching(node.parent.end_byte if node.parent else 0, f.END):
                self.assign(target, value, node, node.end_byte)
            return
        value = self.visit(source)
        if holder != "case_pattern":
            entered = (f.UNWRAP, (f.UNWRAP, value, "__aenter__"), "__enter__")
            value = (f.RESULT, entered, ())
        self.assign(target, value, node, node.end_byte)

    def on_case_clause(self, node: Node) -> None:
        statement = node.parent.parent if node.parent else None
        subject = statement.child_by_field_name("subject") if statement else None
        with self.branching(node.end_byte):
            for child in node.named_children:
                value = self.visit(child)
                if subject and subject.type == "identifier" and value[0] == f.INSTANCE:
                    self.narrow(
                        self.text(subject), value, child.end_byte, node.end_byte, self.scope
                    )

    on_case_pattern = PythonValueReader.on_parenthesized_expression

    def on_class_pattern(self, node: Node) -> Expression:
        name, *patterns = code_children(node)
        value = (f.INSTANCE, self._dotted_name(name), ())
        for pattern in patterns:
            inner = pattern.named_children[0] if pattern.named_child_count else pattern
            if inner.type == "keyword_pattern":
                self.use(inner.children[0], (f.MEMBER, value, self.text(inner.children[0])))
                self.visit_all(inner.named_children[1:])
            else:
                self.visit(pattern)
        return value

    def on_dotted_name(self, node: Node) -> None:
        """Outside imports, it is met only in patterns, where a lone name captures."""
        if node.named_child_count == 1:
            self.assign(node.named_children[0], f.UNKNOWN, node, node.end_byte)
        else:
            self._dotted_name(node)

    def _dotted_name(self, node: Node) -> Expression:
        first, *rest = code_children(node) or [node]
        value = self.reference(first)
        for name in rest:
            value = self.use(name, (f.MEMBER, value, self.text(name)))
        return value


def _looks_like_alias(word: str, value: Node | None) -> bool:
    """As `Handler = Union[A, B]` does, and `LIMIT = SIZES[0]` does not."""
    if value is None or word.isupper() or not word.lstrip("_")[:1].isupper():
        return False
    operator = value.child_by_field_name("operator")
    return value.type == "subscript" or (operator is not None and operator.type == "|")
