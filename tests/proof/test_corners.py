"""Claims at the edges of matrices, limits and groups, where a rule that is right elsewhere would be wrong."""

import pytest

import slr_sym as slr
from slr_sym import matrix as m
from slr_sym.errors import InputError
from slr_sym.kernel import Undecided, laws
from slr_sym.symbols import *  # noqa: F403

# ruff: noqa: F405
LOSS = (m.y - m.X @ m.beta).T @ (m.y - m.X @ m.beta)
SCORE = m.gradient(LOSS, m.beta)
count, u = constant("m"), m.matrix("u", m.n)


@pytest.mark.parametrize(
    ("moment", "right", "wrong", "model"),
    [
        (Var(SCORE), 4 * sigma**2 * m.X.T @ m.X, 0, None),
        (E(m.gradient(SCORE, m.beta)), 2 * m.X.T @ m.X, 0, None),
        (E(m.gradient(m.y.T @ m.X @ m.beta, m.beta)), m.X.T @ m.X @ m.beta, 2 * m.X.T @ m.X @ m.beta, None),
        (E(m.gradient(m.y.T @ u, u)), u, 2 * u, m.Model(u)),
    ],
)
def test_a_gradient_inside_a_moment_leaves_the_responses_as_they_are(moment, right, wrong, model):
    assert slr.prove(Eq(moment, right), model)
    assert not slr.prove(Eq(moment, wrong), model)


def _random(*mean, **errors):
    return Model(*mean, predictors="random", **errors)


@pytest.mark.parametrize(
    ("claim", "model", "given"),
    [
        (Eq(plim(count / n), 0), None, [Eq(2 * count, n)]),
        (Eq(2 * plim(count / n), 1), None, [Eq(2 * count, n)]),
        (Eq(plim(count / n), 0), None, [count >= n / 2]),
        (Eq(plim(x_mean), 1 / n), None, [Eq(E(x), 1 / n)]),
        (Eq(plim(mean(epsilon)), 0), _random(variance=sigma**2 * n**2), []),
        (Eq(plim(mean(epsilon)), 0), _random(variance=sigma**2 * i**3), []),
        (Eq(plim(y_mean), beta0 + n * beta1 * E(x)), _random(beta0 + beta1 * x * n), []),
        (Eq(Var(y), sigma**2), _random(beta0 + beta1 * (x - x_mean)), []),
        (Eq(plim(slope), beta1), _random(beta0 + beta1 * (x - x_mean)), []),
        (Eq(E(total(epsilon**2)), n * sigma**2 * i), endogenous.assuming(variance=sigma**2 * i), []),
    ],
)
def test_rows_that_are_not_draws_from_one_population_are_not_taken_for_them(claim, model, given):
    assert slr.prove(claim, model, given=given).status == "undecided"


def test_a_bound_on_n_alone_does_not_stand_in_the_way_of_a_limit():
    assert slr.prove(Eq(plim(slope), beta1), random_x, given=[n > 2])


@pytest.mark.parametrize("event", [x_mean > 0, n > 5])
def test_an_indicator_of_the_sample_is_not_its_own_limit(event):
    assert not slr.prove(Eq(plim(indicator(event)), indicator(event)))


@pytest.mark.parametrize(
    "vanishing", [indicator(Eq(mean(epsilon), 0)), (1 / n) / (abs(mean(epsilon)) + 1 / n)]
)
def test_a_limit_is_not_read_from_a_sample_whose_mean_is_exactly_right(vanishing):
    assert slr.prove(Eq(plim(vanishing), 0)).status == "undecided"


def test_no_exact_law_is_given_where_the_errors_may_follow_the_predictors():
    assert slr.derive(slope, endogenous.assuming(errors="normal")).status == "undecided"


def test_a_law_under_random_predictors_says_that_it_is_conditional():
    assert "conditional on the predictors" in " ".join(
        str(slr.derive(y_mean, _random(errors="normal", variance=w))).split()
    )


def test_the_kernel_gives_no_normal_law_over_random_predictors():
    model = _random(errors="normal")
    centre, spread = beta0 + beta1 * E(x), (sigma**2 + beta1**2 * Var(x)) / n
    premises = [slr.prove(Eq(E(y_mean), centre), model), slr.prove(Eq(Var(y_mean), spread), model)]
    assert all(premises)
    with pytest.raises(Undecided):
        laws.normal(*(each.theorem for each in premises))


def test_what_a_verdict_over_random_predictors_takes_for_granted_is_said():
    assert "counting z among the predictors" in str(slr.prove(Eq(E(slope, given=[x, z]), beta1), random_x))
    assert "counting" not in str(slr.prove(Eq(E(slope, given=x), beta1), random_x))
    assert "Sxx > 0, with probability one" in str(slr.prove(Eq(E(slope), beta1), random_x))
    derived = slr.derive(Var(slope), random_x)
    assert "Sxx > 0, with probability one" in str(derived)
    assert not any("fixed" in each for each in derived.assumptions)


