"""The `list` command."""

import sys
from functools import partial

import click

from itemise.commands import terminal
from itemise.core.dates import today
from itemise.core.show_results import Message
from itemise.operations.list import index_file, map_indexes
from itemise.reports.json import file_json, listing_json
from itemise.reports.text import file_lines
from itemise.workspace.walk import Target, walk


@click.command("list")
@terminal.paths_argument
@click.option("--depth", type=click.IntRange(min=1), metavar="N", help="Print only N levels.")
@click.option("--full", is_flag=True, help="Print signatures and whole descriptions.")
@terminal.jobs_option
@terminal.json_option
@terminal.no_cache_option
@terminal.verbose_option
def command(
    paths: tuple[str, ...], depth: int | None, full: bool, jobs: int, as_json: bool, verbose: bool
) -> None:
    """Print each section's number, lines and description.

    It works on files that were never itemised.
    """
    today()  # a wrong SOURCE_DATE_EPOCH is the fault of no one file
    found = walk(paths or ".", reading=True)
    # Each worker renders its files, so that only text comes back and is kept.
    job = partial(_listed, depth=depth, full=full, as_json=as_json, alone=len(found.targets) == 1)
    with terminal.progress_bar("Reading") as progress:
        listed = map_indexes(found, job, jobs, progress)
    texts = [text for text, _ in listed]
    if as_json:
        terminal.out([listing_json(texts)])
    else:
        terminal.out(filter(None, texts))
    for notice in (notice for _, notices in listed for notice in notices):
        terminal.say(notice)
    terminal.say_left_out(found.refused, found.skipped, verbose=verbose)
    if not texts and not found.refused:
        terminal.say("no files in a supported language; -v says what was skipped")
    sys.exit(1 if found.refused else 0)


def _listed(
    target: Target, *, depth: int | None, full: bool, as_json: bool, alone: bool
) -> tuple[str, tuple[Message, ...]] | None:
    index = index_file(target, depth=depth, day=today(), brief=not as_json)
    if index is None:
        return None
    if as_json:
        return file_json(index), index._notices
    lines = file_lines(index, full=full) if index.sections or alone else ()
    return "\n".join(lines), index._notices
