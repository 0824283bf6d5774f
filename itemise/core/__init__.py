"""Values and errors. Nothing here parses code or touches a file."""
