"""Sums over part of the rows, groups, row numbers, signs from hypotheses, and correlated errors."""

import itertools
import os
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import slr_sym as slr
from slr_sym import kernel, oracle
from slr_sym.errors import InputError
from slr_sym.kernel import projections
from slr_sym.kernel.supposing import Supposing
from slr_sym.language.build import relations
from slr_sym.language.nodes import ZERO, Index, Relation, rows
from slr_sym.language.setting import Setting
from slr_sym.language.walk import domain
from slr_sym.symbols import *  # noqa: F403
from tests import expressions
from tests.expressions import m, rho

# ruff: noqa: F405
TIMES = int(os.environ.get("SLR_SYM_LONG_RUN", "1"))
a, b, covariance = column("a"), column("b"), symmetric("sigma")
size, level, c = group_size(), group_mean(y), group_count()
SETTINGS = [
    Setting(),
    Setting(covariance=sigma**2 * rho ** abs(i - j) / 2),
    Setting(variance=covariance[i, i], covariance=covariance[i, j]),
]
HYPOTHESES = [[], [], [Eq(x, i)], [Eq(x**2, x)], [x > 1], [x < 0], [2 * m <= n], [m > 1], [Eq(x, 2 * i - m)]]


@pytest.mark.parametrize(
    ("strategy", "count"),
    [(expressions.partial_sums, 100), (expressions.partial_moments, 30)],
    ids=["sums", "moments"],
)
def test_a_normal_form_has_the_value_of_its_expression(strategy, count):
    compared = []

    @settings(max_examples=count * TIMES)
    @given(strategy, st.sampled_from(SETTINGS), st.sampled_from(HYPOTHESES))
    def check(expression, setting, hypotheses):
        facts, in_play = relations(hypotheses), rows(expression)
        algebra = Supposing(setting, in_play)
        try:
            algebra.assume(facts)
            normal_form = algebra.expression(algebra.value(expression))
        except kernel.Undecided:
            return
        apart = [Ne(p, q) for p in in_play for q in in_play if p != q and isinstance(p, Index)]
        known = [*facts, *apart, *domain(expression)]
        found = list(oracle.examples(Eq(expression, normal_form), setting, known, 4, usual=[3, 4, 2, 1]))
        assert all(example.holds for example in found), f"{expression} is not {normal_form}"
        compared.append(bool(found))

    check()
    assert sum(compared) > count / 4


def test_no_sign_has_a_counterexample():
    proved = []

    @settings(max_examples=60 * TIMES)
    @given(st.one_of(expressions.partial_sums, expressions.fixed), st.sampled_from(HYPOTHESES))
    def check(expression, hypotheses):
        facts = relations(hypotheses)
        for op in (">", ">=", "<", "<=", "="):
            try:
                theorem = kernel.prove(Relation(expression, op, ZERO), Setting(), facts)
            except kernel.Undecided:
                continue
            proved.append(theorem)
            assert not oracle.counterexample(theorem.statement, Setting(), [*facts, *theorem.conditions], 11)

    check()
    assert len(proved) > 10


EDGES = [
    Eq(total(y, where=i <= m) + total(y, where=i > m), total(y)),
    Eq(total(i**2, where=i > m), (n * (n + 1) * (2 * n + 1) - m * (m + 1) * (2 * m + 1)) / 6),
    Eq(total(total(lambda j: j, where=lambda j: j < i)), (n**3 - n) / 6),
    Eq(Var(total(y, where=i <= m) - total(y, where=i > m)), n * sigma**2),
    Eq(Var(total(y, where=x > 1)), sigma**2 * total(1, where=x > 1)),
    Eq(total(level), total(y)),
    Eq(total(y * level), total(level**2)),
    Eq(E(total((y - level) ** 2)), (n - c) * sigma**2),
    total(x**2, where=i <= m) <= total(x**2),
]


@pytest.mark.parametrize("claim", EDGES, ids=str)
def test_it_holds_for_one_row_an_empty_part_one_group_and_no_repeats(claim):
    assert slr.prove(claim)
    for count in (1, 2, 3):
        for limit, xs in itertools.product(range(count + 1), itertools.product((0, 1, 2), repeat=count)):
            values = {x: xs, y: (5, -2, 4)[:count], m: [limit], sigma: [2], beta0: [1], beta1: [3]}
            data = oracle.Data(count, {symbol: list(map(Fraction, each)) for symbol, each in values.items()})
            assert oracle.Evaluator(data, Setting()).holds(claim)


