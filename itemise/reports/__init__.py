"""Private: results as text and JSON."""
