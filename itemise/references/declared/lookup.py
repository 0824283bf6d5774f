"""Finding what a name or a member means where its sort and its arguments have a say."""

from collections.abc import Iterator

from itemise.references import facts as f
from itemise.references import values as v
from itemise.references.declared import sorts as s
from itemise.references.declared.namespaces import Namespaces
from itemise.references.declared.overloads import Arguments, Overloads
from itemise.references.facts import Binding, Expression, ScopeFacts
from itemise.references.lookup import Lookup, Outcomes
from itemise.references.store import PRELUDE
from itemise.references.values import Outcome, Slot, Value

_TYPES = (v.A_CLASS, v.AN_INSTANCE, v.A_SUPER)


class DeclaredLookup:
    def __init__(self, resolver: Lookup) -> None:
        self.resolver, self._store = resolver, resolver.store
        self.overloads = Overloads(resolver)

    def namespaces(self, path: str) -> Namespaces:
        found = self.resolver.modules(path)
        assert isinstance(found, Namespaces)
        return found

    def outcomes(self, path: str, expression: Expression) -> Outcomes:
        if expression[0] == s.EITHER:
            found = self.resolver.outcomes(path, expression[1])
            if any(isinstance(outcome, Slot) for outcome in found):
                return found
            doubt = (v.ANYTHING,) if v.ANYTHING in found else ()
            return self.resolver.outcomes(path, expression[2]) + doubt
        sorts, arguments = expression[-2:]
        if expression[0] == f.NAME:
            found = self._name(path, *expression[1:])
            return self._chosen(path, found, expression[1], sorts, arguments)
        word = expression[2]
        outcomes: list[Outcome] = []
        receivers = self.resolver.evaluate(path, expression[1]) or (v.ANYTHING,)
        if v.ANYTHING in receivers and expression[1][0] == f.NAME:
            named = self.resolver.outcomes(path, expression[1])
            if named and _is_named_as_its_type(named[0], expression[1][1]):
                # Its members are the same either way.
                receivers = tuple(x for x in receivers if x != v.ANYTHING) or receivers
        # A type that was not found is taken to be from outside, but nothing is ruled out by that.
        is_unfound = receivers[1:] == (v.FOREIGN,) and receivers[0].kind == v.FROM_OUTSIDE
        for receiver in receivers[:1] if is_unfound else receivers:
            found = self.member(path, receiver, word, sorts)
            given = arguments
            if arguments is not None and sorts & s.FUNCTION:
                found = self.namespaces(path).extended(
                    self.resolver, path, expression, receiver, found
                )
                if receiver.kind == v.A_CLASS and self.overloads.has_receiver(found):
                    given = arguments[1:]
            outcomes += self._chosen(path, found, word, sorts, given)
        is_found = any(isinstance(outcome, Slot) for outcome in outcomes)
        return (*outcomes, v.FOREIGN) if is_unfound and not is_found else tuple(outcomes)

    def _chosen(
        self, path: str, found: Outcomes, word: str, sorts: int, arguments: Arguments
    ) -> Outcomes:
        slots = [outcome for outcome in found if isinstance(outcome, Slot)]
        rest = tuple(outcome for outcome in found if isinstance(outcome, Value))
        if not slots:
            return self._container(path, rest, sorts)
        if len(slots) > 1:
            slots = [slot for slot in slots if not slot.binding.flags & s.PATH] or self._types(
                slots, word, len(arguments or ()) if not sorts & s.FUNCTION else -1
            )
        if not self.resolver.rules(path).overloads or arguments is None:
            return (*self.overloads.bodies(slots, slots), *(x for x in rest if x == v.ANYTHING))
        is_common = word in self.resolver.rules(path).common_members
        if fitting := self.overloads.best(path, slots, arguments):
            # A base from outside may have an overload that fits better.
            is_open = is_common or not self.namespaces(path).prefers_own_overloads
            is_rivalled = is_open and v.FOREIGN in rest and len(slots) > 1
            is_rivalled = is_rivalled and not self.overloads.surely_fits(
                path, fitting[0], arguments
            )
            doubts = rest if is_rivalled else (x for x in rest if x == v.ANYTHING)
            return (*self.overloads.bodies(fitting, slots), *doubts)
        # Either the call is wrong, or it means a method of a base from outside.
        return (v.FOREIGN,) if rest and is_common else (*self.overloads.bodies(slots, slots), *rest)

    def _types(self, slots: list[Slot], word: str, variables: int) -> list[Slot]:
        """The types with that many type parameters, and of a reopened one only its main part."""
        scopes = {id(slot): self.overloads.scope(slot) for slot in slots}
        if self.namespaces(slots[0].path).counts_type_parameters:
            slots = [
                slot for slot in slots if (x := scopes[id(slot)]) and len(x.variables) == variables
            ] or slots
        if all(slot.binding.flags & s.REOPENED for slot in slots):
            return [min(slots, key=lambda slot: _distance(slot, word))]
        # `typedef struct point point` gives one type two names.
        return [slot for slot in slots if (x := scopes[id(slot)]) and x.kind == f.CLASS] or slots

    def _container(self, path: str, found: Outcomes, sorts: int) -> Outcomes:
        """The prelude's stand-in for a container of the standard library."""
        first = found[0] if found else None
        if isinstance(first, Value) and first.kind == v.FROM_OUTSIDE and sorts & s.TYPE:
            word = self.namespaces(path).stand_ins.get(first.name)
            if word and (slots := self.resolver.find_builtin(self.resolver.rules(path), word)):
                return slots
        return found

    def _name(
        self, path: str, word: str, index: int, offset: int, sorts: int, arguments: Arguments
    ) -> Outcomes:
        scopes, namespaces = self._store.facts(path).scopes, self.namespaces(path)
        doubt: Outcomes = ()
        sees_members = namespaces.implicit_self
        while index >= 0:
            scope, found = scopes[index], ()  # type: ScopeFacts, Outcomes
            if scope.kind in (f.FILE, f.NAMESPACE):
                found = self.in_namespace(path, index, word, sorts)
            elif scope.kind in (f.CLASS, f.EXTENSION):
                for owner in self.resolver.owners(path, index) if sees_members else ():
                    inherited = self.member(path, owner, word, sorts & ~s.DIRECT)
                    if any(isinstance(outcome, Slot) for outcome in inherited):
                        found += inherited
                    elif v.FOREIGN in inherited and owner.kind in _TYPES:
                        is_common = word in self.resolver.rules(path).common_members
                        doubt = (v.ANYTHING,) if is_common else doubt
                sees_members = sees_members and namespaces.sees_outer_members(sorts)
            elif word in scope.names or scope.opens:
                found = self._followed(_locals(path, scope, word, offset, sorts), sorts)
                found = found or self._opened(path, scope, word, sorts)
            if found:
                if (
                    sorts & s.TYPE
                    and namespaces.counts_type_parameters
                    and _is_named_as_its_type(found[0], word)
                ):
                    return (*found, v.ANYTHING)
                return found + doubt
            index = scope.parent
        found = self._followed(namespaces.outermost(path, word, sorts), sorts)
        for other in () if sorts & s.DIRECT else namespaces.global_files():
            found = found or self.in_namespace(other, 0, word, sorts)
        if not found and word in self.resolver.rules(path).builtins:
            return (_outside(word, sorts, arguments),)
        return found or (_outside(word, sorts, arguments), v.FOREIGN)

    def in_namespace(self, path: str, index: int, word: str, sorts: int) -> Outcomes:
        """What a word means at the top of a file, or of a namespace in it."""
        key = "namespace", path, index, word, sorts
        return self.resolver.remember(key, self._in_namespace, path, index, word, sorts)

    def _in_namespace(self, path: str, index: int, word: str, sorts: int) -> Outcomes:
        scope = self._store.facts(path).scopes[index]
        own = [Slot(path, Binding(*row)) for row in scope.names.get(word, ()) if row[2] & sorts]
        if scope.value[0] != f.MODULE:
            found = self._followed([slot for slot in own if not _is_import(slot)], sorts)
            return found or self._followed(own, sorts) or self._opened(path, scope, word, sorts)
        found = self._followed(list(filter(_is_import, own)), sorts)
        for module in () if found else self.resolver.evaluate(path, scope.value):
            found = self._in_module(path, module.name, word, sorts)
        return found or self._opened(path, scope, word, sorts)

    def _in_module(self, path: str, key: str, word: str, sorts: int) -> Outcomes:
        return self._followed(self.namespaces(path).member(path, key, word, sorts), sorts)

    def _opened(self, path: str, scope: ScopeFacts, word: str, sorts: int) -> Outcomes:
        if sorts & s.DIRECT:
            return ()
        sources = (
            value for source in scope.opens for value in self.resolver.evaluate(path, source)
        )
        return self.among(path, tuple(sources), word, sorts)

    def among(self, path: str, sources: v.Values, word: str, sorts: int) -> Outcomes:
        """What star imports and `using` bring in. They do not bring in a package's packages."""
        found: list[Outcome] = []
        for source in sources:
            for outcome in self.member(path, source, word, sorts):
                is_sure = isinstance(outcome, Slot) or outcome.kind == v.AN_OBJECT
                # A Rust module passes on what it imports from outside.
                is_passed = isinstance(outcome, Value) and outcome.kind == v.FROM_OUTSIDE
                if (is_sure or (is_passed and source.kind == v.AN_OBJECT)) and outcome not in found:
                    found.append(outcome)
        return tuple(found)

    def _followed(self, found: list[Slot] | list[Outcome], sorts: int) -> Outcomes:
        """With each import replaced by what it names, if that is of the right sort."""
        followed: list[Outcome] = []
        for outcome in found:
            if isinstance(outcome, Value) or not _is_import(outcome):
                followed.append(outcome)
                continue
            for meant in self.resolver.meanings(outcome.path, outcome.binding.value):
                if isinstance(meant, Slot):
                    is_fit = meant.binding.flags & sorts or meant.path.startswith(PRELUDE)
                else:
                    is_fit = sorts & s.NAMESPACE or meant.kind not in (v.A_MODULE, v.AN_OBJECT)
                followed += [meant] if is_fit else []
        return tuple(followed)

    def member(self, path: str, receiver: Value, word: str, sorts: int) -> Outcomes:
        if receiver.kind in _TYPES:
            key = "declared", self.resolver.rules(path).family, receiver, word, sorts
            return self.resolver.remember(key, self._type_member, path, receiver, word, sorts)
        if receiver.kind == v.A_MODULE:
            found = self._in_module(path, receiver.name, word, sorts)
            return found or self.namespaces(path).lacking(receiver.name, word)
        if receiver.kind == v.AN_OBJECT:
            found = self.in_namespace(receiver.path, receiver.scope, word, sorts)
            return found or self.namespaces(path).unlisted(receiver, word, sorts)
        if receiver.kind == v.FROM_OUTSIDE and receiver.scope < 2:
            is_path = not receiver.scope and sorts & s.PATH
            outside = Value(v.FROM_OUTSIDE, scope=0 if is_path else 2, name=word)
            is_open = self.namespaces(path).extends_outside and not is_path
            return (outside, v.FOREIGN) if is_open else (outside,)
        if receiver.kind == v.AN_ALIAS:
            types = self.resolver.evaluate(receiver.path, self.resolver.scope_of(receiver).value)
        elif receiver.kind in (v.A_VARIABLE, v.A_CLASS_VARIABLE):
            types = v.bounds((receiver,))
        else:
            return (v.FOREIGN if receiver.kind in (v.FROM_OUTSIDE, v.FOREIGN.kind) else v.ANYTHING,)
        each = [self.member(path, value, word, sorts) for value in types if value != receiver]
        known = (found for found in each if any(isinstance(outcome, Slot) for outcome in found))
        return next(known, None) or tuple(outcome for found in each for outcome in found)

    def _type_member(self, path: str, receiver: Value, word: str, sorts: int) -> Outcomes:
        namespaces, this = self.namespaces(path), receiver._replace(kind=v.AN_INSTANCE)
        found: list[Outcome] = []
        doubt = namespaces.lacking_member
        for ancestor in self._ancestors(namespaces, receiver):
            if ancestor.kind not in _TYPES:
                doubt = v.FOREIGN if ancestor.kind != v.ANYTHING.kind else v.ANYTHING
                continue
            slots = self.resolver.own_members(ancestor, word)
            if ancestor.path.startswith(PRELUDE):
                doubt = v.FOREIGN
                if not slots and (target := ancestor.argument("Target")):
                    return tuple(o for x in target for o in self.member(path, x, word, sorts))
            else:
                slots = [slot for slot in slots if slot.binding.flags & sorts]
                slots = namespaces.reachable(receiver, ancestor, slots)
            arguments = ((f.SELF, (this,)), *ancestor.arguments)
            found += self._followed([slot._replace(arguments=arguments) for slot in slots], sorts)
            if slots and not (
                namespaces.inherits_overloads and slots[0].binding.flags & s.FUNCTION
            ):
                return tuple(found)
        return (*found, v.FOREIGN) if found and doubt != v.MISSING else tuple(found) or (doubt,)

    def _ancestors(self, namespaces: Namespaces, receiver: Value) -> Iterator[Value]:
        """The bases are worked out only if the type itself lacks the member."""
        if receiver.kind != v.A_SUPER:
            yield receiver
        yield from namespaces.in_order(self.resolver, self.resolver.ancestors(receiver))[1:]

    def overridden(self, own: Slot | None, inherited: list[Slot]) -> list[Slot]:
        """Which of its bases' members of the same name a member overrides."""
        if own is None or own.binding.flags & s.CONSTRUCTOR:
            return []
        namespaces = self.namespaces(own.path)
        if own.binding.flags & s.TYPE and not namespaces.implements_in_blocks:
            return []
        found = [slot for slot in inherited if slot.binding.flags & own.binding.flags & s.ANY]
        if namespaces.embeds or (namespaces.hides_fields and own.binding.flags & s.VARIABLE):
            return []
        if self.resolver.rules(own.path).overloads and namespaces.implicit_self:
            return [slot for slot in found if self.overloads.same_parameters(own, slot)]
        return found

    def constructors(self, path: str, found: Outcomes, word: str, arguments: Arguments) -> Outcomes:
        """The constructors that a call of these classes runs, where they bear the class's name."""
        made: list[Slot] = []
        kinds = s.CONSTRUCTOR | f.STATIC  # no call runs a static one
        for slot in found:
            if isinstance(slot, Slot) and slot.binding.flags & s.TYPE:
                for owner in self.resolver.values_of((slot,)):
                    own = self.resolver.own_members(owner, word) if owner.kind == v.A_CLASS else ()
                    slots = [slot for slot in own if slot.binding.flags & kinds == s.CONSTRUCTOR]
                    best = self.overloads.best(path, slots, arguments or ())
                    made += self.overloads.bodies(best, slots)
        return tuple(made)


