"""Everyday words hide nothing, and words that do lower a mistake are quoted."""

import pytest

MISTAKES = [
    r"Var(\hat\beta_1) = \sigma^2/n",
    r"\sum y_i e_i = 0",
    r"R^2 = RSS/TSS",
    r"RSS \ge TSS",
    r"\hat\beta_0 = \bar y - \hat\beta_1 x_i",
    r"(\hat\beta_1 - \beta_1)/SE(\hat\beta_1) \sim t_{n-1}",
]
EVERYDAY = [
    "We arrive at",
    "We need",
    "The slope is a weighted sum, so",
    "As a weighted average it must satisfy",
    "Looking at",
    "Now",
    "In this case",
    "Given",
    "Setting",
    "The proof requires",
    "This is perfectly general, and a robust habit, so",
    "Extreme care gives",
    "Let us see. The least squares estimator has",
    "Nothing can go wrong:",
    "It takes until",
]
LOWERING = [
    ("If", '"If"'),
    ("A common mistake is", '"common mistake"'),
    ("In ridge regression,", '"ridge"'),
    ("With weighted least squares,", '"weighted least"'),
    ("With standardised variables,", '"standardised"'),
    ("# Time series\n\n", '"Time series"'),
    ("When $x_i = 0$, we get", '"x_i = 0"'),
]


@pytest.mark.parametrize("words", EVERYDAY)
def test_everyday_words_change_nothing(checked, words):
    plain = checked(" ".join(f"\n\nThus ${mistake}$." for mistake in MISTAKES))
    worded = checked(" ".join(f"\n\n{words} ${mistake}$." for mistake in MISTAKES))
    assert [finding.status.is_mistake for finding in plain] == [True] * len(MISTAKES)
    assert [finding.status for finding in worded] == [finding.status for finding in plain]


@pytest.mark.parametrize(("words", "quoted"), LOWERING)
def test_no_words_take_a_mistake_out_of_sight(checked, words, quoted):
    findings = [checked(f"{words} ${mistake}$.")[-1] for mistake in MISTAKES]
    assert all(finding.status.is_mistake or quoted in finding.detail for finding in findings)
    assert all(finding.status.is_shown for finding in findings)
    assert (findings[0].status, "the left side is" in findings[0].detail) == ("conditional", True)


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        (r"$$Var(b_1) = \sigma^2/n \text{ if the design is balanced}$$", "if the design is balanced"),
        (r"$$Var(b_1) \overset{?}{=} \sigma^2/n$$", "?"),
        (r"$Var(b_1) = \sigma^2/n$ times a factor", "times a"),
        (r"$$Var(b_1)$$ which turns out $$= \sigma^2/n$$", "which turns out"),
        (r"$c_i = x_i - \bar x$, $b_1$. Define $c_i = x_i + \bar x$.", "Define"),
        (r"Our notation: $$S_{xx} = \sum x_i^2 + \bar y$$ and $b_1$", "notation"),
    ],
)
def test_words_in_other_places_are_quoted_too(checked, text, quoted):
    last = checked(text)[-1]
    assert (last.status, f'"{quoted}"' in last.detail) == ("conditional", True)


def test_no_words_excuse_a_slip_of_one_sign(checked):
    assert checked(r"If $\hat\beta_0 = \bar y + \hat\beta_1 \bar x$")[-1].status == "refuted"


@pytest.mark.parametrize("again", [r"\sum y_i e_i = 0", r"0 = \sum y_i e_i"])
def test_no_claim_is_proved_from_itself(checked, again):
    findings = checked(rf"Suppose $\sum y_i e_i = 0$. Then ${again}$.")
    assert [finding.status for finding in findings] == ["conditional"] * 2


@pytest.mark.parametrize(
    ("text", "conditions"),
    [
        (r"$b_1$, $\frac{\sigma^2}{n-3} > 0$", ["n > 3"]),
        (r"$b_1 = S_{xy}/S_{xx}$", ["Sxx > 0"]),
        (r"$E(s^2) = \sigma^2$ for $b_1$", ["Sxx > 0", "n > 2", "uncorrelated"]),
        (r"If $RSS = 0$ then $R^2 = 1$", ["RSS = 0 (line 1)", "Sxx > 0"]),
        (r"With normal errors, $Var(RSS) = 2(n-2)\sigma^4$", ["normal", "Sxx > 0"]),
        (r"$h_{ii} = 1/n + (x_1 - \bar x)^2/S_{xx}$ for $i = 1$", ["i = 1", "Sxx > 0"]),
    ],
)
def test_a_proof_shows_all_its_conditions(checked, text, conditions):
    last = checked(text)[-1]
    assert last.status == "proved"
    assert [condition for condition in conditions if condition not in last.detail] == []


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (r"Suppose $x_i = 0$ for $i > 1$. Then $$\bar x = 0$$", "conditional"),
        (r"It follows that $\hat\beta_1 = 1$", "conditional"),
        (r"Therefore $E(y_i) = \beta_1 x_i$", "conditional"),
        (r"Here $n = 10$ and $\sum x_i = 50$. Hence $\bar x = 5$", "undecided"),
        (r"If all the points lie on the line, then $R^2 = 1$", "undecided"),
        (r"Centre the predictor, so that $\bar x = 0$", "definition"),
    ],
)
def test_a_consequence_is_neither_data_nor_a_model(checked, text, status):
    assert checked(rf"$y_i = \beta_0 + \beta_1 x_i + \epsilon_i$. {text}")[-1].status == status


@pytest.mark.parametrize(
    ("supposed", "claim", "status"),
    [
        (r"\bar x = 0", r"Cov(S_{xy}, \hat\beta_0) = -\sigma \bar x", "conditional"),
        (r"\beta_1 = 0", r"E(\hat\beta_1) = -\beta_1", "conditional"),
        (r"\bar x = 0", r"E(\hat\beta_1) = -\beta_1", "refuted"),
    ],
)
def test_what_holds_under_a_supposed_zero_is_no_mistake(checked, supposed, claim, status):
    assert checked(f"Assume ${supposed}$. Then $${claim}$$")[-1].status == status
