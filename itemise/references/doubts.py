"""Why a member that resolves to something else may still be the one that is being renamed.

These doubts make no edges. They only keep a use from being ruled out.
"""

import re
from functools import cache

from itemise.references import facts as f
from itemise.references import values as v
from itemise.references.declared import sorts as s
from itemise.references.facts import Use
from itemise.references.model import Symbol
from itemise.references.resolver import Resolver
from itemise.references.store import PRELUDE, FactStore
from itemise.references.symbols import Symbols
from itemise.references.values import Slot, Value, Values
from itemise.workspace.ignore import is_test_file

# In the others, a compiler holds a name to its type.
_FAMILIES = ("python", "javascript", "ruby", "php")
_SET_BY_OTHERS = (
    r"\.{0}(?<!\bself\.{0})(?<!\bthis\.{0})\s*=[^=]"
    r"""|(?:setattr|patch|object)\([^()]*["'.]{0}["']"""
)
_FAKE = re.compile(r"Fake|Stub|Mock|Dummy")


class WaryResolver(Resolver):
    """Allows for other code putting anything into an attribute or variable of no declared type."""

    def __init__(self, store: FactStore) -> None:
        super().__init__(store)
        self._symbols = Symbols(self)
        self._is_set_by_others = cache(lambda word: bool(store.holding(word, _SET_BY_OTHERS)))

    def slot_values(self, slot: Slot) -> Values:
        values = super().slot_values(slot)
        return (*values, v.ANYTHING) if self._may_be_replaced(slot) else values

    def _may_be_replaced(self, slot: Slot) -> bool:
        symbol = self._symbols.at(slot.path, slot.binding.definition)
        if not slot.path.startswith(PRELUDE) and self.rules(slot.path).declared:
            # A field's assignments are not all read. Only in Ruby is a result inferred.
            if slot.binding.flags & s.FUNCTION:
                is_inferred = self.rules(slot.path).family == "ruby"
                return bool(is_inferred and symbol and self._symbols.overrides(symbol))
            is_field = slot.binding.flags & s.VARIABLE and not slot.binding.flags & s.ASSIGNED
            return bool(is_field and not symbol)
        if not symbol or symbol.kind in ("class", "function", "method"):
            return False
        if slot.binding.flags & f.DECLARED:
            return False
        return self._is_set_by_others(symbol.word) or bool(self._symbols.overrides(symbol))


class Doubts:
    def __init__(self, store: FactStore, symbols: Symbols) -> None:
        self._store, self._symbols = store, symbols
        self._resolver = WaryResolver(store)

    def may_reach(self, path: str, use: Use, member: Symbol) -> bool:
        """Whether the use's receiver could, after all, be what has this member."""
        rules = self._store.rules(member.path)
        if not rules or rules.family not in _FAMILIES or rules.family != self._family(path):
            return False
        if use.kind in (f.LOCAL, f.KEY) or use.expression[0] != f.MEMBER:
            return False
        if (receiver := use.expression[1]) == f.LITERAL:
            return False
        values = v.bounds(self._resolver.evaluate(path, receiver))
        if v.ANYTHING in values or v.FOREIGN in values:
            return True
        # An outside type's instance may be of the project's subclass, or of no such type at all.
        is_rare = member.word not in rules.common_members and not member.word.startswith("__")
        if v.OUTSIDE in values:
            return is_rare or self._extends_outside(member)
        return is_rare and any(self._is_container_base(value, member) for value in values)

    def _family(self, path: str) -> str | None:
        return rules.family if (rules := self._store.rules(path)) else None

    def _ancestors(self, member: Symbol) -> list[Value]:
        owners = self._symbols.owners(member)
        return [base for owner in owners for base in self._resolver.ancestors(owner)]

    def _extends_outside(self, member: Symbol) -> bool:
        return any(
            base.kind in (v.FROM_OUTSIDE, v.FOREIGN.kind) for base in self._ancestors(member)
        )

    def _is_container_base(self, value: Value, member: Symbol) -> bool:
        bases = (base[1:3] for base in self._ancestors(member))
        return value.path.startswith(PRELUDE) and value[1:3] in bases

    def stands_in(self, other: Symbol, member: Symbol) -> bool:
        """Whether a namesake is on a test's double, which need not inherit from the real class."""
        if self._family(member.path) not in _FAMILIES or member.word.startswith("__"):
            return False
        if self._family(other.path) != self._family(member.path) or member.word == "constructor":
            return False
        is_double = is_test_file(other.path) or _FAKE.search(other.name.rpartition(".")[0])
        return bool(is_double and not is_test_file(member.path) and self._symbols.owners(other))
