"""Whatever the kernel concludes about a random expression, direct evaluation must agree."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from slr_sym import kernel, oracle
from slr_sym.language.build import relation
from slr_sym.language.nodes import ZERO, Index, Relation, rows
from slr_sym.language.setting import Setting
from slr_sym.language.walk import domain
from slr_sym.symbols import Eq, Ne, beta1, i, j, n, sigma, total, w, x, x_mean
from tests import expressions

SETTINGS = {
    "uncorrelated": Setting(),
    "weighted": Setting(variance=sigma**2 / w[i]),
    "independent": Setting(errors="independent"),
    "normal": Setting(errors="normal"),
}
HYPOTHESES = [[], [Eq(x_mean, 0)], [Eq(x**2, x)], [Eq(total(w * x), 1)], [Ne(i, j)], [Eq(beta1, 0)], [x > 0]]


def normal_form_agrees(expression, setting, tries):
    """Whether the two could be compared at all. If they could, they must be equal."""
    algebra = kernel.Algebra(setting)
    try:
        normal_form = algebra.expression(algebra.value(expression))
    except kernel.Undecided:
        return False
    in_play = rows(expression)
    apart = [Ne(a, b) for a in in_play for b in in_play if a != b and isinstance(a, Index)]
    found = list(oracle.examples(Eq(expression, normal_form), setting, [*apart, *domain(expression)], tries))
    assert all(example.holds for example in found), f"{expression} is not {normal_form}"
    return bool(found)


@pytest.mark.parametrize(
    ("strategy", "setting", "count", "tries"),
    [
        (expressions.rational, "uncorrelated", 200, 4),
        (expressions.with_roots, "uncorrelated", 200, 6),
        (expressions.moments, "uncorrelated", 100, 2),
        (expressions.moments, "weighted", 60, 2),
        (expressions.moments, "independent", 60, 2),
        (expressions.moments, "normal", 30, 1),
    ],
    ids=["rational", "roots", "moments", "weighted", "independent", "normal"],
)
def test_a_normal_form_has_the_value_of_its_expression(strategy, setting, count, tries):
    compared = []

    @settings(max_examples=count)
    @given(strategy)
    def check(expression):
        compared.append(normal_form_agrees(expression, SETTINGS[setting], tries))

    check()
    assert sum(compared) > count / 3


@pytest.mark.parametrize("op", ["=", ">=", ">", "!="])
def test_no_theorem_has_a_counterexample(op):
    proved = []

    @settings(max_examples=150)
    @given(expressions.with_roots, expressions.with_roots, st.sampled_from(HYPOTHESES))
    def check(left, right, hypotheses):
        facts = [relation(fact) for fact in hypotheses]
        for other in (right, ZERO, _guess(left, facts)):
            try:
                theorem = kernel.prove(Relation(left, op, other), Setting(), facts)
            except kernel.Undecided:
                continue
            proved.append(theorem)
            assert not oracle.counterexample(theorem.statement, Setting(), [*facts, *theorem.conditions], 11)

    check()
    assert len(proved) > 10


def _guess(expression, facts):
    """What it comes to if all rows differ: often right, and wrong where the kernel must split cases."""
    algebra = kernel.Algebra(Setting())
    try:
        for fact in facts:
            if fact.op == "=":
                algebra.assume_zero(algebra.value(fact.lhs - fact.rhs))
        return algebra.expression(algebra.value(expression))
    except kernel.Undecided:
        return n
