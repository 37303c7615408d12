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
