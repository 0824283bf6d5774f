"""What does not belong in text that is meant to last, such as an agent's memory."""
