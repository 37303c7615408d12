"""The fit's statistics as plain functions of x and y. Each takes the keywords of `fit` too.

For several statistics of one sample, one `fit` is quicker.
"""

from typing import Any

from slr_sym.numeric import fit
from slr_sym.numeric.intervals import Value

__all__ = ["intercept", "intercept_se", "r_squared", "rse", "slope", "slope_se"]


def slope(x: Any, y: Any, **options: Any) -> Value:
    """β̂₁ = Sxy/Sxx, derived in `slope-estimate`."""
    return fit(x, y, **options).slope


def intercept(x: Any, y: Any, **options: Any) -> Value:
    """β̂₀ = ȳ - x̄ Sxy/Sxx, derived in `intercept-estimate`."""
    return fit(x, y, **options).intercept


def slope_se(x: Any, y: Any, **options: Any) -> Value:
    """SE(β̂₁) = √(s²/Sxx), derived in `slope-variance`."""
    return fit(x, y, **options).slope_se


def intercept_se(x: Any, y: Any, **options: Any) -> Value:
    """SE(β̂₀) = √(s² (1/n + x̄²/Sxx)), derived in `intercept-variance`."""
    return fit(x, y, **options).intercept_se


def rse(x: Any, y: Any, **options: Any) -> Value:
    """RSE = √(RSS/(n - 2)), derived in `error-variance-unbiased`."""
    return fit(x, y, **options).rse


def r_squared(x: Any, y: Any, **options: Any) -> Value:
    """R² = 1 - RSS/TSS, derived in `r-squared-bounds`."""
    return fit(x, y, **options).r_squared
