"""A writer for each format. Each takes a `Document` and a notation, and gives text."""
