"""One definition for each language, with its query if it has a grammar."""
