import os
import re
import subprocess
import sys

import pytest

import slr_sym as slr
from slr_sym import course, kernel, oracle
from slr_sym.language.matrices import Ones
from slr_sym.language.nodes import Neg, Plus, Relation, Times, parts, shape, substitute, term
from slr_sym.language.setting import Assumption
from slr_sym.oracle.population_search import population_examples
from slr_sym.proof import with_lemmas
from slr_sym.proof.blocks import CheckedChain, Cited, Result
from slr_sym.proof.verdict import establish
from slr_sym.symbols import *  # noqa: F403

# ruff: noqa: F405
every_result = pytest.mark.parametrize("derivation", course.everything(), ids=lambda d: d.name)


def test_the_course_has_the_results_of_its_syllabus(shared):
    rows = re.findall(r"^\| ([a-z-]*) ?\| (`.*?) \|", (shared / "course.md").read_text(), re.MULTILINE)
    expected, topic = {}, ""
    for heading, names in rows:
        topic = heading or topic
        expected |= dict.fromkeys(re.findall("`(.*?)`", names), (topic, "†" in names))
    expected["maximum-likelihood"] = ("optimality", True)  # it cites log u ≤ u - 1
    assert {d.name: (d.topic, bool(d.cited)) for d in course.everything() if d.name in expected} == expected
    assert sum(d.name in expected for d in course.core()) == 25


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        ("intercept-estimate", "ȳ - β̂₁ x̄"),
        ("slope-estimate", "Sxy/Sxx"),
        ("variance-estimate-biased", "(n - 1) σ²/n"),
        ("slope-unbiased", "β₁"),
        ("slope-variance", "σ²/Sxx"),
        ("intercept-variance", "σ² (1/n + x̄²/Sxx)"),
        ("estimates-covariance", "-σ² x̄/Sxx"),
        ("error-variance-unbiased", "(n - 2) σ²"),
        ("rss-distribution", "2 (n - 2) σ⁴"),
        ("expected-mean-squares", "σ² + β₁² Sxx"),
        ("prediction-interval", "σ² (1 + 1/n + (x₀ - x̄)²/Sxx)"),
        ("leave-one-out", "eᵢ/(1 - hᵢᵢ)"),
        ("origin-bias", "(β₀ Σᵢ xᵢ)/(Σᵢ xᵢ²)"),
        ("ratio-estimator", "σ²/(n x̄²)"),
        ("endpoint-estimator", "2 σ²/(xₙ - x₁)²"),
        ("ridge-slope", "σ² Sxx/(Sxx + λ)²"),
        ("omitted-variable-bias", "β₂ Sxz/Sxx"),
    ],
)
def test_a_result_arrives_in_its_textbook_form(name, printed):
    assert str(slr.derive(name).result) == printed


@pytest.mark.parametrize("name", ["slope-unbiased", "intercept-unbiased", "mean-unbiased"])
def test_unbiasedness_needs_only_errors_of_mean_zero(name):
    assert slr.derive(name).assumptions == (Assumption.MODEL, Assumption.ZERO_MEAN)


def test_algebra_needs_no_assumption_and_normality_is_only_where_needed():
    assert slr.derive("sum-of-squares-partition").assumptions == ()
    needs_normal = {d.name for d in course.everything() if Assumption.NORMAL in d.assumptions}
    assert needs_normal == {d.name for d in course.everything() if d.cited and d.topic != "random-predictors"}


def test_conditions_are_as_a_reader_would_say_them():
    assert slr.derive("t-statistic").conditions == (Sxx > 0, RSS > 0, n > 2)
    assert slr.derive("hat-matrix").conditions == (Sxx > 0,)


def test_a_cited_statement_is_never_a_theorem():
    derivation = slr.derive("t-statistic")
    assert derivation.status == "cited"
    assert isinstance(derivation.main, Cited)
    assert slr.prove(Eq(derivation.statement, derivation.statement)).status == "undecided"


def test_the_core_lecture_needs_nothing_outside_it_and_lemmas_come_first():
    assert with_lemmas(course.core()) == course.core()
    assert with_lemmas(course.everything()) == course.everything()


def test_the_two_se_rule_gives_its_coverage():
    assert re.search(r"\b5 +86\.1%.*\b30 +94\.5%", slr.derive("two-se-rule").text(), re.DOTALL)


@every_result
def test_each_result_holds_on_data(derivation):
    for result in (result for result in derivation.results if isinstance(result, Result)):
        theorem = result.theorem
        if theorem.setting.predictors != "fixed":
            assert next(population_examples(theorem.statement, theorem.setting, theorem.given)).holds
            continue
        # The conditions as printed must be enough, and be possible.
        found = next(oracle.examples(theorem.statement, theorem.setting, (*result.given, *result.conditions)))
        assert found.holds, result.statement


def corruptions(line):
    """The line with a sign, a factor or a count of degrees of freedom wrong."""
    yield Neg(line)
    yield Times(term(2), line)
    if (miscounted := substitute(line, {n - 2: n - 1})) != line:
        yield miscounted
    for position, part in enumerate(parts(line) if isinstance(line, Plus) else ()):
        yield Plus(*line.args[:position], Neg(part), *line.args[position + 1 :])


@every_result
def test_a_corrupted_step_is_rejected(derivation):
    for step in derivation.steps:
        theorem = step.theorem

        def accepted(claim, given=theorem.given):
            try:
                return establish(claim, derivation.model, given)
            except kernel.Undecided:
                return None

        size = shape(step.before) or shape(step.expression)
        is_zero_matrix = size and step.expression == 0  # it has no sign or factor to get wrong
        for wrong in () if is_zero_matrix else corruptions(step.expression):
            # Some changes are harmless, such as the sign of a term that is zero. The oracle must agree.
            if proved := accepted(Relation(step.before, step.op, wrong)):
                if proved.setting.predictors != "fixed":
                    assert next(population_examples(proved.statement, proved.setting, proved.given)).holds
                    continue
                facts = (*proved.given, *proved.conditions)
                assert not oracle.counterexample(proved.statement, proved.setting, facts, tries=2)
        if step.op != "=":
            assert not accepted(Relation(step.expression, step.op, step.before))
        elif size:
            ones = Ones(size.height) @ Ones(size.width).T
            assert not accepted(
                Relation(step.before, "=", ones if is_zero_matrix else step.expression + ones)
            )
        else:
            assert not accepted(Relation(step.before, "=", Plus(step.expression, term(1))))


@every_result
def test_a_brief_chain_has_the_same_ends(derivation):
    for chain in (block for block in derivation.blocks if isinstance(block, CheckedChain)):
        brief = chain.brief()
        assert (brief.first, brief.steps[-1].expression) == (chain.first, chain.steps[-1].expression)
        assert len(brief.steps) <= len(chain.steps)


@pytest.mark.tex
def test_every_derivation_compiles_on_its_own(program, tmp_path):
    body = "\n".join(derivation.latex("kutner") for derivation in course.everything())
    source = (
        rf"\documentclass{{article}}\usepackage{{amsmath,amssymb}}\begin{{document}}{body}\end{{document}}"
    )
    (tmp_path / "all.tex").write_text(source)
    command = [program("pdflatex"), "-halt-on-error", "-interaction=nonstopmode", "all.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout[-2000:]


def test_the_printed_steps_do_not_depend_on_hash_order():
    command = [sys.executable, "-X", "utf8", "-c", "import slr_sym; print(slr_sym.derive('leverage'))"]
    runs = (subprocess.check_output(command, env={**os.environ, "PYTHONHASHSEED": seed}) for seed in "1234")
    assert len(set(runs)) == 1
