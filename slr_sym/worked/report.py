"""One data set on the page: what it is, and its fit as one would report it."""

from collections.abc import Iterator

from slr_sym.document.blocks import Block, Display, Paragraph, Pointer
from slr_sym.document.prose import Emphasis, joined, say
from slr_sym.language.build import Eq
from slr_sym.language.nodes import n
from slr_sym.language.setting import x, y
from slr_sym.proof import ordinary
from slr_sym.worked.examples import WorkedExample
from slr_sym.worked.tables import anova_table, coefficient_table
from slr_sym.worked.values import LEVEL
from slr_sym.worked.words import FitInWords


def description(data: FitInWords) -> Paragraph:
    """Where the data come from."""
    sample, size = data.sample, Eq(n, data.fit.n)
    if not sample.is_own:
        text = say("The examples use {} points simulated from {}.", size, data.simulated_model())
    elif sample.x_name.lower() not in ("", "x") and sample.y_name:
        form = "The examples use {} observations. The predictor {} is {}, and the response {} is {}."
        text = say(form, size, x, data.x_name, y, data.y_name)
    else:
        text = say("The examples use {} observations of {} and {}.", size, data.x_name, data.y_name)
    dates = "Dates count in days since 1 January 1970." if sample.dated else ""
    exact = "" if data.has_scatter else "The points lie exactly on a line, so there is nothing to test."
    return Paragraph(joined(" ", [text, sample.note, dates, exact]))


def in_full(data: WorkedExample) -> Iterator[Block]:
    """The fitted line, the tables, and the interval, the test and R² in words."""
    beneath = ", with estimated standard errors in brackets," if data.has_scatter else ""
    yield Paragraph(say("The fitted line for {} on {}{} is", data.y_name, data.x_name, beneath))
    yield Display((data.equation(data.has_scatter),))
    yield Paragraph(data.coefficients_in_words())
    if not data.has_scatter:
        return
    tables = coefficient_table(data), anova_table(data)
    yield Pointer(say("{} gives the coefficients, and {} the sums of squares.", *tables))
    yield from tables
    rule = data.ends(ordinary.slope, 2 * ordinary.estimated_se(ordinary.slope)).values()
    yield Paragraph(
        say(
            """{} The 95% confidence interval for the slope is {}; the rule of two standard errors gives {}.
            If the model is right, intervals of the first kind contain the true slope in 95% of samples.""",
            *(Emphasis("The interval."), data.between(data.fit.slope_ci(LEVEL)), data.between(rule)),
        )
    )
    yield Paragraph(joined(" ", [Emphasis("The test."), data.test_in_words()]))
    yield Paragraph(
        say(
            """{} Here {}. {} A typical point lies about {} above or below the line. None of this shows that
            {} causes {}, or that the model is right: plot the residuals to check it.""",
            *(Emphasis("The fit."), data.equals(ordinary.r_squared), data.share_in_words()),
            *(data.equals(ordinary.rse), data.x_name, data.y_name),
        )
    )
