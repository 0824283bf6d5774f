"""The `refs` command."""

from typing import Any

import click

from itemise.analysis.addresses import join_words
from itemise.commands import terminal
from itemise.operations.refs import refs
from itemise.reports.refs import uses_json, uses_lines, uses_summary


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
def command(words: tuple[str, ...], no_cache: bool, as_json: bool, **options: Any) -> None:
    """Print every use of a definition, in any file.

    It is complete enough for a rename: a use of the name that cannot be ruled out, such as one in a
    string or a document, is printed as unsure. It works on files that were never itemised.

    \b
      itemise refs Account.withdraw
      itemise refs src/bank.py#2.1 --tests
    """
    with terminal.progress_bar("Reading") as progress:
        uses = refs(join_words(words), cache=not no_cache, progress=progress, **options)
    terminal.out([uses_json(uses)] if as_json else uses_lines(uses))
    for line in uses_summary(uses, tests=options["tests"]):
        terminal.say(line)
