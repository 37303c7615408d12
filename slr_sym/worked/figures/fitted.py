"""Figures of one data set and its fitted line."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from slr_sym.arithmetic import FLOATS, evaluate
from slr_sym.drawing import marks
from slr_sym.drawing.marks import dots as dots
from slr_sym.language.build import Eq, centred_sum, mean
from slr_sym.language.nodes import Expression, n
from slr_sym.language.setting import x, y
from slr_sym.numeric import Sums
from slr_sym.numeric.plotted import plotted
from slr_sym.proof import ordinary
from slr_sym.proof.verdict import establish
from slr_sym.typeset import Notation
from slr_sym.worked.figures.style import (
    BLUE,
    GREY,
    PALE,
    VERMILION,
    axes,
    has_scale_factor,
    legend,
    literal,
    symbol,
)
from slr_sym.worked.sample import Floats, Sample
from slr_sym.worked.values import known_values

MAX_POINTS = 2000
Labels = tuple[str, str]


@dataclass(frozen=True, eq=False)
class _WeightedSample(Sample):
    weights: Any = None

    @cached_property
    def sums(self) -> Sums:
        """Its exact weighted sums."""
        return Sums(self.x, self.y, weights=self.weights)


def shown_rows(count: int, most: int = MAX_POINTS) -> Any:
    """The rows to draw: all of them, or a seeded choice where there are too many."""
    return np.random.default_rng(0).choice(count, most, replace=False) if count > most else slice(None)


def shown_points(sample: Sample, most: int = MAX_POINTS) -> tuple[Floats, Floats]:
    """The points, or a seeded choice of them where there are too many to draw."""
    x, y = sample.points
    chosen = shown_rows(len(x), most)
    return x[chosen], y[chosen]


def _sample(x: Any, y: Any, labels: Labels, weights: Any = None) -> Sample:
    if weights is not None:
        return _WeightedSample(x, y, *labels, weights=weights)
    return x if isinstance(x, Sample) else Sample(x, y, *labels)


def _frame(ax: Axes, sample: Sample, notation: str | Notation, up: Floats | None = None) -> Floats:
    """Draw the points, at their own heights or at `up`, and label the axes. Returns a grid over x."""
    across, heights = shown_points(sample)
    weights = None
    if isinstance(sample, _WeightedSample):
        weights = plotted(sample.weights)[shown_rows(len(sample.points[0]))]
    dots(ax, across, heights if up is None else up, weights)
    ax.set_xlabel(literal(sample.x_name) or symbol("x", notation))
    ax.set_ylabel(literal(sample.y_name) or symbol("y", notation))
    if sample.dated:
        marks.date_axis(ax)
    return np.linspace(sample.points[0].min(), sample.points[0].max(), 80)


def points(sample: Sample, ax: Axes, notation: str | Notation) -> None:
    """The data alone, before any line is fitted."""
    _frame(ax, sample, notation)


def residuals(
    x: Any,
    y: Any = None,
    ax: Axes | None = None,
    *,
    weights: Any = None,
    labels: Labels = ("", ""),
    notation: str | Notation = "islr",
) -> Axes:
    """The residuals against the predictor."""
    ax, sample = axes(ax), _sample(x, y, labels, weights)
    across, up = shown_points(sample)
    _frame(ax, sample, notation, up - sample.fit.predict(across))
    ax.axhline(0, color=BLUE, linewidth=1.2)
    ax.set_ylabel("residual")
    return ax


def scatter(
    x: Any,
    y: Any = None,
    ax: Axes | None = None,
    *,
    residuals: bool = True,
    weights: Any = None,
    labels: Labels = ("", ""),
    notation: str | Notation = "islr",
) -> Axes:
    """The points and the least squares line, with each residual as a vertical segment."""
    ax, sample = axes(ax), _sample(x, y, labels, weights)
    marks.line(ax, sample.fit, _frame(ax, sample, notation))
    if residuals:
        across, up = shown_points(sample)
        weight = 0.8 if len(across) < 60 else 0.4
        ax.vlines(across, up, sample.fit.predict(across), GREY, linewidth=weight, label="residuals")
        legend(ax, 2)
    return ax


def bands(
    x: Any,
    y: Any = None,
    ax: Axes | None = None,
    *,
    level: float = 0.95,
    prediction: bool = True,
    confidence: bool = True,
    reaching: Sequence[float] = (),
    weights: Any = None,
    labels: Labels = ("", ""),
    notation: str | Notation = "islr",
) -> Axes:
    """The `confidence` band for the mean response, and around it the `prediction` band for a new one.

    They span the data, and any values of x in `reaching`. With `weights`, a new point has no one band.
    """
    ax, sample = axes(ax), _sample(x, y, labels, weights)
    spanned = [*_frame(ax, sample, notation), *reaching]
    grid = np.linspace(min(spanned), max(spanned), 80)
    marks.line(ax, sample.fit, grid)
    if confidence:
        marks.confidence_band(ax, sample.fit, grid, level)
    if prediction and weights is None:
        marks.prediction_band(ax, sample.fit, grid, level)
    legend(ax, 3)
    return ax


def partition(
    x: Any,
    y: Any = None,
    ax: Axes | None = None,
    *,
    part: str = "all",
    labels: Labels = ("", ""),
    notation: str | Notation = "islr",
) -> Axes:
    """The deviations whose squares make a sum: `part` is "TSS", "ESS", "RSS", or "all" for the split."""
    if part not in ("TSS", "ESS", "RSS", "all"):
        raise ValueError(f'part must be "TSS", "ESS", "RSS" or "all", not {part!r}')
    ax, sample = axes(ax), _sample(x, y, labels)
    grid = _frame(ax, sample, notation)[[0, -1]]
    across, up = shown_points(sample)
    fitted, centre = sample.fit.predict(across), float(sample.sums.moments()["y_mean"])
    spans = {"TSS": (centre, up, GREY), "ESS": (centre, fitted, BLUE), "RSS": (fitted, up, VERMILION)}
    for name in ("ESS", "RSS") if part == "all" else (part,):
        weight = (0.9 if len(across) < 60 else 0.35) * (2.5 if part == "all" and name == "ESS" else 1)
        ax.vlines(across, *spans[name], linewidth=weight, label=symbol(name, notation))
    if part != "RSS":
        ax.plot(grid, [centre] * 2, "--", color="black", linewidth=0.9, label=symbol(r"\bar{<y>}", notation))
    if part != "TSS":
        ax.plot(grid, sample.fit.predict(grid), color=BLUE, linewidth=1.5, zorder=4)
    if part == "all":
        legend(ax, 3)
    return ax


def _pivot(sample: Sample) -> float:
    """Where a trial line's height is read: at 0, unless the data lie so far off that contours would merge."""
    moments = sample.sums.moments()
    is_far = moments["n"] * moments["x_mean"] ** 2 > 25 * moments["sxx"]
    return float(moments["x_mean"]) if is_far else 0.0


