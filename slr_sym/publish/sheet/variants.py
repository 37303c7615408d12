"""Questions that change one thing in the lecture: a new identity, another estimator or another model."""

from collections.abc import Collection
from random import Random

from slr_sym.course.quantities import (
    ESS,
    RSS,
    TSS,
    Sxx,
    Sxy,
    e,
    fitted,
    h,
    intercept,
    mean_only,
    origin,
    slope,
    two_predictors,
    x0,
    x_mean,
    y0,
    y_mean,
)
from slr_sym.document.prose import Prose, prose, say
from slr_sym.language.build import Cov, E, Eq, Var, constant, define, mean, total
from slr_sym.language.nodes import Expression, i, j, n
from slr_sym.language.setting import beta0, beta1, beta2, mu, sigma, x, y
from slr_sym.proof import Model, Page, least_squares
from slr_sym.publish.sheet.question import Candidate, Kind, NewQuestion, Request, asks, find, show

BANK: list[Candidate] = []


c, d, theta = constant("c"), constant("d"), constant("theta")


# Identities


@asks(BANK, Kind.IDENTITY, "centred-sums")
def _squares_about_any_point(chance: Random, taught: Collection[str]) -> NewQuestion:
    claim = Eq(total((x - c) ** 2), Sxx + n * (x_mean - c) ** 2)
    remark = say("Only the last term depends on {}, and it is zero at {}.", c, Eq(c, x_mean))
    part = show(claim, then="Which constant makes the sum smallest?", remark=remark)
    return NewQuestion("Squares about any point", say("Let {} be any constant.", c), [part])


@asks(BANK, Kind.IDENTITY, "centred-sums")
def _products_about_any_point(chance: Random, taught: Collection[str]) -> NewQuestion:
    claim = Eq(total((x - c) * (y - d)), Sxy + n * (x_mean - c) * (y_mean - d))
    remark = say("The last term is zero if {} or {}: one mean is enough.", Eq(c, x_mean), Eq(d, y_mean))
    part = show(claim, then="When do the two sums of products agree?", remark=remark)
    return NewQuestion("Products about any point", say("Let {} and {} be any constants.", c, d), [part])


@asks(BANK, Kind.IDENTITY, "intercept-estimate", "slope-estimate")
def _fitting_the_fitted_values(chance: Random, taught: Collection[str]) -> NewQuestion:
    remark = "The fitted values have the responses' mean and sum of cross products, so the line is the same."
    parts = [
        show(Eq(total(fitted), n * y_mean)),
        show(Eq(total((x - x_mean) * fitted), Sxy), then="What line do we get?", remark=remark),
    ]
    return NewQuestion(
        "Fitting twice", prose("We fit a line again, to the fitted values of the first."), parts
    )


@asks(BANK, Kind.IDENTITY, "residual-identities")
def _residuals_against_responses(chance: Random, taught: Collection[str]) -> NewQuestion:
    then = "Why do we plot residuals against fitted values, and not against responses?"
    remark = "The sum is never negative, so residuals rise with the responses even if the model is right."
    return NewQuestion(
        "Residuals and responses", Prose(), [show(Eq(total(y * e), RSS), then=then, remark=remark)]
    )


@asks(BANK, Kind.IDENTITY, "sum-of-squares-partition")
def _explained_by_cross_products(chance: Random, taught: Collection[str]) -> NewQuestion:
    parts = [show(Eq(ESS, slope * Sxy)), show(Eq(RSS, TSS - slope * Sxy))]
    return NewQuestion("A shortcut for the sums of squares", Prose(), parts)


def _keeps_a_constant(page: Page) -> None:
    (
        page.start(total(lambda j: h[i, j]))
        .to(1 + (x[i] - x_mean) / Sxx * total(x - x_mean), "definition of {}", h[i, j])
        .to(1, "deviations sum to zero")
        .result()
    )


def _keeps_x(page: Page) -> None:
    (
        page.start(total(lambda j: h[i, j] * x[j]))
        .to(x_mean + (x[i] - x_mean) / Sxx * total((x - x_mean) * x), "definition of {}", h[i, j])
        .to(x[i], "the sum is {}", Sxx)
        .result()
    )


