"""Private: the pure plan, from a source and its sidecar to their next versions."""
