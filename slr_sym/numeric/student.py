"""Student's t distribution: tail probabilities with their logarithms, and quantiles.

Plain Python that Numba can also compile, with the same bits either way.
"""

import math
from functools import lru_cache
from typing import Any

HUGE = 1e100  # past this, 1 + t²/df is t²/df, and t² may overflow
NORMAL = 1e150  # degrees of freedom at which this is the normal law, to the last digit, for t up to 10⁶⁰
_LN_10 = math.log(10)


def density_scale(df: float) -> float:
    """Γ(a + ½) / (Γ(a) √π) for a = df/2, from its asymptotic series once a is raised to 16."""
    a, top, bottom = max(df / 2, 0.0), 1.0, 1.0
    while a < 16:
        top, bottom, a = top * a, bottom * (a + 0.5), a + 1
    v = 1 / (a * a)
    series = 1 / 8 - v * (1 / 192 - v * (1 / 640 - v * (17 / 14336 - v * (31 / 18432 - v * 691 / 180224))))
    return top / bottom * math.sqrt(a / math.pi) * math.exp(-series / a)


def density_parts(t: float, df: float) -> tuple[float, float]:
    """For t > 0: t times the density is root * density_scale(df) * exp(exponent)."""
    if t > HUGE:
        return 1.0, -df * math.log(t / math.sqrt(df))
    return t / math.sqrt(df + t * t), -df / 2 * math.log1p(t * t / df)


def split(t: float, df: float, scale: float) -> tuple[float, float, float]:
    """For finite t ≥ 0: P(|T| < t), P(|T| > t), and the logarithm of the second."""
    root, exponent = density_parts(t, df)
    a = df / 2
    if t * t < min(7.0, 0.7 * df):
        # The series ₂F₁(a + ½, 1; 3/2; root²). The tail is above 0.008 here, so 1 - central is safe.
        term, total, k = 1.0, 1.0, 0.5
        while term > 1e-17:
            term *= root * root * (a + k) / (k + 1)
            total, k = total + term, k + 1
        central = 2 * root * scale * math.exp(exponent) * total
        return central, 1 - central, math.log1p(-central)
    # Gauss's continued fraction for ₂F₁(½, 1; a + 1; -df/t²). Every term is positive, so nothing cancels.
    z = df / t / t
    top, top_before, bottom, bottom_before, gap, k = 1.0, 0.0, 1.0, 1.0, 1.0, 0.0
    while gap > 1e-16 * top * bottom_before:
        middle = z / (a + 2 * k + 1)
        odd, even = (
            middle * (k + 0.5) * (a + k) / (a + 2 * k),
            middle * (k + 1) * (a + k + 0.5) / (a + 2 * k + 2),
        )
        top_before, bottom_before = top + odd * top_before, bottom + odd * bottom_before
        top, bottom = top_before + even * top, bottom_before + even * bottom
        gap, k = gap * odd * even, k + 1
    log_tail = exponent + math.log(scale * top / (a * root * bottom))
    tail = math.exp(log_tail)
    return 1 - tail, tail, log_tail


def two_sided(t: float, df: float) -> tuple[float, float]:
    """The two-sided p-value of `t`, and its logarithm to base 10, which does not underflow."""
    return scaled_two_sided(t, df, density_scale(df))


def scaled_two_sided(t: float, df: float, scale: float) -> tuple[float, float]:
    """`two_sided`, given `density_scale(df)`."""
    if math.isnan(t) or not df > 0:
        return math.nan, math.nan
    if math.isinf(t):
        return 0.0, -math.inf
    _, tail, log_tail = split(abs(t), df, scale)
    return tail, log_tail / _LN_10 + 0.0


@lru_cache(maxsize=1024)
def critical(level: Any, df: float) -> float:
    """The t with P(|T| < t) = level. A Fraction or Decimal level keeps the digits of 1 - level."""
    if not 0 < level < 1:
        raise ValueError(f"level must be between 0 and 1, such as 0.95, not {level}")
    if not df > 0:
        return math.nan
    inner = level < 0.5
    target = math.log(level if inner else 1 - level)
    t = float(level) if inner else math.sqrt(-2 * target)
    # Both log probabilities are concave in log t, so Newton's method converges from anywhere.
    step, scale = 1.0, density_scale(df)
    while abs(step) > 1e-10:
        root, exponent = density_parts(t, df)
        central, _, log_tail = split(t, df, scale)
        reached = math.log(central) if inner else log_tail
        step = (reached - target) * math.exp(reached - exponent) / (2 * root * scale)
        t *= math.exp(-step if inner else step)
    return t
