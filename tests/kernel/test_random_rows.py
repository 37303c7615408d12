"""The kernel's rules for random rows, held against small populations."""

import random
from dataclasses import replace
from itertools import islice

import pytest

from slr_sym import kernel
from slr_sym.kernel import Fact, Undecided, delta_method, random_rows
from slr_sym.language.nodes import Relation, term
from slr_sym.language.sampling import Draw
from slr_sym.language.setting import Assumption
from slr_sym.oracle.population_search import population_examples
from slr_sym.proof.population_form import PopulationForm
from slr_sym.symbols import *  # noqa: F403

# ruff: noqa: F405
X, Y, Z, U = map(Draw, (x, y, z, epsilon))
SETTINGS = [
    endogenous.setting,
    random_x.setting,
    Model(beta0 + beta1 * x + beta2 * z, predictors="endogenous").setting,
    Model(variance=sigma**2 * (1 + x**2), predictors="random").setting,
    Model(error_mean=constant("a"), predictors="random").setting,
]
HYPOTHESES = [
    [],
    [Eq(Cov(X, U), 0)],
    [Eq(Cov(Z, U), 0), Eq(Cov(X, Z), 1)],
    [Eq(E(U, given=Z), 0)],
    [Eq(E(X), 0)],
    [Relation(z[i] ** 2, "=", z[i], every=True)],
]


def a_sum(rng):
    first, second = rng.choice([x, z, y, epsilon, x + z]), rng.choice([x, z, y])
    return rng.choice(
        [total(first), total(first * second), centred_sum(first, second), n, n - 2, total(x**2)]
    )


def an_estimator(rng):
    ratio = a_sum(rng) / a_sum(rng)
    other = rng.choice([term(1), slope, y_mean, a_sum(rng) / n, sqrt(Sxx / n), 1 / n])
    return rng.choice([ratio, ratio + other, ratio * other, other - 2 * ratio])


def of_a_draw(rng):
    value = rng.choice([X, Y, U, X * U, Y * Z, X + Z])
    known = rng.choice([[X], [Z], [X, Z], [Y]])
    inner = rng.choice([E(value, given=known), Var(value, given=known), Cov(value, Y, given=known)])
    return rng.choice([inner, E(inner), E(inner * rng.choice([X, Z])), E(inner, given=Z), Var(value)])


def of_a_sample(rng):
    value = rng.choice([y_mean, x_mean, Sxy, y[i], x[i] * y_mean, total(x * epsilon)])
    return rng.choice([E(value), Var(value), Cov(value, y_mean), E(value, given=x), Var(E(value, given=x))])


SUBJECTS = {
    "plim": lambda rng: plim(an_estimator(rng)),
    "Avar": lambda rng: Avar(an_estimator(rng)),
    "draw": of_a_draw,
    "sample": of_a_sample,
}


def compared(kind, seed):
    """How many claims about one random subject were proved, each of which some populations then bore out."""
    rng = random.Random(seed)
    subject, setting = SUBJECTS[kind](rng), rng.choice(SETTINGS)
    given = rng.choice(HYPOTHESES) if setting.predictors == "endogenous" else []
    candidates = [term(0), beta1, SUBJECTS[kind](rng)]
    # Its value under each model, so that most are true somewhere and false here.
    for other, facts in ((setting, given), (rng.choice(SETTINGS), []), (setting, rng.choice(HYPOTHESES))):
        try:
            candidates.append(PopulationForm(subject, other, facts).of(subject))
        except Undecided:
            continue
    proved = 0
    for value in dict.fromkeys(candidates):
        try:
            random_rows.prove_sampled(claim := Eq(subject, value), setting, given)
        except Undecided:
            continue
        found = list(islice(population_examples(claim, setting, given, tries=4, seed=seed), 2))
        assert all(example.holds for example in found), (claim, setting, given)
        proved += bool(found)
    return proved


@pytest.mark.parametrize("kind", SUBJECTS)
def test_what_is_proved_holds_in_small_populations(kind):
    assert sum(compared(kind, seed) for seed in range(12)) >= 5


@pytest.mark.parametrize(
    "claim",
    [
        Eq(plim(Sxx), Var(X)),
        Eq(plim(x_mean / n), E(X)),
        Eq(plim(n * (slope - beta1) ** 2), 0),
        Eq(plim(sqrt(n) * (x_mean - E(X))), 0),
        Eq(plim(y[1]), E(Y)),
        Eq(plim(x[i] - x_mean), 0),
        Eq(plim(mean(y / x)), E(Y) / E(X)),
        Eq(Avar(x_mean + 1 / sqrt(n)), Var(X)),
        Eq(Avar(x_mean / sqrt(n)), Var(X)),
        Eq(E(1 / Sxx), 1 / E(Sxx)),
        Eq(E(x[i] * x[j]), E(X) ** 2),
        Eq(Var(slope), sigma**2 / Sxx),
        Eq(E(y, given=z), beta0 + beta1 * x[i]),
        Eq(E(epsilon, given=y), 0),
        Eq(E(U, given=Y), 0),
    ],
    ids=str,
)
def test_a_trap_is_not_proved(claim):
    with pytest.raises(Undecided):
        random_rows.prove_sampled(claim, random_x.setting)


def test_the_kernel_for_fixed_predictors_refuses_random_ones():
    with pytest.raises(Undecided, match="random"):
        kernel.prove(Eq(Var(slope), sigma**2 / Sxx), random_x.setting)


def test_a_theorem_for_fixed_predictors_is_only_conditional_on_all_of_them():
    fixed = kernel.prove(Eq(Var(slope), sigma**2 / Sxx), ordinary.setting)
    given_x = Eq(Var(slope, given=x), sigma**2 / Sxx)
    assert (
        Assumption.EXOGENOUS in random_rows.given_predictors(fixed, given_x, random_x.setting, ()).assumptions
    )
    for claim, setting in (
        (fixed.statement, random_x.setting),
        (Eq(Var(slope, given=z), sigma**2 / Sxx), random_x.setting),
        (Eq(Var(slope, given=[x, y]), sigma**2 / Sxx), random_x.setting),
        (given_x, endogenous.setting),
    ):
        with pytest.raises(Undecided):
            random_rows.given_predictors(fixed, claim, setting, ())


def test_a_limit_cites_its_theorems_and_needs_independent_rows():
    theorem = random_rows.prove_sampled(Eq(plim(x_mean), E(X)), endogenous.setting)
    assert theorem.cited == {Fact.LARGE_NUMBERS, Fact.CONTINUOUS_MAPPING}
    assert theorem.assumptions == {Assumption.SAMPLING, Assumption.FINITE}
    with pytest.raises(Undecided, match="correlated"):
        random_rows.prove_sampled(Eq(plim(y_mean), E(Y)), replace(random_x.setting, covariance=constant("c")))


def test_a_limiting_law_needs_the_limit_and_the_variance_of_one_estimator():
    centre, spread, other = (
        random_rows.prove_sampled(claim, endogenous.setting)
        for claim in (Eq(plim(x_mean), E(X)), Eq(Avar(x_mean), Var(X)), Eq(Avar(y_mean), Var(Y)))
    )
    assert str(random_rows.limiting_law(centre, spread).statement) == "√n (x̄ - E[x]) →ᵈ N(0, Var(x))"
    with pytest.raises(Undecided):
        random_rows.limiting_law(centre, other)


def test_the_delta_method_takes_only_the_variance_of_the_tangent():
    wrong = kernel.prove(Eq(Var(slope), sigma**2 / Sxx), ordinary.setting)
    with pytest.raises(Undecided):
        delta_method.approximate_variance(1 / slope, wrong)
