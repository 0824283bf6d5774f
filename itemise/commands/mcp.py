"""The `mcp` command."""

import click

from itemise.core.errors import UsageError


@click.command("mcp")
def command() -> None:
    """Serve this project to an MCP client, over standard input and output."""
    from importlib.util import find_spec

    if not find_spec("mcp"):
        raise UsageError("the server needs an extra: `pip install 'itemise[mcp]'`")
    from itemise.agents.mcp_server import serve

    serve()
