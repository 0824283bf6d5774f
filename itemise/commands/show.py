"""The `show` command."""

import click

from itemise.commands import terminal
from itemise.commands.answers import print_excerpts


@click.command("show")
@click.argument("addresses", nargs=-1, required=True, metavar="ADDRESS...")
@click.option(
    "--context", type=click.IntRange(min=0), default=0, metavar="N", help="Add N nearby lines."
)
@click.option(
    "--budget",
    type=click.IntRange(min=1),
    metavar="BYTES",
    help="Fold a long section to its outline, to print no more than this.",
)
@terminal.json_option
@terminal.cache_option
def command(
    addresses: tuple[str, ...], context: int, budget: int | None, as_json: bool, no_cache: bool
) -> None:
    """Print sections, with what they call and what calls them.

    An address is path#2.1 or `path 2.1`. Instead of the number, you can give a name
    (Decimal.quantize) or a line (L120).
    """
    print_excerpts(addresses, context, budget, as_json=as_json, cache=not no_cache)
