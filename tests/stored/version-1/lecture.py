"""Week 3: a file that uses all that the manual of release 0.1.0 shows."""

import slr_sym as slr
from slr_sym.symbols import *  # noqa: F403

# ruff: noqa: F405

residuals = slr.derive("residual-identities")
theta, c = constant("theta"), column("c")
braking = Model(theta * x**2, weights=1 / x**2, mark="b")
ratio = define("<slope:r>", mean(y) / mean(x))


@derivation("The fitted values have the right mean")
def mean_of_fitted(page):
    """A docstring opens the page."""
    page.say("Each response is its fitted value {} plus a residual, so", fitted[i])
    (
        page.start(mean(fitted))
        .to(mean(y - e), "definition of {}", e[i])
        .split_sums()
        .use(residuals["total"])
        .fold(y_mean)
        .result("mean")
    )


@derivation("The ratio estimator")
def ratio_moments(page):
    page.define(ratio)
    page.derive(bias(ratio, beta1), "bias")
    page.derive(Var(ratio), "variance")


@derivation("A weighted sum")
def weighted_sum(page):
    spread = page.start(Var(total(c * y))).variance_of_sum().use_assumptions().lemma("spread")
    page.say("By {} it is never negative:", spread)
    page.start(Var(total(c * y))).to(sigma**2 * total(c**2), "by {}", spread).at_least(0, "squares").result()
    (
        page.start(E(total(c * y)), given=[Eq(total(c), 0), Eq(total(c * x), 1)])
        .substitute_model()
        .linearity()
        .use_assumptions()
        .split_sums()
        .use_given()
        .result("unbiased")
    )


@derivation("Braking distances", model=braking)
def braking_variance(page):
    page.derive(Var(braking.estimate(theta)), "variance")