@asks(BANK, Kind.IDENTITY, "leverage")
def _weights_keep_a_line(chance: Random, taught: Collection[str]) -> NewQuestion:
    then = "What are the fitted values if the points lie on a line?"
    remark = "The weights keep a constant and keep the predictor, so they return any straight line unchanged."
    parts = [
        Request(say("Show that {}.", Eq(total(lambda j: h[i, j]), 1)), _keeps_a_constant),
        Request(
            say("Show that {}. {}", Eq(total(lambda j: h[i, j] * x[j]), x[i]), then), _keeps_x, prose(remark)
        ),
    ]
    return NewQuestion("What the weights keep", Prose(), parts)


# Other estimators


def _rival(
    title: str, opening: Prose, formula: Expression, taught: Collection[str], verdict: str | Prose
) -> NewQuestion:
    """The mean of another estimator of the slope and, if variances were taught, its variance."""
    rival = define(r"\breve{\beta}_1", formula)
    parts = [find(E(rival), then="Is the estimator unbiased?", remark=verdict)]
    if "slope-variance" in taught:
        parts.append(find(Var(rival)))
    return NewQuestion(title, opening, parts, (rival,))


@asks(BANK, Kind.ESTIMATOR, "slope-unbiased")
def _two_points(chance: Random, taught: Collection[str]) -> NewQuestion:
    low, high = chance.choice([(1, 2), (1, 3), (2, 3), (2, 4)])
    opening = prose("A student in a hurry joins two of the points, and estimates the slope by")
    formula = (y[high] - y[low]) / (x[high] - x[low])
    return _rival("Two points only", opening, formula, taught, "It is unbiased, although it wastes the rest.")


@asks(BANK, Kind.ESTIMATOR, "slope-unbiased")
def _from_a_point_to_the_means(chance: Random, taught: Collection[str]) -> NewQuestion:
    rival = define(r"\breve{\beta}_1", (y_mean - y[1]) / (x_mean - x[1]))
    opening = prose("The line from the first point to the point of means has slope")
    part = find(E(rival), then="Is the estimator unbiased?", remark="It is unbiased.")
    return NewQuestion("From one point to the means", opening, [part], (rival,))


@asks(BANK, Kind.ESTIMATOR, "slope-unbiased")
def _mean_of_ratios(chance: Random, taught: Collection[str]) -> NewQuestion:
    opening = prose("Each point gives a slope of its own, from the origin. Their mean is")
    verdict = say("It is unbiased if {}, but not in general.", Eq(beta0, 0))
    return _rival("The mean of the ratios", opening, mean(y / x), taught, verdict)


@asks(BANK, Kind.ESTIMATOR, "slope-unbiased")
def _uncentred_divisor(chance: Random, taught: Collection[str]) -> NewQuestion:
    opening = prose("A program forgets to centre the predictor in the divisor, and computes")
    verdict = say("It is shrunk towards zero, unless {}.", Eq(x_mean, 0))
    return _rival("A slip in the divisor", opening, Sxy / total(x**2), taught, verdict)


@asks(BANK, Kind.ESTIMATOR, "slope-unbiased", "slope-variance")
def _shrunken_slope(chance: Random, taught: Collection[str]) -> NewQuestion:
    parts = chance.choice([3, 4, 5])
    opening = prose("A cautious analyst shrinks the least squares slope, and reports")
    verdict = say("It is biased unless {}: that is the price of a smaller variance.", Eq(beta1, 0))
    return _rival("A shrunken slope", opening, (parts - 1) * slope / parts, taught, verdict)


