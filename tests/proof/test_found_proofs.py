"""Textbook exercises: each gets its answer in few and short lines, which quote what is known."""

from functools import partial

import pytest
from rich.cells import cell_len

import slr_sym as slr
from slr_sym import oracle
from slr_sym.course.index import LIBRARY
from slr_sym.errors import InputError
from slr_sym.proof import Derivation
from slr_sym.proof.finding.library import Known, Library
from slr_sym.symbols import *  # noqa: F403

# ruff: noqa: F405
a, b, c = map(constant, "abc")
through_origin = total(x * y) / total(x**2)
instrumental = total((z - mean(z)) * y) / total((z - mean(z)) * x)
endpoints = (y[n] - y[1]) / (x[n] - x[1])


def fit_to_show(derivation, most_steps=12):
    text = derivation.text()
    assert derivation, text
    assert 0 < len(derivation.steps) <= most_steps, text
    assert max(map(cell_len, text.splitlines())) <= 80, text
    assert "a long step" not in text
    assert all(step.reason for step in derivation.steps), text
    return text


@pytest.mark.parametrize(
    ("question", "answer", "most_steps"),
    [
        (r"E\{b_0\}", "β₀", 8),
        (r"\sigma^2\{b_0\}", "σ² (1/n + x̄²/Sxx)", 5),
        (r"\sigma\{\bar Y, b_1\}", "0", 6),
        (r"E\{MSR\}", "σ² + β₁² Sxx", 4),
        (r"\operatorname{Var}(b_0 + b_1 X_h)", "σ² (1/n + (x₀ - x̄)²/Sxx)", 3),
        (r"E[(\hat\beta_1-\beta_1)\bar u]", "0", 6),
        (r"\operatorname{Corr}(\hat\beta_0,\hat\beta_1)", "-x̄/√(Sxx/n + x̄²)", 4),
        (r"Var(\hat\beta_1) \text{ where } Var(u_i)=\sigma^2 x_i", "σ²/Sxx² · Σᵢ (xᵢ - x̄)² xᵢ", 5),
        (Var(through_origin), "σ²/(Σᵢ xᵢ²)", 3),
        (E(through_origin), "β₁ + (β₀ Σᵢ xᵢ)/(Σᵢ xᵢ²)", 4),
        (Cov(e[i], intercept), "0", 8),
        (Cov(e[i], e[j]), "σ² (δᵢⱼ - hᵢⱼ)", 6),
        (Var(e[1]), "σ² (1 - h₁,₁)", 7),
        (Cov(fitted[i], fitted[j]), "σ² hᵢⱼ", 4),
        (r"\operatorname{Corr}(e_i, y_i)", "√(1 - hᵢᵢ)", 7),
        (Cov(y[i], fitted[i]), "σ² hᵢᵢ", 3),
        (total(Var(fitted)), "2 σ²", 5),
        (total(h[i, i]), "2", 4),
        (E(RSS), "(n - 2) σ²", 4),
        (Var(y0 - intercept - slope * x0), "σ² (1 + 1/n + (x₀ - x̄)²/Sxx)", 5),
        (E(total((x - x_mean) ** 2 * e**2) / Sxx**2), "σ²/Sxx² · Σᵢ (1 - hᵢᵢ) (xᵢ - x̄)²", 5),
        (Cov(intercept + slope * a, intercept + slope * b), "σ² (1/n + (a - x̄) (b - x̄)/Sxx)", 3),
        (E(intercept * slope), "β₀ β₁ - σ² x̄/Sxx", 2),
        (Var(y[i] - y_mean), "σ² (1 - 1/n)", 4),
    ],
    ids=lambda value: ascii(str(value)),
)
def test_an_expression_is_worked_out(question, answer, most_steps):
    derivation = slr.derive(question)
    fit_to_show(derivation, most_steps)
    assert str(derivation.result) == answer
    assert next(oracle.examples(derivation.statement, derivation.main.setting)).holds


