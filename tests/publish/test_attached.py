"""A lecturer's own examples, figures and exercises, and the course's."""

import re
import subprocess
import sys

import pytest

import slr_sym as slr
from slr_sym.errors import InputError
from slr_sym.proof import StepError
from slr_sym.symbols import *  # noqa: F403

# ruff: noqa: F405
DATA = slr.Sample([1, 2, 3, 6], [2, 5, 5, 12], "Dose", "Response")


@pytest.fixture
def ratio():
    @derivation("The ratio estimator")
    def ratio(page):
        page.derive(Var(y_mean / x_mean))

    return ratio


def example_of(write, subject, work, **options):
    subject.example(work)
    text = write("n.tex", subject, **{"data": DATA, **options})
    return "".join(re.findall(r"\\begin\{slrexample\}\{Example\}(.*?)\\end\{slrexample\}", text, re.DOTALL))


@pytest.mark.parametrize(
    ("subject", "values", "ending"),
    [
        (y_mean / x_mean, None, r"\frac{6.000}{3.000} = 2.000"),
        (Var(y_mean / x_mean), {sigma: 3}, r"\frac{3^2}{4 \times 3.000^2} = 0.2500"),
        (total(y / x), None, "= 8.167"),
        (total(log(x) * sqrt(y)), None, "= 10.21"),
        (total(z * y) / total(z * x), {z: [1, 0, 0, 1]}, r"\frac{14.00}{7.000} = 2.000"),
        ((y[n] - y[1]) / (x[n] - x[1]), None, r"\frac{12 - 2}{6 - 1} = 2.000"),
        (e[2], None, "= 0.9286"),
        (Model(beta1 * x, mark="o").slope, None, r"\frac{99.00}{50.00} = 1.980"),
    ],
)
def test_an_example_works_any_expression_on_the_data(write, ratio, subject, values, ending):
    assert ending in example_of(write, ratio, lambda example: example.work(subject, values=values))


def test_a_false_line_in_an_example_stops_the_notes_at_its_line(tmp_path, ratio):
    ratio.example(lambda example: example.work(Sxx, total(x**2) - x_mean**2))
    with pytest.raises(StepError, match=r"test_attached\.py:\d+: this line of an example is refuted"):
        slr.notes(tmp_path / "n.md", ratio)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("work", "cause"),
    [
        (lambda example: example.work(Var(slope)), "give σ no value"),
        (lambda example: example.work(total(z)), "no column z"),
        (lambda example: example.work(total(z), values={z: [1]}), "1 values, but the data have 4"),
        (lambda example: example.work(e), "name one row"),
        (lambda example: example.work(slope, values={Sxx: 1}), "follows from the data"),
        (lambda example: example.work(slr.derive("t-statistic")), "if it is an equation"),
        (lambda example: example.wrok(slope), "AttributeError"),
    ],
)
def test_a_fault_in_an_example_is_named_with_its_line(write, ratio, work, cause):
    with pytest.raises(InputError, match=rf"test_attached\.py:\d+: .*{cause}"):
        example_of(write, ratio, work)


def test_a_result_is_worked_only_on_data_that_meet_its_hypotheses(write):
    @derivation("Centred")
    def centred(page):
        page.start(intercept, given=[Eq(x_mean, 0), Eq(beta1, 0)]).to(y_mean, "centred")

    with pytest.warns(UserWarning, match="needs x̄ = 0"):
        assert example_of(write, centred, lambda example: example.work(centred)) == ""
    shown = example_of(
        write, centred, lambda example: example.work(centred), data=slr.Sample([-1, 0, 1], [1, 2, 6])
    )
    assert "= 3.000" in shown and r"if $\beta_1 = 0$" in shown  # which no data can confirm


