"""Options and output that the commands share."""

import sys
from collections import Counter
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from itemise.core.results import Report
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from itemise.commands.process import out as out
from itemise.commands.process import say as say

if TYPE_CHECKING:
    from itemise.core.show_results import Message


def _default_jobs(_context: click.Context, _option: click.Parameter, jobs: int | None) -> int:
    from itemise.workspace.workers import cores

    return jobs or cores()


paths_argument = click.argument("paths", nargs=-1, type=click.Path(), metavar="[PATH]...")
jobs_option = click.option(
    "-j",
    "--jobs",
    type=click.IntRange(min=1),
    metavar="N",
    callback=_default_jobs,
    help="Processes to use. [default: one per core]",
)
verbose_option = click.option("-v", "--verbose", is_flag=True, help="Say why files were skipped.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
as_walked_option = click.option(
    "--as-walked", is_flag=True, help="Take a named file only if a folder walk would."
)
no_cache_option = click.option("--no-cache", is_flag=True, expose_value=False, hidden=True)
cache_option = click.option(
    "--no-cache", is_flag=True, help="Neither read nor write the cache. The result is the same."
)
dry_run_option = click.option("--dry-run", is_flag=True, help="Print a diff and write nothing.")


def say_left_out(
    refused: "Iterable[Message]", skipped: "Iterable[Message]", *, verbose: bool
) -> None:
    for message in skipped if verbose else ():
        say(f"{message}; skipped")
    for message in refused:
        say(message)


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    # No refresh thread: workers are forked while the bar is up.
    bar = Progress(
        *Progress.get_default_columns()[:2],
        MofNCompleteColumn(),
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
    )
    with bar:
        task = bar.add_task(title, total=None)

        def advance(done: int, total: int) -> None:
            bar.update(task, completed=done, total=total, refresh=done % (total // 200 + 1) == 0)

        yield advance


def finish_writing(report: "Report", verb: str, as_json: bool, verbose: bool) -> None:
    from itemise.core.strings import count
    from itemise.reports.json import report_json
    from itemise.reports.text import report_summary
    from itemise.workspace.write_guards import is_guard_reason

    held: Counter[str] = Counter()
    for file in report.files:
        if not as_json:
            sys.stdout.write(file.diff)
            out(f"{file.path}#{old} → {new}" for old, new in file.renumbered)
        for message in file.messages:
            if file.status != "skipped":
                say(message)
            elif verbose:
                say(f"{message}; skipped")
            elif is_guard_reason(message.text):
                held[message.text] += 1
    for reason, files in held.items():
        say(f"{count(files, 'file')} skipped: {reason}")
    if as_json:
        out([report_json(report)])
    say(report_summary(report, verb, verbose=verbose))
    sys.exit(0 if report.ok else 1)
