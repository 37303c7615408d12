"""A second opinion on the course: stock SymPy derives the same results for a small n, with symbolic data.

It starts from the model and the sum of squares, and uses neither the kernel nor the oracle.
"""

from collections.abc import Iterator
from typing import Any

import sympy

from slr_sym import course
from slr_sym.crosscheck.report import Check, Section
from slr_sym.language.nodes import Expression, n
from slr_sym.language.setting import beta0, beta1, sigma, x, y
from slr_sym.proof.to_stock import to_sympy

SIZE = 4
"""More than 3, at which many false formulas hold."""
_XS, _YS, _ERRORS = (sympy.symbols(f"{name}1:{SIZE + 1}") for name in ("x", "y", "error"))
_BETA0, _BETA1, _SIGMA = map(to_sympy, (beta0, beta1, sigma))
# SymPy's field of rational functions keeps each in lowest terms, far quicker than `cancel`.
_RATIONAL, *_ = sympy.field([*_XS, *_YS, *_ERRORS, _BETA0, _BETA1, _SIGMA], sympy.ZZ)


def sympy_derives() -> Section:
    """Each of stock SymPy's results against the course's, which holds for every n."""
    checks = []
    for quantity, name, theirs in _stock_results():
        (derivation,) = course.select(name)
        checks.append(Check(quantity, (name, str(derivation.result)), _at_size(derivation.result) == theirs))
    return Section(
        f"Derived again by stock SymPy, for n = {SIZE} and symbolic data",
        ("Quantity", "Derivation", "Formula", "Result"),
        tuple(checks),
    )


def _at_size(formula: Expression) -> Any:
    written_out = to_sympy(formula, unfold=True).subs(to_sympy(n), SIZE).doit()
    data = {
        to_sympy(column)[row]: symbol
        for column, symbols in ((x, _XS), (y, _YS))
        for row, symbol in enumerate(symbols, start=1)
    }
    return _RATIONAL(written_out.xreplace(data))


def _stock_results() -> Iterator[tuple[str, str, Any]]:
    """A quantity, the derivation that should agree, and what SymPy finds."""
    a, b = sympy.symbols("a b")
    loss = sum((response - a - b * predictor) ** 2 for predictor, response in zip(_XS, _YS, strict=True))
    (solution,) = sympy.linsolve([sympy.diff(loss, a), sympy.diff(loss, b)], [a, b])
    modelled = {
        response: _BETA0 + _BETA1 * predictor + error
        for predictor, response, error in zip(_XS, _YS, _ERRORS, strict=True)
    }
    misses = []
    for name, estimate in zip(("intercept", "slope"), solution, strict=True):
        yield name, f"{name}-estimate", _RATIONAL(estimate)
        in_errors = _RATIONAL(estimate.xreplace(modelled))
        yield f"mean of the {name}", f"{name}-unbiased", _expected(in_errors)
        misses.append(in_errors - _expected(in_errors))
        yield f"variance of the {name}", f"{name}-variance", _expected(misses[-1] ** 2)
    yield "their covariance", "estimates-covariance", _expected(misses[0] * misses[1])


def _expected(value: Any) -> Any:
    """Of a polynomial of degree 2 at most, in uncorrelated errors with mean 0 and variance σ²."""
    errors = [_RATIONAL(error).numer for error in _ERRORS]
    at_zero = value.numer.subs([(error, 0) for error in errors])
    squares = sum(value.numer.coeff_wrt(error, 2) for error in errors)
    return (at_zero + _RATIONAL(_SIGMA**2) * squares) / _RATIONAL(value.denom)