@asks(BANK, Kind.ESTIMATOR, "mean-unbiased")
def _lopsided_mean(chance: Random, taught: Collection[str]) -> NewQuestion:
    weight = chance.choice([2, 3, 4])
    rival = define(r"\breve{\mu}", (y[1] + weight * y[2]) / (weight + 1))
    parts = [find(E(rival), then="Is the estimator unbiased?", remark="It is, since its weights sum to one.")]
    if "mean-variance" in taught:
        remark = say("The plain mean of the two has variance {}, which is less.", sigma**2 / 2)
        parts.append(find(Var(rival), then="Would equal weights do better?", remark=remark))
    opening = say("Somebody estimates {} from two observations, by", mu)
    return NewQuestion("A lopsided mean", opening, parts, (rival,), mean_only)


@asks(BANK, Kind.ESTIMATOR, "estimates-covariance", "intercept-variance")
def _height_at_a_point(chance: Random, taught: Collection[str]) -> NewQuestion:
    at = chance.randint(2, 9)
    remark = say("The last term vanishes at {}: centre the data on the point of interest.", Eq(x_mean, at))
    part = find(
        Var(intercept + at * slope), then="Which mean of the predictor makes it least?", remark=remark
    )
    opening = say("We want the height of the line where the predictor is {}.", str(at))
    return NewQuestion("The line at one point", opening, [part])


@asks(BANK, Kind.ESTIMATOR, "mean-variance", "estimates-covariance")
def _mean_and_intercept(chance: Random, taught: Collection[str]) -> NewQuestion:
    parts = [find(Cov(y_mean, intercept)), find(Var(y_mean - intercept))]
    return NewQuestion("The mean and the intercept", Prose(), parts)


@asks(BANK, Kind.ESTIMATOR, "error-variance-unbiased")
def _another_divisor(chance: Random, taught: Collection[str]) -> NewQuestion:
    rival = define(r"\breve{v}", RSS / chance.choice([n, n - 1]))
    remark = "It is too small on average, by a share that shrinks as the sample grows."
    part = find(E(rival), then="Is it too large or too small on average?", remark=remark)
    return NewQuestion("Another divisor", say("A program estimates {} by", sigma**2), [part], (rival,))


@asks(BANK, Kind.ESTIMATOR, "gauss-markov")
def _against_gauss_markov(chance: Random, taught: Collection[str]) -> NewQuestion:
    rival = define(r"\breve{\beta}_1", total(x * y) / total(x**2))
    then = "It is no larger than that of least squares. Why does that not contradict the theorem?"
    remark = say(
        "The theorem compares only unbiased estimators, and this one is biased unless {}.",
        Eq(beta0 * x_mean, 0),
    )
    parts = [find(E(rival)), find(Var(rival), then=then, remark=remark)]
    return NewQuestion(
        "Beating least squares?", prose("Here is a linear estimator of the slope:"), parts, (rival,)
    )


@asks(BANK, Kind.ESTIMATOR, "prediction-interval")
def _predicting_by_the_mean(chance: Random, taught: Collection[str]) -> NewQuestion:
    opening = say("A new observation {} at {} is predicted by {}, without the line.", y0, x0, y_mean)
    remark = say("It is right on average only if {} or {}.", Eq(beta1, 0), Eq(x0, x_mean))
    parts = [
        find(E(y0 - y_mean), then="When is that right on average?", remark=remark),
        find(Var(y0 - y_mean)),
    ]
    return NewQuestion("Predicting by the mean", opening, parts)


@asks(BANK, Kind.ESTIMATOR, "mean-response")
def _a_difference_of_heights(chance: Random, taught: Collection[str]) -> NewQuestion:
    gap = define("D", (intercept + slope * c) - (intercept + slope * d))
    opening = say("The mean responses at {} and at {} are compared by", c, d)
    remark = "The intercept cancels, so only the distance between the two values matters."
    parts = [find(E(gap)), find(Var(gap), then="Does it matter where the two values lie?", remark=remark)]
    return NewQuestion("Comparing two values", opening, parts, (gap,))


@asks(BANK, Kind.ESTIMATOR, "residual-moments")
def _moments_of_a_fitted_value(chance: Random, taught: Collection[str]) -> NewQuestion:
    return NewQuestion("The fitted values", Prose(), [find(Var(fitted[i])), find(total(Var(e[i])))])


