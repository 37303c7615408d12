"""The questions on data that the results of multiple regression each add parts to."""

from __future__ import annotations

from typing import TYPE_CHECKING

from slr_sym.course import multiple_tables as tables
from slr_sym.course.beyond_least_squares import (
    X1,
    X2,
    auxiliary,
    multiple_omitted_variables,
    multiple_ridge,
    penalty,
    ridge,
    short,
)
from slr_sym.course.multiple_inference import (
    c,
    combination_se,
    critical,
    f_statistic,
    multiple_inference,
    nested_f_test,
    q,
    restricted_rss,
)
from slr_sym.course.multiple_regression import (
    RSS,
    G,
    beta_hat,
    e,
    multiple_error_variance,
    multiple_normal_equations,
    multiple_partition,
)
from slr_sym.document.printer import equalities
from slr_sym.document.prose import joined, say
from slr_sym.language.build import Eq
from slr_sym.language.matrices import Element
from slr_sym.language.matrix_setting import design as X
from slr_sym.language.matrix_setting import responses as y
from slr_sym.language.nodes import term
from slr_sym.proof.matrices.quantities import full

if TYPE_CHECKING:
    from slr_sym.worked.matrix_examples import MatrixQuestion

BY_HAND, READING = "A multiple regression by hand", "Reading a multiple regression"


@multiple_normal_equations.exercise(BY_HAND)
def _solve(question: MatrixQuestion) -> None:
    question.ask("Write down {} and {}, and solve the normal equations.", X.T @ X, X.T @ y)
    question.say("The first column of {} is ones, so", X)
    question.display(X.T @ X, X.T @ y)
    question.say("The intercept separates from the slopes, which leaves a two by two block to invert:")
    question.display(G)
    question.work(beta_hat)
    question.ask("Find the residuals, check that {}, and find {}.", Eq(X.T @ e, 0), RSS)
    residuals = joined(
        ", ", (question.number(Element(e, term(row + 1))) for row in range(question.design.size))
    )
    question.say(
        "They are {}. Their products with each column of {} sum to zero, and {}.",
        residuals,
        X,
        question.equals(RSS),
    )


@multiple_error_variance.exercise(BY_HAND)
@multiple_error_variance.exercise(READING, reads_fit=True)
def _estimate_the_variance(question: MatrixQuestion) -> None:
    question.ask("Estimate the variance of the errors. How many degrees of freedom has your estimate?")
    question.work(full.s_squared)
    question.say("It has {}.", question.equals(full.df))


@multiple_partition.exercise(BY_HAND)
@multiple_partition.exercise(READING, reads_fit=True)
def _find_the_share(question: MatrixQuestion) -> None:
    question.ask(
        """The total sum of squares is {}. Find {}. What could happen to it if we added a column of random
        numbers?""",
        *(question.equals(full.tss), full.r_squared),
    )
    question.work(full.r_squared)
    question.say("It could not fall, and would almost surely rise a little.")


@multiple_inference.exercise(BY_HAND)
@multiple_inference.exercise(READING, reads_fit=True)
def _test_the_last_slope(question: MatrixQuestion) -> None:
    values, name = {c: tables.picking(question, question.design.width - 1)}, question.names[-1]
    given = (
        ""
        if question.sample.tidy
        else say(" Its standard error is {}.", question.number(combination_se, values))
    )
    question.ask(
        "Find a 95% interval for the coefficient of {}, using {}.{} Could that coefficient be zero?",
        *(name, question.equals(critical), given),
    )
    question.say("Let {} pick out the last coefficient. Then", c)
    if question.sample.tidy:
        question.work(combination_se, values=values)
    question.interval(tables.estimate, critical, combination_se, values=values)
    low, high = question.ends(tables.estimate, critical * combination_se, values).values()
    question.say(
        "The interval holds zero, so we cannot rule that out."
        if low <= 0 <= high
        else "The interval excludes zero, so we reject that at the 5% level."
    )


@nested_f_test.exercise(BY_HAND)
@nested_f_test.exercise(READING, reads_fit=True)
def _test_every_slope(question: MatrixQuestion) -> None:
    slopes = range(1, question.design.width)
    values = tables.dropping(question, slopes)
    question.ask(
        """The intercept alone leaves {}. Find {} for the hypothesis that every slope is zero, and its degrees
        of freedom.""",
        *(question.equals(restricted_rss, values), f_statistic),
    )
    question.work(f_statistic, values=values)
    _, chance = question.f_chance(question.value(f_statistic, values), len(slopes))
    question.say(
        "They are {} and {}, which give the p-value {}.",
        question.equals(q, values),
        question.equals(full.df),
        chance,
    )


@multiple_omitted_variables.exercise(BY_HAND)
def _leave_one_out(question: MatrixQuestion) -> None:
    values, two = {X1: question.columns([0, 1]), X2: question.columns([2])}, term(2)
    first, second = question.names
    question.ask(
        "The full fit has {}. Find the slope of {} on {}, and hence that of {} on {} alone.",
        *(equalities(beta_hat, question.matrix(beta_hat, flat=True)), second, first, question.y_name, first),
    )
    (_, share), (_, own, other) = (
        question.entries(auxiliary, values).tolist(),
        question.entries(beta_hat).tolist(),
    )
    question.say(
        "The first is {}. The short regression adds that share of the omitted coefficient: {}.",
        question.number(share),
        equalities(
            question.number(own) + question.number(share) * question.number(other),
            question.number(Element(short, two), values),
        ),
    )


@multiple_ridge.exercise(BY_HAND)
def _shrink(question: MatrixQuestion) -> None:
    values = {X: question.columns([1, 2]), penalty: question.design.size}
    question.ask(
        "The predictors are centred, so leave out the column of ones. Find the ridge slopes for {}.",
        question.where(penalty, question.design.size),
    )
    question.display(X.T @ X, X.T @ y, values=values)
    question.work(ridge, values=values)
    question.say("Least squares gives {}, a longer vector.", question.matrix(beta_hat, values, flat=True))
