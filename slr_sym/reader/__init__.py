"""LaTeX to expressions, given a model and a notation. It serves `derive`, `prove` and the checker."""

from slr_sym.reader.premises import read_model as read_model
from slr_sym.reader.proving import pose as pose
from slr_sym.reader.proving import prove_latex as prove_latex
from slr_sym.reader.proving import prove_normal_moments as prove_normal_moments
from slr_sym.reader.statements import is_claim as is_claim
