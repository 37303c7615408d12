import re
from random import Random

import pytest

import slr_sym as slr
from slr_sym import course
from slr_sym.document.blocks import Chain
from slr_sym.document.numbering import Document
from slr_sym.document.prose import prose
from slr_sym.document.writers.terminal import Terminal
from slr_sym.proof import StepError
from slr_sym.publish.selection import Selection
from slr_sym.publish.sheet import choosing, setting
from slr_sym.publish.sheet.question import Claimed, Kind, Mistake
from slr_sym.publish.show_that import show_that
from slr_sym.symbols import Var, n, sigma, total, y, y_mean
from slr_sym.typeset import NOTATIONS
from slr_sym.worked.questions import tidy_sample


@pytest.mark.parametrize("seed", range(8))
def test_the_numeric_question_is_tidy(seed):
    sample = tidy_sample(seed)
    values = [*sample.sums.moments().values(), sample.fit.slope, sample.fit.intercept, sample.fit.rse]
    assert all(value == int(value) for value in values)
    assert sample.fit.rse > 0


def test_the_solutions_match_the_sheet_and_only_they_have_answers(write, tmp_path, awkward):
    sheet = write("s.md", exercises=True, data=awkward)
    solutions = (tmp_path / "s-solutions.md").read_text(encoding="utf-8")
    assert re.findall(r"### Exercise.*", sheet) == re.findall(r"### Exercise.*", solutions) != []
    for answer in ("The line is", "for instance", "Solution."):
        assert answer in solutions and answer not in sheet
    assert "Find the mistake" in sheet and "Reading a fit" in sheet


@pytest.mark.parametrize("candidate", choosing.BANK, ids=lambda each: each.make.__name__)
@pytest.mark.parametrize("lessons", ["least", "most"])
def test_each_new_question_is_new_and_is_solved_from_what_was_taught(candidate, lessons):
    taught = Selection([*candidate.needs, *(course.CORE_TOPICS if lessons == "most" else ())]).in_order
    names, library = {d.name for d in taught}, setting.library_of(taught)
    proof = choosing.problem(candidate, Random(len(lessons)), names, library, False, []).proof
    assert proof.status == "proved" and set(proof.lemmas) <= set(taught)
    assert all(len(block.steps) <= 12 for block in proof.blocks if isinstance(block, Chain))
    handout = {result.statement for d in taught for result in d.results}
    assert not proof.results or {result.statement for result in proof.results} - handout


@pytest.mark.parametrize(
    "lines",
    [
        [Claimed(Var(total(y)) / n**2, "", prose("But it is true."))],
        [Claimed(Var(total(y)) / n, "", prose("False.")), Claimed(sigma**3, "and so is this")],
        [Claimed(Var(total(y)) / n**2, "nothing is planted")],
    ],
)
def test_a_mistake_is_set_only_if_just_its_marked_line_is_false(lines):
    with pytest.raises(StepError, match="one false line"):
        setting.mistake(Mistake(Var(y_mean), lines), setting.library_of([]), False, [])


def test_a_seed_picks_other_questions_of_every_kind():
    selection = Selection([])
    picks = [[each for _, each in choosing.chosen(selection, Random(seed))] for seed in range(20)]
    assert len({frozenset(each) for each in picks}) == 20
    assert all({each.kind for each in pick} == set(Kind) for pick in picks)


def test_the_seed_fixes_the_sheet(write):
    first, again, other = (write("s.md", "least-squares", exercises=True, seed=seed) for seed in (1, 1, 2))
    assert first == again
    assert re.findall("### Exercise.*", first) != re.findall("### Exercise.*", other)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_sheet_on_least_squares_has_no_variance_and_no_test(write, tmp_path, awkward, seed):
    write("s.md", "least-squares", exercises=True, seed=seed, data=awkward)
    questions = (tmp_path / "s-solutions.md").read_text(encoding="utf-8").split("### Exercise", 1)[1]
    assert not re.search(
        r"Std\. error|\{SE\}|RSE|TSS|interval|Test |R\^2|nbiased|Find \$\\operatorname", questions
    )


def asked(name, fill_in=False):
    (problem,) = show_that(slr.derive(name), False, fill_in)
    return " ".join(Terminal(Document(prose(""), problem.question), NOTATIONS["islr"]).render().split())


def test_a_result_that_is_set_as_it_is_states_its_own_model():
    assert "μ + " in asked("mean-unbiased") and "μ + " not in asked("slope-unbiased")


def test_a_question_does_not_define_what_it_asks_for():
    question = asked("origin-estimate")
    assert question.count("/") == 1 and "Least squares gives" in question


@pytest.mark.parametrize(
    ("name", "words"),
    [("spread-and-precision", "Δ > 0"), ("prediction-interval", "A new observation at"), ("aitken", "Ω")],
)
def test_a_question_introduces_its_letters(name, words):
    assert words in asked(name)


def test_steps_to_fill_in_are_gaps_only_on_the_sheet():
    (problem,) = show_that(slr.derive("slope-variance"), False, fill_in=True)
    sheet, solution = (
        [step.expression is None for block in blocks if isinstance(block, Chain) for step in block.steps]
        for blocks in (problem.question, problem.solution)
    )
    assert any(sheet) and not any(solution) and len(sheet) == len(solution)


def test_a_sheet_on_inference_has_algebra_and_works_out_the_error_that_it_uses(write, tmp_path):
    sheet = write("s.md", "inference", exercises=True)
    assert "Problem sheet: Tests and confidence intervals" in sheet and "Find the mistake" in sheet
    assert sheet.count("### Exercise") == 6
    assert 0 < sheet.index("Estimate the slope's standard error") < sheet.index("state your conclusion")
