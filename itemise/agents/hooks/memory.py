"""The hooks that guard decisions and the agent's memory, print the brief and save handoffs."""

from pathlib import Path

from itemise.agents.hooks.events import HookEvent
from itemise.core.strings import harmless
from itemise.core.text import decode
from itemise.workspace import files
from itemise.workspace.project import project_top, targets_inside

_MOST_NAMED = 5
_MOST_CHARACTERS = 800


def guard_decisions(event: HookEvent) -> str | None:
    from itemise.analysis.source import read_sidecar_bytes, read_source

    for target in targets_inside(event.paths[:1]):
        is_sidecar = Path(event.paths[0]).resolve() == target.sidecar
        stored = (read_sidecar_bytes(target) or b"").replace(b"\0", b"").lower()
        if not (is_sidecar or b"decision on " in stored):
            continue
        from itemise.memory.notes.decision_guard import decisions_altered, decisions_touched

        if is_sidecar:
            proposed = event.proposed(_content(target.sidecar))
            touched = [] if proposed is None else decisions_altered(target, proposed)
            heading = "This edit adds, removes or rewords a decision."
        else:
            source = read_source(target)
            proposed = event.proposed("".join(f"{line}\n" for line in source.text.lines))
            touched = [] if proposed is None else decisions_touched(source, proposed)
            heading = "This edit touches code that has an accepted decision."
        if touched:
            return event.ask(_listed(heading, [located.line for located in touched]))
    return None


def guard_memory(event: HookEvent) -> str | None:
    from itemise.memory.lint.added import added_faults

    before = _content(Path(event.paths[0]).resolve())
    after = event.proposed(before)
    if after is None or not (faults := added_faults(before, after)):
        return None
    heading = (
        "Memory is for what stays true, and this write adds lines that will not. "
        "`itemise handoff` keeps task state, and `itemise note add` pins a fact to code."
    )
    return event.deny(_listed(heading, [f"line {f.line}: {f.code}: {f.message}" for f in faults]))


def _content(path: Path) -> str:
    return "".join(f"{line}\n" for line in decode(files.read(path) or b"").lines)


def _listed(heading: str, lines: list[str]) -> str:
    named = [line[:_MOST_CHARACTERS] + "..." * (len(line) > _MOST_CHARACTERS) for line in lines]
    more = [f"and {len(lines) - _MOST_NAMED} more"] * (len(lines) > _MOST_NAMED)
    return harmless("\n".join([heading, *named[:_MOST_NAMED], *more]))


def at_start(event: HookEvent) -> str | None:
    from itemise.memory.handoff.brief import brief
    from itemise.memory.handoff.page import note_start_of_work

    note_start_of_work(project_top())
    text = brief(project_top())
    return event.context(harmless(text)) if text else None


def save_observed() -> None:
    from itemise.memory.handoff.page import save
    from itemise.workspace.git import repository_of
    from itemise.workspace.git_state import reason_to_wait

    # A changed file would stop a rebase from going on.
    if not reason_to_wait(repository_of(project_top())):
        save(project_top(), {})
