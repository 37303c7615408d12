"""Repeated samples from the built-in example's model, seeded."""

from functools import lru_cache
from typing import Any

import numpy as np

from slr_sym import example, numeric
from slr_sym.language.build import SE
from slr_sym.language.setting import sigma
from slr_sym.proof import ordinary
from slr_sym.worked.sample import BUILT_IN, Floats
from slr_sym.worked.values import OnData

SEED, REPEATS = 1, 5000


def true_line(x: Floats) -> Floats:
    """The mean response that the simulations have."""
    return example.INTERCEPT + example.SLOPE * x


@lru_cache(maxsize=4)
def simulated_fits(samples: int = REPEATS, seed: int = SEED, stride: int = 1) -> numeric.Fit:
    """Fits to the example's x values, or to every `stride`th, with fresh normal errors for each."""
    x = example.x[::stride]
    errors = np.random.RandomState(seed).normal(0, example.SIGMA, (samples, len(x)))
    return numeric.fit(x, true_line(x) + errors, axis=1)


def covered(fits: numeric.Fit, level: float = 0.95) -> Any:
    """For each simulated fit, whether its interval contains the true slope."""
    low, high = fits.slope_ci(level)
    return (low <= example.SLOPE) & (high >= example.SLOPE)


def true_se() -> float:
    """The derived standard error of the simulated slopes."""
    return OnData(BUILT_IN).value(ordinary.collect(SE(ordinary.slope)), {sigma: example.SIGMA})
