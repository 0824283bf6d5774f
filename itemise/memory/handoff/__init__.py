"""Where the work stands."""
