"""Working out what an expression names, and what value or type it has, in any language."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from itemise.references import facts as f
from itemise.references import values as v
from itemise.references.declared.lookup import DeclaredLookup
from itemise.references.declared.sorts import EITHER
from itemise.references.facts import Expression
from itemise.references.lookup import Lookup, Outcomes
from itemise.references.values import Outcome, Slot, Value, Values

Arguments = tuple[Expression, ...]

_NAMING = (f.NAME, f.MEMBER, f.BUILTIN, f.LABEL, EITHER)
_SCOPE_VALUES = {f.FUNCTION: v.A_FUNCTION, f.CLASS: v.A_CLASS, f.ALIAS: v.AN_ALIAS}
_STAND_INS = ("Proxy", "Mock", "Lazy")  # outside classes whose instances pass for other things


class Resolver(Lookup):
    @cached_property
    def declared(self) -> DeclaredLookup:
        return DeclaredLookup(self)

    def meanings(self, path: str, expression: Expression) -> Outcomes:
        """What a use names, with imports and exports followed to their end."""
        return self.remember(("means", path, id(expression)), self._meanings, path, expression)

    def _meanings(self, path: str, expression: Expression) -> Outcomes:
        found: list[Outcome] = []
        for outcome in self.outcomes(path, expression, narrows=False):
            if isinstance(outcome, Value):
                wholes = self.exported(outcome, f.WHOLE) if outcome.kind == v.A_MODULE else []
                found += [meant for slot in wholes for meant in self.followed(slot)] or [outcome]
            else:
                found += self.followed(outcome)
        return tuple(found)

    def followed(self, slot: Slot) -> Outcomes:
        if not slot.binding.flags & f.IMPORTED:
            return (slot,)
        return self.meanings(slot.path, slot.binding.value)

    def outcomes(self, path: str, expression: Expression, *, narrows: bool = True) -> Outcomes:
        """A test such as `isinstance` narrows a name's type, but does not change what it names."""
        operator, *parts = expression
        if operator in (f.NAME, f.MEMBER, EITHER) and self.rules(path).declared:
            return self.declared.outcomes(path, expression)
        if operator == f.NAME:
            return self.find_name(path, parts[0], parts[1], parts[2], narrows)
        if operator == f.MEMBER:
            receivers = self.evaluate(path, parts[0]) or (v.ANYTHING,)
            return tuple([o for value in receivers for o in self.find_member(value, parts[1])])
        if operator == f.BUILTIN:
            return self.find_builtin(self.rules(path), parts[0]) or (v.OUTSIDE,)
        if operator == f.LABEL:
            return tuple(self._labelled(path, *parts))
        return self.evaluate(path, expression)

    def _labelled(self, path: str, callee: Expression, word: str) -> Iterator[Outcome]:
        """A keyword names a parameter, or the field of a class that has no constructor."""
        for value in self.unwrapped(self.evaluate(path, callee)):
            functions = self.functions((value,))
            if any(word in dict(self.scope_of(function).parameters) for function in functions):
                yield v.OUTSIDE
            elif value.kind == v.A_CLASS and not functions:
                yield from self.find_member(value, word)
            else:
                yield v.FOREIGN

    def evaluate(self, path: str, expression: Expression) -> Values:
        # The store keeps every expression alive, so its id is as good as its value.
        return self.remember((path, id(expression)), self._evaluate, path, expression)

    def _evaluate(self, path: str, expression: Expression) -> Values:
        if expression[0] in _NAMING:
            values = self.values_of(self.outcomes(path, expression))
            is_global = expression[0] == f.NAME and values == (v.MISSING,)
            return (v.FOREIGN,) if is_global else values
        return v.distinct(_OPERATORS[expression[0]](self, path, *expression[1:]))

    def values_of(self, outcomes: Outcomes) -> Values:
        found = [outcome for outcome in outcomes if isinstance(outcome, Value)]
        slots = [outcome for outcome in outcomes if isinstance(outcome, Slot)]
        declared = [slot for slot in slots if slot.binding.flags & f.DECLARED]
        typed = [value for slot in declared for value in self.slot_values(slot)]
        found += typed
        is_told = typed and v.ANYTHING not in typed
        for slot in slots:
            if slot.binding.flags & f.TYPE or not (is_told or slot.binding.flags & f.DECLARED):
                found += self.slot_values(slot)
        return v.distinct(found)

    def slot_values(self, slot: Slot) -> Values:
        values = self.evaluate(slot.path, slot.binding.value)
        if slot.binding.flags & f.GETTER:
            values = tuple(x for value in values for x in self._call(slot.path, value, ()))
        return v.substitute(values, dict(slot.arguments))

    def functions(self, values: Values) -> Values:
        """The functions that take the arguments when these values are called."""
        found: list[Value] = []
        for value in self.unwrapped(values):
            if value.kind == v.A_FUNCTION:
                found.append(value)
            elif value.kind in (v.A_CLASS, v.AN_INSTANCE, v.AN_OBJECT):
                is_class = value.kind == v.A_CLASS
                for word in self.rules(value.path).constructors if is_class else [f.CALLED]:
                    members = self.values_of(self.find_member(v.instance_of(value), word))
                    found += [member for member in members if member.kind == v.A_FUNCTION]
        return tuple(found)

    def takes(self, function: Value, count: int) -> bool:
        fewest, most = self.scope_of(function).arity
        return fewest <= count <= most

    def _result(self, path: str, callee: Expression, arguments: Arguments) -> Iterator[Value]:
        values = self.evaluate(path, callee)
        unfit = [x for x in values if x.kind == v.A_FUNCTION and not self.takes(x, len(arguments))]
        for value in [value for value in values if value not in unfit] or values:
            yield from self._call(path, value, arguments)

    def _call(self, path: str, callee: Value, arguments: Arguments) -> Iterator[Value]:
        if callee.kind == v.A_CLASS_VARIABLE:
            yield v.instance_of(callee)
            return
        for value in self.unwrapped((callee,)):
            if value.kind == v.FROM_OUTSIDE:
                yield self._outside_result(path, value, arguments)
            elif value.kind == v.A_CLASS:
                yield self._construct(path, value, arguments)
            elif functions := self.functions((value,)):
                for function in functions:
                    result = self.evaluate(function.path, self.scope_of(function).value)
                    given = dict(function.arguments)
                    if v.variables_in(result) - given.keys():
                        given = self._inferred(path, function, arguments) | given
                    yield from v.substitute(result, given)
            else:
                yield v.FOREIGN if value == v.FOREIGN else v.ANYTHING

    def _new(self, path: str, callee: Expression, arguments: Arguments) -> Iterator[Value]:
        for value in self.evaluate(path, callee):
            for made in [value] if value.kind == v.A_CLASS_VARIABLE else self.unwrapped((value,)):
                if made.kind == v.A_FUNCTION and self.scope_of(made).definition >= 0:
                    yield Value(v.AN_INSTANCE, made.path, made.scope)
                else:
                    yield from self._call(path, made, arguments)

    def _outside_result(self, path: str, callee: Value, arguments: Arguments) -> Value:
        """Outside code can give back something of the project's only if it was handed one."""
        if callee.scope > 1 or any(word in callee.name for word in _STAND_INS):
            return v.FOREIGN
        given = (value for argument in arguments for value in self.evaluate(path, argument))
        is_own = callee.name[:1].isupper() or all(x.kind == v.FROM_OUTSIDE for x in given)
        return v.OUTSIDE if is_own else v.FOREIGN

    def _construct(self, path: str, owner: Value, arguments: Arguments) -> Value:
        variables = self.scope_of(owner).variables
        if variables and arguments and not owner.arguments:
            for constructor in self.functions((owner,))[:1]:
                given = self._inferred(path, constructor, arguments)
                owner = owner._replace(
                    arguments=tuple(p for p in given.items() if p[0] in variables)
                )
        return v.instance_of(owner)

    def _inferred(self, path: str, function: Value, arguments: Arguments) -> dict[str, Values]:
        """What the arguments of a call show a function's type variables to be."""
        found: dict[str, Values] = {}
        parameters = self.scope_of(function).parameters
        for (word, annotation), argument in zip(parameters, arguments, strict=False):
            if argument[0] != f.KEYWORD or argument[1] == word:
                declared = self.evaluate(function.path, annotation)
                if v.variables_in(declared) or any(x.kind == v.A_FUNCTION for x in declared):
                    self._match(declared, self.evaluate(path, argument), found, 0)
        return found

    def _match(
        self, declared: Values, actual: Values, found: dict[str, Values], depth: int
    ) -> None:
        for wanted in sorted(declared, key=lambda x: x.kind == v.A_VARIABLE) if depth < 3 else ():
            if wanted.kind in (v.A_VARIABLE, v.A_CLASS_VARIABLE):
                given = actual if wanted.kind == v.A_VARIABLE else tuple(map(v.instance_of, actual))
                if given and given != (v.ANYTHING,):
                    found.setdefault(wanted.name, given)
            elif wanted.kind == v.A_FUNCTION:
                result = self.evaluate(wanted.path, self.scope_of(wanted).value)
                result = v.substitute(result, dict(wanted.arguments))
                if v.variables_in(result):
                    results = (x for value in actual for x in self._call(wanted.path, value, ()))
                    self._match(result, v.distinct(results), found, depth + 1)
            elif wanted.arguments:
                instances = (value for value in v.bounds(actual) if value.kind == v.AN_INSTANCE)
                for base in (base for value in instances for base in self.ancestors(value)):
                    for word, inner in wanted.arguments if base[1:3] == wanted[1:3] else ():
                        self._match(inner, base.argument(word), found, depth + 1)

    def _instance(self, path: str, named: Expression, arguments: Arguments) -> Iterator[Value]:
        values = self.evaluate(path, named)
        # A type and a value may share a name.
        types = [value for value in values if value.kind in (v.A_CLASS, v.AN_ALIAS)]
        for value in types or values:
            if value.kind in (v.A_VARIABLE, v.A_CLASS_VARIABLE):
                yield v.instance_of(value)
                continue
            for kind in self.unwrapped((value,)):
                if kind.kind in (v.A_CLASS, v.AN_ALIAS, v.A_FUNCTION):
                    yield from self._applied(path, kind, arguments)
                elif kind.kind == v.FROM_OUTSIDE:  # its name tells overloads apart
                    yield kind._replace(scope=1) if self.rules(path).overloads else v.OUTSIDE
                else:
                    yield v.FOREIGN if kind == v.FOREIGN else v.ANYTHING

    def _applied(self, path: str, kind: Value, arguments: Arguments) -> Values:
        scope = self.scope_of(kind)
        pairs = zip(scope.variables, arguments, strict=False)
        given = {word: self.evaluate(path, argument) for word, argument in pairs}
        if kind.kind == v.AN_ALIAS:
            return v.substitute(self.evaluate(kind.path, scope.value), given)
        return (Value(v.AN_INSTANCE, kind.path, kind.scope, tuple(given.items())),)

    def _scope(self, path: str, index: int) -> Values:
        kind = self.store.facts(path).scopes[index].kind
        if kind == f.EXTENSION:
            return tuple(map(v.class_of, self.owners(path, index)))
        return (Value(_SCOPE_VALUES.get(kind, v.AN_OBJECT), path, index),)

    def _module(self, path: str, specifier: str) -> Values:
        modules = self.modules(path)
        return (modules.find(specifier, path) if specifier else modules.own(path),)

    def _super(self, path: str, this: Expression) -> Iterator[Value]:
        for value in v.bounds(self.evaluate(path, this)):
            is_type = value.kind in (v.AN_INSTANCE, v.A_CLASS)
            yield value._replace(kind=v.A_SUPER) if is_type else v.ANYTHING

    def _variable(self, path: str, word: str, bound: Expression) -> Values:
        return (Value(v.A_VARIABLE, arguments=(("", self.evaluate(path, bound)),), name=word),)

    def _union(self, path: str, options: Arguments) -> list[Value]:
        return [value for option in options for value in self.evaluate(path, option)]

    def _tuple(self, path: str, sequence: Expression, items: Arguments) -> Iterator[Value]:
        placed = tuple((str(place), self.evaluate(path, item)) for place, item in enumerate(items))
        for value in self.evaluate(path, sequence):
            yield value._replace(arguments=value.arguments + placed)

    def _item(self, path: str, whole: Expression, place: int, otherwise: Expression) -> Values:
        found = tuple(x for value in self.evaluate(path, whole) for x in value.argument(str(place)))
        return found or self.evaluate(path, otherwise)

    def _unwrap(self, path: str, wrapped: Expression, word: str) -> Iterator[Value]:
        for value in self.evaluate(path, wrapped):
            slots = tuple(o for o in self.find_member(value, word) if isinstance(o, Slot))
            yield from self.values_of(slots) if slots else [value]

    def _parameter(self, path: str, callee: Expression, place: int | str) -> Values:
        found: list[Value] = []
        values = self.evaluate(path, callee)
        for function in self.functions(values):
            for position, (word, annotation) in enumerate(self.scope_of(function).parameters):
                if place in (position, word):
                    declared = self.evaluate(function.path, annotation)
                    found += v.substitute(declared, dict(function.arguments))
        return tuple(found) or (v.ANYTHING,)

    def _proven(self, path: str, guard: Expression, otherwise: Expression) -> Values:
        guards = self.functions(self.evaluate(path, guard))
        found = v.distinct(
            x for g in guards for x in self.evaluate(g.path, self.scope_of(g).proves)
        )
        return found if found and v.ANYTHING not in found else self.evaluate(path, otherwise)


_OPERATORS: dict[str, Callable[..., Iterable[Value]]] = {
    f.RESULT: Resolver._result,
    f.NEW: Resolver._new,
    f.INSTANCE: Resolver._instance,
    f.SCOPE: Resolver._scope,
    f.MODULE: Resolver._module,
    f.SUPER: Resolver._super,
    f.VARIABLE: Resolver._variable,
    f.UNION: Resolver._union,
    f.TUPLE: Resolver._tuple,
    f.ITEM: Resolver._item,
    f.UNWRAP: Resolver._unwrap,
    f.PARAMETER: Resolver._parameter,
    f.PROVEN: Resolver._proven,
    f.KEYWORD: lambda self, path, _, value: self.evaluate(path, value),
    f.CLASS_OF: lambda self, path, value: map(v.class_of, self.evaluate(path, value)),
    f.UNKNOWN[0]: lambda *_: [v.ANYTHING],
    f.LITERAL[0]: lambda self, path, word="": [v.OUTSIDE._replace(name=word)],
}
