"""Choosing among functions of one name. One is dropped only if another surely fits better."""

from itemise.references import facts as f
from itemise.references import values as v
from itemise.references.declared import sorts as s
from itemise.references.facts import Expression, ScopeFacts
from itemise.references.lookup import Lookup
from itemise.references.store import PRELUDE
from itemise.references.values import Slot, Value, Values

Arguments = tuple[Expression, ...] | None

# What it costs to pass an argument. An exact match costs 0, and a base or a wider number a little.
_BOXED, _ANY_TYPE, _UNBOXED, MAYBE, UNFIT = 40, 50, 60, 100, 1000
_NUMBERS = ("byte", "short", "char", "int", "long", "float", "double")
_PRIMITIVES = (*_NUMBERS, "boolean", "bool")
_FINAL = (*_PRIMITIVES, "String", "string")  # no class of the project's can be one


class Overloads:
    def __init__(self, resolver: Lookup) -> None:
        self._resolver = resolver

    def scope(self, slot: Slot) -> ScopeFacts | None:
        value = slot.binding.value
        scopes = self._resolver.store.facts(slot.path).scopes
        return scopes[value[1]] if value[0] == f.SCOPE else None

    def _function(self, slot: Slot) -> ScopeFacts | None:
        return self.scope(slot) if slot.binding.flags & (s.FUNCTION | s.CONSTRUCTOR) else None

    def has_receiver(self, found: tuple[v.Outcome, ...]) -> bool:
        """Whether these are extension methods, which a call through their class must hand one."""
        scopes = [self._function(slot) for slot in found if isinstance(slot, Slot)]
        return bool(scopes) and all(scope and s.RECEIVER in scope.names for scope in scopes)

    def best(self, path: str, slots: list[Slot], arguments: tuple[Expression, ...]) -> list[Slot]:
        count = len(arguments)
        taking = [
            slot
            for slot in slots
            if not (scope := self._function(slot)) or scope.arity[0] <= count <= scope.arity[1]
        ]
        if len(taking) < 2 or not all(map(self._function, taking)):
            return taking
        taking = [
            slot
            for place, slot in enumerate(taking)
            if not any(self._hides(nearer, slot) for nearer in taking[:place])
        ]
        if len(taking) < 2 or any(argument[0] == f.KEYWORD for argument in arguments):
            return taking
        given = [self._resolver.evaluate(path, argument) for argument in arguments]
        declared = [self._spread(slot, given) for slot in taking]
        costs = [list(map(self.cost, given, types)) for types in declared]
        if getattr(self._resolver.modules(path), "converts", False):
            costs = [[min(cost, MAYBE) for cost in row] for row in costs]
        fewest = min(row.count(UNFIT) for row in costs)
        left = [place for place, row in enumerate(costs) if row.count(UNFIT) == fewest]

        def beats(one: int, other: int) -> bool:
            pairs = list(zip(costs[one], costs[other], declared[one], declared[other], strict=True))
            is_as_good = all(
                a == b or x == 0 or (x <= y and MAYBE not in (x, y)) for x, y, a, b in pairs
            )
            is_fixed = self._is_variadic(taking[other]) > self._is_variadic(taking[one])
            is_sure = all(x < MAYBE or a == b for x, _, a, b in pairs)
            if self._is_variadic(taking[one]) > self._is_variadic(taking[other]):
                return False
            return (is_fixed and is_sure) or (is_as_good and any(x < y for x, y, _, _ in pairs))

        return [taking[one] for one in left if not any(beats(other, one) for other in left)]

    def surely_fits(self, path: str, slot: Slot, arguments: tuple[Expression, ...]) -> bool:
        given = [self._resolver.evaluate(path, argument) for argument in arguments]
        costs = map(self.cost, given, self._spread(slot, given))
        return max(costs, default=0) < MAYBE

    def _is_variadic(self, slot: Slot) -> bool:
        return bool((scope := self._function(slot)) and scope.arity[1] == f.END)

    def _parameters(self, slot: Slot) -> list[Values]:
        scope = self._function(slot)
        declared = (annotation for _, annotation in scope.parameters) if scope else ()
        given = dict(slot.arguments)
        return [v.substitute(self._resolver.evaluate(slot.path, x), given) for x in declared]

    def _spread(self, slot: Slot, given: list[Values]) -> list[Values]:
        """The type that each argument must have."""
        types = self._parameters(slot)
        if (
            self._is_variadic(slot)
            and len(types) == len(given)
            and any(map(is_stand_in, given[-1]))
        ):
            return [*types[:-1], (v.ANYTHING,)]  # an array may stand for all the rest
        return (types + (types[-1:] or [()]) * len(given))[: len(given)]

    def _hides(self, nearer: Slot, farther: Slot) -> bool:
        owners = [(slot.path, self._home(slot)) for slot in (nearer, farther)]
        is_inherited = owners[0] != owners[1] and bool(nearer.arguments)
        modules = self._resolver.modules(nearer.path)
        return (
            is_inherited
            and getattr(modules, "inherits_overloads", False)
            and (self.same_parameters(nearer, farther))
        )

    def _home(self, slot: Slot) -> int:
        scope = self._function(slot)
        return scope.parent if scope else -1

    def same_parameters(self, one: Slot, other: Slot) -> bool:
        """A type variable of `other` that nothing has filled in matches any type."""
        ours, theirs = self._signature(one), self._signature(other)
        return len(ours) == len(theirs) and all(map(_is_same_type, ours, theirs))

    def _signature(self, slot: Slot) -> list[Values]:
        """The parameters' types, where `Card...` is a `Card[]`."""
        types = self._parameters(slot)
        if types and self._is_variadic(slot):
            array = self._resolver.find_builtin(self._resolver.rules(slot.path), "Array")
            made = map(v.instance_of, self._resolver.values_of(array))
            types[-1] = tuple(each._replace(arguments=(("T", types[-1]),)) for each in made)
        return types

    def bodies(self, chosen: list[Slot], among: list[Slot]) -> list[Slot]:
        """With each prototype replaced by its definition, where the project has one."""
        found: list[Slot] = []
        bodies = [slot for slot in among if not slot.binding.flags & s.BODILESS]
        for slot in chosen:
            fitting = bodies if slot.binding.flags & s.BODILESS else []
            if fitting and (scope := self._function(slot)):
                count = len(scope.parameters)
                alike = [x for x in among if len(self._parameters(x)) == count]
                fitting = [x for x in fitting if x in alike]
                if len(alike) > 2:
                    fitting = [x for x in fitting if self.same_parameters(x, slot)]
                fitting = fitting or (bodies if len(among) == 2 and not count else [])
            found += [each for each in fitting or [slot] if each not in found]
        return found

    def cost(self, given: Values, declared: Values) -> int:
        wanted = declared[0] if declared else v.ANYTHING
        if not given:  # null
            return UNFIT if _outside_name(wanted) in _PRIMITIVES else MAYBE
        actual = _one_type(given)
        if actual and actual.kind == v.A_VARIABLE and actual == wanted:
            return 0
        if _outside_name(wanted) in ("Object", "object"):
            return 0 if actual and _outside_name(actual) == wanted.name else _ANY_TYPE
        if wanted.kind == v.A_VARIABLE:
            return MAYBE if wanted.argument("") else _ANY_TYPE
        if actual and actual.kind == v.A_VARIABLE:
            actual = _one_type(v.bounds((actual,)))
        if actual is None:
            return MAYBE
        if actual.kind == v.A_FUNCTION:
            return UNFIT if _outside_name(wanted) in _FINAL else MAYBE
        if actual.kind == v.AN_INSTANCE:
            return self._instance_cost(actual, wanted)
        return _outside_cost(_outside_name(actual), wanted)

    def _instance_cost(self, actual: Value, wanted: Value) -> int:
        if is_stand_in(actual) and is_stand_in(wanted):
            if self._is_array(actual) != self._is_array(wanted):
                return UNFIT
            if not self._is_array(actual):
                return MAYBE
            cost = self.cost(actual.argument("T") or (v.ANYTHING,), wanted.argument("T"))
            is_primitive = any(_outside_name(x) in _PRIMITIVES for x in actual.argument("T"))
            return UNFIT if is_primitive and cost else cost
        ancestors = self._resolver.ancestors(actual)
        if wanted.kind == v.AN_INSTANCE and not is_stand_in(wanted):
            for base in ancestors:
                if base[1:3] == wanted[1:3]:
                    # The nearer base has more ancestors of its own.
                    return len(ancestors) - len(self._resolver.ancestors(base))
            return MAYBE if v.ANYTHING in ancestors else UNFIT
        is_final = _outside_name(wanted) in _FINAL or self._is_array(wanted)
        return UNFIT if is_final else MAYBE

    def _is_array(self, value: Value) -> bool:
        if not is_stand_in(value):
            return False
        facts = self._resolver.store.facts(value.path)
        return facts.declarations[facts.scopes[value.scope].definition].word == "Array"


