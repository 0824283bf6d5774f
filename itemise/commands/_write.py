"""The commands that write source: `update` and `strip`."""

import sys
from collections import Counter
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

import click

from itemise.commands import _terminal as terminal

if TYPE_CHECKING:
    from itemise._results import Report

_paths = click.argument("paths", nargs=-1, required=True, type=click.Path(), metavar="PATH...")


@click.command()
@_paths
@terminal.dry_run_option
@click.option("--markers/--no-markers", default=None, help="Write markers, or sidecars alone.")
@click.option("--renumber", is_flag=True, help="Number afresh in source order; print old → new.")
@click.option("--prune", is_flag=True, help="Drop the descriptions that were set aside.")
@click.option("--adopt", is_flag=True, help="Take unclosed numbered comments as markers.")
@click.option("--skip-dirty", is_flag=True, help="Leave files that have uncommitted changes.")
@terminal.as_walked_option
@terminal.cache_option
@terminal.jobs_option
@terminal.json_option
@terminal.verbose_option
def update(
    paths: tuple[str, ...],
    dry_run: bool,
    markers: bool | None,
    renumber: bool,
    prune: bool,
    adopt: bool,
    skip_dirty: bool,
    as_walked: bool,
    no_cache: bool,
    jobs: int,
    as_json: bool,
    verbose: bool,
) -> None:
    """Insert or refresh markers and sidecars.

    A named file is always processed. A folder is walked for files of min-lines (200) or more.
    """
    from itemise.operations._update import update

    with _scope_kept(renumber and not dry_run), terminal.progress_bar("Itemising") as progress:
        report = update(
            paths,
            dry_run=dry_run,
            markers=markers,
            renumber=renumber,
            prune=prune,
            adopt=adopt,
            skip_dirty=skip_dirty,
            as_walked=as_walked,
            cache=not no_cache,
            jobs=jobs,
            progress=progress,
        )
    _finish(report, "would be updated" if dry_run else "updated", as_json, verbose)


def _scope_kept(renumbers: bool) -> AbstractContextManager[None]:
    if not renumbers:
        return nullcontext()
    from itemise._project import project_top
    from itemise.memory._scope_upkeep import scope_kept

    return scope_kept(project_top())


@click.command()
@_paths
@click.option("--force", is_flag=True, help="Also remove sidecars that hold written text.")
@terminal.dry_run_option
@terminal.jobs_option
@terminal.json_option
@terminal.verbose_option
def strip(
    paths: tuple[str, ...], force: bool, dry_run: bool, jobs: int, as_json: bool, verbose: bool
) -> None:
    """Remove markers and sidecars, giving back the original bytes."""
    from itemise.operations._strip import strip

    with terminal.progress_bar("Stripping") as progress:
        report = strip(paths, force=force, dry_run=dry_run, jobs=jobs, progress=progress)
    _finish(report, "would be stripped" if dry_run else "stripped", as_json, verbose)


def _finish(report: "Report", verb: str, as_json: bool, verbose: bool) -> None:
    from itemise._guards import is_guard_reason
    from itemise.reports._json import report_json
    from itemise.reports._text import count, report_summary

    held: Counter[str] = Counter()
    for file in report.files:
        if not as_json:
            sys.stdout.write(file.diff)
            terminal.out(f"{file.path}#{old} → {new}" for old, new in file.renumbered)
        for message in file.messages:
            if file.status != "skipped":
                terminal.say(message)
            elif verbose:
                terminal.say(f"{message}; skipped")
            elif is_guard_reason(message.text):
                held[message.text] += 1
    for reason, files in held.items():
        terminal.say(f"{count(files, 'file')} skipped: {reason}")
    if as_json:
        terminal.out([report_json(report)])
    terminal.say(report_summary(report, verb, verbose=verbose))
    sys.exit(0 if report.ok else 1)
