"""`verify` covers the further statistics, and notices when one is wrong."""

import numpy as np
import pytest

import slr_sym as slr
from slr_sym.crosscheck.further import as_asked, further_statistics
from slr_sym.crosscheck.integers import sample_of
from slr_sym.numeric import Fit, calibration, diagnostics

RANDOM = np.random.default_rng(8)
X, W, KEYS = RANDOM.uniform(1, 9, 12), RANDOM.uniform(0.5, 2, 12), ["a", "b", "c"] * 4
Y = 2 * X + RANDOM.normal(size=12)


def failures(x=X, y=Y, weights=None, intercept=True):
    checks = further_statistics(sample_of(x, y, weights), intercept, 0.9).checks
    return {check.name: check.remark for check in checks if check.ok is False}


@pytest.mark.parametrize(
    "data",
    [
        {},
        {"weights": W, "intercept": False},
        {"x": np.round(X * 60) + 1.7e9, "weights": W},
        {"y": 2 * X},
        {"y": X / 3},
        {"y": X * 0},
        {"x": [0, 0, 0, 1], "y": [1, 2, 4, 9]},
        {"x": [1, 2, 3, 4, 5], "y": [1, 2, -7, 4, 5]},
        {"x": [1, 2, 4], "y": [1, 3, 2]},
        {"x": [1, 2], "y": [1, 3]},
        {"x": X * 1e200, "y": Y * 1e-200},
    ],
)
def test_the_product_passes(data):
    assert failures(**data) == {}


def test_a_small_error_in_each_family_is_found(monkeypatch):
    def nudged(function):
        return lambda *given, **named: [value * (1 + 1e-10) for value in function(*given, **named)]

    monkeypatch.setattr(calibration, "calibration", nudged(calibration.calibration))
    monkeypatch.setattr(diagnostics, "_diagnosed", nudged(diagnostics._diagnosed))
    monkeypatch.setattr(Fit, "chi_squared", property(lambda fit: fit.rss * (1 + 1e-10)))
    assert set(failures()) == {"calibrate", "diagnostics", "sigma="}


@pytest.mark.parametrize("options", [{"se": "HC2"}, {"by": KEYS}, {"by": KEYS, "sigma": W}, {"sigma": 0.5}])
def test_the_fit_that_was_asked_for(options):
    report = slr.verify(X, Y, **options)
    assert report.ok and "asked for" in str(report)


def test_a_fit_of_other_rows_fails():
    for options in ({"se": "HC3"}, {"by": KEYS}):
        section = as_asked(
            slr.fit(X, Y + X**2 / 1e9, **options), sample_of(X, Y, None), options.get("by"), 0.95
        )
        assert not any(check.ok for check in section.checks)