@pytest.mark.parametrize(
    ("question", "model", "given", "answer", "says"),
    [
        (Var(s_squared), normal, [], "2 σ⁴/(n - 2)", "RSS/σ² ∼ χ²(n - 2)"),
        (Cov(slope, s_squared), normal, [], "0", "RSS is independent of"),
        (E(intercept), ordinary, [Eq(E(epsilon), a)], "β₀ + a", "Σᵢ kᵢ = 0"),
        (E(intercept), two_predictors, [], "β₀ + β₂ (z̄ - x̄ Sxz/Sxx)", "Bias(β̂₁) = β₂ Sxz/Sxx"),
        (Var(intercept), ordinary, [Eq(x_mean, 0)], "σ²/n", "since x̄ = 0"),
        (
            bias(slope, beta1),
            Model(beta0 + beta1 * x + beta2 * x**2),
            [],
            "β₂/Sxx · Σᵢ (xᵢ - x̄) xᵢ²",
            "kᵢ = (xᵢ - x̄)/Sxx",
        ),
    ],
    ids=range(6),
)
def test_the_model_and_the_hypotheses_decide_what_is_quoted(question, model, given, answer, says):
    derivation = slr.derive(question, model, given=given)
    assert says in fit_to_show(derivation)
    assert str(derivation.result) == answer


@pytest.mark.parametrize(
    ("claim", "says"),
    [
        (r"R^2 = r^2", "R² = ESS/TSS"),
        (r"r^2 = R^2", "R² = ESS/TSS"),
        (r"\sum \hat Y_i e_i = 0", "Σᵢ xᵢ eᵢ = 0"),
        (r"SSR = b_1^2 \sum (X_i-\bar X)^2", "ŷᵢ - ȳ = β̂₁ (xᵢ - x̄)"),
        (r"RSS = SYY - \frac{SXY^2}{SXX}", "β̂₁ = Sxy/Sxx"),
        (r"\hat\beta_1 = \frac{\sum_{i<j}(x_i-x_j)(y_i-y_j)}{\sum_{i<j}(x_i-x_j)^2}", "2 n Sxy"),
        (r"\sum y_i e_i = \sum e_i^2", "yᵢ = ŷᵢ + eᵢ"),
        (r"\sum_j h_{ij} x_j = x_i", "sum term by term"),
        (r"\hat\beta_1 = r \sqrt{S_{yy}/S_{xx}}", "definition of r"),
        (r"\frac{1}{\sum x_i^2} \le \frac{n}{(\sum x_i)^2}", "(Σᵢ xᵢ)² ≤ n Σᵢ xᵢ²"),
        (r"|r| \le 1", "take square roots"),
        (r"h_{ii} \le 1", "Σⱼ (δᵢⱼ - hᵢⱼ)² = 1 - hᵢᵢ"),
        (r"\sum (y_i - c)^2 \ge \sum (y_i - \bar y)^2", "n (c - ȳ)²"),
        (r"h_{ii} \le 1", "a sum of squares is not negative"),
        (r"\sum_{i<j} (x_i - x_j)^2 = n S_{xx}", "Σ_{i<j} (xᵢ - xⱼ)²"),
        (r"\sum_{j \ne i} (x_j - \bar x) = \bar x - x_i", "Σ_{j≠i} (xⱼ - x̄)"),
        (r"\sum y_i \hat y_i = \sum \hat y_i^2", "yᵢ = ŷᵢ + eᵢ"),
        (r"\sum e_i \epsilon_i = RSS", "by the model"),
        (r"RSS + \sum \hat y_i^2 = \sum y_i^2", "Σᵢ ŷᵢ eᵢ = 0"),
        (r"\sum (y_i - c)^2 = S_{yy} + n (c - \bar y)^2", "yᵢ - c = (yᵢ - ȳ) - (c - ȳ)"),
        (
            Eq(total(epsilon**2), RSS + n * mean(epsilon) ** 2 + (slope - beta1) ** 2 * Sxx),
            "cross terms vanish",
        ),
        (Var(through_origin) <= Var(slope), "σ²/(Sxx + n x̄²)"),
        (Var(slope) >= sigma**2 / total(x**2), "a larger divisor"),
        (Var(Sxy / (Sxx + constant("c", positive=True))) <= Var(slope), "≤ σ² Sxx/Sxx²"),
        (Var(instrumental) >= Var(slope), "Cauchy-Schwarz: Sxz² ≤ Szz Sxx"),
        (Var(endpoints) >= Var(slope), "a variance is not negative"),
        (Var(fitted[i]) <= Var(y[i]), "hᵢᵢ ≤ 1"),
        (total((y - beta0 - beta1 * x) ** 2) >= RSS, "a sum of squares is not negative"),
    ],
    ids=lambda value: ascii(str(value)),
)
def test_a_claim_is_shown_from_its_left_side_to_its_right(claim, says):
    derivation = slr.derive(claim)
    assert says in fit_to_show(derivation)
    assert derivation.statement == slr.prove(claim).claim
    assert derivation.statement not in [result.statement for result in derivation.references]


