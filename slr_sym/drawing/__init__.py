"""What every picture of a fit is drawn with. It needs no SymPy, so `slr-sym fit --plot` starts quickly."""
