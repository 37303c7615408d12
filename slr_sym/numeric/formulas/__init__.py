"""Any formula in the rows of a sample and their sums, exact and rounded once.

Start at `sample_formula`. A formula is a Python function, which `tracing` turns into steps. Those are run
exactly (`exact_run`), or written out as a kernel (`kernel`) that bounds its own error.
"""