@pytest.mark.parametrize(
    ("claim", "hypotheses"),
    [
        (total(1, where=i <= m) > 0, []),
        (total(1, where=i > m) > 0, []),
        (total(x, where=i <= m) > 0, [x > 0]),
        (total(1, where=x > x_mean) > 0, []),
        (total(1, where=Eq(x, x0)) > 0, []),
        (Eq(total(1, where=[i > 2, i <= m]), m - 2), []),
        (Eq(Cov(total(y, where=i <= m), total(y, where=i > n - m)), 0), []),
        (Eq(total(1, where=x > 0) + total(1, where=x < 0), n), []),
        (Eq(total(y, where=Eq(x, 1)), total(x * y)), []),
        (Eq(total((y - level) * z), 0), []),
        (Eq(level[i], level[j]), []),
        (size[i] > 1, []),
        (Eq(x0, n + 1), [Eq(x, i)]),
        (Eq(x[j], j), [Eq(x[i], i)]),
        (total(x) > 0, [x >= 0]),
        (total(x) > 0, [x[i] > 0]),
        (x0 > 0, [x > 0]),
        (total(x) > 0, [x > -1]),
        (total(x) * total(1 / x) >= n**2, []),
        (total(x) * total(1 / x) > n**2, [x > 0]),
        (total(a * b) ** 2 < total(a**2) * total(b**2), []),
        (total(z * a) ** 2 <= total(z) * total(z * a**2), []),
        (mean(x**3) >= x_mean**3, []),
    ],
    ids=str,
)
def test_a_trap_is_not_proved(claim, hypotheses):
    assert not slr.prove(claim, given=hypotheses)


def test_what_holds_for_a_count_is_not_claimed_for_every_number():
    verdict = slr.prove(m * (m - 1) >= 0, using=[2 * total(i - 1, where=i <= m)])
    assert not verdict or "m ∈ {0, …, n}" in str(verdict)
    assert "n/2 ∈ {0, …, n}" in str(slr.prove(Eq(total(1, where=i <= n / 2), n / 2)))


@pytest.mark.parametrize(
    ("claim", "hypotheses"),
    [
        (Eq(Var(slope), 12 * sigma**2 / (n * (n**2 - 1))), [Eq(x, i)]),
        (Eq(Sxx, rho**2 * n * (n**2 - 1) / 12), [Eq(m + rho * i, x)]),
        (Eq(total(i**3), total(i) ** 2), []),
        (Eq(Cov(total(y, where=i <= m), total(y, where=i > n - m)), 0), [2 * m <= n]),
        (Eq(total(y, where=Eq(x, 1)), total(x * y)), [Eq(x**2, x)]),
        (total(x) > 0, [x > 0]),
        (x_mean > rho, [x > rho]),
        (total(x**2) <= total(x), [x >= 0, x <= 1]),
        (total(x**2) <= total(x) ** 2, [x > 0]),
        (total(w * a * b) ** 2 <= total(w * a**2) * total(w * b**2), []),
        (abs(total(a * b)) <= sqrt(total(a**2)) * sqrt(total(b**2)), []),
        (x_mean >= n / total(1 / x), [x > 0]),
        (n / total(x) ** 2 <= total(1 / x**2) / n**2, [x > 0]),
        (total(a**2) >= 1 / n, [Eq(total(a), 1)]),
        (total((y - level) ** 2) <= RSS, []),
    ],
    ids=str,
)
def test_it_is_proved_and_holds_on_data(claim, hypotheses):
    verdict = slr.prove(claim, given=hypotheses)
    assert verdict
    assert not oracle.counterexample(verdict.claim, Setting(), verdict.conditions, 6)


def test_a_random_condition_is_not_averaged_as_if_it_were_fixed():
    assert slr.prove(Eq(E(total(y, where=y > 0)), total(beta0 + beta1 * x, where=y > 0))).status != "proved"
    assert slr.prove(Eq(Var(total(1, where=y > 0)), 0)).status != "proved"


def test_a_limit_cannot_depend_on_the_data():
    assert str(total(y, where=i <= x_mean)) == "Σ_{i≤x̄} yᵢ"  # a condition, of which no count is assumed
    assert not slr.prove(Eq(total(1, where=i <= x_mean), x_mean))
    with pytest.raises(InputError, match="does not depend on the row"):
        total(y, where=m > 0)


def test_only_a_projection_is_chi_squared():
    def law(terms, df):
        return projections.chi_squared(kernel.prove(Eq(E(total(terms**2) / sigma**2), df), normal.setting))

    assert str(law(e, n - 2).statement.args[1]) == "χ²(n - 2)"
    with pytest.raises(kernel.Undecided, match="not those of a projection"):
        law(2 * e, 4 * (n - 2))
    with pytest.raises(kernel.Undecided, match="mean zero"):
        law(epsilon + sigma, 2 * n)
    whole, pure = law(e, n - 2), law(y - level, n - c)
    ratio = (RSS / sigma**2 / (n - 2)) / (total((y - level) ** 2) / sigma**2 / (n - c))
    with pytest.raises(kernel.Undecided, match="may be correlated"):
        projections.fisher(kernel.prove(Eq(ratio, ratio), normal.setting), whole, pure)
