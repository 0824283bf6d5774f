"""A source, its sidecar and a date to their next versions. Nothing here touches a file."""
