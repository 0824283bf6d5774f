"""The engine for languages that have a tree-sitter grammar."""
