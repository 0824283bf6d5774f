"""The commands that read sections: `list` and `show`."""

import sys
from functools import partial
from typing import TYPE_CHECKING

import click

from itemise.commands import _terminal as terminal

if TYPE_CHECKING:
    from itemise._walk import Target

_paths = click.argument("paths", nargs=-1, type=click.Path(), metavar="[PATH]...")


@click.command("list")
@_paths
@click.option("--depth", type=click.IntRange(min=1), metavar="N", help="Go no deeper than this.")
@click.option("--full", is_flag=True, help="Print signatures and whole descriptions.")
@terminal.jobs_option
@terminal.json_option
@terminal.no_cache_option
@terminal.verbose_option
def list_command(
    paths: tuple[str, ...], depth: int | None, full: bool, jobs: int, as_json: bool, verbose: bool
) -> None:
    """Print each section's number, lines and description.

    It works on files that were never itemised.
    """
    from itemise._walk import walk
    from itemise.operations._list import map_indexes
    from itemise.sidecars._dates import today

    today()  # a wrong SOURCE_DATE_EPOCH is the fault of no one file
    found = walk(paths or ".")
    # Each worker renders its files, so that only text comes back and is kept.
    job = partial(_listed, depth=depth, full=full, as_json=as_json, alone=len(found.targets) == 1)
    with terminal.progress_bar("Reading") as progress:
        texts = map_indexes(found, job, jobs, progress)
    if as_json:
        from itemise.reports._json import listing_json

        terminal.out([listing_json(texts)])
    else:
        terminal.out(filter(None, texts))
    terminal.say_left_out(found.refused, found.skipped, verbose=verbose)
    if not texts and not found.refused:
        terminal.say("no files in a supported language; -v says what was skipped")
    sys.exit(1 if found.refused else 0)


def _listed(
    target: "Target", *, depth: int | None, full: bool, as_json: bool, alone: bool
) -> str | None:
    from itemise.operations._list import index_file
    from itemise.reports._json import file_json
    from itemise.reports._text import file_lines
    from itemise.sidecars._dates import today

    index = index_file(target, depth=depth, day=today(), brief=not as_json)
    if index is None:
        return None
    if as_json:
        return file_json(index)
    return "\n".join(file_lines(index, full=full)) if index.sections or alone else ""


@click.command()
@click.argument("addresses", nargs=-1, required=True, metavar="ADDRESS...")
@click.option(
    "--context", type=click.IntRange(min=0), default=0, metavar="N", help="Lines round it."
)
@terminal.json_option
@terminal.cache_option
def show(addresses: tuple[str, ...], context: int, as_json: bool, no_cache: bool) -> None:
    """Print sections, with what they call and what calls them.

    An address is path#2.1 or `path 2.1`. A name (Decimal.quantize) or a line (L120) may stand
    for the number.
    """
    from itemise.commands._excerpts import print_excerpts

    print_excerpts(addresses, context, as_json=as_json, cache=not no_cache)
