"""The `update` command."""

from typing import Any

import click

from itemise.api import update
from itemise.commands import terminal
from itemise.reports.text import first_run_line


@click.command("update")
@click.argument("paths", nargs=-1, required=True, type=click.Path(), metavar="PATH...")
@terminal.dry_run_option
@click.option("--markers/--no-markers", default=None, help="Write markers, or only sidecars.")
@click.option("--remove-markers", is_flag=True, help="Take markers out, but keep the sidecars.")
@click.option("--renumber", is_flag=True, help="Number the sections again, in source order.")
@click.option("--prune", is_flag=True, help="Delete the descriptions of code that is gone.")
@click.option("--adopt", is_flag=True, help="Treat comments like '# 2.1 Title' as markers.")
@click.option("--skip-dirty", is_flag=True, help="Skip files that have uncommitted changes.")
@terminal.as_walked_option
@terminal.cache_option
@terminal.jobs_option
@terminal.json_option
@terminal.verbose_option
def command(dry_run: bool, no_cache: bool, as_json: bool, verbose: bool, **options: Any) -> None:
    """Add markers and sidecars, or bring them up to date.

    A named file may be any length. In a folder, files under min-lines (200) are skipped.
    """
    with terminal.progress_bar("Itemising") as progress:
        report = update(dry_run=dry_run, cache=not no_cache, progress=progress, **options)
    failed = options["as_walked"] and terminal.say_untracked(options["paths"])
    verb = "would be updated" if dry_run else "updated"
    advice = first_run_line(report, dry_run=dry_run)
    terminal.finish_writing(report, verb, as_json, verbose, failed=failed, advice=advice)
