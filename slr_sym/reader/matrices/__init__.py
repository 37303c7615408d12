"""LaTeX about matrices: what its letters stand for, and the shapes that they must have."""
