"""Figures for results in matrix form: what their authors draw on, and the data and residuals of a fit."""

from typing import Any

from matplotlib.axes import Axes

from slr_sym.drawing.marks import date_axis, zero_line
from slr_sym.language.nodes import Phrase
from slr_sym.proof.attachments import Illustration
from slr_sym.proof.matrices.quantities import full
from slr_sym.worked.figures import style
from slr_sym.worked.figures.fitted import dots, shown_rows
from slr_sym.worked.on_design import OnDesign
from slr_sym.worked.plots import Plot

_IN_A_ROW = 4
_LONGEST_NAME, _ALL_NAMES = 20, 60  # characters


class MatrixPlot(OnDesign, Plot):
    """What the function under `@d.figure` draws on, for a result in matrix form."""

    def dots(self, across: Any, up: Any, *, ax: Axes | None = None) -> None:
        """Draw these points, or a seeded choice of them where there are too many. See `thinned`."""
        rows = shown_rows(len(across))
        dots(ax or self.axes(), across[rows], up[rows])

    def name(self, predictor: int | None = None) -> str:
        """For an axis: a predictor's name or symbol, counting from 1, or else the response's."""
        if predictor is None:
            return style.literal(self.sample.y_name, 24) or self.label(Phrase("<y>"))
        names = [sample.x_name for sample in self.design.samples]
        have_room = max(map(len, names)) <= _LONGEST_NAME and len("".join(names)) <= _ALL_NAMES
        name = names[predictor - 1] if have_room else ""
        return style.literal(name) or self.label(self.symbols[predictor - 1])


def _the_predictors(plot: MatrixPlot) -> None:
    samples = plot.design.samples
    lines = -(-len(samples) // _IN_A_ROW)
    across = -(-len(samples) // lines)
    panels = plot.canvas.subplots(lines, across, sharey=True, squeeze=False).ravel()
    for number, (ax, sample) in enumerate(zip(panels, samples, strict=False), 1):
        plot.dots(*sample.points, ax=ax)
        ax.set_xlabel(plot.name(number))
        ax.locator_params(axis="x", nbins=4 if across < _IN_A_ROW else 3)
        if sample.dated:
            date_axis(ax)
    for ax in panels[len(samples) :]:
        ax.remove()
    plot.canvas.supylabel(plot.name(), fontsize="medium")
    text = (
        "Each point is one observation."
        if plot.has_one_predictor
        else "Each panel ignores the other predictors."
    )
    plot.caption(f"{text}{plot.thinned}", alt="Scatter plots of the response against each predictor.")


def _the_joint_residuals(plot: MatrixPlot) -> None:
    ax = plot.axes()
    plot.dots(plot.each_row(full.fitted), plot.each_row(full.residuals))
    zero_line(ax)
    ax.locator_params(axis="x", nbins=4)
    ax.set(xlabel="fitted value", ylabel="residual")
    plot.caption(
        """The residuals against the fitted values. If the model is right, they form an even band about
        zero.{}""",
        plot.thinned,
        alt="The residuals of the multiple regression against its fitted values.",
    )


THE_PREDICTORS = Illustration("The data", _the_predictors, "design", (5.6, 2.2))
THE_JOINT_RESIDUALS = Illustration("The residuals", _the_joint_residuals, "joint-residuals")
