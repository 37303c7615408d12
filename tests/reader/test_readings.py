"""One reading for a whole chain, every reading for a refutation, and nothing dropped."""

import pytest

from slr_sym import prove


@pytest.mark.parametrize(
    "chain",
    [
        r"\frac{1}{2n} = 1/2n = \frac{n}{2}",
        r"Cov(b_0, b_1) = E(b_0 - \beta_0)(b_1 - \beta_1) = 0",
        r"Var(b_1) = E[b_1 - \beta_1]^2 = 0",
        r"Var(b_1) = \sigma^2(b_1) = b_1 \sigma^2",
        r"SSE + SSR - ESS = SSR + SSE - ESS = SSR + 1",
    ],
)
def test_a_chain_that_needs_two_readings_is_refuted(chain):
    assert prove(chain).status == "refuted"


@pytest.mark.parametrize("chain", [r"0 \le R^2 \ge -1", r"n + 1 \ne n \ne n + 1"])
def test_a_chain_is_proved_only_if_the_kernel_chains_it(chain):
    verdict = prove(chain)
    assert (verdict.status, "each link holds" in verdict.reason) == ("undecided", True)


@pytest.mark.parametrize(
    ("claim", "reading"),
    [
        (r"\frac{1}{2n} = 1/2n = \frac{2}{4n}", "dividing by n too"),
        (r"1/2n = n/2", "dividing by 2 only"),
        (r"1/2n \sum x_i = \bar x/2", "dividing by 2 n only"),
        (r"1/\sum x_i \bar y = \bar y/(n \bar x)", "ending with x_i"),
        (r"Var(b_1) = E[b_1 - \beta_1]^2 = E[b_1^2] - E[b_1]^2", "applying to all"),
        (r"Cov(b_0, b_1) = E(b_0 - \beta_0)(b_1 - \beta_1) = -\sigma^2 \bar x/S_{xx}", "applying to all"),
        (r"Var\, b_1 \cdot S_{xx} = \sigma^2", "applying to b_1"),
        (r"\sigma^2(b_1) = \sigma^2/S_{xx}", "the spread"),
        (r"s^2 (\bar y) = \bar y s^2", "a product"),
        (r"\hat\beta_1 = \bar y - \hat\beta_2 \bar x", "the intercept"),
    ],
)
def test_a_proof_names_its_reading(claim, reading):
    verdict = prove(claim)
    assert (verdict.status, reading in verdict.reason) == ("proved", True)


@pytest.mark.parametrize(
    "claim",
    [
        r"Var(b_1) = E[b_1]^2 - \beta_1^2",
        r"\sum y_i - \hat y_i = 0",
        r"\sum x_i - \bar x = 0",
        r"\sum {x_i - \bar x}^2 = S_{xx}",
        r"s_x^2 = S_{xx}/n",
        r"\sigma_y = \sigma",
        r"b_0 = \bar y, \bar x = 0",
    ],
)
def test_what_holds_only_in_a_less_usual_reading_is_undecided(claim):
    assert prove(claim).status == "undecided"


def test_too_many_readings_refute_nothing():
    verdict = prove("RSS = " + " + ".join(f"1/{k}n" for k in range(2, 12)))
    assert (verdict.status, "ways to read it" in verdict.reason) == ("undecided", True)


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        (r"x_i = x_1, i = 1", "proved"),
        (r"x_i = x_n \quad (i = n)", "proved"),
        (r"x_i = x_1 \text{ for } i = 1, \dots, n", "refuted"),
        (r"x_i = x_1 \quad \forall i", "refuted"),
        (r"x_i = x_1, i = 2, \dots, n", "undecided"),
        (r"x_i = x_1, i = 1, 2", "undecided"),
        (r"x_i = x_1 \text{ in the first row}", "undecided"),
        (r"b_0 = \bar y \text{ if } \bar x = 0", "proved"),
        (r"b_0 \overset{\bar x = 0}{=} \bar y", "undecided"),
        (r"b_0 \overset{(1)}{=} \bar y", "refuted"),
        (r"\sum e_i = 0 \text{ + 1}", "refuted"),
        (r"\sum e_i = 0 \mbox{$+ \bar x$}", "refuted"),
        (r"\underset{j \ne i}{\sum} e_j = -e_i", "proved"),
        (r"\underbrace{\bar x}^2 = \bar x", "refuted"),
        (r"E(y_j \mid x_i = 1) = \beta_0 + \beta_1", "refuted"),
        (r"TSS = \sum (y_i - \bar{y_i})^2", "proved"),
        (r"\beta_0(0) + \beta_1(1) = \beta_1", "proved"),
    ],
)
def test_every_part_counts(claim, status):
    assert prove(claim).status == status


@pytest.mark.parametrize(
    "claim",
    [
        *(
            f"{mark}_i = y_i"
            for mark in (r"\textbf{y}", r"{\bf y}", "𝐲", r"\mathbb{Y}", r"\underset{\sim}{y}")
        ),
        *(f"y_i{mark} = y_i" for mark in ("(1)", "^{(1)}", "^1", "'", "^*")),
        *(f"b_1{mark} = b_1" for mark in ("^{(1)}", "'", "^*", "^{WLS}", "^{2SLS}")),
        r"\mbox{\boldmath $y$}_i = y_i",
        r"\overset{\circ}{x}_i = x_i",
        r"\bar y(1) - \bar y(0) = \bar y",
        r"b_1(\lambda) = \lambda b_1",
        r"\sum v(x_i) e_i = 0",
        r"\sigma^2(x_i) = \sigma^2 x_i",
        r"RSS(0) = 0",
        r"TSS = \sum (y_i - \bar y_i)^2",
        r"E(\bar y \mid x_i = 1) = \beta_0 + \beta_1 \bar x",
        r"E(b_0 \mid x = 0) = \beta_0",
        r"RSS(b_0, b_1 \mid \beta_1 = 0) = RSS",
        r"Cov(\hat y_0, \hat y_h) = Var(\hat y_0)",
        r"\mu^* = \mu",
        r"\text{\textbf{y}}_i = y_i",
        r"1 000 = 0",
        r"t_0 = t_1",
        r"E^*(b_1) = e_0 b_1",
        r"\sum_{m=1}^n m = nm",
        r"\left.\frac{\partial RSS}{\partial \beta_1}\right|_{\beta_0 = b_1, \beta_1 = b_0} = 0",
        r"\sum e_i = 0 \text{ plus } 1",
        r"\sum e_i = 0 \\ \text{for no model}",
    ],
)
def test_what_would_hold_with_a_part_dropped_is_undecided(claim):
    assert prove(claim).status == "undecided"
