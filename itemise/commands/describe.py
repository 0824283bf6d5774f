"""The `describe` command."""

import sys
from typing import BinaryIO

import click

from itemise.analysis.addresses import address_and_text, join_words
from itemise.commands import terminal
from itemise.core.errors import ItemiseError, UsageError
from itemise.core.strings import count
from itemise.operations import describe as operation
from itemise.operations.describe import Edit
from itemise.operations.describe_many import describe_with, read_batch
from itemise.reports.json import dump, pending_json
from itemise.reports.text import pending_lines


@click.command("describe")
@click.argument("words", nargs=-1, metavar="[ADDRESS [TEXT] | PATH...]")
@click.option("--confirm", is_flag=True, help="Mark the descriptions at ADDRESS... as still true.")
@click.option("--pending", is_flag=True, help="List descriptions that are blank or need review.")
@click.option(
    "--from",
    "batch",
    type=click.File("rb"),
    metavar="FILE",
    help="Read lines of ADDRESS, a tab and TEXT, or JSON. '-' is standard input.",
)
@click.option(
    "--with",
    "program",
    metavar="COMMAND",
    help="Send each pending section's code to COMMAND, and store the first line that it prints.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(min=0, min_open=True, max=86400),
    default=60,
    metavar="SECONDS",
    help="How long COMMAND may take for each section. [default: 60]",
)
@terminal.jobs_option
@terminal.json_option
def command(
    words: tuple[str, ...],
    confirm: bool,
    pending: bool,
    batch: BinaryIO | None,
    program: str | None,
    timeout: float,
    jobs: int,
    as_json: bool,
) -> None:
    """Write, confirm or list descriptions. Only sidecars are changed."""
    if confirm + (batch is not None) + (pending or program is not None) > 1:
        raise click.UsageError("Give only one of --confirm, --from, and --pending or --with.")
    errors: list[ItemiseError]
    if pending or program is not None:
        waiting = operation.pending(words or ".", jobs=jobs)
        terminal.say_left_out(waiting.refused)
        if program is None:
            terminal.out([pending_json(waiting)] if as_json else pending_lines(waiting))
            terminal.say(f"{count(sum(len(f.sections) for f in waiting.files), 'row')} pending")
            sys.exit(1 if waiting.refused else 0)
        with terminal.progress_bar("Describing") as progress:
            stored, errors = describe_with(program, waiting, timeout, progress)
        failed = bool(waiting.refused)
    else:
        stored, errors = operation.apply_edits(_edits(words, confirm, batch))
        failed = False
    if batch is None and program is None and errors and isinstance(errors[0], UsageError):
        raise errors[0]
    for error in errors:
        terminal.say(error)
    if as_json:
        terminal.out([dump(described=stored)])
    if stored or not errors:
        verb = "confirmed" if confirm else "written"
        terminal.say(f"{count(len(stored), 'description')} {verb}")
    sys.exit(1 if errors or failed else 0)


def _edits(words: tuple[str, ...], confirm: bool, batch: BinaryIO | None) -> list[Edit]:
    if batch is not None:
        if words:
            raise click.UsageError("--from takes its addresses from the file.")
        return read_batch(batch.read(), batch.name, terminal.say)
    if confirm and words:
        return [Edit(address, None) for address in join_words(words)]
    if not (given := address_and_text(words)):
        raise click.UsageError(
            "Give one ADDRESS and its TEXT in quotes, or --confirm or --pending."
        )
    return [Edit(*given)]
