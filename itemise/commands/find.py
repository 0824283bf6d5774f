"""The `find` command."""

from typing import Any

import click

from itemise.commands import terminal
from itemise.commands.answers import print_found
from itemise.commands.question import DashesAreText


@click.command("find", cls=DashesAreText)
@click.argument("words")
@terminal.paths_argument
@terminal.limit_option(10, "Print at most N results.")
@terminal.cache_option
@terminal.jobs_option
@terminal.json_option
@terminal.verbose_option
def command(words: str, paths: tuple[str, ...], no_cache: bool, **options: Any) -> None:
    """Print the sections that best match a question, a name or a bug report.

    WORDS may be a whole issue, a traceback or a log line, and `-` reads them from standard input.
    It works on files that were never itemised. Give an address that it prints to `itemise show`.

    \b
      itemise find "where the log file next rotates"
      itemise find computeRollover src/
      pytest -x | itemise find -
    """
    print_found(words, paths, cache=not no_cache, **options)
