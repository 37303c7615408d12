from fractions import Fraction

import pytest

from slr_sym.oracle import Data, Evaluator, NoValue
from slr_sym.symbols import *  # noqa: F403

# ruff: noqa: F405
VALUES = {x: (1, 3, 8), y: (2, 7, 4), beta0: (1,), beta1: (2,), sigma: (3,)}
DATA = Data(3, {symbol: tuple(map(Fraction, values)) for symbol, values in VALUES.items()}, {i: 2})


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        (Sxy, 3),
        (slope, Fraction(3, 26)),
        (epsilon[i], 0),
        (x[n] - x[1], 7),
        (E(y_mean), 9),
        (Var(slope), Fraction(9, 26)),
        (E(RSS), 9),
    ],
    ids=str,
)
def test_values_worked_by_hand(expression, value):
    assert Evaluator(DATA, ordinary.setting).value(expression) == value


def test_the_errors_are_skewed_unless_normal():
    assert Evaluator(DATA, ordinary.setting).value(E(epsilon[i] ** 3)) != 0
    assert Evaluator(DATA, normal.setting).holds(Eq(E(epsilon[i] ** 4), 3 * sigma**4))


@pytest.mark.parametrize("expression", [1 / total(e), sqrt(-Sxx), E(epsilon[i] ** 6), z[i], x[4]], ids=str)
def test_no_value_is_made_up(expression):
    with pytest.raises(NoValue):
        Evaluator(DATA, normal.setting).value(expression)
