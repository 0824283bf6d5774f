"""Which definition each call means, by lexical scope."""

import re
from dataclasses import dataclass, field
from operator import itemgetter

from tree_sitter import Node

from itemise.core.model import Span
from itemise.parsers.treesitter.definitions import Definition
from itemise.parsers.treesitter.nodes import Layout

# At one offset a name is declared outside the scope that it opens, and a call comes last.
_DEFINE, _OPEN, _BIND, _CALL, _SUPER = range(5)
_SEPARATOR = re.compile(r"\.prototype\.|\?\.|\??->|(?:<[^<>]*>)?::")
_FORWARDERS = (".call", ".apply")


@dataclass(slots=True, eq=False)
class _LexicalScope:
    end: int
    parent: "_LexicalScope | None" = None
    owner: Definition | None = None  # the class or object that `self` means here
    prefix: str = ""  # or the dotted name that it means, as in `Queue.prototype.add = ...`
    receiver: str = ""  # the name that this function has for `self`
    names: dict[str, Definition | None] = field(default_factory=dict)


def find_calls(layout: Layout, definitions: list[Definition]) -> list[tuple[int, Span]]:
    """The row of each call that means a definition in this file, and that definition."""
    resolver = _Resolver(layout, definitions)
    objects = {
        m["call"][0].id: ".".join(map(layout.text, m["call.object"]))
        for m in layout.matches("call.object")
    }
    found = []
    for node, scope, event in resolver.calls:
        text = layout.text(node)
        if node.id in objects:
            text = f"{objects[node.id][:200]}.{text}"
        target = resolver.inherited(text, scope) if event == _SUPER else resolver.find(text, scope)
        if target is not None and target.kind != "data":
            found.append((node.start_point[0], resolver.overload(target, node).span))
    return found


def _ending_in(words: set[str], nodes: list[Node], data: bytes) -> list[Node]:
    """Leaves out the nodes whose last part is a plain name that is not one of `words`."""
    texts = (data[node.start_byte : node.end_byte].decode("utf-8", "replace") for node in nodes)
    lasts = zip(nodes, (text.rpartition(".")[2] for text in texts), strict=True)
    return [node for node, last in lasts if last in words or not last.isidentifier()]


def _dotted(text: str) -> str:
    if text.replace(".", "").isidentifier() and ".prototype." not in text:
        return text
    return _SEPARATOR.sub(".", "".join(text.split()))


