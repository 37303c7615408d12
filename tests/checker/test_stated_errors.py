"""What notes say of the errors replaces the assumption that it contradicts."""

import pytest

MODEL = r"The model is $y_i = \beta_0 + \beta_1 x_i + \epsilon_i$." + "\n\n"
USUAL = r"$Var(\bar y) = \sigma^2/n$"


def letters(findings):
    return "".join(finding.status[0] for finding in findings)


@pytest.mark.parametrize(
    "statement",
    [
        r"$Var(\epsilon_i) = \sigma^2 x_i^2$",
        r"$\sigma^2 x_t^2 = \operatorname{Var}[\varepsilon_t]$",
        r"$Var(\epsilon \mid x) = \sigma^2 x^2$",
        r"$Var(Y_i) = \sigma^2 X_i^2$",
        r"$E(\epsilon_i^2) = \sigma^2 x_i^2$",
        r"$SD(\epsilon_i) = \sigma |x_i|$",
        r"$\sigma^2\{\epsilon_i\} = \sigma^2 x_i^2$",
        r"$\sigma^2_{\epsilon_i} = \sigma^2 x_i^2$",
        r"$Var(\epsilon_i) = \sigma_i^2 = \sigma^2 x_i^2$",
        r"$\epsilon_i \sim N(0, \sigma^2 x_i^2)$",
        r"$\epsilon_i \overset{ind}{\sim} (0, \sigma^2 x_i^2)$",
        r"$Y_i \mid x_i \sim N(\beta_0 + \beta_1 x_i, \sigma^2 x_i^2)$",
        r"$Y \mid X = x \sim N(\beta_0 + \beta_1 x, \sigma^2 x^2)$",
        r"The errors have mean zero and variance $\sigma^2 x_i^2$",
        r"Let the $\epsilon_i$ be independent, with variance $\sigma^2 x_i^2$",
        r"The errors are independent $N(0, \sigma^2 x_i^2)$",
        r"Suppose $Var(\epsilon_i) = E(\epsilon_i^2) - 0 = \sigma^2 x_i^2$",
        r"The variance of the errors is $\sigma^2 x_i^2$",
        "Assumptions:\n\n- $E(\\epsilon_i) = 0$\n- $Var(\\epsilon_i) = \\sigma^2 x_i^2$\n\nSo",
    ],
)
def test_a_variance_in_any_spelling(checked, statement):
    claims = rf"{USUAL}, $Var(\bar y) = \sigma^2 \sum x_i^2/n^2$, $Var(\bar y) = \sigma^2 \sum x_i^2/n$"
    usual, true, false = checked(f"{MODEL}{statement}. {claims}")[-3:]
    assert letters([usual, true, false]) == "cpr"
    assert "Var(εᵢ) = " in true.detail


@pytest.mark.parametrize(
    ("statement", "usual", "true"),
    [
        (r"$E(\epsilon_i) = \mu$", r"E(b_0) = \beta_0", r"E(b_0) = \beta_0 + \mu"),
        (r"$\epsilon_i \sim N(\mu, \sigma_i^2)$", r"E(b_0) = \beta_0", r"E(b_0) = \beta_0 + \mu"),
        (r"the errors have mean $\alpha$", r"E(b_0) = \beta_0", r"E(b_0) = \beta_0 + \alpha"),
        (r"$E(\epsilon_i | x_i) = \gamma x_i$", r"E(b_1) = \beta_1", r"E(b_1) = \beta_1 + \gamma"),
        (r"$E(y_i) = \beta_0 + \beta_1 x_i + 1$", r"E(b_0) = \beta_0", r"E(b_0) = \beta_0 + 1"),
        (r"$Cov(\epsilon_i, \epsilon_j) = c$", USUAL[1:-1], r"Var(\bar y) = (\sigma^2 + (n - 1) c)/n"),
        (r"$E(\epsilon_i \epsilon_j) = c$", USUAL[1:-1], r"Var(b_1) = (\sigma^2 - c)/S_{xx}"),
        (r"$Corr(y_i, y_j) = \rho$", USUAL[1:-1], r"Var(b_1) = (1 - \rho)\sigma^2/S_{xx}"),
    ],
)
def test_a_mean_or_a_covariance(checked, statement, usual, true):
    assert letters(checked(f"{MODEL}Assume {statement}. Then ${usual}$ and ${true}$.")[-2:]) == "cp"


