"""The `map` command."""

from typing import Any

import click

from itemise.commands import terminal
from itemise.commands.answers import print_map
from itemise.operations.map import LEAST_BUDGET


@click.command("map")
@terminal.paths_argument
@terminal.budget_option(8000, LEAST_BUDGET)
@terminal.cache_option
@terminal.jobs_option
@terminal.json_option
@terminal.verbose_option
def command(paths: tuple[str, ...], no_cache: bool, **options: Any) -> None:
    """Print the folders, the files and their most used definitions.

    It works on files that were never itemised, and says what it left out.
    """
    print_map(paths, cache=not no_cache, **options)
