"""A reason may cite a result only if its step uses that result."""

import itertools

import pytest

import slr_sym as slr
from slr_sym import course
from slr_sym.document.prose import say
from slr_sym.proof import StepError
from slr_sym.proof.blocks import Result
from slr_sym.proof.citations import CitingStep, uses_its_citations
from slr_sym.symbols import *  # noqa: F403

# ruff: noqa: F405
c = column("c")


def cite(name):
    derivation, _, label = name.partition(":")
    return slr.derive(derivation)[label] if label else slr.derive(derivation).main


def step(before, after, *names, op="to"):
    @derivation
    def one_step(page):
        getattr(page.start(before), op)(after, "by " + " ".join(["{}"] * len(names)), *map(cite, names))

    return one_step


@pytest.mark.parametrize(
    "used",
    [
        step(Var(slope), sigma**2 / Sxx, "slope-variance"),
        step(Var(3 * slope + 1), 9 * sigma**2 / Sxx, "slope-variance"),
        step(E(slope**2), beta1**2 + sigma**2 / Sxx, "slope-variance", "slope-unbiased"),
        step(E(intercept + 5 * slope), beta0 + 5 * beta1, "intercept-unbiased", "slope-unbiased"),
        step(total((x - x_mean) * e), 0, "residual-identities:total", "residual-identities:against-x"),
        step(total(k * (y - y_mean)), slope, "slope-weights:sum", "slope-weights:total"),
        step(ESS, TSS - RSS, "sum-of-squares-partition"),
        step(Sxy, slope * Sxx, "slope-estimate"),
        step(Syy, total(y**2) - n * y_mean**2, "centred-sums:sxx-shortcut"),
        step(total(c - mean(c)), 0, "centred-sums:deviations"),
        step(Var(total(y)), n * sigma**2, "mean-variance"),
        step(total(y), total(fitted), "residual-identities:total"),
        step(RSS, TSS * (1 - r**2), "r-squared-correlation"),
        step(2 * R_squared, 2, "r-squared-bounds:upper", op="at_most"),
        step(TSS, RSS, "sum-of-squares-partition", op="at_least"),
    ],
)
def test_a_result_that_the_step_needs_may_be_cited(used):
    assert used.status == "proved"


@pytest.mark.parametrize(
    "idle",
    [
        step(Var(slope), sigma**2 / Sxx, "centred-sums:sxy-shortcut"),
        step(Var(slope), sigma**2 / Sxx, "centred-sums:sxx-shortcut"),
        step(Var(slope), sigma**2 / Sxx, "slope-unbiased"),
        step(Var(slope), sigma**2 / Sxx, "slope-variance", "intercept-variance"),
        step(Var(slope), sigma**2 / Sxx, "t-statistic"),
        step(Var(slope), sigma**2 / Sxx, "hat-matrix:idempotent"),
        step(TSS, ESS + RSS, "slope-variance"),
        step(R_squared, r**2, "centred-sums:sxx-shortcut"),
        step(Sxx + Sxx, 2 * Sxx, "centred-sums:sxx-shortcut"),
        step(total(e), 0, "slope-weights:total"),
        step(RSS, 0, "slope-estimate", op="at_least"),
        step(RSS, 0, "r-squared-bounds:lower", op="at_least"),
        step(R_squared, 1, "leverage:upper", op="at_most"),
    ],
)
def test_a_result_that_the_step_does_not_use_is_refused(idle):
    with pytest.raises(StepError, match=r"true, but not by what it cites|this model does not"):
        slr.derive(idle)


def test_a_result_is_not_cited_where_its_assumptions_fail():
    @derivation(model=Model(variance=sigma**2 + constant("rho"), covariance=constant("rho")))
    def true_by_chance(page):
        page.start(Var(slope)).use(cite("slope-variance"))

    with pytest.raises(StepError, match="assumes that the errors are uncorrelated"):
        slr.derive(true_by_chance)


def test_one_main_result_does_not_pass_for_the_proof_of_another():
    mains = {d.name: d.main.statement for d in course.core() if isinstance(d.main, Result)}
    estimates = tuple(ordinary.estimates.values())
    accepted = [
        (goal, reason)
        for goal, reason in list(itertools.permutations(mains, 2))[::3]
        if uses_its_citations(
            CitingStep(mains[goal], (mains[reason],), ordinary.setting, estimates=estimates)
        )
    ]
    assert accepted == [("residual-identities", "intercept-estimate")]  # which does give Σe = 0


def test_found_steps_are_checked_too_and_the_notes_count_those_that_are_not_confirmed(tmp_path):
    assert slr.derive(Var(intercept + 5 * slope)).unconfirmed_steps == []

    @derivation("Miscited")
    def miscited(page):
        reason = say("by {}", cite("slope-variance"))
        page.start(total(x - x_mean)).follow("=", 0, reason).result()

    assert [str(step.expression) for step in miscited.unconfirmed_steps] == ["0"]
    slr.notes(tmp_path / "notes.md", miscited)
    assert "except in 1 step that the program found" in " ".join((tmp_path / "notes.md").read_text().split())
