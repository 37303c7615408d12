"""What stands on a page, in any format: prose and blocks that hold expressions, and a writer for each format.

Nothing here knows of proofs. The writers are in `writers/`, and are imported only when they are used.
"""
