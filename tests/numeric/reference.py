"""Least squares from its definitions, in exact rationals, and rounding found by comparison."""

import math
import sys
from fractions import Fraction

import mpmath
import numpy as np

NAMES = (
    *("slope", "intercept", "slope_se", "intercept_se", "slope_t", "intercept_t", "covariance"),
    *("rse", "mse", "rss", "ess", "tss", "r", "r_squared", "adjusted_r_squared", "f"),
)


def rationals(values):
    values = values.tolist() if isinstance(values, np.ndarray) else values
    return [Fraction(*value.as_integer_ratio()) for value in values]


def ratio(top, bottom):
    if bottom == 0:
        return math.nan if top == 0 else math.inf if top > 0 else -math.inf
    try:
        return float(Fraction(top) / bottom)
    except OverflowError:
        return math.inf if (top > 0) == (bottom > 0) else -math.inf


def root(top, bottom, sign=1):
    """The float whose rounding interval, squared, holds top / bottom."""
    if top == 0 or bottom == 0:
        return ratio(top * sign, bottom)
    square = Fraction(top) / bottom
    guess = min(float(mpmath.sqrt(mpmath.mpf(square.numerator) / square.denominator)), sys.float_info.max)
    for _ in range(3):
        guess = math.nextafter(guess, 0)
    while guess < math.inf:
        edge = (Fraction(guess) + Fraction(math.ulp(guess)) / 2) ** 2
        if square < edge or (square == edge and guess / math.ulp(guess) % 2 == 0):
            break
        guess = math.nextafter(guess, math.inf)
    return -guess if sign < 0 else guess


class Line:
    def __init__(self, x, y, weights=None, intercept=True):
        w = [1] * len(x) if weights is None else rationals(weights)
        rows = [row for row in zip(w, rationals(x), rationals(y), strict=True) if row[0]]

        def total(term):
            return sum(w * Fraction(term(x, y)) for w, x, y in rows)

        self.has_intercept, self.weight, self.df = intercept, total(lambda x, y: 1), len(rows) - 1 - intercept
        self.x_mean = total(lambda x, y: x) / self.weight if intercept else 0
        y_mean = total(lambda x, y: y) / self.weight if intercept else 0
        self.sxx = total(lambda x, y: (x - self.x_mean) ** 2)
        self.slope = total(lambda x, y: (x - self.x_mean) * (y - y_mean)) / self.sxx
        self.intercept = y_mean - self.slope * self.x_mean
        self.rss = total(lambda x, y: (y - self.at(x)) ** 2)
        self.tss = total(lambda x, y: (y - y_mean) ** 2)

    def at(self, x):
        return self.intercept + self.slope * x

    def leverage(self, x):
        return self.has_intercept / self.weight + (x - self.x_mean) ** 2 / self.sxx

    def statistics(self):
        rss, tss, df, ess = self.rss, self.tss, self.df, self.tss - self.rss
        spread = rss * self.leverage(0)
        return {
            "slope": ratio(self.slope, 1),
            "intercept": ratio(self.intercept, 1),
            "slope_se": root(rss, df * self.sxx),
            "intercept_se": root(spread, df) if self.has_intercept else math.nan,
            "slope_t": root(self.slope**2 * df * self.sxx, rss, self.slope),
            "intercept_t": root(self.intercept**2 * df, spread, self.intercept),
            "covariance": ratio(-rss * self.x_mean, df * self.sxx) if self.has_intercept else math.nan,
            "rse": root(rss, df),
            "mse": ratio(rss, df),
            "rss": ratio(rss, 1),
            "ess": ratio(ess, 1),
            "tss": ratio(tss, 1),
            "r": root(ess, tss, self.slope),
            "r_squared": ratio(ess, tss),
            "adjusted_r_squared": ratio(tss * df - rss * (df + 1), tss * df),
            "f": ratio(ess * df, rss),
        }


def bits(fit, index=()):
    """The statistics in a form that compares equal bit for bit, NaN included."""
    return {name: repr(float(np.asarray(getattr(fit, name))[index])) for name in NAMES}


def expected(x, y, weights=None, intercept=True):
    return {name: repr(value) for name, value in Line(x, y, weights, intercept).statistics().items()}


def hard_samples(n, seed=0):
    """The kinds of input on which other tools lose their digits."""
    random = np.random.default_rng(seed)
    x, noise = random.uniform(0, 10, n), random.normal(size=n)
    y = 2 + 3 * x + noise
    flat = noise - np.polyval(np.polyfit(x, noise, 1), x)
    return {
        "ordinary": (x, y),
        "epoch seconds": (1.7e9 + x, y),
        "nanoseconds": (1_700_000_000_000_000_000 + 1000 * np.arange(n), y),
        "offset y": (x, y + 1e12),
        "little noise": (x, 2 + 3 * x + 1e-9 * noise),
        "no correlation": (x, flat + 1e-10 * x),
        "small intercept": (1e6 + x, 1e-3 + 3 * (1e6 + x) + 1e-9 * noise),
        "huge": (x * 1e160, y * 1e160),
        "tiny": (x * 1e-160, y * 1e-160),
        "far point": (np.append(x, 1e12), np.append(y, 2 + 3e12)),
        "subnormal": (x * 1e-320, y * 1e-322),
        "overflowing slope": (x * 1e-200, y * 1e200),
        "every exponent": (
            x * 10.0 ** random.integers(-300, 300, n),
            y * 10.0 ** random.integers(-300, 300, n),
        ),
        "standardised": ((x - x.mean()) / x.std(), (y - y.mean()) / y.std()),
    }
