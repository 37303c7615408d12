"""A model of your own: braking distance grows with the square of speed, and so does its scatter.

slr-sym notes own_model.py -o own_model.pdf
"""

import slr_sym as slr
from slr_sym.symbols import E, Model, constant, derivation, mean, x, y

theta = constant("theta")
braking = Model(theta * x**2, weights=1 / x**2)

estimates = slr.derive(braking)


@derivation("A simpler estimator", model=braking)
def mean_ratio(page):
    """Averaging the ratios is unbiased too, although it gives the slowest cars too much weight."""
    page.start(E(mean(y / x**2))).linearity().use_assumptions().collect().result()
