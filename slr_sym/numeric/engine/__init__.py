"""The arithmetic beneath a fit: balls, limbs, vector lanes, and the compiled kernels made of them."""
