"""The `scope` commands."""

import json
import shlex
from dataclasses import asdict

import click

from itemise.commands import terminal
from itemise.core.errors import ItemiseError, UsageError
from itemise.memory.scope.choose import entries_named, propose
from itemise.memory.scope.file import Scope, ScopeEntry, read_scope, require_scope, write_scope
from itemise.refresh.edit_sidecar import typed_line
from itemise.reports.json import section_fields
from itemise.workspace.git import commit_of, repository_of
from itemise.workspace.project import project_top

_places_argument = click.argument("words", nargs=-1, required=True, metavar="ADDRESS|PATH|GLOB...")


@click.group("scope", invoke_without_command=True)
@terminal.json_option
@click.pass_context
def command(context: click.Context, as_json: bool) -> None:
    """Record which code the current work is allowed to change.

    With no command, it prints the scope. `itemise diff --scope` names each change outside it.
    """

    if context.invoked_subcommand:
        return
    record = read_scope(project_top()) or Scope()
    if as_json:
        lists = {"allowed": record.allowed, "proposed": record.proposed}
        terminal.out([json.dumps({key: list(map(asdict, areas)) for key, areas in lists.items()})])
    elif record.allowed or record.proposed:
        _print("allowed", record.allowed)
        _print("proposed", record.proposed)
    else:
        terminal.say("no scope is set")


@command.command()
@click.argument("request")
@terminal.paths_argument
@click.option(
    "-n",
    "--limit",
    type=click.IntRange(min=1),
    default=5,
    metavar="N",
    help="Start from this many sections. [default: 5]",
)
@terminal.json_option
def plan(request: str, paths: tuple[str, ...], limit: int, as_json: bool) -> None:
    """Propose the sections that REQUEST is likely to touch, and their callers.

    It records nothing.
    """

    proposals = propose(request, paths or ".", limit)
    if as_json:
        listed = [
            section_fields(each.place.section)
            | {"path": each.target.shown, "address": each.address, "caller_of": each.calls}
            for each in proposals
        ]
        terminal.out([json.dumps({"sections": listed})])
        return
    for each in proposals:
        line = f"{each.address} {each.place.start}-{each.place.end} {each.place.name}"
        terminal.out([line + f" (calls {each.calls})" * bool(each.calls)])
    typed = shlex.join(["itemise", "scope", "set", *(each.address for each in proposals)])
    terminal.say(
        f"to record it: {typed}" if proposals else "no section contains any of those words"
    )


@command.command("set")
@_places_argument
def set_command(words: tuple[str, ...]) -> None:
    """Record a scope, replacing the current one."""

    top = project_top()
    areas = entries_named(words, top)
    write_scope(top, Scope((repository_of(top) and commit_of(top, "HEAD")) or "", areas))
    _print("allowed", areas)


@command.command()
@_places_argument
@click.option("--why", required=True, metavar="TEXT", help="Why the work needs it.")
def amend(words: tuple[str, ...], why: str) -> None:
    """Propose an addition to the scope. It counts only after `scope approve`."""

    if not typed_line(why):
        raise UsageError("--why is empty")
    top = project_top()
    record = require_scope(top)
    areas = [
        area for area in entries_named(words, top, typed_line(why)) if area not in record.allowed
    ]
    record.proposed = [*(area for area in record.proposed if area not in areas), *areas]
    write_scope(top, record)
    _print("proposed", areas)
    terminal.say("it counts after `itemise scope approve`" if areas else "that is in scope already")


@command.command()
def approve() -> None:
    """Add everything that was proposed to the scope."""

    top = project_top()
    record = require_scope(top)
    if not (areas := record.proposed):
        raise ItemiseError("nothing has been proposed; `itemise scope amend` does that")
    record.allowed, record.proposed = [*record.allowed, *areas], []
    write_scope(top, record)
    _print("allowed", areas)


@command.command()
def clear() -> None:
    """Delete the scope."""

    terminal.say("the scope is cleared" if write_scope(project_top(), None) else "no scope is set")


def _print(state: str, areas: list[ScopeEntry]) -> None:
    top = project_top()
    for area in areas:
        is_missing = area.path and not (top / area.path).exists()
        terminal.out([f"{state:8} {area}" + " (no such file yet)" * bool(is_missing)])
