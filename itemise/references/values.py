"""What an expression comes to, and the filling in of type variables."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from itemise.references.facts import MOST_OPTIONS, Binding

_DEEPEST_TYPE = 4

A_MODULE, A_CLASS, AN_INSTANCE, A_FUNCTION = "module", "class", "instance", "function"
AN_OBJECT, AN_ALIAS, A_SUPER = "object", "alias", "super"
A_VARIABLE, A_CLASS_VARIABLE = "variable", "class variable"
FROM_OUTSIDE = "outside"


class Value(NamedTuple):
    kind: str
    path: str = ""  # for a module, its family of languages
    scope: int = 0  # for something from outside, how many members away from its module it is
    arguments: "tuple[tuple[str, Values], ...]" = ()  # by type variable; a variable's bound is ""
    name: str = ""  # of a module, a type variable, or something from outside

    def argument(self, name: str) -> "Values":
        return next((values for key, values in self.arguments if key == name), ())


Values = tuple[Value, ...]

OUTSIDE_MODULE = Value(FROM_OUTSIDE)
OUTSIDE = Value(FROM_OUTSIDE, scope=1)  # surely not the project's
FOREIGN = Value("foreign")  # handed over by outside code: not worth a guess, but not ruled out
ANYTHING = Value("anything")
MISSING = Value("missing")  # looked for where it should be, and not there


class Slot(NamedTuple):
    """A binding that a lookup found, with the type arguments of the receiver."""

    path: str
    binding: Binding
    arguments: tuple[tuple[str, Values], ...] = ()


Outcome = Slot | Value


def distinct(values: Iterable[Value]) -> Values:
    kept = tuple(dict.fromkeys(values))
    return kept if len(kept) <= MOST_OPTIONS else (*kept[:MOST_OPTIONS], ANYTHING)


def bounds(values: Values) -> Values:
    """The values, with each type variable replaced by the most that is known of it."""
    found: list[Value] = []
    for value in values:
        if value.kind == A_VARIABLE:
            found += bounds(value.argument("")) or [ANYTHING]
        elif value.kind == A_CLASS_VARIABLE:
            found += map(class_of, bounds(value.argument("")) or [ANYTHING])
        else:
            found.append(value)
    return tuple(found)


def class_of(value: Value) -> Value:
    kind = {AN_INSTANCE: A_CLASS, A_VARIABLE: A_CLASS_VARIABLE}.get(value.kind)
    return value._replace(kind=kind) if kind else value


def instance_of(value: Value) -> Value:
    kind = {A_CLASS: AN_INSTANCE, A_CLASS_VARIABLE: A_VARIABLE}.get(value.kind)
    return value._replace(kind=kind) if kind else value


def substitute(values: Values, given: Mapping[str, Values], depth: int = 0) -> Values:
    if not given:
        return values
    found: list[Value] = []
    for value in values:
        if value.kind == A_VARIABLE:
            found += _trimmed(given.get(value.name, (value,)), depth)
        elif value.kind == A_CLASS_VARIABLE:
            found += map(class_of, _trimmed(given.get(value.name, (value,)), depth))
        elif value.arguments or value.kind in (A_FUNCTION, AN_OBJECT):
            own = {key: substitute(inner, given, depth + 1) for key, inner in value.arguments}
            if value.kind in (A_FUNCTION, AN_OBJECT):  # they see the variables round them
                own = {key: _trimmed(inner, depth + 1) for key, inner in given.items()} | own
            found.append(value._replace(arguments=tuple(own.items())))
        else:
            found.append(value)
    return distinct(found)


def _trimmed(values: Values, depth: int) -> Values:
    """A type that holds itself would otherwise grow at every step."""
    if depth >= _DEEPEST_TYPE:
        return tuple([value._replace(arguments=()) for value in values])
    return tuple(
        [
            v._replace(
                arguments=tuple([(k, _trimmed(inner, depth + 1)) for k, inner in v.arguments])
            )
            if v.arguments
            else v
            for v in values
        ]
    )


def variables_in(values: Values) -> set[str]:
    found = set()
    for value in values:
        if value.kind in (A_VARIABLE, A_CLASS_VARIABLE):
            found.add(value.name)
        else:
            for _, inner in value.arguments:
                found |= variables_in(inner)
    return found
