"""SciPy's opinion, in float64. It is shown beside the judge's, and decides nothing."""

import warnings

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, stats

from slr_sym.crosscheck.integers import IntegerColumn, IntegerSample
from slr_sym.crosscheck.precise import nearest_float

Floats = NDArray[np.float64]


def scipy_opinion(sample: IntegerSample, intercept: bool, level: float) -> dict[str, float]:
    """From `linregress` where it applies, else from `pinv`; NaN where SciPy refuses the data."""
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        x, y = _floats(sample.x, sample), _floats(sample.y, sample)
        names = ["slope", "intercept"][: 1 + intercept]
        try:
            if intercept and sample.weights is None:
                line = stats.linregress(x, y)
                estimates, errors = [line.slope, line.intercept], [line.stderr, line.intercept_stderr]
                given = {"slope_p": line.pvalue, "r": line.rvalue}
            else:
                weights = np.ones_like(x) if sample.weights is None else _floats(sample.weights, sample)
                estimates, errors = _least_squares(
                    np.column_stack([x, np.ones_like(x)][: len(names)]), y, weights
                )
                given = {}
        except ValueError:
            estimates = errors = [np.float64("nan")] * len(names)
            given = {}
        student = stats.t(len(x) - len(names))
        opinion: dict[str, np.float64] = {}
        for name, estimate, se in zip(names, estimates, errors, strict=True):
            t, reach = estimate / se, student.isf((1 - level) / 2) * se
            opinion |= {name: estimate, f"{name}_se": se, f"{name}_t": t, f"{name}_p": 2 * student.sf(abs(t))}
            opinion |= {f"{name}_ci low": estimate - reach, f"{name}_ci high": estimate + reach}
    return {name: float(value) for name, value in (opinion | given).items()}


def _least_squares(design: Floats, y: Floats, weights: Floats) -> tuple[list[np.float64], list[np.float64]]:
    design, y = design * np.sqrt(weights)[:, None], y * np.sqrt(weights)
    inverse = linalg.pinv(design)
    estimates = inverse @ y
    variance = np.sum((y - design @ estimates) ** 2) / (len(y) - len(estimates))
    return list(estimates), list(np.sqrt(variance * np.sum(inverse**2, axis=1)))


def _floats(column: IntegerColumn, sample: IntegerSample) -> Floats:
    top, bottom = column.unit.as_integer_ratio()
    parts = []
    for rows in sample.batches():
        integers = column.integers(rows)
        try:
            parts.append((integers * top / bottom).astype(float))
        except OverflowError:
            parts.append(np.array([nearest_float(value) for value in integers * column.unit]))
    return np.concatenate(parts)
