"""Steps for questions about a special design: part of the rows, groups, a stated x, or correlated errors.

Each has one usual method, so no search is needed. `choosing` picks it, and the kernel checks each line.
"""
