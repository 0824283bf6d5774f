"""The `init` command."""

import sys

import click

from itemise.commands import _terminal as terminal


@click.command()
@terminal.dry_run_option
def init(dry_run: bool) -> None:
    """Set a project up: settings, and git attributes for sidecars.

    It adds to what is there, and overwrites nothing.
    """
    from itemise import _files
    from itemise._errors import RefusedError, UsageError
    from itemise._walk import display
    from itemise.operations._init import basic_changes, project_top, publishing_warning
    from itemise.operations._writing import diff_lines

    top = project_top()
    try:
        changes = [change for change in basic_changes(top) if change.needed]
        if not dry_run:
            _files.commit(changes)
    except RefusedError as error:
        raise UsageError(f"nothing was set up: {error.cause}") from None
    for change in changes:
        if dry_run:
            sys.stdout.writelines(diff_lines(change))
        else:
            terminal.out(
                [f"{'created' if change.before is None else 'added to'} {display(change.path)}"]
            )
    if warning := publishing_warning(top):
        terminal.say(warning)
    terminal.say("next, run `itemise .`" if changes else "the project is set up already")
