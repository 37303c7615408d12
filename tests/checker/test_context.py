"""Each case is a short document, and the first letter of each link's status in order."""

import pytest

MODEL = r"The model is $y_i = \beta_0 + \beta_1 x_i + \epsilon_i$. "


def letters(findings):
    return "".join(finding.status[0] for finding in findings)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"$\hat\beta_1 = S_{xy}/S_{yy}$", "r"),
        (r"$\hat\beta_0 = \bar y + \hat\beta_1\bar x$", "r"),
        (r"Let $S_{xx} = \sum x_i^2 - \bar x^2$.", "r"),
        (r"Define $S_{xx} := \sum (x_i - \bar x)$.", "r"),
        (r"$S_{xx} = \sum x_i^2 - (\sum x_i)^2$", "r"),
        (r"$\sum (x_i - \bar x)^2 = \sum x_i^2 + n\bar x^2$", "r"),
        (r"$RSE = \sqrt{RSS/(n-1)}$", "r"),
        (r"$E(RSS) = (n-1)\sigma^2$", "r"),
        (r"$s^2 = RSS/(n-1)$", "r"),
        (r"$\hat\sigma^2 = \frac{1}{n-2}\sum (y_i - \hat y_i)$", "r"),
        (r"$MSE = SSE/(n-1)$", "r"),
        (r"$SSE = \sum (y_i - \bar y)^2$", "r"),
        (r"$R^2 = RSS/TSS$", "r"),
        (r"$R^2 = r$", "r"),
        (r"$r = \frac{S_{xy}}{S_{xx}S_{yy}}$", "r"),
        (r"$F = MSE/MSR$", "r"),
        (r"$t = \frac{\hat\beta_1}{SE(\hat\beta_1)^2}$", "r"),
        (r"$Var(e_i) = \sigma^2$", "r"),
        (r"$Var(\epsilon_i) = \sigma^2 (1 - h_{ii})$", "r"),
        (r"$Cov(\hat\beta_0, \hat\beta_1) = \sigma^2\bar x/S_{xx}$", "r"),
        (r"$E(\hat\beta_1) = \beta_0$", "r"),
        (r"$E(b_0) = E(\bar y + b_1 \sum x_i/n)$", "r"),
        (r"$Var(\hat y(x)) = \sigma^2 (1/n + (x - \bar x)/S_{xx})$", "r"),
        (r"$b_1 + (x - \bar x)^2 = (x - \bar x)^2 + b_1 + 0 = b_1 + x - \bar x$", "pr"),
        (r"$f(x) = (x - \bar x)^2$, $f(x_0) = (x_0 - \bar x)^2$, $f(x_i) + b_1 = b_1$", "dpr"),
        (r"$b_0 \sum x_i - b_1 \sum x_i^2 - \sum x_i y_i = -2 b_1 \sum x_i^2 = 0$", "pr"),
        (r"$\sum x_i y_i + b_0 \sum x_i - b_1 \sum x_i^2 = 0$", "r"),
        (r"$y_i = \hat y_i - e_i$", "r"),
        (r"$\sum h_{ii} = 1$", "r"),
        (r"$\sum e_i y_i = 0$", "r"),
        (r"$RSS \ge TSS$", "r"),
        (r"$\bar x = \frac{1}{n-1}\sum x_i$", "r"),
        (r"$\hat y = \hat\beta_0 - \hat\beta_1 x$", "r"),
        (r"Setting $\sum x_i (y_i - b_0 + b_1 x_i) = 0$ gives the slope.", "r"),
        (r"Given $\hat\beta_0 = \bar y + \hat\beta_1 \bar x$, we go on.", "r"),
        (r"$0 = \sum (x_i y_i - \beta_0 x_i + \beta_1 x_i^2)$", "r"),
        (r"$\frac{\partial RSS}{\partial\beta_0} = 2\sum (y_i - \beta_0 - \beta_1 x_i)$", "r"),
        (r"$\frac{\partial RSS}{\partial b_0} = 2\sum (y_i - b_0 - b_1 x_i) = 0$", "rp"),
        (r"$\frac{\partial RSS}{\partial b_0} = -2\sum e_i = 2\sum (y_i - b_0 - b_1 x_i)$", "pr"),
        (r"$Var(\hat\beta_0) = \sigma^2/S_{xx} = \sigma^2 (1/n + \bar x^2/S_{xx})$", "rr"),
        (r"$\hat\beta_1 \sim N(\beta_1, \sigma^2/S_{xx}^2)$", "r"),
        (r"$\hat\beta_1 \sim N(\beta_0, \sigma^2/S_{xx})$", "r"),
        (r"$RSS/\sigma^2 \sim \chi^2_{n-1}$", "r"),
        (r"$(\hat\beta_1 - \beta_1)/SE(\hat\beta_1) \sim t_{n-1}$", "r"),
        (r"$\hat\beta_1 \pm t_{\alpha/2, n-1} SE(\hat\beta_1)$", "r"),
        (r"$\hat\beta_0 \pm t_{n-2} s \sqrt{1/n - \bar x^2/S_{xx}}$", "r"),
        (r"$S^2_{b_0} = s^2 (\frac{1}{n-p} + \bar x^2/S_{xx})$", "r"),
        (r"$\prod_i \frac{1}{\sigma} e^{-\epsilon_i^2} = \sigma^{n} \exp(-\sum \epsilon_i^2)$ so $b_1$", "r"),
    ],
)
def test_a_wrong_formula_is_refuted(checked, text, expected):
    assert letters(checked(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        r"$S_{xx} = \sum_{i=1}^n (x - \bar x)^2$",
        r"$RSS = \sum_i (y_i - \hat y)^2$",
        r"$S_{xy} = \sum (x_i - \bar x)(y - \bar y)$",
        r"$\hat y_i = \hat\beta_0 + \hat\beta_1 x$",
        r"$\hat\beta_0 = \bar y - \hat\beta_1 x_i$",
        r"$S_{xy} = \sum_i (x_j - \bar x) y_i$",
        r"$\hat\beta_1 = S_{xy}/S_x$",
        r"$\hat\beta_0 = \bar y - \hat\beta \bar x$",
        r"$t = \hat\beta_1/SE(\hat\beta)$",
    ],
)
def test_a_lost_or_stray_index_is_malformed(checked, text):
    assert letters(checked(text)) == "m"


