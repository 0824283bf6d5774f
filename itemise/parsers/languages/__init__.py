"""Private: one short definition for each language, with its query or scanner."""
