"""Notes on sections."""