class _Resolver:
    def __init__(self, layout: Layout, definitions: list[Definition]) -> None:
        self._receivers = layout.grammar.receivers
        self._implicit = layout.grammar.implicit_receiver
        self._classes = layout.ids("class")
        self._types = layout.types
        self._namesakes: dict[str, list[Definition]] = {}
        self._members: dict[Definition, dict[str, Definition]] = {}
        self._homes: dict[Definition, _LexicalScope] = {}
        self._bases: dict[int, list[str]] = {}
        self.calls: list[tuple[Node, _LexicalScope, int]] = []
        for match in layout.matches("derived"):
            self._bases.setdefault(match["derived"][0].id, []).append(layout.text(match["base"][0]))
        by_value = {definition.value.id: definition for definition in definitions}
        undefined = iter(definitions)  # in source order, as their events are; two may share a node
        receivers = layout.ids("receiver")
        rebinding = layout.nodes("function.rebinding")
        rebinding_ids = {node.id for node in rebinding}
        # Most names are none of these, and so can neither mean a definition nor hide one.
        words = {part for each in definitions for part in _dotted(each.word).split(".")}
        words.update(("call", "apply"), map(layout.text, layout.nodes("receiver")))
        nodes = {
            _DEFINE: [definition.node for definition in definitions],
            _OPEN: layout.nodes("function") + rebinding,
            _BIND: _ending_in(words, layout.nodes("local"), layout.data),
            _CALL: _ending_in(words, layout.nodes("call"), layout.data),
            _SUPER: layout.nodes("call.super"),
        }
        events = [(node.start_byte, event, node) for event in nodes for node in nodes[event]]
        scope = _LexicalScope(len(layout.data) + 1)
        for offset, event, node in sorted(events, key=itemgetter(0)):
            while scope.end <= offset and scope.parent:
                scope = scope.parent
            if event == _DEFINE:
                self._define(next(undefined), scope)
            elif event == _OPEN:
                scope = self._open(node, by_value.get(node.id), scope, node.id in rebinding_ids)
            elif event == _BIND:
                scope.names.setdefault(layout.text(node), None)
                scope.receiver = layout.text(node) if node.id in receivers else scope.receiver
            else:
                self.calls.append((node, scope, event))

    def _is_member(self, definition: Definition, scope: _LexicalScope) -> bool:
        parent = definition.parent
        holds = parent is not None and (parent.kind == "data" or parent.value.id in self._classes)
        return parent is not None and holds and self._homes[parent] is scope

    def _define(self, definition: Definition, scope: _LexicalScope) -> None:
        self._homes[definition] = scope
        self._namesakes.setdefault(definition.span.name, []).append(definition)
        name = _dotted(definition.word)
        receiver, _, member = name.partition(".")
        if definition.parent and self._is_member(definition, scope):
            self._members.setdefault(definition.parent, {}).setdefault(name, definition)
            # One type's methods may be spread over several blocks.
            scope.names.setdefault(f"{_dotted(definition.parent.word)}.{name}", definition)
        elif receiver in self._receivers and scope.owner:
            self._members.setdefault(scope.owner, {}).setdefault(member, definition)
        elif (
            definition.kind not in ("callback", "interface", "type", "impl")
            and scope.names.get(name) is None
            and not self._is_key(definition.node)
        ):
            scope.names[name] = definition

    def _is_key(self, node: Node) -> bool:
        """A member of an object literal that has no name is not in scope anywhere."""
        return node.parent is not None and node.parent.type in self._types.record

    def _open(
        self, node: Node, named: Definition | None, outer: _LexicalScope, rebinds: bool
    ) -> _LexicalScope:
        scope = _LexicalScope(node.end_byte, outer)
        if named and self._is_member(named, outer) and (rebinds or named.span.kind == "method"):
            scope.owner = named.parent
        elif not rebinds:
            scope.owner, scope.prefix, scope.receiver = outer.owner, outer.prefix, outer.receiver
        elif named:
            name = _dotted(named.word)
            scope.prefix = name.rpartition(".")[0] or name
            if scope.prefix in self._receivers:
                scope.owner, scope.prefix = outer.owner, outer.prefix
        return scope

    def find(self, text: str, scope: _LexicalScope) -> Definition | None:
        if text.isidentifier():
            hidden = not self._implicit or text in scope.names
            return (None if hidden else self._own(text, scope)) or _look_up(text, scope)
        name = _dotted(text)
        if name.endswith(_FORWARDERS):
            target = self.find(name.rpartition(".")[0], scope)
            if target and target.kind == "function":
                return target
        head, _, rest = name.partition(".")
        if rest and (head in self._receivers or head == scope.receiver):
            return self._own(rest, scope)
        target = _look_up(head, scope)
        for part in rest.split(".") if rest else ():
            target = target and self._member(target, part)
        return target or _look_up(name, scope)

    def _own(self, name: str, scope: _LexicalScope) -> Definition | None:
        """The member of the object that `self` means here."""
        prefix = _dotted(scope.owner.word) if scope.owner else scope.prefix
        member = self._member(scope.owner, name) if scope.owner else None
        return member or (_look_up(f"{prefix}.{name}", scope) if prefix else None)

    def overload(self, target: Definition, callee: Node) -> Definition:
        """Of several functions with one name, the one that takes as many arguments."""
        namesakes = self._namesakes[target.span.name]
        if len(namesakes) == 1 or not self._implicit or callee.parent is None:
            return target
        given = self._count(callee.parent, "arguments")
        declared = ((d, d.name.parent) for d in namesakes if d.name.parent)
        fits = (d for d, node in declared if self._count(node, "parameters") == given)
        return next(fits, target)

    def _count(self, node: Node, field_name: str) -> int | None:
        typed = (child for child in node.children if child.type in self._types.arguments)
        listed = node.child_by_field_name(field_name) or next(typed, None)
        return listed.named_child_count if listed else None

    def inherited(self, name: str, scope: _LexicalScope) -> Definition | None:
        return self._member(scope.owner, name, own=False) if scope.owner else None

    def _member(self, owner: Definition, name: str, *, own: bool = True) -> Definition | None:
        pending, seen = [owner], {owner}
        while pending:
            current = pending.pop(0)
            if (own or current is not owner) and name in self._members.get(current, ()):
                return self._members[current][name]
            for base_name in self._bases.get(current.value.id, ()):
                base = _look_up(base_name, self._homes[current])
                if base is not None and base not in seen:
                    seen.add(base)
                    pending.append(base)
        return None


def _look_up(name: str, scope: _LexicalScope | None) -> Definition | None:
    head = name.partition(".")[0]
    while scope is not None:
        if name in scope.names:
            return scope.names[name]
        if head in scope.names:
            return None
        scope = scope.parent
    return None
