"""For each language, a reader of facts and the rules for finding its modules."""
