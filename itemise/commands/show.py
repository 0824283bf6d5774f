"""The `show` command."""

import click

from itemise.commands import terminal
from itemise.commands.show_output import print_excerpts


@click.command("show")
@click.argument("addresses", nargs=-1, required=True, metavar="ADDRESS...")
@click.option(
    "--context", type=click.IntRange(min=0), default=0, metavar="N", help="Lines round it."
)
@terminal.json_option
@terminal.cache_option
def command(addresses: tuple[str, ...], context: int, as_json: bool, no_cache: bool) -> None:
    """Print sections, with what they call and what calls them.

    An address is path#2.1 or `path 2.1`. A name (Decimal.quantize) or a line (L120) may stand
    for the number.
    """

    print_excerpts(addresses, context, as_json=as_json, cache=not no_cache)
