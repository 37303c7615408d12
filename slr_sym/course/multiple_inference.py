"""Tests and intervals with any number of predictors, and the line as a special case."""

from __future__ import annotations

from slr_sym.course import matrix_form as line
from slr_sym.course import quantities as scalar
from slr_sym.course.multiple_regression import (
    RSS,
    G,
    I,
    M,
    b,
    beta_hat,
    e,
    loss,
    multiple_error_variance,
    multiple_moments,
    multiple_normal_equations,
    projection_matrices,
)
from slr_sym.language.build import Cov, Eq, Var, sqrt, total
from slr_sym.language.laws import alpha, critical_t
from slr_sym.language.matrices import Element, Inverse, Letter, Norm, grid, p
from slr_sym.language.matrix_setting import coefficients as beta
from slr_sym.language.matrix_setting import design as X
from slr_sym.language.matrix_setting import error_vector as epsilon
from slr_sym.language.matrix_setting import responses as y
from slr_sym.language.nodes import NEW, Constant, Named, n, term
from slr_sym.language.setting import epsilon as error
from slr_sym.language.setting import sigma, x
from slr_sym.language.setting import y as response
from slr_sym.proof import Page, derivation
from slr_sym.proof import laws as any_model
from slr_sym.proof.blocks import Cited, Result
from slr_sym.proof.matrices import laws
from slr_sym.proof.matrices.model import linear_normal
from slr_sym.proof.matrices.quantities import full

TOPIC = "multiple-regression"

s_squared, critical = full.s_squared, critical_t(full.df)
c, x0 = Letter(r"\mathbf{c}", p, 1), Letter(r"\mathbf{<x>}_0", p, 1)
y0 = Named("<y>_0", x0.T @ beta + error[NEW])
combination_se = Named(r"\widehat{<SE>}(#1)", sqrt(s_squared * c.T @ G @ c), c.T @ beta_hat)
prediction_se = Named(r"\widehat{<SE>}_{\mathrm{new}}", sqrt(s_squared * (1 + x0.T @ G @ x0)))