def test_a_figure_is_drawn_captioned_and_follows_the_notation(tmp_path, ratio):
    labels = []

    @ratio.figure("RSS and the ratio")
    def through_zero(plot):
        labels.append(plot.label(y_mean / x_mean))
        plot.scatter().plot(plot.x, plot.value(y_mean / x_mean) * plot.x)
        plot.caption("A line with slope {}.", plot.equals(y_mean / x_mean), alt="Two lines.")

    ratio.figure("Nothing")(lambda plot: None)
    (path,) = slr.notes(tmp_path / "n.md", ratio, data=DATA, notation="kutner")
    text = path.read_text("utf-8")
    assert labels == [r"$\frac{\bar{Y}}{\bar{X}}$"]
    assert "shows RSS and the ratio." in text and "![Two lines.](n-md-figures/through-zero.svg)" in text
    assert r"$\bar{Y}/\bar{X} = 2.000$" in text
    assert {each.name for each in (tmp_path / "n-md-figures").iterdir()} == {
        "through-zero.svg",
        "residuals.svg",
    }


def test_an_exercise_is_on_the_sheet_and_only_the_solutions_have_its_answer(tmp_path, ratio):
    @ratio.exercise("By hand")
    def _(question):
        question.ask("Find {}.", total(x) / total(x))
        question.work(total(x) / total(x))
        question.ask("Is it unbiased?")
        question.say("Only through the origin.")

    @ratio.exercise("In words")
    def _(question):
        question.ask("Why?")
        question.say("Because.")

    sheet, solutions = (p.read_text("utf-8") for p in slr.notes(tmp_path / "s.md", ratio, exercises=True))
    _, _, by_hand, in_words = sheet.split("### Exercise")
    assert "Is it unbiased?" in by_hand and "Use the data" in by_hand and "Use the data" not in in_words
    assert all(
        answer in solutions and answer not in sheet for answer in ("= 1\n", "Only through", "Because.")
    )


@pytest.mark.parametrize(
    "attach", [lambda d: d.figure(print), lambda d: d.exercise(print), lambda d: d.example("A")]
)
def test_a_decorator_used_the_wrong_way_says_the_right_one(ratio, attach):
    with pytest.raises(InputError, match="@my_result"):
        attach(ratio)


def test_a_sheet_asks_only_what_its_selection_teaches(write):
    sheet = write("s.md", "least-squares", exercises=True)
    assert "Find the least squares line" in sheet and not re.search("interval|Test |R\\^2", sheet)


def test_the_core_lecture_uses_nothing_before_it_is_defined_and_draws_nothing_that_it_does_not_derive(write):
    for options in ({}, {"slides": True}):
        text = write("n.tex", **options)
        assert text.index(r"s^2 = \frac{\mathrm{RSS}}{n - 2}") == text.index("s^2")
        assert re.search(r"[Ii]ts bias|[Tt]he bias of", text[: text.index("is biased")])
    assert "bands" not in {figure.label for d in slr.course.core() for figure in d.figures.values()}


def test_the_course_is_proved_and_printed_without_the_numeric_libraries():
    program = """
import sys, slr_sym.course, slr_sym.symbols
from slr_sym.typeset.notation_file import load_notation
assert slr_sym.course.everything() and slr_sym.derive("two-se-rule").status == "cited"
slr_sym.derive("slope-variance").text()
print(*sorted({"numpy", "matplotlib", "numba", "jinja2"} & set(sys.modules)))"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == []


def test_two_things_with_one_symbol_are_told_apart_and_defined(write):
    through_zero = Model(beta1 * x).slope

    @derivation("Two slopes")
    def both(page):
        page.derive(Cov(slope, through_zero))

    assert "β̂₁′ = (Σᵢ xᵢ yᵢ)/(Σᵢ xᵢ²)" in both.text() and "Cov(β̂₁, β̂₁′)" in both.text()
    for page in (both.latex(), write("n.tex", both)):
        assert r"\hat{\beta}_1' = \frac" in page and r"(\hat{\beta}_1, \hat{\beta}_1')" in page


def test_a_symbol_that_a_later_derivation_uses_for_something_else_is_defined_again(write):
    first, second = (slr.derive(Var(define("T", estimator))) for estimator in (y[1] + y[2], y[1] - y[2]))
    text = write("n.tex", first, second)
    assert text.index("T = y_1 + y_2") < text.index("T = y_1 - y_2")