# Other models


def _refit(title: str, opening: Prose, model: Model, taught: Collection[str]) -> NewQuestion:
    """Least squares for a model with one parameter and, as far as they were taught, its mean and variance."""
    ((parameter, estimate),) = model.estimates.items()
    text = say("Derive the least squares estimate {} of {}.", estimate, parameter)
    parts = [Request(text, lambda page: least_squares.estimates(page, model))]
    if "slope-unbiased" in taught:
        parts.append(show(Eq(E(estimate), parameter)))
    if "slope-variance" in taught:
        parts.append(find(Var(estimate)))
    return NewQuestion(title, opening, parts, model=model, sought=(estimate, model.loss))


@asks(BANK, Kind.MODEL, "normal-equations")
def _known_intercept(chance: Random, taught: Collection[str]) -> NewQuestion:
    known = chance.randint(2, 9)
    opening = say("Theory says that the intercept is {}, so only the slope is unknown.", str(known))
    return _refit("A known intercept", opening, Model(known + theta * x), taught)


@asks(BANK, Kind.MODEL, "normal-equations")
def _known_slope(chance: Random, taught: Collection[str]) -> NewQuestion:
    known = chance.randint(2, 9)
    opening = say("Theory says that the slope is {}, so only the intercept is unknown.", str(known))
    return _refit("A known slope", opening, Model(theta + known * x), taught)


@asks(BANK, Kind.MODEL, "normal-equations")
def _a_power_law(chance: Random, taught: Collection[str]) -> NewQuestion:
    power, story = chance.choice(
        [
            (2, "The distance that a stone falls grows with the square of the time."),
            (3, "The mass of a fish grows with the cube of its length."),
        ]
    )
    return _refit("A power law", prose(story), Model(theta * x**power), taught)


@asks(BANK, Kind.MODEL, "weighted-estimates")
def _variance_grows(chance: Random, taught: Collection[str]) -> NewQuestion:
    opening = prose("The line passes through the origin, and the scatter grows with the predictor.")
    model = Model(theta * x, weights=chance.choice([1 / x, 1 / x**2]))
    return _refit("Scatter that grows", opening, model, {"slope-unbiased", "slope-variance"})


@asks(BANK, Kind.MODEL, "slope-weights", "slope-unbiased")
def _the_truth_is_curved(chance: Random, taught: Collection[str]) -> NewQuestion:
    opening = prose("The truth is curved, but we fit a straight line.")
    remark = "The curve adds a term, which is zero if the values of the predictor are symmetric about zero."
    part = find(E(slope), then="Is the slope still unbiased?", remark=remark)
    return NewQuestion(
        "A line through a curve", opening, [part], model=Model(beta0 + beta1 * x + beta2 * x**2, mark="q")
    )


@asks(BANK, Kind.MODEL, "slope-unbiased", "intercept-unbiased")
def _a_shifted_scale(chance: Random, taught: Collection[str]) -> NewQuestion:
    opening = say("The instrument reads {} too high on average.", c)
    remark = "The shift goes wholly into the intercept."
    parts = [find(E(slope)), find(E(intercept), then="Which estimate is harmed?", remark=remark)]
    return NewQuestion("Errors with a mean", opening, parts, model=Model(error_mean=c))


@asks(BANK, Kind.MODEL, "origin-estimate")
def _ratio_through_the_origin(chance: Random, taught: Collection[str]) -> NewQuestion:
    rival = define(r"\breve{\beta}_1", y_mean / x_mean)
    parts = [show(Eq(E(rival), beta1)), find(Var(rival))]
    return NewQuestion(
        "A simpler slope", prose("In place of least squares we might use"), parts, (rival,), origin
    )


@asks(BANK, Kind.MODEL, "omitted-variable-bias")
def _the_intercept_without_a_predictor(chance: Random, taught: Collection[str]) -> NewQuestion:
    opening = prose("We leave the second predictor out, and fit a line in the first alone.")
    return NewQuestion("The intercept's bias", opening, [find(E(intercept))], model=two_predictors)
