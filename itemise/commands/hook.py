"""The `hook` command."""

import click

from itemise.agents.hooks.dispatch import run_hook


@click.command("hook")
@click.option("-v", "--verbose", is_flag=True, help="Print errors instead of hiding them.")
@click.option("--memory", is_flag=True, help="Lint what the agent writes to its memory folder.")
def command(verbose: bool, memory: bool) -> None:
    """Answer a coding agent's event, read from standard input.

    `itemise init --agent NAME` installs it. It always exits 0.
    """
    run_hook(["--verbose"] * verbose + ["--memory"] * memory)
