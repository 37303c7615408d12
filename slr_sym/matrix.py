"""The linear model in matrix form, y = Xβ + ε, for every n and p: `from slr_sym import matrix as m`.

`.T` and `@` work as in NumPy, and so do E, Var and Cov from `slr_sym.symbols`. A row times a column is a
number. `A >= B` says that A - B is positive semi-definite, and `A > 0` that A is positive definite.
"""

from collections.abc import Sequence
from typing import Any

from slr_sym.errors import InputError
from slr_sym.language import matrices as _nodes
from slr_sym.language.matrices import p
from slr_sym.language.matrix_setting import coefficients as beta
from slr_sym.language.matrix_setting import design as X
from slr_sym.language.matrix_setting import error_vector as epsilon
from slr_sym.language.matrix_setting import responses as y
from slr_sym.language.nodes import Constant as _Constant
from slr_sym.language.nodes import Named as _Named
from slr_sym.language.nodes import Term as _Term
from slr_sym.language.nodes import n
from slr_sym.language.nodes import term as _term
from slr_sym.proof.matrices.model import MatrixModel as Model
from slr_sym.proof.matrices.model import linear as ordinary
from slr_sym.proof.matrices.model import linear_normal as normal
from slr_sym.proof.matrices.quantities import LeastSquares, bold, row
from slr_sym.proof.matrices.quantities import full as _full

I = _nodes.Identity()  # noqa: E741
ones = _nodes.Ones(n)
beta_hat, fitted, e, H, M = _full.estimates, _full.fitted, _full.residuals, _full.hat, _full.residual_maker
RSS, ESS, TSS, R_squared = _full.rss, _full.ess, _full.tss, _full.r_squared
s_squared, RSE, leverage = _full.s_squared, _full.rse, _full.leverage


def matrix(name: str, rows: Any, columns: Any = 1) -> _nodes.Letter:
    """A fixed matrix, or a column. A size is a whole number, n, p, another constant, or a constant's name."""
    sizes = (_Constant(size) if isinstance(size, str) else size for size in (rows, columns))
    return _nodes.Letter(bold(name), *sizes)


def define(name: str, value: Any) -> _Named:
    """Name a matrix or a vector, which prints in bold."""
    return _Named(bold(name), _term(value))


def identity(size: Any) -> _Term:
    """The identity of a stated size. `I` takes its size from what stands beside it."""
    return _nodes.Identity(_nodes.dimension(size))


def inverse(value: Any) -> _Term:
    """The inverse. That it exists becomes a condition of whatever is proved."""
    return _nodes.Inverse(_term(value))


def trace(value: Any) -> _Term:
    """The sum of the diagonal."""
    return _nodes.Trace(_term(value))


def norm(vector: Any) -> _Term:
    """The length of a vector."""
    return _nodes.Norm(_term(vector))


def entry(value: Any, *place: Any) -> _Term:
    """One entry of a vector or a matrix: `entry(beta_hat, j)`, `entry(H, i, j)`. Rows count from 1."""
    return _nodes.Element(_term(value), *map(_term, place))


def blocks(*lines: Sequence[Any]) -> _Term:
    """A matrix from its rows of blocks: `blocks([X1, X2])`, or `blocks([b1], [b2])`."""
    if not lines or not all(isinstance(line, list | tuple) for line in lines):
        raise InputError("give each row of blocks as a list, as in blocks([X1, X2])")
    return _nodes.grid(*lines)


def gradient(function: Any, vector: Any) -> _Term:
    """The column of a number's derivatives by the entries of a vector. Taken twice, it is the Hessian."""
    return _nodes.Gradient(_term(function), _term(vector))


__all__ = [
    "ESS",
    "RSE",
    "RSS",
    "TSS",
    "H",
    "I",
    "LeastSquares",
    "M",
    "Model",
    "R_squared",
    "X",
    "beta",
    "beta_hat",
    "blocks",
    "define",
    "e",
    "entry",
    "epsilon",
    "fitted",
    "gradient",
    "identity",
    "inverse",
    "leverage",
    "matrix",
    "n",
    "norm",
    "normal",
    "ones",
    "ordinary",
    "p",
    "row",
    "s_squared",
    "trace",
    "y",
]  # fmt: skip
