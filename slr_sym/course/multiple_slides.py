"""What the slides of multiple regression show."""

from __future__ import annotations

from typing import TYPE_CHECKING

from slr_sym.course import matrix_form as line
from slr_sym.course import quantities as scalar
from slr_sym.course.multiple_inference import (
    R,
    c,
    combination_se,
    critical,
    f_statistic,
    multiple_inference,
    nested_f_test,
    prediction_se,
    q,
    r,
    restricted_rss,
    simple_as_special_case,
    spread,
    x0,
    y0,
)
from slr_sym.course.multiple_regression import (
    RSS,
    H,
    M,
    b,
    beta_hat,
    difference,
    e,
    fitted,
    has_intercept,
    loss,
    multiple_error_variance,
    multiple_gauss_markov,
    multiple_moments,
    multiple_normal_equations,
    multiple_partition,
    projection_matrices,
    rival,
    smaller,
    weights,
)
from slr_sym.language.build import Eq
from slr_sym.language.laws import alpha
from slr_sym.language.matrices import p
from slr_sym.language.matrix_setting import coefficients as beta
from slr_sym.language.matrix_setting import design as X
from slr_sym.language.matrix_setting import responses as y
from slr_sym.language.setting import sigma
from slr_sym.proof.matrices.quantities import full

if TYPE_CHECKING:
    from slr_sym.worked.slide_text import SlideText


@multiple_normal_equations.slide
def _normal_equations(slide: SlideText) -> None:
    slide.say("Least squares chooses the coefficients {} with the smallest sum of squared misses,", b)
    slide.define(loss)
    slide.say("Setting its gradient to zero gives the normal equations.")
    slide.explain(beta_hat)
    slide.show("equations")
    slide.say(multiple_normal_equations.meaning)
    slide.say("The fitted values, the residuals and their sum of squares are")
    slide.define(fitted, e, RSS)
    slide.next("Reading the coefficients")
    slide.say("Each slope compares observations that agree in all the other predictors.")
    slide.prove()
    slide.recap("the least squares estimates", beta_hat)


@multiple_moments.slide
def _moments(slide: SlideText) -> None:
    slide.say("Over repeated samples, the estimates are right on average.")
    slide.show("mean", "variance")
    slide.say(multiple_moments.meaning)
    slide.next("What the other predictors cost")
    slide.prove()
    slide.recap("they are unbiased", "mean", minor=True)
    slide.recap("their variances and covariances", "variance")


@projection_matrices.slide
def _projections(slide: SlideText) -> None:
    slide.say("The fitted values are {} and the residuals are {}, where", H @ y, M @ y)
    slide.define(H, M)
    slide.say(
        "Both are symmetric, and applying either twice changes nothing more. A trace sums the diagonal."
    )
    slide.show("idempotent", "trace", "rest-trace", "orthogonal")
    slide.say(projection_matrices.meaning)


@multiple_error_variance.slide
def _error_variance(slide: SlideText) -> None:
    slide.say(
        "The fit leans towards the errors, so the residuals are smaller. We estimate {} by",
        sigma**2,
    )
    slide.define(full.s_squared, full.rse)
    slide.show("mean", "unbiased")
    slide.say(multiple_error_variance.meaning)
    slide.recap("the estimate of the error variance", full.s_squared)


@multiple_partition.slide
def _partition(slide: SlideText) -> None:
    slide.say(
        """Write {} for the mean response, and {} for a column of ones. The total and explained sums of
        squares are""",
        *(full.response_mean, has_intercept.rhs),
    )
    slide.explain(full.response_mean)
    slide.define(full.tss, full.ess)
    slide.say("With an intercept the first column of {} is ones, which we write {}.", X, has_intercept)
    slide.show("partition")
    slide.say("So the share of the variation that the fit explains is")
    slide.define(full.r_squared)
    slide.next("Adding a predictor")
    slide.say("Let {} be the share that only some of the predictors explain.", smaller.r_squared)
    slide.explain(smaller.r_squared, smaller.design, smaller.rss)
    slide.show("never-lower")
    slide.say(multiple_partition.meaning)
    slide.recap("the share that is explained", full.r_squared)


@multiple_gauss_markov.slide
def _gauss_markov(slide: SlideText) -> None:
    slide.say(
        "Could another matrix {} do better? It is unbiased if {}. Write",
        weights,
        multiple_gauss_markov.main.given[0],
    )
    slide.define(rival, difference)
    slide.show("variance")
    slide.say("The added matrix has sums of squares on its diagonal, so it can only add.")
    slide.say(multiple_gauss_markov.meaning)
    slide.next("A rival to least squares")


@multiple_inference.slide
def _inference(slide: SlideText) -> None:
    slide.say(
        "From here the errors are normal. A vector {} picks out a coefficient, or a combination of them.", c
    )
    slide.define(combination_se)
    slide.show("law")
    slide.say(multiple_inference.meaning)
    slide.next("Confidence intervals")
    slide.say("Let {} be the value that this t variable exceeds with probability {}.", critical, alpha / 2)
    slide.show("interval")
    slide.say(
        "For the mean response at new values of the predictors, take {}: a one, and then those values.",
        Eq(c, x0),
    )
    slide.next("Predicting a new observation")
    slide.say("A new response {} at {} has an error of its own, which widens the interval.", y0, x0)
    slide.explain(y0)
    slide.define(prediction_se)
    slide.show("prediction")
    slide.next("The table of coefficients")
    slide.recap("tests and intervals", "law")


@nested_f_test.slide
def _f_test(slide: SlideText) -> None:
    slide.say(
        """A hypothesis {} makes {} statements at once: that {} slopes are zero, say. None may repeat the
        others, so {} is invertible. Fit again under it, and let {} be the new sum of squares.""",
        *(Eq(R @ beta, r), q, q, Eq(spread, spread.definition), restricted_rss),
    )
    slide.explain(restricted_rss, spread)
    slide.define(f_statistic)
    slide.show("law")
    slide.say(nested_f_test.meaning)
    slide.next("Testing several slopes at once")
    slide.recap("the test of several restrictions", f_statistic)


@simple_as_special_case.slide
def _special_case(slide: SlideText) -> None:
    slide.say(
        """With one predictor {}: the columns of {} are ones and the predictor. As for the line, {} and {} are
        the means, and {} and {} are the sums of squares and products about them.""",
        *(Eq(p, 2), line.design, scalar.x_mean, scalar.y_mean, scalar.Sxx, scalar.Sxy),
    )
    slide.explain(line.design, line.responses, scalar.Sxx, scalar.Sxy)
    slide.show("estimates", "slope-variance")
    slide.say(simple_as_special_case.meaning)
