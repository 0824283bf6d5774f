"""The `map` command."""

from typing import Any

import click

from itemise.commands import terminal
from itemise.operations.map import LEAST_BUDGET, project_map
from itemise.reports.map import map_json, map_lines


@click.command("map")
@terminal.paths_argument
@terminal.budget_option(8000, LEAST_BUDGET)
@terminal.cache_option
@terminal.jobs_option
@terminal.json_option
@terminal.verbose_option
def command(
    paths: tuple[str, ...], no_cache: bool, as_json: bool, verbose: bool, **options: Any
) -> None:
    """Print the folders, the files and their most used definitions.

    It works on files that were never itemised, and says what it left out.
    """
    with terminal.progress_bar("Reading") as progress:
        found = project_map(paths or ".", cache=not no_cache, progress=progress, **options)
    terminal.out([map_json(found)] if as_json else map_lines(found))
    terminal.say_unparsed(found.unparsed, verbose=verbose)
