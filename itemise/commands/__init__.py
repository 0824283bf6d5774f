"""Private: the command line. Each command imports its operation only when it runs."""
