"""What can be said: columns, sums, moments, named quantities, matrices and a model's assumptions."""

from slr_sym.language import bridge as bridge  # lets `term` adopt stock SymPy expressions
