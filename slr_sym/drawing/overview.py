"""One picture of a fit: the data with its line and bands, its residuals, and their Q-Q plot."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator

from slr_sym.drawing import marks, style
from slr_sym.numeric.columns import Array

# Okabe and Ito's colours, which differ for every common kind of colour blindness.
_COLOURS = (style.BLUE, style.VERMILION, "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999933")
_MOST_LINES = 2000
_FEW_DOTS = 100
_LEAST_SHARE = 1 / 8  # of the height of one axis, for a typical group to be read there
_TICKS, _PANEL_TICKS = 7, 5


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
    in_panels = _would_lie_flat(rows, len(labels.groups))
    with style.canvas((10.5, 7.0 if in_panels else 4.0)) as canvas:
        canvas.set_layout_engine("none")  # a solver would take as long as all the drawing
        if in_panels:
            _panels(canvas, fit, rows, labels, level)
            spread, quantiles = (canvas.add_axes((left, 0.08, 0.41, 0.28)) for left in (0.08, 0.57))
            across = rows.x  # the groups' fitted values lie too far apart to share an axis
            _x_axis(spread, rows, labels, _PANEL_TICKS)
        else:
            data, spread, quantiles = (
                canvas.add_axes((left, 0.13, width, 0.72))
                for left, width in ((0.07, 0.36), (0.5, 0.22), (0.77, 0.22))
            )
            _together(data, fit, rows, labels, level)
            across = rows.fitted
            spread.set_xlabel("fitted value")
        spread.set(ylabel="standardised residual", title="Residuals")
        quantiles.set_title("Normal Q-Q")
        is_defined = np.isfinite(rows.standardised)
        if is_defined.any():
            _points(spread, rows, across, rows.standardised, len(labels.groups))
            marks.zero_line(spread)
            marks.normal_quantiles(quantiles, rows.standardised[is_defined])
        else:
            for ax in (spread, quantiles):
                ax.set(xticks=[], yticks=[])
                ax.text(0.5, 0.5, "no scatter about the line", ha="center", transform=ax.transAxes)
        return style.saved(canvas, suffix)


def _would_lie_flat(rows: PlottedRows, groups: int) -> bool:
    """Whether a few groups differ so in level that, on one axis, most would show no trend or scatter."""
    if not 1 < groups <= len(_COLOURS):
        return False
    heights = (rows.y[rows.groups == at] for at in range(groups))
    spans = [np.ptp(each) for each in heights if len(each) > 1]
    return bool(spans and np.median(spans) < _LEAST_SHARE * np.ptp(rows.y))


def _x_axis(ax: Axes, rows: PlottedRows, labels: Captions, ticks: int) -> None:
    ax.set_xlabel(style.literal(labels.x))
    if labels.is_dated:
        marks.date_axis(ax)
    elif np.array_equal(rows.x, np.round(rows.x)):  # years, say, which have no halves
        ax.xaxis.set_major_locator(MaxNLocator(ticks, integer=True, steps=[1, 2, 5, 10]))


def _together(ax: Axes, fit: Any, rows: PlottedRows, labels: Captions, level: float) -> None:
    _points(ax, rows, rows.x, rows.y, len(labels.groups), with_bars=True)
    if rows.groups is None:
        _one_line(ax, fit, rows, level)
    else:
        _group_lines(ax, fit, rows, labels, level)
    ax.set_ylabel(style.literal(labels.y))
    _x_axis(ax, rows, labels, _TICKS)


def _panels(canvas: Figure, fits: Any, rows: PlottedRows, labels: Captions, level: float) -> None:
    """A panel for each group, with a scale of its own for y."""
    count = len(labels.groups)
    columns = count if count <= 3 else (count + 1) // 2
    grid = canvas.add_gridspec(
        -(-count // columns), columns, left=0.08, right=0.98, bottom=0.48, top=0.95, hspace=0.5, wspace=0.25
    )
    first = None
    for at, (fit, name, colour) in enumerate(zip(fits, labels.groups, _COLOURS, strict=False)):
        ax = canvas.add_subplot(grid[divmod(at, columns)], sharex=first, title=style.literal(name, 24))
        first = first or ax
        is_own = rows.groups == at
        _points(ax, rows, rows.x, np.where(is_own, rows.y, np.nan), count, with_bars=True)
        if fit.n:
            _group_line(ax, fit, rows.x[is_own].min(), rows.x[is_own].max(), colour, level)
        _x_axis(ax, rows, labels, _PANEL_TICKS)
        if at + columns < count:
            ax.set_xlabel("")
    canvas.supylabel(style.literal(labels.y), x=0.01, y=0.715, fontsize="medium")


def _group_line(ax: Axes, fit: Any, low: float, high: float, colour: str, level: float) -> Any:
    """A group's line and band. A white edge shows it among many dots, but would hide a few."""
    grid = np.linspace(low, high, 80)
    line = marks.line(ax, fit, grid, colour)
    if fit.n > _FEW_DOTS:
        line.set_path_effects([withStroke(linewidth=3.2, foreground="white")])
    else:
        line.set_linewidth(1.1)
    if np.isfinite(fit.slope_se):
        marks.confidence_band(ax, fit, grid, level, color=colour, alpha=0.16)
    return line


def _points(
    ax: Axes, rows: PlottedRows, across: Array, up: Array, groups: int, with_bars: bool = False
) -> None:
    is_shown = np.isfinite(up)
    if is_shown.sum() > marks.MOST_DOTS:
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
    handles = [
        _group_line(ax, fit, low, high, colour, level)
        if fit.n
        else ax.plot([], "o", color=colour, markersize=3)[0]
        for fit, low, high, colour in zip(fits, lows, highs, _COLOURS, strict=False)
    ]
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
