"""One picture of a fit: the data with its line and bands, its residuals, and their Q-Q plot."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator

from slr_sym.drawing import marks, style
from slr_sym.numeric.columns import Array

# Okabe and Ito's colours, which differ for every common kind of colour blindness.
_COLOURS = (style.BLUE, style.VERMILION, "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999933")
_MOST_LINES = 2000


@dataclass(frozen=True)
class PlottedRows:
    """The rows of a fit, as floats. `groups` has each row's place among the fits."""

    x: Array
    y: Array
    fitted: Array
    standardised: Array
    weights: Array | None = None
    sigma: Array | None = None
    groups: Array | None = None


@dataclass(frozen=True)
class Captions:
    """What the picture calls things."""

    x: str
    y: str
    is_dated: bool = False
    groups: tuple[str, ...] = ()
    by: str = ""


def overview(fit: Any, rows: PlottedRows, labels: Captions, level: float, suffix: str) -> bytes:
    """The picture, as a file of this type. `fit` takes dates as day numbers."""
    with style.canvas((10.5, 4.0)) as canvas:
        canvas.set_layout_engine("none")  # a solver would take as long as all the drawing
        data, spread, quantiles = (
            canvas.add_axes((left, 0.13, width, 0.72))
            for left, width in ((0.07, 0.36), (0.5, 0.22), (0.77, 0.22))
        )
        _points(data, rows, rows.x, rows.y, len(labels.groups), with_bars=True)
        if rows.groups is None:
            _one_line(data, fit, rows, level)
        else:
            _group_lines(data, fit, rows, labels, level)
        data.set(xlabel=style.literal(labels.x), ylabel=style.literal(labels.y))
        if labels.is_dated:
            marks.date_axis(data)
        elif np.array_equal(rows.x, np.round(rows.x)):  # years, say, which have no halves
            data.xaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10]))
        spread.set(xlabel="fitted value", ylabel="standardised residual", title="Residuals")
        quantiles.set_title("Normal Q-Q")
        is_defined = np.isfinite(rows.standardised)
        if is_defined.any():
            _points(spread, rows, rows.fitted, rows.standardised, len(labels.groups))
            marks.zero_line(spread)
            marks.normal_quantiles(quantiles, rows.standardised[is_defined])
        else:
            for ax in (spread, quantiles):
                ax.set(xticks=[], yticks=[])
                ax.text(0.5, 0.5, "no scatter about the line", ha="center", transform=ax.transAxes)
        return style.saved(canvas, suffix)


def _points(
    ax: Axes, rows: PlottedRows, across: Array, up: Array, groups: int, with_bars: bool = False
) -> None:
    is_shown = np.isfinite(up)
    if len(up) > marks.MOST_DOTS:
        marks.density(ax, across[is_shown], up[is_shown])
        return
    sets = [(is_shown, style.GREY if groups else "black")]
    if 0 < groups <= len(_COLOURS):
        sets = [(is_shown & (rows.groups == at), _COLOURS[at]) for at in range(groups)]
    for chosen, colour in sets:
        if chosen.any():
            marks.dots(
                ax,
                across[chosen],
                up[chosen],
                rows.weights[chosen] if rows.weights is not None else None,
                colour,
            )
        if with_bars and rows.sigma is not None:
            low, high = (up[chosen] + sign * rows.sigma[chosen] for sign in (-1, 1))
            ax.vlines(across[chosen], low, high, colour, linewidth=0.7, zorder=2)


def _one_line(ax: Axes, fit: Any, rows: PlottedRows, level: float) -> None:
    grid = np.linspace(rows.x.min(), rows.x.max(), 80)
    marks.line(ax, fit, grid)
    if np.isfinite(fit.slope_se):
        kind = "confidence" if fit.se in ("classical", "known") else fit.se
        marks.confidence_band(ax, fit, grid, level, label=f"{100 * level:g}% {kind} band")
        if fit.se == "classical" and not fit.weighted:
            marks.prediction_band(ax, fit, grid, level)
    style.legend(ax, 3)


def _group_lines(ax: Axes, fits: Any, rows: PlottedRows, labels: Captions, level: float) -> None:
    assert rows.groups is not None
    names = labels.groups
    lows, highs = np.full(len(names), np.inf), np.full(len(names), -np.inf)
    np.minimum.at(lows, rows.groups, rows.x)
    np.maximum.at(highs, rows.groups, rows.x)
    if len(names) > len(_COLOURS):
        ends = np.c_[lows, highs]
        segments = np.stack([ends, fits.predict(ends)], -1)[fits.n > 0]
        shown = segments[:: len(segments) // _MOST_LINES + 1]
        faintness = float(np.clip(30 / len(shown), 0.04, 0.8))
        ax.add_collection(
            LineCollection(list(shown), colors=style.BLUE, linewidths=0.8, alpha=faintness, zorder=4)
        )
        which = "" if len(shown) == len(names) else f"{len(shown):,} of "
        ax.set_title(f"The lines of {which}{len(names):,} groups")
        return
    handles = []
    for fit, low, high, colour in zip(fits, lows, highs, _COLOURS, strict=False):
        grid = np.linspace(low, high, 80)
        handles.append(
            marks.line(ax, fit, grid, colour) if fit.n else ax.plot([], "o", color=colour, markersize=3)[0]
        )
        if np.isfinite(fit.slope_se):
            marks.confidence_band(ax, fit, grid, level, color=colour, alpha=0.16)
    for handle in handles:  # so that a line shows among its own dots
        handle.set_path_effects([withStroke(linewidth=3.2, foreground="white")])
    shown_names = [style.literal(name, 14) for name in names]
    ax.legend(
        handles,
        shown_names,
        loc="lower center",
        bbox_to_anchor=(0.5, 1),
        ncols=4,
        title=style.literal(labels.by) if len(names) <= 4 else None,
        frameon=False,
        handlelength=1.2,
        columnspacing=1,
    )
