"""Private: the operations behind both the command and the API."""
