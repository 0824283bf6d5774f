"""`init --agent`: the changes that set clients up in a project, or undo that."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from itemise.agents.setup.clients import Client, clients, memory_edits
from itemise.agents.setup.config_edits import ConfigEdit
from itemise.core.errors import RefusedError
from itemise.workspace import files
from itemise.workspace.files import FileWrite
from itemise.workspace.walk import display, resolved

_OTHER_PLACES = {"CLAUDE.md": ".claude/CLAUDE.md", ".clinerules": ".clinerules"}


@dataclass(slots=True)
class Setup:
    changes: dict[Path, FileWrite] = field(default_factory=dict)
    refused: list[str] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)


def plan_setup(top: Path, names: Sequence[str], *, mcp: bool, memory: bool, remove: bool) -> Setup:
    setup, known = Setup(), {name: _fitted(client, top) for name, client in clients().items()}
    others = [c for name, c in known.items() if name not in names and _is_set_up(c, top)]
    shared = {_path_of(p, top) for c in others for p in (c.instructions, *c.servers) if remove}
    for client in map(known.__getitem__, names):
        edits = [client.instructions, *client.extras, *(client.servers if mcp or remove else ())]
        edits += memory_edits(client) if memory or remove else ()
        for edit in reversed(edits) if remove else edits:
            path = _path_of(edit, top)
            if path in shared and edit in (client.instructions, *client.servers):
                continue
            try:
                old = setup.changes.get(path) or FileWrite(path, *[files.read_to_edit(path)] * 2)
                after = edit.removed(old.after) if remove else edit.added(old.after)
                files.require_writable([change := replace(old, after=after)])
                setup.changes[path] = change
            except RefusedError as error:
                cause = error.cause.removeprefix(f"{path.name} ")
                setup.refused.append(f"{display(path)}: left alone, as it {cause}")
        if not remove:
            setup.advice += filter(None, (client.advice, client.server_advice * mcp))
    setup.refused = list(dict.fromkeys(setup.refused))
    return setup


def _fitted(client: Client, top: Path) -> Client:
    """Where a project keeps its instructions in the client's other place, ours go there too."""
    name = client.instructions.name
    other = _OTHER_PLACES.get(name.partition("/")[0])
    if other and (top / other).is_file() and not (top / name).exists():
        return replace(client, instructions=replace(client.instructions, name=other))
    return client


def _path_of(edit: ConfigEdit, top: Path) -> Path:
    """CLAUDE.md is often a link to AGENTS.md. Any other link is refused when it is read."""
    path = top / edit.name
    real = resolved(path)
    return real if path.suffix == real.suffix == ".md" and real.is_relative_to(top) else path


def _is_set_up(client: Client, top: Path) -> bool:
    """Its hooks tell more than its instructions, which a link may share with another client."""
    edit = (*client.extras, client.instructions)[0]
    try:
        data = files.read_to_edit(_path_of(edit, top))
        return edit.removed(data) != data
    except RefusedError:
        return False
