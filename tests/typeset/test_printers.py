import pytest
import sympy

import slr_sym as slr
from slr_sym.errors import InputError
from slr_sym.symbols import *  # noqa: F403
from slr_sym.typeset import NOTATIONS, latex, text

# ruff: noqa: F405


@pytest.mark.parametrize(
    ("expression", "printed"),
    [
        (x[i] - x_mean, r"x_i - \bar{x}"),
        (Sxx / Sxx, r"\frac{S_{xx}}{S_{xx}}"),
        (n - (n - 2), "n - (n - 2)"),
        (n * -sigma, r"n (-\sigma)"),
        (sigma * 2, r"\sigma \cdot 2"),
        (R_squared**2, "(R^2)^2"),
        (total(x) * n, r"\Bigl(\sum_{i=1}^n x_i\Bigr) n"),
        (total(x) ** 2, r"\Bigl(\sum_{i=1}^n x_i\Bigr)^2"),
        (total(x + 1), r"\sum_{i=1}^n (x_i + 1)"),
        (x[i] / total(x), r"\frac{x_i}{\sum_{j=1}^n x_j}"),
        (E(slope) ** 2, r"\bigl(\operatorname{E}[\hat{\beta}_1]\bigr)^2"),
        (1 / (sigma / (2 * n)), r"\frac{1}{\sigma/(2 n)}"),
        (1 / (1 / n * sigma), r"\frac{1}{(1/n) \sigma}"),
        (weighted.residual[i], "e_{w,i}"),
        (constant("lambda") * constant("c_1"), r"\lambda c_1"),
    ],
)
def test_latex_keeps_the_shape_and_its_meaning(expression, printed):
    assert latex(expression) == printed


def test_notations():
    assert text(Eq(TSS, ESS + RSS), "kutner") == "SSTO = SSR + SSE"
    assert text(Eq(TSS, ESS + RSS), "wooldridge") == "SST = SSE + SSR"
    assert latex(y_mean - slope * x_mean, "kutner") == r"\bar{Y} - b_1 \bar{X}"


@pytest.mark.parametrize(
    ("symbols", "cause"),
    [
        ({"RSS": r"\text{ESS}"}, "would both be written"),
        ({"s_squared": r"\sigma^{2}"}, "would both be written"),
        ({"slop": "b"}, "did you mean slope"),
        ({"x": "<Sxx>"}, "borrows"),
    ],
)
def test_a_bad_notation_is_refused(symbols, cause):
    with pytest.raises(InputError, match=cause):
        NOTATIONS["islr"].override(symbols)


def test_stock_sympy_mixes_in():
    c = sympy.Symbol("c")
    assert slr.prove(sympy.Eq(Var(c * slope), c**2 * sympy.Symbol("sigma") ** 2 / Sxx))
    assert slr.prove(sympy.Abs(r) <= 1)
    assert sympy.simplify(slr.derive("slope-variance").result - sigma * sigma / Sxx) == 0
    assert sympy.latex(slope) == latex(slope)
    assert str(slr.derive("slope-variance").result.subs(sigma, 3)) == "3²/Sxx"
