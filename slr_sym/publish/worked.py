"""The worked example that follows each result: formula = numbers = value, and what it means."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import Decimal

from slr_sym import example
from slr_sym.course.quantities import (
    RSE,
    RSS,
    R_squared,
    Sxx,
    Syy,
    critical,
    e,
    fitted,
    h,
    intercept,
    k,
    mean_only,
    r,
    s_squared,
    slope,
    x0,
    x_mean,
    y0,
    y_mean,
)
from slr_sym.course.standard_errors import slope_variance
from slr_sym.language.build import Eq, define, total
from slr_sym.language.nodes import NEW, Expression, Named, Phrase, Relation, Variance, n, substitute, term
from slr_sym.language.setting import beta0, beta1, mu, sigma, x, y
from slr_sym.numeric import student
from slr_sym.proof import Derivation, ordinary
from slr_sym.proof.verdict import establish
from slr_sym.publish.document import Block, Chain, Math, Panel, Paragraph, Prose, Step, Table
from slr_sym.publish.numerals import Number, as_given, interval, interval_digits, numeral
from slr_sym.publish.report import LEVEL, Report
from slr_sym.publish.simulation import REPEATS, simulated_fits
from slr_sym.publish.substitution import Undefined, Values, with_numerals

Part = Prose | Step | Table


class Calculator(Report):
    """Writes the lines of worked examples."""

    def line(self, left: Expression, formula: Expression | None = None, given: Values | None = None) -> Step:
        """`formula` is by default the definition. The value is that of `fit`, wherever `fit` has one."""
        formula = left.definition if formula is None else formula
        value = self.numbers.value(left if self.numbers.knows(left) else formula, given)
        numerals = self.numbers.numerals({formula: value}, self.digits, given or {})
        stages = [self.voice.latex(formula), with_numerals(formula, numerals, self.voice.notation)]
        stages = list(dict.fromkeys([*stages[formula == left :], self.numbers.written(value)]))
        return Step("=", " = ".join(stages), left=self.voice.latex(left))

    def result(self, statement: Relation, given: Values | None = None) -> Step:
        return self.line(statement.lhs, statement.rhs, given)

    def checked(self, left: Expression, formula: Expression) -> Step:
        """A line whose formula the course does not state, so the kernel proves it first."""
        return self.result(establish(Eq(left, formula), ordinary, ()).statement)

    def estimated(self, statement: Relation, variance: Expression = s_squared) -> Step:
        """A variance or covariance, with an estimate in place of σ²."""
        formula = substitute(statement.rhs, {sigma**2: variance})
        label = r"\widehat{<Var>}(#1)" if isinstance(statement.lhs, Variance) else r"\widehat{<Cov>}(#1, #2)"
        return self.line(Named(label, formula, *statement.lhs.args))

    def ends(self, centre: Expression, half: Expression, given: Values) -> dict[Expression, Decimal]:
        return {end: self.numbers.value(end, given) for end in (centre - half, centre + half)}

    def margin(self, centre: Expression, multiplier: Expression, error: Expression, given: Values) -> Step:
        """centre ± multiplier × error, in numbers and then as an interval."""
        half = multiplier * error
        ends = self.ends(centre, half, given)
        low, high = ends.values()
        numerals = self.numbers.numerals(ends, interval_digits(low, high, self.digits), given)
        formula = Phrase(r"#1 \pm #2", centre, half)
        worked = with_numerals(formula, numerals, self.voice.notation)
        return Step("=", f"{worked} = {interval((low, high), self.digits)}", left=self.voice.latex(formula))

    @property
    def critical(self) -> Values:
        return {critical: student.critical(LEVEL, self.fit.df)}

    @property
    def new_point(self) -> Decimal:
        """A round value of x about halfway from the mean to the largest."""
        centre = self.numbers.value(x_mean)
        reach = Decimal(float(self.sample.points[0].max())) - centre
        return round(centre + reach / 2, -(reach / 2).adjusted())


Example = Callable[[Calculator, Derivation], Iterator[Part]]
_EXAMPLES: dict[str, Example] = {}


def _example(write: Example) -> Example:
    _EXAMPLES[write.__name__.replace("_", "-")] = write
    return write


def worked_example(calculator: Calculator, derivation: Derivation) -> Iterator[Panel]:
    """The example for a built-in result, if it has one and the data give it a value."""
    needs_errors = derivation.topic in ("standard-errors", "inference", "prediction")
    if derivation.name in _EXAMPLES and (calculator.has_errors or not needs_errors):
        with suppress(Undefined):
            yield Panel(
                "example", ("Example",), as_blocks(list(_EXAMPLES[derivation.name](calculator, derivation)))
            )


def as_blocks(parts: list[Part]) -> tuple[Block, ...]:
    """Lines that follow one another are aligned together."""
    blocks: list[Block] = []
    for part in parts:
        if isinstance(part, Step):
            last = blocks.pop() if blocks and isinstance(blocks[-1], Chain) else None
            blocks.append(Chain("", (*(last.steps if isinstance(last, Chain) else ()), part)))
        else:
            blocks.append(part if isinstance(part, Table) else Paragraph(part))
    return tuple(blocks)


@_example
def coefficient_meaning(c: Calculator, d: Derivation) -> Iterator[Part]:
    yield c.voice.say("For our data the fitted line turns out to be {}. ", Math(c.equation())) + c.in_words()


@_example
def centred_sums(c: Calculator, d: Derivation) -> Iterator[Part]:
    yield c.voice.say("The {} observations of {} and {} give", str(c.fit.n), c.x, c.y)
    yield from (c.line(x_mean), c.line(y_mean))
    yield from (c.result(d[label].statement) for label in ("sxx-shortcut", "sxy-shortcut"))


@_example
def normal_equations(c: Calculator, d: Derivation) -> Iterator[Part]:
    yield c.voice.say(
        "Summed term by term, both equations hold at {} and {}:", c.equals(intercept), c.equals(slope)
    )
    yield c.checked(total(y), n * intercept + slope * total(x))
    yield c.checked(total(x * y), intercept * total(x) + slope * total(x**2))


@_example
def intercept_estimate(c: Calculator, d: Derivation) -> Iterator[Part]:
    yield c.voice.say("With the slope {} of our data,", c.equals(slope))
    yield c.result(d.statement)


@_example
def slope_estimate(c: Calculator, d: Derivation) -> Iterator[Part]:
    yield c.voice.say("For {} on {},", c.y, c.x)
    yield c.result(d.statement)


@_example
def least_squares_minimum(c: Calculator, d: Derivation) -> Iterator[Part]:
    a, b = ordinary.trials.values()
    trial = {a: float(f"{c.fit.intercept:.0e}"), b: float(f"{c.fit.slope:.0e}")}
    rough = [Math(f"{c.voice.latex(symbol)} = {as_given(value)}") for symbol, value in trial.items()]
    yield c.voice.say(
        "Our line has {}. Rounding its coefficients to {} and {} cannot do better:", c.equals(RSS), *rough
    )
    yield c.result(d.statement, trial)


def _ignoring_x(c: Calculator) -> Prose:
    return c.voice.say(
        "This counts all the variation in {} as error. If {} matters, it overstates {}.", c.y, c.x, sigma**2
    )


@_example
def mean_unbiased(c: Calculator, d: Derivation) -> Iterator[Part]:
    yield c.voice.say("If we ignore {}, the unbiased estimate of the mean of {} is", c.x, c.y)
    yield c.line(mean_only.estimate(mu), y_mean.definition)


@_example
def variance_estimate_biased(c: Calculator, d: Derivation) -> Iterator[Part]:
    yield c.voice.say(
        "The squared deviations of {} from its mean sum to {}. The two estimates are", c.y, c.equals(Syy)
    )
    yield from (c.line(Syy / divisor, Syy / divisor) for divisor in (n, n - 1))
    yield _ignoring_x(c)


@_example
def slope_weights(c: Calculator, d: Derivation) -> Iterator[Part]:
    yield c.voice.say("The weight of the first observation, and the sum of all the squared weights, are")
    yield from (c.line(k[1]), c.result(d["squares"].statement))


def _on_average(c: Calculator, estimate: Expression, target: Expression, values: Number, truth: int) -> Prose:
    return c.voice.say(
        "Our {} is one draw, and may be too high or too low. In a simulation we know the truth: "
        "over {} samples from a line with {}, the estimates average {}.",
        *(c.equals(estimate), str(REPEATS), Eq(target, truth), Math(numeral(values, c.digits))),
    )


@_example
def slope_unbiased(c: Calculator, d: Derivation) -> Iterator[Part]:
    yield _on_average(c, slope, beta1, simulated_fits().slope.mean(), example.SLOPE)


@_example
def intercept_unbiased(c: Calculator, d: Derivation) -> Iterator[Part]:
    yield _on_average(c, intercept, beta0, simulated_fits().intercept.mean(), example.INTERCEPT)


@_example
def mean_variance(c: Calculator, d: Derivation) -> Iterator[Part]:
    spread = define("s_{<y>}^2", Syy / (n - 1))
    yield c.voice.say(
        "Ignoring {}, we estimate {} by {}. Then", c.x, sigma**2, c.equals(spread, defined=True)
    )
    yield from (c.estimated(d.statement, spread), _ignoring_x(c))


def _estimated(c: Calculator, d: Derivation) -> Iterator[Part]:
    form = "Putting {} in place of the unknown {} gives the estimate"
    yield from (c.voice.say(form, c.equals(s_squared, defined=True), sigma**2), c.estimated(d.statement))


_EXAMPLES |= dict.fromkeys(["slope-variance", "intercept-variance", "estimates-covariance"], _estimated)


@_example
def spread_and_precision(c: Calculator, d: Derivation) -> Iterator[Part]:
    now = substitute(slope_variance.result, {sigma**2: s_squared})
    wider = substitute(now, {Sxx: 4 * Sxx})
    yield c.voice.say(
        "Putting each value of {} twice as far from {} would quadruple {}. The slope's estimated "
        "variance would fall from {} to",
        *(c.x, x_mean, Sxx, Math(c.numbers.numeral(now))),
    )
    yield c.line(wider, wider)


@_example
def error_variance_unbiased(c: Calculator, d: Derivation) -> Iterator[Part]:
    yield c.voice.say("For our data,")
    yield from (c.result(d["shortcut"].statement), c.line(s_squared), c.line(RSE))
    yield c.voice.say(
        "So {} is typically about {} away from the line. The standard errors are", c.y, c.value(RSE)
    )
    yield from (c.line(ordinary.estimated_se(estimate)) for estimate in (slope, intercept))


@_example
def t_statistic(c: Calculator, d: Derivation) -> Iterator[Part]:
    yield c.voice.say("To test whether the mean of {} depends on {}, we compute", c.y, c.x)
    yield from (c.line(ordinary.t), c.test_in_words())


@_example
def confidence_interval(c: Calculator, d: Derivation) -> Iterator[Part]:
    quantile = Math(f"{c.voice.latex(critical)} = {numeral(c.critical[critical], c.digits)}")
    yield c.voice.say("With {} degrees of freedom, {}. The 95% intervals are", str(c.fit.df), quantile)
    yield from (c.margin(b, critical, ordinary.estimated_se(b), c.critical) for b in (slope, intercept))


@_example
def two_se_rule(c: Calculator, d: Derivation) -> Iterator[Part]:
    yield c.voice.say("The rule gives")
    yield from (c.margin(b, term(2), ordinary.estimated_se(b), {}) for b in (slope, intercept))
    exact = (Math(interval(ends, c.digits)) for ends in (c.fit.slope_ci(LEVEL), c.fit.intercept_ci(LEVEL)))
    chance = f"{100 * (1 - student.two_sided(2.0, c.fit.df)[0]):.1f}%"
    yield c.voice.say(
        "The exact intervals are {} and {}. With {}, the rule's true coverage is {}.",
        *exact,
        Eq(n, c.fit.n),
        chance,
    )


@_example
def residual_identities(c: Calculator, d: Derivation) -> Iterator[Part]:
    yield c.voice.say(
        "The first observation's fitted value and residual, and the line's height at {}, are", x_mean
    )
    through = d["through-means"].statement
    yield from (c.line(fitted[1]), c.line(e[1]), c.line(through.rhs, through.lhs))


@_example
def sum_of_squares_partition(c: Calculator, d: Derivation) -> Iterator[Part]:
    yield c.voice.say("The variation in {} splits as", c.y)
    yield from (c.result(d["explained"].statement), c.result(d["partition"].statement))


@_example
def r_squared_bounds(c: Calculator, d: Derivation) -> Iterator[Part]:
    yield c.voice.say("For {} on {},", c.y, c.x)
    yield from (c.line(R_squared), c.share_in_words())


@_example
def r_squared_correlation(c: Calculator, d: Derivation) -> Iterator[Part]:
    yield c.voice.say("The correlation of {} and {}, and its square, are", c.x, c.y)
    yield from (c.line(r), c.result(d["square"].statement))


@_example
def change_of_units(c: Calculator, d: Derivation) -> Iterator[Part]:
    a, b = d.statement.rhs.args[0].args
    yield c.voice.say(
        "Measuring {} in units a tenth the size, with {} and {}, gives", c.x, Eq(b, 10), Eq(a, 1)
    )
    yield c.result(d.statement, {a: 1, b: 10})
    yield c.voice.say("while {} and {} stay as they were.", c.equals(RSE), c.equals(R_squared))


@_example
def f_test(c: Calculator, d: Derivation) -> Iterator[Part]:
    yield c.voice.say("For our data,")
    yield from (c.line(ordinary.f), c.result(d["t-squared"].statement))


def _at_new_point(c: Calculator, what: str, estimate: Expression) -> Iterator[Part]:
    at, error = {x0: c.new_point}, ordinary.estimated_se(estimate)
    place = Math(f"{c.voice.latex(x0)} = {as_given(c.new_point)}")
    yield c.voice.say(f"At {{}}, the 95% interval for {what} of {{}} comes from", place, c.y)
    yield from (c.line(fitted[NEW], given=at), c.line(error, given=at))
    yield c.margin(fitted[NEW], critical, error, {**at, **c.critical})


@_example
def mean_response(c: Calculator, d: Derivation) -> Iterator[Part]:
    yield from _at_new_point(c, "the mean", fitted[NEW])


@_example
def prediction_interval(c: Calculator, d: Derivation) -> Iterator[Part]:
    yield from _at_new_point(c, "a new value", y0 - fitted[NEW])


@_example
def leverage(c: Calculator, d: Derivation) -> Iterator[Part]:
    yield c.voice.say("The leverage of the first observation is")
    yield c.checked(h[1, 1], 1 / n + (x[1] - x_mean) ** 2 / Sxx)
