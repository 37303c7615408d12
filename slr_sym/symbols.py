"""Everything that a derivation is written with."""

import functools as _functools
from typing import Any

from slr_sym.course.index import LIBRARY as _LIBRARY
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
    endogenous,
    fitted,
    h,
    heteroscedastic,
    intercept,
    k,
    mean_only,
    normal,
    origin,
    r,
    random_x,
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
    symmetric,
    total,
)
from slr_sym.language.groups import group_count, group_mean, group_size
from slr_sym.language.indicators import indicator, subset
from slr_sym.language.nodes import Delta, i, j, n
from slr_sym.language.sampling import Avar, plim
from slr_sym.language.setting import beta0, beta1, beta2, epsilon, mu, sigma, w, x, y, z
from slr_sym.proof import Model, ordinary
from slr_sym.proof import derivation as _derivation
from slr_sym.typeset.notation import literal as _literal

estimated_se = ordinary.estimated_se
derivation = _functools.wraps(_derivation)(_functools.partial(_derivation, library=_LIBRARY))


def define(label: str, value: _build.Summand) -> Any:
    """Name a quantity. One that varies with the row is a column, and takes an index.

    The label is a name (`lambda`, `c_1`) or LaTeX. Only `<role>` in it follows the notation.
    """
    return _build.define(_literal(label), value)


_MEANINGS: dict[object, str] = {
    x: "The predictor: a fixed value in each row.",
    y: "The response: an observed value in each row.",
    z: "A second predictor.",
    w: "A positive weight for each row.",
    epsilon: "The error in each row: the response less the model's mean.",
    n: "The number of rows.",
    i: "Any row, from 1 to n. As a value, it is the number of the row.",
    j: "A second row, which may be the same as i.",
    x0: "The predictor at a new observation, outside the sample.",
    y0: "The response at a new observation, outside the sample.",
    beta0: "The intercept of the population line.",
    beta1: "The slope of the population line.",
    beta2: "The coefficient of the second predictor.",
    mu: "The mean of the response, in the model with no predictor.",
    sigma: "The standard deviation of the errors. It is positive.",
    x_mean: "The mean of the predictor.",
    y_mean: "The mean of the response.",
    Sxx: "The sum of the squared deviations of x from its mean.",
    Sxy: "The sum of the products of the deviations of x and y from their means.",
    Syy: "The sum of the squared deviations of y from its mean.",
    intercept: "The least squares estimate of the intercept.",
    slope: "The least squares estimate of the slope.",
    fitted: "The height of the fitted line in each row.",
    e: "The residual in each row: the response less its fitted value.",
    k: "The weight of each response in the slope.",
    h: "h[i, j] is the weight of response j in fitted value i, and h[i, i] is the leverage.",
    RSS: "The residual sum of squares.",
    ESS: "The explained sum of squares.",
    TSS: "The total sum of squares.",
    s_squared: "The unbiased estimate of the error variance.",
    RSE: "The residual standard error, s.",
    r: "The sample correlation of x and y.",
    R_squared: "The share of the total sum of squares that the line explains.",
    ordinary: "A line, with errors that are uncorrelated and have mean 0 and one variance.",
    normal: "The ordinary model, with independent normal errors.",
    random_x: "The ordinary model with rows drawn from a population. Its assumptions hold given x.",
    endogenous: "A line with rows drawn from a population, whose errors may be related to x.",
    origin: "A line through the origin.",
    weighted: "A line fitted with weights w, which are the errors' precisions.",
    heteroscedastic: "The ordinary fit, where each error has a variance of its own.",
    two_predictors: "A plane in x and z.",
    mean_only: "One mean for every row, with no predictor.",
}
for _symbol, _meaning in _MEANINGS.items():
    _symbol.__doc__ = _meaning  # which `help` shows in place of its class's

__all__ = [
    "ESS", "RSE", "RSS", "SE", "TSS", "Avar", "Cov", "Delta", "E", "Eq", "Model", "Ne", "Partial",
    "R_squared", "Sxx", "Sxy", "Syy", "Var", "beta0", "beta1", "beta2", "bias", "centred_sum", "column",
    "constant", "define", "derivation", "e", "endogenous", "epsilon", "estimated_se", "fitted", "group",
    "group_count", "group_mean", "group_size", "h", "heteroscedastic", "i", "indicator", "intercept", "j",
    "k", "log", "mean", "mean_only", "mse", "mu", "n", "normal", "ordinary", "origin", "plim", "r",
    "random_x", "s_squared", "sigma", "slope", "sqrt", "subset", "symmetric", "total", "two_predictors", "w",
    "weighted", "x", "x0", "x_mean", "y", "y0", "y_mean", "z",
]  # fmt: skip
