"""The law of any linear estimator under normal errors, with its t test and its confidence interval."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from slr_sym.errors import InputError
from slr_sym.kernel import Undecided
from slr_sym.language import nodes as node
from slr_sym.language.build import SE, Cov, E, Var, add, multiply, signed, sqrt
from slr_sym.language.laws import ChiSquared, Distributed, alpha, critical_t
from slr_sym.language.nodes import NEW, ZERO, Expression, i, n, substitute
from slr_sym.language.setting import epsilon, sigma
from slr_sym.language.walk import contains, degree, random_sources, written
from slr_sym.proof import laws
from slr_sym.proof.blocks import Cited, Result
from slr_sym.proof.finding.solutions import work_out
from slr_sym.proof.model import Model
from slr_sym.proof.page import Page
from slr_sym.proof.rearranging import factored
from slr_sym.proof.textbook_form import rearranged
from slr_sym.proof.working import StepError


def has_normal_law(subject: Any, model: Model) -> bool:
    """Whether it is a linear estimator, and the errors are normal."""
    if not isinstance(subject, node.Term) or node.shape(subject) or contains(subject, node.Moment):
        return False
    is_normal = model.setting.errors == "normal" and model.setting.predictors == "fixed"
    return is_normal and degree(subject) == 1 and random_sources(subject) <= {model.response, epsilon}


def write_law(page: Page, estimator: Expression, given: Sequence[Any]) -> Cited:
    """Its mean, its variance and its law; then a test and an interval."""
    if node.definition_of(estimator) is None:
        estimator = node.Named("T", estimator)
        page.say("Call the estimator")
        page.define(estimator)
    page.say("Its mean is")
    mean = work_out(page, E(estimator), given, page.library, may_quote=True).result("mean")
    page.say("and its variance is")
    variance = work_out(page, Var(estimator), given, page.library, may_quote=True).result("variance")
    page.say("It is a linear function of normal errors, so")
    law = page.cite(laws.normal(mean, variance), "law")
    before = list(page.written)
    try:
        _with_estimated_error(page, estimator, mean, variance)
    except (Undecided, InputError, StepError):
        page.written[:] = before
        page.say(
            """No exact t law is found for it under this model. If its variance is known, {} is standard
            normal. That gives a test, and the interval {} plus or minus a normal critical value times {}.""",
            _less(estimator, mean.statement.rhs) / SE(estimator),
            estimator,
            SE(estimator),
        )
    return law


def _less(value: Expression, other: Expression) -> Expression:
    return value if other == ZERO else node.Plus(value, signed(True, other))


def _with_estimated_error(page: Page, estimator: Expression, mean: Result, variance: Result) -> None:
    model, target = page.model, mean.statement.rhs
    scale = rearranged(variance.statement.rhs / sigma**2)
    is_fitted_well = model.collect(model.weight * model.setting.variance) == sigma**2
    if variance.setting != model.setting or model.setting.correlated or not is_fitted_well:
        raise Undecided("s does not estimate its variance")
    if sigma in written(scale) or scale == ZERO:
        raise Undecided("its variance is no multiple of σ²")
    mean_square: Expression
    any_row = next(index for index in node.index_names() if index not in node.rows(estimator))
    if model.collect(Cov(estimator, model.residual[any_row])) == ZERO:
        chi_squared, mean_square = _rss_law(page), model.s_squared
    else:
        chi_squared, mean_square = _reduced_law(page, _less(estimator, substitute(target, model.estimates)))
    remainder, (freedom,) = chi_squared.statement.args[0], chi_squared.statement.args[1].args
    spread = (
        multiply([mean_square, scale])
        if isinstance(scale, node.Plus)
        else factored(mean_square * scale).written()
    )
    error = node.Named(r"\widehat{<SE>}(#1)", sqrt(spread), estimator)
    page.say("With {} in place of {}, the estimated standard error is", mean_square, sigma**2)
    page.define(error)
    miss = _less(estimator, target)
    ratio = (
        page.start(miss / error, given=variance.given)
        .to(miss / SE(estimator) / sqrt(remainder / freedom), "by {}", variance)
        .lemma("ratio")
    )
    page.say(
        "This is a standard normal over the root of an independent chi-squared per degree of freedom, so"
    )
    pivot = page.cite(laws.student(ratio, chi_squared), "test")
    _test_and_interval(page, pivot, estimator, target, freedom)


def _test_and_interval(
    page: Page, pivot: Cited, estimator: Expression, target: Expression, freedom: Expression
) -> None:
    new = page.model.response[NEW]
    critical = "Let {} be the value that such a t variable exceeds with probability {}."
    page.say(critical, critical_t(freedom), alpha / 2)
    if target != ZERO:
        page.say(
            """To test at level {} that {} has a stated value, put that value in {}, and reject if the ratio
            exceeds {} in size. The values that are not rejected form the confidence interval:""",
            *(alpha, target, pivot, critical_t(freedom)),
        )
        page.cite(laws.interval(pivot, estimator, target), "interval")
        return
    page.say("A ratio that exceeds it in size is significant at level {}.", alpha)
    prediction = rearranged(new - node.unfolded(estimator))
    if new in written(node.unfolded(estimator)) and new not in written(prediction):
        page.say("Solving for {} gives the prediction interval:", new)
        page.cite(laws.interval(pivot, prediction, new), "interval")


def _rss_law(page: Page) -> Cited:
    """That of RSS/σ²: the course's, if this is its model."""
    model = page.model
    wanted = Distributed(model.rss / sigma**2, ChiSquared(model.df))
    for known in page.library.laws:
        if known.statement == wanted and known.formulas == model.setting.formulas:
            quoted = known.prove()
            if isinstance(quoted, Cited) and quoted.setting == model.setting:
                page.say(
                    "It is uncorrelated with every residual, so it is independent of {} in {}.",
                    model.rss,
                    quoted,
                )
                return quoted
    page.say("It is uncorrelated with every residual, so it is independent of {}.", model.rss)
    return _cochran(page, model.rss, [])


