"""Everything that a derivation is written with."""

from typing import Any

from slr_sym.course.quantities import (
    ESS,
    RSE,
    RSS,
    TSS,
    R_squared,
    Sxx,
    Sxy,
    Syy,
    e,
    fitted,
    h,
    heteroscedastic,
    intercept,
    k,
    mean_only,
    normal,
    origin,
    r,
    s_squared,
    slope,
    two_predictors,
    weighted,
    x0,
    x_mean,
    y0,
    y_mean,
)
from slr_sym.language import build as _build
from slr_sym.language.bridge import Partial
from slr_sym.language.build import (
    SE,
    Cov,
    E,
    Eq,
    Ne,
    Var,
    bias,
    centred_sum,
    column,
    constant,
    group,
    log,
    mean,
    mse,
    sqrt,
    total,
)
from slr_sym.language.nodes import Delta, i, j, n
from slr_sym.language.setting import beta0, beta1, beta2, epsilon, mu, sigma, w, x, y, z
from slr_sym.proof import Model, derivation, ordinary
from slr_sym.typeset.notation import literal as _literal

estimated_se = ordinary.estimated_se


def define(label: str, value: _build.Summand) -> Any:
    """Name a quantity. One that varies with the row is a column, and takes an index.

    The label is a name (`lambda`, `c_1`) or LaTeX. Only `<role>` in it follows the notation.
    """
    return _build.define(_literal(label), value)


__all__ = [
    "ESS", "RSE", "RSS", "SE", "TSS", "Cov", "Delta", "E", "Eq", "Model", "Ne", "Partial", "R_squared", "Sxx",
    "Sxy", "Syy", "Var", "beta0", "beta1", "beta2", "bias", "centred_sum", "column", "constant", "define",
    "derivation", "e", "epsilon", "estimated_se", "fitted", "group", "h", "heteroscedastic", "i", "intercept",
    "j", "k", "log", "mean", "mean_only", "mse", "mu", "n", "normal", "ordinary", "origin", "r", "s_squared",
    "sigma", "slope", "sqrt", "total", "two_predictors", "w", "weighted", "x", "x0", "x_mean", "y", "y0",
    "y_mean", "z",
]  # fmt: skip
