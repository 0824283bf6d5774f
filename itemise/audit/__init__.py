"""What `itemise check` reports."""
