"""A figure for a page: an author's function draws it, in the page's style and notation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas

from slr_sym.document.blocks import Figure
from slr_sym.document.printer import Numeral, equalities
from slr_sym.document.prose import Prose, joined, prose, say
from slr_sym.document.slides import SMALL_FIGURE
from slr_sym.proof import ordinary
from slr_sym.proof.attachments import PAGE_FIGURE, Illustration
from slr_sym.typeset import Notation
from slr_sym.worked import figures
from slr_sym.worked.figures import style
from slr_sym.worked.figures.fitted import MAX_POINTS, dots, points, shown_points
from slr_sym.worked.rounding import Rounding
from slr_sym.worked.sample import Floats, Sample
from slr_sym.worked.values import NoNumber
from slr_sym.worked.words import FitInWords


@dataclass(frozen=True)
class Medium:
    """What a figure is drawn for."""

    notation: Notation
    suffix: Literal["pdf", "svg"]
    slide: bool = False


class Plot(FitInWords):
    """What the function under `@d.figure` draws on. `canvas` is matplotlib's figure."""

    def __init__(
        self,
        sample: Sample,
        digits: int | Rounding,
        notation: Notation,
        canvas: Canvas,
        on_slide: bool = False,
    ) -> None:
        super().__init__(sample, digits)
        self.on_slide = on_slide
        self.notation, self.canvas = notation, canvas
        self.x, self.y = sample.points
        self._caption, self._alt = Prose(), ""

    def axes(self) -> Axes:
        """Matplotlib's axes, filling the figure."""
        return self.canvas.axes[-1] if self.canvas.axes else self.canvas.add_subplot()

    def scatter(self, *, residuals: bool = False) -> Axes:
        """Draw the points and the least squares line, and return the axes."""
        return figures.scatter(self.sample, ax=self.axes(), residuals=residuals, notation=self.notation)

    def each_row(self, formula: Any) -> Floats:
        """A formula's value in each row that is drawn, as for `e` or `h[i, i]`. See `thinned`."""
        return self._at_points(formula, shown_points(self.sample))

    def dots(self, across: Any, up: Any, *, ax: Axes | None = None) -> None:
        """Draw these points as a scatter plot draws the data."""
        dots(ax or self.axes(), across, up)

    def draw(self, figure: Callable[..., Any], *data: Any, ax: Axes | None = None, **options: Any) -> Any:
        """Draw one of `slr_sym.publish.figures`, in the notation of the notes."""
        return figure(*data, ax=ax or self.axes(), notation=self.notation, **options)

    def label(self, formula: Any) -> str:
        """An expression as the text of an axis, a title or a legend, in the notation of the notes."""
        return style.formula(formula, self.notation)

    def caption(self, text: str, *items: Any, alt: str = "") -> None:
        """The caption. Each `{}` takes an item. `alt` describes the picture to a reader who cannot see it."""
        self._caption, self._alt = say(text, *items), alt

    @property
    def variables(self) -> str:
        """For an `alt`: "Sales against TV"."""
        return f"{self.sample.y_name or 'the response'} against {self.sample.x_name or 'the predictor'}"

    @property
    def thinned(self) -> str:
        """For a caption: a sentence that says so, if a scatter plot leaves points out."""
        return f" A random {MAX_POINTS} of the points are drawn." if self.fit.n > MAX_POINTS else ""


def drawn(
    illustration: Illustration,
    sample: Sample,
    digits: int | Rounding,
    medium: Medium,
    kind: type[Plot] = Plot,
) -> Figure | None:
    """The figure, unless its function drew nothing, or the data give one of its values no number."""
    with style.canvas(illustration.inches, medium.slide) as canvas:
        plot = kind(sample, digits, medium.notation, canvas, medium.slide)
        try:
            illustration.draw(plot)
        except NoNumber:
            return None
        if not canvas.axes:
            return None
        inches = illustration.inches
        if medium.slide and len(canvas.axes) == 1:
            inches = SMALL_FIGURE
            style.shrink(canvas, inches)
        image = style.saved(canvas, medium.suffix)
    title = illustration.title
    caption = plot._caption or prose(f"{title}.")
    return Figure(illustration.label, title, caption, plot._alt or title, image, inches[0])


def _the_data(plot: Plot) -> None:
    plot.draw(points, plot.sample)
    plot.caption(f"Each point is one observation.{plot.thinned}", alt=f"Scatter plot of {plot.variables}.")


def _the_line(plot: Plot) -> None:
    plot.scatter()
    plot.caption(
        f"The least squares line.{plot.thinned}", alt=f"Scatter plot of {plot.variables}, with its line."
    )


def _the_residuals(plot: Plot) -> None:
    plot.draw(figures.residuals, plot.sample)
    plot.caption(
        "The residuals against {}. If the model is right, they form an even band about zero.{}",
        *(plot.x_name, plot.thinned),
        alt=f"The residuals of the line for {plot.variables}.",
    )


THE_DATA = Illustration("The data", _the_data, "data")
THE_LINE = Illustration("The fitted line", _the_line, "line")
THE_RESIDUALS = Illustration("The residuals", _the_residuals, "residuals")


def side_by_side(samples: Sequence[Sample], number: int, with_share: bool) -> Illustration:
    """The fit on each of a few predictors, with its R² or, if that was not taught, its slope."""

    def draw(plot: Plot) -> None:
        panels = plot.canvas.subplots(1, len(samples), sharey=True, squeeze=False)[0]
        for ax, sample in zip(panels, samples, strict=True):
            plot.draw(figures.scatter, sample, ax=ax, residuals=False)
            shown = ordinary.r_squared if with_share else ordinary.slope
            value = plot.written(sample.fit.r_squared if with_share else sample.fit.slope)
            ax.set_title(plot.label(equalities(shown, Numeral(value))))
            ax.set_xlabel(style.literal(sample.x_name, 24))
            ax.label_outer()
        names = joined(", ", (sample.x_name for sample in samples)).words
        plot.caption(
            "{} against each predictor, with its own line. Each is fitted without the others.{}",
            *(plot.y_name, plot.thinned),
            alt=f"Scatter plots with fitted lines for {names}.",
        )

    inches = 6.2 * (len(samples) + 1) / 4, PAGE_FIGURE[1]
    return Illustration("Each predictor by itself", draw, f"predictors-{number}", inches)
