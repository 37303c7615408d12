"""From expressions to numeric functions: at run time for a user's, ahead of time for the built-in models."""
