"""One evaluator serves each type of number."""

import math
from decimal import Decimal, localcontext
from fractions import Fraction

import numpy as np
import pytest

from slr_sym.arithmetic import DECIMALS, FLOATS, FRACTIONS, evaluate
from slr_sym.symbols import Sxx, Sxy, log, n, sigma, slope, sqrt, total, x, x_mean


def test_a_name_stands_for_its_value_or_else_its_definition():
    assert evaluate(slope / 3, {Sxy: Fraction(6), Sxx: Fraction(10)}, FRACTIONS) == Fraction(1, 5)
    assert evaluate(slope / 3, {slope: 1, Sxx: 0}, FRACTIONS) == Fraction(1, 3)


def test_decimals_keep_their_precision():
    with localcontext(prec=40):
        found = evaluate(sqrt(sigma) - log(abs(-sigma)) / 3, {sigma: Decimal(2)}, DECIMALS)
        assert found == Decimal(2).sqrt() - Decimal(2).ln() / 3


def test_arrays():
    found = evaluate(sqrt(sigma) ** 3 + log(sigma) / 2, {sigma: np.array([1.0, 4.0])}, FLOATS)
    assert found.tolist() == pytest.approx([1, 8 + math.log(2)])


def test_a_sum_needs_a_value_or_a_meaning():
    assert evaluate(total(x), {n: 4, x_mean: 2}, FRACTIONS, {total(x): n * x_mean}) == 8
    with pytest.raises(KeyError, match="no value"):
        evaluate(total(x), {n: 4}, FRACTIONS)
