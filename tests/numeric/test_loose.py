"""The bounds of loose double-doubles, against Arb."""

import math
import operator

import numpy as np
import pytest
from flint import arb, ctx

from slr_sym.numeric.engine.ball import MARGIN
from slr_sym.numeric.engine.loose import Loose
from tests.numeric.one_lane import Float

OPERATIONS = {
    "add": operator.add,
    "cancel": lambda a, b: (a + b) + -a,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "power": lambda a, b: abs(a) ** b,
    "sqrt": lambda a, _: a.sqrt(),
    "log": lambda a, _: a.log(),
    "exp": lambda a, _: a.exp(),
    "absolute": lambda a, _: abs(a),
}


def operand(random):
    """One whose parts may overlap, and a number at its edge."""
    high = random.choice([random.uniform(-3, 3), 1 + random.normal() * 1e-9, math.sqrt(2), 700])
    high *= 2.0 ** random.choice([0, 0, 0, 0, 0, 40, -40, 520, -520, -1060, 1013])
    low = high * random.uniform(-1, 1) * random.choice([0, 2.0**-53, 2.0**-53, 2.0**-51, 2.0**-30, 1.5])
    radius = abs(high) * random.choice([0, 0, 0, 2.0**-100, 2.0**-54, 2.0**-23])
    loose = Loose(abs, Float(high), Float(low) if low else None, map(Float, (abs(high), abs(low), radius)))
    return loose, arb(high) + arb(low) + arb(radius) * int(random.choice([-1, 1]))


@pytest.mark.parametrize("name", OPERATIONS)
def test_the_bounds_hold(name):
    random, tight = np.random.default_rng(0), 0
    with np.errstate(all="ignore"), ctx.workprec(4500):
        for _ in range(80 if name in ("power", "log", "exp") else 500):
            (a, x), (b, y) = operand(random), operand(random)
            found = OPERATIONS[name](a, b)
            if np.isfinite([found.high, found.low_part(), found.radius]).all():
                error = abs(arb(found.high) + arb(found.low_part()) - OPERATIONS[name](x, y))
                assert error <= arb(found.radius) * MARGIN
                assert abs(found.high) <= found.size
                assert abs(found.low_part()) <= found.slack * MARGIN
                tight += found.radius < abs(found.high) * 2.0**-90
    assert tight


def test_the_bound_of_a_running_sum():
    random = np.random.default_rng(0)
    rows = [(Float(high), Float(high * 2.0**-53 * random.random())) for high in random.uniform(1, 2, 64)]
    total, bounds = (Float(0), Float(0)), list(map(Float, (2, 2.0**-52, 0)))
    for high, low in rows:
        total = Loose(abs, high, low, bounds).added(*total)
    error = math.fsum([*(part for row in rows for part in row), *(-part for part in total)])
    assert 0 < abs(error) <= Loose(abs, *total, bounds).radius_of_sum(Float(64)) < 2.0**-85
