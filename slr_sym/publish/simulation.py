"""Repeated samples from the built-in example's model, seeded."""

from functools import lru_cache

import numpy as np

from slr_sym import example, numeric
from slr_sym.publish.sample import Floats

SEED, REPEATS = 1, 5000


def true_line(x: Floats) -> Floats:
    return example.INTERCEPT + example.SLOPE * x


@lru_cache(maxsize=4)
def simulated_fits(samples: int = REPEATS, seed: int = SEED, stride: int = 1) -> numeric.Fit:
    """Fits to the example's x values, or to every `stride`th, with fresh normal errors for each."""
    x = example.x[::stride]
    errors = np.random.RandomState(seed).normal(0, example.SIGMA, (samples, len(x)))
    return numeric.fit(x, true_line(x) + errors, axis=1)
