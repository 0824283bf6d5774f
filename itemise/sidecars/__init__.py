"""Private: reading, reconciling and rendering `<source>.index.md`."""

SUFFIX = ".index.md"  # here, since a walk needs nothing else of this package
