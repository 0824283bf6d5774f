"""Which of a name's bindings may hold at a place in the code."""

from bisect import bisect_right
from typing import Any

from itemise.references import facts as f
from itemise.references.facts import Binding, ScopeFacts
from itemise.references.values import Slot

_MOST_BINDINGS = 40


def in_force(
    scope: ScopeFacts, word: str, offset: int, is_later: bool, narrows: bool = False
) -> list[Binding]:
    """The bindings of a word that may hold at an offset."""
    bindings = [Binding(*row) for row in _nearby(scope.names[word], offset)]
    narrowed = [b for b in bindings if b.flags & f.NARROWED and b.start <= offset < b.until]
    plain = [b for b in bindings if not b.flags & f.NARROWED]
    if is_later and scope.kind == f.FILE:
        offset, is_later = f.END - 1, False
    latest = max((b.start for b in plain if b.start <= offset < b.until), default=0)
    if narrows and narrowed and (test := max(narrowed, key=lambda b: b.start)).start >= latest:
        return [test]
    held = [
        b
        for b in plain
        if is_later
        or not b.start
        or b.flags & f.DECLARED
        or (latest <= b.start <= offset and not b.until <= offset < b.resumes)
        or (latest < b.loop <= offset < b.start)
    ]
    # In a class, a name that is not bound yet is taken from the code round it.
    return held if held or scope.kind == f.CLASS else plain


def capped_assignments(slots: list[Slot]) -> list[Slot]:
    """A member's assignments, with those past the limit merged into one of unknown type.

    Every use looks at every assignment, so without a limit the time grows with their square.
    Declarations and further definitions are kept, because a rename needs them.
    """
    kept = slots[:_MOST_BINDINGS]
    defined = {(slot.path, slot.binding.definition) for slot in kept}
    for path, binding in (slot[:2] for slot in slots[_MOST_BINDINGS:]):
        is_repeated = (path, binding.definition) in defined and not binding.flags & f.DECLARED
        defined.add((path, binding.definition))
        unknown = Binding(f.UNKNOWN, binding.definition, binding.flags & f.STATIC)
        kept.append(Slot(path, unknown if is_repeated else binding))
    return list(dict.fromkeys(kept)) if len(kept) > _MOST_BINDINGS else kept


def _nearby(rows: list[tuple[Any, ...]], offset: int) -> list[tuple[Any, ...]]:
    """Of very many, only the first and the latest count. The others may be anything."""
    if len(rows) <= _MOST_BINDINGS:
        return rows
    stop = max(bisect_right(rows, offset, key=lambda row: Binding(*row).start), _MOST_BINDINGS)
    first = Binding(*rows[0])
    others = first._replace(value=f.UNKNOWN, flags=0, until=0, resumes=0)
    return [first, others, *rows[stop - _MOST_BINDINGS + 1 : stop]]
