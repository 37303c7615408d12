"""One data set on the page: what it is, and its fit as one would report it."""

from collections.abc import Iterator
from dataclasses import replace

from slr_sym.document.blocks import Block, Display, Paragraph, Pointer
from slr_sym.document.prose import Emphasis, Prose, joined, listed, say
from slr_sym.language.build import Eq
from slr_sym.language.nodes import n
from slr_sym.language.setting import x, y
from slr_sym.proof import ordinary
from slr_sym.worked.examples import WorkedExample
from slr_sym.worked.tables import anova_table, coefficient_table
from slr_sym.worked.taught import Taught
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


def resting_on_the_model(taught: Taught) -> str:
    """Those of the numbers that have been taught which need the model's assumptions."""
    names = {Taught.ERRORS: "standard errors", Taught.TEST: "p-values", Taught.INTERVAL: "intervals"}
    found = [name for part, name in names.items() if part in taught]
    return f"the {listed(found).words}" if found else ""


def _line(data: WorkedExample, with_errors: bool) -> Iterator[Block]:
    beneath = ", with estimated standard errors in brackets," if with_errors else ""
    yield Paragraph(say("The fitted line for {} on {}{} is", data.y_name, data.x_name, beneath))
    yield Display((data.equation(with_errors),))
    yield Paragraph(data.coefficients_in_words())


def _scatter(data: WorkedExample, taught: Taught) -> Prose:
    """How well the line fits."""
    share = say("Here {}. {}", data.equals(ordinary.r_squared), data.share_in_words())
    typical = say("A typical point lies about {} above or below the line.", data.equals(ordinary.rse))
    return joined(" ", [share if Taught.SHARE in taught else "", typical if Taught.ERRORS in taught else ""])


def _no_cause(data: WorkedExample) -> Prose:
    return say("None of this shows that {} causes {}.", data.x_name, data.y_name)


def in_short(data: WorkedExample, taught: Taught) -> Iterator[Block]:
    """For one slide: the fitted line and, as far as they were taught, its table and how well it fits."""
    has_table = data.has_scatter and Taught.TEST in taught
    lead, *line = _line(data, data.has_scatter and Taught.ERRORS in taught and not has_table)
    yield from line if has_table else [lead, *line]
    if has_table:
        yield replace(coefficient_table(data, taught), caption=Prose())
    doubted = resting_on_the_model(taught)
    if data.has_scatter:
        yield Paragraph(
            joined(" ", [_scatter(data, taught), _no_cause(data), data.caution(doubted) if doubted else ""])
        )


def in_full(data: WorkedExample, taught: Taught) -> Iterator[Block]:
    """The fitted line and, as far as they were taught, the tables, and the interval, test and R² in words."""
    with_errors = data.has_scatter and Taught.ERRORS in taught
    yield from _line(data, with_errors)
    if not data.has_scatter:
        return
    if Taught.TEST in taught:
        table = coefficient_table(data, taught)
        yield from (Pointer(say("{} gives the coefficients.", table)), table)
    if Taught.SQUARES | Taught.ERRORS in taught:
        table = anova_table(data, taught)
        yield from (Pointer(say("{} gives the sums of squares.", table)), table)
    if Taught.INTERVAL in taught:
        rule = data.ends(ordinary.slope, 2 * ordinary.estimated_se(ordinary.slope)).values()
        sentences = [
            Emphasis("The interval."),
            say("The 95% confidence interval for the slope is {}.", data.between(data.fit.slope_ci(LEVEL))),
            "If the model is right, such intervals contain the true slope in 95% of samples.",
            say("The rule of two standard errors gives {}.", data.between(rule))
            if Taught.RULE in taught
            else "",
            data.caution("the interval"),
        ]
        yield Paragraph(joined(" ", sentences))
    if Taught.TEST in taught:
        yield Paragraph(joined(" ", [Emphasis("The test."), data.test_in_words()]))
    yield Paragraph(joined(" ", [Emphasis("The fit."), _scatter(data, taught), _no_cause(data)]))
