"""Fitting at run time, from generated formulas. It imports neither SymPy nor, until needed, Numba."""

from slr_sym.numeric.columns import DataError, Scaled
from slr_sym.numeric.containers import exact_values
from slr_sym.numeric.fitting import fit
from slr_sym.numeric.like_scipy import linregress
from slr_sym.numeric.result import Fit
from slr_sym.numeric.sums import Sums, fit_summary

__all__ = ["DataError", "Fit", "Scaled", "Sums", "exact_values", "fit", "fit_summary", "linregress"]
