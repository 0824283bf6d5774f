"""The `list` command."""

import sys
from typing import Any

import click

from itemise.commands import terminal
from itemise.core.results import FileIndex
from itemise.core.show_results import Message
from itemise.operations.list import each_listed
from itemise.reports.json import file_json, listing_json
from itemise.reports.text import file_lines


@click.command("list")
@terminal.paths_argument
@click.option("--depth", type=click.IntRange(min=1), metavar="N", help="Print only N levels.")
@click.option("--full", is_flag=True, help="Print signatures and whole descriptions.")
@terminal.jobs_option
@terminal.json_option
@terminal.cache_option
@terminal.verbose_option
def command(
    paths: tuple[str, ...], full: bool, as_json: bool, no_cache: bool, verbose: bool, **options: Any
) -> None:
    """Print each section's number, lines and description.

    It works on files that were never itemised.
    """

    def rendered(file: FileIndex) -> tuple[str, bool, tuple[Message, ...]]:
        text = file_json(file) if as_json else "\n".join(file_lines(file, full=full))
        return text, bool(file.sections), file._notices

    with terminal.progress_bar("Reading") as progress:
        options |= {"cache": not no_cache, "progress": progress, "wants_calls": as_json}
        listed, found = each_listed(paths or ".", rendered, **options)
    if as_json:
        terminal.out([listing_json([text for text, _, _ in listed])])
    else:
        terminal.out(text for text, is_full, _ in listed if is_full or len(found.paths) == 1)
    for notice in (notice for _, _, notices in listed for notice in notices):
        terminal.say(notice)
    terminal.say_left_out(found.refused, found.skipped() if verbose else (), verbose=verbose)
    if not listed and not found.refused:
        terminal.say("no files in a supported language; -v says what was skipped")
    sys.exit(1 if found.refused else 0)