def _reduced_law(page: Page, unexplained: Expression) -> tuple[Cited, Expression]:
    """The law of what is left of RSS, without the part of an estimator that the fit does not explain."""
    model = page.model
    scale = model.collect(Var(unexplained) / sigma**2)
    rest = node.Named("<RSS:*>", model.rss - unexplained**2 / scale)
    mean_square = node.Named("s_*^2", rest / (n - (len(model.parameters) + 1)))
    page.say(
        """It is correlated with the residuals, so {} would not give an exact t law. We take out of {} the one
        square that depends on it, at the cost of a degree of freedom:""",
        model.s_squared,
        model.rss,
    )
    page.define(rest, mean_square)
    return _cochran(page, rest, [unexplained / model.collect(sqrt(sigma**2 * scale))]), mean_square


def _cochran(page: Page, remainder: Expression, further: Sequence[Expression]) -> Cited:
    """Split the errors' sum of squares into the remainder and the squares of standard normal variables."""
    model = page.model
    formulas = [*_standardised_estimates(model), *further]
    standard = [node.Named(rf"\zeta_{count}", each) for count, each in enumerate(formulas, start=1)]
    page.say(
        "These are uncorrelated and standard normal:" if len(standard) > 1 else "This is standard normal:"
    )
    page.define(*standard)
    fitting = model.total((model.fitted[i] - model.mean) ** 2)
    split = (
        page.start(model.total(epsilon**2) / sigma**2)
        .to((model.rss + fitting) / sigma**2, "the normal equations remove the cross term")
        .to(add([remainder / sigma**2, *(each**2 for each in standard)]), "complete the squares")
        .lemma("split")
    )
    page.say("By Cochran's theorem,")
    return page.cite(laws.chi_squared(split), "chi-squared")


def _standardised_estimates(model: Model) -> list[Expression]:
    """Each estimate's error, less its regression on those of the later ones, in its own standard errors."""
    errors: list[Expression] = []
    for parameter in reversed(model.parameters):
        error: Expression = model.estimate(parameter) - parameter
        slopes = [model.collect(-Cov(error, later) / Var(later)) for later in errors]
        errors.append(add([error, *(multiply(pair) for pair in zip(slopes, errors, strict=True))]))
    return [error / model.collect(sqrt(Var(error))) for error in reversed(errors)]
