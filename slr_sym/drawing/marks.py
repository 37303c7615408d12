"""Points, lines, bands and residual plots, each on the axes that it is given."""

from statistics import NormalDist
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, LogNorm
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

from slr_sym.drawing.style import BLUE, GREY, PALE, VERMILION
from slr_sym.numeric import Fit
from slr_sym.numeric.columns import Array

MOST_DOTS = 5000
_CELLS = (170, 130)
_SHADES = LinearSegmentedColormap.from_list("density", ["0.74", "0.38"])
_RANKS = 500  # drawn from each tail of a long Q-Q plot, and from between them


def dots(ax: Axes, x: Any, y: Any, weights: Array | None = None, colour: str = "black") -> None:
    """Draw points, smaller where there are many. Their areas follow any weights."""
    size = 3.4 if len(x) < 60 else 2.2
    if weights is None:
        ax.plot(x, y, "o", color=colour, markersize=size, markeredgewidth=0, zorder=3)
    else:
        areas = np.where(weights > 0, np.maximum(4 * size**2 * (weights / weights.max()), 1), 0)
        ax.scatter(x, y, areas, colour, linewidths=0, zorder=3)


def density(ax: Axes, x: Array, y: Array) -> None:
    """For more points than dots can show: small cells, darker where more fall. A lone point still shows."""
    extent, cells = [], []
    for values, count in zip((x, y), _CELLS, strict=True):
        low, high = values.min(), values.max()
        margin = (high - low) / 25 or abs(low) / 25 or 1.0
        extent += [low - margin, high + margin]
        cells.append(
            ((values - extent[-2]) * (count / (extent[-1] - extent[-2]))).astype(np.intp).clip(0, count - 1)
        )
    counts = np.bincount(cells[1] * _CELLS[0] + cells[0], minlength=_CELLS[0] * _CELLS[1])
    shading = LogNorm(1, max(counts.max(), 2))
    image = np.ma.masked_equal(counts.reshape(_CELLS[::-1]), 0)
    left, right, bottom, top = extent
    ax.imshow(
        image,
        _SHADES,
        shading,
        aspect="auto",
        interpolation="nearest",
        origin="lower",
        extent=(left, right, bottom, top),
    )


def date_axis(ax: Axes) -> None:
    """Show days since 1970 on the horizontal axis as dates."""
    locator = AutoDateLocator(minticks=2, maxticks=6)  # type: ignore[no-untyped-call]
    ax.xaxis.set_major_locator(locator)
    ax.xaxis.set_major_formatter(ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]


def line(ax: Axes, fit: Fit, grid: Array, colour: str = BLUE, label: str = "least squares line") -> Any:
    """The fitted line, from one end of the grid to the other."""
    ends = grid[[0, -1]]
    return ax.plot(ends, fit.predict(ends), color=colour, linewidth=1.7, label=label, zorder=4)[0]


def confidence_band(ax: Axes, fit: Fit, grid: Array, level: float, **look: Any) -> None:
    """The intervals for the mean response."""
    look = {"color": PALE, "linewidth": 0, "label": "confidence band", **look}
    low, high = fit.mean_ci(grid, level)
    ax.fill_between(grid, low, high, **look)


def prediction_band(ax: Axes, fit: Fit, grid: Array, level: float) -> None:
    """The intervals for a new response."""
    edges = np.transpose(fit.prediction_interval(grid, level))
    ax.plot(grid, edges, "--", color=VERMILION, linewidth=1.2)[0].set_label("prediction band")


def zero_line(ax: Axes) -> None:
    """What residuals should scatter about."""
    ax.axhline(0, color=GREY, linestyle="--", linewidth=0.8)


def normal_quantiles(ax: Axes, values: Array) -> None:
    """A normal Q-Q plot of standardised values. A long one keeps its tails, and is thinned between them."""
    count = len(values)
    ranks = np.arange(count)
    if count > 3 * _RANKS:
        between = np.geomspace(_RANKS, count // 2, _RANKS).astype(int)
        lower = np.r_[ranks[:_RANKS], between]
        ranks = np.unique(np.r_[lower, count - 1 - lower])
    dots(ax, [NormalDist().inv_cdf((rank + 0.5) / count) for rank in ranks], np.sort(values)[ranks])
    ax.axline((0, 0), slope=1, color=GREY, linestyle="--", linewidth=0.8)
    ax.set_xlabel("normal quantile")
