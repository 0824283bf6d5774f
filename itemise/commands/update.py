"""The `update` command."""

import click

from itemise.api import update
from itemise.commands import terminal


@click.command("update")
@click.argument("paths", nargs=-1, required=True, type=click.Path(), metavar="PATH...")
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
def command(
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

    with terminal.progress_bar("Itemising") as progress:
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
    terminal.finish_writing(report, "would be updated" if dry_run else "updated", as_json, verbose)
