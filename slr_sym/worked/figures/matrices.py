"""The pictures of multiple regression. Each draws numbers that it is given, and computes no estimate."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas

from slr_sym.drawing.marks import zero_line
from slr_sym.worked.figures.fitted import shown_rows
from slr_sym.worked.figures.style import BLUE, GREY, PALE, VERMILION, legend
from slr_sym.worked.sample import Floats

MOST_STEMS, _LONGEST_KEY = 60, 6
_DASHES = ("-", "--", "-.", ":")


def plane(canvas: Canvas, points: Floats, coefficients: Floats, names: Sequence[str]) -> None:
    """Points in three dimensions, each joined to the plane that has these coefficients."""
    ax: Any = canvas.add_subplot(projection="3d", computed_zorder=False)
    first, second, up = points[shown_rows(len(points), MOST_STEMS)].T

    def height(a: Any, b: Any) -> Any:
        return coefficients[0] + coefficients[1] * a + coefficients[2] * b

    mesh = np.meshgrid(*(np.linspace(each.min(), each.max(), 7) for each in (first, second)))
    ax.plot_surface(
        *mesh, height(*mesh), color=PALE, edgecolor=BLUE, lw=0.3, alpha=0.6, shade=False, zorder=2
    )
    for a, b, top in zip(first, second, up, strict=True):
        layer = 3 if top > height(a, b) else 1
        ax.plot([a, a], [b, b], [height(a, b), top], color=VERMILION, linewidth=0.7, zorder=layer)
        ax.plot(a, b, top, "o", color="black", markersize=2.4, markeredgewidth=0, zorder=layer)
    for axis, name in zip((ax.xaxis, ax.yaxis, ax.zaxis), names, strict=True):
        axis.set_label_text(name)
        axis.labelpad = -12
        axis.set_pane_color("white", 0)
    ax.set(xticks=[], yticks=[], zticks=[])
    ax.grid(False)
    ax.view_init(elev=16, azim=-120)
    ax.set_box_aspect((1.3, 1, 0.9), zoom=1.1)


def projection(ax: Axes, response: str, fitted: str, residual: str, space: str) -> None:
    """A vector, its shadow in a plane, and the perpendicular between them, with these labels."""
    origin, shadow, top = np.array([1.5, 0.9]), np.array([5.4, 1.3]), np.array([5.4, 4.3])
    ax.fill([0, 6.4, 8.2, 1.8], [0, 0, 2.1, 2.1], color=PALE, alpha=0.7, linewidth=0)
    for start, end, colour in ((origin, top, "black"), (origin, shadow, BLUE), (shadow, top, VERMILION)):
        arrow = {"arrowstyle": "-|>", "color": colour, "linewidth": 1.5, "shrinkA": 0, "shrinkB": 0}
        ax.annotate("", tuple(end), tuple(start), arrowprops=arrow)
    back, rise = (origin - shadow) / 11, np.array([0, 0.35])
    ax.plot(*np.transpose([shadow + back, shadow + back + rise, shadow + rise]), color=GREY, linewidth=0.8)
    ax.text(3.3, 2.8, response, ha="right", size="large")
    ax.text(4.6, 1.05, fitted, ha="center", va="top", color=BLUE, size="large")
    ax.text(5.6, 2.9, residual, color=VERMILION, size="large")
    ax.text(0, -0.15, space, va="top")
    ax.set(xlim=(0, 8.3), ylim=(-0.7, 4.5), aspect="equal")
    ax.set_axis_off()


def line_through(ax: Axes, across: Floats, intercept: float, slope: float, **look: Any) -> None:
    """A line over the range of the points."""
    ends = np.array([across.min(), across.max()])
    ax.plot(ends, intercept + slope * ends, **{"color": BLUE, "linewidth": 1.7, "zorder": 4, **look})


def ringed(ax: Axes, across: float, up: float) -> None:
    """Mark one point of a plot of residuals."""
    zero_line(ax)
    ax.plot(across, up, "o", color="black", markersize=3, markeredgewidth=0)
    ax.plot(across, up, "o", markersize=10, markerfacecolor="none", color=VERMILION, markeredgewidth=1.3)
    ax.margins(0.08)


def histograms(ax: Axes, slopes: Mapping[str, Floats], truth: float) -> None:
    """The estimates of two methods, over one another."""
    (first, wide), (second, narrow) = slopes.items()
    edges = np.histogram_bin_edges(wide, 50).tolist()
    ax.hist(wide, edges, color=PALE, label=first)
    ax.hist(narrow, edges, histtype="step", color=VERMILION, linewidth=1.4, label=second)
    ax.axvline(truth, color=GREY, linestyle="--", linewidth=0.8)
    ax.set(xlabel="estimated slope", ylabel="samples")
    legend(ax, 2)


def traces(ax: Axes, penalties: Floats, slopes: Floats, names: Sequence[str]) -> None:
    """Each column of `slopes` against the penalty. Three colours and four dashes keep twelve apart."""
    looks = zip(cycle((BLUE, VERMILION, "black")), cycle(_DASHES))
    ax.axhline(0, color=GREY, linewidth=0.5)
    for column, name, (colour, dash) in zip(slopes.T, names, looks, strict=False):
        ax.semilogx(penalties, column, color=colour, linestyle=dash, linewidth=1.4, label=f" {name}")
    ax.legend(frameon=False, ncols=1 + (len(names) > _LONGEST_KEY))


def rival_lines(
    ax: Axes, across: Floats, up: Floats, truth: tuple[float, float], lines: Mapping[str, Floats]
) -> None:
    """Points, the true line, and two estimates of it."""
    ax.plot(across, up, "o", color=GREY, markersize=2.2, markeredgewidth=0)
    for (name, (intercept, slope)), colour, dash in zip(
        lines.items(), (BLUE, VERMILION), ("-.", "-"), strict=True
    ):
        line_through(ax, across, intercept, slope, color=colour, linestyle=dash, label=name)
    line_through(ax, across, *truth, color="black", linestyle=":", linewidth=1.3, label="true line")
    legend(ax, 3)