@pytest.mark.parametrize(
    "statement",
    [
        r"Cov(\epsilon_i, \epsilon_{i+1}) = \rho",
        r"Cov(\epsilon_i, \epsilon_j) \ne 0",
        r"Cov(\epsilon_i, \epsilon_j) = \begin{cases} \sigma^2 & i = j \\ \rho & i \ne j \end{cases}",
        r"\epsilon_t = \rho \epsilon_{t-1} + v_t",
        r"Var(\epsilon) = \sigma^2 \Omega",
        r"Var(\epsilon_i) \propto x_i",
        r"Var(\epsilon_i) = \sigma^2 h(x_i)",
        r"y_i = \beta_0 + \beta_1 x_i + x_i \epsilon_i",
        r"Var(\epsilon_1) = 2\sigma^2",
    ],
)
def test_what_cannot_be_followed_leaves_undecided_just_what_depends_on_it(checked, statement):
    assert (
        letters(checked(rf"{MODEL}Let ${statement}$. {USUAL}, $E(b_1) = \beta_1$, $\sum e_i = 0$")) == "ddupp"
    )


@pytest.mark.parametrize(
    "statement",
    [
        r"Var(\boldsymbol\epsilon) = \sigma^2 \mathbf{I}_n",
        r"\epsilon \sim N(0, \sigma^2 I)",
        r"\epsilon_i \sim N(0, \sigma)",
        r"Var(\epsilon_i) < \infty",
        r"Cov(\epsilon_i, \epsilon_j) = \begin{cases} \sigma^2 & i = j \\ 0 & \text{otherwise} \end{cases}",
    ],
)
def test_the_usual_assumptions_in_other_spellings_change_nothing(checked, statement):
    assert checked(f"{MODEL}Let ${statement}$. {USUAL}")[-1].status == "proved"


UNEQUAL = r"$Var(\epsilon_i) = \sigma^2 x_i^2$"


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (f"Assume {UNEQUAL}.\n\n# Results\n\n{USUAL}, as for $b_1$", "conditional"),
        (f"Assume {UNEQUAL}. {MODEL} {USUAL}", "conditional"),
        (rf"Assume {UNEQUAL}. Now let $Var(\epsilon_i) = \sigma^2$. {USUAL}", "proved"),
        (f"Assume {UNEQUAL}.\n\n# Back\n\nAssume constant variance again. {USUAL}", "proved"),
        (f"If {UNEQUAL}, much changes.\n\n# Results\n\n{USUAL}, as for $b_1$", "proved"),
    ],
)
def test_how_long_a_statement_stands(checked, text, status):
    assert checked(MODEL + text)[-1].status == status


def test_a_statement_after_its_use_applies_to_it(checked):
    assert letters(checked(f"{MODEL}{USUAL}, where {UNEQUAL}.")) == "dcd"


@pytest.mark.parametrize("words", ["Under our assumptions,", "Assume normal errors. Then", "By assumption"])
def test_a_wrong_moment_of_y_is_no_assumption_for_standing_near_one(checked, words):
    assert checked(rf"{MODEL}{words} $Var(y_i) = \sigma^2/(n + 1)$.")[-1].status == "refuted"


def test_other_errors_are_not_the_models(checked):
    assert checked(rf"{MODEL}The prediction error has variance $2 \sigma^2$. {USUAL}")[-1].status == "proved"


