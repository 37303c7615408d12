"""Tests and intervals with any number of predictors, and the line as a special case."""

from __future__ import annotations

from slr_sym.course import matrix_form as line
from slr_sym.course import quantities as scalar
from slr_sym.course.multiple_regression import (
    RSS,
    G,
    M,
    b,
    beta_hat,
    loss,
    multiple_error_variance,
    multiple_moments,
    multiple_normal_equations,
)
from slr_sym.language.build import Cov, Eq, Var, sqrt
from slr_sym.language.matrices import Element, Inverse, Letter, Norm, Trace, grid, p
from slr_sym.language.matrix_setting import coefficients as beta
from slr_sym.language.matrix_setting import design as X
from slr_sym.language.matrix_setting import error_vector as epsilon
from slr_sym.language.matrix_setting import responses as y
from slr_sym.language.nodes import NEW, Constant, Named, n, term
from slr_sym.language.setting import epsilon as error
from slr_sym.language.setting import sigma
from slr_sym.proof import Page, derivation
from slr_sym.proof import laws as any_model
from slr_sym.proof.blocks import Cited, Result
from slr_sym.proof.matrices import laws
from slr_sym.proof.matrices.model import linear_normal
from slr_sym.proof.matrices.quantities import full

TOPIC = "multiple-regression"

s_squared = full.s_squared
c, x0 = Letter(r"\mathbf{c}", p, 1), Letter(r"\mathbf{<x>}_0", p, 1)
y0 = Named("<y>_0", x0.T @ beta + error[NEW])
combination_se = Named(r"\widehat{<SE>}(#1)", sqrt(s_squared * c.T @ G @ c), c.T @ beta_hat)
prediction_se = Named(r"\widehat{<SE>}_{\mathrm{new}}", sqrt(s_squared * (1 + x0.T @ G @ x0)))


@derivation("Tests and intervals, with many predictors", model=linear_normal)
def multiple_inference(page: Page) -> Cited:
    estimate, target, scale = c.T @ beta_hat, c.T @ beta, sqrt(RSS / sigma**2 / (n - p))
    page.say(
        """Most questions are about one combination {} of the coefficients: a single slope, a difference of
        two, or the mean response at some values of the predictors. Its estimate has variance""",
        target,
    )
    (
        page.start(Var(estimate))
        .to(c.T @ Var(beta_hat) @ c, "variance of a linear map")
        .to(sigma**2 * c.T @ G @ c, "by {}", multiple_moments["variance"])
        .lemma("variance")
    )
    page.say("We put {} for {}, which gives the standard error", s_squared, sigma**2)
    page.define(combination_se)
    page.say("The residual sum of squares is a quadratic form in the errors,")
    form = (
        page.start(RSS / sigma**2)
        .to(epsilon.T @ M @ epsilon / sigma**2, "by {}", multiple_error_variance["form"])
        .lemma("form")
    )
    page.say("whose matrix is symmetric and idempotent, with trace {}. So", n - p)
    chi_squared = page.cite(laws.chi_squared(form), "chi-squared")
    page.say("The residuals are uncorrelated with the estimates,")
    (
        page.start(Cov(M @ epsilon, beta_hat))
        .to(M @ Var(epsilon) @ X @ G, "covariance of linear maps")
        .to(0, "since {}", Eq(M @ X, 0))
        .lemma("uncorrelated")
    )
    page.say("and for normal errors that makes the top and the bottom of this ratio independent:")
    ratio = (
        page.start((estimate - target) / combination_se)
        .to((estimate - target) / (sigma * sqrt(c.T @ G @ c)) / scale, "divide through by {}", sigma)
        .lemma("ratio")
    )
    law = page.cite(laws.student(ratio, chi_squared), "law")
    page.say(
        "Solving for {} gives its confidence interval. For the mean response at {}, take {}.",
        target,
        x0,
        Eq(c, x0),
    )
    page.cite(any_model.interval(law, estimate, target), "interval")
    page.say("A new observation there has an error of its own, uncorrelated with the sample:")
    page.define(y0, prediction_se)
    miss = y0 - x0.T @ beta_hat
    (
        page.start(Var(miss))
        .to(Var(error[NEW]) + x0.T @ Var(beta_hat) @ x0, "variances of uncorrelated terms add")
        .to(sigma**2 + x0.T @ Var(beta_hat) @ x0, "the new error has variance {}", sigma**2, minor=True)
        .to(sigma**2 * (1 + x0.T @ G @ x0), "by {}", multiple_moments["variance"])
        .lemma("new-variance")
    )
    page.say("The same argument then gives the prediction interval:")
    new_ratio = (
        page.start(miss / prediction_se)
        .to(miss / (sigma * sqrt(1 + x0.T @ G @ x0)) / scale, "divide through by {}", sigma)
        .lemma("new-ratio")
    )
    new_law = page.cite(laws.student(new_ratio, chi_squared), "new-law")
    page.cite(any_model.interval(new_law, x0.T @ beta_hat, y0), "prediction")
    page.meaning("Tests and intervals work as they do for one predictor, with {} degrees of freedom.", n - p)
    return law


