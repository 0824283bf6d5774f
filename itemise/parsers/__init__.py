"""Source text to an outline of its definitions and steps."""
