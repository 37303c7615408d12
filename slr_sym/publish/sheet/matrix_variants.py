"""New questions in matrix form."""

from collections.abc import Collection
from random import Random

from slr_sym.course.multiple_regression import H, I, M, beta_hat, e, fitted
from slr_sym.document.prose import Prose, prose, say
from slr_sym.language.build import E, Eq, Var, constant
from slr_sym.language.matrices import Inverse, Letter, Trace, p
from slr_sym.language.matrix_setting import design as X
from slr_sym.language.matrix_setting import responses as y
from slr_sym.language.nodes import Named, n
from slr_sym.proof.matrices.model import linear
from slr_sym.publish.sheet.question import Candidate, Kind, NewQuestion, asks, find, show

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
