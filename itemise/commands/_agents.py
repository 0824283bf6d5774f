"""The commands that coding agents' clients run: `hook` and `mcp`."""

import click

from itemise._errors import UsageError


@click.command()
@click.option("-v", "--verbose", is_flag=True, help="Print the error that made it say nothing.")
@click.option("--memory", is_flag=True, help="Lint what the agent writes to its memory folder.")
def hook(verbose: bool, memory: bool) -> None:
    """Answer a coding agent's event, read from standard input.

    `itemise init --agent NAME` installs it. It always exits 0.
    """
    from itemise.agents._hook import run_hook

    run_hook(["--verbose"] * verbose + ["--memory"] * memory)


@click.command()
def mcp() -> None:
    """Serve this project to an MCP client, over standard input and output."""
    from importlib.util import find_spec

    if not find_spec("mcp"):
        raise UsageError("the server needs an extra: `pip install 'itemise[mcp]'`")
    from itemise.agents._server import serve

    serve()
