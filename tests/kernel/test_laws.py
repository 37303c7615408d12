"""A law's parameters are computed from proved premises, and each rule refuses premises that fall short."""

import dataclasses

import pytest

import slr_sym as slr
from slr_sym import kernel
from slr_sym.kernel import laws
from slr_sym.language.laws import StudentT
from slr_sym.language.nodes import Plus
from slr_sym.proof import laws as page_laws
from slr_sym.symbols import *  # noqa: F403

# ruff: noqa: F405
ERRORS = total((epsilon / sigma) ** 2)
LEVEL = (y_mean - beta0 - beta1 * x_mean) / (sigma / sqrt(n))
TILT = (slope - beta1) / (sigma / sqrt(Sxx))
SCALED = RSS / sigma**2


def proved(left, right, model=normal, given=()):
    return kernel.prove(Eq(left, right), model.setting, given)


def standard(value, model=normal):
    return laws.normal(proved(E(value), 0, model), proved(Var(value), 1, model))


def remainder(rest, *taken, model=normal, whole=ERRORS):
    split = proved(whole, Plus(rest, *(each**2 for each in taken)), model)
    return laws.cochran(split, [standard(each, model) for each in taken])


def ratio(top, df=n - 2, given=()):
    value = top / sqrt(SCALED / df)
    return proved(value, value, given=given)


@pytest.fixture(scope="module")
def chi_squared():
    return remainder(SCALED, LEVEL, TILT)


def test_degrees_of_freedom_are_counted(chi_squared):
    assert str(chi_squared.statement) == "RSS/σ² ∼ χ²(n - 2)"
    assert (n > 2) in chi_squared.conditions
    assert laws.student(ratio(TILT), standard(TILT), chi_squared).statement.args[1] == StudentT(n - 2)
    through_origin = origin.assuming(errors="normal")
    tilt = (origin.slope - beta1) * sqrt(total(x**2)) / sigma
    assert str(remainder(origin.rss / sigma**2, tilt, model=through_origin).statement.args[1]) == "χ²(n - 1)"


def test_a_law_is_cited_and_never_proved(chi_squared):
    assert chi_squared.cited == {kernel.Fact.NORMAL_LINEAR, kernel.Fact.COCHRAN}
    assert not isinstance(chi_squared, kernel.Theorem)
    with pytest.raises(TypeError, match="only the kernel"):
        dataclasses.replace(chi_squared, statement=StudentT(n + 5), seal=None)


def test_the_chi_squared_law_of_the_course_needs_three_points():
    assert (n > 2) in slr.derive("rss-distribution")["chi-squared"].conditions


FIRST, NEW_ERROR = epsilon[1] / sigma, (y0 - beta0 - beta1 * x0) / sigma
CORRELATED = Model(errors="normal", covariance=sigma**2 / 2)


@pytest.mark.parametrize(
    ("attempt", "fault"),
    [
        (lambda _: standard(TILT, ordinary), "normal"),
        (lambda _: laws.normal(proved(E(RSS), E(RSS)), proved(Var(RSS), Var(RSS))), "not linear"),
        (lambda _: laws.normal(proved(E(slope), beta1), proved(Var(y_mean), sigma**2 / n)), "variance of"),
        (lambda _: laws.normal(proved(E(slope), beta1), proved(Var(slope), Var(slope), ordinary)), "another"),
        (lambda _: remainder(ERRORS - 2 * TILT**2, TILT, TILT), "correlated"),
        (lambda _: remainder(2 * ERRORS - TILT**2, TILT, whole=2 * ERRORS), "is not"),
        (lambda _: remainder(ERRORS - FIRST**2, FIRST, model=CORRELATED), "independent normal"),
        (lambda _: remainder(ERRORS - NEW_ERROR**2, NEW_ERROR), "new observation"),
        (lambda chi: laws.student(ratio(TILT, n + 5), standard(TILT), chi), "is not"),
        (lambda chi: laws.student(ratio(FIRST), standard(FIRST), chi), "may depend"),
        (lambda chi: laws.student(ratio(LEVEL), standard(TILT), chi), "is not"),
        (lambda chi: laws.student(ratio(TILT), standard(TILT), standard(LEVEL)), "does not give the law"),
        (lambda chi: laws.student(ratio(TILT, given=[slope > 0]), standard(TILT), chi), "changes their law"),
        (
            lambda chi: laws.student(
                proved(sqrt(TILT) ** 2 / sqrt(SCALED / (n - 2)), TILT / sqrt(SCALED / (n - 2))),
                standard(TILT),
                chi,
            ),
            "by chance",
        ),
        (lambda chi: laws.fisher(ratio(TILT), standard(TILT), chi), "is not"),
        (lambda chi: laws.independent(chi, y[1]), "may depend"),
        (lambda chi: laws.independent(chi, Syy), "not linear"),
        (lambda _: laws.interval(slr.derive("t-statistic").main.theorem, slope, beta0), "is not"),
        (lambda _: laws.interval(slr.derive("t-statistic").main.theorem, slope, beta1, -n), "positive"),
    ],
)
def test_a_premise_that_falls_short_is_refused(attempt, fault, chi_squared):
    with pytest.raises(kernel.Undecided, match=fault):
        attempt(chi_squared)


@pytest.mark.parametrize(
    ("premises", "fault"),
    [
        (lambda page: (slr.derive("slope-unbiased"), slr.derive("slope-variance")), "numbered equation"),
        (
            lambda page: (
                page.derive(E(slope), given=Eq(x_mean, 0)),
                page.derive(Var(slope), given=Eq(x_mean, 1)),
            ),
            "no data set",
        ),
    ],
)
def test_a_page_cites_no_law_from_unfit_premises(premises, fault):
    with pytest.raises(slr.StepError, match=fault):
        slr.derive(derivation(model=normal)(lambda page: page.cite(page_laws.normal(*premises(page)))))
