"""The `diff` command."""

import os
import shlex
import sys

import click

from itemise.commands import terminal
from itemise.core.errors import UsageError
from itemise.core.results import Diff
from itemise.core.strings import count
from itemise.operations.changed_files import comparison_for, require_known
from itemise.reports.json import diff_json
from itemise.reports.markdown import diff_markdown
from itemise.reports.text import change_lines, diff_summary, skipped_lines


@click.command("diff")
@click.argument("words", nargs=-1, metavar="[REV|A..B|A...B] [PATH]...")
@click.option("-p", "--patch", is_flag=True, help="Print the changed lines under their section.")
@click.option("--format", "style", type=click.Choice(["text", "markdown", "json"]), default="text")
@click.option("--json", "as_json", is_flag=True, help="The same as --format json.")
@click.option("--scope", is_flag=True, help="Print changes outside the scope; exit 1 if any.")
@terminal.jobs_option
@terminal.cache_option
def command(
    words: tuple[str, ...],
    patch: bool,
    style: str,
    as_json: bool,
    scope: bool,
    jobs: int,
    no_cache: bool,
) -> None:
    """Print the sections that changed since a commit, and their callers.

    REV is HEAD by default. A..B compares two commits, and A...B compares B with their merge base.
    It works on files that were never itemised.
    """
    if not words or _is_path(words[0]):
        words = ("HEAD", *words)
    if scope and patch:
        raise UsageError("--scope does not take --patch; `itemise diff --patch PATH` has the lines")
    if scope:
        found, closing = _outside_scope(words[0], words[1:], jobs)
    else:
        from itemise.operations.diff import diff

        with terminal.progress_bar("Comparing") as progress:
            found = diff(
                words[0], words[1:], patch=patch, cache=not no_cache, jobs=jobs, progress=progress
            )
        closing = [diff_summary(found)]
    if as_json or style == "json":
        terminal.out([diff_json(found)])
    elif style == "markdown":
        terminal.out(diff_markdown(found, closing[-1]))
    else:
        terminal.out(change_lines(found))
    terminal.say_left_out(found.refused)
    for line in (*skipped_lines(found), *closing):
        terminal.say(line)
    sys.exit(1 if found.refused or (scope and found.changes) else 0)


def _is_path(word: str) -> bool:
    if {".", ".."} & set(word.split("/")):  # no name of a commit has such a part
        return True
    if not os.path.lexists(word):
        return False
    try:
        comparison_for(word)
    except UsageError:
        return True
    return False


def _outside_scope(revision: str, paths: tuple[str, ...], jobs: int) -> tuple[Diff, list[str]]:
    """What `diff --scope` found, and what to say after it."""
    from itemise.memory.scope.file import require_scope
    from itemise.memory.scope.violations import violations

    repository, commit, until = comparison = comparison_for(revision)
    if until:
        raise UsageError(f"--scope checks the working tree, so it takes one commit, not {revision}")
    scope = require_scope(repository)
    found = violations(repository, commit, scope, require_known(paths, comparison), jobs)
    closing = []
    if revision == "HEAD" and scope.commit not in ("", commit):
        typed = shlex.join(["itemise", "diff", scope.commit[:10], "--scope"])
        closing.append(f"`{typed}` also checks what was committed since the scope was set")
    if found.changes and scope.proposed:
        closing.append("proposed additions count only after `itemise scope approve`")
    if found.changes:
        return found, [*closing, f"{count(len(found.changes), 'change')} outside the scope"]
    return found, [*closing, "nothing has changed outside the scope"]
