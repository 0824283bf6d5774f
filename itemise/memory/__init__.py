"""Notes, handoffs, scope and lint: a project's memory, pinned to addresses."""
