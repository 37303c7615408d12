"""In a document too, a term has one meaning, and no part of a formula is dropped."""

import csv

import pytest

from slr_sym.checker import check

MODEL = r"The model is $y_i = \beta_0 + \beta_1 x_i + \epsilon_i$. "


@pytest.mark.parametrize(
    ("chain", "expected"),
    [
        (r"\frac{b_1}{2n} = b_1/2n = \frac{n b_1}{2}", "pr"),
        (r"Cov(b_0, b_1) = E(b_0 - \beta_0)(b_1 - \beta_1) = 0", "pc"),
        (r"Var(b_1) = E[b_1 - \beta_1]^2 = \sigma^2/S_{xx}", "pp"),
        (r"b_1/2n + 0 = b_1/2n = \frac{b_1}{2n}", "pp"),  # the second link settles the first
        (r"\sigma/\sqrt{S_{xx}} = SE(b_1) = s/\sqrt{S_{xx}}", "pr"),
        (r"\frac{S_{yy}}{n} = s_y^2 = \frac{S_{yy}}{n - 1}", "pr"),
    ],
)
def test_a_term_means_the_same_in_both_links(checked, chain, expected):
    assert "".join(finding.status[0] for finding in checked(f"{MODEL} $${chain}$$")[1:]) == expected


def test_both_links_name_the_reading_that_they_share(checked):
    findings = checked(r"$$b_1/2n + 0 = b_1/2n = \frac{b_1}{2n}$$")
    assert all("dividing by n too" in finding.detail for finding in findings)


@pytest.mark.parametrize(
    "formula",
    [
        r"b_0 = \bar y - b_1 . \bar x",
        r"R^2 = ESS : TSS",
        r"Var(b_0) = \sigma^2 \quad (1/n + \bar x^2/S_{xx})",
        r"Var(b_0) = \sigma^2 \\ (1/n + \bar x^2/S_{xx})",
        r"\sum e_i = 0,5",
        r"b_1 = S_{xy}/S_{xx} \text{ plus noise}",
        r"\text{the square of } r = R^2",
        r"\bar y = \frac1n \mbox{\boldmath $U$} \cdot \mbox{\boldmath $Y$}",
    ],
)
def test_a_stump_is_not_judged(checked, formula):
    assert [finding.status for finding in checked(f"{MODEL} $${formula}$$")[1:]] == ["undecided"]


def test_mathematics_in_a_box_is_part_of_its_formula(checked):
    assert checked(r"$$b_0 = \bar y \mbox{$- b_1 \bar x$}$$")[0].status == "proved"


def test_a_reason_may_have_a_row_of_its_own(checked):
    rows = r"RSS &= \sum e_i^2 \\ &\qquad \text{definition of }S_{yy}\text{, }S_{xx} \\ &= TSS - ESS"
    assert [finding.status for finding in checked(f"$${rows}$$")] == ["proved"] * 2


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (r"$s_x^2 = S_{xx}/(n-1)$, $s_y^2 = S_{yy}/n$, $(n - 1) s_x^2 = S_{xx}$", "proved"),
        (r"$s_x^2 = S_{xx}/(n-1)$, $s_y^2 = S_{yy}/n$, $b_1 = r s_y/s_x$", "refuted"),
        (r"$R^2 = SSR/SST$ and $R^2 = 1 - SSR/SST$", "refuted"),
        (r"Let $SSR$ be the residual sum of squares. $R^2 = SSR/SST$", "refuted"),
        (r"$\hat y_i = \hat\beta_1 + \hat\beta_0 x_i$", "refuted"),
        (r"We fit a line through the origin, though $E(\bar y) = \beta_0 + \beta_1 \bar x$", "proved"),
        (r"$\sum_j h_{ij}^2 = 1$", "undecided"),
        ("$y_i = \\beta_1 x_i + \\epsilon_i$\n\n## Residuals\n\n$\\sum e_i = 0$", "conditional"),
    ],
)
def test_a_symbol_keeps_its_meaning_from_chain_to_chain(checked, text, status):
    assert checked(MODEL + text)[-1].status == status


def test_the_shared_cases_of_a_wrong_proof(shared):
    folder = shared / "cases/notes"
    with (folder / "expected.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.reader(file, delimiter="\t") if row[0].startswith(("wrong", "fa-bold"))]
    assert len(rows) == 3
    for name, line, statuses, _ in rows:
        (finding,) = [finding for finding in check(folder / name) if finding.line == int(line)]
        assert finding.status in statuses.split("|"), name
