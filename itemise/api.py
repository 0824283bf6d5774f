"""What must happen round an operation, whether the command or a program has called it."""
