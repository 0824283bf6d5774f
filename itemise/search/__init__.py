"""The index and the ranking of `itemise find`."""
