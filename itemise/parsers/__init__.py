"""Private: one definition and one query per language, on a shared engine."""
