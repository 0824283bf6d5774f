"""The `watch` command."""

import click


@click.command()
def watch() -> None:
    """Keep markers and sidecars fresh while you edit."""
    raise click.UsageError("watch is not in this build yet")
