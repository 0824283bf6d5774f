"""Private: reading, reconciling and rendering `<source>.index.md`."""