@pytest.mark.parametrize(
    ("text", "condition"),
    [
        (r"$\sum (y_i - \beta_0 - \beta_1 x_i) = 0$", "β = β̂"),
        (r"$\beta_0 = \bar y - \beta_1 \bar x$", "β = β̂"),
        (r"$\frac{\partial RSS}{\partial \beta_1} = 0$", "β = β̂"),
        (r"If $\bar x = 0$ then $\hat\beta_0 = \bar y$.", "x̄ = 0"),
        (r"$Cov(b_0, b_1) = 0$", "x̄ = 0"),
        (r"$\hat y_i = x_i \sum_{j=1}^n x_j y_j/\sum_{j=1}^n x_j^2$", "no intercept"),
        (r"Centring gives $\bar y - b_1 \bar x = \bar y$.", "x̄ = 0"),
        (r"Under $H_0$, $E(MSR) = \sigma^2$.", "β₁ = 0"),
        (r"Under $H_0: \beta_1 = 0$, $\hat y_i = \bar y$.", "no slope"),
        (r"With no intercept, $E(RSS) = (n-1)\sigma^2$.", "no intercept"),
        (r"Through the origin, $b_1 = \sum x_i y_i/\sum x_i^2$.", "no intercept"),
        (r"Maximising gives $\sigma^2 = RSS/n$", "its estimate"),
        (r"$Cov(y_i, y_j) = 0$ and $b_1$", "i ≠ j"),
        (r"For a positive slope, $r = \sqrt{R^2}$.", "slope is positive"),
        (r"At $\bar x$, $Var(\hat y_0) = \sigma^2/n$.", "x₀ = x̄"),
        (r"$Var(RSS) = 2(n-2)\sigma^4$", "normal"),
        (r"$E(RSS) = (n-p)\sigma^2$", "p = 2"),
        (r"Let $y_i = \beta_1 x_i + \epsilon_i$. Then $\sum e_i = 0$.", "ordinary model"),
    ],
)
def test_a_special_case_is_conditional_and_named(checked, text, condition):
    *earlier, last = checked(text)
    assert (last.status, condition in last.detail) == ("conditional", True)
    assert letters(earlier) == "d" * len(earlier)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"$c_i = (x_i - \bar x)/S_{xx}$, so $\hat\beta_1 = \sum c_j y_j$ and $\sum c_i^2 = S_{xx}$.", "dpr"),
        (r"$\hat\beta_1 = \sum a_i y_i$, where $a_i = (x_i - \bar x)/S_{xx}$.", "pd"),
        (r"$\sum (x_i - \bar x)^2 = D$ and $Var(b_1) = \sigma^2/D$", "dp"),
        (r"$SSR = \sum e_i^2$. $R^2 = 1 - SSR/SST$. $R^2 = SSR/SST$.", "dpr"),
        (r"$SSR = \sum (\hat y_i - \bar y)^2$. $R^2 = 1 - SSR/SST$. $R^2 = SSR/SST$.", "drp"),
        (r"$R^2 = SSR/SST$, where $SSR = \sum e_i^2$.", "rd"),
        (r"$\hat\sigma^2 = RSS/n$. $E(\hat\sigma^2) = \sigma^2$.", "dr"),
        (r"$\hat\sigma^2 = RSS/(n-2)$. $E(\hat\sigma^2) = \sigma^2$.", "dp"),
        (r"$\hat\sigma^2 = RSS/(n-2)$. The MLE is $\hat\sigma^2 = RSS/n$.", "dd"),
        (r"$SE(b_1) = \sigma/\sqrt{S_{xx}}$, or $SE(b_1) = s/\sqrt{S_{xx}}$", "pp"),
        (
            r"$Y = \alpha + \beta x + u$, $\hat\alpha = \bar Y - \hat\beta\bar x$, $E\hat\beta = \alpha$",
            "dpr",
        ),
        (r"$Y_i = \beta_1 + \beta_2 X_i + u_i$, $b_2 = S_{xy}/S_{xx}$, $\hat\beta_1 = S_{xy}/S_{xx}$", "dpr"),
        (r"$\hat y = a + bx$, $b = r s_y/s_x$, $a = \bar y + b\bar x$", "dpr"),
        (r"$y_i = \beta_0 + \beta_1 x_i + e_i$, $Var(e_i) = \sigma^2$, $\sum \hat e_i = 0$", "dpp"),
        (r"$x_i = X_i - \bar X$, $y_i = Y_i - \bar Y$, $\hat\beta_1 = \sum x_i y_i/\sum x_i^2$", "ddp"),
        (r"$Q(a, b) = \sum (y_i - a - b x_i)^2$, $Q(b_0, b_1) = RSS$, $Q(0, 0) = RSS$", "dpr"),
        (r"$y_i = \beta x_i + \epsilon_i$, $Var(\hat\beta) = \sigma^2/\sum x_i^2$", "dp"),
        (MODEL + r"$Var(\epsilon_i) = \sigma^2/w_i$, $\sum w_i e_i = 0$", "ddp"),
        (r"$Var(b_1) = \sum (x_i - \bar x)^2\sigma_i^2/S_{xx}^2$", "p"),
        (
            r"$\hat y_i = \sum_{i'=1}^n h_{ii'} y_{i'}$ and $b_1 = Cor(y, x) Sd(y)/Sd(x) ~~~ b_0 = \bar y$",
            "ppc",
        ),
        (r"$$RSS &= \sum e_i^2 \\ &= S_{yy} - b_1 S_{xy} ~~where~~ b_1 = S_{xy}/S_{xx}$$", "ppp"),
        (r"$E(Y_i | x_i = 1) = \beta_0 + \beta_1$, $E(2Y_i | X_i = x_i) = 2E(Y_i)$", "pp"),
        (r"$E(\bar X) = \mu$ and $Var(\bar X) = \sigma^2/n$", "pp"),
        (r"Suppose $\sum c_i = 0$ and $\sum c_i x_i = 1$. Then $E(\sum c_i y_i) = \beta_1$.", "ddp"),
        (r"$Cov(e_i, e_j) = -\sigma^2 h_{ij}$ for $i \ne j$", "p"),
        (r"With normal errors, $Var(RSS) = 2(n-2)\sigma^4$.", "p"),
        (r"$x_{c,i} = 2 x_i$, so $\hat\beta_{1,c} = \hat\beta_1/2$ and $RSS_c = 2 RSS$.", "dpr"),
    ],
)
def test_definitions_and_conventions_are_learnt(checked, text, expected):
    assert letters(checked(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        r"$\hat\beta_1 = 0.0475$, $n = 200$, $\bar x = 15/5 = 3$, $\sum x_i^2 = 55$, $Var(b_1) = 4$",
        r"$\hat y = 2 + 3x$ and $\hat y_i = 7.03 + 0.0475 x_i$ and $Y_i = 1 - 2 x_i + \epsilon_i$",
        r"$\hat\beta_1 = \frac{S_{xy}}{S_{xx}} = \frac{12.5}{10} = 1.25$",
        r"$H_0: \beta_1 = 0$ against $H_1: \beta_1 \ne 0$, and $t = (\hat\beta_1 - 1)/SE(\hat\beta_1)$",
        r"If $RSS = 0$ then $R^2 = 1$ and $y_i = \hat y_i$. When $RSS = TSS$, $R^2 = 0$.",
        r"We need $S_{xx} > 0$ and $n > 2$, and reject when $|t| > 2$.",
        r"The line $y = \hat\beta_0 + \hat\beta_1 x$, and $\beta_1 = Cov(X, Y)/Var(X)$.",
        r"$y_i = \beta_0 + \beta_1 x_{i1} + \dots + \beta_p x_{ip} + \epsilon_i$, $E(RSS) = (n - 3)\sigma^2$",
        r"$\hat\beta = (X^T X)^{-1} X^T y$ and $Var(\hat\beta) = \sigma^2 (X'X)^{-1}$",
        r"A robust estimate is $Var(b_1) = \sum (x_i - \bar x)^2 e_i^2/S_{xx}^2$.",
        r"With standardized variables, $\hat\beta_1 = \frac{1}{n-1}\sum x_i y_i$.",
        r"$b_1 = Cov(x_i, y_i)/Var(x_i)$, $R^2 = 1 - Var(e_i)/Var(y_i)$, $\beta_1 = Cov(x_i, y_i)/Var(x_i)$",
        r"$Var(y_i) = \beta_1^2 Var(x_i) + 2\sigma^2 - E(\epsilon_i^2) + E(x_i^2) - E(x_i)^2$",
        r"A prediction interval uses $SE(\hat y_0) = s\sqrt{1 + 1/n + (x_0 - \bar x)^2/S_{xx}}$.",
        r"Here $x_i = 0$ and $E(y_i) = \beta_0$, and $x_i = 1$ gives $E(y_i) = \beta_0 + \beta_1$.",
        r"$\sum (y_i - \mu_i) = 0$ at the least squares estimate $b_1$.",
        r"$$\text{left over} = \sum (y_i - \hat y_i)^2 \\ \text{in all} = \sum (y_i - \bar y)^2$$",
        r"The ridge slope is $\hat\beta_1 = S_{xy}/(S_{xx} + \lambda)$.",
        r"For a population, $\sigma^2 = \frac1N \sum (x_i - \mu)^2$ and $E(X) = \sum_x x p(x)$.",
        r"$b_1 \sim N(\beta_1, \sigma/\sqrt{S_{xx}})$, $b_1 \pm t_{n-2} s/\sqrt{S_{xx}}$",
        r"$\hat y_0 \pm t^* s\sqrt{1 + 1/n + (x_0 - \bar x)^2/S_{xx}}$",
        r"$\hat\beta_1 = \frac{\sum (x - \bar x)(y - \bar y)}{\sum (x - \bar x)^2}$",
    ],
)
def test_what_is_no_mistake_raises_no_alarm(checked, text):
    assert [str(finding) for finding in checked(text) if finding.status.is_mistake] == []


