"""Making a file that a grammar flags parse, so that the rest of it can be read."""
