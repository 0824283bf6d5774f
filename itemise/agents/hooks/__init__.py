"""`itemise hook`, with one module for each kind of event."""