@pytest.mark.parametrize(
    "text",
    [
        r"$Var(X + Y) = Var(X) + Var(Y)$",
        r"$E(XY) = E(X) E(Y)$ and $\hat\beta_1$",
        r"$Var(\sum X_i) = n^2 Var(X_1)$",
        r"$AB = BA$ and $\hat\beta_1$",
        r"$f(a + b) = f(a) + f(b)$ and $\hat\beta_1$",
        r"$Var(\tilde\theta) \ge Var(\hat\theta)$",
        r"$\hat\beta_1 \sim N(\beta_1, \sigma^2/S_{xx})$",
        r"$\hat\beta_1 = S_{xy}/S_{xx} \oplus 1$",
        r"$\bar x = \frac1n \sum_{i=2}^n x_i$",
        r"$\bar x = \frac1n \sum_{i=1}^{n-1} x_i$",
        r"$n \bar x = x_2 + \dots + x_n$",
        "$$\\begin{aligned} TSS &= RSS + ESS \\\\ &\\quad \\hat\\beta_1 \\end{aligned}$$",
        r"$y_i = \beta_0 + \beta_1 x_{i1} + \dots + \beta_p x_{ip} + \epsilon_i$, $E(RSS) = (n - 2)\sigma^2$",
    ],
)
def test_what_is_not_known_to_hold_is_not_proved(checked, text):
    findings = checked(text)
    assert findings
    assert "p" not in letters(findings)


