"""The definitions that an edit removed, renamed or gave other parameters, and what that leaves."""

import re
from typing import NamedTuple

from itemise.operations.project_graph import ProjectGraph
from itemise.references.graph import Graph
from itemise.references.model import CALL, OVERRIDE, Symbol

_CALLABLE = ("function", "method")


class ChangedDefinition(NamedTuple):
    old: Symbol
    new: Symbol | None  # None if it is gone

    @property
    def keeps_name(self) -> bool:
        return self.new is not None and self.new[:2] == self.old[:2]


class AffectedUse(NamedTuple):
    path: str
    line: int
    holder: str
    sure: bool
    kind: str


def changed_definitions(old: list[Symbol], new: list[Symbol]) -> list[ChangedDefinition]:
    """From the definitions of one file in two versions. What went with its class is left out."""
    old_names, new_names = {symbol[:2] for symbol in old}, {symbol[:2] for symbol in new}
    gone = {symbol.name: symbol for symbol in old if symbol[:2] not in new_names}
    come = {symbol.name: symbol for symbol in new if symbol[:2] not in old_names}
    changed = []
    for symbol in (symbol for symbol in gone.values() if _owner(symbol) not in gone):
        lost = [other for other in gone.values() if _is_alike(other, symbol)]
        heirs = [other for other in come.values() if _is_alike(other, symbol)]
        # As many came as went, with the same parameters, so they are taken to be in the same order.
        heir = heirs[lost.index(symbol)] if len(heirs) == len(lost) else None
        changed.append(ChangedDefinition(symbol, come.get(symbol.name, heir)))
    signatures = {(symbol.name, _bare(symbol.signature)) for symbol in new}
    named = {symbol[:2]: symbol for symbol in new}
    for symbol in (symbol for symbol in old if symbol.kind in _CALLABLE and symbol[:2] in named):
        if (symbol.name, _bare(symbol.signature)) not in signatures:
            changed.append(ChangedDefinition(symbol, named[symbol[:2]]))
    return changed


def _owner(symbol: Symbol) -> str:
    return symbol.name.rpartition(".")[0]


def _is_alike(one: Symbol, other: Symbol) -> bool:
    is_sibling = (_owner(one), one.kind) == (_owner(other), other.kind)
    return is_sibling and _bare(one.signature) == _bare(other.signature)


def _bare(signature: str) -> str:
    """Without what a formatter may change."""
    return re.sub(r"\s+|,\s*(?=[)\]}])", "", signature).replace("'", '"')


def affected_uses(
    change: ChangedDefinition, project: ProjectGraph, before: Graph
) -> list[AffectedUse]:
    """The uses of a name that is lost, or the calls of a new signature; and the overrides."""
    graph, (old, new) = project.graph, change
    if new and change.keeps_name:
        calls = [edge for edge in project.edges_reaching(new) if edge.kind == CALL]
        found = [(e.path, e.line, e.holder, e.sure, e.kind) for e in calls]
        overrides = [] if graph.is_constructor(new) else graph.overrides(new)
    else:
        found = [(u.path, u.line, u.holder, u.sure, u.kind) for u in graph.left_behind(old, before)]
        former = {symbol[:2] for symbol in before.overrides(old)} if new else set()
        overrides = [symbol for symbol in graph.named(old.word) if symbol[:2] in former]
    found += [(symbol.path, symbol.line, symbol, True, OVERRIDE) for symbol in overrides]
    return [
        AffectedUse(path, line, holder.name if holder else "", is_sure, kind)
        for path, line, holder, is_sure, kind in found
    ]
