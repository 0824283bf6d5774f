"""Private: the doors for coding agents, and setting their clients up."""
