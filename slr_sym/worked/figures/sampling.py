"""Figures of what happens over repeated samples, drawn from the built-in example's model."""

import math

import numpy as np
from matplotlib.axes import Axes

from slr_sym import example
from slr_sym.language.build import SE
from slr_sym.language.nodes import ZERO, Named
from slr_sym.typeset import Notation
from slr_sym.worked.figures.style import BLUE, GREY, PALE, VERMILION, axes, formula, legend, symbol
from slr_sym.worked.sample import Floats
from slr_sym.worked.simulation import REPEATS, SEED, covered, simulated_fits, true_line, true_se


def _normal(z: Floats) -> Floats:
    return np.asarray(np.exp(-(z**2) / 2) / math.sqrt(2 * math.pi))


def _student(t: Floats, df: float) -> Floats:
    peak = math.exp(math.lgamma((df + 1) / 2) - math.lgamma(df / 2)) / math.sqrt(df * math.pi)
    return np.asarray(peak * (1 + t**2 / df) ** (-(df + 1) / 2))


def repeated_fits(
    ax: Axes | None = None, *, samples: int = 10, seed: int = SEED, notation: str | Notation = "islr"
) -> Axes:
    """The true line, and the lines fitted to repeated samples of six points from it."""
    ax, fits, ends = axes(ax), simulated_fits(samples, seed, stride=5), example.x[[0, -1]]
    ax.plot(ends, true_line(ends), "--", color=VERMILION, linewidth=2.6, label="true line", zorder=3)
    fitted = ax.plot(ends, [fits.predict(end) for end in ends], color=BLUE, linewidth=0.6, alpha=0.75)
    fitted[0].set_label(f"lines fitted to {samples} samples")
    ax.set(xlabel=symbol("x", notation), ylabel=symbol("y", notation))
    legend(ax, 2)
    return ax


def slope_distribution(
    ax: Axes | None = None, *, samples: int = REPEATS, seed: int = SEED, notation: str | Notation = "islr"
) -> Axes:
    """A histogram of fitted slopes, under the normal curve that has the derived standard error."""
    ax, fits = axes(ax), simulated_fits(samples, seed)
    se, z = true_se(), np.linspace(-4, 4, 161)
    grid = example.SLOPE + se * z
    ax.hist(
        fits.slope, list(grid[::5]), density=True, color=PALE, edgecolor="white", label="simulated slopes"
    )
    ax.plot(grid, _normal(z) / se, color=BLUE, linewidth=1.5, label="normal curve from the formula")
    centre, height = example.SLOPE, float(_normal(np.ones(1))[0] / se)
    ax.vlines(centre, 0, _normal(z).max() / se, VERMILION, "--", linewidth=1.2)
    arrow = {"arrowstyle": "<->", "shrinkA": 0, "shrinkB": 0, "linewidth": 0.8}
    ax.annotate("", (centre, height), (centre + se, height), arrowprops=arrow)
    label = formula(SE(Named("slope", ZERO)), notation)
    ax.text(centre + se * 1.15, height, label, ha="left", va="center", size=8.5)
    ax.text(centre + se / 12, height / 12, symbol("beta1", notation))
    ax.set(xlabel=symbol("slope", notation), ylabel="density")
    legend(ax, 2)
    return ax


def coverage(
    ax: Axes | None = None,
    *,
    samples: int = 100,
    level: float = 0.95,
    seed: int = SEED,
    notation: str | Notation = "islr",
) -> Axes:
    """The slope's confidence interval in each of many samples, and which of them miss."""
    ax, fits = axes(ax), simulated_fits(samples, seed)
    (low, high), hit, number = fits.slope_ci(level), covered(fits, level), np.arange(1, samples + 1)
    beta = symbol("beta1", notation)
    for chosen, verb, colour, weight, marker in (
        (hit, "contain", GREY, 0.7, "."),
        (~hit, "miss", VERMILION, 1.8, "D"),
    ):
        ax.vlines(number[chosen], low[chosen], high[chosen], colour, linewidth=weight)
        label = f"{chosen.sum()} {verb} {beta}"
        ax.plot(number[chosen], fits.slope[chosen], marker, color=colour, markersize=3.5, label=label)
    ax.axhline(example.SLOPE, color=BLUE, linewidth=1.2, label=f"the true slope {beta}")
    ax.set(xlabel="sample", ylabel="slope", xlim=(0, samples + 1))
    legend(ax, 3)
    return ax


def t_densities(
    ax: Axes | None = None, *, t: float = 2.0, df: int = 5, notation: str | Notation = "islr"
) -> Axes:
    """Student's t densities beside the normal, with the two tails beyond ±t shaded for `df`."""
    ax, reach = axes(ax), max(4.5, abs(t) + 1.5)
    grid, tail = np.linspace(-reach, reach, 241), np.linspace(abs(t), reach, 60)
    ax.plot(grid, _normal(grid), "--", color="black", linewidth=0.9, label="normal")
    ax.plot(grid, _student(grid, df), color=BLUE, linewidth=1.7, label=f"{df} df")
    for other, dashes in zip([k for k in (2, 1) if k < df], ["-.", ":"], strict=False):
        ax.plot(grid, _student(grid, other), dashes, color=GREY, linewidth=1.1, label=f"{other} df")
    for side, label in ((tail, "$p$-value"), (-tail, None)):
        ax.fill_between(side, _student(side, df), color=VERMILION, alpha=0.6, linewidth=0, label=label)
        ax.vlines(side[0], 0, 0.16, VERMILION, linewidth=0.9)
        ax.text(side[0], 0.17, f"${side[0]:.3g}$", ha="left" if label else "right")
    ax.set(xlabel=symbol("t", notation), ylabel="density", xlim=(-reach, reach), ylim=(0, None))
    legend(ax, 5)
    return ax