def test_a_gathered_coefficient_starts_with_what_is_added():
    found = slr.derive(Var(y_mean - slope * x_mean + slope * a))
    assert "(a - x̄)² Var(β̂₁)" in fit_to_show(found)


def test_a_recalled_proof_does_not_go_out_and_back():
    assert "r²" not in fit_to_show(slr.derive(Eq(Sxy / Sxx * (Sxy / Syy), R_squared)), 4)


def test_the_terms_of_a_longer_model_are_summed_in_sight():
    found = slr.derive(E(total((x - x_mean) * y) / total((x - x_mean) ** 2)), two_predictors)
    assert "β₂ Σᵢ (xᵢ - x̄) zᵢ" in fit_to_show(found)


def test_the_slope_on_a_dummy_takes_few_steps():
    fit_to_show(slr.derive(r"\hat\beta_1 = \bar y_1 - \bar y_0", given=[r"x_i \in \{0, 1\}"]), 11)


def test_only_a_symmetric_summand_is_printed_over_unordered_pairs():
    def halved(summand):
        return str(total(lambda i: total(lambda j: (1 - Delta(i, j)) * summand(i, j))) / 2)

    assert halved(lambda i, j: (x[i] - x[j]) * (y[i] - y[j])) == "Σ_{i<j} (xᵢ - xⱼ) (yᵢ - yⱼ)"
    assert halved(lambda i, j: x[i] * y[j]) == "(Σᵢ Σ_{j≠i} xᵢ yⱼ)/2"
    assert "i<j" not in halved(lambda i, j: (x[i] - x[j]) ** 3)


def test_a_combination_of_the_estimates_quotes_three_results():
    derivation = slr.derive(Var(intercept + 5 * slope))
    assert str(derivation.steps[0].expression) == "Var(β̂₀) + 25 Var(β̂₁) + 10 Cov(β̂₀, β̂₁)"
    quoted = [str(result.statement.lhs) for result in derivation.references]
    assert quoted == ["Var(β̂₀)", "Var(β̂₁)", "Cov(β̂₀, β̂₁)"]
    assert (len(derivation.steps), str(derivation.result)) == (3, "σ² (1/n + (x̄ - 5)²/Sxx)")


def test_a_result_that_fails_under_the_model_is_not_quoted():
    derivation = slr.derive(Var(intercept + 5 * slope), heteroscedastic)
    assert derivation
    assert not any("constant variance" in each for r in derivation.references for each in r.assumptions)


def test_a_detour_brings_no_condition_on_the_responses():
    assert [str(each) for each in slr.derive(Eq(ESS, slope * Sxy)).conditions] == ["Sxx > 0"]


