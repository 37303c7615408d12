import re

import pytest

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
    for pattern in (r"### Exercise.*", r"You may use.*", r".*[Ss]how that.*"):
        assert re.findall(pattern, sheet) == re.findall(pattern, solutions) != []
    assert r"\underline" in sheet and r"\underline" not in solutions
    assert "The line is" in solutions and "The line is" not in sheet


def test_each_question_states_its_own_model(write):
    sheet = write("s.md", "mean-unbiased", "variance-estimate-biased", "slope-unbiased", exercises=True)
    assert [r"\mu + " in question for question in sheet.split("### Exercise")[1:4]] == [True, True, False]


def test_a_question_does_not_define_what_it_asks_for(write):
    question = write("s.md", "through-origin", exercises=True).split("### Exercise")[1]
    assert question.count(r"\frac") == 1 and "Least squares gives" in question


@pytest.mark.parametrize(
    ("name", "words"),
    [("spread-and-precision", r"\Delta > 0"), ("prediction-interval", "A new observation at")],
)
def test_a_question_introduces_its_letters(write, name, words):
    assert words in write("s.md", name, exercises=True)


def test_the_seed_changes_the_data(write):
    first, again, other = (write("s.md", "centred-sums", exercises=True, seed=seed) for seed in (1, 1, 2))
    assert first == again != other