def test_a_refutation_shows_data_both_values_and_the_mended_formula(checked):
    (finding,) = checked(r"$\hat\beta_0 = \bar y + \hat\beta_1 \bar x$")
    data, mended = finding.detail.splitlines()
    assert "x = (" in data
    assert "the left side is" in data
    assert mended == r"it holds as \hat{\beta}_0 = \bar{y} - \hat{\beta}_1 \bar{x}"


def test_the_right_formula_is_given_when_no_small_edit_will_do(checked):
    (finding,) = checked(r"$Var(\hat\beta_1) = n \sigma \bar y + S_{yy}$")
    assert finding.detail.endswith(r"= \frac{\sigma^2}{S_{xx}}")


def test_the_reading_is_named_and_a_notation_overrides_it(checked):
    text = r"$R^2 = SSR/SST$"
    assert "regression sum of squares" in checked(text)[0].detail
    assert letters(checked(text, notation="wooldridge")) == "r"
    assert letters(checked(r"$SSR = \sum e_i^2$", notation="kutner")) == "r"
    assert letters(checked(r"$\hat\sigma^2 = SSR/n$", notation="wooldridge")) == "r"


def test_a_slip_in_a_definition_is_reported_once(checked):
    text = r"""$Q(\beta_0) = \sum (y_i + \beta_0)^2 = \sum y_i^2 - 2 n \beta_0 \bar y + n \beta_0^2$ has
    $\frac{dQ}{d\beta_0} = 2n (\beta_0 - \bar y)$."""
    assert letters(checked(text)).count("r") <= 2
    assert letters(checked(text))[:2] == "dr"


def test_the_study_notes_have_their_three_mistakes_and_no_other(shared):
    from slr_sym import check

    assert {f.line for f in check(shared / "notes/study-notes.md") if f.status.is_mistake} == {9, 59, 73}
    lecture = check(shared / "notes/lecture.txt")
    assert not any(finding.status.is_mistake for finding in lecture)
    assert letters(lecture).count("p") >= 22
