"""Single claims given as LaTeX, with no document around them."""

import csv

import pytest

from slr_sym.errors import InputError
from slr_sym.proof import Model
from slr_sym.reader import pose, prove_latex
from slr_sym.symbols import RSS, Var, beta1, mean, slope, x, y


def test_the_labelled_claims(shared):
    with (shared / "notes/claims.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    expected = {"true": "proved", "false": "refuted"}
    assert len(rows) == 62
    assert [row for row in rows if prove_latex(row["latex"]).status != expected[row["verdict"]]] == []


@pytest.mark.parametrize(
    "claim",
    [
        "β̂₁ = Σ(xᵢ − x̄)(yᵢ − ȳ) / Σ(xᵢ − x̄)²",
        "𝑅𝑆𝐸 = √(𝑅𝑆𝑆 ∕ (n − 2))",
        r"$$\sum_{i=1}^n x_ie_i=0.$$",
        r"\hat\alpha = \bar y - \hat\beta \bar x",
        r"Var(\hat\beta_2) = \sigma^2/\sum (X_i - \bar X)^2",
        r"\sigma^2\{b_1\} = \sigma^2_{b_1} = V(\hat\beta_1) = \sigma^2/SST_x",
        r"s^2\{b_1\} = \widehat{\mathrm{Var}}(b_1) = MSE/S_{XX}",
        r"\mathop{\mathrm{Var}}\hat\beta_1 = E(\hat\beta_1 - \beta_1)^2",
        r"SSR = \sum \hat u_i^2",
        r"SSTO = SSR + SSE",
        r"t^2 = F = MSR/MSE",
        r"\hat y_i = \sum h_{ij} y_j",
        r"\sum_{j \ne i} h_{ij}^2 = h_{ii} (1 - h_i)",
        r"\sum_{i,j} (x_i - x_j)^2 = 2nS_{xx}",
        r"Cov(e_i, e_j) = -\sigma^2 h_{ij}, \quad i \ne j",
        r"Var(\hat Y_h) = \sigma^2 [1/n + (X_h - \bar X)^2/S_{xx}]",
        r"E(Y \mid X = 0) = \beta_0",
        r"RSS = e_1^2 + e_2^2 + \cdots + e_n^2",
        r"b_1 = \frac{\overline{xy} - \bar x\bar y}{\overline{x^2} - \bar x^2} = \frac{Cov(x, y)}{Var(x)}",
        r"b_1 = \frac{n\sum xy - \sum x\sum y}{n x^T x - (\sum x)^2} = {s_{xy} \over s_x^2}",
        r"b_1 = \underbrace{\beta_1}_\text{truth} + \color{red}{\sum k_i \epsilon_i}",
        r"\frac{\partial^2 RSS}{\partial \beta_1^2} = 2 \sum x_i^2",
        r"\left.\frac{\partial RSS}{\partial \beta_1}\right|_{b_0, b_1} = 0",
        r"Var(\hat\mu_{Y|x_0}) = \sigma_{y|x}^2 h_{0,0}",
        r"s_{y \cdot x}^2 = SSE/(n - 2)",
        r"h_{ii} \ge \frac{1}{n}",
        r"0 \le R^2 \le 1",
    ],
)
def test_true_claims_in_many_spellings(claim):
    assert prove_latex(claim).status == "proved"


@pytest.mark.parametrize(
    "claim",
    [
        "β̂₀ = ȳ + β̂₁x̄",
        r"\hat\beta_0 = \bar y",
        r"\sum (y_i - \beta_0 - \beta_1 x_i) = 0",
        r"Cov(e_i, e_j) = -\sigma^2 h_{ij}",
        r"E[\hat\beta_1]^2 = E[\hat\beta_1^2]",
        r"Var(c\hat\beta_1) = c\sigma^2/S_{xx}",
        r"Var(X + Y) = Var(X) + Var(Y)",
        r"\frac{\partial}{\partial b_1} RSS = 2\sum x_i (y_i - b_0 - b_1 x_i)",
        r"\sigma/\sqrt{S_{xx}} = SE(b_1) = RSE/\sqrt{S_{xx}}",
        r"b_1 = S_{xy}/S_{xx} = S_{xy}/S_{yy}",
    ],
)
def test_false_claims_are_refuted_with_data(claim):
    verdict = prove_latex(claim)
    assert verdict.status == "refuted"
    assert verdict.counterexample.lhs != verdict.counterexample.rhs


@pytest.mark.parametrize(
    ("claim", "reason"),
    [
        (r"\hat\beta_1 = \sum c_i y_i", "c is not defined"),
        (r"\hat\sigma^2 = RSS/n", "RSS/n"),
        (r"RSS = \sum_i (y_i - \hat y)^2", "lost its index"),
        (r"b_1 = \frac{S_{xy}}{S_{xx}", "missing"),
        (r"\bar x = 0 \Rightarrow b_0 = \bar y", "implications"),
        (r"RSS", "not an equation"),
        ("", "no equation"),
    ],
)
def test_what_cannot_be_read_is_undecided_with_the_reason(claim, reason):
    verdict = prove_latex(claim)
    assert (verdict.status, reason in verdict.reason) == ("undecided", True)


def test_the_verdict_names_its_reading_of_se():
    assert "true standard error" in prove_latex(r"SE(b_1)^2 = \sigma^2/S_{xx}").reason
    assert "estimated standard error" in prove_latex(r"SE(b_1)^2 = s^2/S_{xx}").reason


def test_a_chain_carries_the_conditions_of_every_link():
    assert "n > 2" in str(prove_latex(r"RSS = (n - 2) s^2 = TSS - ESS").conditions)


def test_another_model():
    claim = r"\hat\beta_1 = \sum x_i y_i / \sum x_i^2"
    assert (prove_latex(claim).status, prove_latex(claim, Model(beta1 * x)).status) == ("refuted", "proved")


def test_an_expression_keeps_its_named_quantities():
    assert pose(r"\operatorname{Var}(\bar y/\bar x)").expression == Var(mean(y) / mean(x))
    assert pose(r"RSS + \hat{\beta_1}").expression == RSS + slope
    with pytest.raises(InputError, match="one expression"):
        pose("a = b")
