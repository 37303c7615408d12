"""Ways in which a prover of this kind has been seen to go wrong."""

import dataclasses

import pytest
import sympy

import slr_sym as slr
from slr_sym import kernel
from slr_sym.errors import InputError
from slr_sym.language.nodes import Column, Total, Variate, substitute
from slr_sym.language.setting import Assumption, Setting
from slr_sym.symbols import *  # noqa: F403
from slr_sym.symbols import constant

# ruff: noqa: F405
a, c = constant("a"), column("c")


def status(claim, *args, **options):
    return slr.prove(claim, *args, **options).status


def test_the_response_is_never_taken_for_a_constant():
    assert status(Eq(Var(slope), 0)) == "refuted"


def test_a_column_that_is_neither_fixed_nor_modelled_is_refused():
    verdict = slr.prove(Eq(Var(total(Column("q"))), 0))
    assert verdict.status == "undecided"
    assert "does not say whether q is fixed" in verdict.reason


def test_uncorrelated_is_not_independent():
    claim = Eq(Var(RSS), 2 * (n - 2) * sigma**4)
    assert status(claim) == "undecided"
    assert Assumption.NORMAL in slr.prove(claim, normal).assumptions
    assert status(claim, ordinary.assuming(errors="independent")) == "refuted"
    squares = Eq(E(epsilon[1] ** 2 * epsilon[2] ** 2), sigma**4)
    assert status(squares) == "undecided"
    assert status(squares, ordinary.assuming(errors="independent")) == "proved"


def test_a_cancelled_divisor_keeps_its_condition():
    assert slr.prove(Eq(Sxx / Sxx, 1)).conditions == (Sxx > 0,)


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (Eq(1, 2), [Sxx < 0]),
        (Eq(a, 1), [Eq(a, 1), Eq(a, 2)]),
        (Eq(sqrt(-1 - Sxx) ** 2, -1 - Sxx), []),
        (Eq(1 / total(e), 1 / total(e)), []),
        (Eq(slope, 7), [Eq(Sxx, 0)]),
        (Eq(x[i], 0), [Ne(i, i)]),
    ],
)
def test_conditions_that_no_data_meet_prove_nothing(claim, given):
    assert status(claim, given=given) == "undecided"


def test_substitution_does_not_capture_an_index():
    inner = total(lambda j: x[i] * y[j])
    assert status(Eq(substitute(inner, {i: j}), x[j] * total(y))) == "proved"
    assert status(Eq(substitute(inner, {i: j}), total(x * y))) == "refuted"
    assert Total(j, x[j]) == Total(i, x[i])


def test_nested_sums_may_reuse_an_index():
    nested = Total(i, (x[i] - Total(i, x[i]) / n) * (y[i] - Total(i, y[i]) / n))
    assert status(Eq(nested, Sxy)) == "proved"
    assert status(Eq(nested, -Sxy)) == "refuted"


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        (Eq(r, sqrt(R_squared)), "refuted"),
        (Eq(abs(r), sqrt(R_squared)), "proved"),
        (Eq(sqrt(a**2), a), "refuted"),
        (Eq(sqrt(sigma**2), sigma), "proved"),
        (Eq(sqrt(x_mean**2 / Sxx), x_mean / sqrt(Sxx)), "refuted"),
        (Eq(log(a**2), 2 * log(abs(a))), "proved"),
        (abs(r) <= 1, "proved"),
        (r >= 0, "refuted"),
        (r >= -1, "proved"),
        (r <= -1, "refuted"),
        (RSS > 0, "refuted"),
        (h[i, i] <= 1, "proved"),
        (h[i, j] >= 0, "refuted"),
        (Sxy**2 <= Sxx * Syy, "proved"),
    ],
    ids=str,
)
def test_roots_and_signs(claim, expected):
    assert status(claim) == expected


@pytest.mark.parametrize(
    "claim",
    [Eq(E(RSS), sigma**2), Eq(intercept, y_mean), Eq(Cov(intercept, slope), 0), Eq(n - 2, 2)],
    ids=str,
)
def test_what_holds_only_at_one_n_or_at_a_zero_mean_is_refuted(claim):
    assert status(claim) == "refuted"


