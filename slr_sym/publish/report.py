"""One data set on the page: its description, its tables, and its fit in plain words."""

import math
import re
from collections.abc import Iterator, Sequence

from slr_sym import example
from slr_sym.course.quantities import (
    ESS,
    RSE,
    RSS,
    TSS,
    R_squared,
    Sxx,
    Sxy,
    Syy,
    fitted,
    intercept,
    slope,
    x_mean,
    y_mean,
)
from slr_sym.language.build import Eq
from slr_sym.language.nodes import Expression, i, n
from slr_sym.language.setting import beta0, beta1, epsilon, sigma, x, y
from slr_sym.proof import ordinary
from slr_sym.publish.document import (
    Block,
    Display,
    Emphasis,
    Math,
    Paragraph,
    Pointer,
    Prose,
    Ref,
    Table,
    cells,
    prose,
    shortened,
)
from slr_sym.publish.numerals import column, interval, numeral, p_value
from slr_sym.publish.sample import Sample
from slr_sym.publish.substitution import Numbers, evaluate
from slr_sym.publish.voice import Voice

LEVEL = 0.95


class Report:
    def __init__(self, sample: Sample, voice: Voice, digits: int) -> None:
        self.sample, self.voice, self.digits, self.fit = sample, voice, digits, sample.fit
        self.numbers = Numbers(sample, voice.notation, digits)
        self.x, self.y = (
            prose(Emphasis(name)) if name else voice.say("{}", symbol)
            for name, symbol in ((sample.x_name, x), (sample.y_name, y))
        )

    @property
    def has_errors(self) -> bool:
        """Whether there is any scatter about the line from which to estimate σ."""
        return bool(self.fit.df > 0 and self.fit.rss > 0)

    def value(self, quantity: Expression) -> Math:
        return Math(self.numbers.numeral(quantity))

    def equals(self, quantity: Expression, defined: bool = False) -> Math:
        stages = [quantity, quantity.definition] if defined else [quantity]
        return Math(" = ".join([*map(self.voice.in_text, stages), self.numbers.numeral(quantity)]))

    def model(self) -> Prose:
        """The line and the errors that the built-in example and the simulations are drawn from."""
        line = Eq(y[i], example.INTERCEPT + example.SLOPE * x[i] + epsilon[i])
        return self.voice.say("{}, with normal errors and {}", line, Eq(sigma, example.SIGMA))

    def description(self) -> Paragraph:
        sample, size = self.sample, Eq(n, self.fit.n)
        if not sample.is_own:
            text = self.voice.say("The examples use {} points simulated from {}.", size, self.model())
        elif sample.x_name.lower() not in ("", "x") and sample.y_name:
            form = "The examples use {} observations. The predictor {} is {}, and the response {} is {}."
            text = self.voice.say(form, size, x, self.x, y, self.y)
        else:
            text = self.voice.say("The examples use {} observations of {} and {}.", size, self.x, self.y)
        dates = " Dates count in days since 1 January 1970." * sample.dated
        exact = " The points lie exactly on a line, so there is nothing to test." * (not self.has_errors)
        return Paragraph(prose(text, f" {sample.note}" * bool(sample.note), dates, exact))

    def hand_table(self) -> Table:
        """Each row's deviations and their products, with the column totals."""
        dx, dy = x[i] - x_mean, y[i] - y_mean
        formulas = [x[i], y[i], dx, dy, dx**2, dx * dy, dy**2]
        moments = self.sample.sums.moments()
        means = {x_mean: moments["x_mean"], y_mean: moments["y_mean"]}
        rows = self.sample.rows(self.fit.n)
        values = [[evaluate(f, {x[i]: a, y[i]: b, **means}) for f in formulas] for a, b in rows]
        by_column = list(zip(*values, strict=True))
        # The data are shown to the decimals that their deviations need.
        scales = [max(map(abs, each)) for each in (*by_column[2:4], *by_column[2:])]
        columns = [
            column([*each, sum(each)], scale, self.digits, spare=4 if k < 2 else 1)
            for k, (each, scale) in enumerate(zip(by_column, scales, strict=True))
        ]
        *body, totals = zip(*columns, strict=True)
        return Table(
            "tab:by-hand",
            self.voice.say(
                "The calculation by hand, with {} and {}.", self.equals(x_mean), self.equals(y_mean)
            ),
            "r" * 8,
            cells(*map(self.voice.latex, [i, *formulas])),
            tuple(cells(str(number), *row) for number, row in enumerate(body, 1)),
            ((("Sum",), *cells(*totals)),),
        )

    def sums_table(self) -> Table:
        quantities = (x_mean, y_mean, Sxx, Sxy, Syy)
        head, row = cells(*map(self.voice.latex, quantities)), cells(*map(self.numbers.numeral, quantities))
        return Table("tab:sums", ("The five numbers from which the fit follows.",), "r" * 5, head, (row,))

    def equation(self, with_errors: bool = False) -> str:
        """The fitted line, in the columns' names where those are safe in any format's mathematics."""
        fit, names = self.fit, (self.sample.x_name, self.sample.y_name)
        left, right = self.voice.latex(fitted), rf"\, {self.voice.latex(x)}"
        if all(re.fullmatch(r"[A-Za-z][A-Za-z0-9 ]{1,15}", name) for name in names):
            left, right = rf"\widehat{{\text{{{names[1]}}}}}", rf"\times \text{{{names[0]}}}"
        terms = [self.numbers.written(value) for value in (fit.intercept, abs(fit.slope))]
        if with_errors:
            errors = (numeral(error, self.digits) for error in (fit.intercept_se, fit.slope_se))
            terms = [rf"\underset{{({error})}}{{{term}}}" for error, term in zip(errors, terms, strict=True)]
        return rf"{left} = {terms[0]} {'-' if fit.slope < 0 else '+'} {terms[1]} {right}"

    def in_words(self) -> Prose:
        fit, across, say = self.fit, self.sample.points[0], self.voice.say
        step, zero = say("extra unit of {}", self.x), say("Where {} is zero", self.x)
        if self.sample.dated:
            step, zero = prose("day that passes"), prose("On 1 January 1970")
        change = Math(numeral(abs(fit.slope), self.digits)), "lower" if fit.slope < 0 else "higher"
        text = say("On average, {} is {} {} for each {}.", self.y, *change, step)
        outside = ", which is outside the range of the data" * (not across.min() <= 0 <= across.max())
        return say(
            "{} {}{}, the line gives {}.",
            *(text if fit.slope else "The fitted line is flat.", zero, outside, self.value(intercept)),
        )

    def p(self, name: str) -> str:
        return p_value(getattr(self.fit, f"{name}_p"), getattr(self.fit, f"{name}_log10_p"), self.digits)

    def test_in_words(self) -> Prose:
        verdict = "We reject {} at the 5% level."
        if self.fit.slope_p >= 0.05:
            verdict = "We cannot reject {} at the 5% level, which does not show that it is true."
        return self.voice.say(
            "If the true slope were zero, the chance of a statistic at least as far from zero as {}, on {} "
            f"degree{'s' * (self.fit.df != 1)} of freedom, would be {{}}. {verdict}",
            *(self.equals(ordinary.t), str(self.fit.df), Math(f"p = {self.p('slope')}"), Eq(beta1, 0)),
        )

    def share_in_words(self) -> Prose:
        share = 100 * float(self.numbers.value(R_squared))
        percent = "over 99.9" if 99.9 < share < 100 else "under 0.1" if 0 < share < 0.1 else f"{share:.1f}"
        return self.voice.say(
            "The line accounts for {}% of the variation in {} about its mean.", percent, self.y
        )

    def coefficient_table(self) -> Table:
        fit, rows = self.fit, []
        for name, term, symbol in (
            ("intercept", prose("Intercept"), beta0),
            ("slope", prose("Slope"), beta1),
        ):
            values = [numeral(getattr(fit, name + part), self.digits) for part in ("", "_se", "_t")]
            ends = interval(getattr(fit, f"{name}_ci")(LEVEL), self.digits)
            rows.append((self.voice.say("{} {}", term, symbol), *cells(*values, self.p(name), ends)))
        head = [
            (),
            ("Estimate",),
            ("Std. error",),
            self.voice.say("{}", ordinary.t),
            (Math("p"),),
            ("95% interval",),
        ]
        caption = self.voice.say("The coefficients of the regression of {} on {}.", self.y, self.x)
        return Table("tab:coefficients", caption, "lrrrrr", tuple(head), tuple(rows))

    def anova_table(self) -> Table:
        anova = self.fit.anova()
        sources = (anova.regression, anova.residual, anova.total)
        sums = [numeral(source.sum_sq, self.digits) for source in sources]
        squares = [numeral(source.mean_sq, self.digits) for source in sources]
        rest = [
            (squares[0], numeral(anova.f, self.digits), self.p("slope")),
            (squares[1], "", ""),
            ("", "", ""),
        ]
        names = (
            self.voice.say(f"{name}, {{}}", q)
            for name, q in (("Regression", ESS), ("Residual", RSS), ("Total", TSS))
        )
        *rows, last = (
            (name, *cells(str(source.df), total, *more))
            for name, source, total, more in zip(names, sources, sums, rest, strict=True)
        )
        head = (
            ("Source",),
            ("df",),
            ("Sum of squares",),
            ("Mean square",),
            self.voice.say("{}", ordinary.f),
            (Math("p"),),
        )
        return Table("tab:anova", ("The analysis of variance.",), "lrrrrr", head, tuple(rows), (last,))

    def in_full(self) -> Iterator[Block]:
        """The fit as one would report it."""
        fit, say = self.fit, self.voice.say
        beneath = ", with estimated standard errors in brackets," * self.has_errors
        yield Paragraph(say("The fitted line for {} on {}{} is", self.y, self.x, beneath))
        yield Display((self.equation(self.has_errors),))
        yield Paragraph(self.in_words())
        if not self.has_errors:
            return
        tables = Ref("tab:coefficients"), Ref("tab:anova")
        yield Pointer(say("{} gives the coefficients, and {} the sums of squares.", *tables))
        yield from (self.coefficient_table(), self.anova_table())
        rule = (self.numbers.value(slope + sign * ordinary.estimated_se(slope)) for sign in (-2, 2))
        yield Paragraph(
            say(
                "{} The 95% confidence interval for the slope is {}; the rule of two standard errors "
                "gives {}. With normal errors, intervals made in the first way contain the true slope in "
                "95% of samples.",
                *(Emphasis("The interval."), Math(interval(fit.slope_ci(LEVEL), self.digits))),
                Math(interval(rule, self.digits)),
            )
        )
        yield Paragraph(prose(Emphasis("The test."), " ", self.test_in_words()))
        closing = "A typical point lies about {} from the line. None of this shows that {} causes {}."
        yield Paragraph(
            say("{} Here {}. {} ", Emphasis("The fit."), self.equals(R_squared), self.share_in_words())
            + say(closing, self.equals(RSE), self.x, self.y)
        )


def comparison_table(reports: Sequence[Report]) -> Table:
    """One row for each predictor, fitted on its own."""
    first = reports[0]
    quantities = [n, intercept, slope, RSE, R_squared]

    def cell(report: Report, quantity: Expression) -> str:
        value = report.numbers.known(quantity)
        return numeral(value, report.digits) if math.isfinite(value) else ""

    rows = tuple(
        ((shortened(report.sample.x_name, 20),), *cells(*(cell(report, q) for q in quantities)))
        for report in reports
    )
    caption = first.voice.say("{} on each predictor by itself.", first.y)
    return Table(
        "tab:predictors",
        caption,
        "lrrrrr",
        (("Predictor",), *cells(*map(first.voice.latex, quantities))),
        rows,
    )
