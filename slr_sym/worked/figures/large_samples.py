"""Figures of samples whose predictor is random. Each is simulated, and seeded."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas

from slr_sym import example, numeric
from slr_sym.typeset import Notation
from slr_sym.worked.figures.fitted import dots
from slr_sym.worked.figures.style import BLUE, GREY, PALE, VERMILION, legend, symbol
from slr_sym.worked.sample import Floats
from slr_sym.worked.simulation import SEED, true_line

SLOPE = example.SLOPE
ROWS = 200
MIXED_MOMENT = 6
"""E[(x - μ)² ε²] in `towards_the_normal`, where ε is x - μ + √3 times a variable with variance 1."""


def _normals(*shape: int) -> Floats:
    return np.random.RandomState(SEED).standard_normal(shape)


def conditional_means(canvas: Canvas, titles: Sequence[str], notation: Notation) -> None:
    """Errors whose mean given x is zero, beside errors whose mean is zero only overall."""
    x, noise = _normals(2, 120)
    ends = np.array([x.min(), x.max()])
    for ax, title, tilt in zip(canvas.subplots(1, 2, sharey=True), titles, (0, 1), strict=True):
        ax.axhline(0, color=GREY, linewidth=0.6)
        dots(ax, x, tilt * x + noise)
        ax.plot(ends, tilt * ends, "--", color=VERMILION, linewidth=1.8)
        ax.set(title=title, xlabel=symbol("x", notation), ylabel=symbol("error", notation))
        ax.label_outer()


def growing_samples(limits: Mapping[str, tuple[float, float]], *, ax: Axes, notation: Notation) -> None:
    """Slopes from more and more rows. `limits` has, by label, the errors' covariance with x, and the plim."""
    sizes = np.unique(np.geomspace(5, 5000, 60).astype(int))
    draws = _normals(len(limits), 2, 6, sizes[-1])
    for (label, (covariance, limit)), (x, noise), colour in zip(
        limits.items(), draws, (BLUE, VERMILION), strict=True
    ):
        y = true_line(x) + covariance * x + noise
        paths = [numeric.fit(x[:, :size], y[:, :size], axis=1).slope for size in sizes]
        ax.plot(sizes, paths, color=colour, linewidth=0.7, alpha=0.8)[0].set_label(label)
        ax.axhline(limit, color="black", linestyle="--", linewidth=0.8)
    ax.set(xscale="log", xlabel=symbol("n", notation), ylabel=symbol("slope", notation), xlim=sizes[[0, -1]])
    ax.set_xticks([10, 100, 1000], ["10", "100", "1000"])
    legend(ax, 2)


def towards_the_normal(canvas: Canvas, variance: float, label: str, notation: Notation) -> None:
    """Histograms of √n (β̂₁ - β₁) for a small and a large n, under the normal law with this variance."""
    random, spread = np.random.RandomState(SEED), math.sqrt(variance)
    grid = np.linspace(-4 * spread, 4 * spread, 161)
    for ax, size in zip(canvas.subplots(1, 2, sharey=True), (8, ROWS), strict=True):
        x = random.standard_normal((4000, size))
        errors = (x + math.sqrt(3)) * (random.exponential(size=x.shape) - 1)
        misses = math.sqrt(size) * (numeric.fit(x, true_line(x) + errors, axis=1).slope - SLOPE)
        ax.hist(misses, list(grid[::4]), density=True, color=PALE, edgecolor="white")
        ax.plot(grid, np.exp(-(grid**2) / (2 * variance)) / (spread * math.sqrt(2 * math.pi)), color=BLUE)
        ax.set(title=symbol(f"<n> = {size}", notation), xlabel=label, ylabel="density")
        ax.label_outer()


def attenuation(canvas: Canvas, label: str, notation: Notation) -> list[float]:
    """The fits on x, and on x plus noise of the same variance. Returns their slopes."""
    x, noise, errors = _normals(3, ROWS)
    y, slopes = true_line(x) + errors, []
    panels = canvas.subplots(1, 2, sharex=True, sharey=True)
    for ax, seen, name in zip(panels, (x, x + noise), (symbol("x", notation), label), strict=True):
        fit, ends = numeric.fit(seen, y), np.array([-3.0, 3.0])
        dots(ax, seen, y)
        ax.plot(ends, fit.predict(ends), color=BLUE, linewidth=1.6, label="fitted line")
        ax.plot(ends, true_line(ends), "--", color=VERMILION, linewidth=1.4, label="true line")
        ax.set(xlabel=name, ylabel=symbol("y", notation))
        ax.label_outer()
        slopes.append(float(fit.slope))
    panels[0].legend(loc="upper left", frameon=False)
    return slopes


def with_an_instrument(*, ax: Axes, notation: Notation) -> None:
    """Histograms of the least squares and the instrumental slopes, where x is correlated with the error."""
    z, errors, other = _normals(3, 4000, ROWS)
    x = 0.6 * z + 0.6 * errors + other
    y = true_line(x) + errors
    instrumental = numeric.fit(z, y, axis=1).slope / numeric.fit(z, x, axis=1).slope
    bins = list(np.linspace(SLOPE - 0.6, SLOPE + 0.6, 31))
    ax.hist(instrumental, bins, density=True, color=PALE, edgecolor="white", label="instrumental variables")
    ax.hist(
        numeric.fit(x, y, axis=1).slope,
        bins,
        density=True,
        histtype="step",
        color=VERMILION,
        label="least squares",
    )
    ax.axvline(
        SLOPE,
        color="black",
        linestyle="--",
        linewidth=0.8,
        label=f"the true slope {symbol('beta1', notation)}",
    )
    ax.set(xlabel="estimate", ylabel="density")
    legend(ax, 3)