@pytest.mark.parametrize(
    "statement",
    [
        rf"Assume {UNEQUAL} instead of $Var(\epsilon_i) = \sigma^2$",
        f"Assume {UNEQUAL}.\n\nIt would be wrong to assume constant variance",
        r"Assume $E(\epsilon \epsilon^T) = \sigma^2 \Omega$",
        r"Assume $Var(\sqrt{w_i} \epsilon_i) = \sigma^2$",
        r"Assume $\epsilon_i = a_i + \theta a_{i-1}$",
        r"Assume $\epsilon_i \sim \text{LogNormal}(0, \sigma^2)$",
        r"Assume $Cov(\epsilon_i, \epsilon_j) = \rho$ if $|i - j| = 1$",
        r"Assume $y_i$ has variance $\sigma^2 x_i$",
        r"Assume the errors have variance proportional to $x_i$",
        "Let the errors be correlated",
        r"Now $y_i = \beta_0 + \beta_1 \log x_i + \epsilon_i$",
    ],
)
def test_a_contradicted_assumption_is_never_kept(checked, statement):
    assert checked(f"{MODEL}{statement}. Then {USUAL}")[-1].status in ("conditional", "undecided")


@pytest.mark.parametrize(
    "words",
    [
        "We allow the variance to differ from one observation to the next.",
        "We drop the assumption of homoskedasticity.",
        "Homoskedasticity fails here.",
        "The spread of the errors grows with $x$.",
        "The errors have variance 4.",
        r"Let $\sigma_i^2$ denote the variance of $\epsilon_i$.",
        r"The error variance, $\sigma^2 x_i$, is known.",
        r"The errors are uniform on $[-\sigma, \sigma]$.",
        "Suppose the $y_i$ are Poisson counts.",
        "The errors follow an AR(1) process.",
        "The errors within a school are correlated.",
        "The observations are not independent.",
        "Assume that the errors are correlated.\n\n# Results for $b_1$\n\n",
        "If the errors are heteroskedastic,",
        r"The error variance is now $2\sigma^2$.",
        r"Each $y_i$ has mean $\beta_0 + \beta_1 x_i$ and variance $\sigma^2 x_i$.",
        "The assumptions are:\n\n- mean zero\n- variance $\\sigma^2 x_i^2$\n\n",
    ],
)
def test_an_assumption_given_up_in_words_proves_nothing(checked, words):
    assert checked(f"{MODEL}{words} Then {USUAL}")[-1].status in ("conditional", "refuted")


def test_words_after_a_formula_count_too(checked):
    assert checked(f"{MODEL}{USUAL}, even when the errors are correlated.")[-1].status == "conditional"


@pytest.mark.parametrize(
    "words",
    [
        "The errors no longer have mean zero",
        "The mean of the errors is 5",
        "Suppose the error is correlated with the regressor",
    ],
)
def test_a_mean_given_up_in_words_bears_only_on_means(checked, words):
    assert letters(checked(rf"{MODEL}{words}. $E(b_0) = \beta_0$, {USUAL}")[-2:]) == "cp"


@pytest.mark.parametrize(
    "words",
    [
        "The errors are neither correlated nor heteroskedastic",
        "The errors are not only uncorrelated but independent",
        "The variance of the errors does not change with $x$",
        "We will check whether the errors are correlated",
        "If the errors are correlated, other methods are needed",
        r"The errors are uniform with mean zero and variance $\sigma^2$",
        "The residuals do not have constant variance",
        "As the error variance increases, precision is lost",
        "Here $x$ and $y$ are positively correlated",
    ],
)
def test_words_that_give_up_nothing(checked, words):
    assert checked(f"{MODEL}{words}. Then {USUAL}")[-1].status == "proved"


def test_a_variance_of_zero_is_no_assumption(checked):
    assert checked(rf"{MODEL}We have $0 = E\epsilon_i^2 = \sigma^2$")[1].status.is_shown


@pytest.mark.parametrize(
    "statement", [r"Cov(\epsilon_i, \epsilon_j) = \rho^{|i - j|} \sigma^2", r"Cov(y_i, y_j) = \rho^{|i - j|}"]
)
def test_autoregressive_errors_are_followed(checked, statement):
    assert letters(checked(rf"{MODEL}Let ${statement}$. {USUAL}, $E(b_1) = \beta_1$")) == "ddcp"


def test_a_covariance_stated_after_its_use_applies_to_it(checked):
    claim = r"Var(\bar y) = \sigma^2 (\rho + (1 - \rho)/n)"
    found = checked(rf"{MODEL}$${claim} \quad \text{{if }} Cov(\epsilon_i, \epsilon_j) = \rho \sigma^2$$")
    assert found[-2].status == "proved"
