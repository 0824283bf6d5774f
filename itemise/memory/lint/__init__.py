"""Finding text that will go out of date."""
