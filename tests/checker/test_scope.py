"""What the notes state holds in its item, exercise or section, and a failure elsewhere is no alarm."""

import pytest

MODEL = r"The model is $y_i = \beta_0 + \beta_1 x_i + \epsilon_i$." + "\n\n"
ORIGIN = r"The model is $y_i = \beta x_i + \epsilon_i$." + "\n\n"
USUAL = r"$Var(\hat\beta_1) = \sigma^2/S_{xx}$"
RIVALS = [r"$\hat\beta = \sum y_i / \sum x_i$", r"$\hat\beta = y_n / x_n$"]


def letters(findings):
    return "".join(finding.status[0] for finding in findings)


def listed(items, suffix):
    if suffix == ".md":
        return "".join(f"{number}. {item}\n" for number, item in enumerate(items, 1)) + "\n"
    return "\\begin{enumerate}\n" + "".join(f"\\item {item}\n" for item in items) + "\\end{enumerate}\n"


@pytest.mark.parametrize("suffix", [".md", ".tex"])
def test_rival_estimators_are_definitions_and_then_none_of_them_is_in_force(checked, suffix):
    after = r"Afterwards, $Var(\hat\beta) = \sigma^2/x_n^2 + 1/n$."
    assert letters(checked(ORIGIN + listed(RIVALS, suffix) + after, suffix)) == "dddu"


def test_a_rival_is_judged_by_its_own_definition_within_its_item(checked):
    items = [
        RIVALS[0] + r", so $E(\hat\beta) = \beta$",
        RIVALS[1] + r", so $Var(\hat\beta) = \sigma^2/x_n^2$",
    ]
    assert letters(checked(ORIGIN + listed(items, ".md"))) == "ddpdp"


def test_a_slip_in_a_list_of_equivalent_formulas_is_still_found(checked):
    items = [r"$\hat\beta_1 = S_{xy}/S_{xx}$", r"$\hat\beta_1 = r s_x/s_y$"]
    assert letters(checked(MODEL + listed(items, ".md"))) == "dpr"


def test_an_answer_is_not_held_to_the_definition_in_the_last_item(checked):
    items = [item.replace("hat", "tilde") for item in RIVALS]
    answers = [r"$Var(\tilde\beta) = n\sigma^2/(\sum x_i)^2$"]
    assert letters(checked(ORIGIN + listed(items, ".md") + "Answers\n\n" + listed(answers, ".md"))) == "dddu"


def test_an_estimator_that_is_proposed_is_no_claim_about_least_squares(checked):
    found = checked(ORIGIN + f"Here is another linear estimator: {RIVALS[0]}")
    assert found[-1].status == "conditional"


@pytest.mark.parametrize(
    ("exercise", "suffix"),
    [("\\begin{{problem}}\n{}\n\\end{{problem}}\n", ".tex"), ("**Exercise 2.** {}\n\n", ".md")],
)
def test_an_assumption_ends_with_its_exercise(checked, exercise, suffix):
    first = exercise.format(r"Assume that $Var(\epsilon_i) = \sigma^2 x_i^2$.") + f"So {USUAL}.\n\n"
    assert letters(checked(MODEL + first + exercise.format(USUAL), suffix))[-2:] in ("cp", "rp")


def test_what_is_said_in_passing_ends_with_its_item(checked):
    items = [r"If $Var(\epsilon_i) = 4\sigma^2$, the line is less sure.", f"Show that {USUAL}."]
    later = r"Lastly, $Var(\hat\beta_1) = 4\sigma^2/S_{xx}$."
    found = checked(MODEL + listed(items, ".md") + later)
    assert letters(found) == "ddpc"
    assert "if line 3 still applies" in found[-1].detail


def test_an_aside_of_several_statements_is_not_part_of_the_chain(checked):
    rows = r"E(\bar y) &= \frac1n \sum E(y_i) \quad \text{as } \sum e_i = 0, \bar e = 0"
    rows += r" \\ &= \beta_0 + \beta_1 \bar x"
    assert letters(checked(MODEL + rf"$$\begin{{aligned}}{rows}\end{{aligned}}$$")) == "dpppp"


