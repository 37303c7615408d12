"""The error bounds themselves, against exact rationals."""

import math
import operator
from fractions import Fraction

import numpy as np
import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from slr_sym.numeric.engine import kernels
from slr_sym.numeric.engine.ball import Ball
from slr_sym.numeric.engine.layout import MODELS, TOTALS_SIZE, WIDTH, ModelKind, Tier
from slr_sym.numeric.engine.sharp_ball import Sharp
from slr_sym.numeric.rounding import Quotient, Root, rounded
from tests.numeric.one_lane import Float
from tests.numeric.reference import ratio, rationals, root


@st.composite
def balls(draw):
    """A ball, and a number at its edge."""
    high = draw(st.floats(1, 2)) * draw(st.sampled_from([1, -1, 2.0**-520, 2.0**-1060, 2.0**520]))
    low = draw(st.floats(-0.49, 0.49)) * math.ulp(high)
    radius = abs(high) * draw(st.sampled_from([0, 0, 2.0**-100, 2.0**-54, 2.0**-21, 0.9]))
    edge = Fraction(high) + Fraction(low) + draw(st.sampled_from([-1, 1])) * Fraction(radius)
    return Ball(Float(high), Float(low), Float(radius)), edge


def ends(ball):
    middle = Fraction(ball.high) + Fraction(ball.low)
    return middle - Fraction(ball.radius), middle + Fraction(ball.radius)


@settings(max_examples=400)
@given(balls(), balls())
def test_a_ball_holds_the_true_value(first, second):
    (a, x), (b, y) = first, second
    with np.errstate(all="ignore"):
        for operation in (operator.add, operator.sub, operator.mul, operator.truediv):
            result = operation(a, b)
            if np.isfinite([result.high, result.low, result.radius]).all():
                low, high = ends(result)
                assert low <= operation(x, y) <= high
            assert not result.certain() or result.high == ratio(operation(x, y), 1)
        if np.isfinite((result := a.sqrt()).radius):
            low, high = ends(result)
            assert max(low, 0) ** 2 <= x <= high**2


@st.composite
def sharp_balls(draw):
    """Mostly exact ones, so that products and quotients are often exact, or just fail to be."""
    if not draw(st.integers(0, 3)):
        ball, edge = draw(balls())
        return Sharp(*ball), edge
    size = 2.0 ** draw(st.sampled_from([0, 0, -450, -520, -1060, 520, 1021]))
    high = draw(st.integers(-6, 6) | st.floats(-2, 2)) * size
    low = draw(st.sampled_from([0, 0, 0.25, -(2.0**-60)])) * math.ulp(high) / 2
    return Sharp(Float(high), Float(low), Float(0)), Fraction(high) + Fraction(low)


@settings(max_examples=600)
@given(sharp_balls(), sharp_balls())
def test_a_sharp_ball_holds_the_true_value(first, second):
    (a, x), (b, y) = first, second
    with np.errstate(all="ignore"):
        for result, top, bottom in [(a + b, x + y, 1), (a - b, x - y, 1), (a * b, x * y, 1), (a / b, x, y)]:
            if np.isfinite(list(result)).all():
                low, high = ends(result)
                assert low <= top / bottom <= high
            if result.certain():
                assert np.array_equal(result.high, ratio(top, bottom), equal_nan=True)
        if x >= 0 and (result := a.sqrt().signed_as(b)).certain():
            assert result.high == root(x, 1, y)


@pytest.mark.parametrize("tier", [Tier.QUICK, Tier.SHARP])
@pytest.mark.parametrize("kind", [ModelKind(True, False), ModelKind(True, True)])
@pytest.mark.parametrize("spread", [0, 30, 250])
def test_the_kernels_sums_hold_the_true_sums(kind, spread, tier):
    random, size = np.random.default_rng(spread), 600
    columns = random.uniform(1, 2, (3, size)) * 2.0 ** random.integers(-spread, spread + 1, (3, size))
    totals = np.zeros(TOTALS_SIZE)
    kernels.one_fit(kind, tier)(*columns, False, math.inf, None, totals)
    for powers, (high, low, radius) in zip(
        MODELS[kind].MONOMIALS, totals.reshape(-1, 3, WIDTH), strict=False
    ):
        for lane in range(WIDTH):
            rows = zip(*map(rationals, columns[:, lane::WIDTH]), strict=True)
            total = sum(math.prod(map(pow, row, powers)) for row in rows)
            assert abs(Fraction(high[lane]) + Fraction(low[lane]) - total) <= radius[lane]
            assert spread or radius[lane] < 2.0**-89 * total


@given(st.fractions(0), st.integers(-2200, 2100), st.booleans())
def test_exact_rounding(value, exponent, is_square):
    value = (value**2 if is_square else value) * Fraction(2) ** exponent
    top, bottom = map(fmpq, value.as_integer_ratio())
    assert rounded(Root(top, bottom, -1)) == root(value, 1, -1)
    assert rounded(Quotient(-top, bottom)) == ratio(-value, 1)


def test_a_root_at_a_tie():
    tie, speck = 1 + fmpq(1, 2**53), fmpq(1, 2**300)
    assert [rounded(Root(tie**2 + nudge, 1)) for nudge in (-speck, 0, speck)] == [1, 1, 1 + 2.0**-52]
