"""A model of your own: braking distance grows with the square of speed, and so does its scatter.

slr-sym notes own_model.py -o own_model.pdf
"""

import slr_sym as slr
from slr_sym.symbols import Model, constant, x

theta = constant("theta")
braking = Model(theta * x**2, weights=1 / x**2)

estimates = slr.derive(braking)