def test_an_error_of_a_stated_form_is_no_longer_the_residual(checked):
    found = checked(MODEL + r"Take $e_i = x_i u_i$. Its spread is $Var(e_i) = x_i^2 Var(u_i)$.")
    assert letters(found) == "ddp"


@pytest.mark.parametrize(
    "words",
    [
        "Допустим, что остатков нет вовсе. Тогда",
        "假设所有的观测点恰好都在同一条直线上，那么",
        "Wir nehmen nun an, dass alle Punkte genau auf einer Geraden liegen. " * 6,
    ],
)
def test_in_prose_that_cannot_be_read_only_a_slip_is_reported(checked, words):
    special, slip = r"$$S_{xy}^2 = S_{xx} \sum (y_i - \bar y)^2$$", r"$$b_0 = \bar y + b_1 \bar x$$"
    assert letters(checked(f"{words}\n{special}\n{slip}")) == "ur"
    assert letters(checked(f"We find\n{special}\n{slip}")) == "rr"


@pytest.mark.parametrize(
    ("mistake", "fix"),
    [
        (r"\hat\beta_0 = \bar y - \beta_1 \bar x", r"\hat{\beta}_1 \bar{x}"),
        (r"Var(\beta_1) = \sigma^2/S_{xx}", r"(\hat{\beta}_1)"),
        (r"\hat y_i = \beta_0 + \beta_1 x_i", r"\hat{\beta}_0 + \hat{\beta}_1 x_i"),
        (r"y_i - \bar y = \beta_1 (x_i - \bar x) + \epsilon_i", "+ e_i"),
        (r"Var(\bar y) = s^2/n", r"\sigma^2 / n"),
    ],
)
def test_a_lost_hat_or_mean_error_or_an_estimate_for_sigma_is_a_mistake(checked, mistake, fix):
    last = checked(MODEL + r"We have $\hat\beta_1$ and $e_i$." + f"\n$${mistake}$$")[-1]
    assert last.status.is_mistake
    assert fix in last.detail


@pytest.mark.parametrize(
    "notes",
    [
        r"To find $\hat\beta_0$, solve the normal equations: $$\beta_0 = \bar y - \beta_1 \bar x$$",
        r"These notes put no hats on anything: $$\beta_0 = \bar y - \beta_1 \bar x$$",
        r"The estimated variance is $$Var(\hat\beta_1) = s^2/S_{xx}$$",
    ],
)
def test_what_the_author_plausibly_meant_stays_conditional(checked, notes):
    assert checked(MODEL + notes)[-1].status == "conditional"


@pytest.mark.parametrize(
    ("notes", "statuses"),
    [
        (r"$$ESS = \sum_i (\hat y_i - \bar y_i)^2$$", {"malformed"}),
        (r"$$\sigma^2\set{\hat\beta_1} = \sigma^2/\sum (x_i + \bar x)^2$$", {"refuted"}),
        (r"$$x_i y_i(1) = x_i (y_i(1) + y_i(0))$$", {"undecided"}),
        (r"$$y = X\beta + \epsilon$$", {"definition"}),
        (r"$$\bar x = \mbox{\boldmath $a$} \cdot \mbox{\boldmath $x$} / n$$", {"undecided"}),
        (r"$$(\frac1n \sum x_i^2)^{-1} \xrightarrow{p} E(x_i^2)$$", {"refuted"}),
    ],
)
def test_marks_that_change_the_meaning_are_heeded(checked, notes, statuses):
    assert checked(MODEL + notes)[-1].status in statuses


@pytest.mark.parametrize(
    "notes",
    [
        MODEL + r"$$y_i = y_i + e_i$$",
        MODEL + r"$$\frac1n \sum y_i = y$$",
        MODEL + r"With residuals $e_i$, $$RSS = \sum \epsilon_i^2$$",
        r"$y_i = \beta_0 + \beta_1 x_{i1} + \dots + \beta_p x_{ip} + \epsilon_i$ $$ESS/TSS = 1 + RSS/TSS$$",
    ],
)
def test_a_short_formula_that_has_lost_a_mark_or_changed_a_sign_is_a_mistake(checked, notes):
    assert checked(notes)[-1].status.is_mistake
