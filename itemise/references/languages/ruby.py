"""Ruby: a constant is found by its nesting, in whatever file, and any file may reopen a class."""

from collections.abc import Iterable

from itemise.references import facts as f
from itemise.references import values as v
from itemise.references.declared import sorts as s
from itemise.references.declared.namespaces import PRELUDE_FILE, Namespaces, words
from itemise.references.rules import Rules, Sources
from itemise.references.values import Slot, Value

_OPENED = r"\b(?:class|module)\s+((?:::)?[A-Z][\w:]*)"
_DECLARED = (
    rf"{_OPENED}|\b([A-Z]\w*)\s*(?:\|\|)?=(?![=~>])|\bdef\s+(?:\w+\.)?(\w+)"
    r"|\b(?:attr\w*|alias\w*)\b((?:.*,\s*\n)*.*)|@(\w+)\s*(?:\|\|)?=(?!=)"
)
# A class with a superclass, or with a mixin that is indented just under it or is on its line.
_DERIVED = (
    r"(?m)\bclass\s+([\w:]+)\s*<|^([ \t]*)(?:class|module)\s+([\w:]+)"
    r"(?=(?:.*;\s*|(?:.*\n(?!\2end\b))+?\2(?:\t| {0,4}))(?:include|extend|prepend)\b)"
)


class RubyConstants(Namespaces):
    declaration = _DECLARED
    implicit_self = extends_outside = True
    lacking_member = v.ANYTHING  # a subclass, a mixin's host or `method_missing` may have it

    def __init__(self, sources: Sources, family: str) -> None:
        super().__init__(sources, family)
        self._openers: dict[str, set[str]] = {}

    def declaring(self, path: str, key: str, word: str) -> Iterable[str]:
        return self.matching(_DECLARED, word.rstrip("?!="))

    def extenders(self, path: str, word: str, member: str | None) -> Iterable[str]:
        if member is None:
            return self.matching(_DERIVED, word)
        if word not in self._openers:
            self._openers[word] = set(self.matching(_OPENED, word))
        declaring = self.matching(_DECLARED, member.strip("@?!="))
        return [other for other in declaring if other in self._openers[word]]

    def sees_outer_members(self, sorts: int) -> bool:
        return not sorts & s.FUNCTION

    def reachable(self, receiver: Value, owner: Value, slots: list[Slot]) -> list[Slot]:
        """A class has its `self.` methods and those of what it extends. An instance, the rest."""
        is_class, is_extended = (
            receiver.kind == v.A_CLASS,
            owner.kind == v.A_CLASS and owner != receiver,
        )
        if is_extended and not is_class:
            return []
        wanted = f.STATIC if is_class and not is_extended else 0
        methods = [slot for slot in slots if slot.binding.flags & s.FUNCTION]
        fitting = [
            slot for slot in slots if slot not in methods or slot.binding.flags & f.STATIC == wanted
        ]
        return fitting or (slots if receiver.kind == v.A_SUPER else [])


RUBY = Rules(
    family="ruby",
    reader="ruby_reader:RubyReader",
    modules=RubyConstants,
    prelude=PRELUDE_FILE,
    declared=True,
    constructors=("initialize",),
    builtins=words("String Array Hash Integer File Object Kernel"),
    common_members=words(
        "new call each map select reject find first last size length count empty? nil? any? all? "
        "include? key? is_a? respond_to? to_s to_a to_h to_i to_sym inspect dup clone freeze hash "
        "eql? name class send fetch merge merge! delete keys values push pop shift join split "
        "strip sub gsub match match? read write close open puts print flush clear update store "
        "has_key? each_pair each_key each_value replace index start_with? path message run"
    ),
)