def test_each_link_of_a_chain_is_shown():
    assert [str(each.statement) for each in slr.derive(r"0 \le R^2 \le 1").conclusions] == [
        "0 ≤ R²",
        "R² ≤ 1",
    ]
    assert str(slr.derive(r"SSR = b_1^2 S_{xx} = S_{xy}^2/S_{xx}").statement) == "ESS = Sxy²/Sxx"


def test_a_false_claim_gets_its_counterexample():
    derivation = slr.derive(Eq(Var(e[i]), sigma**2))
    assert (derivation.status, bool(derivation), derivation.steps) == ("refuted", False, [])
    assert derivation.counterexample.lhs != derivation.counterexample.rhs
    assert "is false" in str(derivation)


def test_an_index_entry_that_is_out_of_date_is_passed_over():
    def gone():
        raise LookupError("no longer there")

    def results():
        for known in LIBRARY.position:
            is_stale = known.statement == Eq(Var(slope), sigma**2 / Sxx)
            yield (
                Known(known.statement, known.given, known.assumptions, known.formulas, gone)
                if is_stale
                else known
            )

    library = Library(results, partial(iter, LIBRARY.names))
    found = Derivation(lambda page: page.derive(Var(3 * slope)), "stale", "Stale", ordinary, library=library)
    assert str(found.result) == "9 σ²/Sxx"
    assert "a long step" not in found.text()


@pytest.mark.parametrize(
    ("estimator", "model", "law", "freedom"),
    [
        (intercept + 5 * slope, normal, "N(β₀ + 5 β₁, σ² (1/n + (x̄ - 5)²/Sxx))", "t(n - 2)"),
        (endpoints, normal, "N(β₁, 2 σ²/(xₙ - x₁)²)", "t(n - 3)"),
        (origin.slope, origin.assuming(errors="normal"), "N(β₁, σ²/(Σᵢ xᵢ²))", "t(n - 1)"),
        (y0 - intercept - slope * x0, normal, "N(0, σ² (1 + 1/n + (x₀ - x̄)²/Sxx))", "t(n - 2)"),
    ],
    ids=range(4),
)
def test_a_linear_estimator_gets_its_law_test_and_interval(estimator, model, law, freedom):
    derivation = slr.derive(estimator, model)
    assert derivation.status == "cited"
    assert str(derivation.statement).endswith(law)
    assert str(derivation.labels["test"]).endswith(freedom)
    assert str(derivation.labels["interval"]).endswith("= 1 - α")


def test_no_t_law_is_claimed_where_s_does_not_estimate_the_variance():
    derivation = slr.derive(slope, normal, given=[Eq(Var(epsilon), sigma**2 * x**2)])
    assert list(derivation.labels) == ["mean", "variance", "law"]


def test_labels_are_shown():
    weights = slr.derive("slope-weights")
    assert str(weights.labels["squares"]) == "Σᵢ kᵢ² = 1/Sxx"
    assert "(8) squares" in str(weights)
    with pytest.raises(InputError, match="squares: Σᵢ kᵢ² = 1/Sxx"):
        weights["square"]


def test_unfold_and_variance_of_sum_do_what_they_say():
    @derivation
    def own(page):
        page.start(Var(intercept)).unfold(intercept).variance_of_sum().result()

    assert [(str(step.expression), step.reason.words) for step in own.steps] == [
        ("Var(ȳ - β̂₁ x̄)", "definition of "),
        ("Var(ȳ) + x̄² Var(β̂₁) - 2 x̄ Cov(ȳ, β̂₁)", "variance of a difference"),
    ]


def test_a_claimed_normal_law_is_derived_or_refuted():
    derivation = slr.derive(r"\hat\beta_1 \sim N(\beta_1, \sigma^2/S_{xx})")
    assert (derivation.status, str(derivation.statement)) == ("cited", "β̂₁ ∼ N(β₁, σ²/Sxx)")
    assert slr.derive(r"\hat\beta_1 \sim N(\beta_1, \sigma^2/n)").status == "refuted"
    assert "not linear" in slr.derive(r"s^2 \sim N(\sigma^2, Var(s^2))").reason