q = Constant("q")
R, r = Letter(r"\mathbf{R}", q, p), Letter(r"\mathbf{r}", q, 1)
miss = Named(r"\mathbf{d}", R @ beta_hat - r)
spread = Named(r"\mathbf{V}", R @ G @ R.T)
restricted = Named(r"\hat{\boldsymbol{\beta}}_R", beta_hat - G @ R.T @ Inverse(spread) @ miss)
restricted_rss = Named("<RSS:R>", (y - X @ restricted).T @ (y - X @ restricted))
f_statistic = Named("F", ((restricted_rss - RSS) / q) / s_squared)


@derivation("Restricted least squares and the F test", model=linear_normal)
def nested_f_test(page: Page) -> Cited:
    null, V, d = Eq(R @ beta, r), spread, miss
    page.say(
        """A hypothesis {} makes {} statements at once: that several coefficients are zero, say. Let {} be how
        far the estimates are from meeting it, and correct them as follows:""",
        *(null, q, d),
    )
    page.define(d, V, restricted, restricted_rss)
    page.say("The corrected estimates meet the hypothesis,")
    (
        page.start(R @ restricted)
        .to(R @ beta_hat - V @ Inverse(V) @ d, "definition of {} and {}", restricted, V)
        .to(R @ beta_hat - d, "cancel the inverse", minor=True)
        .to(r, "definition of {}", d)
        .lemma("meets")
    )
    page.say("at this cost in the sum of squares:")
    cost = (
        page.start(restricted_rss - RSS)
        .to(
            Norm(X @ (beta_hat - restricted)) ** 2,
            "by {}, with {}",
            multiple_normal_equations["excess"],
            Eq(b, restricted),
        )
        .to(d.T @ Inverse(V) @ R @ G @ X.T @ X @ G @ R.T @ Inverse(V) @ d, "definition of {}", restricted)
        .to(d.T @ Inverse(V) @ d, "cancel the inverses")
        .result("cost")
    )
    page.say("No other {} that meets it does better, so this is restricted least squares:", b)
    away, shift = X @ (restricted - b), X @ (beta_hat - restricted)
    (
        page.start(loss, given=[Eq(R @ b, r)])
        .to(RSS + Norm(shift + away) ** 2, "by {}", multiple_normal_equations["excess"])
        .to(restricted_rss + 2 * d.T @ Inverse(V) @ R @ (restricted - b) + Norm(away) ** 2, "multiply out")
        .to(restricted_rss + Norm(away) ** 2, "by {}, and {}", page["meets"], Eq(R @ b, r))
        .at_least(restricted_rss, "a squared length is not negative", using=[Norm(away) ** 2])
        .lemma("minimum")
    )
    page.say(
        "If the hypothesis is true, {} is normal with mean zero and variance {}. Its standardised square is",
        d,
        sigma**2 * V,
    )
    form = (
        page.start((restricted_rss - RSS) / sigma**2, given=[null])
        .to(d.T @ Inverse(V) @ d / sigma**2, "by {}", cost)
        .lemma("form")
    )
    above = page.cite(laws.chi_squared(form), "chi-squared")
    page.say("It depends on the estimates alone, and so is independent of {}. We compare the two by", RSS)
    page.define(f_statistic)
    ratio = (
        page.start(f_statistic, given=[null])
        .to(
            ((restricted_rss - RSS) / sigma**2 / q) / (RSS / sigma**2 / (n - p)),
            "divide through by {}",
            sigma**2,
        )
        .lemma("ratio")
    )
    law = page.cite(laws.fisher(ratio, above, multiple_inference["chi-squared"]), "law")
    page.meaning(
        "Fit with and without the restrictions. A large {} says that they raise the sum of squares by more "
        "than chance would.",
        f_statistic,
    )
    return law


@derivation("One predictor as a special case")
def simple_as_special_case(page: Page) -> Result:
    inverse, known = Inverse(line.gram), line.matrix_estimates["inverse"]
    page.say("With a column of ones and one predictor, {}, and the design matrix is", Eq(p, 2))
    page.define(line.design)
    page.say(
        "The general estimates are then the intercept and the slope, by {}.",
        line.matrix_estimates["estimates"],
    )
    page.say("The last diagonal entry of {} is the slope's variance,", sigma**2 * inverse)
    slope = (
        page.start(sigma**2 * Element(inverse, term(2), term(2)))
        .to(sigma**2 / scalar.Sxx, "by {}", known)
        .result("slope-variance")
    )
    page.say("and the variance of the fitted mean at {} is {} times", scalar.x0, sigma**2)
    point, x_mean = grid([1], [scalar.x0]), scalar.x_mean
    (
        page.start(point.T @ inverse @ point)
        .to((scalar.Sxx / n + x_mean**2 - 2 * x_mean * scalar.x0 + scalar.x0**2) / scalar.Sxx, "by {}", known)
        .to(1 / n + (scalar.x0 - x_mean) ** 2 / scalar.Sxx, "complete the square")
        .result("mean-variance")
    )
    page.say("The residuals have")
    page.start(n - Trace(line.hat)).to(n - 2, "by {}", line.hat_matrix["trace"]).result("freedom")
    page.say("degrees of freedom.")
    page.meaning("Every formula for the line is the matrix formula with two columns, written out.")
    return slope
