"""The `mcp` command."""

import shlex
import sys
from importlib.util import find_spec

import click

from itemise.core.errors import UsageError

# itemise is on no index, so `pip install 'itemise[mcp]'` cannot be the advice.
_INSTALL = shlex.join([sys.executable, "-m", "pip", "install", "mcp>=2.4,<3"])
MISSING_MCP = f"the MCP server needs the mcp package; install it with `{_INSTALL}`"


@click.command("mcp")
def command() -> None:
    """Run the MCP server, on standard input and output."""
    if not find_spec("mcp"):
        raise UsageError(MISSING_MCP)
    from itemise.agents.mcp_server import serve

    serve()
