"""Steps found for estimators that the course does not have."""

import pytest

import slr_sym as slr
from slr_sym import oracle
from slr_sym.errors import InputError
from slr_sym.symbols import *  # noqa: F403

# ruff: noqa: F405
c, penalty = constant("c"), constant("lambda", positive=True)
instrumental = total((z - mean(z)) * y) / total((z - mean(z)) * x)
pairwise = total(lambda i: total(lambda j: (x[i] - x[j]) * (y[i] - y[j]))) / (2 * n * Sxx)


@pytest.mark.parametrize(
    ("moment", "printed"),
    [
        (E(instrumental), "β₁"),
        (Var(instrumental), "σ² Szz/Sxz²"),
        (Cov(instrumental, slope), "σ²/Sxx"),
        (E(mean(y / x)), "β₁ + β₀/n · Σᵢ 1/xᵢ"),
        (Var(mean(y / x)), "σ²/n² · Σᵢ 1/xᵢ²"),
        (bias(c * slope, beta1), "β₁ (c - 1)"),
        (mse(c * slope, beta1), "c² σ²/Sxx + β₁² (c - 1)²"),
        (Var(intercept + slope * x0), "σ² (1/n + (x₀ - x̄)²/Sxx)"),
        (Var(intercept + slope * c), "σ² (1/n + (c - x̄)²/Sxx)"),
        (Var((y[2] - y[1]) / (x[2] - x[1])), "2 σ²/(x₂ - x₁)²"),
        (Var((y[1] - y_mean) / (x[1] - x_mean)), "(n - 1) σ²/(n (x₁ - x̄)²)"),
        (E((slope + y_mean / x_mean) / 2), "β₁ + β₀/(2 x̄)"),
        (Var(pairwise), "σ²/Sxx"),
        (E(mean((y - y_mean) / (x - x_mean))), "β₁"),
        (Var(mean((y - y_mean) / (x - x_mean))), "σ²/n³ · (n Σᵢ 1/(xᵢ - x̄)² - (Σᵢ 1/(xᵢ - x̄))²)"),
        (Var(y_mean - x_mean * Sxy / (Sxx + penalty)), "σ² (1/n + x̄² Sxx/(Sxx + λ)²)"),
        (Var(total(w * x * y) / total(w * x**2)), "(σ² Σᵢ wᵢ² xᵢ²)/(Σᵢ wᵢ xᵢ²)²"),
        (Var(e[i]), "σ² (1 - hᵢᵢ)"),
        (Cov(e[i], e[j]), "σ² (δᵢⱼ - hᵢⱼ)"),
        (E(TSS), "β₁² Sxx + (n - 1) σ²"),
        (E(RSE**2), "σ²"),
        (E(total(epsilon * e)), "(n - 2) σ²"),
        (SE(slope), "σ/√Sxx"),
    ],
    ids=str,
)
def test_the_answer_is_in_textbook_form_and_holds_on_data(moment, printed):
    derivation = slr.derive(moment)
    assert str(derivation.result) == printed
    assert len(derivation.steps) >= 2
    assert next(oracle.examples(derivation.statement, ordinary.setting)).holds


@pytest.mark.parametrize(
    ("moment", "reason"),
    [
        (E(R_squared), "TSS is random"),
        (Var(RSS), "independent or normal"),
        (E(abs(slope)), "not a polynomial"),
    ],
)
def test_what_is_out_of_reach_is_undecided_with_the_reason(moment, reason):
    derivation = slr.derive(moment)
    assert (derivation.status, derivation.result) == ("undecided", None)
    assert reason in derivation.reason
    assert reason in str(derivation)


def test_a_model_with_no_intercept_gets_its_own_formulas():
    model = Model(beta1 * x)
    assert str(model.slope.definition) == "(Σᵢ xᵢ yᵢ)/(Σᵢ xᵢ²)"
    assert str(slr.derive(Var(model.slope), model).result) == "σ²/(Σᵢ xᵢ²)"
    assert str(slr.derive(E(model.rss), model).result) == "(n - 1) σ²"


@pytest.mark.parametrize(
    "model",
    [
        Model(constant("theta") * x**2),
        Model(constant("alpha") + constant("gamma") / x),
        Model(beta1 * x, weights=1 / x**2),
        Model(beta0 + beta1 * (x - x_mean)),
        Model(beta1 * x + beta2 * z),
        Model(beta0 + beta1 * x + beta2 * x**2),
        Model(beta0 + beta1 * log(w)),
        Model(weights=1 / w),
    ],
    ids=str,
)
def test_a_model_of_a_few_lines_yields_estimates_and_moments(model):
    derivation = slr.derive(model)
    assert derivation.status == "proved", derivation.reason
    statements = [result.statement for result in derivation.results]
    for parameter, estimate in model.estimates.items():
        assert Eq(E(estimate), parameter) in statements
    assert next(oracle.examples(derivation.statement, model.setting)).holds


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: Model(beta0 + beta1**2 * x), "not linear"),
        (lambda: Model(beta0 * x + beta1 * x).slope, "cannot tell the parameters"),
        (lambda: Model(beta0 + beta1 * y).slope, "fixed columns"),
        (lambda: Model(x), "parameters"),
        (lambda: origin.intercept, "not a parameter"),
        (lambda: slr.derive("slope-varience"), "did you mean slope-variance"),
        (lambda: slr.derive("No such result 9"), "no result or topic"),
        (lambda: slr.derive("bias"), "is a topic"),
        (lambda: slr.prove(Sxx == Sxy), "write Eq"),
        (lambda: x[0], "not a row"),
    ],
)
def test_bad_input_names_its_cause(build, cause):
    with pytest.raises(InputError, match=cause):
        build()


def test_a_free_row_may_be_a_numbered_one():
    assert slr.prove(Eq(slr.derive(Var(y[i] - y[1])).result, 2 * sigma**2 * (1 - Delta(i, 1))))
