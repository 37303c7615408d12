import inspect

import pytest

import slr_sym as slr
from slr_sym.proof import StepError
from slr_sym.symbols import *  # noqa: F403

# ruff: noqa: F405


def failure(write, **options):
    with pytest.raises(StepError) as caught:
        slr.derive(derivation(**options)(write))
    return caught.value


def test_a_wrong_step_is_reported_with_its_line_and_a_counterexample():
    def wrong(page):
        (
            page.start(Sxx)
            .unfold(Sxx)
            .to(total(x**2) - x_mean**2, "expand")  # the mistake
            .result()
        )

    error = failure(wrong)
    lines, first = inspect.getsourcelines(wrong)
    assert error.file == __file__
    assert "the mistake" in lines[error.line - first]
    data = error.verdict.counterexample
    assert data.lhs == sum(v**2 for v in data["x"]) - sum(data["x"]) ** 2 / data["n"] != data.rhs


@pytest.mark.parametrize(
    ("write", "problem"),
    [
        (lambda page: page.start(Sxx).linearity(), "nothing to change"),
        (lambda page: page.start(Sxx).use(slr.derive("slope-variance")), "does not occur"),
        (lambda page: page.start(Var(slope)).variance_of_sum(), "weighted sum"),
        (lambda page: page.start(E(R_squared)).to(E(r**2), "why not"), "not proved"),
        (lambda page: page.start(Sxx).at_least(0, "up").at_most(Syy, "down").result(), "one direction"),
        (lambda page: page.start(Sxx, given=[Sxx < -1]).unfold(Sxx).result(), "no data set"),
        (lambda page: page.cite(Eq(1, 2)), "what a rule"),
    ],
)
def test_a_step_that_cannot_stand_says_why(write, problem):
    assert problem in str(failure(write))


def test_a_lemma_proved_under_another_model_is_checked_again():
    assert "false" in str(
        failure(lambda p: p.start(Var(slope)).use(slr.derive("slope-variance")), model=heteroscedastic)
    )


def test_a_lemma_keeps_its_hypotheses():
    assert "false" in str(failure(lambda p: p.start(slope).use(slr.derive("binary-predictor"))))


def test_text_stays_text():
    @derivation(r"Cost $ & 5% \input{x}")
    def titled(page):
        page.start(Sxx).to(Sxx.definition, r"<b> \input{x} _$")

    assert r"\input{" not in titled.latex()
    assert "<b>" not in titled._repr_markdown_().split("$$")[0]


def test_notation_and_detail():
    shown = slr.derive("error-variance-unbiased")
    assert r"\mathrm{SSE}" in shown.latex(notation="kutner")
    assert "SSR" in shown.text("wooldridge")
    assert len(shown.latex(detail="brief")) < len(shown.latex())


def test_a_notebook_gets_mathematics():
    assert r"\begin{aligned}" in slr.derive("slope-variance")._repr_markdown_()
    assert r"provided $S_{xx} > 0$" in slr.prove(Eq(total(e), 0))._repr_markdown_()
    assert r"\hat{\beta}_1" in slope._repr_latex_()
