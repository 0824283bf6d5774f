"""The `find` command."""

import os
import re
import sys
from typing import Any

import click

from itemise.commands import terminal
from itemise.core.errors import UsageError
from itemise.operations.find import find
from itemise.reports.find import found_json, found_lines

_OPTION = re.compile(r"-[nj]?\d+|--?[A-Za-z][\w-]*(=\S*)?")


class _DashesAreText(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """A question such as "--force skips the prompt" is no option: a space hides its dash."""
        end = args.index("--") if "--" in args else len(args)
        hidden = [f" {a}" if a[:1] == "-" and not _OPTION.fullmatch(a) else a for a in args[:end]]
        return super().parse_args(ctx, [*hidden, *args[end:]])


@click.command("find", cls=_DashesAreText)
@click.argument("words")
@terminal.paths_argument
@terminal.limit_option(10, "Print at most N results.")
@terminal.cache_option
@terminal.jobs_option
@terminal.json_option
@terminal.verbose_option
def command(
    words: str, paths: tuple[str, ...], no_cache: bool, as_json: bool, verbose: bool, **options: Any
) -> None:
    """Print the sections that best match a question or a name.

    It works on files that were never itemised. Give an address that it prints to `itemise show`.

    \b
      itemise find "where the log file next rotates"
      itemise find computeRollover src/
    """
    for path in paths:
        if path.isalnum() and not os.path.lexists(path):
            raise UsageError(f"{path}: no such file or folder; put several words in quotes")
    with terminal.progress_bar("Indexing") as progress:
        found = find(words, paths or ".", cache=not no_cache, progress=progress, **options)
    terminal.out([found_json(found)] if as_json else found_lines(found))
    terminal.say_left_out(found.refused, found.skipped, verbose=verbose)
    if found.searched and not found.results:
        terminal.say("no section contains any of those words")
    elif not found.searched and not found.refused:
        terminal.say("no files in a supported language; -v says what was skipped")
    sys.exit(1 if found.refused else 0)
