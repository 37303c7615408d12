"""A statement about the errors replaces the assumption that it contradicts, or nothing is decided."""

import pytest

import slr_sym as slr
from slr_sym.errors import InputError
from slr_sym.language.build import relation
from slr_sym.language.setting import Assumption
from slr_sym.symbols import *  # noqa: F403

# ruff: noqa: F405
alpha, rho, tau = constant("alpha"), constant("rho"), constant("tau")
SHIFTED = [Eq(E(epsilon), alpha)]
UNEQUAL = [Eq(Var(epsilon[i]), sigma**2 * x[i] ** 2)]
EXCHANGEABLE = [Eq(Cov(epsilon[i], epsilon[j]), rho * sigma**2), Ne(i, j)]


@pytest.mark.parametrize(
    ("given", "moment", "usual", "right"),
    [
        (SHIFTED, E(intercept), beta0, beta0 + alpha),
        ([Eq(alpha * z[j], E(epsilon[j]))], E(slope), beta1, beta1 + alpha * centred_sum(x, z) / Sxx),
        (SHIFTED, E(epsilon[i] ** 2), sigma**2, sigma**2 + alpha**2),
        (UNEQUAL, Var(slope), sigma**2 / Sxx, sigma**2 * total(k**2 * x**2)),
        ([Eq(Var(y), 4 * sigma**2)], E(s_squared), sigma**2, 4 * sigma**2),
        ([Eq(E(epsilon**2), sigma**2 / w)], Var(y_mean), sigma**2 / n, sigma**2 * total(1 / w) / n**2),
        (EXCHANGEABLE, Var(y_mean), sigma**2 / n, sigma**2 * (1 + (n - 1) * rho) / n),
        (EXCHANGEABLE[:1], Var(slope), sigma**2 / Sxx, sigma**2 * (1 - rho) / Sxx),
        (EXCHANGEABLE, E(s_squared), sigma**2, sigma**2 * (1 - rho)),
        (EXCHANGEABLE, Cov(y[1], y_mean), sigma**2 / n, sigma**2 * (1 + (n - 1) * rho) / n),
        (
            [Eq(Cov(y[i], y[j]), sigma**2 * Delta(i, j) + tau**2)],
            Var(y_mean),
            sigma**2 / n,
            sigma**2 / n + tau**2,
        ),
    ],
    ids=str,
)
def test_the_stated_moment_replaces_the_assumed_one(given, moment, usual, right):
    assert slr.prove(Eq(moment, usual), given=given).status == "refuted"
    verdict = slr.prove(Eq(moment, right), given=given)
    assert verdict.status == "proved"
    assert str(relation(given[0])) in repr(verdict)
    assert slr.prove(Eq(slr.derive(moment, given=given).result, right))


@pytest.mark.parametrize(
    "given",
    [
        [Eq(E(epsilon[1]), alpha)],
        [Eq(E(mean(epsilon)), alpha)],
        [E(epsilon) >= alpha],
        [Eq(E(y_mean), beta0 + beta1 * x_mean + alpha)],
        [Eq(Cov(y_mean, slope), alpha + rho)],
        [Eq(Cov(epsilon[i], epsilon[j]), rho * x[i])],
        [Eq(E(y), alpha)],
        [Eq(Cov(y[1], y[2]), alpha)],
        [Eq(E(2 * epsilon), alpha)],
        [Eq(Var(epsilon), y**2)],
        [Eq(E(epsilon), 0), *SHIFTED],
        [Eq(E(epsilon**2), tau**2), *SHIFTED],
    ],
    ids=str,
)
def test_what_no_model_can_express_is_undecided(given):
    assert slr.prove(Eq(E(intercept), beta0), given=given).status == "undecided"
    assert slr.derive(E(intercept), given=given).status == "undecided"


def test_a_hypothesis_on_an_estimators_moment_is_a_side_condition():
    c = column("c")
    assert slr.prove(Eq(2 * E(total(c * y)), 2 * beta1), given=Eq(E(total(c * y)), beta1))
    assert slr.prove(Eq(tau**2 * Sxx, sigma**2), given=Eq(Var(slope), tau**2)).status != "refuted"


def test_an_impossible_covariance_proves_nothing():
    assert (
        slr.prove(Var(slope) < 0, given=Eq(Cov(epsilon[i], epsilon[j]), 2 * sigma**2)).status == "undecided"
    )


@pytest.mark.parametrize(
    "mean", [beta0 * (1 - x) + beta1 * x, beta1 * x - beta0, 2 * beta0 + beta1 * (x + 1)]
)
def test_an_intercept_in_disguise_centres_the_sums_of_squares(mean):
    for name in ("tss", "ess", "r_squared", "f", "r"):
        assert slr.prove(Eq(getattr(Model(mean), name), getattr(ordinary, name)))


def test_a_stated_variance_does_not_hide_a_condition_on_the_new_point():
    assert Ne(x0, 0) in slr.prove(Eq(x0 / x0, 1), given=UNEQUAL).conditions


def test_the_contradicted_assumption_is_not_listed():
    used = slr.prove(Eq(E(slope), beta1), given=SHIFTED).assumptions
    assert Assumption.STATED_MEAN in used
    assert Assumption.ZERO_MEAN not in used


def test_restating_the_usual_assumptions_changes_nothing():
    usual = [Eq(E(epsilon), 0), Eq(Var(epsilon), sigma**2), Eq(Cov(epsilon[i], epsilon[j]), 0)]
    assert slr.prove(Eq(Var(RSS), 2 * (n - 2) * sigma**4), normal, given=usual)


def test_a_variance_without_sigma_leaves_sigma_open():
    assert slr.prove(Eq(Var(slope), 4 / Sxx), given=Eq(Var(epsilon), 4))
    assert slr.prove(Eq(Var(slope), sigma**2 / Sxx), given=Eq(Var(epsilon), 4)).status == "undecided"


def test_a_new_observation_has_no_stated_covariance():
    assert slr.prove(Eq(Cov(y0, y_mean), 0), given=EXCHANGEABLE).status == "undecided"
    assert slr.prove(Eq(Var(x0 * y_mean), x0**2 * sigma**2 / n), given=EXCHANGEABLE).status == "refuted"


@pytest.mark.parametrize(
    "model",
    [
        Model(variance=4 * sigma**2),
        Model(variance=tau**2),
        Model(variance=sigma**2 * x**2),
        Model(weights=w, variance=3 * sigma**2 / w),
        Model(weights=w, variance=sigma**2),
        Model(covariance=sigma**2 / 2),
        Model(error_mean=alpha),
    ],
    ids=lambda model: str(model.setting.formulas[1:]),
)
def test_a_squared_estimated_se_is_unbiased_under_any_stated_variance(model):
    (square,) = model.estimated_se(model.slope).definition.args
    assert slr.prove(Eq(E(square), Var(model.slope)), model)


@pytest.mark.parametrize("model", [heteroscedastic, Model(variance=sigma**2 + x**2), Model(error_mean=z)])
def test_an_se_that_s_cannot_estimate_is_refused(model):
    with pytest.raises(InputError, match="multiple"):
        model.estimated_se(model.slope)
