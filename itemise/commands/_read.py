"""The commands that read sections: `list` and `show`."""

import sys

import click

from itemise.commands import _terminal as terminal

_paths = click.argument("paths", nargs=-1, type=click.Path(), metavar="[PATH]...")


@click.command("list")
@_paths
@click.option("--depth", type=click.IntRange(min=1), metavar="N", help="Go no deeper than this.")
@click.option("--full", is_flag=True, help="Print signatures and whole descriptions.")
@terminal.jobs_option
@terminal.json_option
@terminal.verbose_option
def list_command(
    paths: tuple[str, ...], depth: int | None, full: bool, jobs: int, as_json: bool, verbose: bool
) -> None:
    """Print each section's number, lines and description.

    It works on files that were never itemised.
    """
    from itemise.operations._list import list_sections
    from itemise.reports._json import listing_json
    from itemise.reports._text import listing_lines

    with terminal.progress_bar("Reading") as progress:
        listing = list_sections(paths or ".", depth=depth, jobs=jobs, progress=progress)
    terminal.out([listing_json(listing)] if as_json else listing_lines(listing, full=full))
    terminal.say_left_out(listing.refused, listing.skipped, verbose=verbose)
    if not listing.files and not listing.refused:
        terminal.say("no files in a supported language; -v says what was skipped")
    sys.exit(1 if listing.refused else 0)


@click.command()
@click.argument("addresses", nargs=-1, required=True, metavar="ADDRESS...")
@click.option(
    "--context", type=click.IntRange(min=0), default=0, metavar="N", help="Lines round it."
)
@terminal.json_option
def show(addresses: tuple[str, ...], context: int, as_json: bool) -> None:
    """Print sections, with what they call and what calls them.

    An address is path#2.1 or `path 2.1`. A name (Decimal.quantize) or a line (L120) may stand
    for the number.
    """
    from itemise._errors import AddressError
    from itemise._results import Excerpt
    from itemise.operations._addresses import join_words
    from itemise.operations._show import Reader
    from itemise.reports._json import excerpts_json
    from itemise.reports._text import excerpt_heading

    reader, status = Reader(), 0
    excerpts: list[Excerpt] = []
    for address in join_words(addresses):
        try:
            excerpts += reader.show(address, context)
        except AddressError as error:
            terminal.say(error)
            status = 1
    if as_json:
        terminal.out([excerpts_json(excerpts)])
    for index, shown in enumerate(() if as_json else excerpts):
        terminal.out([*[""] * bool(index), excerpt_heading(shown), ""])
        if sys.stdout.isatty():
            terminal.out([shown.text.removesuffix("\n")])
        else:
            sys.stdout.write(shown.text)
    sys.exit(status)
