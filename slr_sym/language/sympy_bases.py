"""The two SymPy classes that expressions are made of. The stub beside this file gives mypy their types."""

from sympy import Expr as Expr
from sympy import Rational as Rational
