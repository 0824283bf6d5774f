"""After an edit, and when the agent stops."""

from itemise._guards import Guards
from itemise._model import Placed, format_number
from itemise._walk import Target, walk
from itemise._workers import attempt, cores
from itemise.agents._events import Event
from itemise.agents._project import project_top, targets_inside
from itemise.operations._refresh import Options, refresh
from itemise.operations._source import read_source
from itemise.operations._survey import all_callers
from itemise.operations._update import update_found
from itemise.operations.audit._wording import Wording
from itemise.planning._comparison import ancestors
from itemise.reports._text import harmless
from itemise.sidecars._cells import unescape
from itemise.sidecars._dates import today

_MOST_NAMED = 6
_MOST_CHARACTERS = 2000


def after_edit(event: Event) -> str | None:
    guards = Guards()
    targets = [t for t in targets_inside(event.paths) if t.sidecar.exists()]
    results = (attempt(_refresh_sidecar, t) for t in targets if not guards.disabled(t))
    text = "\n".join(line for result in results if isinstance(result, list) for line in result)
    if len(text) > _MOST_CHARACTERS:
        text = text[:_MOST_CHARACTERS].rpartition("\n")[0] + "\n`itemise diff` has the rest."
    return event.context(harmless(text)) if text else None


def _refresh_sidecar(target: Target) -> list[str]:
    """The source is not written, since the agent would then have to read it again."""
    source = read_source(target)
    if source.sidecar is None or source.sidecar.is_legacy:
        return []
    plan = source.plan_as_it_stands(today())
    refresh(target, Options(today(), markers=False))
    changed = [entry for entry in plan.entries if entry.changed]
    lines, called_by = [], all_callers(plan)
    for section in dict.fromkeys(_function_of(entry.section) for entry in changed):
        if callers := called_by.get(section):
            lines.append(f"{target.shown}#{_name(section)} is called by {_names(callers)}.")
    for row in (entry.row for entry in changed):
        if row.sum and row.sum.review:
            lines.append(
                f"The code of {target.shown}#{format_number(row.number)} has changed since it was "
                f'described as "{unescape(row.cell)[:200]}". '
                f"`{Wording(target).describe(row, '--confirm')}` says that this still holds; "
                "new text in place of --confirm replaces it."
            )
    return lines


def _function_of(section: Placed) -> Placed:
    return next(s for s in (section, *ancestors(section)) if s.span.kind != "step")


def _name(section: Placed) -> str:
    return f"{format_number(section.number)} {section.span.name}"


def _names(sections: list[Placed]) -> str:
    more = f" and {len(sections) - _MOST_NAMED} more" if len(sections) > _MOST_NAMED else ""
    return ", ".join(map(_name, sections[:_MOST_NAMED])) + more


def write_due_markers() -> None:
    found = walk(project_top())
    if not found.orphans:  # else a file with no sidecar may be one that was renamed
        found.targets = [target for target in found.targets if target.sidecar.exists()]
    update_found(found, Options(today(), upkeep=True), jobs=cores(), cache=True)
