import math
from fractions import Fraction

import mpmath
import pytest

from slr_sym.crosscheck.precise import critical, nearest_float, real, root, two_sided

mp = mpmath.MPContext()
mp.dps = 40


def integrated(t, df):
    """P(|T| > t) by quadrature of the density, scaled by its value at t."""
    t, df = mp.mpf(t), mp.mpf(df)
    power, reach = -(df + 1) / 2, (df + t * t) / ((df + 1) * t)
    area = mp.quad(lambda u: ((df + (t + reach * u) ** 2) / (df + t * t)) ** power, [0, 1, 10, 100, mp.inf])
    return 2 * area * reach * (1 + t * t / df) ** power / (mp.sqrt(df) * mp.beta(df / 2, 0.5))


@pytest.mark.parametrize("df", [1, 4, 41, 10**7])
@pytest.mark.parametrize("t", [0.5, 6.25, 6.5, 100, 1e4])
def test_tail_agrees_with_quadrature(t, df):
    assert abs(two_sided(Fraction(t) ** 2, df) / integrated(t, df) - 1) < 1e-25


@pytest.mark.parametrize("t", [1e-300, 1e-9, 1, 1e160])
def test_tail_of_cauchy(t):
    assert abs(two_sided(Fraction(t) ** 2, 1) / (2 * mp.acot(t) / mp.pi) - 1) < 1e-35


@pytest.mark.parametrize("level", [1e-300, 2e-9, 0.5, 0.95, 1 - 2**-53])
def test_quantile_with_two_degrees_of_freedom(level):
    expected = level * mp.sqrt(2 / (1 - mp.mpf(level) ** 2))
    assert abs(real(mp, critical(level, 2)) / expected - 1) < 1e-25


@pytest.mark.parametrize("df", [1, 6, 198, 10**7])
@pytest.mark.parametrize("level", [0.95, 1 - 2**-53])
def test_quantile_inverts_the_tail(df, level):
    assert abs(two_sided(critical(level, df) ** 2, df) / (1 - level) - 1) < 1e-25


def test_a_root_next_to_a_tie_rounds_to_the_right_side():
    tie, nudge = (1 + Fraction(1, 2**53)) ** 2, Fraction(1, 10**700)
    assert [float(root(tie + side * nudge)) for side in (-1, 0, 1)] == [1, 1, 1 + 2**-52]


def test_roots_beyond_the_range_of_floats():
    assert nearest_float(root(Fraction(10) ** 700)) == math.inf
    assert nearest_float(root(Fraction(10) ** -640)) == 1e-320
    assert root(Fraction(0)) == 0
