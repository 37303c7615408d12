"""The notations of different textbooks, as single claims and in short documents."""

import pytest

from slr_sym.reader import prove_latex


@pytest.mark.parametrize(
    ("template", "right", "wrong"),
    [
        (r"a = \bar y @ b \bar x", "-", "+"),
        (r"\hat\theta_1 = l_{xy}/l_{@}", "xx", "yy"),
        (r"\hat y^{(i)} = \hat\beta_0 + \hat\beta_1 @^{(i)}", "x", "y"),
        (r"\mathbb{V}\mathrm{ar}(\bar y) = \mathbf{E}[\epsilon_i^2]/@", "n", "n^2"),
        (r"s.e.(b_1) = \sigma/@", r"\sqrt{S_{xx}}", "S_{xx}"),
        (r"SS(Total) = \text{Regression SS} @ SSResid", "+", "-"),
        (r"MSE = SSE/df_@", "E", "T"),
        (r"\Var{b_0 + b_1} = \Var{b_0} + \Var*{b_1} + @\Cov{b_0, b_1}", "2", ""),
        (r"\sigma^2(\beta_0 + @\epsilon_i) = \sigma^2", "", "2"),
        (r"\sum_i (y_i - \hat E(Y \mid X = x_i))^2 = @", "RSS", "TSS"),
        (r"\mu(Y \mid X = x_0) = \beta_0 @ \beta_1 x_0", "+", "-"),
        (r"b_1 = \beta_1 + S_{x@}/S_{xx}", r"\epsilon", "e"),
        (r"r = \operatorname{sgn}(@)\sqrt{R^2}", "b_1", "b_0"),
        (r"\sum_{1 \le i \le n} x_i = @\bar x", "n", ""),
        (r"\sum_{t=1}^T x_t = @\bar x", "T", "(T - 1)"),
        (r"\sum_{n=1}^{N} x_n = @\bar x", "N", ""),
        (r"\sum_{i<j} (x_i - x_j)^2 = @S_{xx}", "n", "2n"),
        (r"\sum_{i \ne j} e_i e_j = @RSS", "-", ""),
        (r"\sum_{i=1}^{n-1} e_i = @e_n", "-", ""),
        (r"\sum_{i=2}^{n} e_i = @e_1", "-", ""),
        (r"1 + \sum_i -2 x_i = 1 @ 2n\bar x", "-", "+"),
        (r"(b_0 \pm b_1)^2 = b_0^2 \pm @b_0 b_1 + b_1^2", "2", ""),
        (r"b_1 = \sum c_i y_i, \text{ where } c_i = @/S_{xx}", r"(x_i - \bar x)", "x_i"),
        (r"Cov(\epsilon_i, \epsilon_j) = 0 \quad (i @ j)", r"\ne", "="),
        (r"E(e_i) = @, \quad i = 1, \dots, n", "0", r"\sigma"),
        (r"@ \in [0, 1]", "R^2", "r"),
        (r"\sum (y_i - \beta_0 - \beta_1 x_i)^2 @ RSS", r"\ge", r"\le"),
        (r"(x_i - \bar x)^2 @ S_{xx}", r"\le", r"\ge"),
        (r"\hat\sigma^2 = RSS/(n - @)", "2", "1"),
    ],
)
def test_a_true_claim_and_its_near_miss(template, right, wrong):
    verdicts = [prove_latex(template.replace("@", filling)).status for filling in (right, wrong)]
    assert verdicts == ["proved", "refuted"]


@pytest.mark.parametrize(
    "claim",
    [
        r"\sum_{i<j} (x_i - x_j) = 0",  # half the sum over all pairs would be 0
        r"\sum_{i=1}^{m} e_i + n = n",
        r"b_1 = \sum w_i y_i",
        r"r = \pm\sqrt{R^2}",
        r"R^2 \notin [0, 1]",
    ],
)
def test_what_is_neither_proved_nor_refuted(claim):
    assert prove_latex(claim).status == "undecided"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            r"$y_i = Y_i - \bar Y$, $x_i = X_i - \bar X$, $\hat y_i = b_1 x_i$, $\sum \hat y_i = n \bar Y$",
            "ddpr",
        ),
        (r"The covariance is $S_{XY} = \frac{\sum (x_i - \bar x) y_i}{n-1}$, so $b_1 = S_{XY}/s_x^2$", "cp"),
        (r"Here $S_{XY} = \frac{\sum (x_i - \bar x) y_i}{n-1}$", "r"),
        (r"For $b_1$, try $Y' = \sqrt{Y}$ or $Y' = Y^2$", "dd"),
        (r"$y - \bar y = b_1 (x - \bar x)$", "c"),
        (r"$r_i = y_i - \hat y_i$, so $\bar r = \frac1n \sum r_i$", "pp"),
        (r"$RSS(a, b) = \frac{1}{2} \sum (y_i - a - b x_i)^2$", "d"),
        (r"$SSE_0 = \sum e_i^2$, $SSE_1 = \sum e_i^2$, $1 - SSE_1/SSE_0 = R^2$", "ddu"),
        (r"$b_1 \pm t_{\alpha/2} SE(b_1) = b_1 \pm t_{\alpha/2}\, s/\sqrt{S_{xx}}$", "p"),
        (r"$Y_i \sim \Normal{\mu_i = b_0, \sigma^2}$", "u"),
        (r"$$\text{Slope} \hspace{1cm} b_1 = S_{xy}/S_{yy}$$", "r"),
        ("$$\\begin{aligned} E(b_0) &= \\beta_0\n E(b_1) &= \\beta_1 \\end{aligned}$$", "uu"),
        (r"{$$}b_1 = S_{xy}/S_{xx}{/$$} and {$$}b_0 = \bar y + b_1 \bar x{/$$}", "pr"),
        (r"$\DeclarePairedDelimiterXPP\m[1]{E}[]{}{#1}$ $\m*{b_1 - \beta_1} = \m[\big]{e_i}$", "p"),
        (r"$Cov(b_0, b_1) = -\sigma^2 x/S_{xx}$", "r"),
        (r"$b_0 = \hat y - b_1 \bar x$", "r"),
        (r"$\hat\beta_0 = \bar y - \bar\beta_1 \bar x$", "m"),
        (r"$\frac{\partial RSS}{\partial b_0} = -2\sum (y_i - b_0 - b_0 x_i)$", "r"),
        (r"$b_1 = S_{xy}/S_{xx}$, $c_i = (x_i - \bar x)/S_{xx}$, $\sum c_i x_i = 0$", "pdr"),
    ],
)
def test_short_documents(checked, text, expected):
    assert "".join(finding.status[0] for finding in checked(text)) == expected
