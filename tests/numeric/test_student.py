import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest

import slr_sym as slr
from slr_sym.numeric.p_values import tails
from slr_sym.numeric.student import critical, two_sided

DEGREES = [1, 2, 3, 4, 9, 28, 31, 33, 198, 10**4, 10**6, 10**9]


def tail(t, df):
    """P(|T| > t), from the series of the incomplete beta function or, where that is slow, by quadrature."""
    t, a = mpmath.mpf(t), mpmath.mpf(df) / 2
    x = df / (df + t * t)
    if x < 0.8:
        return x**a * mpmath.sqrt(1 - x) / (a * mpmath.beta(a, 0.5)) * mpmath.hyp2f1(a + 0.5, 1, a + 1, x)
    if t < 8:
        return 1 - 2 * x**a * mpmath.sqrt(1 - x) / mpmath.beta(a, 0.5) * mpmath.hyp2f1(a + 0.5, 1, 1.5, 1 - x)
    area = (
        mpmath.quad(lambda u: (x * (1 + (t + u / t) ** 2 / df)) ** (-a - 0.5), [0, 10, 120, mpmath.inf]) / t
    )
    return 2 * area * x ** (a + 0.5) / (mpmath.sqrt(df) * mpmath.beta(a, 0.5))


@pytest.mark.parametrize("df", DEGREES)
def test_p_values_and_their_logarithms(df):
    far = math.sqrt(df) * math.sqrt(math.expm1(min(1370 / df, 700)))  # p is near 1e-300
    values = [1e-9, 0.3, 0.83, 0.84, 1.9, 2.64, 2.65, 7, 30, far, 1e99, 1e101, 1e299]
    in_bulk = tails(-np.array(values), np.array(df))
    for t, *compiled in zip(values, *in_bulk, strict=True):
        p, log10_p = two_sided(t, df)
        assert [p, log10_p] == compiled
        with mpmath.workdps(45):
            exact = tail(t, df)
            assert abs(log10_p / mpmath.log10(exact) - 1) < 1e-12
            assert exact < 1e-300 or abs(p / exact - 1) < 1e-12


@pytest.mark.parametrize("df", DEGREES)
def test_quantiles(df):
    for level in (2e-9, 0.3, 0.5, 0.95, 0.99, 1 - 1e-15, 1 - Fraction(1, 10**200)):
        t, (top, bottom) = critical(level, df), (1 - Fraction(level)).as_integer_ratio()
        with mpmath.workdps(45):
            assert tail(t * (1 + 1e-12), df) < mpmath.mpf(top) / bottom < tail(t * (1 - 1e-12), df)


def test_limits():
    assert two_sided(0, 5) == (1, 0)
    assert two_sided(-math.inf, 5) == (0, -math.inf)
    assert np.isnan([two_sided(math.nan, 5), two_sided(1, 0)]).all()
    with pytest.raises(ValueError, match="between 0 and 1"):
        critical(95, 5)


def test_log_p_where_t_itself_overflows():
    x, y = np.array([-1.0, 0, 1]), np.array([-1e300, 1e-300, 1e300])  # t = √3 × 1e600, and p = 2 / (π t)
    one, many = slr.fit(x, y), slr.fit(x, y[:, None])
    assert one.slope_t == math.inf
    assert (
        one.slope_log10_p
        == many.slope_log10_p[0]
        == pytest.approx(math.log10(2 / math.pi / 3**0.5) - 600, 1e-14)
    )
