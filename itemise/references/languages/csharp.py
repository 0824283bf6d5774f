"""C#: namespaces and `using`, partial classes, and extension methods."""

from collections.abc import Iterator
from typing import ClassVar

from itemise.references import facts as f
from itemise.references import values as v
from itemise.references.declared import sorts as s
from itemise.references.declared.namespaces import PRELUDE_FILE, Namespaces, words
from itemise.references.declared.overloads import MAYBE, UNFIT, Overloads, is_stand_in
from itemise.references.facts import Binding, Expression
from itemise.references.lookup import Lookup, Outcomes
from itemise.references.rules import Rules
from itemise.references.values import Slot, Value

_EXTENSION_METHOD = r"(\w+)\s*(?:<[^()]*>\s*)?\(\s*(?:\[[^()\]]*\]\s*)*(?:ref\s+|in\s+)?this\s"
_GLOBAL_USING = r"\b(global)\s+using\b"


class CSharpNamespaces(Namespaces):
    declaration = r"\b(?:class|interface|enum|struct|record)\s+(?=(\w+))|\bdelegate\s+([^(;{]*)"
    extension = r"\bpartial\s+(?:record\s+)?(?:class|struct|interface|record)\s+(\w+)"
    containers: ClassVar = {
        "Sequence": "IEnumerable ICollection IList List IReadOnlyList IReadOnlyCollection HashSet "
        "ISet Queue Stack IQueryable IEnumerator IAsyncEnumerable ImmutableArray ImmutableList "
        "Span ReadOnlySpan Task ValueTask Lazy Nullable ConcurrentQueue ConcurrentBag",
        "Map": "Dictionary IDictionary IReadOnlyDictionary ConcurrentDictionary SortedDictionary",
        "Pair": "KeyValuePair",
        "Callback": "Action Func Predicate",
    }
    implicit_self = inherits_overloads = counts_type_parameters = extends_outside = True
    prefers_own_overloads = True

    def global_files(self) -> list[str]:
        return self.matching(_GLOBAL_USING, "global")

    def extended(
        self, resolver: Lookup, path: str, call: Expression, receiver: Value, found: Outcomes
    ) -> Outcomes:
        word, arguments, overloads = call[2], call[4], Overloads(resolver)
        own = [outcome for outcome in found if isinstance(outcome, Slot)]
        is_type = receiver.kind in (v.A_CLASS, v.A_MODULE, v.A_SUPER)
        if is_type or not self.matching(_EXTENSION_METHOD, word):
            return found
        if own and overloads.best(path, own, arguments):
            return found
        costs = {}
        for slot in self._extension_methods(resolver, path, word):
            scope = overloads.scope(slot)
            assert scope is not None
            declared = resolver.evaluate(slot.path, scope.names[s.RECEIVER][0][0])
            is_container = is_stand_in(receiver) and any(map(is_stand_in, declared))
            cost = MAYBE - 1 if is_container else overloads.cost((receiver,), declared)
            if cost < UNFIT and scope.arity[0] <= len(arguments) <= scope.arity[1]:
                costs[slot.path, slot.binding.definition] = cost, slot
        least = min((cost for cost, _ in costs.values()), default=UNFIT)
        best = tuple(slot for cost, slot in costs.values() if cost == least)
        return ((*best, v.ANYTHING) if least == MAYBE else best) or found

    def _extension_methods(self, resolver: Lookup, path: str, word: str) -> Iterator[Slot]:
        """Those in the namespaces that a file uses or lies in."""
        keys = set(self.parts(path))
        for user in (path, *self.global_files()):
            for source in (
                x for scope in self.sources.facts(user).all_scopes() for x in scope.opens
            ):
                for value in resolver.evaluate(user, source):
                    keys |= {value.name} if value.kind == v.A_MODULE else set()
        for other in self.matching(_EXTENSION_METHOD, word):
            scopes = self.sources.facts(other).all_scopes()
            for scope in (
                x for x in scopes if word in x.names and x.kind in (f.CLASS, f.EXTENSION)
            ):
                home = scopes[scope.parent].value
                if home[0] == f.MODULE and self.find(home[1], other).name in keys:
                    for binding in (Binding(*row) for row in scope.names[word]):
                        is_function = binding.flags & s.FUNCTION
                        if is_function and s.RECEIVER in scopes[binding.value[1]].names:
                            yield Slot(other, binding)


CSHARP = Rules(
    family="csharp",
    reader="csharp_reader:CSharpReader",
    modules=CSharpNamespaces,
    prelude=PRELUDE_FILE,
    declared=True,
    overloads=True,
    builtins=words("System Microsoft String Console Math nameof"),
    common_members=words(
        "ToString Equals GetHashCode GetType ReferenceEquals Dispose Add AddRange Remove Clear "
        "Contains ContainsKey TryGetValue Count Length Append Insert Write WriteLine Read Close "
        "Invoke Select Where First Any All ToList ToArray GetEnumerator MoveNext CompareTo"
    ),
)