@pytest.mark.parametrize("claim", [m.p >= 1, m.p * u.T @ u >= 0])
def test_p_is_a_number_of_columns_even_without_x(claim):
    assert slr.prove(claim, m.ordinary).status != "refuted"


@pytest.mark.parametrize(
    ("claim", "given"),
    [(r"\operatorname{tr}(H) \le n/2", r"h_{ii} \le 1/2"), (r"a^T \mathbf{1} > 0", "a_i > 0")],
)
def test_beside_matrices_a_hypothesis_on_a_row_may_be_about_every_row(claim, given):
    assert slr.prove(claim, given=[given]).status != "refuted"


def test_a_claim_that_fails_with_the_hypothesis_in_every_row_is_still_refuted():
    assert slr.prove(r"a^T \mathbf{1} < 0", given=["a_i > -3"]).status == "refuted"


def test_a_partitioned_design_is_said_to_be():
    assert "reading X as [X₁, X₂]" in str(slr.prove("H X_1 = X_1"))


@pytest.mark.parametrize(
    "claim",
    [
        r"\sum_{j=1}^c \sum_{i=1}^{n_j} y_{ij} y_{ji} = \sum_{j=1}^c \sum_{i=1}^{n_j} y_{ij}^2",
        r"\sum_{j=1}^c n_j = \sum_{j=1}^m n_j",
    ],
)
def test_two_layouts_of_groups_are_not_taken_for_one(claim):
    assert slr.prove(claim).status == "undecided"


def test_a_spread_with_sigma_to_the_fourth_is_a_variance():
    assert slr.derive(r"\sigma \bar\epsilon \sim N(0, \sigma^4/n)").status == "cited"


@pytest.mark.parametrize(
    "formula",
    [
        total(m.entry(m.beta_hat, i) ** 3),
        total(m.entry(m.inverse(m.X.T @ m.X), i, i)),
        m.entry(m.y, i) * m.entry(m.beta_hat, i),
        m.entry(m.beta_hat, i) * m.entry(m.y, i),
    ],
)
def test_a_coefficient_is_not_compiled_as_if_it_were_a_row(formula):
    with pytest.raises(InputError, match="one index counts both"):
        slr.lambdify(formula)


def test_what_has_no_meaning_is_refused_by_name():
    with pytest.raises(InputError, match="one of its entries"):
        SE(m.beta_hat)
    with pytest.raises(InputError, match="not a column"):
        group_mean(x * y)
    with pytest.raises(InputError, match="not a column"):
        group_mean(y, by=x**2)


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (Eq(E(mean(epsilon)), mu), [Eq(E(epsilon[i]), mu), i <= count]),
        (Eq(Var(y_mean), (sigma**2 + (n - 1) * mu) / n), [Eq(Cov(epsilon[i], epsilon[j]), mu), Eq(j, 1)]),
        (
            Eq(Var(y_mean), (sigma**2 + (n - 1) * mu) / n),
            [Eq(Cov(epsilon[i], epsilon[j]), mu), Eq(x[i], x[j])],
        ),
    ],
)
def test_what_is_said_of_the_errors_in_some_rows_is_not_used_for_all(claim, given):
    assert slr.prove(claim, given=given[:1])
    assert slr.prove(claim, given=given).status == "undecided"


def test_a_limit_in_a_hypothesis_keeps_its_condition():
    assert "m ∈ {0, …, n}" in str(slr.prove(Eq(total(x), count), given=[Eq(x, indicator(i <= count))]))


def test_a_counterexample_keeps_to_the_correlations_that_errors_can_have():
    rho, model = constant("rho"), Model(errors="ar1")
    assert slr.prove(rho**2 <= 1, model).status != "refuted"
    assert slr.prove(rho >= 0, model).status == "refuted"


@pytest.mark.parametrize(
    "subject", [Avar(abs(slope)), Var(sqrt(slope**2)), Var(indicator(slope > 0) / slope)]
)
def test_the_delta_method_leaves_a_kink_undecided(subject):
    assert slr.derive(subject).status == "undecided"


@pytest.mark.parametrize(
    ("claim", "supposed", "condition"),
    [
        (r"\bar x = 0", "x_i = 0", "y_i > 0"),
        (r"Var(\bar y) = \tau^2/n", r"Var(\epsilon_i) = \tau^2", "x_i = 1"),
        (r"Var(\bar y) = \sigma^2/n + (n-1)\rho/n", r"Cov(\epsilon_i, \epsilon_j) = \rho", "x_i = x_j"),
    ],
)
def test_a_hypothesis_with_an_if_is_not_two_hypotheses(claim, supposed, condition):
    assert slr.prove(claim, given=[supposed])
    assert slr.prove(claim, given=[rf"{supposed} \text{{ if }} {condition}"]).status == "undecided"


def test_a_model_in_matrix_form_has_fixed_predictors_only():
    assert m.ordinary.assuming(predictors="fixed").setting == m.ordinary.setting
    with pytest.raises(InputError, match="X is fixed"):
        m.ordinary.assuming(predictors="endogenous")
