"""New questions in matrix form."""

from collections.abc import Collection
from random import Random

from slr_sym.course.beyond_least_squares import (
    X1,
    X2,
    aitken,
    beta2,
    cleaned_x,
    cleaned_y,
    on_first,
    penalty,
    short,
    shrinker,
    two_blocks,
)
from slr_sym.course.multiple_regression import G, H, I, M, beta_hat, e, fitted
from slr_sym.document.prose import Prose, prose, say
from slr_sym.language.build import Cov, E, Eq, Var, constant
from slr_sym.language.matrices import Inverse, Letter, Trace, p
from slr_sym.language.matrix_setting import coefficients as beta
from slr_sym.language.matrix_setting import design as X
from slr_sym.language.matrix_setting import responses as y
from slr_sym.language.nodes import Named, n
from slr_sym.language.setting import sigma
from slr_sym.proof import Page
from slr_sym.proof.matrices.model import linear
from slr_sym.proof.matrices.quantities import LeastSquares
from slr_sym.publish.sheet.question import Candidate, Kind, NewQuestion, Request, asks, find, show

BANK: list[Candidate] = []
_RIVAL = r"\breve{\boldsymbol{\beta}}"


@asks(BANK, Kind.IDENTITY, "projection-matrices")
def _a_reflection(chance: Random, taught: Collection[str]) -> NewQuestion:
    mirror = Named(r"\mathbf{Q}", H - M)
    remark = "It keeps the fitted values and turns the residuals round: it is a reflection."
    parts = [
        show(Eq(mirror @ mirror, I)),
        show(Eq(mirror @ y, fitted - e), then="What does it do?", remark=remark),
    ]
    return NewQuestion("A reflection", prose("From the two projections we make"), parts, (mirror,), linear)


@asks(BANK, Kind.IDENTITY, "multiple-moments", "projection-matrices")
def _the_variance_of_the_fit(chance: Random, taught: Collection[str]) -> NewQuestion:
    remark = "Each further predictor adds the same amount to the total variance of the fitted values."
    parts = [
        find(Var(fitted)),
        find(Trace(Var(fitted)), then="What does a useless predictor cost?", remark=remark),
    ]
    return NewQuestion("The variance of the fit", Prose(), parts, model=linear)


@asks(BANK, Kind.ESTIMATOR, "multiple-moments")
def _shrunken_coefficients(chance: Random, taught: Collection[str]) -> NewQuestion:
    c = constant("c")
    rival = Named(_RIVAL, c * beta_hat)
    opening = say("For a constant {}, an analyst shrinks all the estimates, and reports", c)
    return NewQuestion("Shrunken coefficients", opening, [find(E(rival)), find(Var(rival))], (rival,), linear)


@asks(BANK, Kind.ESTIMATOR, "multiple-moments")
def _other_weights(chance: Random, taught: Collection[str]) -> NewQuestion:
    other = Letter(r"\mathbf{Z}", n, p)
    rival = Named(_RIVAL, Inverse(other.T @ X) @ other.T @ y)
    opening = say("Any fixed matrix {} of the same shape as {} gives the estimator", other, X)
    parts = [find(E(rival), then="Is it unbiased?", remark="It is unbiased."), find(Var(rival))]
    return NewQuestion("Other weights", opening, parts, (rival,), linear)


@asks(BANK, Kind.IDENTITY, "multiple-normal-equations")
def _new_units(chance: Random, taught: Collection[str]) -> NewQuestion:
    A = Letter(r"\mathbf{A}", p, p)
    Z = Named(r"\mathbf{Z}", X @ A)
    rival = Named(_RIVAL, LeastSquares(Z).estimates.definition)

    def solve(page: Page) -> None:
        (
            page.start(rival)
            .to(Inverse(A.T @ X.T @ X @ A) @ A.T @ X.T @ y, "definition of {} and {}", rival, Z)
            .to(Inverse(A) @ G @ Inverse(A.T) @ A.T @ X.T @ y, "invert each factor")
            .to(Inverse(A) @ G @ X.T @ y, "cancel the inverse")
            .to(Inverse(A) @ beta_hat, "definition of {}", beta_hat)
            .result()
        )

    opening = say("An invertible matrix {} changes the units of the predictors, or mixes them. Fit again:", A)
    text = say("Show that {}. What happens to the fitted values?", Eq(rival, Inverse(A) @ beta_hat))
    remark = say("They do not change, since {}.", Eq(Z @ Inverse(A), X))
    return NewQuestion("New units", opening, [Request(text, solve, remark)], (Z, rival), linear)