def test_a_denominator_in_a_sum_is_opaque_but_never_wrong():
    press = total((e / (1 - h[i, i])) ** 2)
    assert status(Eq(press, total(e**2 / (1 - h[i, i]) ** 2))) == "proved"
    assert status(Eq(press, RSS)) == "refuted"
    assert status(press >= RSS) == "undecided"


def test_free_indices_may_coincide():
    claim = Eq(Cov(e[i], e[j]), -(sigma**2) * h[i, j])
    assert status(claim) == "refuted"
    assert status(claim, given=[Ne(i, j)]) == "proved"
    assert status(Eq(Cov(y[i], y[1]), 0)) == "refuted"


def test_particular_rows_must_exist_and_differ():
    assert slr.prove(Eq(Cov(y[3], y[n]), 0)).conditions == (n > 3,)
    assert status(Eq(Cov(y0, y_mean), 0)) == "proved"
    assert status(Eq(Cov(y[n], y_mean), 0)) == "refuted"


def test_a_hypothesis_about_one_row_says_nothing_of_the_others():
    assert status(Eq(total(x**2), total(x)), given=[Eq(x**2, x)]) == "proved"
    assert status(Eq(total(x**2), total(x)), given=[Eq(x[i] ** 2, x[i])]) == "refuted"
    assert status(Eq(x0**2, x0), given=[Eq(x**2, x)]) == "refuted"


def test_a_hypothesis_about_a_sum_is_used_and_reported():
    verdict = slr.prove(Eq(E(total(c * y)), beta1 * total(c * x)), given=[Eq(total(c), 0)])
    assert verdict.conditions == (Eq(total(c), 0),)


def test_what_was_observed_does_not_change_an_expectation():
    assert status(Eq(E(y_mean), 0), given=[Eq(y_mean, 0)]) == "undecided"
    assert status(Eq(E(sqrt(epsilon[i]) ** 2), 0)) == "undecided"
    assert status(Eq(E(y_mean / y_mean), 1)) != "proved"


def test_population_moments_are_not_products():
    X, Y = Variate("X"), Variate("Y")
    assert status(Eq(E(X * Y), E(X) * E(Y))) == "refuted"
    assert status(Eq(E(X * Y), E(X) * E(Y) + Cov(X, Y))) == "proved"


def test_a_derivative_cannot_see_through_the_model():
    with pytest.raises(InputError, match="expectation"):
        Partial(E(y_mean), beta0)


def test_only_the_kernel_makes_theorems():
    theorem = kernel.prove(Eq(Sxx, Sxx), Setting())
    with pytest.raises(TypeError, match="only the kernel"):
        dataclasses.replace(theorem, statement=Eq(1, 2), seal=None)


def test_a_chain_must_join_up_and_point_one_way():
    up, down, other = (kernel.prove(claim, Setting()) for claim in (Sxx - 1 <= Sxx, Sxx >= 0, Eq(n, n)))
    for links in ([up, down], [up, other], [other, kernel.prove(Eq(n, n), Setting(errors="normal"))]):
        with pytest.raises(kernel.Undecided):
            kernel.chain(links)


def test_a_citation_is_inherited():
    v = constant("v", positive=True)
    claim = log(v) <= v - 1
    assert status(claim) == "undecided"
    assert slr.prove(claim, using=[kernel.log_bound(v, Setting())]).cited == (kernel.Fact.LOG_BOUND,)


def nested(depth):
    value = a
    for _ in range(depth):
        value = 1 / (1 + value)
    return value


@pytest.mark.parametrize(
    "build",
    [
        lambda: x_mean ** (sympy.Integer(10) ** 10),
        lambda: nested(3000),
        lambda: (RSS + Sxy + x_mean + a + sigma) ** 60,
        lambda: sum(constant(f"c_{k}") for k in range(300)),
        lambda: E(RSS**40),
    ],
)
def test_an_expression_past_a_limit_is_undecided(build):
    value = build()
    assert slr.derive(value, normal).status == "undecided"
    assert status(Eq(value, value + 0), normal) == "undecided"
