"""Under normal errors in matrix form: the law of a linear estimator, with its t test and its interval."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from slr_sym.kernel import Undecided
from slr_sym.language import nodes as node
from slr_sym.language.build import Cov, E, Var, add, signed, sqrt
from slr_sym.language.matrices import Identity
from slr_sym.language.matrix_setting import error_vector
from slr_sym.language.nodes import Expression, Relation, shape
from slr_sym.language.setting import sigma
from slr_sym.language.walk import contains, contents, degree
from slr_sym.proof import laws as any_model
from slr_sym.proof.blocks import Cited, Result
from slr_sym.proof.matrices import laws
from slr_sym.proof.matrices.model import linear_normal
from slr_sym.proof.matrices.quantities import full
from slr_sym.proof.matrices.spelling import tidied
from slr_sym.proof.page import Page


def write_matrix_law(page: Page, subject: Expression | Relation, given: Sequence[Relation]) -> Result | Cited:
    """The law of a linear estimator or of a chi-squared form, if the errors are normal. Else its steps."""
    if (
        isinstance(subject, Relation)
        or page.model.setting.errors != "normal"
        or contains(subject, node.Moment)
    ):
        return page.derive(subject, given=given)
    if degree(subject) != 1 or (shape(subject) or (1, 1))[1] != 1:
        form = page.derive(_as_form(subject, page), given=given)
        with suppress(Undecided):
            law = laws.chi_squared(form)
            page.say("This is a standardised quadratic form in normal errors, so")
            return page.cite(law, "law")
        return form
    page.say("Its mean is")
    mean = page.derive(E(subject), "mean", given=given)
    page.say("and its variance is")
    variance = page.derive(Var(subject), "variance", given=given)
    page.say("It is a linear function of normal errors, so")
    normal = page.cite(any_model.normal(mean, variance), "law")
    is_independent = page.model.collect(Cov(full.residuals, subject), given=given) == 0
    if not shape(subject) and is_independent and variance.setting == linear_normal.setting:
        _test_and_interval(page, subject, mean.statement.rhs, variance)
    return normal


def _as_form(value: Expression, page: Page) -> Expression | Relation:
    """RSS over a constant, as the quadratic form that it is."""
    if isinstance(value, node.Over) and page.model.collect(value.args[0] - full.rss) == 0:
        return Relation(value, "=", full.response.T @ (Identity() - full.hat) @ full.response / value.args[1])
    return value


def _test_and_interval(page: Page, estimator: Expression, target: Expression, variance: Result) -> None:
    scale = page.model.collect(variance.statement.rhs / sigma**2, given=variance.given)
    if scale == 0 or sigma in contents(scale):
        return
    error = node.Named(r"\widehat{<SE>}(#1)", sqrt(tidied(full.s_squared * scale)), estimator)
    page.say("With {} in place of {}, its standard error is", full.s_squared, sigma**2)
    page.define(error)
    page.say("It is uncorrelated with the residuals, and so independent of")
    in_errors = error_vector.T @ full.residual_maker @ error_vector
    form = page.start(full.rss / sigma**2).to(
        in_errors / sigma**2, "since {}", Relation(full.residuals, "=", full.residual_maker @ error_vector)
    )
    chi_squared = page.cite(laws.chi_squared(form.lemma("form")), "chi-squared")
    page.say("Therefore")
    miss = add([estimator, signed(True, target)])
    ratio = page.start(miss / error, given=variance.given).to(
        miss / (sigma * sqrt(scale)) / sqrt(full.rss / sigma**2 / full.df), "divide through by {}", sigma
    )
    pivot = page.cite(laws.student(ratio.lemma("ratio"), chi_squared), "test")
    if target != 0:
        page.say("Solving for {} gives the confidence interval:", target)
        page.cite(any_model.interval(pivot, estimator, target), "interval")
