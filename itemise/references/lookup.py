"""Finding the bindings that a name or a member stands for, in any language."""

from collections.abc import Callable, Hashable, Iterator
from typing import Any, TypeVar, cast

from itemise.references import facts as f
from itemise.references import values as v
from itemise.references.facts import Binding, Expression, ScopeFacts
from itemise.references.flow import capped_assignments, in_force
from itemise.references.rules import Modules, Rules
from itemise.references.store import PRELUDE, FactStore
from itemise.references.values import Outcome, Slot, Value, Values

Item = TypeVar("Item")
Outcomes = tuple[Outcome, ...]

_DEEPEST = 56  # questions within questions; each takes about ten of Python's frames
_MOST_STEPS = 3000  # for one outermost question
_TYPES = (v.A_CLASS, v.AN_INSTANCE, v.AN_OBJECT, v.A_FUNCTION, v.A_SUPER)


class Lookup:
    def __init__(self, store: FactStore) -> None:
        self.store = store
        self._modules: dict[str, Modules] = {}
        self._families: dict[str, Rules] = {}
        self._settled: dict[Hashable, Any] = {}
        self._provisional: dict[Hashable, Any] = {}
        self._open: dict[Hashable, int] = {}
        self._leans_on = _DEEPEST
        self._steps = 0

    def evaluate(self, path: str, expression: Expression) -> Values:
        raise NotImplementedError

    def outcomes(self, path: str, expression: Expression) -> Outcomes:
        raise NotImplementedError

    def meanings(self, path: str, expression: Expression) -> Outcomes:
        raise NotImplementedError

    def values_of(self, outcomes: Outcomes) -> Values:
        raise NotImplementedError

    def remember(
        self, key: Hashable, work: Callable[..., tuple[Item, ...]], *arguments: Any
    ) -> tuple[Item, ...]:
        """Does the work once. A question that leads back to itself gets no answer from there.

        An answer that was cut short in that way is kept only until the outermost question is
        answered, so that results do not depend on what was asked before. They still can where a
        question comes near the limits on depth and steps, since a settled answer costs no step.
        """
        found: tuple[Item, ...] | None = self._settled.get(key)
        if found is not None:
            return found
        depth = len(self._open)
        self._steps = self._steps + 1 if depth else 0
        if depth >= _DEEPEST or self._steps > _MOST_STEPS:
            self._leans_on = 0
            return cast("tuple[Item, ...]", (v.ANYTHING,))
        if key in self._open or key in self._provisional:
            self._leans_on = min(self._leans_on, self._open.get(key, 0))
            found = self._provisional.get(key, ())
            return found or ()
        outer, self._leans_on, self._open[key] = self._leans_on, _DEEPEST, depth
        found = work(*arguments)
        del self._open[key]
        (self._settled if self._leans_on >= depth else self._provisional)[key] = found
        self._leans_on = min(outer, self._leans_on) if depth else _DEEPEST
        if not depth:
            if self._steps > _MOST_STEPS // 3:  # too dear to work out again, so kept with a doubt
                self._settled |= {k: (*part, v.ANYTHING) for k, part in self._provisional.items()}
            self._provisional.clear()
        return found

    def rules(self, path: str) -> Rules:
        rules = self.store.rules(path)
        assert rules is not None
        return rules

    def modules(self, path: str) -> Modules:
        rules = self.rules(path)
        if rules.family not in self._modules:
            self._modules[rules.family] = rules.modules(self.store, rules.family)
            self._families[rules.family] = rules
        return self._modules[rules.family]

    def scope_of(self, value: Value) -> ScopeFacts:
        return self.store.facts(value.path).scopes[value.scope]

    def find_name(self, path: str, word: str, index: int, offset: int, narrows: bool) -> Outcomes:
        scopes, rules = self.store.facts(path).scopes, self.rules(path)
        is_later = False  # the use is in a function, which runs after the scope's own code
        doubt: Outcomes = ()
        while index >= 0:
            scope = scopes[index]
            if word in scope.names and not (is_later and scope.kind == f.CLASS):
                bindings = in_force(scope, word, offset, is_later, narrows)
                if bindings:
                    return tuple([Slot(path, binding) for binding in bindings])
            if scope.opens:
                found = self.remember(
                    ("opened", path, index, word), self._starred, path, scope.opens, word
                )
                if found and v.FOREIGN not in found:
                    return found
                doubt = doubt or found
            is_later = is_later or scope.kind == f.FUNCTION
            index = scope.parent
        for module in self.modules(path).surroundings(path):
            if (found := self.find_member(module, word)) != (v.MISSING,):
                return found
        if found := self.find_builtin(rules, word):
            return found
        return (v.OUTSIDE._replace(name=word),) if word in rules.builtins else doubt or (v.MISSING,)

    def find_builtin(self, rules: Rules, word: str) -> Outcomes:
        if not rules.prelude:
            return ()
        path = PRELUDE + rules.prelude
        rows = self.store.facts(path).scopes[0].names.get(word, ())
        return tuple([Slot(path, Binding(*row)) for row in rows])

    def owners(self, path: str, index: int) -> Values:
        """The types to which a scope's names belong."""
        scope = self.store.facts(path).scopes[index]
        if scope.kind == f.EXTENSION:
            return tuple(map(v.instance_of, self.unwrapped(self.evaluate(path, scope.value))))
        return (Value(v.AN_INSTANCE, path, index),) if scope.kind in (f.CLASS, f.OBJECT) else ()

    def unwrapped(self, values: Values) -> Values:
        """With variables as their bounds, and a module as the one thing that it exports."""
        found: list[Value] = []
        for value in v.bounds(values):
            whole = self.remember(("whole", value), self._whole, value) if _is_module(value) else ()
            found += whole or [value]
        return tuple(found)

    def _whole(self, module: Value) -> Values:
        slots = self.exported(module, f.WHOLE)
        return self.unwrapped(
            tuple(x for s in slots for x in self.evaluate(s.path, s.binding.value))
        )

    def find_member(self, receiver: Value, word: str) -> Outcomes:
        if receiver.kind in _TYPES:
            return self.remember(("member", receiver, word), self._type_member, receiver, word)
        if receiver.kind == v.A_MODULE:
            return self.remember(("member", receiver, word), self._module_member, receiver, word)
        if receiver.kind in (v.A_VARIABLE, v.A_CLASS_VARIABLE):
            this = ((f.SELF, (v.instance_of(receiver),)),)
            found = (o for bound in v.bounds((receiver,)) for o in self.find_member(bound, word))
            return tuple(
                [
                    o._replace(arguments=o.arguments + this) if isinstance(o, Slot) else o
                    for o in found
                ]
            )
        if receiver.kind == v.FROM_OUTSIDE and receiver.scope < 2 and not word.startswith("__"):
            return (Value(v.FROM_OUTSIDE, scope=receiver.scope + 1, name=word),)
        return (v.FOREIGN if receiver.kind in (v.FROM_OUTSIDE, v.FOREIGN.kind) else v.ANYTHING,)

    def _type_member(self, receiver: Value, word: str) -> Outcomes:
        doubt = v.MISSING
        wants_static = receiver.kind in (v.A_CLASS, v.A_FUNCTION)
        unfit: Outcomes = ()
        is_single = receiver.kind in (v.AN_OBJECT, v.A_FUNCTION)
        this = receiver if is_single else receiver._replace(kind=v.AN_INSTANCE)
        ancestors = self.ancestors(receiver)
        for ancestor in ancestors[1:] if receiver.kind == v.A_SUPER else ancestors:
            if ancestor.kind == v.A_MODULE:
                found = self.find_member(ancestor, word)
                if any(isinstance(outcome, Slot) for outcome in found):
                    return found
            elif ancestor.kind not in _TYPES:
                doubt = v.ANYTHING if v.ANYTHING in (ancestor, doubt) else v.FOREIGN
            elif slots := self.own_members(ancestor, word):
                fitting = [s for s in slots if bool(s.binding.flags & f.STATIC) == wants_static]
                arguments = ((f.SELF, (this,)), *ancestor.arguments)
                found = tuple([slot._replace(arguments=arguments) for slot in fitting or slots])
                if fitting or not self.rules(receiver.path).statics_apart:
                    return found
                unfit = unfit or found
            elif ancestor.path.startswith(PRELUDE) and doubt == v.MISSING:
                doubt = v.FOREIGN
        if unfit:
            return unfit
        if receiver.path.startswith(PRELUDE):
            return (Value(v.FROM_OUTSIDE, scope=2, name=word),)
        return (doubt,)

    def own_members(self, owner: Value, word: str) -> list[Slot]:
        scope = self.scope_of(owner)
        found = []
        if scope.kind != f.FUNCTION and word in scope.names:
            found = [Slot(owner.path, b) for b in in_force(scope, word, f.END - 1, False)]
        for path, extension in self._extensions(owner, word):
            found += [Slot(path, Binding(*row)) for row in extension.names[word]]
        return capped_assignments(found)

    def _extensions(self, owner: Value, word: str | None) -> Iterator[tuple[str, ScopeFacts]]:
        """Those that give the type a member called `word`, or with None, a base."""
        paths, definition = [owner.path], self.scope_of(owner).definition
        if definition >= 0:
            type_word = self.store.facts(owner.path).declarations[definition].word
            others = self.modules(owner.path).extenders(owner.path, type_word, word)
            paths += [path for path in others if path != owner.path]
        for path in paths:
            for extension in self.store.facts(path).extensions(word):
                extended = self.unwrapped(self.evaluate(path, extension.value))
                if any(value[1:3] == owner[1:3] for value in extended):
                    yield path, extension

    def ancestors(self, value: Value) -> Values:
        """The type and all its bases, in the order in which members are looked for."""
        bare = Value(v.AN_INSTANCE, value.path, value.scope)
        bases = self.remember(("bases", bare), self._bases, bare)
        return (value, *v.substitute(bases, dict(value.arguments)))

    def _bases(self, owner: Value) -> Values:
        found: list[Value] = []
        for path, scope in ((owner.path, self.scope_of(owner)), *self._extensions(owner, None)):
            for expression in scope.bases:
                for base in self.unwrapped(self.evaluate(path, expression)):
                    found += self.ancestors(base) if base.kind in _TYPES else [base]
        # A base that two others share comes after both.
        last = {base[:3] + base[4:]: base for base in reversed(found) if base[1:3] != owner[1:3]}
        return tuple(reversed(last.values()))

    def exported(self, module: Value, word: str) -> list[Slot]:
        """What the module's own files bind to a word."""
        found = []
        for path in self._files(module, word):
            facts = self.store.facts(path)
            scope = facts.scopes[facts.exports]
            if word in scope.names:
                bindings = in_force(scope, word, f.END - 1, False)
                found += [Slot(path, b) for b in bindings if not self._is_own_import(path, b, word)]
        return found

    def _files(self, module: Value, word: str) -> list[str]:
        paths = list(self._modules[module.path].files(module.name))
        return paths if len(paths) == 1 else [p for p in paths if self.store.holds(p, word)]

    def _is_own_import(self, path: str, binding: Binding, word: str) -> bool:
        """As `from . import util` is in a package's __init__.py, where it means a submodule."""
        value = binding.value
        if value[0] != f.MEMBER or value[2] != word or value[1][0] != f.MODULE:
            return False
        return self.evaluate(path, value[1]) == (self.modules(path).own(path),)

    def _module_member(self, module: Value, word: str) -> Outcomes:
        modules = self._modules[module.path]
        if module.name == PRELUDE:
            found = self.find_builtin(self._families[module.path], word)
            return found or (modules.child(PRELUDE, word) or v.OUTSIDE._replace(name=word),)
        if slots := self.exported(module, word):
            return tuple(slots)
        doubt: Outcomes = ()
        for path in self._files(module, word):
            facts = self.store.facts(path)
            found = self._starred(path, facts.scopes[facts.exports].bases, word)
            if found and v.FOREIGN not in found:
                return found
            doubt = doubt or found or ((v.ANYTHING,) if facts.fault else ())
        if child := modules.child(module.name, word):
            return (child,)
        if wholes := self.exported(module, f.WHOLE):
            values = (x for slot in wholes for x in self.evaluate(slot.path, slot.binding.value))
            found = tuple(outcome for value in values for outcome in self.find_member(value, word))
            is_whole = word == f.DEFAULT and not any(isinstance(o, Slot) for o in found)
            return tuple(wholes) if is_whole else found
        return (module,) if word == f.DEFAULT and not doubt else doubt or (v.MISSING,)

    def _starred(self, path: str, sources: tuple[Expression, ...], word: str) -> Outcomes:
        """What star imports bring in, the last first. FOREIGN if only one from outside could."""
        doubt: Outcomes = ()
        for source in (x for e in reversed(sources) for x in self.evaluate(path, e)):
            if _is_module(source) and not self._passes_star(source, word):
                continue
            found = self.find_member(source, word)
            if any(isinstance(o, Slot) or _is_module(o) for o in found):
                return found
            if found and v.MISSING not in found:
                doubt = (v.FOREIGN,)
        return doubt

    def _passes_star(self, module: Value, word: str) -> bool:
        paths = self._modules[module.path].files(module.name)
        public = self.store.facts(paths[0]).public if len(paths) == 1 else None
        return self._families[module.path].passes_star(word) if public is None else word in public


def _is_module(value: Value) -> bool:
    return value.kind == v.A_MODULE
