"""The scope: a record of what the work in hand may change."""
