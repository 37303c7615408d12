"""Models in matrix form, and the searches whose findings the kernel's algebra of words checks."""
