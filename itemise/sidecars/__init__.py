"""The format of `<source>.index.md`."""
