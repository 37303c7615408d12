"""Steps for partial sums, groups, a stated x, correlated errors and inequalities between sums."""

import pytest

import slr_sym as slr
from slr_sym.errors import InputError
from slr_sym.symbols import RSE, E, Model, constant, i, j, normal, sigma, x

BINARY, NUMBERED, POSITIVE = [r"x_i \in \{0, 1\}"], ["x_i = i"], ["x_i > 0"]
EQUAL = [r"Cov(\epsilon_i, \epsilon_j) = \rho\sigma^2", r"i \ne j"]
WALD = r"\frac{\sum_{i=1}^m y_i - \sum_{i=m+1}^n y_i}{\sum_{i=1}^m x_i - \sum_{i=m+1}^n x_i}"


def assert_fit_to_show(found):
    assert found.status == "proved"
    assert 1 < len(found.steps) <= 16
    assert "a long step" not in found.text()


@pytest.mark.parametrize(
    ("subject", "given", "answer"),
    [
        (f"Var({WALD})", [], "n σ²/(Σ_{i≤m} xᵢ - Σ_{i>m} xᵢ)²"),
        (r"Cov(\sum_{i=1}^k y_i, \bar y)", [], "k σ²/n"),
        (r"Var(\sum_{i \in A} y_i - \sum_{i \notin A} y_i)", [], "n σ²"),
        (r"E[\sum_{j=1}^c \sum_{i=1}^{n_j} (Y_{ij} - \bar Y_j)^2]", [], "σ² (n - c)"),
        (r"\sum_{i=1}^n i^2", [], "n (n + 1) (2 n + 1)/6"),
        (r"Var(\hat\beta_1)", NUMBERED, "12 σ²/(n (n² - 1))"),
        (r"Var(\hat\beta_0)", NUMBERED, "2 σ² (2 n + 1)/(n (n - 1))"),
        (r"Var(\hat\beta_1)", BINARY, "σ² (1/n₀ + 1/n₁)"),
        (r"\hat\beta_1", BINARY, "ȳ₁ - ȳ₀"),
        (r"E(s^2)", EQUAL, "σ² (1 - ρ)"),
        (r"Var(\bar y)", EQUAL, "σ² (ρ + (1 - ρ)/n)"),
        (r"Var(\hat\beta_1)", [r"Cov(\epsilon_i, \epsilon_j) = \sigma_{ij}"], "Σᵢ Σⱼ kᵢ kⱼ σᵢⱼ"),
        (
            r"Var(\hat\beta_1)",
            [r"Cov(\epsilon_i, \epsilon_j) = \sigma^2 \rho^{|i-j|}"],
            "σ²/Sxx + σ² Σᵢ Σ_{j≠i} kᵢ kⱼ ρ^(|i - j|)",
        ),
    ],
)
def test_the_answer_is_the_textbooks(subject, given, answer):
    found = slr.derive(subject, given=given)
    assert str(found.result) == answer
    assert_fit_to_show(found)


@pytest.mark.parametrize(
    ("claim", "given", "reason"),
    [
        (r"(\sum a_i b_i)^2 \le \sum a_i^2 \sum b_i^2", [], "a product of sums is a double sum"),
        (r"\bar x \ge \frac{n}{\sum 1/x_i}", POSITIVE, "no term is negative"),
        (
            r"\sum_j\sum_i (y_{ij} - \bar y)^2"
            r" = \sum_j\sum_i (y_{ij} - \bar y_j)^2 + \sum_j n_j (\bar y_j - \bar y)^2",
            [],
            "one group at a time",
        ),
        (r"\sum_j\sum_i x_j y_{ij} = \sum_j n_j x_j \bar y_j", [], "group by group"),
        (r"\hat\beta_0 = \bar y_0", BINARY, "sum over each group"),
    ],
)
def test_a_claim_gets_its_usual_proof(claim, given, reason):
    found = slr.derive(claim, given=given)
    assert found.status == "proved"
    assert reason in found.text()


def test_the_mean_of_s_is_cited_and_needs_normal_errors():
    found = slr.derive(E(RSE), normal)
    assert found.status == "cited"
    assert str(found.statement) == "E[RSE] = σ/√(n - 2) · √2 Γ((n - 1)/2)/Γ((n - 2)/2)"
    assert slr.derive(E(RSE)).status == "undecided"


def test_ar1_is_short_for_its_covariance():
    rho = constant("rho")
    assert Model(errors="ar1").setting == Model(covariance=sigma**2 * rho ** abs(i - j)).setting
    with pytest.raises(InputError, match="one variance"):
        Model(errors="ar1", variance=sigma**2 * x)
