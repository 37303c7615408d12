"""A second opinion on `fit`: the derived formulas, compiled by `sympy.lambdify` and run on mpmath.

It shares the formulas with `fit`, and none of the code that is generated from them.
"""

import math
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

import mpmath
import sympy

from slr_sym import numeric
from slr_sym.codegen.fit_modules import MODELS, statistics_of
from slr_sym.crosscheck.integers import IntegerSample
from slr_sym.crosscheck.report import Check, Section
from slr_sym.language.nodes import Column, Expression, i, n, unfolded
from slr_sym.language.setting import w, x, y
from slr_sym.language.stock_names import our_symbol
from slr_sym.proof.to_stock import to_sympy

MAX_ROWS = 100
DIGITS = 1500
"""So many that what should be zero, and its root, come out below the smallest float."""


def sympy_computes(sample: IntegerSample, intercept: bool) -> Section:
    """Each statistic that has a finite value, on some of the rows."""
    rows = sample.some_rows(MAX_ROWS)
    data = {x: sample.x.fractions(rows), y: sample.y.fractions(rows)}
    if sample.weights is not None:
        data[w] = sample.weights.fractions(rows)
    fit = numeric.fit(data[x], data[y], weights=data.get(w), intercept=intercept)
    model = next(m for m in MODELS.values() if (m.has_intercept, m.weight != 1) == (intercept, w in data))
    checks = []
    with mpmath.workdps(DIGITS):
        values = _Values(data)
        for name, formula in statistics_of(model).items():
            ours = getattr(fit, name)
            # Rounding would turn a division by zero into some large number.
            if formula is not None and math.isfinite(ours):
                theirs = float(values.of(formula))
                checks.append(Check(name, (repr(ours), repr(theirs)), abs(ours - theirs) <= math.ulp(ours)))
    which = "" if len(rows) == len(sample.rows) else f", on {len(rows)} of the rows"
    return Section(
        f"Checked numerically: the derived formulas through sympy.lambdify on mpmath{which}",
        ("Statistic", "slr-sym", "SymPy", "Result"),
        tuple(checks),
    )


@lru_cache(maxsize=500)
def _compiled(formula: Expression, size: int) -> tuple[list[Expression], Any]:
    """The quantities that it is written in, and a function of the row and of those."""
    stock = to_sympy(formula).subs(to_sympy(n), size)  # or 1/n would be divided in floats
    columns = stock.atoms(sympy.IndexedBase)
    numbers = stock.atoms(sympy.Symbol) & stock.free_symbols - {to_sympy(i), *(c.label for c in columns)}
    arguments = sorted(numbers | columns, key=str)
    return list(map(our_symbol, arguments)), sympy.lambdify([to_sympy(i), *arguments], stock, "mpmath")


class _Values:
    """Each named quantity is computed once, from those before it, which keeps the time linear."""

    def __init__(self, data: Mapping[Column, list[Fraction]]) -> None:
        self._size = len(data[x])
        self._known: dict[Expression, Any] = {}
        for column, values in data.items():
            self._known[column] = {
                k: mpmath.mpf(v.numerator) / v.denominator for k, v in enumerate(values, 1)
            }

    def of(self, formula: Expression, row: int = 0) -> Any:
        quantities, function = _compiled(formula, self._size)
        return function(row, *map(self._quantity, quantities))

    def _quantity(self, quantity: Expression) -> Any:
        if quantity not in self._known:
            if isinstance(quantity, Column):
                rows = range(1, self._size + 1)
                self._known[quantity] = {row: self.of(unfolded(quantity[i]), row) for row in rows}
            else:
                self._known[quantity] = self.of(unfolded(quantity))
        return self._known[quantity]
