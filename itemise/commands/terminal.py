"""Options and output that the commands share."""

import sys
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click

from itemise.commands.notices import progress_bar as progress_bar
from itemise.commands.notices import say_left_out as say_left_out
from itemise.commands.notices import say_unparsed as say_unparsed
from itemise.commands.process import out as out
from itemise.commands.process import say as say
from itemise.core.message_codes import Code
from itemise.core.strings import count

if TYPE_CHECKING:  # `show` is spared the time that these classes take to define
    from itemise.core.results import Report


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
    help="Use N processes. [default: one per core]",
)
verbose_option = click.option("-v", "--verbose", is_flag=True, help="Say why files were skipped.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
as_walked_option = click.option(
    "--as-walked", is_flag=True, help="Skip named files that a folder walk would skip."
)
no_cache_option = click.option("--no-cache", is_flag=True, expose_value=False, hidden=True)
cache_option = click.option(
    "--no-cache", is_flag=True, help="Neither read nor write the cache. The result is the same."
)
dry_run_option = click.option("--dry-run", is_flag=True, help="Print a diff and write nothing.")


def limit_option(default: int, purpose: str) -> Callable[[Callable[..., None]], Any]:
    text, positive = f"{purpose} [default: {default}]", click.IntRange(min=1)
    return click.option("-n", "--limit", type=positive, default=default, metavar="N", help=text)


def budget_option(default: int, least: int) -> Callable[[Callable[..., None]], Any]:
    text, enough = f"Print no more than this. [default: {default}]", click.IntRange(min=least)
    return click.option("--budget", type=enough, default=default, metavar="BYTES", help=text)


def say_untracked(paths: Sequence[str]) -> bool:
    """For the pre-commit hooks: whether a sidecar would be left out of the commit."""
    from itemise.operations.untracked_sidecars import untracked_sidecars

    say_left_out(messages := untracked_sidecars(paths))
    return bool(messages)


def finish_writing(
    report: "Report",
    verb: str,
    as_json: bool,
    verbose: bool,
    *,
    failed: bool = False,
    advice: str | None = None,
) -> None:
    from itemise.reports.json import report_json
    from itemise.reports.text import report_summary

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
            elif message._code is Code.GUARDED:  # the user asked for a write, and got none
                held[message.text] += 1
    for reason, files in held.items():
        say(f"{count(files, 'file')} skipped: {reason}")
    if as_json:
        out([report_json(report)])
    if advice:
        say(advice)
    say(report_summary(report, verb, verbose=verbose))
    sys.exit(0 if report.ok and not failed else 1)
