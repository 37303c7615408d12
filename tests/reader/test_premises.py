"""LaTeX is read under the model, the notation and the hypotheses that came with it."""

import pytest

from slr_sym import derive, prove
from slr_sym.errors import InputError
from slr_sym.reader import read_model
from slr_sym.symbols import (
    ESS,
    E,
    Eq,
    Model,
    Var,
    beta1,
    column,
    constant,
    epsilon,
    heteroscedastic,
    intercept,
    mu,
    n,
    normal,
    ordinary,
    origin,
    sigma,
    total,
    two_predictors,
    weighted,
    x,
    x_mean,
    y_mean,
)
from slr_sym.typeset import get_notation

UNEQUAL = r"Var(\epsilon_i) = \sigma^2 x_i^2"


@pytest.mark.parametrize(
    ("claim", "model", "status"),
    [
        (r"E(\bar y) = \mu", None, "proved"),
        (r"E(\bar y) = \mu", ordinary, "undecided"),
        (r"E(\bar y) = \mu", Model(mu * x), "refuted"),
        (r"E(\hat\mu) = \mu", Model(mu * x), "proved"),
        (r"E(\hat a) = a", Model(constant("a") + constant("b") * x), "proved"),
        (r"E(\hat\alpha) = \alpha", Model(constant("alpha") * x), "proved"),
        (r"\sum v_i e_i = 0", Model(weights=column("v", positive=True)), "proved"),
        (r"\hat\beta_1 = \sum k_i y_i", weighted, "proved"),
        (r"F = MSR/MSE", two_predictors, "proved"),
        (r"E(\tilde\beta_1) = \beta_1", origin, "proved"),
        (r"E(\tilde\beta_1) = \beta_1", normal, "undecided"),
        (r"Var(b_1) = \sum k_i^2 \sigma_i^2", heteroscedastic, "proved"),
        (r"\widehat{Var}(b_1) = s^2/S_{xx}", Model(variance=4 * sigma**2), "proved"),
    ],
)
def test_the_model_that_was_passed_binds(claim, model, status):
    assert prove(claim, model).status == status


def test_derive_reads_the_estimates_of_its_model():
    assert derive(r"E(\hat\beta_1)", two_predictors).result == beta1
    assert prove(Eq(derive(r"Var(\hat\beta_1)", origin).result, sigma**2 / total(x**2)))


@pytest.mark.parametrize(
    ("claim", "given", "status"),
    [
        (r"Var(b_1) = \sigma^2/S_{xx}", [UNEQUAL], "refuted"),
        (r"Var(b_1) = \sigma^2 \sum k_i^2 x_i^2", [UNEQUAL], "proved"),
        (r"Var(b_1) = \sigma^2 \sum k_i^2 x_i^2", [r"Var(u \mid x) = \sigma^2 x^2"], "proved"),
        (r"Var(b_1) = \sum k_i^2 \sigma_i^2", [r"\epsilon_i \sim N(0, \sigma_i^2)"], "proved"),
        (r"Var(RSS) = 2(n - 2)\sigma^4", r"\epsilon_i \sim N(0, \sigma^2)", "proved"),
        (r"E(b_0) = \beta_0 + \alpha", [Eq(E(epsilon), constant("alpha"))], "proved"),
        (r"E(b_0) = \beta_0 \text{ where } E(\epsilon_i) = \alpha", [], "refuted"),
        (r"Var(\bar y) = (\sigma^2 + (n - 1) c)/n", [r"Cov(\epsilon_i, \epsilon_j) = c, i \ne j"], "proved"),
        (r"Var(\bar y) = \sigma^2/n", [r"Var(\epsilon_i) = h(x_i)"], "undecided"),
        (r"Var(\bar y) = \sigma^2/n", [r"Var(\epsilon_i) = 4"], "undecided"),
        (r"E(\sum c_i y_i) = \beta_1", [r"\sum c_i = 0", r"\sum c_i x_i = 1"], "proved"),
        (r"E(\sum c_i y_i) = \beta_1", [r"\sum c_i = 0"], "refuted"),
        (r"\bar x = 0", [r"x_i = 0, i > 1"], "undecided"),
        (r"Var(\bar y) = 4\sigma^2/n", [r"Var(\epsilon_i) = 4\sigma^2, i = 1"], "undecided"),
        (r"Var(\bar y) = \sigma^2 \bar x/n", [r"\sigma_i^2 = \sigma^2 x_i"], "proved"),
        (r"\sum e_i = 0 \text{ where } \hat y_i = b_1 x_i", [], "undecided"),
        (r"E(RSS) = (n - 2)\sigma^2 \text{ where } RSS = \sum e_i^2", [], "proved"),
        (r"h_{ii} = 1/n", [r"x_i = \bar x"], "proved"),
        (r"\sum c_i y_i = \sum y_i", [r"c_i = 1"], "proved"),
        (Eq(intercept, y_mean), [r"\bar x = 0"], "proved"),
    ],
)
def test_hypotheses(claim, given, status):
    assert prove(claim, given=given).status == status


def test_derive_takes_hypotheses_in_latex():
    assert prove(Eq(derive(r"Var(\bar y)", given=[UNEQUAL]).result, sigma**2 * total(x**2) / n**2))
    assert prove(
        Eq(derive(Var(intercept), given=[r"\bar x = 0"]).result, sigma**2 / n), given=[Eq(x_mean, 0)]
    )


def test_a_hypothesis_that_cannot_be_read_is_never_left_out():
    assert "in the hypothesis" in prove(r"\sum e_i = 0", given=["the errors are odd"]).reason
    with pytest.raises(InputError, match="in the hypothesis"):
        derive(r"Var(b_1)", given=["x_i"])
    with pytest.raises(InputError, match="a named result has its own"):
        derive("slope-variance", given=[UNEQUAL])


def test_a_notation_governs_reading_and_printing():
    assert [prove("R^2 = 1 - SSR/SST", notation=name).status for name in ("wooldridge", "kutner")] == [
        "proved",
        "refuted",
    ]
    assert "SSR" in repr(prove(r"SSR = \sum \hat u_i^2", notation="wooldridge"))
    assert prove(Eq(derive("E(SSE)", notation="wooldridge").result, E(ESS)))
    own = get_notation("islr").override({"x": "T", "t": "t^*", "s_squared": "v^2", "slope": "m"})
    assert prove(r"\widehat{Var}(m) = v^2/S_{TT} = v^2/\sum (T_i - \bar T)^2", notation=own)


def test_a_model_from_its_equation():
    assert read_model(r"y_i = \beta_0 + \beta_1 x_i + \varepsilon_i") is ordinary
    assert prove(r"\hat b = \sum x_i^2 y_i/\sum x_i^4", read_model(r"y = b x^2 + u"))
    with pytest.raises(InputError, match="must have the form"):
        read_model(r"y_i = \beta_1 x_i")
