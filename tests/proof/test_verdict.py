"""A verdict must carry every condition that it needs, and refute only with data that the claim allows."""

import numpy as np
import pytest
import sympy

import slr_sym as slr
from slr_sym.errors import InputError
from slr_sym.language.nodes import Relation
from slr_sym.symbols import *  # noqa: F403

# ruff: noqa: F405
a, b = constant("a"), constant("b")


def test_what_is_needed_of_every_row_does_not_follow_from_one():
    verdict = slr.prove(Eq(total(sqrt(x) ** 2), total(x)), given=[x[i] > 0])
    assert Relation(x[i], ">=", sympy.S.Zero, every=True) in verdict.conditions
    assert "xᵢ ≠ 0 in every row" in str(slr.derive(Var(mean(y / x))))


def test_a_derivation_shows_its_hypotheses():
    derived = slr.derive(Var(intercept), given=Eq(x_mean, 0))
    assert str(derived.result) == "σ²/n"
    assert Eq(x_mean, 0) in derived.conditions
    assert "if x̄ = 0" in derived.text()
    assert r"if $\bar{x} = 0$" in derived.latex()


def test_conditions_that_are_easily_lost():
    ratio = 1 - a**2 / (a**2 + (n - 3))
    assert Ne(ratio, 0) in slr.prove(Eq(ratio / ratio, 1)).conditions
    assert Ne(x0, 0) in slr.prove(Eq(x0 * E(y0), beta1), Model(beta1 / x)).conditions
    model = Model(beta1 * x)
    claim = Eq(model.s_squared * (n - 1) / model.tss, model.rss / model.tss)
    assert (n > 1) in slr.prove(claim, model).conditions


@pytest.mark.parametrize(
    ("claim", "options"),
    [
        (n < 0, {"given": [Eq(w, -1)], "using": [total(w)]}),
        (Eq(Partial(log(b), b), -1), {"given": [Eq(b, -1)]}),
        (Var(y_mean) < 0, {"model": Model(variance=-(sigma**2))}),
        (sympy.Eq(1 / (n - n), 1 / (n - n)), {}),
        (Eq(Var(column("y")[i]), 0), {}),
        (sqrt(x_mean**2 + sympy.Rational(1, 10**40)) > abs(x_mean), {}),
    ],
    ids=str,
)
def test_neither_proved_nor_refuted(claim, options):
    assert slr.prove(claim, **options).status == "undecided"


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (Eq(Var(slope), 1 / Sxx), [Eq(sigma, 1)]),
        (Eq(Var(y_mean), sigma**2 / 10), [Eq(n, 10)]),
        (Eq(Var(slope), sigma**2), [Eq(total(x), 0), Eq(total(x**2), 1)]),
        (Eq(Cov(y[i], y[1]), 0), [Ne(1, i)]),
        (Eq(E(slope), sympy.Symbol("beta_1")), []),
        (Var(y0 - intercept - slope * x0) > sigma**2, []),
        (Var((y[n] - y[1]) / (x[n] - x[1])) >= Var(slope), []),
        (Var(Sxy / (Sxx + constant("lambda", positive=True))) < Var(slope), []),
        (total(x * y) ** 2 <= total(x**2) * total(y**2), []),
        (total((y - a - b * x) ** 2) >= RSS, []),
        (e[i] ** 2 <= RSS, []),
        (sympy.Eq(sigma**2 / Sxx, sigma**2 / Sxx), []),
    ],
    ids=str,
)
def test_exam_claims_are_proved(claim, given):
    assert slr.prove(claim, given=given)


def test_a_definition_does_not_capture_its_index():
    assert slr.prove(Eq(define("u", lambda j: total(x[j] * y)), x * total(y)))


def test_a_known_constant_is_not_taken_for_a_trial_value():
    model = Model(mu + constant("m") * x, parameters=[mu])
    assert str(model.estimate(mu).definition) == "ȳ - m x̄"


def test_hypotheses_in_the_wrong_place_are_an_error():
    with pytest.raises(InputError, match="given="):
        slr.prove(Sxx >= 1, [Eq(x_mean, 0)])


@pytest.mark.parametrize("function", [np.mean, np.sum, np.median, sum])
def test_a_column_is_not_taken_for_one_number(function):
    with pytest.raises(TypeError, match="total"):
        function(y)


@pytest.mark.parametrize(
    ("claim", "using"),
    [
        (Sxx > 0, []),
        (Ne(Sxx, 0), []),
        (total(x**2) > n * x_mean**2, []),
        (total(x**2) > 0, []),
        (Sxx + Syy > 0, []),
        (a >= 0, [sqrt(a) ** 2]),
        (Ne(a, 0), [1 / a**2]),
        (n >= 2, [1 / (n - 2)]),
        (n >= 5, [x[5] ** 2]),
    ],
    ids=str,
)
def test_no_claim_is_its_own_condition(claim, using):
    assert slr.prove(claim, using=using).status != "proved"


def test_a_condition_is_said_once():
    spare = RSS - e[1] ** 2
    assert slr.prove(Eq(1 / sqrt(a) ** 2, 1 / a)).conditions == (a > 0,)
    assert slr.prove(Eq(1 / sqrt(spare / (n - 3)) ** 2, (n - 3) / spare)).conditions == (
        Sxx > 0,
        spare > 0,
        n > 3,
    )


def test_a_declared_sign_is_shown():
    penalty = constant("lambda", positive=True)
    assert slr.prove(Eq(sqrt(penalty**2), penalty)).conditions == (penalty > 0,)
    assert "wᵢ > 0 in every row" in repr(slr.prove(total(w * x**2) >= 0))
    assert repr(slr.prove(penalty > 0)) == "proved: λ > 0\n  λ was declared positive"


def test_a_small_number_is_not_taken_for_zero():
    assert slr.prove(Eq(sqrt(2) * (sigma**40) ** 0.25, sqrt(2) * sigma**10)).status != "refuted"
    assert slr.prove(Eq(sqrt(2) / 10**40, sqrt(3) / 10**40)).status == "refuted"


def test_rows_and_sums_may_be_written_plainly():
    assert slr.prove(Eq(total(Delta(i, 1) * x), x[1]))
    assert slr.prove(Eq(centred_sum(x + z, y), Sxy + centred_sum(z, y)))
    assert slr.derive(Cov(y_mean, slope)).result == 0
