"""The `context` command."""

from typing import Any

import click

from itemise.commands import terminal
from itemise.commands.answers import print_context
from itemise.commands.question import DashesAreText
from itemise.operations.context import LEAST_BUDGET


@click.command("context", cls=DashesAreText)
@click.argument("request")
@terminal.paths_argument
@terminal.budget_option(16_000, LEAST_BUDGET)
@terminal.cache_option
@terminal.jobs_option
@terminal.json_option
@terminal.verbose_option
def command(request: str, paths: tuple[str, ...], no_cache: bool, **options: Any) -> None:
    """Print the code that a task or a bug report is about.

    It also names the code's callers, callees and tests, and prints its notes. REQUEST may hold
    addresses, a whole issue or a traceback, and `-` reads it from standard input.

    \b
      itemise context "a withdrawal of zero is accepted"
      itemise context - src/ < issue.md
    """
    print_context(request, paths, cache=not no_cache, **options)
