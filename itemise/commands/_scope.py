"""The `scope` commands."""

import json
import shlex
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from itemise._errors import ItemiseError, UsageError
from itemise._project import project_top
from itemise.commands import _terminal as terminal

if TYPE_CHECKING:
    from itemise._results import Diff
    from itemise.memory._scope_file import Area, Record

_places_argument = click.argument("words", nargs=-1, required=True, metavar="ADDRESS|PATH|GLOB...")


@click.group(invoke_without_command=True)
@terminal.json_option
@click.pass_context
def scope(context: click.Context, as_json: bool) -> None:
    """Record what the work in hand may change. Alone, it prints the scope.

    `itemise diff --scope` names each change outside it.
    """
    from itemise.memory._scope_file import Record, read_scope

    if context.invoked_subcommand:
        return
    record = read_scope(project_top()) or Record()
    if as_json:
        lists = {"allowed": record.allowed, "proposed": record.proposed}
        terminal.out([json.dumps({key: list(map(asdict, areas)) for key, areas in lists.items()})])
    elif record.allowed or record.proposed:
        _print("allowed", record.allowed)
        _print("proposed", record.proposed)
    else:
        terminal.say("no scope is set")


@scope.command()
@click.argument("request")
@click.argument("paths", nargs=-1, type=click.Path(), metavar="[PATH]...")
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
    from itemise.memory._scope import propose
    from itemise.reports._json import section_fields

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
    command = shlex.join(["itemise", "scope", "set", *(each.address for each in proposals)])
    terminal.say(f"to record it: {command}" if proposals else "no section holds any of those words")


@scope.command("set")
@_places_argument
def set_command(words: tuple[str, ...]) -> None:
    """Record a scope, in the place of any other."""
    from itemise._git import commit_of, repository_of
    from itemise.memory._scope import areas_named
    from itemise.memory._scope_file import Record, write_scope

    top = project_top()
    areas = areas_named(words, top)
    write_scope(top, Record((repository_of(top) and commit_of(top, "HEAD")) or "", areas))
    _print("allowed", areas)


@scope.command()
@_places_argument
@click.option("--why", required=True, metavar="TEXT", help="Why the work needs it.")
def amend(words: tuple[str, ...], why: str) -> None:
    """Propose more. It counts only after `scope approve`."""
    from itemise.memory._scope import areas_named
    from itemise.memory._scope_file import write_scope
    from itemise.operations._rows import typed_line

    if not typed_line(why):
        raise UsageError("--why is empty")
    top = project_top()
    record = _recorded(top)
    areas = [
        area for area in areas_named(words, top, typed_line(why)) if area not in record.allowed
    ]
    record.proposed = [*(area for area in record.proposed if area not in areas), *areas]
    write_scope(top, record)
    _print("proposed", areas)
    terminal.say("it counts after `itemise scope approve`" if areas else "that is in scope already")


@scope.command()
def approve() -> None:
    """Let all that has been proposed count."""
    from itemise.memory._scope_file import write_scope

    top = project_top()
    record = _recorded(top)
    if not (areas := record.proposed):
        raise ItemiseError("nothing has been proposed; `itemise scope amend` does that")
    record.allowed, record.proposed = [*record.allowed, *areas], []
    write_scope(top, record)
    _print("allowed", areas)


@scope.command()
def clear() -> None:
    """Forget the scope."""
    from itemise.memory._scope_file import write_scope

    terminal.say("the scope is cleared" if write_scope(project_top(), None) else "no scope is set")


def outside_scope(revision: str, paths: tuple[str, ...], jobs: int) -> "tuple[Diff, list[str]]":
    """What `diff --scope` found, and what to say after it."""
    from itemise.memory._strays import strays
    from itemise.operations._diff import repository_and_commit, require_known
    from itemise.reports._text import count

    repository, commit = repository_and_commit(revision)
    record = _recorded(repository)
    found = strays(repository, commit, record, require_known(paths, repository, commit), jobs)
    closing = []
    if revision == "HEAD" and record.commit not in ("", commit):
        command = shlex.join(["itemise", "diff", record.commit[:10], "--scope"])
        closing.append(f"`{command}` also judges what was committed since the scope was set")
    if found.changes and record.proposed:
        closing.append("what has been proposed counts only after `itemise scope approve`")
    if found.changes:
        return found, [*closing, f"{count(len(found.changes), 'change')} outside the scope"]
    return found, [*closing, "nothing has changed outside the scope"]


def _recorded(top: Path) -> "Record":
    from itemise.memory._scope_file import read_scope

    if (record := read_scope(top)) is None:
        raise UsageError("no scope is set; `itemise scope set` records one")
    return record


def _print(state: str, areas: "list[Area]") -> None:
    top = project_top()
    for area in areas:
        is_missing = area.path and not (top / area.path).exists()
        terminal.out([f"{state:8} {area}" + " (no such file yet)" * bool(is_missing)])
