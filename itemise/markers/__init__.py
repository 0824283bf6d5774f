"""The format of the marker comments."""
