"""The disk, git and processes."""
