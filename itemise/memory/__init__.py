"""Notes, handoffs, scope and lint."""
