"""The `strip` command."""

import click

from itemise.commands import terminal
from itemise.operations.strip import strip


@click.command("strip")
@click.argument("paths", nargs=-1, required=True, type=click.Path(), metavar="PATH...")
@click.option("--force", is_flag=True, help="Also remove sidecars that hold text you wrote.")
@terminal.dry_run_option
@terminal.jobs_option
@terminal.json_option
@terminal.verbose_option
def command(
    paths: tuple[str, ...], force: bool, dry_run: bool, jobs: int, as_json: bool, verbose: bool
) -> None:
    """Remove markers and sidecars, giving back the original bytes."""

    with terminal.progress_bar("Stripping") as progress:
        report = strip(paths, force=force, dry_run=dry_run, jobs=jobs, progress=progress)
    terminal.finish_writing(
        report, "would be stripped" if dry_run else "stripped", as_json, verbose
    )
