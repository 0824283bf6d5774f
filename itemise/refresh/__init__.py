"""Everything that writes markers or sidecars."""