def _is_import(slot: Slot) -> bool:
    return bool(slot.binding.flags & f.IMPORTED)


def _outside(word: str, sorts: int, arguments: Arguments) -> Value:
    is_called = arguments is not None and sorts & s.FUNCTION
    return Value(v.FROM_OUTSIDE, scope=2 if is_called else 0, name=word)


def _locals(path: str, scope: ScopeFacts, word: str, offset: int, sorts: int) -> list[Slot]:
    """A local holds from its declaration on, until another of its name is declared."""
    bindings = [Binding(*row) for row in scope.names.get(word, ()) if row[2] & sorts]
    held = [binding for binding in bindings if binding.start <= offset]
    if held and bindings[-1].flags & s.ASSIGNED:
        return [Slot(path, binding) for binding in bindings]
    return [Slot(path, binding) for binding in held if binding.start == held[-1].start]


def _is_named_as_its_type(found: Outcome, word: str) -> bool:
    """In C#, `Color.Red` may mean the type although a property `Color Color` is nearer."""
    value = found.binding.value if isinstance(found, Slot) else f.UNKNOWN
    return bool(value[0] == f.INSTANCE and value[1][:2] == (f.NAME, word))


def _distance(slot: Slot, word: str) -> tuple[bool, int, str, int]:
    """A type's main part is in the file that is named after it."""
    stem = slot.path.rpartition("/")[2].rpartition(".")[0].replace("_", "").lower()
    return stem != word.lower(), slot.path.count("/"), slot.path, slot.binding.definition
