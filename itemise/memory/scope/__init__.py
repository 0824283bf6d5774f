"""What the work in hand may change."""
