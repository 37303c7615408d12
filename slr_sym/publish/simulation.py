"""Repeated samples from the built-in example's model, seeded."""

from functools import lru_cache

import numpy as np

from slr_sym import example, numeric
from slr_sym.publish.sample import Floats

SEED, REPEATS = 1, 5000


def true_line(x: Floats) -> Floats:
    return example.INTERCEPT + example.SLOPE * x


@lru_cache(maxsize=4)
def simulated_fits(samples: int = REPEATS, seed: int = SEED) -> numeric.Fit:
    """Fits to the example's x values, with fresh normal errors for each."""
    errors = np.random.RandomState(seed).normal(0, example.SIGMA, (samples, len(example.x)))
    return numeric.fit(example.x, true_line(example.x) + errors, axis=1)
