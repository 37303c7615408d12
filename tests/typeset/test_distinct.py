"""Different things never print alike, and a user's label never captures one of ours."""

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import slr_sym as slr
from slr_sym.language.nodes import PI, Variate
from slr_sym.symbols import *  # noqa: F403
from slr_sym.typeset import NOTATIONS, latex, text
from tests import expressions

# ruff: noqa: F405
by_u, by_v = (Model(weights=column(name, positive=True)) for name in "uv")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (Model(beta1 * x).slope, slope),
        (Model(beta1 * x).residual[i], e[i]),
        (Model(beta1 * x).s_squared, s_squared),
        (by_u.average(x), by_v.average(x)),
        (by_u.cross(x, x), by_v.cross(x, x)),
        (bias(slope, beta1), bias(slope, 0)),
        (Model(variance=sigma**2 * x**2).estimated_se(slope), estimated_se(slope)),
        (define(r"\hat\beta_1", y_mean / x_mean), slope),
        (define("k", x / total(x**2))[i], k[i]),
        (constant("pi"), PI),
        (constant("x_0"), x0),
        (constant("x_1"), x[1]),
        (constant(r"\bar x"), x_mean),
        (constant("s") ** 2, s_squared),
        (constant("r"), r),
        (constant("a"), constant("a", positive=True)),
        (column("w")[i], w[i]),
        (mean(column("w")), mean(w)),
        (column("e")[i], e[i]),
    ],
    ids=str,
)
@pytest.mark.parametrize("printer", [latex, text])
def test_two_sides_that_differ_look_different(first, second, printer):
    left, right = printer(Eq(first, second)).split(" = ")
    assert left.replace("{", "").replace("}", "") != right.replace("{", "").replace("}", "")


def test_a_font_that_plain_text_lacks_is_not_the_only_difference():
    assert text(Variate("X") - constant("X"), "kutner") == "X - X′"


def test_a_constant_is_told_from_an_index_and_a_column_from_the_errors():
    assert text(constant("i") * x[i]) == "i′ xᵢ"
    assert slr.prove(Eq(Var(column("epsilon")), 0)).status == "undecided"


def test_a_verdict_defines_what_is_not_the_models_own():
    through_origin = Model(beta1 * x)
    said = repr(slr.prove(Eq(Var(through_origin.slope), sigma**2 / total(x**2))))
    assert said.startswith("proved: Var(β̂₁′) = σ²/(Σᵢ xᵢ²)\n  where β̂₁′ = (Σᵢ xᵢ yᵢ)/(Σᵢ xᵢ²)")
    assert "′" not in repr(slr.prove(Eq(E(through_origin.slope), beta1), through_origin))
    assert "where β̂₁′ = Sxy/Sxx" in repr(slr.prove(Eq(E(slope), beta1), through_origin))


@pytest.mark.parametrize("notation", NOTATIONS)
def test_a_label_that_names_a_role_is_printed_as_typed(notation):
    shown = [constant("slope"), column("error")[i], define("RSS", Syy), define("residual", y - x)[i]]
    assert [text(each, notation) for each in shown] == ["slope", "errorᵢ", "RSS", "residualᵢ"]


def test_pi_and_the_third_moment_cannot_be_made_from_a_label():
    assert slr.prove(constant("pi") > 0).status == "refuted"
    assert slr.prove(sympy.pi * n > 0).status == "proved"
    named = constant("mu_3")
    assert (
        slr.prove(Eq(E(epsilon[1] ** 3), named), Model(named * x, errors="independent")).status == "refuted"
    )


@pytest.mark.parametrize("printer", [latex, text])
def test_expressions_that_print_alike_are_equal(printer):
    seen = {}

    @settings(max_examples=300)
    @given(st.one_of(expressions.with_roots, expressions.moments))
    def check(expression):
        other = seen.setdefault(printer(expression), expression)
        assert other == expression or slr.prove(Eq(expression, other)).status != "refuted"

    check()
    assert len(seen) > 150
