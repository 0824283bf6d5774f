"""The `refs` command."""

from typing import Any

import click

from itemise.commands import terminal
from itemise.commands.answers import print_uses


@click.command("refs")
@click.argument("words", nargs=-1, required=True, metavar="ADDRESS...")
@click.option(
    "--depth", type=click.IntRange(min=1), metavar="N", help="Follow callers N levels upward."
)
@click.option("--tests", is_flag=True, help="Print only the tests that reach it.")
@click.option("--unresolved", is_flag=True, help="Print the uses of a name that lead nowhere.")
@terminal.cache_option
@terminal.jobs_option
@terminal.json_option
def command(words: tuple[str, ...], no_cache: bool, **options: Any) -> None:
    """Print every use of a definition, in any file.

    It is complete enough for a rename: a use of the name that cannot be ruled out, such as one in a
    string or a document, is printed as unsure. It works on files that were never itemised.

    \b
      itemise refs Account.withdraw
      itemise refs src/bank.py#2.1 --tests
    """
    print_uses(words, cache=not no_cache, **options)
