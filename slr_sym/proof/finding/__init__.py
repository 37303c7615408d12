"""Finding the steps for a question that nobody has written a derivation of.

`moves` proposes next lines, quoting from a `library` of known results, and `search` looks for the cheapest
way from one line to another. `solutions` writes that on a page, where the kernel checks each step, so nothing
here is trusted.
"""