@asks(BANK, Kind.IDENTITY, "multiple-error-variance")
def _the_variance_of_the_residuals(chance: Random, taught: Collection[str]) -> NewQuestion:
    remark = "Unlike the errors, the residuals are correlated, and their variances differ."
    parts = [
        find(Var(e), then="How do the residuals differ from the errors?", remark=remark),
        find(Cov(e, fitted)),
    ]
    return NewQuestion("Residuals are not errors", Prose(), parts, model=linear)


@asks(BANK, Kind.IDENTITY, "frisch-waugh-lovell")
def _residuals_on_one_side(chance: Random, taught: Collection[str]) -> NewQuestion:
    M1, rival = on_first.residual_maker, Named(_RIVAL, LeastSquares(cleaned_x).estimates.definition)

    def solve(page: Page) -> None:
        (
            page.start(cleaned_x.T @ cleaned_y)
            .to(X2.T @ M1.T @ M1 @ y, "definition of {} and {}", cleaned_x, cleaned_y)
            .to(X2.T @ M1.T @ y, "{} is symmetric and idempotent", M1)
            .to(cleaned_x.T @ y, "definition of {}", cleaned_x)
            .result()
        )

    opening = say("An analyst takes {} out of {}, forgets to take it out of {}, and fits", X1, X2, y)
    text = say("Show that {}. Does the mistake matter?", Eq(cleaned_x.T @ cleaned_y, cleaned_x.T @ y))
    remark = prose("No: by the Frisch-Waugh-Lovell theorem, this is still the coefficient in the full fit.")
    return NewQuestion(
        "Residuals on one side only", opening, [Request(text, solve, remark)], (rival,), two_blocks
    )


@asks(BANK, Kind.ESTIMATOR, "multiple-omitted-variables")
def _the_short_regression(chance: Random, taught: Collection[str]) -> NewQuestion:
    remark = "No: it is the variance that we would have if the omitted predictors had no effect."
    parts = [
        find(
            E(on_first.residual_maker @ y),
            then="When is it zero?",
            remark=say(
                "It is zero if {}, or if the omitted predictors are combinations of the others.", Eq(beta2, 0)
            ),
        ),
        find(Var(short), then="Does it depend on what was left out?", remark=remark),
    ]
    opening = say(
        "An analyst leaves out {}. The estimates are {}, and the residuals {}, where",
        X2,
        short,
        on_first.residual_maker @ y,
    )
    return NewQuestion("The short regression", opening, parts, (short, on_first.residual_maker), two_blocks)


@asks(BANK, Kind.ESTIMATOR, "aitken")
def _ignoring_the_correlation(chance: Random, taught: Collection[str]) -> NewQuestion:
    remark = say("It is not {}, so the usual standard errors are wrong.", sigma**2 * G)
    parts = [
        find(E(beta_hat)),
        find(Var(beta_hat), then="Can the usual standard errors be used?", remark=remark),
    ]
    opening = prose("An analyst ignores the errors' pattern, and uses ordinary least squares.")
    return NewQuestion("Ignoring the correlation", opening, parts, model=aitken.model)


@asks(BANK, Kind.ESTIMATOR, "multiple-ridge")
def _shrinking_towards_a_guess(chance: Random, taught: Collection[str]) -> NewQuestion:
    guess = Letter(r"\mathbf{g}", p, 1)
    rival = Named(_RIVAL, shrinker @ (X.T @ y + penalty * guess))
    opening = say(
        "Ridge regression can pull the estimates towards a fixed guess {}, in place of zero:", guess
    )
    parts = [
        show(
            Eq(E(rival) - beta, penalty * shrinker @ (guess - beta)),
            then="When is it unbiased?",
            remark="Only if the guess is right.",
        ),
        find(Var(rival), remark="The guess does not change it."),
    ]
    return NewQuestion("Shrinking towards a guess", opening, parts, (shrinker, rival), linear)
