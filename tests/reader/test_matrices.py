"""Claims about matrices that stand alone: each spelling, each misreading, and the shapes of letters."""

import csv

import pytest

from slr_sym import InputError, derive, prove
from slr_sym import matrix as m
from slr_sym.reader import read_model
from slr_sym.symbols import Eq, Var

OMEGA = r"Var(\epsilon) = \sigma^2 \Omega"
BLOCKS = r"\begin{pmatrix} X_1'X_1 & X_1'X_2 \\ X_2'X_1 & X_2'X_2 \end{pmatrix}"


def test_the_shared_claims(shared):
    with (shared / "notes" / "matrix-claims.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    expected = [{"true": "proved", "false": "refuted"}[row["label"]] for row in rows]
    assert [prove(row["latex"]).status for row in rows] == expected


@pytest.mark.parametrize(
    "mark",
    [
        r"'",
        "^T",
        "^ { T }",
        r"^{\prime}",
        "^t",
        r"^\intercal",
        r"^\top",
        r"^\T",
        r"\T ",
        "^{'}",
        r"^\mathsf{T}",
    ],
)
def test_each_transpose(mark):
    assert prove(rf"\hat\beta = (X{mark} X)^{{-1}}X{mark} y")
    assert prove(rf"\hat\beta = (X{mark} X) X{mark} y").status == "refuted"


@pytest.mark.parametrize(
    ("claim", "right", "wrong"),
    [
        (r"\mathbf{e = y - @X\hat\beta}", "", "2"),
        (r"\mathbf{(I-P_X)y} = @\hat{\mathbf{u}}", "", "-"),
        (r"\utilde{b} = (D^tD)^{@}D^t\utilde{Y}", "-1", "1"),
        (r"\Hmat\by = \bX\hat\bbeta @", "", r"+ \Vec{e}"),
        (r"\mathbb{X}'\mathbb{X}\widehat{\beta}_{OLS} = @\mathbb{X}'Y", "", "n"),
        (r"HHH = @", "H", "M"),
        (r"M_X X = @", r"\mathbf{0}", "X"),
        (r"\text{tr}(\mathbf{I_N} - P) = N - @", "K", "K + 2"),
        (r"\mathrm{trace}(H) = @", "k + 1", "k + 2"),
        (r"tr(I) - tr H = n - @", "p", "1"),
        (r"tr(I_{k+1}) = tr(@)", "H", "M"),
        (r"\mathbf{1}_n' e = @", "0", r"\bar y"),
        (r"y'(I - J/n)y = @", "SSTO", "SSE"),
        (r"TSS = \|\hat y - \bar y \mathbf{1}\|^2 @ e'e", "+", "-"),
        (r"||y - X\hat\beta||^2 = \lVert @ y\rVert_2^2", "M", "H"),
        (r"|e|^2 = \mathbf{e} \cdot @", r"\mathbf{y}", r"\hat{\mathbf{y}}"),
        (r"X(X'X)^g X'X = @X", "", "2"),
        (r"\frac{\partial}{\partial\beta} (y - X\beta)'(y - X\beta) = @2X'(y - X\beta)", "-", ""),
        (r"\frac{\delta SSR}{\delta\hat\beta} = -2X'y @ 2X'X\hat\beta", "+", "-"),
        (r"\frac{\partial^2 RSS}{\partial\beta\partial\beta'} = @X'X", "2", ""),
        (r"\frac{\partial x'Ax}{\partial x} = @x", "(A + A')", "2A"),
        (r"E\widehat{\beta} = @\beta", "", "2"),
        (r"\mathbb{E}[\hat\beta \mid X_1, \ldots, X_n] = @\beta", "", "-"),
        (r"E(\hat\beta - \beta)(\hat\beta - \beta)' = \sigma^2 (X'X)^{@}", "-1", "-2"),
        (r"\mbox{cov}(\hat y \| X) = \sigma^2 @", "H", "I"),
        (r"V(e | X) = \sigma^2 @", "(I - H)", "H"),
        (r"\sigma^2\set{\mathbf{b}} = \sigma^2 (X'X)^{@}", "-1", "1"),
        (r"Cov(\hat\beta, @) = 0", "e", r"\hat y"),
        (r"E[s^2] = \sigma^2 @", r"tr(H)/p", "tr(H)/n"),
        (r"Var(\hat\beta_j) = \sigma^2 @", "(X'X)_{jj}^{-1}", "[X'X]_{jj}"),
        (r"Var(\hat\beta_k) = \sigma^2 [(X'X)^{-1}]_{kk}@", "", "^2"),
        (r"X'X = \sum_i @x_i x_i'", "", r"\frac1n"),
        (r"X'y = \sum_{i=1}^n x_i' @", "y_i", "e_i"),
        (r"h_{ii} = x'_i (X'X)^{@} x_i", "-1", "1"),
        (r"Var(y_0 - x_0'\hat\beta) = \sigma^2 (@ x_0'(X'X)^{-1}x_0)", "1 +", ""),
        (r"\hat\beta_2 = (X_2'M_1X_2)^{-1}X_2'@y", "M_1", ""),
        (r"[X_1, X_2]'[X_1 \; X_2] = @" + BLOCKS, "", "2"),
        (r"\mathbf{H}\mathbf{H}_{\mathbf{X}_1} = @", "H_1", "H"),
        (r"P_Z Z = @Z", "", "M_Z"),
        (r"(AB)^{-1} = @", "B^{-1}A^{-1}", "A^{-1}B^{-1}"),
        (r"Var(AX) = @", "A Var(X) A'", "A' Var(X) A"),
        (r"Var(a'\hat\beta) = \sigma^2 a'(X'X)^{@}a", "-1", "1"),
        (r"\|y - Xb\|^2 = \|e\|^2 @ \|X(b - \hat\beta)\|^2", "+", "-"),
        (r"\text{rank}(I - H) = n - @", "rank(X)", "1"),
        (r"\sum_{i=1}^n h_{ii} = @", "p", "n - p"),
        (r"X'X = \begin{bmatrix} n & \sum x_i \\ \sum x_i & @ \end{bmatrix}", r"\sum x_i^2", "S_{xx}"),
        (r"\sigma^2 [(X'X)^{-1}]_{@} = \sigma^2/S_{xx}", "22", "11"),
        (r"ab' = @", "(ba')'", "ba'"),
        (r"(a + b + c)'y = y'(a + b @ c)", "+", "-"),
        (r"(I - 11'/n)1 = @", "0", "J1"),
        (r"I @ H", r"\succeq", r"\preceq"),
    ],
)
def test_each_spelling_is_proved_when_right_and_refuted_when_wrong(claim, right, wrong):
    assert [prove(claim.replace("@", f"{part} ")).status for part in (right, wrong)] == ["proved", "refuted"]


@pytest.mark.parametrize(
    ("claim", "given", "status"),
    [
        (r"E[Cy] = \beta", ["CX = I"], "proved"),
        (r"E[Cy] = 2\beta", ["CX = I"], "refuted"),
        (r"E[Cy] = \beta", [], "undecided"),
        (r"Var(Ay + b) = A Var(y) A'", [], "proved"),
        (r"Var(AX + b) = A Var(X) A'", [], "proved"),
        (r"E[Ay + b] = AX\beta + b", [], "undecided"),
        (r"(PA)^{-1} = A^{-1}P^{-1}", [], "proved"),
        (r"E[z'Az] = \mu'A\mu + tr(A\Sigma)", [], "proved"),
        (r"E[y'Ay] = \mu'A\mu", [], "undecided"),
        (r"E[\tilde\beta] = \beta \text{ where } \tilde\beta = Cy, CX = I", [], "proved"),
        (r"Var(\hat\beta) = \sigma^2 (X'X)^{-1}X'\Omega X(X'X)^{-1}", [OMEGA], "proved"),
        (r"Var(\hat\beta) = \sigma^2 (X'X)^{-1}X'\Omega X(X'X)^{-1}", [], "undecided"),
        (r"Var(\hat\beta) = \sigma^2 (X'X)^{-1}", [OMEGA], "refuted"),
        (r"Var(\hat\beta_{GLS}) = (X'\Sigma^{-1}X)^{-1}", [r"\epsilon \sim N(0, \Sigma)"], "proved"),
        (r"Var(\Omega^{-1/2}\epsilon) = \sigma^2 I", [OMEGA], "proved"),
        (r"Var(P\epsilon) = \sigma^2 I", [OMEGA, r"P = \Omega^{-1/2}"], "proved"),
        (r"Var(e'e) = 2(n - p)\sigma^4", [r"\boldsymbol\epsilon \sim N(0, \sigma^2 I_n)"], "proved"),
        (r"E[R\hat\beta - r] = 0", [r"R\beta = r"], "proved"),
        (r"Var(e) = \sigma^2 I", [r"y = X\beta + e"], "proved"),
        (r"S(\hat\beta) = e'e \text{ where } S(b) = \|y - Xb\|^2", [], "proved"),
        (r"E[\hat\beta] = \beta", [r"y = X\beta + Z\gamma + u"], "refuted"),
    ],
)
def test_hypotheses_and_definitions(claim, given, status):
    assert prove(claim, given=given).status == status


@pytest.mark.parametrize(
    ("claim", "reason"),
    [
        (r"E[\hat\beta \mid Z, y] = \beta + 0 X'y", "conditional on Z"),
        (r"E[\epsilon \mid e] = H\epsilon - H\epsilon", "conditional on e"),
        (r"\hat\beta = (X'WX)^{-1}X'Wy", "W is not defined"),
        (r"Var(Az + Bw) = A'A - A'A", "what is random"),
        (r"E[X'X] = X'X", "what is random"),
        (r"f(X\beta + \epsilon) = f(X\beta) + f(\epsilon)", "may be a function"),
        (r"\mathcal{C}(X^T) = \mathcal{C}(X^TX)", "may be a function"),
        (r"A^g A = I", "generalised inverse"),
        (r"(1 + r)^T = 1 + r + 0 tr(H)", "no transpose"),
        (r"\|\beta\|_1 = \|\beta\|", "index"),
        (r"\sum_{j=1}^p \hat\beta_j = \mathbf{1}'\hat\beta", "over all the rows"),
        (r"\sum_j \hat\beta_j = \mathbf{1}'\hat\beta", "counts both"),
        (r"\hat\beta = \beta + (X'X)^{-1}X'e", "the errors"),
        (r"\hat\sigma^2 = e'e/n", "RSS/n"),
        (r"I_{100000000} = I'", "past the limit"),
        (r"A \otimes I = A", "not defined"),
        (r"\frac{\partial S}{\partial \beta} = 0 X'y", "depends on"),
    ],
)
def test_what_is_not_understood_is_undecided(claim, reason):
    verdict = prove(claim)
    assert (verdict.status, reason in verdict.reason) == ("undecided", True), verdict.reason


@pytest.mark.parametrize(
    ("claim", "shapes"),
    [
        (r"\hat\beta = (X'X)^{-1}Xy", "p × p and .* n × p"),
        (r"(X'X)^{-1}X'X = I_n", "p × p and .* n × n"),
        (r"RSS = ee'", "a scalar and .* n × n"),
        (r"A'X = XA'", "p × p and .* n × n"),
        (r"a'A = Aa", "1 × . and .* . × 1"),
    ],
)
def test_shapes_that_cannot_conform_are_an_error(claim, shapes):
    with pytest.raises(InputError, match=shapes):
        prove(claim)


def test_a_letter_has_the_most_general_shape():
    verdict = prove("(AB)' = B'A'")
    assert len({size for side in verdict.claim.lhs.args[0].args for size in side.shape}) == 3
    assert "taking C to be p × n" in prove(r"E[Cy] = \beta", given=["CX = I"]).reason


def test_a_column_of_ones_is_a_stated_condition_where_it_is_needed():
    assert len(prove(r"H\mathbf{1} = \mathbf{1}").theorem.given) == 1
    assert not prove(r"\mathbf{1}'H\mathbf{1} = \|H\mathbf{1}\|^2").theorem.given


def test_a_model_and_a_notation_give_letters_their_meaning():
    assert prove(r"\hat x = (A'A)^{-1}A'b", read_model(r"\mathbf{b} = \mathbf{A}\mathbf{x} + \mathbf{e}"))
    omitted = read_model(r"y = X\beta + Z\gamma + \epsilon")
    assert prove(r"E[\hat\beta] = \beta + (X'X)^{-1}X'Z\gamma", omitted)
    assert prove(r"SSR = \hat u'\hat u", notation="wooldridge")
    assert prove(r"SSR = e'e", notation="kutner").status == "refuted"


def test_latex_and_expressions_share_their_letters():
    weights = m.matrix("C", m.p, m.n)
    assert prove(r"E[Cy] = \beta", given=[Eq(weights @ m.X, m.I)])
    assert prove(Var(weights @ m.y) >= Var(m.beta_hat), given=["CX = I"])


def test_derive_reads_expressions_and_claims():
    assert derive(r"\operatorname{Var}((X'X)^{-1}X'y)").statement.rhs == derive(Var(m.beta_hat)).statement.rhs
    assert derive(r"\mathbf{H}\mathbf{H} = \mathbf{H}").status == "proved"