def is_stand_in(value: Value) -> bool:
    return value.kind == v.AN_INSTANCE and value.path.startswith(PRELUDE)


def _outside_name(value: Value) -> str:
    return value.name if value.kind == v.FROM_OUTSIDE and value.scope == 1 else ""


def _one_type(values: Values) -> Value | None:
    """The type of an argument. Operands come as a union: text or the widest number wins."""
    known = [value for value in values if value != v.FOREIGN]
    names = list(map(_outside_name, known))
    if len(known) > 1 and all(name in _NUMBERS for name in names):
        return v.OUTSIDE._replace(name=max(*names, "int", key=_NUMBERS.index))
    texts = [value for value in known if _outside_name(value) in ("String", "string")]
    return known[0] if len(known) == 1 else next(iter(texts), None)


def _outside_cost(name: str, wanted: Value) -> int:
    other = _outside_name(wanted)
    if not name or not (other or wanted.kind == v.AN_INSTANCE):
        return MAYBE
    if name == other:
        return 0
    if name in _NUMBERS and other in _NUMBERS:
        wider = _NUMBERS.index(other) - _NUMBERS.index(name)
        return wider if wider > 0 and other != "char" else UNFIT
    if (name in _PRIMITIVES) != (other in _PRIMITIVES) and name[:3].lower() == other[:3].lower():
        return _BOXED if name in _PRIMITIVES else _UNBOXED
    if not other:
        return MAYBE if is_stand_in(wanted) and name not in _FINAL else UNFIT
    is_error = other.endswith(("Throwable", "Exception"))
    if name in ("Object", "object") or (name in _FINAL and is_error):
        return UNFIT
    is_text = other in ("String", "string")
    return UNFIT if is_text or (name in _FINAL and other in _FINAL) else MAYBE


def _is_same_type(ours: Values, theirs: Values) -> bool:
    if not ours or not theirs:
        return ours == theirs
    one, other = ours[0], theirs[0]
    if other.kind == v.A_VARIABLE:
        return one.kind == v.A_VARIABLE or _outside_name(one) not in _PRIMITIVES
    if is_stand_in(one) and one[:3] == other[:3]:
        return _is_same_type(one.argument("T"), other.argument("T")) or not one.argument("T")
    return one[:3] == other[:3] and one.name == other.name
