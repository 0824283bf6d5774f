"""One module for each operation behind the commands and the API."""
