"""The rules for inverted and joint intervals conclude what is true, and refuse what is not."""

import numpy as np
import pytest
from scipy import stats

import slr_sym as slr
from slr_sym import kernel
from slr_sym.course import calibration as topic
from slr_sym.course.inference import t_statistic
from slr_sym.kernel import joint_laws
from slr_sym.language.nodes import Relation
from slr_sym.proof.verdict import establish
from slr_sym.symbols import fitted, normal, x0, x_mean

ERROR = normal.estimated_se(topic.prediction)


def band(bound, error=ERROR):
    return joint_laws.band(bound, error, t_statistic["chi-squared"].theorem)


def test_the_conclusions():
    assert str(topic.calibration["kept"].statement) == "P((y₀ - ŷ₀)² ≤ t*² ŜE(y₀ - ŷ₀)²) = 1 - α"
    joint = topic.simultaneous_intervals
    assert str(joint["bonferroni"].statement).endswith("|β̂₁ - β₁| ≤ B ŜE(β̂₁)) ≥ 1 - α")
    assert str(joint["band"].statement).endswith("≤ √(2 F*) ŜE(ŷ₀) for every x₀) ≥ 1 - α")


def test_a_band_needs_the_bound_that_it_cites():
    bound = topic.simultaneous_intervals["bound"].theorem
    for error in (ERROR / 2, -ERROR, normal.estimated_se(fitted[1])):
        with pytest.raises(kernel.Undecided):
            band(bound, error)
    with pytest.raises(kernel.Undecided, match="upper bound"):
        band(topic.simultaneous_intervals["linear"].theorem)


def test_a_band_needs_a_bound_at_every_point():
    bound = topic.simultaneous_intervals["bound"].theorem
    largest = bound.statement.rhs
    restricted = establish(Relation(largest, "=", largest), normal, [x0 > 0])
    with pytest.raises(kernel.Undecided, match="restricts the new point"):
        band(kernel.chain([bound, restricted]))
    away = establish(Relation(largest, "=", largest * (x0 - x_mean) / (x0 - x_mean)), normal)
    with pytest.raises(kernel.Undecided, match="some new point"):
        band(kernel.chain([bound, away]))


def test_the_joint_intervals_cover_in_simulation():
    x, grid = np.array([1.0, 2, 4, 7, 8, 12]), np.tan(np.linspace(-1.57, 1.57, 201)) * 4 + 6
    fits = slr.fit(x, np.random.default_rng(0).normal(size=(4000, 6)), axis=1)
    multiples = topic._multiples(4)
    assert multiples[topic.critical_ratio] == pytest.approx(stats.f.ppf(0.95, 2, 4))
    both = np.maximum(abs(fits.slope_t), abs(fits.intercept_t)) <= multiples[topic.bonferroni]
    worst = (fits.predict(grid) ** 2 / fits.leverage(grid)).max(axis=1) / fits.mse
    assert both.mean() > 0.945
    assert np.mean(worst <= 2 * multiples[topic.critical_ratio]) == pytest.approx(0.95, abs=0.012)