@cache
def _loss_about_minimum() -> Expression:
    """The RSS of a trial line in what `fit` keeps, which saves a pass over the rows. The kernel proves it."""
    a, b = ordinary.trials.values()
    excess = n * (mean(y) - a - b * mean(x)) ** 2 + centred_sum(x, x) * (b - ordinary.slope) ** 2
    return establish(Eq(ordinary.loss, ordinary.rss + excess), ordinary).statement.rhs


def rss_at(sample: Sample, intercepts: Floats, slopes: Floats) -> Floats:
    """The residual sum of squares of trial lines."""
    values: dict[Expression, Any] = {
        quantity: float(value) for quantity, value in known_values(sample).items()
    }
    values |= dict(zip(ordinary.trials.values(), (intercepts, slopes), strict=True))
    return np.asarray(evaluate(_loss_about_minimum(), values, FLOATS))


def _bowl(sample: Sample) -> tuple[Floats, Floats, Floats]:
    """Trial heights, trial slopes and their RSS, on rings that are its contours. The first is the minimum."""
    fit, moments = sample.fit, {name: float(value) for name, value in sample.sums.moments().items()}
    reach = np.sqrt(fit.rss or fit.tss or 1) * np.linspace(0, 1.1, 25)[:, None]
    angle = np.linspace(0, 2 * np.pi, 121)
    slopes = fit.slope + reach * np.sin(angle) / np.sqrt(moments["sxx"])
    at_mean = moments["y_mean"] + reach * np.cos(angle) / np.sqrt(fit.n)
    heights = at_mean - slopes * (moments["x_mean"] - _pivot(sample))
    return heights, slopes, rss_at(sample, at_mean - slopes * moments["x_mean"], slopes)


def _label_trials(ax: Axes, sample: Sample, notation: str | Notation) -> None:
    height = ("height at", r"\bar{<x>}") if _pivot(sample) else ("intercept", "trial_intercept")
    ax.set_xlabel(f"{height[0]} {symbol(height[1], notation)}")
    ax.set_ylabel(f"slope {symbol('trial_slope', notation)}")


def rss_contours(x: Any, y: Any = None, ax: Axes | None = None, *, notation: str | Notation = "islr") -> Axes:
    """Contours of the residual sum of squares over trial lines, with its minimum marked."""
    ax, sample = axes(ax), _sample(x, y, ("", ""))
    heights, slopes, rss = _bowl(sample)
    ticks = MaxNLocator(4).tick_values(rss[0, 0], rss[-1].min())
    levels = [level for level in ticks if rss[6].max() < level < rss[-1].min()]  # clear of the dot
    contours = ax.contour(heights, slopes, rss, levels, colors=BLUE, linewidths=0.9)
    if all(1e-3 < level < 1e6 for level in levels):
        ax.clabel(contours, fmt="%g", fontsize=7.5, inline_spacing=2)
    ax.plot(heights[0, 0], slopes[0, 0], "o", color=VERMILION, markersize=4.5)
    ax.use_sticky_edges = False
    ax.margins(0.04)
    _label_trials(ax, sample, notation)
    return ax


def rss_surface(x: Any, y: Any = None, ax: Any = None, *, notation: str | Notation = "islr") -> Any:
    """The residual sum of squares as a bowl. `ax` needs `projection="3d"`."""
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure().add_subplot(projection="3d")
    if ax.name != "3d":
        raise ValueError('a surface needs axes made with projection="3d"')
    sample = _sample(x, y, ("", ""))
    ax.computed_zorder = False
    bowl = _bowl(sample)
    ax.plot_surface(*bowl, rstride=3, cstride=4, color=PALE, shade=False, edgecolor=BLUE, linewidth=0.3)
    ax.plot(*(values[0, :1] for values in bowl), "o", color=VERMILION, markersize=4.5)
    # Look across the valley, whose direction follows the sign of the mean of x.
    ax.view_init(elev=24, azim=-130 if sample.sums.moments()["x_mean"] > 0 else -50)
    for axis in (ax.xaxis, ax.yaxis, ax.zaxis):
        axis.set_major_locator(MaxNLocator(3))
        axis.set_pane_color("white")
        axis.set_tick_params(pad=-1, grid_color="0.88")
        axis.labelpad = -2
        if has_scale_factor(axis):  # which a 3D axis would print over its label
            axis.set_ticklabels([])
    _label_trials(ax, sample, notation)
    ax.text2D(0.04, 0.86, symbol("RSS", notation), transform=ax.transAxes, ha="center")
    return ax
