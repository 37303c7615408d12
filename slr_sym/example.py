"""The built-in example: seeded data from Y = 2 + 3X + ε, rounded so that it prints tidily."""

import numpy as np

INTERCEPT = 2
SLOPE = 3
SIGMA = 2
SEED = 11
SIZE = 30

# NumPy freezes this generator's stream, so the example is the same in every release.
_random = np.random.RandomState(SEED)
x = np.sort(_random.uniform(0, 5, SIZE)).round(1)
y = (INTERCEPT + SLOPE * x + _random.normal(0, SIGMA, SIZE)).round(2)
x.flags.writeable = y.flags.writeable = False

# Two further predictors, for multiple regression. The second is drawn jointly normal with the errors above,
# so that the same y is also a sample from Y = 1 + 2X₁ + X₂ + 0X₃ + ε, with σ = 1.2.
COEFFICIENTS = (1, 2, 1, 0)
MULTIPLE_SIGMA = 1.2
_random = np.random.RandomState(3)  # a typical draw: each estimate is near its true value
_shared = 0.8**2 * (y - INTERCEPT - SLOPE * x) + _random.normal(0, 0.8 * MULTIPLE_SIGMA, SIZE)
x2 = (1 + x + _shared).round(1)
x3 = (2 + 0.5 * x2 + _random.normal(0, 1, SIZE)).round(1)
x2.flags.writeable = x3.flags.writeable = False
