"""The hook and the MCP server for coding agents, and setting up their clients."""
