"""Questions about one file. Nothing here writes, except to the cache."""