@derivation("Tests and intervals, with many predictors", model=linear_normal)
def multiple_inference(page: Page) -> Cited:
    estimate, target, scale = c.T @ beta_hat, c.T @ beta, sqrt(RSS / sigma**2 / (n - p))
    page.say(
        """Most questions are about one combination {} of the coefficients: a single slope, a difference of
        two, or the mean response at some values of the predictors. For a single coefficient, {} has a one in
        its place and zeros elsewhere. The estimate has variance""",
        *(target, c),
    )
    (
        page.start(Var(estimate))
        .to(c.T @ Var(beta_hat) @ c, "variance of a linear map")
        .to(sigma**2 * c.T @ G @ c, "by {}", multiple_moments["variance"])
        .lemma("variance")
    )
    page.say("We put {} for {}, which gives the standard error", s_squared, sigma**2)
    page.define(combination_se)
    page.say("From here the errors are normal. The residual sum of squares is a quadratic form in them,")
    form = (
        page.start(RSS / sigma**2)
        .to(epsilon.T @ M @ epsilon / sigma**2, "by {}", multiple_error_variance["form"])
        .lemma("form")
    )
    page.say(
        "whose matrix is symmetric and idempotent. Such a form is chi-squared, and its degrees of freedom "
        "are the trace:"
    )
    chi_squared = page.cite(laws.chi_squared(form), "chi-squared")
    page.say("The residuals are uncorrelated with the estimates,")
    (
        page.start(Cov(e, beta_hat))
        .to(
            Cov(M @ epsilon, beta + G @ X.T @ epsilon),
            "by {} and {}",
            *(multiple_moments["plus-noise"], multiple_error_variance["residuals"]),
        )
        .to(M @ Var(epsilon) @ X @ G, "covariance of linear maps")
        .to(sigma**2 * M @ X @ G, "since {}", Eq(Var(epsilon), sigma**2 * I), minor=True)
        .to(0, "by {}", projection_matrices["removes"])
        .lemma("uncorrelated")
    )
    page.say("and for normal errors that makes the top and the bottom of this ratio independent:")
    ratio = (
        page.start((estimate - target) / combination_se)
        .to((estimate - target) / (sigma * sqrt(c.T @ G @ c)) / scale, "divide through by {}", sigma)
        .lemma("ratio")
    )
    page.say("It is a standard normal over the root of a chi-squared per degree of freedom, so")
    law = page.cite(laws.student(ratio, chi_squared), "law")
    page.say(
        """Let {} be the value that such a variable exceeds with probability {}. Solving for {} gives its
        confidence interval:""",
        *(critical, alpha / 2, target),
    )
    page.cite(any_model.interval(law, estimate, target), "interval")
    page.say(
        """Let {} hold a one and then new values of the predictors. With {}, that is the interval for their
        mean response. A new observation there also has an error of its own, independent of the sample:""",
        *(x0, Eq(c, x0)),
    )
    page.define(y0)
    page.say("So our prediction misses it with variance")
    miss = y0 - x0.T @ beta_hat
    (
        page.start(Var(miss))
        .to(Var(error[NEW]) + x0.T @ Var(beta_hat) @ x0, "variances of uncorrelated terms add")
        .to(sigma**2 + x0.T @ Var(beta_hat) @ x0, "the new error has variance {}", sigma**2, minor=True)
        .to(sigma**2 * (1 + x0.T @ G @ x0), "by {}", multiple_moments["variance"])
        .lemma("new-variance")
    )
    page.say("The root of its estimate is")
    page.define(prediction_se)
    page.say("and the same argument then gives the prediction interval:")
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
        """A hypothesis {} makes {} statements at once, one for each row of {}. To say that some coefficients
        are zero, each row picks out one of them, and {}. The estimates miss the hypothesis by {}, which has
        variance {}:""",
        *(null, q, R, Eq(r, 0), d, sigma**2 * V),
    )
    page.define(d, V)
    page.say("We correct them in proportion to that miss, and find the new sum of squares:")
    page.define(restricted, restricted_rss)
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
        .to(d.T @ Inverse(V) @ V @ Inverse(V) @ d, "cancel; definition of {}", V)
        .to(d.T @ Inverse(V) @ d, "cancel the inverse")
        .result("cost")
    )
    page.say("For any other {} that meets it, the step to {} is orthogonal to our correction,", b, b)
    away, shift = X @ (restricted - b), X @ (beta_hat - restricted)
    cross = (
        page.start((beta_hat - restricted).T @ X.T @ away, given=[Eq(R @ b, r)])
        .to(d.T @ Inverse(V) @ R @ G @ X.T @ away, "definition of {}", restricted)
        .to(d.T @ Inverse(V) @ (R @ restricted - R @ b), "cancel the inverse")
        .to(0, "by {}, and {}", page["meets"], Eq(R @ b, r))
        .lemma("cross")
    )
    page.say("and so it does no better. That makes {} the restricted least squares estimate:", restricted)
    (
        page.start(loss, given=[Eq(R @ b, r)])
        .to(RSS + Norm(shift + away) ** 2, "by {}", multiple_normal_equations["excess"])
        .to(RSS + Norm(shift) ** 2 + Norm(away) ** 2, "multiply out, with {}", cross)
        .to(restricted_rss + Norm(away) ** 2, "as in {}", cost)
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
    page.say("Standardising leaves a sum of {} squares of independent standard normal variables, so", q)
    above = page.cite(laws.chi_squared(form), "chi-squared")
    page.say("It depends on the estimates alone, and so is independent of {}. We compare the two by", RSS)
    page.define(f_statistic)
    page.say("This is a ratio of independent chi-squared variables, each per degree of freedom:")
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
    inverse, Sxx, Sxy, x_mean, y_mean = (
        Inverse(line.gram),
        scalar.Sxx,
        scalar.Sxy,
        scalar.x_mean,
        scalar.y_mean,
    )
    page.say("With one predictor {}, and the design matrix is", Eq(p, 2))
    page.define(line.design)
    page.say("As for the line, we write {} and {} for the means, and", x_mean, y_mean)
    page.define(Sxx, Sxy)
    page.say(
        "To invert a two by two matrix, swap its diagonal, negate the rest and divide by its determinant:"
    )
    squares = Sxx + n * x_mean**2
    known = (
        page.start(inverse)
        .to(Inverse(grid([n, total(x)], [total(x), total(x**2)])), "multiply")
        .to(Inverse(grid([n, n * x_mean], [n * x_mean, squares])), "since {}", Eq(total(x**2), squares))
        .to(1 / Sxx * grid([Sxx / n + x_mean**2, -x_mean], [-x_mean, 1]), "the determinant is {}", n * Sxx)
        .lemma("inverse")
    )
    page.say("The estimates are then the intercept and the slope of the line:")
    products = Sxy + n * x_mean * y_mean
    (
        page.start(line.estimator @ line.responses)
        .to(inverse @ grid([n * y_mean], [products]), "since {}", Eq(total(x * response), products))
        .to(grid([y_mean - x_mean * Sxy / Sxx], [Sxy / Sxx]), "by {}", known)
        .result("estimates")
    )
    page.say("The last diagonal entry of {} is the slope's variance,", sigma**2 * inverse)
    slope = (
        page.start(sigma**2 * Element(inverse, term(2), term(2)))
        .to(sigma**2 / Sxx, "by {}", known)
        .result("slope-variance")
    )
    page.say("and the variance of the fitted mean at a value {} is {} times", scalar.x0, sigma**2)
    point = grid([1], [scalar.x0])
    (
        page.start(point.T @ inverse @ point)
        .to((Sxx / n + x_mean**2 - 2 * x_mean * scalar.x0 + scalar.x0**2) / Sxx, "by {}", known)
        .to(1 / n + (scalar.x0 - x_mean) ** 2 / Sxx, "complete the square")
        .result("mean-variance")
    )
    page.meaning(
        "Every formula for the line is the matrix formula with two columns, written out. Its {} degrees of "
        "freedom are {}.",
        *(n - 2, n - p),
    )
    return slope
